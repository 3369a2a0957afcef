//! A validated problem. Its paths are absolute.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::grading::GradingStep;
use super::{
    Allow, CaseInput, CaseKind, Effects, Io, Limits, Objective, RustRules, TestFile, Variant,
    Verdict, text,
};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub spec: PathBuf,
    pub title: String,
    pub statement: Option<PathBuf>,
    pub aliases: Vec<String>,
    /// The names of the languages that solutions may use. Empty allows all.
    pub languages: Vec<String>,
    pub limits: Limits,
    pub io: Io,
    pub allow: Allow,
    pub points: f64,
    /// Case data and output are taken byte for byte.
    pub binary: bool,
    pub reference: Option<PathBuf>,
    pub validators: Vec<PathBuf>,
    pub generator: Option<PathBuf>,
    pub include: Option<PathBuf>,
    pub starter: Option<PathBuf>,
    pub rust: RustRules,
    pub checker: Arc<Checker>,
    pub objective: Option<Objective>,
    /// Each run of a program is a case of its own, for each of these.
    pub seeds: Vec<u64>,
    /// If this is false, no result is cached.
    pub repeatable: bool,
    /// Its programs were named by flags. They are a contestant's own, and follow fewer rules.
    pub is_informal: bool,
    /// Its cases are sample files that were found without a spec.
    pub has_found_samples: bool,
    pub variants: Vec<Arc<Variant>>,
    pub cases: Vec<Case>,
    /// The folders that `dir` and `files` keys name.
    pub case_folders: Vec<PathBuf>,
    /// The `NAME.args` files that cases were read from.
    pub argument_files: Vec<PathBuf>,
    /// A `NAME.args` or `NAME.files` of each `dir` that has no `sidecars` key.
    pub unused_sidecars: Vec<PathBuf>,
    pub groups: Vec<Group>,
    /// If there are any, the last gives the score, and there are no groups.
    pub grading: Vec<GradingStep>,
    /// The time limit was measured on a contest's own machine.
    pub has_jury_time_limit: bool,
    /// By the name of the entry in `submissions/<id>/`, or of the variant.
    pub expectations: BTreeMap<String, Expectation>,
    /// Errors for `[expect]` keys that match no submission. Only commands that use `[expect]`
    /// report them.
    pub expect_errors: Vec<String>,
    /// Errors for variants that cannot be built here. Only commands that use variants report them.
    pub variant_errors: Vec<String>,
}

impl Problem {
    /// A problem with no cases, as a spec with no keys would give it.
    pub fn blank(id: &str, spec: &Path, limits: Limits) -> Problem {
        let (id, title, spec) = (id.to_owned(), id.to_owned(), spec.to_owned());
        Problem { id, title, spec, limits, points: 100.0, repeatable: true, ..Problem::default() }
    }

    /// Whether `name` is its id or an alias. Letter case is ignored, and `_` equals `-`.
    pub fn has_name(&self, name: &str) -> bool {
        let fold = |name: &str| name.to_lowercase().replace('_', "-");
        let name = fold(name);
        std::iter::once(&self.id).chain(&self.aliases).any(|own| fold(own) == name)
    }

