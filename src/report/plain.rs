//! What the terminal says of a result, without its colours, for the formats that CI services read.

use super::{safe_line, submission_failure};
use crate::model::{CaseResult, Outcome, SubmissionResult, Verdict, text};

/// Escapes a name and shortens it, so that long names cannot crowd out the rest of a report.
pub fn name(name: &str) -> String {
    const MAX_CHARACTERS: usize = 300;
    match name.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", safe_line(&name[..end])),
        None => safe_line(name),
    }
}

pub fn without_colour(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// Whether the run was interrupted before this submission had a verdict.
pub fn is_stopped(result: &SubmissionResult) -> bool {
    result.outcome() == Outcome::Stopped
}

/// One line, such as `WA on case big, 50/100 points; expected AC`.
pub fn headline(result: &SubmissionResult) -> String {
    let mut line = result.outcome().to_string();
    line.extend(result.deciding_case().map(|case| format!(" on case {}", name(&case.name))));
    line.extend(result.score.map(|score| format!(", {score}/{} points", result.max_score)));
    let is_surprise = !result.as_expected && result.verdict != Some(Verdict::Je);
    let expected = result.expected.as_ref().filter(|_| is_surprise);
    line.extend(expected.map(|expected| format!("; expected {}", name(expected))));
    line
}

/// Such as `objective 15, best known 14`.
pub fn case_objective(case: &CaseResult) -> Option<String> {
    let mut words = format!("objective {}", text::number(case.objective?));
    words.extend(case.best.map(|best| format!(", best known {}", text::number(best))));
    words.extend(case.record.then_some(": a record"));
    Some(words)
}

/// Such as `mean objective 23.4` and `2 records`.
pub fn objective_remarks(result: &SubmissionResult) -> impl Iterator<Item = String> {
    let name = if result.cases.len() == 1 { "objective" } else { "mean objective" };
    let mean = result.mean_objective().map(|mean| format!("{name} {}", text::number(mean)));
    let records = Some(result.records()).filter(|count| *count > 0);
    mean.into_iter().chain(records.map(|count| text::count(count, "record")))
}

/// Why it got its verdict, in about `max_bytes`. A line starts with our own words or with a bar.
pub fn explanation(result: &SubmissionResult, max_bytes: usize) -> String {
    let shown = without_colour(&submission_failure(result));
    let below_heading = shown.trim_start().lines().skip(1);
    let lines: Vec<&str> =
        below_heading.map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
    text::excerpt(lines.join("\n").as_bytes(), usize::MAX, max_bytes)
}

/// A submission's path, without the folders that the heading of its problem already gives.
pub fn short_name<'a>(problem: &str, submission: &'a str) -> &'a str {
    submission.strip_prefix(&format!("submissions/{problem}/")).unwrap_or(submission)
}
