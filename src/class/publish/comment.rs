//! The short feedback that goes in the column "Feedback comments" of a Moodle worksheet.

use askama::filters::{Html, escape};

use crate::model::Report;
use crate::model::class::Marks;
use crate::report::plain_feedback;

/// Marks gavel's paragraph, so that the next run replaces it and keeps what the teacher typed.
const START: &str = "<p>From the grader:";
const END: &str = "</p>";

/// The column holds HTML. `earlier` is what the cell had.
pub fn for_worksheet(report: &Report, marks: &Marks, earlier: &str) -> String {
    let own = match earlier.split_once(START) {
        Some((before, rest)) => format!("{before}{}", rest.split_once(END).map_or("", |it| it.1)),
        None => earlier.to_owned(),
    };
    let lines = plain_feedback::lines(report, marks);
    let escaped = |line: &str| escape(line, Html).map(|it| format!("<br>{it}")).unwrap_or_default();
    let lines = lines.iter().flat_map(|line| line.lines()).map(escaped);
    format!("{own}{START}{}{END}", String::from_iter(lines))
}
