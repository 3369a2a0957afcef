//! Finds the column of the teacher's sheet that the marks go in.

use std::collections::BTreeSet;

use super::read::{Roster, RosterFormat, is_moodle_activity};
use super::{sheet, site_headings, worksheet_times};
use crate::class::names::{is_number, letters_and_digits};
use crate::model::class::{Gradebook, UploadShape};
use crate::model::{Result, text};

/// Finds the roster's column for the marks, if it has one, and the maximum mark that the sheet
/// states. `flag` is that of `--column`.
pub fn choose_column(
    roster: &Roster,
    flag: Option<&str>,
    of_assignment: Option<&str>,
) -> Result<Option<(Gradebook, Option<f64>)>> {
    let Roster { sheet, kind, .. } = roster;
    let headings = sheet.headings();
    let assignments = assignments(roster);
    let every: Vec<usize> = (0..headings.len()).collect();
    // A worksheet has one column of marks, and a plain list may have none.
    let applies = |name: &&str| match kind {
        RosterFormat::MoodleWorksheet { .. } => false,
        RosterFormat::Plain => !fitting(headings, &every, name).is_empty(),
        _ => true,
    };
    let wanted = flag.or(of_assignment.filter(applies));
    let fitting = match (wanted, kind) {
        (None, _) if assignments.is_empty() => return Ok(None),
        // These sheets are also used as plain lists of students.
        (None, RosterFormat::Blackboard | RosterFormat::Brightspace) if assignments.len() > 1 => {
            return Ok(None);
        }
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
        _ => None,
    };
    let numbers = || {
        let cells = sheet.body().flat_map(|row| &sheet.rows[row]);
        maximum
            .into_iter()
            .chain(cells.map(String::as_str))
            .filter(|cell| sheet::number(cell).is_some())
    };
    let decimal = numbers().find(|cell| cell.contains([',', '.']));
    let in_heading = || site_headings::of_either_site(&headings[column])?.maximum;
    let points = maximum.and_then(sheet::number).or_else(in_heading);
    let comment_column = comment_column(roster).filter(|at| *at != column);
    let mut columns = upload_columns(roster, column);
    columns.extend(comment_column);
    let gradebook = Gradebook {
        rows: sheet.rows.clone(),
        column,
        separator: sheet.separator,
        decimal_comma: decimal.is_some_and(|cell| cell.rfind(',') > cell.rfind('.')),
        // Canvas takes a higher mark as extra credit.
        maximum: points.filter(|_| matches!(kind, RosterFormat::MoodleWorksheet { .. })),
        upload: Some(UploadShape {
            header: sheet.header,
            columns: Vec::from_iter(columns),
            other_rows: Vec::new(),
        }),
        comment_column,
    };
    Ok(Some((gradebook, points)))
}

/// The column for the marks, and those that a course site needs to import it.
fn upload_columns(roster: &Roster, column: usize) -> BTreeSet<usize> {
    #[rustfmt::skip]
    const CANVAS: [&str; 9] = [
        "student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid",
        "rootaccount", "section",
    ];
    let sheet = &roster.sheet;
    let mut columns = BTreeSet::from([column]);
    columns.extend(&roster.key_columns);
    if roster.kind != RosterFormat::Brightspace {
        columns.extend(&roster.name_columns);
    }
    match roster.kind {
        RosterFormat::Canvas { .. } => {
            columns.extend(CANVAS.iter().filter_map(|heading| sheet.column(&[heading])));
        }
        // Moodle refuses a worksheet without the time of the last grade. Its heading may be
        // translated, and then every column of times is kept.
        RosterFormat::MoodleWorksheet { grade } => match sheet.column(&["lastmodifiedgrade"]) {
            Some(modified) => columns.extend([modified]),
            None => columns.extend(worksheet_times::columns_of_times(sheet, grade)),
        },
        RosterFormat::Brightspace => columns.extend(sheet.column(&["endoflineindicator"])),
        RosterFormat::Plain | RosterFormat::MoodleGrades | RosterFormat::Blackboard => {}
    }
    columns
}

/// The column "Feedback comments", which a worksheet has if the assignment takes comments.
fn comment_column(roster: &Roster) -> Option<usize> {
    #[rustfmt::skip]
    const HEADINGS: &[&str] = &[
        "feedbackcomments", "feedbackalskommentar", "feedbackparcommentaires",
        "comentariosderetroalimentación", "commentidifeedback", "comentáriosdefeedback", "反馈评语",
    ];
    let is_worksheet = matches!(roster.kind, RosterFormat::MoodleWorksheet { .. });
    roster.sheet.column(HEADINGS).filter(|_| is_worksheet)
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
        RosterFormat::Blackboard | RosterFormat::Brightspace => {
            let maximum = |at: usize| site_headings::of_either_site(&headings[at])?.maximum;
            all.filter(|at| maximum(*at).is_some()).collect()
        }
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
    if let Some(found) = site_headings::of_either_site(heading) {
        return (found.title, found.id);
    }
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
