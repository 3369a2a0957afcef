//! Hands the stored work over to be graded under a course.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Record, STAFF, Store};
use crate::files;
use crate::model::class::{Extension, Received};
use crate::model::{Context, Course, Result, paths, text, time};

impl Store {
    /// Writes one submission, or else those of all students, into a new folder in `parent`.
    pub fn export(&self, only: Option<&Record>, parent: &Path) -> Result<Received> {
        let mut received = Received { folder: parent.join("sent"), ..Received::default() };
        match only {
            Some(record) => received.submissions.push(record.sent.clone()),
            None => {
                let records = self.records()?;
                let place = |it: &Record| {
                    (it.sent.student.clone(), it.sent.assignment.clone(), it.sent.problem.clone())
                };
                let with_programs =
                    BTreeSet::from_iter(records.iter().filter(|it| it.has_a_program()).map(place));
                // The student was told that one with no program is no attempt.
                let is_wanted = |it: &Record| {
                    it.sent.student != STAFF
                        && (it.has_a_program() || !with_programs.contains(&place(it)))
                };
                received
                    .submissions
                    .extend(records.into_iter().filter(is_wanted).map(|it| it.sent));
                received.students = self.students_of_record()?;
                received.extensions = self.extensions()?;
            }
        }
        files::make_folder(&received.folder, 0o700).or_judge("cannot make a work folder")?;
        for id in received.submissions.iter().map(|sent| sent.id) {
            for name in self.file_names(id)? {
                let content = self.file(id, &name)?.unwrap_or_default();
                let path = paths::normalise(&name).map(|name| format!("{id}/{name}"));
                let written =
                    path.map(|it| files::place(&received.folder, &it, &mut &content[..], 0o700));
                written.transpose().or_judge("cannot write a submission to the work folder")?;
            }
        }
        Ok(received)
    }

    /// Says what work and which running extensions have no place in this course.
    pub fn lost_in(&self, course: &Course) -> Result<BTreeSet<String>> {
        let records = self.records()?;
        let work = records.iter().filter(|it| it.sent.student != STAFF);
        let mut lost = BTreeSet::from_iter(work.filter_map(|it| it.sent.why_lost(course)));
        for Extension { assignment: name, due, .. } in self.extensions()? {
            if due > time::now() && !course.assignments.iter().any(|it| it.is_called(&name)) {
                lost.insert(format!(
                    "a student has an extension for `{}`, which gavel.toml no longer has; if you renamed \
                     the assignment, add that name to its `aliases`",
                    text::one_line(&name)
                ));
            }
        }
        Ok(lost)
    }

    /// The assignment that all the students' work is for, if there is just one.
    pub fn only_assignment(&self) -> Result<Option<String>> {
        let sent = self.records()?.into_iter().map(|record| record.sent);
        let mut names =
            BTreeSet::from_iter(sent.filter(|it| it.student != STAFF).map(|it| it.assignment));
        Ok(names.pop_first().filter(|_| names.is_empty()))
    }
}
