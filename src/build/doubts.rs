//! Reasons to think that a failure is gavel's doing, and not the student's.

use crate::model::{SubmissionResult, Verdict, paths, text};

/// They matter only if the submission is not accepted.
#[derive(Clone, Default)]
pub struct Doubts {
    any_failure: Option<String>,
    compile_error: Option<String>,
    /// Files of the submission that are not in the program's working folder.
    pub(super) data_files: Vec<String>,
}

impl Doubts {
    pub(super) fn on_any_failure(&mut self, reason: String) {
        self.any_failure.get_or_insert(reason);
    }

    pub(super) fn on_compile_error(&mut self, reason: String) {
        self.compile_error.get_or_insert(reason);
    }

    /// Why this result may be unfair, if it may.
    pub fn about(&self, result: &SubmissionResult) -> Option<String> {
        let reason = match result.verdict? {
            Verdict::Ac | Verdict::Je => None,
            Verdict::Ce => self.compile_error.clone().or(self.any_failure.clone()),
            _ => self.any_failure.clone().or_else(|| self.missed_data_file(result)),
        };
        reason.map(|reason| text::one_line(&reason))
    }

    /// Looks for a data file of the student's own in what a failed run printed on stderr.
    fn missed_data_file(&self, result: &SubmissionResult) -> Option<String> {
        let stderr = result.deciding_case()?.detail.as_ref()?.stderr.as_ref()?;
        let name = self.data_files.iter().find(|name| stderr.contains(paths::name(name)))?;
        Some(format!("it may need {name} in its working folder, which starts empty"))
    }
}
