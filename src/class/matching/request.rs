//! What the teacher gives to a class run.

use std::path::{Path, PathBuf};

use crate::class::roster::adjust::Decisions;
use crate::class::roster::read::Roster;
use crate::model::Course;

pub struct Request<'a> {
    pub course: &'a Course,
    /// The problems to grade, in the course's order.
    pub chosen: &'a [usize],
    pub upload: &'a Path,
    /// Real paths of the teacher's own that may lie in the upload's folder.
    pub skipped: &'a [PathBuf],
    pub roster: Option<&'a Roster>,
    pub decisions: &'a Decisions,
}
