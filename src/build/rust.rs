//! The calls of rustc, and the steps that build Rust outside a Cargo project.

use std::sync::Arc;

use super::Builder;
use super::cargo::LIBRARY_ALIAS;
use super::crates::Crates;
use super::recipe::{BINARY, Recipe, Step};
use crate::cache::Key;
use crate::model::{Profile, Result, RustRules};

/// Adds a crate's name and type to a command. The course's own flags count only for the program.
pub fn add_crate_flags(argv: &mut Vec<String>, name: &str, crate_type: &str) {
    for (flag, value) in [("--crate-name", name), ("--crate-type", crate_type)] {
        if crate_type != "bin" || !argv.iter().any(|word| word.starts_with(flag)) {
            argv.push(format!("{flag}={value}"));
        }
    }
}

/// Edits the command in place, because a later flag cannot undo `+crt-static`.
pub fn link_dynamically(argv: &mut [String]) {
    argv.iter_mut().for_each(|word| *word = word.replace("+crt-static", "-crt-static"));
}

/// One crate to compile with the course's command.
#[derive(Clone, Default)]
pub struct RustcCall {
    pub source: String,
    pub output: String,
    pub edition: String,
    pub crate_name: String,
    /// One of rustc's, or "test".
    pub crate_type: String,
    pub flags: Vec<String>,
    /// It runs inside the compiler, as a procedural macro and its dependencies do.
    pub is_for_compiler: bool,
    pub env: Vec<(String, String)>,
    pub path_env: Vec<(String, String)>,
}

/// The flags that a profile adds to the course's command. The last of a repeated flag counts.
pub fn profile_flags(profile: Profile) -> &'static [&'static str] {
    match profile {
        Profile::Test => &["-Copt-level=0", "-Coverflow-checks=on", "-Cdebug-assertions=on"],
        Profile::Release => &[],
    }
}

/// The flags that a problem's `[rust]` adds. `usual` is the profile if it names none.
pub fn rule_flags(rules: &RustRules, usual: Profile) -> Vec<String> {
    let profile = profile_flags(rules.profile.unwrap_or(usual)).iter().map(|flag| flag.to_string());
    profile.chain(rules.forbid.iter().map(|lint| format!("--forbid={lint}"))).collect()
}

impl Recipe {
    pub(super) fn rust_step(&self, call: &RustcCall) -> Step {
        let RustcCall { source, output, edition, crate_name, crate_type, .. } = call;
        let mut argv = self.command(source, std::slice::from_ref(source), output, edition);
        let is_test = crate_type == "test";
        add_crate_flags(&mut argv, crate_name, if is_test { "bin" } else { crate_type });
        argv.extend(is_test.then(|| "--test".to_owned()));
        argv.extend(call.flags.iter().cloned());
        if call.is_for_compiler {
            // The compiler loads it as a shared library.
            link_dynamically(&mut argv);
            argv.push("-Crelocation-model=pic".to_owned());
        }
        Step { argv, env: call.env.clone(), path_env: call.path_env.clone() }
    }

    /// A crate in the course's edition, outside a Cargo project.
    pub(super) fn plain_call(
        &self,
        source: &str,
        name: &str,
        crate_type: &str,
        flags: &[String],
    ) -> RustcCall {
        RustcCall {
            source: source.to_owned(),
            output: if crate_type == "rlib" {
                format!("lib{name}.rlib")
            } else {
                BINARY.to_owned()
            },
            edition: self.toolchain.language.edition.clone(),
            crate_name: name.to_owned(),
            crate_type: crate_type.to_owned(),
            flags: flags.to_vec(),
            ..RustcCall::default()
        }
    }

    /// Whether a source may use one of the allowed crates. If none does, they need not be built.
    pub(super) fn mentions_a_crate(&self) -> bool {
        let mentions = |name: &String| {
            let name = name.replace('-', "_");
            self.files
                .values()
                .any(|content| memchr::memmem::find(content, name.as_bytes()).is_some())
        };
        self.toolchain.language.crates.keys().any(mentions)
    }
}

impl Builder {
    /// Builds the allowed crates, and lets the recipe's steps read them.
    pub(super) fn use_crates(&self, recipe: &mut Recipe) -> Result<Arc<Crates>> {
        let crates = self.crates(&recipe.toolchain)?;
        recipe.readable.push(crates.folder.clone());
        recipe.key = Key::of(&(recipe.key, crates.key));
        Ok(crates)
    }

    /// The flags that offer the allowed crates to sources that have no manifest.
    pub(super) fn crate_flags(&self, recipe: &mut Recipe) -> Result<Vec<String>> {
        if !recipe.mentions_a_crate() {
            return Ok(Vec::new());
        }
        let crates = self.use_crates(recipe)?;
        let externs = recipe
            .toolchain
            .language
            .crates
            .keys()
            .filter_map(|name| crates.extern_flag(name, None));
        Ok(std::iter::once(crates.search_flag()).chain(externs).collect())
    }

    /// `library` is the root of the student's library, if a harness uses it.
    pub(super) fn rust_steps(
        &self,
        recipe: &mut Recipe,
        library: Option<&str>,
    ) -> Result<Vec<Step>> {
        let (mut flags, mut steps) = (self.crate_flags(recipe)?, Vec::new());
        if let Some(library) = library {
            let call = recipe.plain_call(library, LIBRARY_ALIAS, "rlib", &flags);
            flags.push(format!("--extern={LIBRARY_ALIAS}={}", call.output));
            steps.push(recipe.rust_step(&call));
        }
        steps.push(recipe.rust_step(&recipe.plain_call(&recipe.entry, "main", "bin", &flags)));
        Ok(steps)
    }
}
