//! The recipes that link a submission with tests and with the runner.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::test_build::{TestBuild, folder_placeholder};
use crate::build::recipe::{BINARY, Product};
use crate::build::rust::{RustcCall, profile_flags};
use crate::build::tree::Tree;
use crate::build::{BuildResult, Builder, Program, Recipe, Rejection, crates};
use crate::cache::Key;
use crate::model::{Error, Profile, Result, TestFile, paths};
use crate::rust_source::Source;
use crate::sandbox::Sandbox;

const RUNNER: &str = include_str!("runner/test.rs");
pub(super) const RUNNER_FILE: &str = "libgavel_runner.rlib";
/// It uses every part of the runner that the compiler does.
const RUNNER_SELF_TEST: &str = "#[test] #[ignore = \"a\"] fn a() -> Result<(), u8> { Ok(()) }
#[test] #[should_panic] fn b() {}
#[test] #[should_panic(expected = \"c\")] fn c() {}";
/// Takes the place of `CARGO_MANIFEST_DIR` in the paths of includes. It has the same length.
const SOURCE_FOLDER_VARIABLE: &str = "GAVEL_MANIFEST_DIR";

/// Whether the tests may start one of the submission's binaries.
pub(super) fn runs_binaries(mentions: impl Fn(&str) -> bool) -> bool {
    ["CARGO_BIN_EXE_", "cargo_bin", "current_exe"].into_iter().any(mentions)
}

/// A build of tests while it is put together.
pub(super) struct TestCrate {
    pub files: Tree,
    pub call: RustcCall,
    pub build: TestBuild,
    pub runs_binaries: bool,
    /// What the tests call binaries. A name that the submission does not have means its program.
    pub binary_names: Vec<String>,
}

impl Builder {
    /// `library` is what the recipe's `first_build` made.
    pub fn test_recipe(
        &self,
        recipe: &Recipe,
        library: &Program,
        file: &TestFile,
        sandbox: &mut Sandbox,
    ) -> BuildResult<Recipe> {
        // A student cannot know this name, because it depends on their own files.
        let secret = format!("gavel_{:.16}", Key::of(&(recipe.key, file)).to_string());
        let tests = match &file.inside {
            None => Ok(integration_tests(recipe, library.library.clone(), file, &secret)),
            Some(module) => self.tests_inside(recipe, library, file, (module, &secret), sandbox)?,
        };
        match tests {
            Ok(tests) => self.finish_test_recipe(recipe, tests, Key::of(file), sandbox).map(Ok),
            Err(rejection) => Ok(Err(rejection)),
        }
    }

    pub(super) fn finish_test_recipe(
        &self,
        recipe: &Recipe,
        tests: TestCrate,
        what: Key,
        sandbox: &mut Sandbox,
    ) -> Result<Recipe> {
        let TestCrate { mut files, mut call, mut build, runs_binaries, mut binary_names } = tests;
        let (plan, mut recipe, mut steps) = (recipe.plan(), recipe.clone(), Vec::new());
        files.insert(RUNNER_FILE.to_owned(), self.runner(&recipe, sandbox)?);
        binary_names.retain(|name| plan.binaries.iter().all(|(own, _)| !own.contains(name)));
        for (number, (names, binary)) in plan.binaries.iter().enumerate().filter(|_| runs_binaries)
        {
            let output = format!(".binary-{number}");
            for name in names.iter().chain(binary_names.iter().filter(|_| number == 0)) {
                call.env.push((
                    format!("CARGO_BIN_EXE_{name}"),
                    format!("{}/{name}", folder_placeholder()),
                ));
                build.binaries.push((output.clone(), name.clone()));
            }
            let mut step = recipe.rust_step(&RustcCall { output, ..binary.clone() });
            step.argv.extend(plan.rules.forbid.iter().map(|lint| format!("--forbid={lint}")));
            steps.push(step);
        }
        (call.crate_type, call.output) = ("test".to_owned(), BINARY.to_owned());
        call.flags.extend(
            [&format!("--extern=test={RUNNER_FILE}"), "-Ldependency=.", "--cap-lints=allow"]
                .map(str::to_owned),
        );
        point_at_working_folder(&mut call, &mut files);
        let is_for_runs = |(name, _): &&(String, String)| {
            name.starts_with("CARGO_PKG_") || name == "CARGO_MANIFEST_DIR"
        };
        build.env = call.env.iter().filter(is_for_runs).cloned().collect();
        self.offer_crates(&mut recipe, &mut call)?;
        steps.push(recipe.rust_step(&call));
        let recipe =
            Recipe { files, ..recipe.derived(what, Product::Tests(Arc::new(build)), steps) };
        Ok(recipe.with_flags(profile_flags(plan.rules.profile.unwrap_or(Profile::Test))))
    }

    /// Tests may use every crate of the problem, whatever the submission's manifest lists.
    fn offer_crates(&self, recipe: &mut Recipe, call: &mut RustcCall) -> Result<()> {
        let toolchain = Arc::clone(&recipe.toolchain);
        let names = crates::all_of(&toolchain.language);
        if !names.is_empty() {
            let crates = self.use_crates(recipe)?;
            let offered = names.keys().filter_map(|name| crates.extern_flag(name, None));
            let extern_name = |flag: &String| {
                flag.strip_prefix("--extern=")?.split('=').next().map(str::to_owned)
            };
            let taken: Vec<String> = call.flags.iter().filter_map(extern_name).collect();
            call.flags.extend(
                offered.filter(|flag| extern_name(flag).is_some_and(|name| !taken.contains(&name))),
            );
            call.flags.push(crates.search_flag());
        }
        Ok(())
    }

