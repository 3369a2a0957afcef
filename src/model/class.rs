//! The class data in a saved run, and the marks that are computed from it and the results.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Report, Status, SubmissionResult, Verdict, text};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ClassInfo {
    /// In the roster's order, or else by id. A result's `student` is the `id` of one of them.
    pub students: Vec<Student>,
    /// The files that were not graded.
    pub unplaced: Vec<UngradedFile>,
    /// The `--out-of` in force.
    pub out_of: Option<f64>,
    pub gradebook: Option<Gradebook>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// `yes`, or by how much where the course site says.
    pub late: Option<String>,
    pub adjustments: Vec<Adjustment>,
    /// An index into `Gradebook::rows`.
    pub row: Option<usize>,
}

/// A decision of the teacher's, from `--adjust`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Adjustment {
    /// Null when the mark or the factor is for the total.
    pub problem: Option<String>,
    pub mark: Option<f64>,
    pub late_factor: Option<f64>,
    /// A file of the upload that is this student's.
    pub file: Option<String>,
    /// For staff only.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Unplaced")]
pub struct UngradedFile {
    /// Its path in the upload.
    pub file: String,
    /// Null if its owner is not known.
    pub student: Option<String>,
    pub reason: String,
    /// True if the file may be work that deserves a mark. False for a README beside a graded
    /// program, for example.
    pub needs_a_look: bool,
}

/// The teacher's own sheet, and where the marks go in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gradebook {
    pub rows: Vec<Vec<String>>,
    /// Counted from 0.
    pub column: usize,
    pub separator: char,
    pub decimal_comma: bool,
}

/// One row of the marks.
pub struct Marks<'a> {
    pub student: &'a Student,
    /// One for each of `Report::problems`.
    pub cells: Vec<MarkCell<'a>>,
    /// `None` while a cell has no mark.
    pub total: Option<f64>,
    pub unplaced: Vec<&'a UngradedFile>,
}

pub struct MarkCell<'a> {
    pub result: Option<&'a SubmissionResult>,
    /// After the teacher's decisions. `None` after a judge error.
    pub mark: Option<f64>,
}

impl ClassInfo {
    pub fn marks<'a>(&'a self, report: &'a Report) -> Vec<Marks<'a>> {
        let by_place = |result: &'a SubmissionResult| {
            Some(((result.student.as_deref()?, result.problem.as_str()), result))
        };
        let results: HashMap<_, _> = report.results.iter().filter_map(by_place).collect();
        let mut unplaced: HashMap<Option<&str>, Vec<&UngradedFile>> = HashMap::new();
        for file in &self.unplaced {
            unplaced.entry(file.student.as_deref()).or_default().push(file);
        }
        let row = |student: &'a Student| {
            let cell = |problem: &'a super::ProblemInfo| {
                let result = results.get(&(student.id.as_str(), problem.id.as_str())).copied();
                let earned = result.and_then(|result| match result.status {
                    Status::Graded => result.score,
                    Status::Missing | Status::Refused => Some(0.0),
                });
                MarkCell { result, mark: student.adjust(Some(&problem.id), earned) }
            };
            let cells: Vec<MarkCell> = report.problems.iter().map(cell).collect();
            let total = student.adjust(None, cells.iter().map(|cell| cell.mark).sum());
            let unplaced = unplaced.remove(&Some(student.id.as_str())).unwrap_or_default();
            Marks { student, cells, total, unplaced }
        };
        self.students.iter().map(row).collect()
    }

    /// Scales a total to `--out-of`, as it goes into the gradebook.
    pub fn scale(&self, total: f64, report: &Report) -> f64 {
        match self.out_of {
            Some(out_of) if points(report) > 0.0 => {
                text::round_score(total / points(report) * out_of)
            }
            _ => total,
        }
    }

    pub fn ownerless_files(&self) -> impl Iterator<Item = &UngradedFile> {
        self.unplaced.iter().filter(|file| file.student.is_none())
    }
}

/// What all the problems of a run are worth together.
pub fn points(report: &Report) -> f64 {
    text::round_score(report.problems.iter().map(|problem| problem.points).sum())
}

impl Student {
    fn adjust(&self, problem: Option<&str>, earned: Option<f64>) -> Option<f64> {
        let own = || self.adjustments.iter().filter(|one| one.problem.as_deref() == problem);
        let mark = own().find_map(|one| one.mark).or(earned)?;
        Some(text::round_score(mark * own().find_map(|one| one.late_factor).unwrap_or(1.0)))
    }

    /// The name and the id. The id tells apart two students of the same name.
    pub fn label(&self) -> String {
        text::one_line(&match self.name.as_str() {
            "" => self.id.clone(),
            name => format!("{name} ({})", self.id),
        })
    }
}

impl Adjustment {
    /// The decision in words, without its reason.
    pub fn describe(&self) -> String {
        let subject = self.problem.as_deref().unwrap_or("total");
        let mut parts = Vec::new();
        parts.extend(self.file.as_ref().map(|file| match &self.problem {
            Some(problem) => format!("{file} taken for {problem}"),
            None => format!("{file} taken as this student's"),
        }));
        parts.extend(self.mark.map(|mark| format!("{subject} set to {mark}")));
        parts.extend(self.late_factor.map(|factor| format!("{subject} multiplied by {factor}")));
        parts.join(", ")
    }
}

impl Marks<'_> {
    pub fn has_sent_anything(&self) -> bool {
        let mut results = self.cells.iter().filter_map(|cell| cell.result);
        !self.unplaced.is_empty() || results.any(|result| result.status != Status::Missing)
    }

    /// Whether work of theirs may have gone without a mark.
    pub fn has_doubtful_files(&self) -> bool {
        let mut results = self.cells.iter().filter_map(|cell| cell.result);
        self.unplaced.iter().any(|file| file.needs_a_look)
            || results.any(|result| result.status == Status::Refused)
    }

    /// The notes for staff that explain this row's marks.
    pub fn notes(&self) -> Vec<String> {
        let results = || self.cells.iter().filter_map(|cell| cell.result);
        let mut notes = Vec::new();
        if !self.has_sent_anything() {
            notes.push("missing: nothing was sent".to_owned());
        } else {
            notes.extend(results().filter_map(|result| {
                let (problem, message) = (&result.problem, &result.message);
                match result.verdict {
                    Some(Verdict::Ac | Verdict::Pa | Verdict::Wa) => None,
                    Some(Verdict::Je) => Some(format!("{problem}: JE, a judge error: {message}")),
                    _ => Some(format!("{problem}: {}, {message}", result.outcome())),
                }
            }));
        }
        let is_news = |file: &&&UngradedFile| {
            file.needs_a_look && !results().any(|result| result.message.contains(&file.reason))
        };
        let files = self.unplaced.iter().filter(is_news);
        notes.extend(files.map(|file| format!("{} was not graded: {}", file.file, file.reason)));
        let decisions = self.student.adjustments.iter();
        notes.extend(decisions.map(|one| format!("{} ({})", one.describe(), one.reason)));
        notes
    }
}
