//! What `gavel history` found, and how to show it. Released fields never change their meaning.

use std::io::{self, Write};

use askama::Template;
use schemars::JsonSchema;
use serde::Serialize;

use super::chart::{self, Axis, Chart, Point, Series, Shape};
use super::csv::{self, optional, safe_cell};
use super::grid::{Column, Grid, Row};
use super::{BOLD, DIM, markdown, plain, safe_line};
use crate::model::{Goal, Outcome, text};

pub const HISTORY_FORMAT: u32 = 1;

/// Each submission's results across several runs.
#[derive(Serialize, JsonSchema, Template)]
#[template(path = "history.html")]
pub struct History {
    pub format: u32,
    /// The oldest first.
    pub runs: Vec<SavedRun>,
    pub problems: Vec<ProblemHistory>,
}

#[derive(Serialize, JsonSchema)]
pub struct SavedRun {
    pub file: String,
    pub label: Option<String>,
    pub commit: Option<String>,
    pub date: Option<String>,
    pub cpu: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ProblemHistory {
    pub id: String,
    pub goal: Option<Goal>,
    /// The cases that every run of this problem has. The means are over these.
    pub cases: usize,
    pub cases_left_out: usize,
    pub variants: Vec<VariantHistory>,
}

#[derive(Serialize, JsonSchema)]
pub struct VariantHistory {
    /// In a class, the student.
    pub submission: String,
    /// One for each run that has it.
    pub points: Vec<HistoryPoint>,
}

#[derive(Serialize, JsonSchema)]
pub struct HistoryPoint {
    /// An index into `runs`.
    pub run: usize,
    #[schemars(with = "String")]
    pub outcome: Outcome,
    pub score: Option<f64>,
    pub max_score: f64,
    /// The mean over the cases and their seeds. This and the time are null if one of them failed.
    pub objective: Option<f64>,
    /// The mean CPU time of one run of a case.
    pub cpu_ms: Option<f64>,
}

impl SavedRun {
    fn short_commit(&self) -> Option<String> {
        Some(self.commit.as_ref()?.chars().take(8).collect())
    }

    fn name(&self) -> String {
        self.label.clone().unwrap_or_else(|| self.file.clone())
    }
}

impl ProblemHistory {
    fn method(&self) -> String {
        let mut words = format!("means over {}", text::count(self.cases, "case"));
        if self.cases_left_out > 0 {
            words += &format!(", without {} that some runs lack", self.cases_left_out);
        }
        words.extend(self.goal.map(|goal| format!("; {}", goal.direction())));
        words
    }
}

impl History {
    fn table(&self, problem: &ProblemHistory) -> Grid {
        let mut columns = Vec::from(["Variant", "Run", "Commit"].map(Column::names));
        columns.extend([Column::words("Date"), Column::verdicts(), Column::figures("Score")]);
        columns.extend(problem.goal.map(|_| Column::figures("Objective")));
        columns.push(Column::figures("Time"));
        let row = |name: &str, point: &HistoryPoint| {
            let run = &self.runs[point.run];
            let figure = |shown: Option<String>| shown.unwrap_or("-".to_owned());
            let mut cells = vec![
                plain::short_name(&problem.id, name).to_owned(),
                run.name(),
                run.short_commit().unwrap_or_default(),
                run.date.iter().flat_map(|date| date.chars().take(10)).collect(),
                point.outcome.to_string(),
                figure(point.score.map(|score| format!("{score}/{}", point.max_score))),
            ];
            cells.extend(problem.goal.map(|_| figure(point.objective.map(text::number))));
            cells.push(figure(point.cpu_ms.map(text::time)));
            let verdict =
                if let Outcome::Verdict(verdict) = point.outcome { Some(verdict) } else { None };
            Row { verdict, cells, ..Row::default() }
        };
        let variants = problem.variants.iter();
        let rows = variants.flat_map(|it| it.points.iter().map(|point| row(&it.submission, point)));
        Grid { columns, rows: rows.collect() }
    }

