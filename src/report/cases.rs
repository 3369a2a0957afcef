//! Shows single cases in the terminal.

use super::grid::{Column, Grid, Row};
use super::{BOLD, DIM, block, plain, safe_line};
use crate::model::{CaseResult, KIB, Report, SubmissionResult, Verdict, text};

const MAX_LINES: usize = 40;
const MAX_BYTES: usize = 4 << 10;

/// A row for each case of each submission, and then what the runs printed on stderr.
pub fn case_rows(report: &Report) -> String {
    report.results.iter().filter(|result| !result.cases.is_empty()).map(of_submission).collect()
}

fn of_submission(result: &SubmissionResult) -> String {
    let row = |case: &CaseResult| {
        let measured = |figure: String| if case.memory_kib > 0 { figure } else { "-".to_owned() };
        let cells = vec![
            case.name.clone(),
            case.verdict.to_string(),
            measured(text::time(case.cpu_ms)),
            measured(text::size(case.memory_kib * KIB)),
            plain::case_objective(case).unwrap_or(case.message.clone()),
        ];
        let fails = (case.verdict != Verdict::Skip).then(|| case.verdict.is_failure());
        Row { fails, verdict: Some(case.verdict), cells, ..Row::default() }
    };
    let [time, memory] = ["Time", "Memory"].map(Column::figures);
    let columns = vec![Column::names("Case"), Column::verdicts(), time, memory, Column::words("")];
    let table = Grid { columns, rows: result.cases.iter().map(row).collect() }.for_terminal();
    let stderr = result.cases.iter().filter_map(|case| {
        let printed = case.detail.as_ref()?.stderr.as_ref()?;
        Some(block(&format!("stderr of case {}", safe_line(&case.name)), printed))
    });
    let name = safe_line(&result.submission);
    format!("\n{DIM}──{DIM:#} {BOLD}{name}{BOLD:#}, by case\n{table}{}", String::from_iter(stderr))
}

/// The input and the output of a case that has no answer.
pub fn unjudged_case(case: &CaseResult) -> String {
    let detail = case.detail.as_deref().cloned().unwrap_or_default();
    let quote = |title: &str, quoted: Option<String>| {
        block(title, &text::excerpt(quoted.unwrap_or_default().as_bytes(), MAX_LINES, MAX_BYTES))
    };
    format!(
        "\n{DIM}──{DIM:#} case {BOLD}{}{BOLD:#} has no answer\n{}{}",
        safe_line(&case.name),
        quote("input", detail.input),
        quote("output", detail.output)
    )
}
