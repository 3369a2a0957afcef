//! Who sent a file, as far as its name in the upload says.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    /// `gavel serve`.
    Server,
    /// A folder or a file that is named for its student.
    None,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sender {
    pub site: Site,
    pub id: String,
    pub name: String,
}
