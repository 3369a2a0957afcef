//! The work that `gavel serve` received, in the form that a class run reads.

use std::path::PathBuf;

use super::Student;
use crate::model::Assignment;
use crate::model::time::Moment;

#[derive(Default)]
pub struct Received {
    /// It has a folder for each submission, named by its id.
    pub folder: PathBuf,
    pub students: Vec<Student>,
    pub submissions: Vec<ReceivedSubmission>,
    pub extensions: Vec<Extension>,
}

#[derive(Clone)]
pub struct ReceivedSubmission {
    pub id: u32,
    pub student: String,
    /// Empty if the course had no assignments.
    pub assignment: String,
    pub problem: String,
    pub arrival: Moment,
}

pub struct Extension {
    pub student: String,
    pub assignment: String,
    pub due: Moment,
}

impl ReceivedSubmission {
    /// Work for an assignment that has since been renamed or removed belongs to any that is left.
    pub fn is_for(&self, assignment: &str, all: &[Assignment]) -> bool {
        self.assignment == assignment || all.iter().all(|other| other.name != self.assignment)
    }
}
