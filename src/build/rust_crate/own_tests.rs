//! The recipes for the tests that a submission has itself.

use super::TestBuild;
use super::test_recipe::{TestCrate, integration_call, runs_binaries};
use crate::build::rust::RustcCall;
use crate::build::tree::Tree;
use crate::build::{Builder, Program, Recipe};
use crate::cache::Key;
use crate::model::{Result, paths};
use crate::sandbox::Sandbox;

impl Builder {
    /// A recipe for each crate of the submission that may have tests.
    pub fn own_test_recipes(
        &self,
        recipe: &Recipe,
        library: &Program,
        sandbox: &mut Sandbox,
    ) -> Result<Vec<Recipe>> {
        let (plan, files) = (recipe.plan(), &library.library);
        let editable = &plan.rules.editable;
        let is_own = |source: &&String| editable.is_empty() || editable.contains(source);
        let others = plan.binaries.iter().skip(1).map(|(_, call)| call);
        let units = plan.roots().chain(others.filter(|call| is_own(&&call.source)));
        let mut calls: Vec<(RustcCall, bool)> = units.map(|call| (call.clone(), false)).collect();
        for source in plan.own_test_files.iter().filter(is_own) {
            let beside = files.iter().filter(|(it, _)| paths::lies_in(it, paths::folder(source)));
            let mentions = |words: &str| {
                beside.clone().any(|(_, it)| memchr::memmem::find(it, words.as_bytes()).is_some())
            };
            calls.push((own_integration_call(recipe, source), runs_binaries(mentions)));
        }
        let recipe_of = |(call, runs_binaries): (RustcCall, bool)| {
            let build = TestBuild { data_files: data_files(recipe, &call), ..TestBuild::default() };
            let (what, files, binary_names) = (Key::of(&call.source), files.clone(), Vec::new());
            let tests = TestCrate { files, call, build, runs_binaries, binary_names };
            self.finish_test_recipe(recipe, tests, what, sandbox)
        };
        calls.into_iter().map(recipe_of).collect()
    }
}

/// As under Cargo, such a test has the library's name, features and dependencies.
fn own_integration_call(recipe: &Recipe, source: &str) -> RustcCall {
    let (mut call, library) = (integration_call(recipe, source), recipe.plan().as_library());
    let is_shared =
        |flag: &&String| ["--extern=", "--cfg=", "-L"].iter().any(|it| flag.starts_with(it));
    call.flags.extend(library.flags.iter().filter(is_shared).cloned());
    if library.crate_name != recipe.plan().name {
        call.flags.push(format!("--extern={}={}", library.crate_name, library.output));
    }
    RustcCall { edition: library.edition, path_env: library.path_env, ..call }
}

/// Cargo runs tests in their package's folder, so they may read the files that are there.
fn data_files(recipe: &Recipe, call: &RustcCall) -> Tree {
    let folder = call.path_env.iter().find(|(name, _)| name == "CARGO_MANIFEST_DIR");
    let start = paths::join(folder.map_or("", |(_, folder)| folder), "");
    let data = recipe.files.iter().filter(|(name, _)| !name.ends_with(".rs"));
    data.filter_map(|(name, it)| Some((name.strip_prefix(&start)?.to_owned(), it.clone())))
        .collect()
}
