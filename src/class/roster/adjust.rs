//! The teacher's own decisions, from the sheet that `--adjust` names.

use std::path::Path;

use encoding_rs::Encoding;

use super::records::OPEN_QUOTE;
use super::sheet::{self, Sheet};
use crate::class::dates;
use crate::class::names::{is_number, letters_and_digits};
use crate::model::class::Adjustment;
use crate::model::time::{self, Moment};
use crate::model::{Course, Error, Result, text};

const STUDENT: &[&str] = &["student", "studentid", "id"];
const PROBLEM: &[&str] = &["problem"];
const MARK: &[&str] = &["mark", "score", "grade"];
const FACTOR: &[&str] = &["latefactor", "factor"];
const FILE: &[&str] = &["file"];
const REASON: &[&str] = &["reason"];
const COMMENT: &[&str] = &["comment"];
const BONUS: &[&str] = &["bonus"];
const DUE: &[&str] = &["due"];
const COLUMNS: [&[&str]; 9] = [STUDENT, PROBLEM, MARK, FACTOR, FILE, REASON, COMMENT, BONUS, DUE];
/// A `name` column is allowed for the reader's convenience, and is ignored.
const KNOWN: &[&[&str]] =
    &[STUDENT, PROBLEM, MARK, FACTOR, FILE, REASON, COMMENT, BONUS, DUE, &["name"]];
const HEADINGS: &str =
    "the headings are student, problem, mark, late_factor, file, reason, comment, bonus and due";

#[derive(Default)]
pub struct Decisions {
    pub rows: Vec<Decision>,
    /// Names the columns of the teacher's own, which are not read.
    pub warning: Option<String>,
}

pub struct Decision {
    pub student: String,
    pub problem: Option<usize>,
    pub adjustment: Adjustment,
    place: String,
}

impl Decision {
    pub fn error(&self, words: impl std::fmt::Display) -> Error {
        Error::Usage(format!("{}: {words}", self.place))
    }

    /// Whether this path of the upload is the decision's file, or lies in it.
    pub fn covers(&self, path: &str) -> bool {
        self.adjustment.file.as_ref().is_some_and(|file| lies_in(path, file))
    }
}

pub fn lies_in(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Decisions {
    /// Reads the sheet. Rows for a problem that is not `chosen` are skipped. `due` is the
    /// assignment's deadline.
    pub fn read(
        path: &Path,
        encoding: &'static Encoding,
        course: &Course,
        chosen: &[usize],
        due: Option<Moment>,
    ) -> Result<Decisions> {
        let sheet = &Sheet::read(path, encoding, KNOWN)?;
        let own_headings = check_headings(sheet)?;
        let columns = COLUMNS.map(|set| sheet.column(set));
        let mut decisions = Vec::new();
        for row in sheet.body() {
            let cells = columns.map(|at| without_guard(sheet.cell(row, at)));
            check_shape(sheet, row, cells, &own_headings)?;
            let Some(mut decision) = decision(sheet, row, cells, course)? else { continue };
            let points = |index: &usize| course.problems[*index].points;
            let most = decision.problem.as_ref().map_or(chosen.iter().map(points).sum(), points);
            // Allow a bonus, but catch a typing mistake.
            if let Some(mark) = decision.adjustment.mark.filter(|mark| *mark > most * 2.0) {
                return Err(
                    decision.error(format!("a mark of {mark} is far above the {most} points"))
                );
            }
            if let Some(bonus) =
                decision.adjustment.bonus.filter(|it| it.abs() > most.max(1.0) * 2.0)
            {
                return Err(
                    decision.error(format!("a bonus of {bonus} is far above the {most} points"))
                );
            }
            if decision.problem.is_none_or(|problem| chosen.contains(&problem)) {
                let [.., typed] = cells;
                decision.adjustment.due = extension(typed, due).map_err(|it| decision.error(it))?;
                decisions.push(decision);
            }
        }
        let warning = (!own_headings.is_empty()).then(|| {
            format!(
                "{}: nothing under `{}` is read; {HEADINGS}",
                sheet.name,
                own_headings.join("`, `")
            )
        });
        Ok(Decisions { rows: decisions, warning })
    }
}

/// Returns the headings of the teacher's own. One that may be a mistake for a known one is refused.
fn check_headings(sheet: &Sheet) -> Result<Vec<String>> {
    let absent: Vec<&[&str]> =
        KNOWN.iter().copied().filter(|set| sheet.column(set).is_none()).collect();
    let lacks_all = |sets: [&[&str]; 3]| sets.iter().all(|set| absent.contains(set));
    let (needs_no_reason, newer) = (lacks_all([MARK, FACTOR, FILE]), [COMMENT, BONUS, DUE]);
    let decides_nothing = needs_no_reason && lacks_all(newer);
    let is_mistyped = |heading: &str| {
        let is_near = |known: &&str| {
            heading.len() <= 2 * known.len()
                && strsim::osa_distance(heading, known) <= known.len() / 4
        };
        // A teacher's own `comments` or `dues` must keep working.
        let mut older = absent.iter().filter(|set| !newer.contains(set)).flat_map(|set| *set);
        decides_nothing || older.any(is_near)
    };
    let (mut seen, mut own) = (Vec::new(), Vec::new());
    for heading in sheet.headings().iter().filter(|heading| !heading.trim().is_empty()) {
        let bare = letters_and_digits(heading);
        let fault = match KNOWN.iter().position(|set| set.contains(&bare.as_str())) {
            None if is_mistyped(&bare) => "is not a known heading",
            None => {
                own.push(text::one_line(heading));
                continue;
            }
            Some(set) if seen.contains(&set) => "repeats an earlier heading",
            Some(set) => {
                seen.push(set);
                continue;
            }
        };
        let words = format!("`{}` {fault}; {HEADINGS}", text::one_line(heading));
        return Err(sheet.error(sheet.header, words));
    }
    let required =
        if needs_no_reason && !decides_nothing { &[STUDENT][..] } else { &[STUDENT, REASON] };
    match required.iter().find(|set| absent.contains(set)) {
        Some(set) => Err(sheet.error(sheet.header, format!("add a column `{}`", set[0]))),
        None => Ok(own),
    }
}

/// Removes the `'` that gavel's own sheets put before text that looks like a formula.
fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphanumeric)).unwrap_or(cell)
}

