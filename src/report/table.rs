//! The terminal's table: a heading for each problem, a row for each submission, and a summary.

use std::collections::BTreeMap;
use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::plain::{self, short_name};
use super::style::{BAD, BOLD, DIM, GOOD, WARN, safe_line, verdict_style};
use crate::model::{KIB, Outcome, Report, SubmissionResult, Verdict, text};

/// Longer names push their own row out of line rather than widen every row.
const MAX_NAME_WIDTH: usize = 48;

pub struct TerminalTable {
    name_width: usize,
    /// The problem of the latest row.
    problem: Option<String>,
}

impl TerminalTable {
    /// Takes the problem and the submission of every row to come.
    pub fn new<'a>(rows: impl Iterator<Item = (&'a str, &'a str)>) -> TerminalTable {
        let widths =
            rows.map(|(problem, submission)| safe_line(short_name(problem, submission)).width());
        TerminalTable { name_width: widths.max().unwrap_or(0).min(MAX_NAME_WIDTH), problem: None }
    }

    /// One line, after a heading if the problem is not that of the row before.
    pub fn row(&mut self, result: &SubmissionResult) -> String {
        let mut text = String::new();
        if self.problem.as_ref() != Some(&result.problem) {
            let gap =
                if self.problem.replace(result.problem.clone()).is_some() { "\n" } else { "" };
            text = format!(
                "{gap}{BOLD}{}{BOLD:#}\n",
                safe_line(&result.problem).replace("::", ":\\:")
            );
        }
        let mark = if result.as_expected {
            format!("{GOOD}✓{GOOD:#}")
        } else {
            format!("{BAD}✗{BAD:#}")
        };
        let name = safe_line(short_name(&result.problem, &result.submission));
        let padding = " ".repeat(self.name_width.saturating_sub(name.width()));
        let style = verdict_style(result.verdict);
        let score =
            result.score.map_or("-".to_owned(), |score| format!("{score}/{}", result.max_score));
        let (time, memory) = match result.peak_kib() {
            0 => ("-".to_owned(), "-".to_owned()),
            peak => (text::time(result.slowest_ms()), text::size(peak * KIB)),
        };
        let remarks = remarks(result).join(", ");
        let remarks = if remarks.is_empty() {
            remarks
        } else {
            format!("  {DIM}{}{DIM:#}", safe_line(&remarks))
        };
        let outcome = result.outcome();
        // An outcome such as `missing` has no score, so the word can use the score's column.
        let score_width = 9 - outcome.name().len().saturating_sub(3);
        text + &format!(
            "  {mark} {name}{padding}  {style}{outcome:<3}{style:#} {score:>score_width$} {time:>8} {memory:>10}{remarks}\n"
        )
    }
}

fn remarks(result: &SubmissionResult) -> Vec<String> {
    let mut remarks = Vec::from_iter(plain::objective_remarks(result));
    // Under an objective most cases may be PA, and the first of them is not special.
    let deciding =
        result.deciding_case().filter(|it| it.objective.is_none() || !result.as_expected);
    remarks.extend(deciding.map(|case| format!("case {}", case.name)));
    if let Some(expected) =
        result.expected.as_ref().filter(|_| !result.as_expected && result.verdict.is_some())
    {
        remarks.push(format!("expected {expected}"));
    }
    let tried = || result.cases.iter().filter(|case| case.verdict != Verdict::Skip);
    match (tried().filter(|case| case.cached).count(), tried().count()) {
        (0, _) => {}
        (cached, all) if cached == all => remarks.push("cached".to_owned()),
        (cached, all) => remarks.push(format!("{cached} of {all} cached")),
    }
    if tried().any(|case| case.rerun) {
        remarks.push("close: timed again".to_owned());
    }
    remarks
}

/// How many got each verdict, as in `3 AC, 1 WA`.
pub fn verdict_counts<'a>(results: impl Iterator<Item = &'a SubmissionResult>) -> String {
    let mut counts: BTreeMap<(Outcome, Option<Verdict>), usize> = BTreeMap::new();
    for result in results {
        *counts.entry((result.outcome(), result.verdict)).or_default() += 1;
    }
    let counts = counts.into_iter().map(|((outcome, verdict), count)| {
        format!("{count} {style}{outcome}{style:#}", style = verdict_style(verdict))
    });
    Vec::from_iter(counts).join(", ")
}

/// The closing lines. `elapsed` is known only to the run itself.
pub fn summary(report: &Report, elapsed: Option<Duration>) -> String {
    if report.results.is_empty() && !report.interrupted {
        return format!("{style}✓ Nothing to grade{style:#}\n", style = GOOD.bold());
    }
    let total = text::count(report.results.len(), "submission");
    let judge_errors =
        report.results.iter().filter(|result| result.verdict == Some(Verdict::Je)).count();
    let (style, headline) = match report.results.iter().filter(|result| !result.as_expected).count()
    {
        _ if report.interrupted => (WARN, "Interrupted".to_owned()),
        _ if judge_errors > 0 => (BAD, format!("✗ {judge_errors} of {total} could not be judged")),
        0 => (GOOD, format!("✓ {total} as expected")),
        unexpected => (BAD, format!("✗ {unexpected} of {total} not as expected")),
    };
    let tried = report
        .results
        .iter()
        .flat_map(|result| &result.cases)
        .filter(|case| case.verdict != Verdict::Skip);
    let mut facts = text::count(tried.count(), "case");
    facts.extend(elapsed.map(|elapsed| format!(" in {}", text::duration(elapsed))));
    facts.extend(report.results.first().map(|result| format!(", isolation: {}", result.isolation)));
    format!(
        "{style}{headline}{style:#}: {}\n{}{DIM}{facts}{DIM:#}\n",
        verdict_counts(report.results.iter()),
        partial_pass(report).map_or(String::new(), |words| format!("{WARN}{words}{WARN:#}\n")),
        style = style.bold()
    )
}

/// Says so if a submission passed without being run on every case.
fn partial_pass(report: &Report) -> Option<&'static str> {
    let mut passed = report.results.iter().filter(|result| {
        !result.complete && matches!(result.verdict, Some(Verdict::Ac | Verdict::Pa))
    });
    passed.clone().next()?;
    Some(match passed.all(|result| result.cases.iter().all(|case| case.sample)) {
        true => "Only the samples were run. A hidden case may still fail.",
        false => "Only the chosen cases were run. Another case may still fail.",
    })
}

/// The rows that a run prints as it goes.
pub fn rows(report: &Report) -> String {
    let names = report.results.iter().map(|result| (&*result.problem, &*result.submission));
    let mut table = TerminalTable::new(names);
    report.results.iter().map(|result| table.row(result)).collect()
}
