//! The steps that build Rust outside a Cargo project.

use std::sync::Arc;

use super::Builder;
use super::cargo::LIBRARY_ALIAS;
use super::crates::Crates;
use super::recipe::{BINARY, Recipe, Step};
use crate::cache::Key;
use crate::model::Result;

/// Adds a crate's name and type to a command. The course's own flags count only for the program.
pub fn add_crate_flags(argv: &mut Vec<String>, name: &str, crate_type: &str) {
    for (flag, value) in [("--crate-name", name), ("--crate-type", crate_type)] {
        if crate_type != "bin" || !argv.iter().any(|word| word.starts_with(flag)) {
            argv.push(format!("{flag}={value}"));
        }
    }
}

impl Recipe {
    pub(super) fn rust_command(
        &self,
        source: &str,
        output: &str,
        edition: &str,
        (name, crate_type): (&str, &str),
    ) -> Vec<String> {
        let mut argv = self.command(source, &[source.to_owned()], output, edition);
        add_crate_flags(&mut argv, name, crate_type);
        argv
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

    /// `library` is the root of the student's library, if a harness uses it.
    pub(super) fn rust_steps(
        &self,
        recipe: &mut Recipe,
        library: Option<&str>,
    ) -> Result<Vec<Step>> {
        let mut flags = Vec::new();
        if recipe.mentions_a_crate() {
            let crates = self.use_crates(recipe)?;
            flags.push(crates.search_flag());
            flags.extend(crates.libraries.keys().filter_map(|name| crates.extern_flag(name, None)));
        }
        let (edition, mut steps) = (&recipe.toolchain.language.edition, Vec::new());
        if let Some(library) = library {
            let file = format!("lib{LIBRARY_ALIAS}.rlib");
            let command = recipe.rust_command(library, &file, edition, (LIBRARY_ALIAS, "rlib"));
            steps.push(Step::of([command, flags.clone()].concat()));
            flags.push(format!("--extern={LIBRARY_ALIAS}={file}"));
        }
        let command = recipe.rust_command(&recipe.entry, BINARY, edition, ("main", "bin"));
        steps.push(Step::of([command, flags].concat()));
        Ok(steps)
    }
}
