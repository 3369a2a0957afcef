//! Tables for spreadsheets, with a row for each submission or for each case.

use std::io::{self, Write};

use crate::model::{CaseResult, Report, SubmissionResult, Verdict, text};

const HEADER: [&str; 16] = [
    "problem",
    "submission",
    "student",
    "status",
    "verdict",
    "expected",
    "as_expected",
    "complete",
    "score",
    "max_score",
    "cases_passed",
    "cases",
    "failed_case",
    "max_cpu_ms",
    "max_memory_kib",
    "message",
];

/// Escapes untrusted text as a one-line cell that no spreadsheet takes for a formula.
pub fn safe_cell(cell: &str) -> String {
    let starts_formula = |text: &str| {
        text.trim_start_matches(|character: char| character.is_whitespace() || character == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    // Where a spreadsheet splits at semicolons, each piece starts a cell.
    let line = text::one_line(cell);
    let guarded = |piece: &str| format!("{}{piece}", if starts_formula(piece) { "'" } else { "" });
    line.split_inclusive(';').map(guarded).collect()
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_table(HEADER, report.results.iter().map(row), out)
}

pub fn write_cases(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let header = [
        "problem",
        "submission",
        "student",
        "case",
        "seed",
        "verdict",
        "fraction",
        "objective",
        "best",
        "record",
        "cpu_ms",
        "wall_ms",
        "memory_kib",
        "message",
    ];
    let row = |result: &SubmissionResult, case: &CaseResult| {
        let measured = |figure: f64| optional(Some(figure).filter(|_| case.memory_kib > 0));
        [
            safe_cell(&result.problem),
            safe_cell(&result.submission),
            safe_cell(result.student.as_deref().unwrap_or("")),
            safe_cell(case.name_without_seed()),
            optional(case.seed),
            case.verdict.to_string(),
            case.fraction.to_string(),
            optional(case.objective),
            optional(case.best),
            case.record.to_string(),
            measured(case.cpu_ms),
            measured(case.wall_ms),
            measured(case.memory_kib as f64),
            safe_cell(&case.message),
        ]
    };
    let results = report.results.iter();
    write_table(header, results.flat_map(|it| it.cases.iter().map(move |case| row(it, case))), out)
}

/// A figure, or an empty cell.
pub(super) fn optional(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

pub(super) fn write_table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header)?;
    for row in rows {
        table.write_record(row)?;
    }
    // Written in one piece, so that a closed pipe keeps its kind of error.
    out.write_all(&table.into_inner().map_err(|cause| cause.into_error())?)
}

fn row(result: &SubmissionResult) -> [String; HEADER.len()] {
    let words = |cell: Option<&str>| safe_cell(cell.unwrap_or(""));
    let measured = |figure: String| if result.peak_kib() > 0 { figure } else { String::new() };
    let deciding = result.deciding_case();
    [
        safe_cell(&result.problem),
        safe_cell(&result.submission),
        words(result.student.as_deref()),
        format!("{:?}", result.status).to_lowercase(),
        words(result.verdict.map(Verdict::code)),
        words(result.expected.as_deref()),
        result.as_expected.to_string(),
        result.complete.to_string(),
        optional(result.score),
        result.max_score.to_string(),
        result.cases.iter().filter(|case| case.verdict == Verdict::Ac).count().to_string(),
        result.cases.len().to_string(),
        words(deciding.map(|case| case.name.as_str())),
        measured(result.slowest_ms().to_string()),
        measured(result.peak_kib().to_string()),
        safe_cell(deciding.map_or(&result.message, |case| &case.message)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        for text in ["=1+1", "+1", "-1+1", "@SUM(A1)"] {
            assert_eq!(safe_cell(text), format!("'{text}"));
        }
        assert_eq!(safe_cell("a=b"), "a=b");
    }
}
