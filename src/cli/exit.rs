//! Chooses the exit code.

use crate::model::{Error, Report};

/// The exit codes. Where several apply, the highest is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    Unexpected = 1,
    JudgeError = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn of(report: &Report) -> Exit {
        let is_unexpected = match &report.class {
            // A file with no owner belongs to no shard, so only the joined run fails for it.
            Some(class) => report.shard.is_none() && class.ownerless_files().next().is_some(),
            None => report.results.iter().any(|result| !result.as_expected),
        };
        if report.interrupted {
            Exit::Interrupted
        } else if report.has_judge_error() {
            Exit::JudgeError
        } else if is_unexpected {
            Exit::Unexpected
        } else {
            Exit::Success
        }
    }
}

pub fn code_of_error(error: &Error) -> u8 {
    const BAD_USAGE: u8 = 2;
    match error {
        Error::Usage(_) | Error::Spec(_) => BAD_USAGE,
        Error::Judge(_) => Exit::JudgeError as u8,
        Error::Interrupted => Exit::Interrupted as u8,
    }
}
