//! The keys of `problems/<id>.toml` and `gavel.toml`, as they are read and written.
//!
//! The doc comments become the descriptions in the published JSON Schemas.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assignment_syntax::AssignmentTable;
use super::solver_syntax::{ObjectiveTable, Seeds, StopTable, VariantTable};
use super::values::{Amount, ExitCode, Located, Names, Quantity, Right, Size, Time, Word};
use crate::model::{Compare, LintTool, Profile, Protocol, Scoring};

/// A gavel problem. Paths are relative to this file.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemFile {
    /// The version of this format: 1.
    pub format: Option<u32>,
    /// The default is the id.
    pub title: Option<String>,
    /// A Markdown file.
    pub statement: Option<Located<String>>,
    /// Other names that a student's file may have.
    pub aliases: Option<Located<Names>>,
    /// The languages that solutions may use. The default is all.
    pub languages: Option<Located<Names>>,
    /// CPU time, summed over threads. The default is 2 s.
    pub time_limit: Option<Time>,
    /// The time limit comes from a contest's machine, so `grade` says if this one is slower.
    #[serde(default)]
    pub jury_time_limit: bool,
    /// The default is 256 MiB.
    pub memory_limit: Option<Located<Size>>,
    /// The default is 64 MiB.
    pub output_limit: Option<Located<Size>>,
    /// The default is 100 or, with groups, their sum.
    pub points: Option<Located<Quantity>>,
    /// Take case data and output byte for byte.
    #[serde(default)]
    pub binary: bool,
    /// A right solution. It supplies missing answers.
    pub reference: Option<Located<String>>,
    /// Programs that read an input and exit 42 if it is valid.
    pub validator: Option<Located<Names>>,
    /// A program, run as `gen SEED SIZE`, that prints an input.
    pub generator: Option<Located<String>>,
    /// A folder of files that are laid over each submission.
    pub include: Option<Located<String>>,
    /// A file or a folder that the handout gives to students.
    pub starter: Option<Located<String>>,
    /// Files and folders that are copied into the working folder of every case.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub files: Option<FilesTable>,
    /// What solutions may do beyond the usual. It needs the layer `namespaces`.
    #[serde(default)]
    pub allow: Vec<Word<Right>>,
    /// Each case runs once for each seed, as NAME@SEED. A number N means the seeds from 1 to N.
    pub seeds: Option<Located<Seeds>>,
    /// Sends SIGTERM by the wall clock, to a solver that can stop at any time.
    pub stop: Option<Located<StopTable>>,
    /// With `false`, no result is cached. `stop` implies that.
    pub repeatable: Option<Located<bool>>,
    pub io: Option<Located<IoTable>>,
    pub rust: Option<RustTable>,
    pub checker: Option<Located<CheckerTable>>,
    pub objective: Option<Located<ObjectiveTable>>,
    #[serde(default)]
    pub group: Vec<GroupTable>,
    #[serde(default)]
    pub case: Vec<Located<CaseTable>>,
    #[serde(default)]
    pub grading: Vec<GradingTable>,
    #[serde(default)]
    pub variant: Vec<Located<VariantTable>>,
    /// By the name of a variant or of an entry in `submissions/<id>/`, or a glob. The default is
    /// AC, and with an objective AC or PA.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, ExpectValue>")]
    pub expect: BTreeMap<Located<String>, Located<ExpectValue>>,
}

/// From a name in the working folder to a path.
pub type FilesTable = BTreeMap<Located<String>, Located<String>>;

/// Files in the working folder that take the place of stdin and stdout.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IoTable {
    /// The input is this file, and stdin is empty.
    pub input: Option<Located<String>>,
    /// This file is judged, and stdout is not.
    pub output: Option<Located<String>>,
}

/// Rules for Rust in this problem, over the course's `[languages.rust]`.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RustTable {
    /// What tests call the student's library. The default is the problem's id.
    #[serde(rename = "crate")]
    pub crate_name: Option<Located<String>>,
    /// The default is "test" for tests, and "release" for other cases.
    pub profile: Option<Word<Profile>>,
    /// Lints of rustc, such as "unsafe_code". A submission that breaks one is CE.
    pub forbid: Option<Located<Names>>,
    /// The default is that of the starter's or the reference's Cargo.toml, or else the course's.
    pub edition: Option<Located<Amount>>,
    /// More crates that submissions may use.
    pub crates: Option<BTreeMap<String, CrateValue>>,
    /// Crates that only tests may use.
    pub dev_crates: Option<BTreeMap<String, CrateValue>>,
    /// Only these files come from the student. The rest is the starter's.
    pub editable: Option<Located<Names>>,
}

