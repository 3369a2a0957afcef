//! The state that all the steps of one package's import share.

use std::collections::BTreeMap;

use super::metadata::Metadata;
use super::package::Package;
use super::stage::StagedProblem;
use crate::model::{Course, Error, Report, Result, Submission, text};
use crate::run::Engine;

/// Grades the given submissions. The caller supplies it, so that it can show progress.
pub type Grade<'a> = &'a dyn Fn(&Course, &[Submission]) -> Report;

pub struct Import<'a> {
    pub package: &'a Package,
    pub metadata: &'a Metadata,
    pub course: &'a Course,
    pub engine: &'a Engine,
    pub grade: Grade<'a>,
    pub stage: StagedProblem,
    pub notes: Vec<String>,
    /// Files, by the reason for which they were left out.
    pub left_out: BTreeMap<String, Vec<String>>,
}

impl Import<'_> {
    pub fn leave_out(&mut self, file: &str, reason: impl Into<String>) {
        let file = file.strip_prefix("submissions/").unwrap_or(file);
        self.left_out.entry(reason.into()).or_default().push(file.to_owned());
    }

    /// The notes, followed by one for each reason for which files were left out.
    pub fn all_notes(&self) -> Vec<String> {
        let left_out = self.left_out.iter();
        let left_out =
            left_out.map(|(why, files)| format!("left out ({why}): {}", files.join(", ")));
        self.notes.iter().cloned().chain(left_out).collect()
    }

    /// Loads the staged problem with this spec, as a course of its own.
    pub fn load(&self, spec: &str) -> Result<Course> {
        self.stage.load(spec, self.course).map_err(|cause| match cause {
            Error::Spec(messages) => Error::Spec(format!(
                "{} would give a problem that is not valid; fix the setting in the package\n{messages}",
                text::one_line(&self.package.label)
            )),
            other => other,
        })
    }
}
