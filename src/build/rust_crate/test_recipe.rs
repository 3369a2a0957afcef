//! The recipes that link a submission with the teacher's tests, or with its own.

use std::sync::Arc;

use super::test_build::{TestBuild, folder_placeholder};
use crate::build::recipe::{BINARY, Product};
use crate::build::rust::{RustcCall, profile_flags};
use crate::build::tree::Tree;
use crate::build::{BuildResult, Builder, Program, Recipe, Rejection, crates};
use crate::cache::Key;
use crate::model::{Error, Profile, Result, TestFile, paths, text};
use crate::rust_source::{Crate, Source};
use crate::sandbox::Sandbox;

const RUNNER: &str = include_str!("runner/test.rs");
const RUNNER_FILE: &str = "libgavel_runner.rlib";
/// It uses every part of the runner that the compiler does.
const RUNNER_SELF_TEST: &str = "#[test] #[ignore = \"a\"] fn a() -> Result<(), u8> { Ok(()) }
#[test] #[should_panic] fn b() {}
#[test] #[should_panic(expected = \"c\")] fn c() {}";
/// The runner exports these.
const GUARDED_MACROS: [&str; 9] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "matches",
    "panic",
    "unreachable",
];

/// Whether the tests may start one of the submission's binaries.
pub(super) fn runs_binaries(mentions: impl Fn(&str) -> bool) -> bool {
    ["CARGO_BIN_EXE_", "cargo_bin", "current_exe"].into_iter().any(mentions)
}