/// Either a comparison or a program.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckerTable {
    /// The default is "lines", or "tokens" with a tolerance.
    pub compare: Option<Located<Word<Compare>>>,
    /// For ASCII letters.
    pub ignore_case: Option<Located<bool>>,
    /// Sets both the absolute and the relative tolerance.
    pub float_tolerance: Option<Located<Quantity>>,
    /// A number may differ from the answer by this much.
    pub float_absolute_tolerance: Option<Located<Quantity>>,
    /// A number may differ from the answer by this share of it.
    pub float_relative_tolerance: Option<Located<Quantity>>,
    /// A source file or a folder.
    pub program: Option<Located<String>>,
    /// Arguments to add for the program. Under "exit-code" these are all, and may have {input},
    /// {output}, {answer} and {feedback}.
    pub args: Option<Located<Vec<String>>>,
    /// The default is "kattis".
    pub protocol: Option<Located<Word<Protocol>>>,
    /// Under "exit-code": the codes that reject an output. The default is [1].
    pub reject: Option<Located<Vec<i32>>>,
    /// The program talks to the solution while that runs.
    pub interactive: Option<Located<bool>>,
    /// Under "kattis": how often the solution may run on one case. The program asks for another run
    /// by writing its input to nextpass.in.
    pub passes: Option<Located<u16>>,
    /// For a testlib interactor: a checker that then judges the file that the interactor wrote.
    pub then: Option<Located<String>>,
    /// The program's CPU time for one case. The default is 10 s.
    pub time_limit: Option<Located<Time>>,
}

/// One case, or with `dir`, `inputs` or `tests` many.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    /// Unique. The default is its position, from 1.
    pub name: Option<Located<String>>,
    /// Public. Every other case is hidden from students.
    #[serde(default)]
    pub sample: bool,
    /// The input, as text.
    pub input: Option<Located<String>>,
    /// The file that holds the input.
    pub input_file: Option<Located<String>>,
    /// Has the problem's generator make the input.
    pub generate: Option<Located<GenerateTable>>,
    /// The answer, as text. It is optional with a reference or a checker program.
    pub answer: Option<Located<String>>,
    /// The file that holds the answer.
    pub answer_file: Option<Located<String>>,
    /// Every `*.in` below this folder, with its `.ans` or `.out`.
    pub dir: Option<Located<String>>,
    /// A glob. Each file that it matches is an input.
    pub inputs: Option<Located<String>>,
    /// With `inputs`: the path of each answer, in which {name} is the case's name.
    pub answers: Option<Located<String>>,
    /// With `dir`: NAME.args and NAME.files/ belong to NAME.in.
    pub sidecars: Option<Located<bool>>,
    /// The program's arguments.
    pub args: Option<Located<Vec<String>>>,
    /// Files and folders that are copied into the working folder.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub files: Option<FilesTable>,
    /// The files that the program must leave in its working folder, each with its answer.
    #[schemars(with = "Option<BTreeMap<String, AnswerFileValue>>")]
    pub answer_files: Option<BTreeMap<Located<String>, Located<AnswerFileValue>>>,
    /// The default is 0.
    pub exit_code: Option<Located<ExitCode>>,
    /// A Rust file. Each `#[test]` in it is a case.
    pub tests: Option<Located<String>>,
    /// With `tests`: a glob or a list of them, on a test's path within the file.
    pub filter: Option<Located<Names>>,
    /// With `tests`: also take those with `#[ignore]`.
    pub include_ignored: Option<Located<bool>>,
    /// With `tests`: the module that they are a child of, such as "crate::list".
    pub inside: Option<Located<String>>,
    /// With `tests`: the path of each test, so that no reference is needed. A handout has it.
    pub list: Option<Located<Vec<String>>>,
    /// The submission has at least one test of its own, and all pass.
    pub own_tests: Option<Located<bool>>,
    /// The tool must find nothing in the submission.
    pub lint: Option<Located<Word<LintTool>>>,
    /// For clippy: the lints and groups that count. The default is "clippy::all".
    pub deny: Option<Located<Names>>,
    /// With `lint`: the course's clippy.toml or rustfmt.toml.
    pub config: Option<Located<String>>,
    /// A group's name, or a list. A shared case runs once.
    pub group: Option<Located<Names>>,
    /// Replaces the problem's `[checker]`.
    pub checker: Option<Located<CheckerTable>>,
    /// Given to each validator.
    #[serde(default)]
    pub validator_args: Vec<String>,
}