/// Refuses a row whose cells are not under their headings, or that has taken in another row.
fn check_shape(sheet: &Sheet, row: usize, cells: [&str; 9], own_headings: &[String]) -> Result<()> {
    let (all, columns) = (&sheet.rows[row], sheet.headings().len());
    let [_, _, mark, _, _, reason, comment, bonus, _] = cells;
    let is_a_row = |line: &str| line.matches(sheet.separator).count() + 1 >= columns;
    // With a spare column at the end, `7,5` would be read as the mark 7 and the reason 5.
    let is_split = |pair: &[String]| {
        let [points, rest] = [&pair[0], &pair[1]].map(String::as_str);
        [mark, bonus].contains(&points)
            && [reason, comment].contains(&rest)
            && is_number(points)
            && is_number(rest)
    };
    let has_spare_column = !own_headings.is_empty() || sheet.column(COMMENT).is_some();
    let is_shifted = has_spare_column && sheet.separator == ',' && all.windows(2).any(is_split);
    // A comment may have several lines, with commas in them.
    let mut short_cells = all.iter().filter(|cell| without_guard(cell.trim()) != comment);
    let words = if short_cells.any(|cell| cell.split(['\r', '\n']).skip(1).any(is_a_row)) {
        OPEN_QUOTE
    } else if is_shifted || all.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
        "this row has more cells than there are headings; put quotes around a cell that holds a comma"
    } else if all.len() == 1 && sheet.separator != ',' && all[0].contains(',') {
        "this row has commas between its cells, and the headings do not; separate it as they are"
    } else {
        return Ok(());
    };
    Err(sheet.error(row, words))
}

fn decision(
    sheet: &Sheet,
    row: usize,
    cells: [&str; 9],
    course: &Course,
) -> Result<Option<Decision>> {
    let [student, problem, mark, factor, file, reason, comment, bonus, due] = cells;
    let are_empty = |cells: &[&str]| cells.iter().all(|cell| cell.is_empty());
    // A sheet of comments may list the whole class.
    if are_empty(&cells[1..]) && sheet.column(COMMENT).is_some() {
        return Ok(None);
    }
    let refuse = |words: &str| Err(sheet.error(row, words));
    if student.is_empty() {
        return refuse("name the student");
    }
    if reason.is_empty() && !are_empty(&[mark, factor, file]) {
        return refuse("give a reason, so that the decision can be explained later");
    }
    if are_empty(&[mark, factor, file, comment, bonus, due]) {
        return refuse("give a mark, a late_factor, a file, a comment, a bonus or a due date");
    }
    let problem = (!problem.is_empty()
        && (course.find_problem(problem).is_some() || letters_and_digits(problem) != "total"))
        .then(|| course.problem_index(problem).map_err(|cause| sheet.error(row, cause)))
        .transpose()?;
    let figure = |cell: &str, figure: Option<f64>, remedy: &str| match figure {
        None if !cell.is_empty() => {
            Err(sheet.error(row, format!("`{}` is not {remedy}", text::one_line(cell))))
        }
        figure => Ok(figure),
    };
    let share = match factor.strip_suffix('%') {
        Some(percent) => sheet::number(percent).map(|percent| percent / 100.0),
        None => sheet::number(factor),
    };
    let adjustment = Adjustment {
        problem: problem.map(|index| course.problems[index].id.clone()),
        mark: figure(mark, sheet::number(mark), "a mark; write points, like 7.5")?,
        late_factor: figure(
            factor,
            share.filter(|share| *share <= 1.0),
            "a late factor; write the share to keep, from 0 to 1, like 0.8 or 80%",
        )?,
        file: (!file.is_empty()).then(|| file.replace('\\', "/").trim_end_matches('/').to_owned()),
        reason: reason.to_owned(),
        bonus: figure(bonus, signed_number(bonus), "a bonus; write points, like 5 or -2.5")?,
        comment: (!comment.is_empty())
            .then(|| text::escape(comment.replace("\r\n", "\n").as_bytes())),
        due: None,
    };
    let place = format!("{}, line {}", sheet.name, sheet.line(row));
    Ok(Some(Decision { student: student.to_owned(), problem, adjustment, place }))
}

fn signed_number(cell: &str) -> Option<f64> {
    match cell.strip_prefix(['-', '−']) {
        Some(size) => sheet::number(size).map(|size| -size),
        None => sheet::number(cell),
    }
}

/// A time with no offset is read in that of the assignment's deadline.
fn extension(cell: &str, due: Option<Moment>) -> std::result::Result<Option<Moment>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    let due = due.ok_or("an extension needs an assignment that has a `due`; name it with -a")?;
    let local = || dates::read(cell)?.and_local_timezone(*due.offset()).single();
    match time::with_offset(cell).or_else(local) {
        Some(extension) if extension >= due => Ok(Some(extension)),
        Some(early) => Err(format!(
            "{} is before the assignment's own deadline, {}; correct it, or delete the row",
            time::show(early),
            time::show(due)
        )),
        None => Err(format!(
            "`{}` is not a clear date; write the year first, like 2026-09-20 23:59",
            text::one_line(cell)
        )),
    }
}
