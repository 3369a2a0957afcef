//! The teacher's own decisions, from the sheet that `--adjust` names.

use std::path::Path;

use encoding_rs::Encoding;

use super::records::OPEN_QUOTE;
use super::sheet::{self, Sheet};
use crate::class::names::{is_number, letters_and_digits};
use crate::model::class::Adjustment;
use crate::model::{Course, Error, Result, text};

const STUDENT: &[&str] = &["student", "studentid", "id"];
const PROBLEM: &[&str] = &["problem"];
const MARK: &[&str] = &["mark", "score", "grade"];
const FACTOR: &[&str] = &["latefactor", "factor"];
const FILE: &[&str] = &["file"];
const REASON: &[&str] = &["reason"];
/// A `name` column is allowed for the reader's convenience, and is ignored.
const KNOWN: &[&[&str]] = &[STUDENT, PROBLEM, MARK, FACTOR, FILE, REASON, &["name"]];
const HEADINGS: &str = "the headings are student, problem, mark, late_factor, file and reason";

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
    /// Reads the sheet. Rows for a problem that is not `chosen` are skipped.
    pub fn read(
        path: &Path,
        encoding: &'static Encoding,
        course: &Course,
        chosen: &[usize],
    ) -> Result<Decisions> {
        let sheet = &Sheet::read(path, encoding, KNOWN)?;
        let own_headings = check_headings(sheet)?;
        let columns = [STUDENT, PROBLEM, MARK, FACTOR, FILE, REASON].map(|set| sheet.column(set));
        let mut decisions = Vec::new();
        for row in sheet.body() {
            let cells = columns.map(|at| without_guard(sheet.cell(row, at)));
            check_shape(sheet, row, cells, !own_headings.is_empty())?;
            let decision = decision(sheet, row, cells, course)?;
            let points = |index: &usize| course.problems[*index].points;
            let most = decision.problem.as_ref().map_or(chosen.iter().map(points).sum(), points);
            // Allow a bonus, but catch a typing mistake.
            if let Some(mark) = decision.adjustment.mark.filter(|mark| *mark > most * 2.0) {
                return Err(
                    decision.error(format!("a mark of {mark} is far above the {most} points"))
                );
            }
            if decision.problem.is_none_or(|problem| chosen.contains(&problem)) {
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
    let decides_nothing = [MARK, FACTOR, FILE].iter().all(|set| absent.contains(set));
    let is_mistyped = |heading: &str| {
        let is_near = |known: &&str| {
            heading.len() <= 2 * known.len()
                && strsim::osa_distance(heading, known) <= known.len() / 4
        };
        decides_nothing || absent.iter().flat_map(|set| *set).any(is_near)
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
    match [STUDENT, REASON].iter().find(|set| absent.contains(set)) {
        Some(set) => Err(sheet.error(sheet.header, format!("add a column `{}`", set[0]))),
        None => Ok(own),
    }
}

/// Removes the `'` that gavel's own sheets put before text that looks like a formula.
fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphanumeric)).unwrap_or(cell)
}

/// Refuses a row whose cells are not under their headings, or that has taken in another row.
fn check_shape(sheet: &Sheet, row: usize, cells: [&str; 6], has_own_columns: bool) -> Result<()> {
    let (all, columns) = (&sheet.rows[row], sheet.headings().len());
    let [_, _, mark, _, _, reason] = cells;
    let is_a_row = |line: &str| line.matches(sheet.separator).count() + 1 >= columns;
    // With a spare column at the end, `7,5` would be read as the mark 7 and the reason 5.
    let is_shifted = has_own_columns
        && sheet.separator == ','
        && is_number(mark)
        && is_number(reason)
        && all.windows(2).any(|pair| pair == [mark, reason]);
    let words = if all.iter().any(|cell| cell.split(['\r', '\n']).skip(1).any(is_a_row)) {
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

fn decision(sheet: &Sheet, row: usize, cells: [&str; 6], course: &Course) -> Result<Decision> {
    let [student, problem, mark, factor, file, reason] = cells;
    let refuse = |words: &str| Err(sheet.error(row, words));
    if student.is_empty() {
        return refuse("name the student");
    }
    if reason.is_empty() {
        return refuse("give a reason, so that the decision can be explained later");
    }
    if [mark, factor, file].iter().all(|cell| cell.is_empty()) {
        return refuse("give a mark, a late_factor or a file");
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
        ..Adjustment::default()
    };
    let place = format!("{}, line {}", sheet.name, sheet.line(row));
    Ok(Decision { student: student.to_owned(), problem, adjustment, place })
}
