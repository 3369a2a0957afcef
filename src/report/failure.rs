//! Shows in the terminal why a submission got its verdict.

use super::plain;
use super::style::{BAD, BOLD, DIM, GOOD, WARN, block, safe_line, verdict_style};
use super::view::{ASSERTION_SIDES, OUTPUT_SIDES, Sides};
use crate::model::{
    CaseResult, Detail, Diff, KIB, Outcome, Report, Side, SubmissionResult, Verdict, text,
};

const MAX_OUTPUT_LINES: usize = 10;
const MAX_COMPILER_LINES: usize = 60;

/// More failures than this would push the table off the screen.
const MAX_FAILURES_SHOWN: usize = 20;

/// The first failing case of each result that was not expected, or that `is_named`.
pub fn failures(report: &Report, is_named: impl Fn(&SubmissionResult) -> bool) -> String {
    let (mut judge_errors, mut shown) = (Vec::new(), Vec::new());
    for result in &report.results {
        if result.verdict == Some(Verdict::Je) {
            // One broken checker or missing compiler fails many submissions with the same message.
            let detail = result.deciding_case().and_then(|case| case.detail.as_ref());
            let cause = (&result.problem, &result.message, detail);
            if judge_errors.contains(&cause) {
                continue;
            }
            judge_errors.push(cause);
        }
        if result.outcome() != Outcome::Stopped && (!result.as_expected || is_named(result)) {
            shown.push(result);
        }
    }
    let first = shown.iter().take(MAX_FAILURES_SHOWN);
    let mut text: String = first.map(|result| submission_failure(result)).collect();
    if shown.len() > MAX_FAILURES_SHOWN {
        let more = shown.len() - MAX_FAILURES_SHOWN;
        text += &format!(
            "\n{DIM}… and {more} more; grade one by its path to see why it fails{DIM:#}\n"
        );
    }
    text
}