    pub fn allows(&self, language: &str) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|allowed| allowed == language)
    }

    /// What a submission must get if `[expect]` does not name it.
    pub fn default_expectation(&self) -> Expectation {
        match self.objective {
            Some(_) => Expectation { verdicts: vec![Verdict::Ac, Verdict::Pa], score: None },
            None => Expectation::accepted(),
        }
    }

    /// The cases with their indices. One that runs with several seeds is given only with the first.
    pub fn cases_without_repeats(&self) -> impl Iterator<Item = (usize, &Case)> {
        let is_first =
            |case: &Case| case.input.seed.is_none_or(|it| self.seeds.first() == Some(&it));
        self.cases.iter().enumerate().filter(move |(_, case)| is_first(case))
    }

    pub fn best_file(&self) -> Option<&Path> {
        self.objective.as_ref()?.best_file.as_deref()
    }

    pub fn best_known(&self, case: &Case) -> Option<f64> {
        self.objective.as_ref()?.best.get(case.name_without_seed()).copied()
    }

    /// The case of this name, or else those whose name ends in it after a `/` or a `::`. A name
    /// without a seed means all its seeds.
    pub fn cases_named(&self, name: &str) -> Vec<usize> {
        let is_a_file_name = self.has_found_samples && self.cases.iter().all(|it| it.name != name);
        let name = if is_a_file_name { text::without_input_extension(name) } else { name };
        let names = |case: usize| [&*self.cases[case].name, self.cases[case].name_without_seed()];
        let exact = Vec::from_iter((0..self.cases.len()).filter(|it| names(*it).contains(&name)));
        if !exact.is_empty() {
            return exact;
        }
        let suffixes = [format!("/{name}"), format!("::{name}")];
        let fits = |case: &usize| {
            names(*case).iter().any(|own| suffixes.iter().any(|it| own.ends_with(it)))
        };
        let found: Vec<usize> = (0..self.cases.len()).filter(fits).collect();
        // Any name may be that of a test in a file that could not be listed.
        let is_unlisted = |case: &usize| matches!(self.cases[*case].kind, CaseKind::Unlisted(_));
        if found.is_empty() { (0..self.cases.len()).filter(is_unlisted).collect() } else { found }
    }

    /// Whether a submission is built as a crate, for tests or lints.
    pub fn has_rust_cases(&self) -> bool {
        self.cases.iter().any(|case| !case.kind.is_program())
    }

    /// False if every case is a test or a lint.
    pub fn has_runs(&self) -> bool {
        !self.has_rust_cases() || self.cases.iter().any(|case| case.kind.is_program())
    }

    pub fn has_integration_tests(&self) -> bool {
        self.cases.iter().any(|case| case.kind.test_file().is_some_and(|it| it.inside.is_none()))
    }

    /// What tests call the student's library.
    pub fn crate_name(&self) -> String {
        let name = self.rust.crate_name.as_ref().unwrap_or(&self.id);
        let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if name.starts_with(|letter: char| letter.is_ascii_digit()) {
            format!("_{name}")
        } else {
            name
        }
    }

    /// Replaces the cases, and gives each group its own.
    pub fn set_cases(&mut self, cases: Vec<Case>) {
        self.groups.iter_mut().for_each(|group| group.cases.clear());
        for (index, case) in cases.iter().enumerate() {
            case.groups.iter().for_each(|group| self.groups[*group].cases.push(index));
        }
        self.cases = cases;
    }

    /// Whether the generator or the reference must run to make this case.
    pub fn needs_a_program_for(&self, case: &Case) -> bool {
        case.is_generated() || case.lacks_an_answer() && self.reference.is_some()
    }

    pub fn is_interactive(&self) -> bool {
        self.checker.is_interactive()
    }

    /// The reference, if it can supply answers. It cannot for an interactive problem.
    pub fn answering_reference(&self) -> Option<&Path> {
        self.reference.as_deref().filter(|_| !self.is_interactive())
    }

    /// Every file and folder that the spec names, each once for each role that it has.
    pub fn files(&self) -> BTreeSet<(FileRole, &Path)> {
        let single = [
            (FileRole::Statement, &self.statement),
            (FileRole::Reference, &self.reference),
            (FileRole::Generator, &self.generator),
            (FileRole::Include, &self.include),
            (FileRole::Starter, &self.starter),
        ];
        let single = single.into_iter().filter_map(|(role, path)| Some((role, path.as_deref()?)));
        let validators = self.validators.iter().map(|path| (FileRole::Validator, path.as_path()));
        let checkers = self.cases.iter().map(|case| &case.checker).chain([&self.checker]);
        let checkers =
            checkers.filter_map(|checker| checker.program()).flat_map(CheckerProgram::paths);
        let graders = self.grading.iter().filter_map(|step| step.program.as_deref());
        let checkers = checkers.map(|path| (FileRole::Checker, path));
        let checkers = checkers.chain(graders.map(|path| (FileRole::Grader, path)));
        let arguments = self.argument_files.iter().map(PathBuf::as_path);
        let data = self.cases.iter().flat_map(Case::files).chain(arguments);
        let data = data.map(|path| (FileRole::CaseData, path));
        let best =
            self.best_file().filter(|path| path.exists()).map(|path| (FileRole::CaseData, path));
        single.chain(validators).chain(checkers).chain(data).chain(best).collect()
    }

    /// Those of `files` that are built and run.
    pub fn programs(&self) -> Vec<(FileRole, &Path)> {
        self.files().into_iter().filter(|(role, _)| role.is_program()).collect()
    }
}

/// What a file or a folder is to its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileRole {
    Checker,
    Grader,
    Validator,
    Generator,
    Reference,
    Include,
    Starter,
    Statement,
    /// An input, an answer, a test, the best known values, or a file that a case gives or expects.
    CaseData,
}

