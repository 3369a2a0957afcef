//! What a Moodle worksheet says about when a student's work came in.

use chrono::{NaiveDateTime, TimeDelta};

use super::sheet::Sheet;
use crate::class::dates;

#[derive(Clone, Copy, Default)]
pub struct WorksheetTimes {
    pub submitted: Option<NaiveDateTime>,
    /// By Moodle's own deadline. It is zero for work on time, and `None` if the status is translated.
    pub late_by: Option<TimeDelta>,
    pub extension: Option<NaiveDateTime>,
}

impl WorksheetTimes {
    pub fn of(sheet: &Sheet, row: usize, time_column: Option<usize>, status: &str) -> Self {
        let late_by = match lateness(status) {
            Some(words) => {
                humantime::parse_duration(words).ok().and_then(|it| TimeDelta::from_std(it).ok())
            }
            None => ["Submitted", "Draft", "No submission", "Reopened"]
                .iter()
                .any(|start| status.starts_with(start))
                .then(TimeDelta::zero),
        };
        let mut parts = status.split(" - ");
        let extension = parts.find_map(|part| part.trim().strip_prefix("Extension granted until:"));
        WorksheetTimes {
            submitted: dates::read(sheet.cell(row, time_column)),
            late_by,
            extension: extension.and_then(dates::read),
        }
    }
}

/// The column "Last modified (submission)". If the headings are translated, it is the first of the
/// two columns of times.
pub fn time_column(sheet: &Sheet, grade: usize) -> Option<usize> {
    let is_english = sheet.column(&["maximumgrade"]).is_some();
    sheet.column(&["lastmodifiedsubmission"]).or_else(|| match columns_of_times(sheet, grade)[..] {
        [first, _, ..] if !is_english => Some(first),
        _ => None,
    })
}

pub fn columns_of_times(sheet: &Sheet, grade: usize) -> Vec<usize> {
    let is_time = |cell: &str| cell == "-" || cell.contains(':');
    let holds_times = |at: &usize| sheet.body().all(|row| is_time(sheet.cell(row, Some(*at))));
    (grade + 1..sheet.headings().len()).filter(holds_times).collect()
}

/// Finds `2 hours 5 mins` in `Submitted for grading - 2 hours 5 mins late`.
pub fn lateness(status: &str) -> Option<&str> {
    status.split(" - ").find_map(|part| part.trim().strip_suffix(" late"))
}
