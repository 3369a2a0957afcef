//! What one submission earned, case by case. This is part of the saved report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Isolation, Outcome, Verdict};

/// Failed hidden cases that keep their excerpts in a report. More would only make it large.
pub const MAX_DETAILED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    Missing,
    Refused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SubmissionResult {
    pub problem: String,
    pub submission: String,
    /// For a variant, its source or else its spec. `submission` is then its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub student: Option<String>,
    pub status: Status,
    /// Null if it is missing or refused, or was interrupted before any case failed.
    pub verdict: Option<Verdict>,
    pub as_expected: bool,
    /// False if only some of the cases that decide the score were run.
    pub complete: bool,
    /// Null after a judge error, and unless the result is complete.
    pub score: Option<f64>,
    pub max_score: f64,
    pub isolation: Isolation,
    /// gavel's own words, safe to show to the student.
    pub message: String,
    /// What `[expect]` asked for, in words.
    #[serde(default)]
    pub expected: Option<String>,
    #[serde(default)]
    pub language: Option<String>,
    /// The CPU limit in force, after the language's factor and the time scale.
    #[serde(default)]
    pub time_limit_ms: Option<f64>,
    /// Remarks in gavel's own words that change no verdict.
    #[serde(default)]
    pub notes: Vec<String>,
    /// Why this may not be the result of the program that the student meant, in gavel's own words.
    /// It is null for an accepted submission. In a class, such a mark is held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// A CE that another run may not repeat. A report shows it as a doubt.
    #[serde(skip)]
    pub has_unfinished_build: bool,
    /// The compiler's errors, or the cause of a judge error.
    #[serde(default)]
    pub detail: Option<Box<Detail>>,
    #[serde(default)]
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
    #[serde(default)]
    pub sources: Vec<SourceFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupResult {
    pub name: String,
    pub score: f64,
    pub max_score: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    pub name: String,
    pub sample: bool,
    pub verdict: Verdict,
    /// The share of the case that was earned, from 0 to 1.
    #[serde(default)]
    pub fraction: f64,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub cached: bool,
    /// The first run was over the time limit but near it, so the case was run again.
    #[serde(default)]
    pub rerun: bool,
    /// This TLE ended within twice the limit, so a slow spell of the machine may have caused it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_limit: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The objective's value, if the problem has one and the output is valid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<f64>,
    /// What the checker wrote to `score.txt`, in a problem with `[[grading]]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The best value that was known for this case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<f64>,
    /// `objective` is better than `best`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub record: bool,
    /// A copy of the output, if one was asked for. It lasts as long as the engine.
    #[serde(skip)]
    pub output_file: Option<std::path::PathBuf>,
    /// gavel's own fixed words, with nothing from the case, the program or the checker.
    pub message: String,
    pub detail: Option<Box<Detail>>,
}

/// Whatever came from the case, the program or the checker. Control characters are escaped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Detail {
    /// The source of the test that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// The sides of a failed `assert_eq!`. Its `answer` is the left, and its `output` the right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assertion: Option<Diff>,
    /// What clippy or rustfmt found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lints: Option<String>,
    /// The program's arguments, quoted as for a shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<String>,
    /// The files that were in the program's working folder, one name a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// The file that is missing or wrong. `output` and `diff` are then about that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// How the program died, such as a panic with its file and line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<String>,
    /// The checker's message for the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_message: Option<String>,
    /// For staff only: the checker's other message, or the cause of a judge error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge_message: Option<String>,
    /// An SVG picture from the checker. It is not to be trusted: show it only through `<img>`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// An interactive run: the program's lines start with `>`, the interactor's with `<`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler_output: Option<String>,
    /// What probably went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
}

/// The lines around the first mismatch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Diff {
    /// Where the output first goes wrong, from 1.
    pub line: u64,
    pub column: u64,
    pub lines: Vec<DiffLine>,
    /// Text before or after these lines was left out.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DiffLine {
    pub side: Side,
    pub number: u64,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Answer,
    Output,
}

impl Detail {
    /// The detail of a judge error.
    pub fn for_staff(cause: impl std::fmt::Display) -> Option<Box<Detail>> {
        let judge_message = Some(super::text::escape(cause.to_string().as_bytes()));
        Some(Box::new(Detail { judge_message, ..Detail::default() }))
    }
}

impl CaseResult {
    pub fn name_without_seed(&self) -> &str {
        super::text::without_seed(&self.name, self.seed)
    }

    /// A result with no measurements.
    pub fn unmeasured(name: &str, sample: bool, verdict: Verdict, message: &str) -> Self {
        CaseResult {
            name: name.to_owned(),
            sample,
            verdict,
            fraction: if verdict == Verdict::Ac { 1.0 } else { 0.0 },
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            cached: false,
            rerun: false,
            near_limit: false,
            seed: None,
            objective: None,
            points: None,
            best: None,
            record: false,
            output_file: None,
            message: message.to_owned(),
            detail: None,
        }
    }
}

impl SubmissionResult {
    /// A result with no verdict and no cases.
    pub fn blank(problem: &super::Problem, submission: &str, isolation: Isolation) -> Self {
        SubmissionResult {
            problem: problem.id.clone(),
            submission: submission.to_owned(),
            path: None,
            student: None,
            status: Status::Graded,
            verdict: None,
            as_expected: false,
            complete: false,
            score: None,
            max_score: problem.points,
            isolation,
            message: String::new(),
            expected: None,
            language: None,
            time_limit_ms: None,
            notes: Vec::new(),
            doubt: None,
            has_unfinished_build: false,
            detail: None,
            groups: Vec::new(),
            cases: Vec::new(),
            sources: Vec::new(),
        }
    }

    /// The case that gave the submission its verdict, unless that is AC.
    pub fn deciding_case(&self) -> Option<&CaseResult> {
        let verdict = self.verdict.filter(|verdict| *verdict != Verdict::Ac)?;
        self.cases.iter().find(|case| case.verdict == verdict)
    }

    /// The cases whose TLE may be due to a slow spell of the machine.
    pub fn cases_near_limit(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.near_limit)
    }

    pub fn outcome(&self) -> Outcome {
        match (self.verdict, self.status) {
            (Some(verdict), _) => Outcome::Verdict(verdict),
            (None, Status::Missing) => Outcome::Missing,
            (None, Status::Refused) => Outcome::Refused,
            (None, Status::Graded) => Outcome::Stopped,
        }
    }

    /// `None` unless every case that ran has a value.
    pub fn mean_objective(&self) -> Option<f64> {
        let tried = self.cases.iter().filter(|case| case.verdict != Verdict::Skip);
        super::by_case::mean_of_all(tried.map(|case| case.objective))
    }

    /// The number of cases on which it beat the best known value, with any seed.
    pub fn records(&self) -> usize {
        let records = self.cases.iter().filter(|case| case.record);
        std::collections::HashSet::<&str>::from_iter(records.map(CaseResult::name_without_seed))
            .len()
    }

    pub fn slowest_ms(&self) -> f64 {
        self.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max)
    }

    pub fn peak_kib(&self) -> u64 {
        self.cases.iter().map(|case| case.memory_kib).max().unwrap_or(0)
    }
}