/// Empty for an accepted submission that was expected to be so and has no notes.
pub fn submission_failure(result: &SubmissionResult) -> String {
    if result.verdict == Some(Verdict::Ac) && result.as_expected && result.notes.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{DIM}──{DIM:#} {BOLD}{}{BOLD:#}\n", safe_line(&result.submission));
    match result.deciding_case() {
        Some(case) => text += &case_failure(case, result.time_limit_ms),
        None => {
            let message = result
                .verdict
                .filter(|_| result.message.is_empty())
                .map_or(&*result.message, |verdict| verdict.meaning());
            text += &format!(
                "  {style}{}{style:#}: {}\n",
                result.outcome(),
                safe_line(message),
                style = verdict_style(result.verdict)
            );
            // The message of a judge error is the first line of its cause.
            let is_news = |detail: &&Detail| detail.judge_message.as_deref() != Some(message);
            text.extend(
                result
                    .detail
                    .as_deref()
                    .filter(is_news)
                    .map(|detail| details(detail, result.verdict)),
            );
        }
    }
    text.extend(other_failed_tests(result));
    if !result.groups.is_empty() {
        let groups: Vec<String> = result
            .groups
            .iter()
            .map(|group| format!("{} {}/{}", safe_line(&group.name), group.score, group.max_score))
            .collect();
        text += &format!("  {BOLD}groups{BOLD:#}: {}\n", groups.join(", "));
    }
    for note in result.notes.iter().chain(&result.doubt) {
        text += &format!("  {WARN}note{WARN:#}: {}\n", safe_line(note));
    }
    text
}

/// Each test and each lint checks something else, so the names of those that fail say what is left to do.
fn other_failed_tests(result: &SubmissionResult) -> Option<String> {
    let has_tests = result.cases.iter().any(|case| case.name.contains("::"));
    let first = &result.deciding_case().filter(|_| has_tests)?.name;
    let others =
        result.cases.iter().filter(|case| case.verdict.is_failure() && case.name != *first);
    let mut names: Vec<String> =
        others.map(|case| format!("{} ({})", safe_line(&case.name), case.verdict)).collect();
    if let Some(more @ 1..) = names.len().checked_sub(MAX_OUTPUT_LINES) {
        names.splice(MAX_OUTPUT_LINES.., [format!("and {more} more")]);
    }
    (!names.is_empty()).then(|| block("also failed; --case NAME shows one", &names.join("\n")))
}

pub fn case_failure(case: &CaseResult, time_limit_ms: Option<f64>) -> String {
    let detail = case.detail.as_deref();
    let figure = match (case.verdict, time_limit_ms) {
        _ if case.objective.is_some() => plain::case_objective(case),
        (Verdict::Pa, _) => Some(format!("{}%", text::round_score(case.fraction * 100.0))),
        (Verdict::Tle, Some(limit)) if case.cpu_ms > limit => {
            Some(format!("limit {}", text::time(limit)))
        }
        (Verdict::Tle, _) => Some(format!("stopped after {}", text::time(case.wall_ms))),
        (Verdict::Mle, _) => Some(format!("peak {}", text::size(case.memory_kib * KIB))),
        _ => detail.and_then(|detail| {
            detail.signal.clone().or(detail.exit_code.map(|code| format!("exit code {code}")))
        }),
    };
    let message = if case.message.is_empty() { case.verdict.meaning() } else { &case.message };
    let figure = figure.map_or(String::new(), |figure| format!(" ({})", safe_line(&figure)));
    let style = verdict_style(Some(case.verdict));
    let heading = format!(
        "  {style}{}{style:#} on case {}: {}{figure}\n",
        case.verdict,
        safe_line(&case.name),
        safe_line(message)
    );
    heading + &detail.map_or(String::new(), |detail| details(detail, Some(case.verdict)))
}

fn details(detail: &Detail, verdict: Option<Verdict>) -> String {
    let mut text = String::new();
    let quote =
        |title: &str, quoted: &Option<String>| quoted.as_ref().map(|quoted| block(title, quoted));
    let start = |quoted: &Option<String>, lines: usize, bytes: usize| {
        quoted.as_ref().map(|quoted| text::excerpt(quoted.as_bytes(), lines, bytes))
    };
    text.extend(
        detail.crash.as_ref().map(|crash| format!("  {BAD}→ {}{BAD:#}\n", safe_line(crash))),
    );
    text.extend(quote("compiler", &start(&detail.compiler_output, MAX_COMPILER_LINES, usize::MAX)));
    text.extend(quote("test", &detail.test));
    text.extend(detail.assertion.as_ref().map(|diff| diff_block(diff, ASSERTION_SIDES)));
    text.extend(quote("findings", &start(&detail.lints, MAX_COMPILER_LINES, usize::MAX)));
    text.extend(quote("arguments", &detail.args));
    text.extend(quote("given files", &detail.files));
    text.extend(quote("input", &detail.input));
    text.extend(quote("the file that was judged", &detail.answer_file));
    text.extend(quote("transcript (> from the program, < to it)", &detail.transcript));
    match &detail.diff {
        Some(diff) => text += &diff_block(diff, OUTPUT_SIDES),
        None => text.extend(quote("output", &start(&detail.output, MAX_OUTPUT_LINES, 1000))),
    }
    text.extend(quote("checker", &detail.checker_message));
    text.extend(quote(
        if verdict == Some(Verdict::Je) { "cause" } else { "checker, for staff" },
        &detail.judge_message,
    ));
    text.extend(quote("stderr", &detail.stderr));
    text.extend(quote("what probably went wrong", &detail.explanation));
    text
}

fn diff_block(diff: &Diff, [first, second]: Sides) -> String {
    let mut text = format!(
        "  {BOLD}first difference at line {}, column {}{BOLD:#} ({GOOD}- {first}{GOOD:#}, {BAD}+ {second}{BAD:#})\n",
        diff.line, diff.column
    );
    let width = diff.lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(1);
    for line in &diff.lines {
        let (style, sign) = match line.side {
            Side::Both => (anstyle::Style::new(), ' '),
            Side::Answer => (GOOD, '-'),
            Side::Output => (BAD, '+'),
        };
        text += &format!(
            "  {DIM}│ {:>width$}{DIM:#} {style}{sign} {}{style:#}\n",
            line.number,
            safe_line(&line.text)
        );
    }
    if diff.cut {
        text += &format!("  {DIM}│ … (cut to the part round the difference){DIM:#}\n");
    }
    text
}