    fn caution(&self) -> &'static str {
        match self.runs.iter().all(|run| run.cpu == self.runs[0].cpu) {
            true => {
                "Each time is from one timing; `gavel bench --against` tells a slowdown from noise."
            }
            false => {
                "These runs were made on different processors, so their times cannot be compared."
            }
        }
    }

    pub fn for_terminal(&self) -> String {
        let table = |problem: &ProblemHistory| {
            let (id, method) = (safe_line(&problem.id).replace("::", ":\\:"), problem.method());
            format!(
                "{BOLD}{id}{BOLD:#}  {DIM}{method}{DIM:#}\n{}\n",
                self.table(problem).for_terminal()
            )
        };
        String::from_iter(self.problems.iter().map(table))
            + &format!("{DIM}{}{DIM:#}\n", self.caution())
    }

    fn charts(&self, problem: &ProblemHistory) -> Vec<Chart> {
        type Figure = fn(&HistoryPoint) -> Option<f64>;
        let names: Vec<String> = self.runs.iter().map(SavedRun::name).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let chart = |title: &str,
                     figure: Figure,
                     show: fn(f64) -> String,
                     axis: &dyn Fn((f64, f64)) -> Axis| {
            let point = |point: &HistoryPoint| {
                let words = figure(point).map_or(point.outcome.to_string(), show);
                let label = format!("{}: {words}", names[point.run]);
                Point { x: point.run as f64, y: figure(point), range: None, label }
            };
            let series = |(style, variant): (usize, &VariantHistory)| Series {
                name: plain::short_name(&problem.id, &variant.submission).to_owned(),
                style,
                points: variant.points.iter().map(point).collect(),
            };
            let series: Vec<Series> = problem.variants.iter().enumerate().map(series).collect();
            Some(Chart {
                title: title.to_owned(),
                caption: "The oldest run is on the left.",
                shape: Shape::Lines,
                x: Axis::of_names("Run", &names),
                y: axis(Series::y_range(&series)?),
                guide: None,
                series,
            })
        };
        let charts = [
            chart("Objective", |it| it.objective, text::number, &|it| {
                Axis::linear("Mean objective", it, 0.0, "")
            }),
            chart("Score", |it| it.score, text::number, &|it| Axis::linear("Points", it, 0.0, "")),
            chart("Time", |it| it.cpu_ms, text::time, &|it| Axis::of_times("Mean CPU time", it)),
        ];
        charts.into_iter().flatten().collect()
    }
}

pub fn write_html(history: &History, out: &mut dyn Write) -> io::Result<()> {
    history.write_into(out)
}

pub fn write_markdown(history: &History, out: &mut dyn Write) -> io::Result<()> {
    let runs = text::count(history.runs.len(), "run");
    let mut parts = vec![format!("## History of {runs}\n\n{}\n", history.caution())];
    for problem in &history.problems {
        parts.push(format!("\n### {}\n\n{}\n", markdown::code(&problem.id), problem.method()));
        parts.extend(history.table(problem).for_markdown());
    }
    markdown::write_within_limit(parts.into_iter(), out)
}

pub fn write_csv(history: &History, out: &mut dyn Write) -> io::Result<()> {
    let header = [
        "problem",
        "submission",
        "file",
        "label",
        "commit",
        "date",
        "verdict",
        "score",
        "max_score",
        "objective",
        "cpu_ms",
    ];
    let row = |problem: &ProblemHistory, variant: &VariantHistory, point: &HistoryPoint| {
        let run = &history.runs[point.run];
        let words = |cell: &Option<String>| safe_cell(cell.as_deref().unwrap_or(""));
        [
            safe_cell(&problem.id),
            safe_cell(&variant.submission),
            safe_cell(&run.file),
            words(&run.label),
            words(&run.commit),
            words(&run.date),
            point.outcome.to_string(),
            optional(point.score),
            point.max_score.to_string(),
            optional(point.objective),
            optional(point.cpu_ms),
        ]
    };
    let variants =
        history.problems.iter().flat_map(|it| it.variants.iter().map(move |own| (it, own)));
    let rows = variants
        .flat_map(|(problem, it)| it.points.iter().map(move |point| row(problem, it, point)));
    csv::write_table(header, rows, out)
}
