//! Finds the library and the binaries of a submission, and the calls that build them.

use std::sync::Arc;

use crate::build::cargo::{Goal, LIBRARY_ALIAS, Target};
use crate::build::recipe::{Product, Step};
use crate::build::rust::{RustcCall, rule_flags};
use crate::build::{BuildResult, Builder, Recipe, Rejection};
use crate::cache::Key;
use crate::model::{CaseKind, Problem, Profile, Result, RustRules, paths};
use crate::rust_source::Source;

/// Tests get no more of a package's binaries than this.
const MAX_BINARIES: usize = 10;

#[derive(Default)]
pub struct RustCrate {
    /// What tests call it.
    pub(super) name: String,
    pub(super) rules: RustRules,
    /// The submission's other crates, in the order of their building.
    pub(super) dependencies: Vec<RustcCall>,
    /// It has a library, a binary or both.
    pub(super) library: Option<RustcCall>,
    /// Each with the names that tests may know it by. The first is the submission's program.
    pub(super) binaries: Vec<(Vec<String>, RustcCall)>,
    /// The sources of the submission's own integration tests.
    pub(super) own_test_files: Vec<String>,
}

impl RustCrate {
    /// The crates at the top: the library, and then the program.
    pub(super) fn roots(&self) -> impl Iterator<Item = &RustcCall> {
        self.library.iter().chain(self.binaries.first().map(|(_, call)| call))
    }

    /// What integration tests link with. Without a library, that is the program built as one.
    pub(super) fn as_library(&self) -> RustcCall {
        let mut call = self.roots().next().cloned().unwrap_or_default();
        if self.library.is_none() {
            (call.crate_type, call.output) =
                ("rlib".to_owned(), format!("lib{LIBRARY_ALIAS}.rlib"));
            // Its `main` is now unused, and the source may deny that.
            call.flags.push("--force-warn=dead_code".to_owned());
        }
        call
    }
}

impl Builder {
    /// Completes a recipe for a problem with tests or lints. Its own steps build the program.
    pub(in crate::build) fn crate_recipe(
        &self,
        mut recipe: Recipe,
        cargo: Option<&Target>,
        problem: &Problem,
    ) -> Result<Recipe> {
        let planned = match cargo {
            Some(target) => self.plan_package(&mut recipe, target, problem)?,
            None => Ok(self.plan_sources(&mut recipe, problem)?),
        };
        let mut plan = match planned {
            Ok(plan) => {
                RustCrate { name: problem.crate_name(), rules: problem.rust.clone(), ..plan }
            }
            Err(rejection) => return Ok(Recipe { rejection: Some(rejection), ..recipe }),
        };
        if let Some(rejection) = unsafe_macro(&recipe, &plan.rules) {
            return Ok(Recipe { rejection: Some(rejection), ..recipe });
        }
        if let Some((names, _)) = plan.binaries.first_mut() {
            names.extend(
                [&problem.id, &plan.name].into_iter().chain(&problem.rust.crate_name).cloned(),
            );
        }
        let binaries: Vec<_> =
            plan.binaries.iter().map(|(names, call)| (names, &call.source)).collect();
        recipe.key = Key::of(&(recipe.key, &plan.name, &plan.rules, binaries));
        let calls = plan.dependencies.iter().chain(plan.roots());
        recipe.attempts = vec![calls.map(|call| recipe.rust_step(call)).collect()];
        recipe = recipe.with_flags(&rule_flags(&plan.rules, Profile::Release));
        if plan.binaries.is_empty() {
            recipe.rejection = Some(Rejection::uncompilable(
                "there is no program to run; give it a `fn main`, in src/main.rs",
            ));
        }
        Ok(Recipe { rust_crate: Some(Arc::new(plan)), ..recipe })
    }

    fn plan_package(
        &self,
        recipe: &mut Recipe,
        target: &Target,
        problem: &Problem,
    ) -> BuildResult<RustCrate> {
        let package = &target.package;
        let mut plan = RustCrate { own_test_files: package.tests.clone(), ..RustCrate::default() };
        let only_tests_library = problem
            .cases
            .iter()
            .all(|case| case.kind.test_file().is_some_and(|file| file.inside.is_none()));
        let mut goals = Vec::new();
        if !only_tests_library || problem.allow.processes || package.library.is_none() {
            goals.extend(Some(target.goal.clone()).filter(|goal| *goal != Goal::Library));
        }
        let runs_own_tests = problem.cases.iter().any(|it| matches!(it.kind, CaseKind::OwnTests));
        if problem.allow.processes || runs_own_tests {
            let all = package.binaries.iter().map(|(name, _)| Goal::Binary(name.clone()));
            goals.extend(all.filter(|goal| *goal != target.goal).take(MAX_BINARIES));
        }
        let (mut below, mut first_rejection) = (None, None);
        for goal in goals {
            let Goal::Binary(name) = goal.clone() else { continue };
            match self.cargo_calls(recipe, &Target { goal, ..target.clone() })? {
                Ok(mut calls) => {
                    plan.binaries.extend(calls.pop().map(|call| (vec![name], call)));
                    below.get_or_insert(calls);
                }
                Err(rejection) => drop(first_rejection.get_or_insert(rejection)),
            }
        }
        let library = Target { goal: Goal::Library, ..target.clone() };
        plan.dependencies = match (below, first_rejection) {
            (Some(calls), _) => calls,
            (None, Some(rejection)) if package.library.is_none() => return Ok(Err(rejection)),
            (None, _) => match self.cargo_calls(recipe, &library)? {
                Ok(calls) => calls,
                Err(rejection) => return Ok(Err(rejection)),
            },
        };
        let source = package.library.as_ref().map(|(_, source)| source);
        let at = plan.dependencies.iter().position(|call| Some(&call.source) == source);
        plan.library = at.map(|at| plan.dependencies.remove(at));
        Ok(match plan.roots().count() {
            0 => Err(Rejection::uncompilable("the project's library lies outside the submission")),
            _ => Ok(plan),
        })
    }

