//! Measurements and a check become a verdict, and verdicts become a score.

mod check;
mod execution;
pub mod grading;
mod ledger;
#[cfg(test)]
mod ledger_tests;
mod objective;
mod rust_test;

pub use check::{accepting_codes, by_comparison, by_program};
pub use execution::{
    blame_host, describe_refusal, fault, is_close, is_just_over, may_have_met_a_slow_spell,
};
pub use ledger::{Ledger, Skipping, case_worth, may_meet, meets};
pub use objective::{against_best, lacks_its_objective, read_objective};
pub use rust_test::{NO_SUCH_TEST, by_test_report, without_panic};

use crate::model::{Detail, Verdict};

/// A verdict on one case, before its measurements are added.
pub struct CaseVerdict {
    pub verdict: Verdict,
    pub fraction: f64,
    /// A checker's score in points. It becomes a fraction once the case's worth is known.
    pub points: Option<f64>,
    pub objective: Option<f64>,
    /// Fixed words: a hidden case shows them to the student.
    pub message: &'static str,
    pub detail: Detail,
}

impl CaseVerdict {
    pub fn new(verdict: Verdict, message: &'static str) -> CaseVerdict {
        CaseVerdict {
            verdict,
            fraction: if verdict == Verdict::Ac { 1.0 } else { 0.0 },
            points: None,
            objective: None,
            message,
            detail: Detail::default(),
        }
    }
}
