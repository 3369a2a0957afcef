//! Ends a run in time, with a lower bound for the score of what is not finished.

use std::time::{Duration, Instant};

use crate::model::{Case, CaseResult, SubmissionResult, Verdict, text};

const NOT_RUN: &str = "not run, as the time for grading was over";
/// The later attempts at cases near the time limit need about this long.
const TIME_FOR_RETRIES: Duration = Duration::from_secs(60);

/// When a submission's share of the time ends. `waiting` counts it and those after it.
pub fn share(deadline: Instant, waiting: usize, jobs: usize) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now).div_f64(waiting.div_ceil(jobs).max(1) as f64)
}

pub fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| deadline <= Instant::now())
}

pub fn allows_retries(deadline: Option<Instant>) -> bool {
    deadline.is_none_or(|deadline| Instant::now() + TIME_FOR_RETRIES < deadline)
}

pub fn not_run(case: &Case) -> CaseResult {
    CaseResult::unmeasured(&case.name, case.sample, Verdict::Skip, NOT_RUN)
}

fn cases_not_run(result: &SubmissionResult) -> usize {
    result.cases.iter().filter(|case| case.message == NOT_RUN).count()
}

pub fn is_cut_short(result: &SubmissionResult) -> bool {
    cases_not_run(result) > 0
}

/// Marks a result with cases that did not run as not complete, so that its score is not a mark.
pub fn note_if_cut_short(result: &mut SubmissionResult) {
    if !is_cut_short(result) {
        return;
    }
    let count = text::count(cases_not_run(result), "case");
    result.doubt = Some(format!("the time for grading was over before {count} had run"));
    result.complete = false;
    if result.verdict == Some(Verdict::Ac) {
        (result.verdict, result.message) = (None, "no case that ran was failed".to_owned());
    }
}