    /// Without a manifest, `lib.rs` and `main.rs` have the roles that Cargo would give them.
    fn plan_sources(&self, recipe: &mut Recipe, problem: &Problem) -> Result<RustCrate> {
        let (mut flags, name, entry) =
            (self.crate_flags(recipe)?, problem.crate_name(), recipe.entry.clone());
        let beside = |file: &str| {
            Some(paths::join(paths::folder(&entry), file))
                .filter(|it| *it != entry && recipe.files.contains_key(it))
        };
        let has_main = Source::read(&recipe.files[&entry]).is_some_and(|source| source.has_main());
        let (library, binary) = match has_main && paths::name(&entry) != "lib.rs" {
            true => (beside("lib.rs"), Some(entry.clone())),
            false => (Some(entry.clone()), beside("main.rs")),
        };
        let top = paths::folder(&entry).trim_end_matches("src").trim_end_matches('/');
        // The student may have worked in a Cargo project, and sent only its sources.
        let as_in_cargo = |call: RustcCall| RustcCall {
            env: [("CARGO_PKG_NAME", &*name), ("CARGO_PKG_VERSION", "0.1.0")]
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .into(),
            path_env: vec![("CARGO_MANIFEST_DIR".to_owned(), top.to_owned())],
            ..call
        };
        let library = library.map(|it| as_in_cargo(recipe.plain_call(&it, &name, "rlib", &flags)));
        flags.extend(library.iter().map(|call| format!("--extern={name}={}", call.output)));
        let binary = binary
            .map(|it| (Vec::new(), as_in_cargo(recipe.plain_call(&it, "main", "bin", &flags))));
        let tests = paths::join(top, "tests");
        let is_test = |name: &&String| {
            paths::folder(name) == tests && name.ends_with(".rs") && **name != entry
        };
        let own_test_files = recipe.files.keys().filter(is_test).cloned().collect();
        Ok(RustCrate {
            library,
            binaries: Vec::from_iter(binary),
            own_test_files,
            ..RustCrate::default()
        })
    }
}

/// rustc does not lint a macro where another crate expands it, so exported macros are read here.
fn unsafe_macro(recipe: &Recipe, rules: &RustRules) -> Option<Rejection> {
    const WORDS: [&str; 5] = ["unsafe", "link_section", "no_mangle", "export_name", "global_asm"];
    rules.forbids_unsafe_code().then_some(())?;
    let has_one = |(_, text): &(&String, &Vec<u8>)| {
        let source = memchr::memmem::find(text, b"macro_export").and_then(|_| Source::read(text));
        source.is_some_and(|source| {
            let macros =
                (0..source.tokens.len()).filter(|at| source.has(*at, &["macro_rules", "!"]));
            let bodies = macros.filter_map(|at| Some(at..source.tokens.get(at + 3)?.end));
            bodies.flatten().any(|at| WORDS.contains(&source.word(at)))
        })
    };
    let (name, _) = recipe.files.iter().filter(|(name, _)| name.ends_with(".rs")).find(has_one)?;
    Some(Rejection::Uncompilable {
        message: "it has a macro with unsafe code, which the problem forbids".to_owned(),
        output: format!("the macro is in {}\n", crate::model::text::one_line(name)),
        is_unfinished: false,
    })
}

impl Recipe {
    /// What must build for the submission not to be CE. With tests or lints that is its library,
    /// and otherwise its program.
    pub fn first_build(&self) -> Recipe {
        let Some(plan) = &self.rust_crate else { return self.clone() };
        let calls = plan.dependencies.iter().cloned().chain([plan.as_library()]);
        let steps = calls.map(|call| self.rust_step(&call)).collect();
        self.derived("library", Product::Library, steps)
            .with_flags(&rule_flags(&plan.rules, Profile::Test))
    }

    /// Fails if the submission cannot be a crate at all.
    pub fn into_crate(self) -> std::result::Result<Recipe, Rejection> {
        match self.rust_crate {
            Some(_) => Ok(self),
            None => Err(self
                .rejection
                .unwrap_or(Rejection::Refused("it is not written in Rust".to_owned()))),
        }
    }

    /// Another build from the same files. `what` must cover all that differs.
    pub(super) fn derived(
        &self,
        what: impl serde::Serialize,
        product: Product,
        steps: Vec<Step>,
    ) -> Recipe {
        Recipe {
            key: Key::of(&(self.key, what)),
            product,
            attempts: vec![steps],
            rejection: None,
            ..self.clone()
        }
    }

    pub(super) fn plan(&self) -> &RustCrate {
        self.rust_crate.as_ref().expect("only a problem with tests or lints asks for this")
    }
}
