//! A benchmark for CI services and spreadsheets.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCaseStatus};

use super::table::{FIGURES, NAME};
use super::{Benchmark, TimedVariant};
use crate::model::{Verdict, text};
use crate::report::annotations::Annotation;
use crate::report::csv::{self, safe_cell};
use crate::report::junit::{self, JunitTest};
use crate::report::{markdown, plain, safe_line};

const EXPLANATION_BYTES: usize = 4 << 10;

/// `None` unless it is slower.
fn slowdown(variant: &TimedVariant) -> Option<String> {
    let change = variant.change.as_ref().filter(|_| variant.is_slower())?;
    let mut words = safe_line(&change.words());
    words.extend(change.paired().map(|paired| {
        format!(", from {} to {}", text::time(paired.old_ms), text::time(paired.new_ms))
    }));
    Some(words)
}

pub fn annotations(benchmark: &Benchmark) -> Vec<Annotation> {
    let annotation = |variant: &TimedVariant| {
        let of_result = Annotation::of(&variant.result);
        let title = format!("{}: slower", variant.result.problem);
        match slowdown(variant).filter(|_| variant.as_expected) {
            Some(message) => Annotation { title, message, line: None, ..of_result },
            None => of_result,
        }
    };
    benchmark.variants().filter(|variant| variant.fails()).map(annotation).collect()
}

pub fn write_junit(benchmark: &Benchmark, out: &mut dyn Write) -> io::Result<()> {
    let tests = benchmark.variants().map(|variant| JunitTest {
        problem: &variant.result.problem,
        submission: &variant.submission,
        student: None,
        milliseconds: variant.pace.as_ref().map_or(0.0, |pace| pace.median_ms),
        status: match slowdown(variant).filter(|_| variant.as_expected) {
            Some(words) => {
                let failure = TestCaseStatus::non_success(NonSuccessKind::Failure);
                junit::explained(failure, "slower", &words, "")
            }
            None => junit::status(&variant.result, EXPLANATION_BYTES),
        },
    });
    junit::write_tests("gavel bench", tests, out)
}

pub fn write_csv(benchmark: &Benchmark, out: &mut dyn Write) -> io::Result<()> {
    let header = [
        "problem",
        "submission",
        "verdict",
        "as_expected",
        "rank",
        "median_ms",
        "spread_ms",
        "memory_kib",
        "ratio",
        "change",
        "change_ratio",
    ];
    let rows = benchmark.variants().map(|variant| {
        let (pace, change) = (variant.pace.as_ref(), variant.change.as_ref());
        [
            Some(safe_cell(&variant.result.problem)),
            Some(safe_cell(&variant.submission)),
            variant.verdict.map(Verdict::code).map(String::from),
            Some(variant.as_expected.to_string()),
            pace.map(|pace| pace.rank.to_string()),
            pace.map(|pace| pace.median_ms.to_string()),
            pace.map(|pace| pace.spread_ms.to_string()),
            pace.map(|pace| pace.memory_kib.to_string()),
            pace.map(|pace| format!("{:.3}", pace.ratio)),
            change.map(|change| change.label().replace(' ', "_")),
            change.and_then(|change| Some(format!("{:.3}", change.paired()?.ratio))),
        ]
        .map(Option::unwrap_or_default)
    });
    csv::write_table(header, rows, out)
}

pub fn write_markdown(benchmark: &Benchmark, out: &mut dyn Write) -> io::Result<()> {
    let columns = benchmark.columns();
    let row = |mark: &str, cells: &[String], name: fn(&str) -> String| {
        let cell = |(column, cell): (usize, &String)| match column {
            NAME => name(cell),
            _ => markdown::words(cell),
        };
        let cells = [mark.to_owned()].into_iter().chain(cells.iter().enumerate().map(cell));
        markdown::row(&cells.collect::<Vec<_>>())
    };
    let rule = |column| if FIGURES.contains(&column) { "--:|" } else { "---|" };
    let rules: String = (0..columns.len()).map(rule).collect();
    let mut parts = vec![format!("## {}\n", benchmark.headline())];
    let wrong = benchmark.variants().filter(|variant| !variant.as_expected);
    parts.extend(markdown::failures(wrong.map(|variant| &variant.result)));
    for problem in &benchmark.problems {
        let (id, header) = (markdown::code(&problem.id), row("", &columns, plain::name));
        parts.push(format!("\n### {id}\n\n{}\n\n{header}|---|{rules}\n", problem.method()));
        parts.extend(problem.variants.iter().map(|variant| {
            row(if variant.fails() { "❌" } else { "✅" }, &variant.cells(), markdown::code)
        }));
    }
    markdown::write_within_limit(parts.into_iter(), out)
}
