//! What a problem asks of Rust submissions: its rules, its tests and its lints.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::{CrateSpec, Error, Language};

/// The `[rust]` table of a problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RustRules {
    /// What tests call the student's library. The default is the problem's id.
    pub crate_name: Option<String>,
    pub profile: Option<Profile>,
    pub forbid: Vec<String>,
    pub edition: Option<String>,
    pub crates: BTreeMap<String, CrateSpec>,
    pub dev_crates: BTreeMap<String, CrateSpec>,
    /// If there are any, only these paths of the starter are taken from the student.
    pub editable: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Profile {
    Test,
    Release,
}

impl RustRules {
    pub fn forbids_unsafe_code(&self) -> bool {
        self.forbid.iter().any(|lint| lint.replace('-', "_") == "unsafe_code")
    }

    /// The course's Rust, with this problem's edition and crates.
    pub fn apply_to(&self, language: &Language) -> Language {
        let mut own = language.clone();
        if own.name == "rust" {
            own.edition = self.edition.clone().unwrap_or(own.edition);
            own.crates.extend(self.crates.clone());
            own.dev_crates = self.dev_crates.clone();
        }
        own
    }
}

/// What a case judges.
#[derive(Clone, Debug, Default, Serialize)]
pub enum CaseKind {
    /// A run of the submission's program.
    #[default]
    Program,
    /// One `#[test]`, by its path within the file.
    Test(Arc<TestFile>, String),
    /// Stands for the tests of a file until they are listed. It is a judge error if it is run.
    Unlisted(Arc<TestSelection>),
    OwnTests,
    Lint(Arc<Lint>),
}

impl CaseKind {
    pub fn is_program(&self) -> bool {
        matches!(self, CaseKind::Program)
    }

    pub fn test_file(&self) -> Option<&Arc<TestFile>> {
        match self {
            CaseKind::Test(file, _) => Some(file),
            CaseKind::Unlisted(selection) => Some(&selection.file),
            CaseKind::Program | CaseKind::OwnTests | CaseKind::Lint(_) => None,
        }
    }

    /// The files of the course that it is made from.
    pub fn files(&self) -> &[PathBuf] {
        match self {
            CaseKind::Lint(lint) => lint.config_path.as_slice(),
            other => other.test_file().map_or(&[], |file| &file.paths),
        }
    }
}

/// A file of tests, with its modules and what they include.
#[derive(Debug, Serialize)]
pub struct TestFile {
    /// Where each of `files` is in the course. The root is the first.
    #[serde(skip)]
    pub paths: Vec<PathBuf>,
    /// By their path below the folder that holds them all.
    #[serde(skip)]
    pub files: BTreeMap<String, Vec<u8>>,
    /// The text of each function with an attribute, by its path. It is safe to show.
    #[serde(skip)]
    pub functions: BTreeMap<String, String>,
    /// Stands for `files` in keys.
    pub digest: [u8; 32],
    pub root: String,
    /// The root holds only modules, as in `mod tests { use super::*; … }`.
    pub is_wrapped: bool,
    /// The module of the submission that it is a child of. `None` for an integration test.
    pub inside: Option<Vec<String>>,
}

impl TestFile {
    /// A test that a macro makes has none.
    pub fn source_of(&self, test: &str) -> Option<&String> {
        self.functions.get(&test.replace("r#", ""))
    }

    /// What follows the root's text under `inside`. A wrapped file means the student's module by `super`.
    pub fn ending(&self) -> &'static str {
        if self.is_wrapped { "\n#[allow(unused_imports)]\nuse super::*;\n" } else { "" }
    }

    pub fn mentions(&self, words: &str) -> bool {
        self.files.values().any(|text| memchr::memmem::find(text, words.as_bytes()).is_some())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct TestSelection {
    pub file: Arc<TestFile>,
    /// Globs. With none, every test is taken.
    pub filters: Vec<String>,
    pub include_ignored: bool,
    /// Why the tests could not be listed.
    #[serde(skip)]
    pub failure: Option<String>,
}

impl TestSelection {
    /// The error for whatever needs its tests.
    pub fn error(&self) -> Error {
        Error::Judge(self.failure.clone().unwrap_or("the tests were not listed".to_owned()))
    }
}

#[derive(Debug, Serialize)]
pub struct Lint {
    pub tool: LintTool,
    pub deny: Vec<String>,
    /// The text of the course's clippy.toml or rustfmt.toml.
    pub config: String,
    #[serde(skip)]
    pub config_path: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum LintTool {
    Clippy,
    Rustfmt,
}

impl LintTool {
    pub fn name(self) -> &'static str {
        match self {
            LintTool::Clippy => "clippy",
            LintTool::Rustfmt => "rustfmt",
        }
    }
}
