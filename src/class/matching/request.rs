//! What the teacher gives to a class run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::class::roster::adjust::Decisions;
use crate::class::roster::read::Roster;
use crate::class::roster::sections::Section;
use crate::class::roster::teams::Teams;
use crate::model::class::{Gradebook, Received};
use crate::model::time::Moment;
use crate::model::{Assignment, Course, SourceFile};

pub struct Request<'a> {
    pub course: &'a Course,
    /// The problems to grade, in the course's order.
    pub chosen: &'a [usize],
    pub assignment: Option<&'a Assignment>,
    pub uploads: &'a [PathBuf],
    /// For each upload that is a server's folder, what that holds.
    pub received: &'a [Option<Received>],
    /// Real paths of the teacher's own that may lie in an upload's folder.
    pub skipped: &'a [PathBuf],
    pub roster: Option<&'a Roster>,
    pub gradebook: Option<&'a Gradebook>,
    pub section: Option<&'a Section>,
    pub teams: Option<&'a Teams>,
    pub decisions: &'a Decisions,
    pub known_times: Option<KnownTimes>,
}

/// What Gradescope says of the one submission that it has graded.
#[derive(Clone, Copy)]
pub struct KnownTimes {
    pub arrival: Moment,
    /// The student's own deadline.
    pub due: Option<Moment>,
}

impl Request<'_> {
    /// The starter and the harness of each problem that has either.
    pub(super) fn given_code(&self) -> BTreeMap<String, Vec<SourceFile>> {
        let problems = self.chosen.iter().map(|index| &self.course.problems[*index]);
        let sources = problems.map(|problem| {
            let given = problem.starter.iter().chain(&problem.include);
            let sources = given.flat_map(|path| crate::build::sources_in(self.course, path));
            (problem.id.clone(), Vec::from_iter(sources))
        });
        sources.filter(|(_, sources)| !sources.is_empty()).collect()
    }
}
