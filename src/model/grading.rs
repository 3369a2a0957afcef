//! Scoring in steps, as a Kattis grader does it, for rules that groups cannot express.

use std::path::PathBuf;

use serde::Serialize;

/// Turns the verdicts and scores of its parts into one verdict and score.
#[derive(Clone, Debug, Serialize)]
pub struct GradingStep {
    pub name: String,
    pub parts: Vec<Part>,
    /// `None` is the built-in grader. Keys use a program's contents, and not its path.
    #[serde(skip)]
    pub program: Option<PathBuf>,
    pub args: Vec<String>,
    /// The parts after one that failed are left out.
    pub stop_at_failure: bool,
    /// The score of a case for which the checker gives none.
    pub accept_score: f64,
    pub reject_score: f64,
    /// If it has these, reports show it as a group.
    pub points: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Part {
    /// An index into `Problem::cases`.
    Case(usize),
    /// The index of an earlier step.
    Step(usize),
}

/// The arguments of the built-in grader.
#[rustfmt::skip]
pub const BUILT_IN_ARGS: [&str; 10] = [
    "sum", "avg", "min", "max", "worst_error", "no_errors", "first_error", "always_accept",
    "accept_if_any_accepted", "ignore_sample",
];
