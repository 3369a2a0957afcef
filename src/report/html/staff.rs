//! The page for staff: a class, or the submissions of `grade`.

use std::collections::HashMap;
use std::io;

use askama::Template;

use super::failed_cases::FailedCases;
use super::hand_in::HandIn;
use super::make_up::MakeUp;
use super::needs_a_look::NeedsALook;
use super::overview::Overview;
use super::panel::Panel;
use super::table::HtmlTable;
use super::title::Title;
use super::{Reader, STYLE, tone};
use crate::model::class::{MarkCell, Marks, UngradedFile};
use crate::model::{Outcome, Report, text};
use crate::report::held;
use crate::report::view::View;

const STAFF_STYLE: &str = include_str!("staff.css");
const SCRIPT: &str = include_str!("report.js");

/// A longer list starts closed, so that the table stays within reach.
const MAX_OPEN_ITEMS: usize = 8;
/// A wider table is printed across the paper.
const MAX_UPRIGHT_COLUMNS: usize = 8;

#[derive(Template)]
#[template(path = "report.html")]
pub struct StaffPage<'a> {
    report: &'a Report,
    marks: &'a [Marks<'a>],
    by_student: HashMap<&'a str, &'a Marks<'a>>,
    title: Title,
    /// Lets our script run, and no other.
    nonce: String,
    has_similarity: bool,
    overview: Overview,
    failed_cases: FailedCases<'a>,
    needs_a_look: NeedsALook<'a>,
    table: HtmlTable,
    unplaced: Vec<&'a UngradedFile>,
}

impl<'a> StaffPage<'a> {
    pub fn of(
        report: &'a Report,
        marks: Option<&'a [Marks<'a>]>,
        has_similarity: bool,
    ) -> io::Result<StaffPage<'a>> {
        // The nonce is a hash of the report. A student cannot predict it, because the report holds
        // their own text.
        let mut hasher = io::BufWriter::new(blake3::Hasher::new());
        serde_json::to_writer(&mut hasher, report)?;
        let nonce = format!("{:.32}", hasher.into_inner()?.finalize().to_hex());
        let mut unplaced = Vec::from_iter(report.class.iter().flat_map(|class| &class.unplaced));
        unplaced.sort_by_key(|file| (!file.needs_a_look, file.student.is_some()));
        let failed_cases = FailedCases::of(report);
        let (table, needs_a_look) = match report.class.as_ref().zip(marks) {
            Some((class, marks)) => {
                let list = NeedsALook::of(report, class, marks, &failed_cases);
                (HtmlTable::of_class(report, marks, &list.students), list)
            }
            None => (HtmlTable::of_submissions(report), NeedsALook::default()),
        };
        let overview = Overview::of(report, marks);
        let marks = marks.unwrap_or_default();
        Ok(StaffPage {
            report,
            marks,
            by_student: marks.iter().map(|row| (row.student.id.as_str(), row)).collect(),
            title: Title::of(report),
            nonce,
            has_similarity,
            overview,
            failed_cases,
            needs_a_look,
            table,
            unplaced,
        })
    }

    /// One at a time, so that a large class is never in memory twice.
    fn panel(&self, index: &usize) -> askama::Result<String> {
        let (report, result, reader) = (self.report, &self.report.results[*index], Reader::Staff);
        let marks = result.student.as_deref().and_then(|id| self.by_student.get(id));
        let is_this = |cell: &&MarkCell| cell.result.is_some_and(|it| it.problem == result.problem);
        let hand_in = marks.and_then(|marks| {
            Some(HandIn::of(report, marks.student, marks.cells.iter().find(is_this)?, reader))
        });
        let (view, problem) = (&View::for_staff(report, result), report.problem(&result.problem));
        Panel { view, problem, reader, hand_in }.render()
    }

    fn make_up(&self, marks: &Marks) -> MakeUp {
        let results = marks.cells.iter().map(|cell| cell.result);
        let views = Vec::from_iter(results.map(|it| Some(View::for_staff(self.report, it?))));
        let views = Vec::from_iter(views.iter().map(Option::as_ref));
        MakeUp::of(self.report, marks, &views, Reader::Staff)
    }
}
