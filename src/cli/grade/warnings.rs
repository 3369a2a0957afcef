//! Warns of failures that `[expect]` allows without naming them.

use std::collections::HashSet;

use crate::cli::console;
use crate::model::{Course, Expectation, Report, Submission, text};

/// A range of scores is usually meant for PA, but a few failed cases can also fall inside it.
pub fn print_hidden_failures(course: &Course, submissions: &[Submission], report: &Report) {
    let is_only_a_range = |expectation: &Expectation| {
        expectation.verdicts.is_empty() && expectation.score.is_some_and(|(low, high)| low < high)
    };
    let ranged: HashSet<(&str, &str)> = (submissions.iter())
        .filter(|submission| submission.expectation.as_ref().is_some_and(is_only_a_range))
        .map(|submission| (&*course.problems[submission.problem].id, &*submission.label))
        .collect();
    for result in report.results.iter().filter(|result| result.as_expected) {
        if let Some(verdict) = result.verdict.filter(|verdict| verdict.is_failure())
            && ranged.contains(&(&*result.problem, &*result.submission))
        {
            console::warn(&format!(
                "{} gets {verdict}, and passes only because [expect] gives it a range of scores \
                 and no verdict; add `verdict` there to say which verdicts are allowed",
                text::one_line(&result.submission)
            ));
        }
    }
}
