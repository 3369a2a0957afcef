//! What differs between two runs, and how to show it.

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;

use super::grid::{Column, Grid, Row};
use super::quality::{QualityChange, QualityKind, UNSETTLED_REMEDY};
use super::{BAD, BOLD, DIM, GOOD, WARN, markdown, plain, safe_line};
use crate::model::{Outcome, SubmissionResult, Verdict, by_case, text};

pub const COMPARISON_FORMAT: u32 = 1;
/// The changed cases shown for one submission. The JSON has all of them.
const MAX_CASES_SHOWN: usize = 5;

/// What differs between two runs of gavel.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Comparison")]
pub struct RunComparison {
    pub format: u32,
    /// How many submissions are in both runs.
    pub compared: usize,
    /// The worse ones first.
    pub changes: Vec<Change>,
    /// For each submission to a problem with an objective. One that fails is in `changes` too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quality: Vec<SubmissionQuality>,
    /// Remarks that count neither way.
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SubmissionQuality {
    pub problem: String,
    pub submission: String,
    pub student: Option<String>,
    #[serde(flatten)]
    pub change: QualityChange,
    /// The mean CPU time of a run. It is from one timing, and never fails a comparison.
    pub old_ms: f64,
    pub new_ms: f64,
}

impl SubmissionQuality {
    pub fn of(old: &SubmissionResult, new: &SubmissionResult, change: QualityChange) -> Self {
        let [old_ms, new_ms] = [old, new].map(|result| {
            let tried = result.cases.iter().filter(|case| case.verdict != Verdict::Skip);
            by_case::mean(&Vec::from_iter(tried.map(|case| case.cpu_ms)))
        });
        let (problem, submission) = (new.problem.clone(), new.submission.clone());
        SubmissionQuality {
            problem,
            submission,
            student: new.student.clone(),
            change,
            old_ms,
            new_ms,
        }
    }

