//! What a Moodle worksheet says about when a student's work came in.

use chrono::{NaiveDateTime, TimeDelta};

use super::sheet::Sheet;
use crate::class::dates;

#[derive(Clone, Copy, Default)]
pub struct WorksheetTimes {
    pub submitted: Option<NaiveDateTime>,
    /// By Moodle's own deadline. It is zero for work on time, and `None` if the status
    /// is translated or says that there is no work.
    pub late_by: Option<TimeDelta>,
    pub extension: Option<NaiveDateTime>,
}

impl WorksheetTimes {
    pub fn of(sheet: &Sheet, row: usize, columns: TimeColumns, status: &str) -> Self {
        let late_by = match lateness(status) {
            Some(words) => {
                humantime::parse_duration(words).ok().and_then(|it| TimeDelta::from_std(it).ok())
            }
            None => ["Submitted", "Draft", "Reopened"]
                .iter()
                .any(|start| status.starts_with(start))
                .then(TimeDelta::zero),
        };
        // In any language, the only date in a status is that of an extension.
        let granted =
            status.split(" - ").find_map(|part| dates::read(part.split_once([':', '：'])?.1));
        WorksheetTimes {
            submitted: dates::read(sheet.cell(row, columns.submitted)),
            late_by,
            extension: granted.max(dates::read(sheet.cell(row, columns.due))),
        }
    }
}

#[derive(Clone, Copy)]
pub struct TimeColumns {
    submitted: Option<usize>,
    /// A worksheet has this once any student has a deadline of their own.
    due: Option<usize>,
}

impl TimeColumns {
    /// If the headings are translated, the time of submission is the first of the two after the grade.
    pub fn of(sheet: &Sheet, grade: usize) -> TimeColumns {
        let is_english = sheet.column(&["maximumgrade"]).is_some();
        let translated = || match columns_of_times(sheet, grade)[..] {
            [first, _, ..] if !is_english => Some(first),
            _ => None,
        };
        let submitted = sheet.column(&["lastmodifiedsubmission"]).or_else(translated);
        TimeColumns { submitted, due: sheet.column(&["duedate"]) }
    }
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
