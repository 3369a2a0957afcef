//! Plain types that every other module shares.

pub mod assignment;
pub mod by_case;
mod cancel;
pub mod class;
mod course;
mod effects;
mod error;
mod event;
pub mod grading;
mod input;
mod language;
mod limits;
pub mod names;
mod objective;
pub mod paths;
mod problem;
pub mod report;
mod result;
mod rust;
pub mod similarity;
pub mod text;
pub mod time;
mod variant;
mod verdict;

pub use assignment::{Assignment, Reveal};
pub use cancel::Cancel;
pub use course::{BuildMode, Choice, Course, Submission};
pub use effects::{AnswerFile, Effects, WantedExit};
pub use error::{Context, Error, Result};
pub use event::Event;
pub use input::{Allow, CaseInput, GivenFiles, Io};
pub use language::{CrateSpec, Language, Languages};
pub use limits::{GIB, Isolation, KIB, Limits, MIB, Stop, is_near_limit};
pub use objective::{Goal, Objective};
pub use problem::{
    Case, Checker, CheckerProgram, Compare, Comparison, Data, Expectation, FileRole, Group,
    Problem, Protocol, Scoring, Tolerance,
};
pub use report::{CaseInfo, LanguageInfo, ProblemInfo, REPORT_FORMAT, Report, Shard};
pub use result::{
    CaseResult, Detail, Diff, DiffLine, GroupResult, MAX_DETAILED, Side, SourceFile, Status,
    SubmissionResult,
};
pub use rust::{CaseKind, Lint, LintTool, Profile, RustRules, TestFile, TestSelection};
pub use variant::{CargoBuild, HostBuild, Variant, VariantProgram};
pub use verdict::{Outcome, Verdict};
