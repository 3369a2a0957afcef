//! The HTML pages: one for staff, and one for each student. Each is one file that loads nothing.
//!
//! The templates escape all that they are given. Only our own style, script and rendered
//! templates are marked `safe`.

mod overview;
mod panel;
mod table;

use std::io::{self, Write};

use askama::Template;

use super::held::{self, HeldMark};
use super::view::{HELD_MESSAGE, StudentView, View};
use crate::model::class::{self, GradebookCell, MarkCell, Marks, UngradedFile};
use crate::model::{Outcome, Report, Verdict, text};
use overview::Overview;
use panel::Panel;
use table::HtmlTable;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("report.js");

#[derive(Template)]
#[template(path = "report.html")]
struct StaffPage<'a> {
    report: &'a Report,
    title: String,
    /// Lets our script run, and no other.
    nonce: String,
    overview: Overview,
    table: HtmlTable,
    held: Vec<HeldMark>,
    unplaced: Vec<&'a UngradedFile>,
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackPage<'a> {
    name: String,
    total: Option<f64>,
    points: f64,
    scaled: Option<(f64, f64)>,
    remarks: Vec<String>,
    problems: Vec<StudentView<'a>>,
}

impl StaffPage<'_> {
    /// One at a time, so that a large class is never in memory twice.
    fn panel(&self, index: &usize) -> askama::Result<String> {
        Panel { view: &View::for_staff(self.report, &self.report.results[*index]) }.render()
    }
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // The nonce is a hash of the report. A student cannot predict it, because the report holds
    // their own text.
    let mut hasher = io::BufWriter::new(blake3::Hasher::new());
    serde_json::to_writer(&mut hasher, report)?;
    let nonce = format!("{:.32}", hasher.into_inner()?.finalize().to_hex());
    let marks = report.class.as_ref().map(|class| class.marks(report));
    let mut unplaced: Vec<&UngradedFile> =
        report.class.iter().flat_map(|class| &class.unplaced).collect();
    unplaced.sort_by_key(|file| (!file.needs_a_look, file.student.is_some()));
    let title = match &report.problems[..] {
        [only] => only.title.clone(),
        [one, other] => format!("{} and {}", one.title, other.title),
        all => text::count(all.len(), "problem"),
    };
    let table = marks.as_ref().map_or_else(
        || HtmlTable::of_submissions(report),
        |marks| HtmlTable::of_class(report, marks),
    );
    let overview = Overview::of(report, marks.as_deref());
    let held = held::list(marks.as_deref().unwrap_or_default());
    StaffPage { report, title, nonce, overview, table, held, unplaced }.write_into(out)
}

pub fn write_feedback<'a>(
    report: &'a Report,
    marks: &Marks<'a>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let student = marks.student;
    let mut remarks = Vec::from_iter(student.late.as_deref().map(|late| match late {
        "yes" => "Handed in late.".to_owned(),
        by => format!("Handed in {by} late."),
    }));
    remarks.extend(marks.is_held().then(|| HELD_MESSAGE.to_owned()));
    let is_kept = matches!(marks.gradebook_cell(), GradebookCell::Kept(_));
    remarks
        .extend(is_kept.then(|| "Your earlier mark in the gradebook is not changed.".to_owned()));
    let decisions = student.adjustments.iter().filter(|one| one.mark.or(one.late_factor).is_some());
    remarks.extend(decisions.map(|one| format!("By your teacher's decision: {}.", one.describe())));
    let files = marks.unplaced.iter().filter(|file| file.needs_a_look);
    remarks
        .extend(files.map(|file| {
            format!("{} was not graded: {}.", text::one_line(&file.file), file.reason)
        }));
    let scaled =
        |class: &class::ClassInfo| Some((class.scale(marks.total?, report), class.out_of?));
    let view =
        |cell: &MarkCell<'a>| Some(StudentView::of(report, cell.result?).with_mark(cell.mark));
    FeedbackPage {
        name: student.label(),
        total: marks.total,
        points: class::points(report),
        scaled: report.class.as_ref().and_then(scaled).filter(|_| !is_kept),
        remarks,
        problems: marks.cells.iter().filter_map(view).collect(),
    }
    .write_into(out)
}

/// The class that colours a verdict. Its code is always written too.
fn tone(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Verdict(Verdict::Ac) => "good",
        Outcome::Verdict(Verdict::Pa) => "part",
        Outcome::Verdict(Verdict::Je) => "judge",
        Outcome::Verdict(Verdict::Skip) | Outcome::Missing | Outcome::Stopped => "none",
        Outcome::Verdict(_) | Outcome::Refused => "bad",
    }
}

/// A whole percentage, for the length of a bar.
fn percent(part: f64, whole: f64) -> u8 {
    if whole > 0.0 { (part / whole * 100.0).round().clamp(0.0, 100.0) as u8 } else { 0 }
}