impl FileRole {
    fn is_program(self) -> bool {
        match self {
            Self::Checker | Self::Grader | Self::Validator | Self::Generator | Self::Reference => {
                true
            }
            Self::Include | Self::Starter | Self::Statement | Self::CaseData => false,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Validator => "validator",
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Grader => "grader",
            Self::Include => "include",
            Self::Starter => "starter",
            Self::Statement => "statement",
            Self::CaseData => "case",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub sample: bool,
    pub kind: CaseKind,
    pub input: CaseInput<Data>,
    /// `None` if the reference supplies it, or a checker program needs none.
    pub answer: Option<Data>,
    pub effects: Effects<Data>,
    /// Indices into `Problem::groups`.
    pub groups: Vec<usize>,
    /// The problem's, unless the case has one of its own.
    pub checker: Arc<Checker>,
    pub validator_args: Vec<String>,
}

impl Case {
    pub fn name_without_seed(&self) -> &str {
        text::without_seed(&self.name, self.input.seed)
    }

    /// Whether it runs the program, and the spec gives no answer for that.
    pub fn lacks_an_answer(&self) -> bool {
        self.kind.is_program() && self.answer.is_none()
    }

    /// The case for one test of the file that this case stands for.
    pub fn for_test(&self, file: &Arc<TestFile>, path: &str) -> Case {
        let name = text::one_line(&format!("{}::{path}", self.name));
        Case { name, kind: CaseKind::Test(Arc::clone(file), path.to_owned()), ..self.clone() }
    }

    pub fn is_generated(&self) -> bool {
        self.input.data().any(|data| matches!(data, Data::Generated { .. }))
    }

    /// The files that hold its data.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let all = self.input.data().chain(&self.answer).chain(self.effects.data());
        let data = all.filter_map(|data| match data {
            Data::File(path) | Data::ExactFile(path) => Some(path.as_path()),
            Data::Inline(_) | Data::Generated { .. } => None,
        });
        data.chain(self.kind.files().iter().map(PathBuf::as_path))
    }
}

#[derive(Clone, Debug)]
pub enum Data {
    Inline(Arc<str>),
    File(PathBuf),
    /// Taken byte for byte, even if the problem is not binary.
    ExactFile(PathBuf),
    Generated {
        seed: u64,
        size: u32,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Every group that must earn full marks first, directly or through another.
    pub requires: Vec<usize>,
    /// Indices into `Problem::cases`.
    pub cases: Vec<usize>,
    /// The groups that require it need only that no case of it fails.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial_is_enough: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Scoring {
    Min,
    Mean,
}

#[derive(Clone, Debug, Serialize)]
pub enum Checker {
    Compare(Comparison),
    Program(CheckerProgram),
}

impl Default for Checker {
    fn default() -> Self {
        Checker::Compare(Comparison::default())
    }
}

impl Checker {
    pub fn program(&self) -> Option<&CheckerProgram> {
        match self {
            Checker::Program(program) => Some(program),
            Checker::Compare(_) => None,
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.program().is_some_and(|program| program.interactive)
    }

    /// Whether it can judge one output with no program at hand.
    pub fn judges_an_output(&self) -> bool {
        self.program().is_none_or(|program| !program.interactive && program.passes.is_none())
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Comparison {
    pub by: Compare,
    pub ignore_case: bool,
    /// Numbers are compared as numbers. Never set with `Compare::Lines`.
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Compare {
    #[default]
    Lines,
    Tokens,
    Exact,
    Json,
}

/// A number is accepted if it is within either tolerance.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub fn accepts(self, expected: f64, got: f64) -> bool {
        let error = (expected - got).abs();
        error <= self.absolute || error <= self.relative * expected.abs()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct CheckerProgram {
    /// Not serialised: keys use the program's contents, not its path.
    #[serde(skip)]
    pub path: PathBuf,
    pub args: Vec<String>,
    pub protocol: Protocol,
    pub interactive: bool,
    /// CPU time.
    pub time_limit: std::time::Duration,
    /// The exit codes that reject an output. Only `Protocol::ExitCode` has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reject: Vec<i32>,
    /// How often the checker may have the solution run on one case, if that is more than once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passes: Option<u16>,
    /// A checker that judges what a testlib interactor wrote.
    #[serde(skip)]
    pub then: Option<PathBuf>,
}

impl CheckerProgram {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&*self.path).chain(self.then.as_deref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Protocol {
    Kattis,
    Testlib,
    ExitCode,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// Empty when only the score matters.
    pub verdicts: Vec<Verdict>,
    /// The lowest and the highest score, in points.
    pub score: Option<(f64, f64)>,
}

impl Expectation {
    pub fn accepted() -> Self {
        Expectation { verdicts: vec![Verdict::Ac], score: None }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let codes: Vec<&str> = self.verdicts.iter().map(|verdict| verdict.code()).collect();
        formatter.write_str(&codes.join(" or "))?;
        let joint = if codes.is_empty() { "" } else { " with " };
        match self.score {
            Some((low, high)) if low == high => write!(formatter, "{joint}{low} points"),
            Some((low, high)) => write!(formatter, "{joint}{low} to {high} points"),
            None => Ok(()),
        }
    }
}
