//! A benchmark for CI services and spreadsheets.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCaseStatus};

use super::{Benchmark, TimedVariant};
use crate::model::{Verdict, text};
use crate::report::annotations::Annotation;
use crate::report::csv::{self, safe_cell};
use crate::report::grid::Grid;
use crate::report::junit::{self, JunitTest};
use crate::report::{markdown, safe_line};

const EXPLANATION_BYTES: usize = 4 << 10;

/// The kind of regression, and its figures. A variant that is not as expected has none.
fn regression(variant: &TimedVariant) -> Option<(&'static str, String)> {
    let change = variant.change.as_ref().filter(|_| variant.as_expected && variant.fails())?;
    let mut time = safe_line(&change.words());
    time.extend(change.paired().map(|paired| {
        format!(", from {} to {}", text::time(paired.old_ms), text::time(paired.new_ms))
    }));
    Some(match &variant.quality {
        Some(quality) if quality.fails() => {
            ("worse", format!("{}; time: {time}", quality.sentence()))
        }
        Some(quality) => ("slower", format!("{time}; {}", quality.sentence())),
        None => ("slower", time),
    })
}

pub fn annotations(benchmark: &Benchmark) -> Vec<Annotation> {
    let annotation = |variant: &TimedVariant| {
        let of_result = Annotation::of(&variant.result);
        match regression(variant) {
            Some((kind, message)) => {
                let title = format!("{}: {kind}", Annotation::subject(&variant.result));
                Annotation { title, message, line: None, ..of_result }
            }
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
        status: match regression(variant) {
            Some((kind, words)) => {
                let failure = TestCaseStatus::non_success(NonSuccessKind::Failure);
                junit::explained(failure, kind, &words, "")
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
        "objective",
        "gap_percent",
        "quality",
        "loss_percent",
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
            variant.mean_objective.map(|mean| mean.to_string()),
            variant.gap_percent.map(|gap| format!("{gap:.3}")),
            variant.quality.as_ref().map(|quality| quality.kind.label().to_owned()),
            variant.quality.as_ref().map(|quality| format!("{:.3}", quality.loss_percent)),
        ]
        .map(Option::unwrap_or_default)
    });
    csv::write_table(header, rows, out)
}

pub fn write_markdown(benchmark: &Benchmark, out: &mut dyn Write) -> io::Result<()> {
    let mut parts = vec![format!("## {}\n", benchmark.headline())];
    parts.extend(benchmark.notes().iter().map(|note| format!("\n{}\n", markdown::words(note))));
    let wrong = Vec::from_iter(benchmark.variants().flat_map(TimedVariant::failures));
    parts.extend(markdown::failures(wrong.iter()));
    for problem in &benchmark.problems {
        parts.push(format!("\n### {}\n\n{}\n", markdown::code(&problem.id), problem.method()));
        let tables = [benchmark.change_table(problem), Some(benchmark.ranking_table(problem))];
        parts.extend(tables.iter().flatten().flat_map(Grid::for_markdown));
    }
    // These come last, because they are the first to leave out of a summary that is too long.
    for (problem, table) in benchmark.problems.iter().filter_map(|it| Some((it, it.case_table()?)))
    {
        let (id, about) = (markdown::words(&problem.id), problem.about_case_table());
        parts.push(format!("\n<details><summary><code>{id}</code> by case</summary>\n\n{about}\n"));
        parts.extend(table.for_markdown());
        parts.push("\n</details>\n".to_owned());
    }
    markdown::write_within_limit(parts.into_iter(), out)
}