    fn row(&self) -> Row {
        let name =
            self.student.as_deref().unwrap_or(plain::short_name(&self.problem, &self.submission));
        let time = format!("{} → {}", text::time(self.old_ms), text::time(self.new_ms));
        let cells = [&self.problem, name].map(String::from).into_iter().chain(self.change.cells());
        Row {
            fails: Some(self.change.fails()),
            cells: cells.chain([time]).collect(),
            ..Row::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Worse,
    Better,
    /// Both times were so near the limit that noise may have decided.
    TooClose,
    /// Neither worse nor better, or not known because of a judge error.
    Changed,
    Appeared,
    Vanished,
}

/// A change to a submission or, where that is null, to the cases of a problem.
#[derive(Serialize, JsonSchema)]
pub struct Change {
    pub direction: Direction,
    pub problem: String,
    pub submission: Option<String>,
    pub student: Option<String>,
    pub old: Option<ResultSummary>,
    pub new: Option<ResultSummary>,
    pub cases: Vec<CaseChange>,
}

#[derive(Serialize, JsonSchema)]
pub struct CaseChange {
    pub direction: Direction,
    pub name: String,
    pub old: Option<ResultSummary>,
    pub new: Option<ResultSummary>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Standing")]
pub struct ResultSummary {
    /// A verdict, or `missing`, `refused` or `stopped`.
    #[schemars(with = "String")]
    pub outcome: Outcome,
    /// For a case, the share that it earned.
    pub score: Option<f64>,
    pub max_score: f64,
}

impl Direction {
    fn words(self) -> &'static str {
        match self {
            Direction::Worse => "worse",
            Direction::Better => "better",
            Direction::TooClose => "too close to the time limit to call",
            Direction::Changed => "changed",
            Direction::Appeared => "appeared",
            Direction::Vanished => "vanished",
        }
    }

    fn title(self) -> String {
        self.words()[..1].to_uppercase() + &self.words()[1..]
    }
}

/// `old → new`, or whichever of them there is.
fn passage(
    old: &Option<ResultSummary>,
    new: &Option<ResultSummary>,
    show: fn(&ResultSummary) -> String,
) -> String {
    [old, new].into_iter().flatten().map(show).collect::<Vec<_>>().join(" → ")
}

impl Change {
    fn name(&self) -> String {
        match (&self.student, &self.submission) {
            (Some(student), _) => student.clone(),
            (None, Some(submission)) => plain::short_name(&self.problem, submission).to_owned(),
            (None, None) => text::count(self.cases.len(), "case"),
        }
    }

    fn passage(&self) -> String {
        passage(&self.old, &self.new, |ResultSummary { outcome, score, max_score }| match score {
            Some(score) => format!("{outcome} {score}/{max_score}"),
            None => outcome.to_string(),
        })
    }

    /// A line for each of the first cases, whose name `show` makes safe.
    fn case_lines(&self, show: fn(&str) -> String) -> Vec<String> {
        let line = |case: &CaseChange| {
            let passage = passage(&case.old, &case.new, |summary| match summary.score {
                Some(share) if summary.outcome == Verdict::Pa.into() => {
                    format!("PA {}%", text::round_score(share * 100.0))
                }
                _ => summary.outcome.to_string(),
            });
            let mut line = format!("case {}", show(&case.name));
            if !passage.is_empty() {
                line += &format!(": {passage}");
            }
            if case.direction != self.direction {
                line += &format!(" ({})", case.direction.words());
            }
            line
        };
        let mut lines: Vec<String> = self.cases.iter().take(MAX_CASES_SHOWN).map(line).collect();
        if self.cases.len() > MAX_CASES_SHOWN {
            lines.push(format!("… and {} more", self.cases.len() - MAX_CASES_SHOWN));
        }
        lines
    }
}

impl RunComparison {
    pub fn is_worse(&self) -> bool {
        self.changes.iter().any(|change| change.direction == Direction::Worse)
    }

    fn sections(&self) -> impl Iterator<Item = &[Change]> {
        self.changes.chunk_by(|a, b| a.direction == b.direction)
    }

    fn quality_table(&self) -> Option<Grid> {
        let names = ["Problem", "Submission"].map(Column::names).into_iter();
        let columns = names.chain(QualityChange::columns()).chain([Column::words("Time of a run")]);
        let rows: Vec<Row> = self.quality.iter().map(SubmissionQuality::row).collect();
        (!rows.is_empty()).then(|| Grid { columns: columns.collect(), rows })
    }

    fn unsettled(&self) -> usize {
        self.quality.iter().filter(|it| it.change.kind == QualityKind::Unsettled).count()
    }

    fn all_notes(&self) -> impl Iterator<Item = &str> {
        let remedy = (self.unsettled() > 0).then_some(UNSETTLED_REMEDY);
        self.notes.iter().map(String::as_str).chain(remedy)
    }

    fn headline(&self) -> String {
        let verdict_counts =
            self.sections().map(|same| format!("{} {}", same.len(), same[0].direction.words()));
        let open = Some(self.unsettled()).filter(|count| *count > 0);
        let open = open.map(|count| format!("{count} left unsettled by noise"));
        let verdict_counts = verdict_counts.chain(open).collect::<Vec<_>>().join(", ");
        let has_moved = self.quality.iter().any(|it| it.change.wins + it.change.losses > 0);
        let compared = text::count(self.compared, "submission");
        match self.is_worse() {
            true => format!("✗ {verdict_counts} ({compared} compared)"),
            false
                if self
                    .changes
                    .iter()
                    .flat_map(|it| &it.new)
                    .any(|it| it.outcome == Verdict::Je.into()) =>
            {
                format!("✗ Not all could be judged: {verdict_counts} ({compared} compared)")
            }
            false if verdict_counts.is_empty() && has_moved => {
                format!("✓ No loss beyond --max-loss ({compared} compared)")
            }
            false if self.unsettled() > 0 => {
                format!("✓ No certain loss: {verdict_counts} ({compared} compared)")
            }
            false if verdict_counts.is_empty() => format!("✓ No change ({compared} compared)"),
            false => format!("✓ No loss: {verdict_counts} ({compared} compared)"),
        }
    }

    pub fn for_terminal(&self) -> String {
        let mut shown = String::new();
        for section in self.sections() {
            let (style, mark) = match section[0].direction {
                Direction::Worse => (BAD.bold(), '✗'),
                Direction::Better => (GOOD.bold(), '✓'),
                Direction::TooClose | Direction::Changed => (WARN.bold(), '~'),
                Direction::Appeared => (BOLD, '+'),
                Direction::Vanished => (BOLD, '-'),
            };
            shown += &format!("{style}{}{style:#}\n", section[0].direction.title());
            for change in section {
                let (problem, name) = (safe_line(&change.problem), safe_line(&change.name()));
                let line = format!("{problem}: {name}  {}", change.passage());
                shown += &format!("  {style}{mark}{style:#} {}\n", line.trim_end());
                for line in change.case_lines(safe_line) {
                    shown += &format!("      {DIM}{line}{DIM:#}\n");
                }
            }
            shown.push('\n');
        }
        shown.extend(
            self.quality_table()
                .map(|it| format!("{BOLD}Objective{BOLD:#}\n{}\n", it.for_terminal())),
        );
        for note in self.all_notes() {
            shown += &format!("{WARN}note{WARN:#}: {}\n", safe_line(note));
        }
        let style = if self.headline().starts_with('✗') { BAD.bold() } else { GOOD.bold() };
        shown + &format!("{style}{}{style:#}\n", self.headline())
    }
}

pub fn write_markdown(comparison: &RunComparison, out: &mut dyn Write) -> io::Result<()> {
    let mut heading = format!("## {}\n", comparison.headline());
    if !comparison.changes.is_empty() {
        heading += "\n| | Problem | Submission | Result | Cases |\n|---|---|---|---|---|\n";
    }
    let rows = comparison.changes.iter().map(|change| {
        markdown::row(&[
            change.direction.title(),
            markdown::code(&change.problem),
            change.submission.as_ref().map(|_| markdown::code(&change.name())).unwrap_or_default(),
            change.passage(),
            change.case_lines(markdown::code).join("<br>"),
        ])
    });
    let notes = comparison.all_notes().map(|note| format!("\nNote: {}\n", markdown::words(note)));
    let quality = comparison.quality_table();
    let tables = rows.chain(quality.iter().flat_map(Grid::for_markdown));
    markdown::write_within_limit([heading].into_iter().chain(tables).chain(notes), out)
}
