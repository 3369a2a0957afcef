//! Compiles a crate of tests, and gives the program that results its arguments.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::prune::Pruner;
use crate::build::compile::{BuildOutcome, collect_built_files, too_large};
use crate::build::recipe::BINARY;
use crate::build::tree::{self, Tree};
use crate::build::{Builder, Program, Recipe, Rejection};
use crate::model::{Context, Error, Result, text};
use crate::sandbox::Sandbox;

/// Tests look for the binaries above the folder `deps`, where Cargo puts them.
pub const TEST_BINARY: &str = "deps/.tests";
/// The files in the working folder through which gavel and the runner talk.
pub const NONCE_FILE: &str = ".gavel-nonce";
pub const RESULT_FILE: &str = ".gavel-result";
const ERRORS_FILE: &str = ".errors.json";
/// One kind of error hides the next, and a removed helper breaks its users in another round.
const MAX_ROUNDS: usize = 12;
const MAX_FOLDER_BYTES: usize = 400;

#[derive(Clone, Default)]
pub struct TestBuild {
    /// What the name of each of our tests starts with.
    pub(super) prefix: String,
    /// The folder of the test files while they are built, with its final slash.
    pub(super) folder: String,
    /// The root of the test files, if those that do not compile may be removed.
    pub(super) prunable_root: Option<String>,
    /// The file that each binary is built as, and a name that tests know it by.
    pub(super) binaries: Vec<(String, String)>,
    /// The variables that Cargo would give the running tests.
    pub(in crate::build) env: Vec<(String, String)>,
    /// The submission's files that its own tests find in their working folder.
    pub(super) data_files: Tree,
}

pub struct BuiltTests {
    pub build: Arc<TestBuild>,
    /// The compiler's error for each test that was removed. The empty path has the first error.
    errors: BTreeMap<String, String>,
}

pub enum TestMode<'a> {
    List,
    All,
    One(&'a str),
}

/// Stands for the program's folder in `CARGO_BIN_EXE_*`, which is not known when tests are built.
pub(super) fn folder_placeholder() -> String {
    format!("{:_<MAX_FOLDER_BYTES$}", "/gavel-program-folder")
}

impl TestBuild {
    pub fn restore_names(&self, text: &str) -> String {
        if self.folder.is_empty() { text.to_owned() } else { text.replace(&self.folder, "") }
    }
}

impl Builder {
    /// The last step builds the tests. Any before it build the binaries that they run.
    pub(in crate::build) fn compile_tests(
        &self,
        recipe: &Recipe,
        build: &TestBuild,
        sandbox: &mut Sandbox,
    ) -> Result<BuildOutcome> {
        let (last, earlier) =
            recipe.attempts[0].split_last().expect("there is a step for the tests");
        let mut files = match self.run_steps(recipe, earlier, sandbox)? {
            BuildOutcome::Built(packed) => tree::unpack(&packed).unwrap_or_default(),
            rejected => return Ok(rejected),
        };
        let binary =
            |(file, name): &(String, String)| Some((name.clone(), files.get(file)?.clone()));
        let mut built: Tree = build.binaries.iter().filter_map(binary).collect();
        let (mut pruner, mut first_rejection) = (None, None);
        for round in 1.. {
            let (diagnostics, rejection) = self.diagnose(recipe, last, &files, sandbox)?;
            let Some(mut rejection) = rejection else { break };
            if let Rejection::Uncompilable { message, output, is_unfinished: false } =
                &mut rejection
            {
                (*message, *output) = (
                    "the tests do not compile with this submission".to_owned(),
                    build.restore_names(output),
                );
            }
            if rejection.is_unfinished() {
                return Ok(BuildOutcome::Rejected(rejection));
            }
            let first = first_rejection.get_or_insert(rejection);
            let root = build.prunable_root.as_ref().filter(|_| round < MAX_ROUNDS);
            let pruner = root.map(|root| pruner.get_or_insert_with(|| Pruner::new(root, &files)));
            match pruner.and_then(|pruner| pruner.remove(&diagnostics).then_some(pruner)) {
                Some(pruner) => pruner.apply(&mut files),
                None => return Ok(BuildOutcome::Rejected(first.clone())),
            }
        }
        let Some(mut left) = collect_built_files(sandbox, Some(BINARY))? else {
            return Ok(too_large());
        };
        built.extend(left.remove(BINARY).map(|program| (TEST_BINARY.to_owned(), program)));
        let mut errors = pruner.map(|pruner| pruner.errors()).unwrap_or_default();
        errors.values_mut().for_each(|error| {
            *error = text::excerpt(build.restore_names(error).as_bytes(), 60, 4 << 10)
        });
        if let Some(Rejection::Uncompilable { output, .. }) = first_rejection {
            errors.insert(String::new(), output);
        }
        built.insert(
            ERRORS_FILE.to_owned(),
            serde_json::to_vec(&errors).or_judge("cannot store the errors")?,
        );
        Ok(BuildOutcome::Built(tree::pack(&built)))
    }
}

impl BuiltTests {
    /// Takes the errors out of `built`, and writes the real `folder` into the tests.
    pub fn install(build: &Arc<TestBuild>, built: &mut Tree, folder: &Path) -> Result<BuiltTests> {
        let errors = serde_json::from_slice(&built.remove(ERRORS_FILE).unwrap_or_default());
        if let Some(program) = built.get_mut(TEST_BINARY).filter(|_| !build.binaries.is_empty()) {
            let real = folder.to_string_lossy();
            let Some(padding) = MAX_FOLDER_BYTES.checked_sub(real.len()) else {
                return Err(Error::Judge(
                    "the path of the temporary folder is too long; set TMPDIR".to_owned(),
                ));
            };
            let padded = "/".repeat(padding) + &real;
            for at in Vec::from_iter(memchr::memmem::find_iter(program, &folder_placeholder())) {
                program[at..at + MAX_FOLDER_BYTES].copy_from_slice(padded.as_bytes());
            }
        }
        Ok(BuiltTests {
            build: Arc::clone(build),
            errors: errors.or_judge("cannot read the errors")?,
        })
    }
}

impl Program {
    /// The arguments for a program of tests.
    pub fn test_args(&self, mode: TestMode<'_>) -> Vec<String> {
        let prefix = self.tests.as_ref().map_or("", |tests| &tests.build.prefix);
        let words = match mode {
            TestMode::List => vec![prefix, "list"],
            TestMode::All => vec![prefix, "all"],
            TestMode::One(path) => vec![prefix, "one", path],
        };
        words.into_iter().map(str::to_owned).collect()
    }

    /// The submission's files for the working folder of its own tests.
    pub fn data_files(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.tests.iter().flat_map(|tests| &tests.build.data_files)
    }

    /// Why the test at this path is not in the program, if a compile error is known to be the cause.
    pub fn error_of_test(&self, path: &str) -> Option<&String> {
        let errors = &self.tests.as_ref()?.errors;
        errors.get(&path.replace("r#", "")).or(errors.get(""))
    }
}
