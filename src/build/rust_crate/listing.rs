//! Lists the tests of a file, by building them with the reference.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::test_recipe::runs_binaries;
use super::{TestBuild, TestMode};
use crate::build::harness::Harness;
use crate::build::recipe::Product;
use crate::build::staged_sources::StagedSources;
use crate::build::submitted::Submitted;
use crate::build::tree::Tree;
use crate::build::{BuildResult, Builder, Program, Recipe, Toolchain};
use crate::cache::Key;
use crate::model::{Context, Error, MIB, Problem, Result, TestFile};
use crate::sandbox::{Role, RunInput, Sandbox};

#[derive(Clone, Serialize, Deserialize)]
pub struct ListedTest {
    pub path: String,
    pub is_ignored: bool,
}

impl Builder {
    /// The tests in the order of their source.
    pub fn list_tests(
        &self,
        reference: &Recipe,
        file: &TestFile,
        problem: &Problem,
    ) -> Result<Vec<ListedTest>> {
        let list = |sandbox: &mut Sandbox| {
            // No submission can start before this is over, so the two builds run side by side.
            let (program, need_no_submission) = std::thread::scope(|scope| {
                let with_nothing = scope.spawn(|| {
                    let mut own = Sandbox::new(&self.host, Role::Tool);
                    self.need_no_submission(reference, file, problem, &mut own)
                });
                let program = self.whole_tests(reference, file, sandbox);
                (program, with_nothing.join().unwrap_or_else(|panic| Err(Error::of_panic(&*panic))))
            });
            let program = program?.map_err(|cause| {
                Error::Judge(format!("they do not build with the reference: {cause}"))
            })?;
            let command =
                program.as_tool(&program.test_args(TestMode::List), Duration::from_secs(30));
            let measured = sandbox.run(&command, RunInput::default())?;
            if !measured.succeeded() {
                return Err(Error::Judge(format!("listing them ended with {}", measured.status)));
            }
            let mut printed = String::new();
            sandbox
                .output()
                .take(64 * MIB)
                .read_to_string(&mut printed)
                .or_judge("cannot read their list")?;
            if !printed.is_empty() && need_no_submission? {
                let remedy =
                    "they must use the student's code, so move any solution out of their file";
                return Err(Error::Judge(format!(
                    "they also build with an empty submission; {remedy}"
                )));
            }
            Ok(read_list(&printed))
        };
        self.ask_once(&reference.toolchain, Key::of(&("tests", reference.key, file)), list, |_| {
            true
        })
    }

    /// The recipe for one Rust file with this text.
    pub fn recipe_of_text(
        &self,
        toolchain: &Arc<Toolchain>,
        text: &str,
        problem: Option<&Problem>,
    ) -> Result<Recipe> {
        let submitted = Submitted {
            files: Tree::from([("lib.rs".to_owned(), text.into())]),
            ..Submitted::default()
        };
        let staged = StagedSources::of_file(submitted, &toolchain.language, Harness::default());
        self.compose(Arc::clone(toolchain), staged, problem)
    }

    /// Builds the tests, and removes none that does not compile.
    fn whole_tests(
        &self,
        recipe: &Recipe,
        file: &TestFile,
        sandbox: &mut Sandbox,
    ) -> BuildResult<Arc<Program>> {
        // This comes first, so that one of two callers builds it while the other runs the self-test.
        self.runner(recipe, sandbox)?;
        let tests = match self.build(&recipe.first_build(), sandbox)? {
            Ok(library) => self.test_recipe(recipe, &library, file, sandbox)?,
            Err(rejection) => Err(rejection),
        };
        let mut tests = match tests {
            Ok(tests) => tests,
            Err(rejection) => return Ok(Err(rejection)),
        };
        if let Product::Tests(build) = &tests.product {
            let whole = TestBuild { prunable_root: None, ..TestBuild::clone(build) };
            (tests.key, tests.product) =
                (Key::of(&(tests.key, "whole")), Product::Tests(Arc::new(whole)));
        }
        self.build(&tests, sandbox)
    }

    /// Whether every student would get the same marks, as when the file holds the solution too.
    fn need_no_submission(
        &self,
        reference: &Recipe,
        file: &TestFile,
        problem: &Problem,
        sandbox: &mut Sandbox,
    ) -> Result<bool> {
        if runs_binaries(|words| file.mentions(words)) {
            return Ok(false);
        }
        let modules = file.inside.iter().flatten().rev();
        let source =
            modules.fold(String::new(), |inner, name| format!("pub mod r#{name} {{ {inner} }}"));
        let empty = self.recipe_of_text(&reference.toolchain, &source, Some(problem))?;
        Ok(self.whole_tests(&empty, file, sandbox)?.is_ok())
    }
}

fn read_list(printed: &str) -> Vec<ListedTest> {
    let row = |line: &str| {
        let [path, ignored, line, file] = line.splitn(4, '\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        let test = ListedTest { path: path.to_owned(), is_ignored: ignored == "true" };
        Some(((file.to_owned(), line.parse::<u64>().ok()?), test))
    };
    let mut rows: Vec<_> = printed.lines().filter_map(row).collect();
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows.into_iter().map(|(_, test)| test).collect()
}
