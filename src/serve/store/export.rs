//! Writes submissions out as files, to be graded.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Record, STAFF, Store};
use crate::files;
use crate::model::class::Received;
use crate::model::{Context, Result, paths};

impl Store {
    /// Writes one submission, or else those of all students, into a new folder in `parent`.
    pub fn export(&self, only: Option<&Record>, parent: &Path) -> Result<Received> {
        let mut received = Received { folder: parent.join("sent"), ..Received::default() };
        match only {
            Some(record) => received.submissions.push(record.sent.clone()),
            None => {
                let sent = self.records()?.into_iter().map(|record| record.sent);
                received.submissions.extend(sent.filter(|it| it.student != STAFF));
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

    /// The assignment that all the students' work is for, if there is just one.
    pub fn only_assignment(&self) -> Result<Option<String>> {
        let sent = self.records()?.into_iter().map(|record| record.sent);
        let mut names =
            BTreeSet::from_iter(sent.filter(|it| it.student != STAFF).map(|it| it.assignment));
        Ok(names.pop_first().filter(|_| names.is_empty()))
    }
}