/// The path of an answer, which is compared as the output is, or a table with its own comparison.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "this is not an answer file; write \"after.txt\" or { file = \"after.json\", compare = \"json\" }"
)]
pub enum AnswerFileValue {
    Path(String),
    Table {
        file: String,
        compare: Option<Word<Compare>>,
        ignore_case: Option<bool>,
        float_tolerance: Option<Quantity>,
        float_absolute_tolerance: Option<Quantity>,
        float_relative_tolerance: Option<Quantity>,
    },
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GenerateTable {
    pub seed: u64,
    /// From 1 to 100.
    pub size: u32,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub name: Located<String>,
    pub points: Option<Quantity>,
    /// The default is "min": the worst case decides.
    pub scoring: Option<Word<Scoring>>,
    /// It is skipped unless these groups earn full marks.
    pub requires: Option<Located<Names>>,
    /// The groups that require this one need only that no case of it fails.
    #[serde(default)]
    pub partial_is_enough: bool,
}

/// One step of scoring, in place of groups. The last gives the problem's score.
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GradingTable {
    pub name: Located<String>,
    /// The names of cases and of earlier steps, in order.
    pub parts: Located<Vec<String>>,
    /// A Kattis grader. The default is built in.
    pub program: Option<Located<String>>,
    /// For the grader, such as "min" or "accept_if_any_accepted".
    pub args: Option<Located<Vec<String>>>,
    /// The parts after one that failed are left out.
    #[serde(default)]
    pub stop_at_failure: bool,
    /// For an accepted case with no score.txt. The default is 1.
    pub accept_score: Option<f64>,
    /// For a failed case. The default is 0.
    pub reject_score: Option<f64>,
    /// Shows it as a group with these points.
    pub points: Option<Quantity>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "this is not an expectation; write \"WA\", [\"WA\", \"RE\"] or { verdict = \"PA\", score = [50, 95] }"
)]
pub enum ExpectValue {
    Verdicts(Names),
    Table { verdict: Option<Names>, score: Option<ScoreValue> },
}

/// Points: one figure, or the lowest and the highest.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ScoreValue {
    Exactly(f64),
    Between([f64; 2]),
}

/// The settings of a gavel course.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConfigFile {
    /// The version of this format: 1.
    #[serde(rename = "format")]
    pub _format: Option<u32>,
    /// Lets variants with `cargo` or `build` be built outside the sandbox, with your rights.
    #[serde(default)]
    pub host_builds: bool,
    pub defaults: Option<DefaultsTable>,
    /// Changes to the built-in languages, and languages of your own.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, LanguageTable>")]
    pub languages: BTreeMap<Located<String>, LanguageTable>,
    /// Sets of problems with a deadline, by name.
    #[serde(default)]
    pub assignment: BTreeMap<String, AssignmentTable>,
}

/// Limits for the problems that set none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DefaultsTable {
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Located<Size>>,
    pub output_limit: Option<Located<Size>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    /// The extensions of its source files.
    pub extensions: Option<Names>,
    /// The command that builds a program.
    pub build: Option<Located<Vec<String>>>,
    /// The command that runs it.
    pub run: Option<Located<Vec<String>>>,
    /// The arguments that make the compiler or interpreter print its version.
    pub version: Option<Vec<String>>,
    /// Variables for both commands.
    pub env: Option<BTreeMap<String, String>>,
    /// More paths that both commands may read.
    pub read: Option<Vec<String>>,
    /// Words on stderr that make a failed run MLE.
    pub out_of_memory: Option<Vec<String>>,
    /// A program that prints the sum of the two numbers on its input line.
    pub self_test: Option<String>,
    /// Multiplies every time limit.
    pub time_factor: Option<Located<Quantity>>,
    /// Added to every memory limit, for a virtual machine's own needs.
    pub extra_memory: Option<Size>,
    /// CPU time. The default is 30 s.
    pub build_time_limit: Option<Time>,
    /// The default is 2 GiB.
    pub build_memory_limit: Option<Size>,
    /// Rust's edition, for submissions with no manifest.
    pub edition: Option<Located<Amount>>,
    /// The crates that Rust submissions may use.
    pub crates: Option<Located<BTreeMap<String, CrateValue>>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "this is not a crate; write \"0.5\" or { version = \"0.5\", features = [\"derive\"] }"
)]
pub enum CrateValue {
    Version(String),
    Table {
        version: String,
        #[serde(default)]
        features: Vec<String>,
        #[serde(rename = "default-features")]
        default_features: Option<bool>,
    },
}
