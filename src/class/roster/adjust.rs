//! The teacher's own decisions, from the sheet that `--adjust` names.

use std::path::Path;

use encoding_rs::Encoding;

use super::sheet::{self, Sheet};
use crate::class::names::letters_and_digits;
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
pub struct Decisions(pub Vec<Decision>);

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
        let sheet = Sheet::read(path, encoding, KNOWN)?;
        check_headings(&sheet)?;
        let columns = [STUDENT, PROBLEM, MARK, FACTOR, FILE, REASON].map(|set| sheet.column(set));
        let mut decisions = Vec::new();
        for row in sheet.body() {
            let decision = decision(&sheet, row, columns.map(|at| sheet.cell(row, at)), course)?;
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
        Ok(Decisions(decisions))
    }
}

fn check_headings(sheet: &Sheet) -> Result<()> {
    let mut seen = Vec::new();
    for heading in sheet.headings().iter().filter(|heading| !heading.trim().is_empty()) {
        let set = KNOWN.iter().position(|set| set.contains(&letters_and_digits(heading).as_str()));
        let fault = match set {
            None => "is not a known heading",
            Some(_) if seen.contains(&set) => "repeats an earlier heading",
            Some(_) => {
                seen.push(set);
                continue;
            }
        };
        let words = format!("`{}` {fault}; {HEADINGS}", text::one_line(heading));
        return Err(sheet.error(sheet.header, words));
    }
    match [STUDENT, REASON].iter().find(|set| sheet.column(set).is_none()) {
        Some(set) => Err(sheet.error(sheet.header, format!("add a column `{}`", set[0]))),
        None => Ok(()),
    }
}

fn decision(sheet: &Sheet, row: usize, cells: [&str; 6], course: &Course) -> Result<Decision> {
    let [student, problem, mark, factor, file, reason] = cells;
    let refuse = |words: &str| Err(sheet.error(row, words));
    if sheet.rows[row].iter().skip(sheet.headings().len()).any(|cell| !cell.trim().is_empty()) {
        return refuse(
            "this row has more cells than there are headings; put quotes around a cell that holds a comma",
        );
    }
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
    };
    let place = format!("{}, line {}", sheet.name, sheet.line(row));
    Ok(Decision { student: student.to_owned(), problem, adjustment, place })
}
