//! Finds the column of the teacher's sheet that the marks go in.

use std::collections::BTreeSet;

use super::read::{Roster, RosterFormat, is_moodle_activity};
use super::sheet;
use crate::class::names::{is_number, letters_and_digits};
use crate::model::class::{Gradebook, UploadShape};
use crate::model::{Result, text};

/// Finds the roster's column for the marks, if it has one, and the maximum mark that the sheet
/// states.
pub fn choose_column(
    roster: &Roster,
    wanted: Option<&str>,
) -> Result<Option<(Gradebook, Option<f64>)>> {
    let Roster { sheet, kind, .. } = roster;
    let headings = sheet.headings();
    let assignments = assignments(roster);
    let every: Vec<usize> = (0..headings.len()).collect();
    let fitting = match (wanted, kind) {
        (None, _) if assignments.is_empty() => return Ok(None),
        (None, _) => assignments.clone(),
        (Some(wanted), RosterFormat::Plain) => fitting(headings, &every, wanted),
        // A course site also has columns that were added by hand. Only their exact heading selects
        // them.
        (Some(wanted), _) => {
            match every.iter().filter(|at| headings[**at].trim() == wanted).collect::<Vec<_>>()[..]
            {
                [only] => vec![*only],
                _ => fitting(headings, &assignments, wanted),
            }
        }
    };
    let list = |columns: &[usize]| {
        let quoted = columns.iter().map(|at| format!("\n  {}", text::one_line(&headings[*at])));
        quoted.collect::<String>()
    };
    let column = match fitting[..] {
        [only] => only,
        [] => {
            let choices = list(if assignments.is_empty() { &every } else { &assignments });
            let wanted = wanted.unwrap_or("");
            let words = format!("no column is called `{wanted}`; give --column one of{choices}");
            return Err(sheet.error(sheet.header, words));
        }
        _ => {
            let words = "the marks could go in several columns; give --column one of";
            return Err(sheet.error(sheet.header, format!("{words}{}", list(&fitting))));
        }
    };
    let holds_keys = |member: &super::read::RosterEntry| {
        let cell = member.student.row.map_or("", |row| sheet.cell(row, Some(column)));
        cell == member.student.name && !cell.is_empty() || member.keys.iter().any(|key| key == cell)
    };
    if roster.members.iter().all(holds_keys) {
        let words = "--column names the column that says who each student is; name another";
        return Err(sheet.error(sheet.header, words));
    }
    let maximum = match *kind {
        RosterFormat::Canvas { points } => points.map(|row| sheet.cell(row, Some(column))),
        RosterFormat::MoodleWorksheet { grade } => {
            sheet.body().next().map(|row| sheet.cell(row, Some(grade + 1)))
        }
        RosterFormat::Plain | RosterFormat::MoodleGrades => None,
    };
    let numbers = || {
        let cells = sheet.body().flat_map(|row| &sheet.rows[row]);
        maximum
            .into_iter()
            .chain(cells.map(String::as_str))
            .filter(|cell| sheet::number(cell).is_some())
    };
    let decimal = numbers().find(|cell| cell.contains([',', '.']));
    let points = maximum.and_then(sheet::number);
    let gradebook = Gradebook {
        rows: sheet.rows.clone(),
        column,
        separator: sheet.separator,
        decimal_comma: decimal.is_some_and(|cell| cell.rfind(',') > cell.rfind('.')),
        // Canvas takes a higher mark as extra credit.
        maximum: points.filter(|_| matches!(kind, RosterFormat::MoodleWorksheet { .. })),
        upload: Some(UploadShape {
            header: sheet.header,
            columns: upload_columns(roster, column),
            other_rows: Vec::new(),
        }),
        comment_column: None,
    };
    Ok(Some((gradebook, points)))
}

/// The column for the marks, and those that a course site needs to import it.
fn upload_columns(roster: &Roster, column: usize) -> Vec<usize> {
    #[rustfmt::skip]
    const CANVAS: [&str; 9] = [
        "student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid",
        "rootaccount", "section",
    ];
    let sheet = &roster.sheet;
    let mut columns = BTreeSet::from([column]);
    columns.extend(&roster.identifying);
    match roster.kind {
        RosterFormat::Canvas { .. } => {
            columns.extend(CANVAS.iter().filter_map(|heading| sheet.column(&[heading])));
        }
        // Moodle refuses a worksheet without the time of the last grade. Its heading may be
        // translated, and then every column of times is kept.
        RosterFormat::MoodleWorksheet { grade } => match sheet.column(&["lastmodifiedgrade"]) {
            Some(modified) => columns.extend([modified]),
            None => {
                let is_time = |cell: &str| cell == "-" || cell.contains(':');
                let holds_times =
                    |at: &usize| sheet.body().all(|row| is_time(sheet.cell(row, Some(*at))));
                columns.extend((grade + 1..sheet.headings().len()).filter(holds_times));
            }
        },
        RosterFormat::Plain | RosterFormat::MoodleGrades => {}
    }
    Vec::from_iter(columns)
}

/// The columns of a course site's sheet that take a mark.
fn assignments(Roster { sheet, kind, .. }: &Roster) -> Vec<usize> {
    let headings = sheet.headings();
    let all = 0..headings.len();
    match *kind {
        RosterFormat::Plain => Vec::new(),
        // An assignment that is graded on a scale of words takes no number.
        RosterFormat::MoodleWorksheet { grade } if sheet.column(&["scale"]) == Some(grade + 1) => {
            Vec::new()
        }
        RosterFormat::MoodleWorksheet { grade } => vec![grade],
        RosterFormat::MoodleGrades => all.filter(|at| is_moodle_activity(&headings[*at])).collect(),
        RosterFormat::Canvas { points } => {
            let is_assignment = |at: &usize| match points.map(|row| sheet.cell(row, Some(*at))) {
                Some(worth) if !worth.is_empty() => sheet::number(worth).is_some(),
                _ => is_number(title_and_bracket(&headings[*at]).1),
            };
            all.filter(is_assignment).collect()
        }
    }
}

/// Splits Canvas's `Week 1 (4021)` and Moodle's `Assignment: Week 1 (Real)`.
fn title_and_bracket(heading: &str) -> (&str, &str) {
    let split =
        heading.trim().strip_suffix([')', '）']).and_then(|rest| rest.rsplit_once(['(', '（']));
    split.unwrap_or((heading, ""))
}

/// The columns that fit best: by the whole heading, the title or the id, and else by some words.
fn fitting(headings: &[String], columns: &[usize], wanted: &str) -> Vec<usize> {
    let words = |text: &str| {
        let words =
            text.split(|character: char| !character.is_alphanumeric()).map(letters_and_digits);
        words.filter(|word| !word.is_empty()).map(|word| format!(" {word} ")).collect::<String>()
    };
    let wanted = words(wanted);
    let closeness = |at: &usize| {
        let (title, bracket) = title_and_bracket(&headings[*at]);
        let bare_title = title.split_once([':', '：']).map_or(title, |(_, bare)| bare);
        if wanted.is_empty() || !words(&headings[*at]).contains(&wanted) {
            0
        } else if words(&headings[*at]) == wanted {
            3
        } else if [title, bare_title, bracket].iter().any(|part| words(part) == wanted) {
            2
        } else {
            1
        }
    };
    let best = columns.iter().map(closeness).max().unwrap_or(0).max(1);
    columns.iter().copied().filter(|at| closeness(at) == best).collect()
}
