//! The students of a roster: a plain list, or a sheet that a course site exported.

use std::collections::HashMap;
use std::path::Path;

use encoding_rs::Encoding;

use super::name_parts::words;
use super::records::OPEN_QUOTE;
use super::sheet::{self, Sheet};
use super::site_headings;
use super::worksheet_times::{self, TimeColumns, WorksheetTimes};
use crate::class::names::is_number;
use crate::model::class::Student;
use crate::model::{Error, Result, text};

pub const MAX_STUDENTS: usize = 20_000;

#[rustfmt::skip]
const IDS: &[&str] = &[
    "id", "studentid", "studentnumber", "studentno", "idnumber", "sid", "userid", "identifier",
    "学号", "學號", "学籍番号", "학번", "matrikelnummer", "matrikelnr", "idnummer", "kennung",
    "matricule", "identifiant", "numéroétudiant", "numérodidentification", "matrícula",
    "matricola", "identificador", "númerodeid", "studentnummer", "orgdefinedid",
];
#[rustfmt::skip]
const LOGINS: &[&str] = &[
    "username", "login", "loginid", "netid", "github", "githubusername", "sisuserid",
    "sisloginid", "用户名", "anmeldename", "benutzername", "email", "emailaddress", "mail", "邮箱",
    "电子邮件", "电子邮件地址", "emailadresse", "courriel", "adressedecourriel", "correo",
    "direccióndecorreo",
];
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "fullname", "name", "studentname", "student", "姓名", "全名", "学生", "氏名", "이름",
    "vollständigername", "nomcomplet", "nombrecompleto", "nom", "nombre", "nome", "naam",
];
const FIRST_NAMES: &[&str] = &["firstname", "givenname", "名", "vorname", "prénom", "nombre"];
#[rustfmt::skip]
const LAST_NAMES: &[&str] = &[
    "lastname", "surname", "familyname", "姓", "姓氏", "nachname", "nomdefamille", "nom",
    "apellidos", "apellido", "name",
];

pub(super) const KNOWN: &[&[&str]] = &[IDS, LOGINS, NAMES, FIRST_NAMES, LAST_NAMES];
/// The first word of Moodle's status `Draft (not submitted)`.
const DRAFT: &[&str] = &["draft", "entwurf", "brouillon", "borrador", "bozza", "rascunho", "草稿"];

#[derive(Clone, Copy, PartialEq)]
pub enum RosterFormat {
    Plain,
    /// `points` is the row that says what each assignment is worth.
    Canvas {
        points: Option<usize>,
    },
    /// Moodle's offline grading worksheet, with its column for the grade.
    MoodleWorksheet {
        grade: usize,
    },
    /// Moodle's export of the whole gradebook.
    MoodleGrades,
    Blackboard,
    Brightspace,
}

pub struct Roster {
    pub sheet: Sheet,
    pub kind: RosterFormat,
    pub members: Vec<RosterEntry>,
    /// The columns that hold a student's ids.
    pub key_columns: Vec<usize>,
    pub name_columns: Vec<usize>,
}

pub struct RosterEntry {
    pub student: Student,
    /// The id, and any login or address.
    pub keys: Vec<String>,
    /// Only from a Moodle worksheet.
    pub times: Option<WorksheetTimes>,
}

impl RosterEntry {
    /// A student who is on no roster.
    pub fn new(id: &str, name: &str) -> RosterEntry {
        let student = Student { id: id.to_owned(), name: name.to_owned(), ..Student::default() };
        RosterEntry { student, keys: vec![id.to_owned()], times: None }
    }
}

struct Columns {
    /// The first that a row has filled in is its id.
    keys: Vec<usize>,
    name: Vec<usize>,
}

impl Roster {
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Roster> {
        Roster::of(Sheet::read(path, encoding, KNOWN)?)
    }

