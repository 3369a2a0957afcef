//! The HTML pages: one for staff, and one for each student. Each is one file that loads nothing.
//!
//! The templates escape all that they are given. Only our own style, script and rendered
//! templates are marked `safe`.

mod address;
mod failed_cases;
mod feedback;
mod hand_in;
mod limits;
mod make_up;
mod needs_a_look;
mod overview;
mod panel;
mod staff;
mod table;
mod title;

use std::io::{self, Write};

use askama::Template;

use super::view::{StudentView, View};
use crate::model::class::Marks;
use crate::model::{Outcome, Report, Reveal, SubmissionResult, Verdict};
use feedback::FeedbackPage;
use panel::Panel;
use staff::StaffPage;

pub const STYLE: &str =
    concat!(include_str!("page.css"), include_str!("work.css"), include_str!("print.css"));

#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Staff,
    Student(Reveal),
}

impl Reader {
    /// A mark, its steps and whether it is held all depend on hidden cases.
    fn sees_marks(self) -> bool {
        self != Reader::Student(Reveal::Nothing)
    }
}

/// The staff's page, as a file that stands alone.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_in_folder(report, false, out)
}

/// The staff's page for a class's folder, which may also hold `similarity.html`.
pub fn write_in_folder(
    report: &Report,
    has_similarity: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let marks = report.class.as_ref().map(|class| class.marks(report));
    StaffPage::of(report, marks.as_deref(), has_similarity)?.write_into(out)
}

pub fn write_feedback<'a>(
    report: &'a Report,
    marks: &Marks<'a>,
    out: &mut dyn Write,
) -> io::Result<()> {
    FeedbackPage::of(report, marks).write_into(out)
}

/// One result as a part of a page. `reveal` is `None` for staff.
pub fn panel(
    report: &Report,
    result: &SubmissionResult,
    reveal: Option<Reveal>,
) -> askama::Result<String> {
    let (problem, reader) =
        (report.problem(&result.problem), reveal.map_or(Reader::Staff, Reader::Student));
    let render = |view: &View| Panel { view, problem, reader, hand_in: None }.render();
    match reveal {
        Some(level) => render(StudentView::at(level, report, result).view()),
        None => render(&View::for_staff(report, result)),
    }
}

/// The class that colours a verdict. Its code is always written too.
pub fn tone(outcome: &Outcome) -> &'static str {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_page_beside_the_similarity_page_links_to_it() {
        let (mut alone, mut beside) = (Vec::new(), Vec::new());
        write(&Report::default(), &mut alone).unwrap();
        write_in_folder(&Report::default(), true, &mut beside).unwrap();
        let links = |page| String::from_utf8(page).unwrap().contains("href=\"similarity.html\"");
        assert_eq!([alone, beside].map(links), [false, true]);
    }
}
