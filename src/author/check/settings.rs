//! Settings that are valid, but are probably not what the author meant.

use super::{Finding, Severity};
use crate::model::{Checker, Tolerance, text};
use crate::run::{CaseData, PreparedProblem};

/// From here on, a whole number that is wrong by one is accepted.
const WIDE_ABSOLUTE: f64 = 1.0;
const WIDE_RELATIVE: f64 = 0.1;

pub fn wide_tolerance(prepared: &PreparedProblem<'_>) -> Option<Finding> {
    let words = prepared.problem.cases.iter().find_map(|case| {
        let Checker::Compare(comparison) = &*case.checker else { return None };
        let Tolerance { absolute, relative } = comparison.tolerance?;
        let error = match (absolute >= WIDE_ABSOLUTE, relative >= WIDE_RELATIVE) {
            (true, _) => absolute.to_string(),
            (_, true) => format!("{}%", text::round_score(relative * 100.0)),
            _ => return None,
        };
        Some(format!(
            "case {} accepts a number that is wrong by {error}; a usual tolerance is 1e-6",
            case.name
        ))
    })?;
    Some(Finding::new("tolerance", Severity::Warning, words))
}

pub fn low_output_limit(prepared: &PreparedProblem<'_>, cases: &[CaseData]) -> Option<Finding> {
    let at = cases.iter().position(|data| prepared.answer_over_limit(data).is_some())?;
    let cause = prepared.answer_over_limit(&cases[at])?;
    let words = format!("case {}: {cause}", prepared.problem.cases[at].name);
    Some(Finding::new("answers", Severity::Warning, words))
}

pub fn unused_sidecars(prepared: &PreparedProblem<'_>) -> Option<Finding> {
    let path = prepared.course.label(prepared.problem.unused_sidecars.first()?);
    let words = format!(
        "{path} is not used; add `sidecars = true` beside `dir`, or `false` if that is meant"
    );
    Some(Finding::new("sidecars", Severity::Warning, words))
}