    pub(super) fn of(sheet: Sheet) -> Result<Roster> {
        let kind = kind_of(&sheet);
        let columns = columns(&sheet, kind)?;
        let status = sheet.column(&["status", "statut", "estado", "stato", "状态"]);
        let worksheet = match kind {
            RosterFormat::MoodleWorksheet { grade } => Some(TimeColumns::of(&sheet, grade)),
            _ => None,
        };
        let (mut members, mut seen) = (Vec::new(), HashMap::new());
        for row in sheet.body() {
            let cells = |columns: &[usize]| -> Vec<String> {
                let cells = columns.iter().map(|column| sheet.cell(row, Some(*column)));
                cells.filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
            };
            let (mut keys, name) = (cells(&columns.keys), cells(&columns.name).join(" "));
            keys.retain(|key| key != "#");
            // A script that took the ids for numbers writes `4021.0`.
            for key in &mut keys {
                let whole = key.strip_suffix(".0").filter(|whole| is_number(whole));
                key.truncate(whole.map_or(key.len(), str::len));
                if kind == RosterFormat::Brightspace && key.len() > 1 && key.starts_with('#') {
                    key.remove(0);
                }
            }
            let is_about_assignments =
                matches!(kind, RosterFormat::Canvas { .. }) && keys.is_empty();
            if is_about_assignments || sheet.rows[row] == sheet.headings() {
                continue;
            }
            if let (RosterFormat::MoodleWorksheet { .. }, Some(first)) = (kind, keys.first()) {
                keys.insert(0, participant(first).map_or("", |(_, number)| number).to_owned());
            }
            let Some(id) = keys.first().cloned().filter(|id| !id.is_empty()) else {
                return Err(sheet.error(row, "this row has no id; fill it in, or delete the row"));
            };
            if name.contains('\n') || id.contains('\n') {
                return Err(sheet.error(row, OPEN_QUOTE));
            }
            if let Some(earlier) = seen.insert(id.clone(), sheet.line(row)) {
                let words = format!(
                    "`{}` is also on line {earlier}; give each student one row, and an id of their own",
                    text::one_line(&id)
                );
                return Err(sheet.error(row, words));
            }
            let status = sheet.cell(row, status);
            let late = worksheet_times::lateness(status).map(str::to_owned);
            let times = worksheet.map(|column| WorksheetTimes::of(&sheet, row, column, status));
            let is_draft = matches!(kind, RosterFormat::MoodleWorksheet { .. })
                && words(status).first().is_some_and(|word| DRAFT.contains(&word.as_str()));
            let name = if name == id { String::new() } else { name };
            let has_submitted = !is_draft
                && times
                    .is_some_and(|it| it.submitted.is_some() && !status.starts_with("Reopened"));
            let mut logins = keys[1..].to_vec();
            logins.dedup();
            let student = Student {
                id,
                name,
                logins,
                late,
                is_draft,
                has_submitted,
                row: Some(row),
                ..Student::default()
            };
            members.push(RosterEntry { student, keys, times });
        }
        let Columns { keys: key_columns, name: name_columns } = columns;
        match members.len() {
            1..=MAX_STUDENTS => Ok(Roster { sheet, kind, members, key_columns, name_columns }),
            found => Err(Error::Usage(format!(
                "{} lists {found} students below its headings; a roster has from 1 to {MAX_STUDENTS}",
                sheet.name
            ))),
        }
    }

    /// Whether the teacher will expect this sheet back with marks in it.
    pub fn is_from_a_site(&self) -> bool {
        self.kind != RosterFormat::Plain || self.sheet.column(&["maximumgrade"]).is_some()
    }
}

fn kind_of(sheet: &Sheet) -> RosterFormat {
    let has = |heading: &str| sheet.column(&[heading]).is_some();
    let is_points = |row: &usize| sheet.cell(*row, Some(0)).eq_ignore_ascii_case("Points Possible");
    let points = sheet.body().take(3).find(is_points);
    if has("id") && (has("sisloginid") || has("sisuserid") || points.is_some()) {
        RosterFormat::Canvas { points }
    } else if has("endoflineindicator") {
        RosterFormat::Brightspace
    } else if sheet.headings().iter().any(|it| site_headings::blackboard(it).is_some()) {
        RosterFormat::Blackboard
    } else if let Some(grade) = worksheet_grade(sheet) {
        RosterFormat::MoodleWorksheet { grade }
    } else if sheet.headings().iter().any(|heading| is_moodle_activity(heading)) {
        RosterFormat::MoodleGrades
    } else {
        RosterFormat::Plain
    }
}

