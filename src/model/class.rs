//! The class data in a saved run, and the marks that are computed from it and the results.

mod attempts;
mod flagged;
mod holds;
mod marks;
mod received;
mod samples_only;
mod steps;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::time::{self, Moment};
use super::{Assignment, Report, Reveal, SourceFile, Verdict, text};
pub use attempts::Attempt;
pub use holds::{Choices, EMPTY_FILE, doubt_of};
pub use marks::{GradebookCell, MarkCell, Marks};
pub use received::{Extension, Received, ReceivedSubmission};
pub use steps::Step;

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
    /// The cases that a problem's own reference fails. Of a run's shards, only the first has them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reference_failures: Vec<ReferenceFailure>,
    /// The assignment that `-a` named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Assignment>,
    /// The `--section` in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// What the feedback shows of hidden cases. Null is `verdicts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reveal: Option<Reveal>,
    /// Of all students, also those of other sections.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latest_extension: Option<Moment>,
    /// The sources of each problem's starter and harness, by the problem's id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub given_code: BTreeMap<String, Vec<SourceFile>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReferenceFailure {
    pub problem: String,
    pub case: String,
    pub verdict: Verdict,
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
    /// Moodle's worksheet says that their work was saved, but never submitted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_draft: bool,
    /// Moodle's worksheet says that they handed something in.
    #[serde(skip)]
    pub has_submitted: bool,
    /// Set if they have no files, but some work of the upload could be theirs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub possible_work: Option<PossibleWork>,
    /// Their other ids on the roster, such as a login or an e-mail address.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub logins: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// Oldest first. A problem with one attempt, of which no time is known, is left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    /// What staff should check, each with its remedy. These change no mark.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The path of their page in `feedback.zip`, if the course site has a name for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_file: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PossibleWork {
    pub reason: String,
    /// Paths in the upload. It is empty if there are many to choose from.
    pub files: Vec<String>,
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
    /// Points that are added after any penalty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bonus: Option<f64>,
    /// An extension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<Moment>,
    /// For the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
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
    /// The highest mark that the course site imports, if it has such a limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maximum: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload: Option<UploadShape>,
    /// The column "Feedback comments" of a Moodle worksheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment_column: Option<usize>,
}

/// The part of the teacher's sheet that goes into `upload.csv`. All are counted from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UploadShape {
    /// The row of headings.
    pub header: usize,
    pub columns: Vec<usize>,
    /// The rows of students in other sections.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_rows: Vec<usize>,
}

impl ClassInfo {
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
    /// The decisions about one problem, or else about the total.
    fn decisions(&self, problem: Option<&str>) -> impl Iterator<Item = &Adjustment> {
        self.adjustments.iter().filter(move |one| one.problem.as_deref() == problem)
    }

    fn decided_mark(&self, problem: Option<&str>) -> Option<f64> {
        self.decisions(problem).find_map(|one| one.mark)
    }

    /// Their own deadline for a problem. Of several, the latest holds.
    pub fn extension(&self, problem: &str) -> Option<Moment> {
        self.decisions(Some(problem)).chain(self.decisions(None)).filter_map(|one| one.due).max()
    }

    /// What the teacher wrote to them about one problem, or else about the whole.
    pub fn comments(&self, problem: Option<&str>) -> Vec<&str> {
        self.decisions(problem).filter_map(|one| one.comment.as_deref()).collect()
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
        parts.extend(self.bonus.map(|bonus| format!("{subject} {bonus:+}")));
        parts.extend(self.due.map(|due| match &self.problem {
            Some(problem) => format!("{problem} extended to {}", time::show(due)),
            None => format!("extended to {}", time::show(due)),
        }));
        parts.extend(self.comment.as_ref().map(|_| "a comment to the student".to_owned()));
        parts.join(", ")
    }
}