/// A build of tests while it is put together.
struct TestCrate {
    files: Tree,
    call: RustcCall,
    build: TestBuild,
    runs_binaries: bool,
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
            Some(module) => tests_inside(recipe, library.library.clone(), file, module, &secret),
        };
        match tests {
            Ok(tests) => self.finish_test_recipe(recipe, tests, Key::of(file), sandbox).map(Ok),
            Err(rejection) => Ok(Err(rejection)),
        }
    }

    /// A recipe for each crate of the submission that may have tests of its own.
    pub fn own_test_recipes(
        &self,
        recipe: &Recipe,
        library: &Program,
        sandbox: &mut Sandbox,
    ) -> Result<Vec<Recipe>> {
        let (plan, files) = (recipe.plan(), &library.library);
        let integration = plan.own_test_files.iter().filter(|_| plan.rules.editable.is_empty());
        let edition = &plan.as_library().edition;
        let integration = integration.map(|source| RustcCall {
            edition: edition.clone(),
            ..integration_call(recipe, source)
        });
        let recipe_of = |call: RustcCall| {
            let mentions = |words: &str| {
                memchr::memmem::find(&files[&call.source], words.as_bytes()).is_some()
            };
            let (what, runs_binaries) = (
                Key::of(&call.source),
                files.contains_key(&call.source) && runs_binaries(mentions),
            );
            let tests = TestCrate {
                files: files.clone(),
                call,
                build: TestBuild::default(),
                runs_binaries,
            };
            self.finish_test_recipe(recipe, tests, what, sandbox)
        };
        plan.roots().cloned().chain(integration).map(recipe_of).collect()
    }

    fn finish_test_recipe(
        &self,
        recipe: &Recipe,
        tests: TestCrate,
        what: Key,
        sandbox: &mut Sandbox,
    ) -> Result<Recipe> {
        let TestCrate { mut files, mut call, mut build, runs_binaries } = tests;
        let (plan, mut recipe, mut steps) = (recipe.plan(), recipe.clone(), Vec::new());
        files.insert(RUNNER_FILE.to_owned(), self.runner(&recipe, sandbox)?);
        for (number, (names, binary)) in plan.binaries.iter().enumerate().filter(|_| runs_binaries)
        {
            let output = format!(".binary-{number}");
            for name in names {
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
        // Tests run in a working folder that has the case's files.
        call.path_env.clear();
        call.env.extend(
            ["CARGO_MANIFEST_DIR", "CARGO_TARGET_TMPDIR"]
                .map(|name| (name.to_owned(), ".".to_owned())),
        );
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
    fn runner(&self, like: &Recipe, sandbox: &mut Sandbox) -> Result<Vec<u8>> {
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
            readable: like.toolchain.readable.clone(),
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

/// The call for a crate of tests that uses the library from outside.
fn integration_call(recipe: &Recipe, source: &str) -> RustcCall {
    let (plan, library) = (recipe.plan(), recipe.plan().as_library());
    let mut names = vec![&plan.name];
    // The submission's own tests know the library by its own name.
    names.extend(
        (plan.own_test_files.iter().any(|own| own == source) && library.crate_name != plan.name)
            .then_some(&library.crate_name),
    );
    let flags =
        Vec::from_iter(names.iter().map(|name| format!("--extern={name}={}", library.output)));
    RustcCall {
        env: library.env.clone(),
        ..recipe.plain_call(source, "gavel_tests", "test", &flags)
    }
}

/// Puts the test files into `folder`, with `ending` after the root's text.
fn add_test_files(files: &mut Tree, file: &TestFile, folder: &str, ending: &str) -> TestBuild {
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
    TestCrate { files, call, build, runs_binaries: runs_binaries(|words| file.mentions(words)) }
}

fn tests_inside(
    recipe: &Recipe,
    mut files: Tree,
    file: &TestFile,
    module: &[String],
    secret: &str,
) -> std::result::Result<TestCrate, Rejection> {
    for (_, text) in files.iter_mut().filter(|(name, _)| name.ends_with(".rs")) {
        *text = without_own_tests(text).map_or_else(|| text.clone(), String::into_bytes);
    }
    let in_root = |call: &RustcCall| {
        let found = Crate::of_files(&call.source, &files);
        let parent = found.module(module)?;
        Some((
            call.clone(),
            parent.file.clone(),
            parent.end,
            paths::join(&parent.path_base, secret),
        ))
    };
    let Some((mut call, parent, end, folder)) = recipe.plan().roots().find_map(in_root) else {
        let name = text::one_line(&module.join("::"));
        let output =
            format!("the submission has no module `crate::{name}`, which the tests belong in\n");
        return Err(Rejection::Uncompilable {
            message: "a module that the tests need is missing".to_owned(),
            output,
            is_unfinished: false,
        });
    };
    let forward = |name: &str| {
        format!("macro_rules! {name} {{ ($($all:tt)*) => {{ {secret}::{name}!($($all)*) }} }} ")
    };
    let is_own = |name: &&str| {
        file.mentions(&format!("::{name};"))
            || file.mentions("pretty_assertions") && name.starts_with("assert_")
    };
    let guards: String =
        GUARDED_MACROS.into_iter().filter(|name| !is_own(name)).map(forward).collect();
    let item =
        format!("\n{guards}#[path = {:?}] mod {secret}_tests;", paths::join(secret, &file.root));
    files.entry(parent).or_default().splice(end..end, item.bytes());
    let mut build = add_test_files(&mut files, file, &folder, file.ending());
    build.prefix =
        module.iter().map(|part| format!("{part}::")).collect::<String>() + secret + "_tests::";
    call.flags.push(format!("--extern={secret}={RUNNER_FILE}"));
    Ok(TestCrate { files, call, build, runs_binaries: false })
}

/// A source in which `cfg(test)` is false, and no function is a test.
fn without_own_tests(text: &[u8]) -> Option<String> {
    memchr::memmem::find(text, b"test")?;
    let source = Source::read(Source::read(text)?.without_cfg("test").as_bytes())?;
    let mut text = source.text.clone();
    for at in (0..source.tokens.len()).rev().filter(|at| source.has(*at, &["#", "[", "test", "]"]))
    {
        text.replace_range(source.tokens[at + 2].bytes.clone(), "cfg(any())");
    }
    Some(text)
}
