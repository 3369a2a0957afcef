//! The events that a run sends to its observer, from any of its threads.

use super::{CaseResult, SubmissionResult};

/// `submission` is an index into the list that the run was given.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A case ran, or came from the cache. Cases arrive in any order.
    Case { submission: usize, result: &'a CaseResult },
    /// A case near the time limit is about to run again.
    Retry,
    /// Submissions finish in any order, each once.
    Graded { submission: usize, result: &'a SubmissionResult },
}
