//! Markdown for a CI step's summary or a comment.

use std::io::{self, Write};

use super::{plain, summary};
use crate::model::{Goal, KIB, Report, SubmissionResult, text};

/// GitHub drops a summary of over 1 MiB whole. This leaves room for a comparison beside ours.
const MAX_BYTES: usize = 900 << 10;
const MAX_EXPLAINED: usize = 20;
const EXPLANATION_BYTES: usize = 4 << 10;

/// Escapes untrusted text as one line of Markdown, for a paragraph or a table cell.
pub fn words(text: &str) -> String {
    let mut escaped = String::new();
    for character in plain::name(text).chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' | '!' => {
                escaped += &format!("&#{};", character as u32)
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Formats an untrusted name as code, where GitHub makes no mentions and no emoji.
pub fn code(name: &str) -> String {
    let shown = plain::name(name);
    if shown.is_empty() || shown.contains(['`', '|', '\\', '<', '>', '[']) {
        format!("<code>{}</code>", words(name))
    } else {
        format!("`{shown}`")
    }
}

pub fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

/// Writes as many of `parts` as a step's summary holds, and says how many were left out.
pub fn write_within_limit(
    mut parts: impl Iterator<Item = String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut written = 0;
    while let Some(part) = parts.next() {
        written += part.len();
        if written > MAX_BYTES {
            let left = text::count(parts.count() + 1, "more row");
            return writeln!(out, "\n{left} would not fit here; the JSON report has all.\n");
        }
        out.write_all(part.as_bytes())?;
    }
    writeln!(out)
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let summary = plain::without_colour(&summary(report, None));
    let (headline, facts) = summary.split_once('\n').unwrap_or_default();
    let shard = report.shard.as_ref();
    let shard = shard.map(|shard| format!("Shard {}/{}: ", shard.index, shard.count));
    let heading = format!("## {headline}\n\n{}{facts}", shard.unwrap_or_default());
    let unexpected =
        report.results.iter().filter(|result| !result.as_expected && !plain::is_stopped(result));
    let failures = failures(unexpected);
    let tables = report.results.chunk_by(|a, b| a.problem == b.problem).flat_map(|results| {
        let goal = report.problem(&results[0].problem).and_then(|problem| problem.goal);
        let heading = table_heading(&results[0].problem, goal);
        results.iter().enumerate().map(move |(index, result)| {
            format!("{}{}", if index == 0 { heading.as_str() } else { "" }, table_row(result, goal))
        })
    });
    write_within_limit([heading].into_iter().chain(failures).chain(tables), out)
}

/// Why each of the first few failed, folded away.
pub fn failures<'a>(
    results: impl Iterator<Item = &'a SubmissionResult>,
) -> impl Iterator<Item = String> {
    results.take(MAX_EXPLAINED).map(failure)
}

fn failure(result: &SubmissionResult) -> String {
    let explanation = plain::explanation(result, EXPLANATION_BYTES);
    format!(
        "\n<details><summary>❌ <code>{}</code>: {}</summary>\n\n<pre>\n{}\n</pre>\n\n</details>\n",
        words(&result.submission),
        words(&plain::headline(result)),
        explanation.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    )
}

fn table_heading(problem: &str, goal: Option<Goal>) -> String {
    let objective = goal.map(|goal| (format!(" Objective ({}) |", goal.direction()), "---|"));
    let (objective, rule) = objective.unwrap_or_default();
    format!(
        "\n### {}\n\n| | Submission | Verdict | Expected | Score | Time | Memory | Case |{objective}\n\
         |---|---|---|---|--:|--:|--:|---|{rule}\n",
        code(problem)
    )
}

fn table_row(result: &SubmissionResult, goal: Option<Goal>) -> String {
    let mut name = code(plain::short_name(&result.problem, &result.submission));
    if let Some(student) = &result.student {
        name = format!("{} {name}", code(student));
    }
    let measured = |figure: String| if result.peak_kib() > 0 { figure } else { String::new() };
    let mut cells = vec![
        if result.as_expected { "✅" } else { "❌" }.to_owned(),
        name,
        result.outcome().to_string(),
        result.expected.as_deref().map(words).unwrap_or_default(),
        result.score.map(|score| format!("{score}/{}", result.max_score)).unwrap_or_default(),
        measured(text::time(result.slowest_ms())),
        measured(text::size(result.peak_kib().saturating_mul(KIB))),
        result.deciding_case().map(|case| code(&case.name)).unwrap_or_default(),
    ];
    cells.extend(goal.map(|_| Vec::from_iter(plain::objective_remarks(result)).join(", ")));
    row(&cells)
}
