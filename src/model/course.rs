//! A course folder, loaded and validated.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{
    Assignment, Case, CaseKind, Error, Expectation, Languages, Limits, Problem, Result, Variant,
    text,
};

#[derive(Clone, Debug)]
pub struct Course {
    /// Absolute, with links resolved.
    pub root: PathBuf,
    pub languages: Languages,
    /// How to read sources, and names in archives, that are not UTF-8. `--encoding` sets it.
    pub encoding: &'static encoding_rs::Encoding,
    /// In natural order of their ids.
    pub problems: Vec<Problem>,
    /// In natural order of their names.
    pub assignments: Vec<Assignment>,
    /// Variants may be built outside the sandbox.
    pub host_builds: bool,
    /// What a problem gets if it sets none.
    pub limits: Limits,
    /// `root` is only the user's working folder, and holds nothing secret.
    pub is_local: bool,
}

/// One program to be graded on one problem.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// An index into `Course::problems`.
    pub problem: usize,
    /// A source file or a folder.
    pub path: PathBuf,
    pub choice: Choice,
    /// What reports call it.
    pub label: String,
    pub student: Option<String>,
    /// `None` when any verdict but JE will do.
    pub expectation: Option<Expectation>,
    /// Set if the spec names it. `path` is then the variant's.
    pub variant: Option<Arc<Variant>>,
    /// The course of an earlier revision, if it is to be built with that one's languages and harness.
    pub built_in: Option<Arc<Course>>,
    pub build_mode: BuildMode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BuildMode {
    /// As the language's settings say.
    #[default]
    Release,
    /// With overflow checks in Rust, and with the sanitizers in C and C++.
    Debug,
    /// Rust without the optimiser, for a first answer.
    Quick,
}

impl BuildMode {
    /// How many times the problem's time and memory a debug build gets.
    pub const DEBUG_FACTOR: u32 = 4;
}

/// Which program is meant, where a folder holds several. Paths are relative to that folder.
#[derive(Clone, Debug, Default)]
pub enum Choice {
    /// The one that is named for the problem, or else the only one.
    #[default]
    Any,
    /// Only one that is named for the problem.
    Named,
    /// The one that the user named, by its file or its folder.
    Given(String),
    /// The one that starts in `entry`, as found earlier, with any doubt that it is the right one.
    Found { entry: String, doubt: Option<String> },
}

impl Course {
    /// `path` is a real path.
    pub fn is_source_or_problem_file(&self, path: &Path) -> bool {
        let has_it = |problem: &Problem| problem.files().iter().any(|(_, own)| *own == path);
        self.languages.of_file(path).is_some() || self.problems.iter().any(has_it)
    }

    pub fn require_problems(&self) -> Result<()> {
        let words = "problems/ has no *.toml file; start a problem with `gavel new ID`";
        if self.problems.is_empty() { Err(Error::Usage(words.to_owned())) } else { Ok(()) }
    }

    /// The index of the problem that has this id or alias.
    pub fn find_problem(&self, name: &str) -> Option<usize> {
        let exact = self.problems.iter().position(|problem| problem.id == name);
        exact.or_else(|| self.problems.iter().position(|problem| problem.has_name(name)))
    }

    /// As `find_problem`, for a name that the user typed.
    pub fn problem_index(&self, name: &str) -> Result<usize> {
        self.find_problem(name).ok_or_else(|| {
            let ids = self.problems.iter().map(|problem| problem.id.as_str());
            Error::Usage(format!("there is no problem `{name}`; {}", text::suggest(name, ids)))
        })
    }

    pub fn assignment(&self, name: &str) -> Result<&Assignment> {
        let all = || self.assignments.iter();
        let exact = all().find(|it| it.name == name);
        exact.or_else(|| all().find(|it| it.name.eq_ignore_ascii_case(name))).ok_or_else(|| {
            let remedy = match self.assignments.is_empty() {
                true => format!("add `[assignment.{}]` to gavel.toml", text::one_line(name)),
                false => text::suggest(name, all().map(|it| it.name.as_str())),
            };
            Error::Usage(format!("there is no assignment `{}`; {remedy}", text::one_line(name)))
        })
    }

    /// Those of these problems whose tests must be listed, or whose lints must be checked. Each is there once.
    pub fn needing_a_listing(&self, problems: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let asks = |case: &Case| matches!(case.kind, CaseKind::Unlisted(_) | CaseKind::Lint(_));
        let needs =
            |problem: &Problem| problem.cases.iter().any(asks) || !problem.rust.forbid.is_empty();
        BTreeSet::from_iter(problems)
            .into_iter()
            .filter(|index| needs(&self.problems[*index]))
            .collect()
    }

    /// A path as reports show it: relative to the course if it lies inside.
    pub fn label(&self, path: &Path) -> String {
        let shown = path.strip_prefix(&self.root).unwrap_or(path);
        if path == self.root { ".".to_owned() } else { shown.display().to_string() }
    }
}