    /// The runner as a library. The types that it mirrors are not stable, so its build also tests it.
    pub(super) fn runner(&self, like: &Recipe, sandbox: &mut Sandbox) -> Result<Vec<u8>> {
        let call = |source: &str, name: &str, kind: &str, flags: &[String]| {
            like.rust_step(&RustcCall {
                edition: "2021".to_owned(),
                ..like.plain_call(source, name, kind, flags)
            })
        };
        let flags = [format!("--extern=test={RUNNER_FILE}"), "--emit=metadata".to_owned()];
        let steps = vec![
            call("test.rs", "gavel_runner", "rlib", &["-Copt-level=0".to_owned()]),
            call("self_test.rs", "self_test", "test", &flags),
        ];
        let files = [("test.rs", RUNNER), ("self_test.rs", RUNNER_SELF_TEST)];
        let recipe = Recipe {
            key: Key::for_this_build(&("test runner", like.toolchain.key, self.host.isolation)),
            files: files.into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect(),
            readable: Vec::new(),
            ..like.derived((), Product::Library, steps)
        };
        let unfit = |cause: Rejection| {
            let version = &like.toolchain.version;
            Error::Judge(format!(
                "gavel cannot run tests with {version}; use a newer gavel, or another version of Rust\n{cause}"
            ))
        };
        Ok(self
            .build(&recipe, sandbox)?
            .map_err(unfit)?
            .library
            .get(RUNNER_FILE)
            .cloned()
            .unwrap_or_default())
    }
}

/// Tests run in a working folder that has the case's files, so that is their `CARGO_MANIFEST_DIR`.
/// Only an include still needs the folder of the sources.
pub(super) fn point_at_working_folder(call: &mut RustcCall, files: &mut Tree) {
    call.path_env.retain(|(name, _)| name == "CARGO_MANIFEST_DIR");
    call.path_env.iter_mut().for_each(|(name, _)| *name = SOURCE_FOLDER_VARIABLE.to_owned());
    let variables = ["CARGO_MANIFEST_DIR", "CARGO_TARGET_TMPDIR"];
    call.env.extend(variables.map(|name| (name.to_owned(), ".".to_owned())));
    for (_, text) in files.iter_mut().filter(|(name, _)| name.ends_with(".rs")) {
        let mentions_it = memchr::memmem::find(text, variables[0].as_bytes()).is_some();
        let Some(source) = mentions_it.then(|| Source::read(text)).flatten() else { continue };
        for at in source.manifest_dirs_in_includes() {
            let bytes = source.tokens[at].bytes.clone();
            let renamed = source.text[bytes.clone()].replace(variables[0], SOURCE_FOLDER_VARIABLE);
            text.splice(bytes, renamed.into_bytes());
        }
    }
}

/// The call for a crate of tests that uses the library from outside.
pub(super) fn integration_call(recipe: &Recipe, source: &str) -> RustcCall {
    let (plan, library) = (recipe.plan(), recipe.plan().as_library());
    let flags = [format!("--extern={}={}", plan.name, library.output)];
    RustcCall { env: library.env, ..recipe.plain_call(source, "gavel_tests", "test", &flags) }
}

/// The names in `CARGO_BIN_EXE_name` and `cargo_bin("name")`.
fn binary_names(file: &TestFile) -> Vec<String> {
    let mut names = BTreeSet::new();
    for text in file.files.values().filter_map(|text| str::from_utf8(text).ok()) {
        for start in ["\"CARGO_BIN_EXE_", "cargo_bin(\"", "cargo_bin!(\""] {
            names.extend(text.split(start).skip(1).filter_map(|rest| rest.split('"').next()));
        }
    }
    let is_letter = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    names.retain(|name| !name.is_empty() && name.chars().all(is_letter));
    names.into_iter().map(str::to_owned).collect()
}

/// Puts the test files into `folder`, with `ending` after the root's text.
pub(super) fn add_test_files(
    files: &mut Tree,
    file: &TestFile,
    folder: &str,
    ending: &str,
) -> TestBuild {
    files.extend(file.files.iter().map(|(name, text)| (paths::join(folder, name), text.clone())));
    let root = paths::join(folder, &file.root);
    files.entry(root.clone()).or_default().extend(format!("\n{ending}\n").bytes());
    TestBuild { folder: format!("{folder}/"), prunable_root: Some(root), ..TestBuild::default() }
}

fn integration_tests(recipe: &Recipe, mut files: Tree, file: &TestFile, secret: &str) -> TestCrate {
    // The last `#[macro_use]` of a crate wins over all earlier ones.
    let build = add_test_files(
        &mut files,
        file,
        secret,
        &format!("#[macro_use] extern crate test as {secret};"),
    );
    let call = integration_call(recipe, &paths::join(secret, &file.root));
    let runs_binaries = runs_binaries(|words| file.mentions(words));
    TestCrate { files, call, build, runs_binaries, binary_names: binary_names(file) }
}
