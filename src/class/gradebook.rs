//! Writes the sheets of marks: gavel's own, and the teacher's with one column filled in.

use std::io;

use super::names::{is_number, letters_and_digits};
use super::roster::{Roster, RosterFormat, is_moodle_activity};
use super::sheet;
use crate::model::class::{ClassInfo, Gradebook, Marks};
use crate::model::{Error, Report, Result, text};
use crate::report::csv::safe_cell;

/// Without it, Excel reads UTF-8 as the local code page.
const BOM: &str = "\u{feff}";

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
    let holds_keys = |member: &super::roster::RosterEntry| {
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
    let gradebook = Gradebook {
        rows: sheet.rows.clone(),
        column,
        separator: sheet.separator,
        decimal_comma: decimal.is_some_and(|cell| cell.rfind(',') > cell.rfind('.')),
    };
    Ok(Some((gradebook, maximum.and_then(sheet::number))))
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

pub(super) fn to_csv(
    rows: impl IntoIterator<Item = Vec<String>>,
    separator: char,
) -> io::Result<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    builder.flexible(true).terminator(csv::Terminator::CRLF);
    builder.delimiter(u8::try_from(separator).unwrap_or(b','));
    let mut writer = builder.from_writer(BOM.as_bytes().to_vec());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    writer.into_inner().map_err(|cause| cause.into_error())
}

pub(super) fn figure(mark: Option<f64>) -> String {
    mark.map_or(String::new(), |mark| mark.to_string())
}

pub(super) fn grades(report: &Report, class: &ClassInfo, marks: &[Marks]) -> io::Result<Vec<u8>> {
    let mut headings = vec!["student".to_owned(), "name".to_owned()];
    headings.extend(report.problems.iter().map(|problem| safe_cell(&problem.id)));
    headings.push("total".to_owned());
    headings.extend(class.out_of.map(|_| "scaled".to_owned()));
    headings.extend(["late".to_owned(), "notes".to_owned()]);
    let row = |marks: &Marks| {
        let student = marks.student;
        let mut row = vec![safe_cell(&student.id), safe_cell(&student.name)];
        row.extend(marks.cells.iter().map(|cell| figure(cell.mark)));
        row.push(figure(marks.total));
        row.extend(class.out_of.map(|_| figure(marks.total.map(|sum| class.scale(sum, report)))));
        row.push(safe_cell(student.late.as_deref().unwrap_or("")));
        row.push(safe_cell(&marks.notes().join(" | ")));
        row
    };
    to_csv(std::iter::once(headings).chain(marks.iter().map(row)), ',')
}

/// The teacher's sheet with the marks filled in. The cell of a student with no total, or an excused
/// one, is not changed.
pub(super) fn filled_in(
    report: &Report,
    class: &ClassInfo,
    gradebook: &Gradebook,
    marks: &[Marks],
) -> Result<Vec<u8>> {
    let (mut rows, column) = (gradebook.rows.clone(), gradebook.column);
    let damaged =
        || Error::Usage("the gradebook in this run is damaged; grade it again".to_owned());
    if rows.iter().all(|row| row.len() <= column) {
        return Err(damaged());
    }
    for marks in marks {
        let (Some(row), Some(total)) = (marks.student.row, marks.total) else { continue };
        let row = rows.get_mut(row).ok_or_else(damaged)?;
        row.resize(row.len().max(column + 1), String::new());
        if !["EX", "N/A"].contains(&row[column].trim().to_uppercase().as_str()) {
            let mark = class.scale(total, report).to_string();
            row[column] = if gradebook.decimal_comma { mark.replace('.', ",") } else { mark };
        }
    }
    // Canvas compares this one heading letter for letter, and would take a BOM for part of it.
    let must_start_bare = rows[0].first().is_some_and(|heading| heading == "LastName");
    let mut content = to_csv(rows, gradebook.separator).map_err(|_| damaged())?;
    Ok(if must_start_bare { content.split_off(BOM.len()) } else { content })
}

/// Every file that was not graded, with the reason.
pub(super) fn unplaced(class: &ClassInfo) -> io::Result<Vec<u8>> {
    let rows = class.unplaced.iter().map(|file| {
        [&file.file, file.student.as_deref().unwrap_or(""), &file.reason].map(safe_cell).to_vec()
    });
    let headings = ["file", "student", "reason"].map(str::to_owned).to_vec();
    to_csv(std::iter::once(headings).chain(rows), ',')
}
