//! The reference earns full marks, and the starter does not.

use std::path::Path;

use super::{Finding, Severity, all};
use crate::model::{Result, Submission, Verdict, text};
use crate::report;
use crate::run::{PreparedProblem, Selection};

/// The reference as a submission to the problem with this index.
pub fn as_submission(prepared: &PreparedProblem<'_>, problem: usize) -> Option<Submission> {
    Some(submission(prepared, problem, prepared.problem.reference.as_ref()?))
}

fn submission(prepared: &PreparedProblem<'_>, problem: usize, path: &Path) -> Submission {
    Submission {
        problem,
        path: path.to_owned(),
        label: prepared.course.label(path),
        expectation: Some(prepared.problem.default_expectation()),
        ..Submission::default()
    }
}

pub fn reference(prepared: &PreparedProblem<'_>, problem: usize) -> Result<Finding> {
    let finding = |severity: Severity, words: &str| Ok(Finding::new("reference", severity, words));
    let Some(reference) = as_submission(prepared, problem) else {
        if prepared.problem.objective.is_some() {
            return finding(Severity::Ok, "there is none, and an objective needs none");
        }
        let words = "not checked; add a `reference`, which `stress` also needs for wrong answers";
        return finding(Severity::Warning, words);
    };
    let engine = prepared.engine;
    let report = engine.grade(prepared.course, &[reference], &Selection::default(), &|_| ());
    engine.host.cancel.check()?;
    let result = &report.results[0];
    if result.verdict == Some(Verdict::Ac) {
        let cases = all(result.cases.len(), "case");
        return finding(Severity::Ok, &format!("it earns full marks on {cases}"));
    }
    if let (true, Some(score)) = (result.as_expected, result.score) {
        let words = format!("its outputs are valid, and earn {score} of {}", result.max_score);
        return finding(Severity::Ok, &words);
    }
    let place =
        result.deciding_case().map_or(String::new(), |case| format!(" on case {}", case.name));
    let shown = match result.deciding_case() {
        Some(case) => report::case_failure(case, result.time_limit_ms),
        None => result.message.clone(),
    };
    let plain = anstream::adapter::strip_str(&shown).to_string();
    let lines: Vec<&str> =
        plain.lines().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
    let words = format!(
        "{} gets {}{place}, not full marks; fix it, or the case\n{}",
        text::one_line(&result.submission),
        result.outcome(),
        lines.join("\n")
    );
    finding(Severity::Error, &words)
}

/// What a student gets for no work. `None` if the problem has no starter.
pub fn starter(prepared: &PreparedProblem<'_>, problem: usize) -> Result<Option<Finding>> {
    let (Some(path), engine) = (&prepared.problem.starter, prepared.engine) else {
        return Ok(None);
    };
    let starter = submission(prepared, problem, path);
    let report = engine.grade(prepared.course, &[starter], &Selection::default(), &|_| ());
    engine.host.cancel.check()?;
    let result = &report.results[0];
    let (severity, words) = match (result.verdict, result.score) {
        (Some(Verdict::Ac), _) => {
            (Severity::Error, "it earns full marks; take the solution out of it".to_owned())
        }
        (_, Some(score)) if !result.cases.is_empty() => {
            (Severity::Ok, format!("it builds, and earns {score} of {} points", result.max_score))
        }
        _ => (Severity::Warning, format!("it gets {}: {}", result.outcome(), result.message)),
    };
    Ok(Some(Finding::new("starter", severity, words)))
}