/// As in `Assignment: Week 1 (Real)`, in any language.
pub(super) fn is_moodle_activity(heading: &str) -> bool {
    heading.contains([':', '：']) && heading.trim_end().ends_with([')', '）'])
}

/// Splits `Participant 12` into its word and its number.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let (word, number) = cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    (!word.is_empty() && is_number(number)).then_some((word, number))
}

/// Finds the grade column of a Moodle worksheet. Its headings may be translated, but the maximum
/// always follows the grade.
fn worksheet_grade(sheet: &Sheet) -> Option<usize> {
    let first = sheet.body().next()?;
    let word = |row: usize| participant(sheet.cell(row, Some(0))).map(|(word, _)| word);
    if word(first).is_none() || sheet.body().any(|row| word(row) != word(first)) {
        return None;
    }
    if sheet.column(&["identifier"]) == Some(0) && sheet.column(&["status"]).is_some() {
        return sheet.column(&["grade"]);
    }
    let is_maximum = |column: &usize| {
        let cell = sheet.cell(first, Some(*column));
        sheet::number(cell).is_some_and(|maximum| maximum > 0.0)
            && sheet.body().all(|row| sheet.cell(row, Some(*column)) == cell)
    };
    // The status comes before them, and whether and when the grade was changed after.
    let maximum = (3..sheet.headings().len().saturating_sub(2)).rfind(is_maximum)?;
    let is_grade = |row: usize| {
        let cell = sheet.cell(row, Some(maximum - 1));
        cell.is_empty() || sheet::number(cell).is_some()
    };
    // `Participant 12` has a space, or is in a script that has none; `s12` is just an id.
    let is_a_word = word(first).is_some_and(|word| word.ends_with(' ') || word.len() > 8);
    (is_a_word && sheet.body().all(is_grade)).then_some(maximum - 1)
}

fn columns(sheet: &Sheet, kind: RosterFormat) -> Result<Columns> {
    let mut keys: Vec<usize> =
        IDS.iter().chain(LOGINS).filter_map(|heading| sheet.column(&[heading])).collect();
    let mut name = match (sheet.column(FIRST_NAMES), sheet.column(LAST_NAMES)) {
        (Some(first), Some(last)) => vec![first, last],
        _ => Vec::from_iter(sheet.column(NAMES)),
    };
    let first_row = sheet.body().next();
    let is_address =
        |column: &usize| first_row.is_some_and(|row| sheet.cell(row, Some(*column)).contains('@'));
    let address = (0..sheet.headings().len()).find(is_address);
    let has_digit = |cell: &str| cell.contains(|character: char| character.is_ascii_digit());
    // Headings in a language that is not known here stand out by having no digits.
    let starts_with_ids = !has_digit(&sheet.headings()[0])
        && !sheet.headings()[0].trim().is_empty()
        && sheet.body().all(|row| has_digit(sheet.cell(row, Some(0))));
    match kind {
        RosterFormat::MoodleWorksheet { grade } => {
            keys.insert(0, 0);
            if name.is_empty() && grade > 2 && sheet.column(&["status"]) != Some(1) {
                name.push(1);
            }
        }
        RosterFormat::MoodleGrades if name.is_empty() && keys.is_empty() => name = vec![0, 1],
        RosterFormat::Plain if keys.is_empty() && starts_with_ids => {
            keys.push(0);
            // A `student` column of ids may have a `name` beside it.
            if name.is_empty() && sheet.headings().len() > 1 {
                name.push(1);
            }
        }
        _ => {}
    }
    if let ([], Some(student), Some(own)) =
        (&keys[..], sheet.column(&["student"]), sheet.column(&["name"]))
    {
        (keys, name) = (vec![student], vec![own]);
    }
    // Blackboard's login is always the third column, in any language, and is always unique.
    if kind == RosterFormat::Blackboard && sheet.column(&["username"]).is_none() {
        keys.push(2);
        name = if name.is_empty() { vec![1, 0] } else { name };
    }
    keys.extend(address);
    match (&keys[..], &name[..]) {
        ([], [only]) => Ok(Columns { keys: vec![*only], name }),
        ([], _) => Err(sheet.error(
            sheet.header,
            "no column here holds the students' ids; put the heading `id` above the one that does",
        )),
        _ => Ok(Columns { keys, name }),
    }
}
