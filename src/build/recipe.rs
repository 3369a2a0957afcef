//! The files and the commands that build a program. They are decided before anything is compiled.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Rejection;
use super::doubts::Doubts;
use super::rust_crate::{RustCrate, TestBuild};
use super::toolchain::{Toolchain, fill};
use super::tree::Tree;
use crate::cache::Key;
use crate::model::{SourceFile, Variant, text};

/// The built program's file. The name is hidden, so that it cannot clash with a submission's file.
pub(super) const BINARY: &str = ".program";

#[derive(Clone)]
pub struct Recipe {
    /// Covers everything that could change the program.
    pub key: Key,
    pub toolchain: Arc<Toolchain>,
    pub notes: Vec<String>,
    /// The submission's own sources, for reports.
    pub shown: Vec<SourceFile>,
    pub doubts: Doubts,
    /// It changes how the program is run, and so is no part of `key`.
    pub variant: Option<Arc<Variant>>,
    pub(super) files: Tree,
    /// The source that the build starts from.
    pub(super) entry: String,
    /// The file that an interpreter is given.
    pub(super) start: String,
    /// The sources in which a Java `main` is looked for, the preferred one first.
    pub(super) main_sources: Vec<String>,
    /// Ways to build it. The first that succeeds counts, and otherwise the errors of the first.
    pub(super) attempts: Vec<Vec<Step>>,
    /// Set if it is already known that it cannot be built.
    pub(super) rejection: Option<Rejection>,
    /// What its steps may read, apart from the toolchain.
    pub(super) readable: Vec<PathBuf>,
    /// Each file's name while it is built, and its own.
    pub(super) renamed: Vec<(String, String)>,
    pub(super) product: Product,
    /// Set if the problem has tests or lints.
    pub(super) rust_crate: Option<Arc<RustCrate>>,
}

/// What a recipe makes.
#[derive(Clone)]
pub enum Product {
    Program,
    /// Files for later builds. Nothing in it is run.
    Library,
    Tests(Arc<TestBuild>),
    /// Binaries that were built outside the sandbox.
    Prebuilt(Arc<Tree>),
}

/// One command of a build.
#[derive(Clone)]
pub struct Step {
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Variables whose value is a path among the files. It is made absolute when the step runs.
    pub path_env: Vec<(String, String)>,
}

impl Step {
    pub fn of(argv: Vec<String>) -> Step {
        Step { argv, env: Vec::new(), path_env: Vec::new() }
    }
}

impl Recipe {
    /// The same recipe, with more arguments for the compiler in each step.
    pub fn with_flags(&self, flags: &[impl AsRef<str>]) -> Recipe {
        let flags: Vec<&str> = flags.iter().map(AsRef::as_ref).collect();
        let mut recipe = Recipe { key: Key::of(&(self.key, &flags)), ..self.clone() };
        for step in recipe.attempts.iter_mut().flatten() {
            step.argv.extend(flags.iter().map(|flag| flag.to_string()));
        }
        recipe
    }

    /// Puts the student's own file names back into what a compiler or a program printed.
    pub fn restore_names(&self, text: &mut String) {
        let printed = self.renamed.iter().filter(|(staged, _)| text.contains(staged));
        for (staged, own) in printed.collect::<Vec<_>>() {
            *text = text.replace(staged, &text::one_line(own));
        }
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|name| self.toolchain.language.owns(Path::new(name)))
    }

    /// The course's build command, filled in.
    pub(super) fn command(
        &self,
        source: &str,
        sources: &[String],
        output: &str,
        edition: &str,
    ) -> Vec<String> {
        // A name such as `-o.c` must not be taken for an option.
        let argument = |name: &str| {
            if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
        };
        let sources: Vec<String> = sources.iter().map(|name| argument(name)).collect();
        let (source, output) = (argument(source), format!("./{output}"));
        let values =
            [("source", &*source), ("binary", &output), ("dir", "."), ("edition", edition)];
        fill(&self.toolchain.language.build, &values, &sources)
    }
}
