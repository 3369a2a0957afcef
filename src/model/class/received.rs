//! The work that `gavel serve` received, in the form that a class run reads.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Student;
use crate::model::time::Moment;
use crate::model::{Assignment, Course, text};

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

impl Received {
    /// Empty if several have it, so that the work of one who left the class goes to no namesake.
    pub fn name_of(&self, id: &str) -> &str {
        let words = |name: &str| -> BTreeSet<String> {
            name.split(|it: char| !it.is_alphanumeric())
                .filter(|it| !it.is_empty())
                .map(str::to_lowercase)
                .collect()
        };
        let Some(own) = self.students.iter().find(|it| it.id == id) else { return "" };
        let (length, own_words) = (own.name.len(), words(&own.name));
        let is_a_namesake = |other: &Student| {
            other.id != id
                && other.name.len().abs_diff(length) < 2
                && words(&other.name) == own_words
        };
        if self.students.iter().any(is_a_namesake) { "" } else { &own.name }
    }
}

impl ReceivedSubmission {
    /// Work from before the course had assignments is for any that was open by then.
    pub fn is_for(&self, assignment: &Assignment) -> bool {
        assignment.is_called(&self.assignment)
            || self.assignment.is_empty() && assignment.opens.is_none_or(|it| it <= self.arrival)
    }

    /// Says why this work has no place in the course any more, and what would give it one.
    pub fn why_lost(&self, course: &Course) -> Option<String> {
        let (problem, name) = (text::one_line(&self.problem), text::one_line(&self.assignment));
        let Some(index) = course.find_problem(&self.problem) else {
            return Some(format!(
                "the server has work for `{problem}`, which the course no longer has; if you renamed it, \
                 add \"{problem}\" to the new problem's `aliases`, and otherwise put its spec back"
            ));
        };
        let takes_it =
            |it: &Assignment| self.is_for(it) && it.problems.contains(&course.problems[index].id);
        (!name.is_empty() && !course.assignments.iter().any(takes_it)).then(|| {
            format!(
                "the server has work for `{problem}` in the assignment `{name}`, which gavel.toml no longer \
                 has there; if you renamed the assignment or moved the problem, add \"{name}\" to the new \
                 assignment's `aliases`, and otherwise put it back"
            )
        })
    }
}
