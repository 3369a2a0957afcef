//! The flags that turn a recipe into a debug build or a quick one.

use super::Recipe;
use super::recipe::Product;
use super::rust::{link_dynamically, profile_flags};
use crate::cache::Key;
use crate::model::{BuildMode, Profile};

/// The last of a repeated flag counts. Some optimisation keeps the speed and the stack near their own.
const RUST_DEBUG: &[&str] = &[
    "-Coverflow-checks=on",
    "-Cdebug-assertions=on",
    "-Cdebuginfo=line-tables-only",
    "-Cstrip=none",
    "-Copt-level=1",
];
/// With any optimisation, GCC removes some faults before the sanitizers see them.
const C_DEBUG: &[&str] = &[
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-g",
    "-O0",
];

impl Recipe {
    /// Returns `None` if this language, or a binary that is already built, has no such mode.
    pub fn in_mode(&self, mode: BuildMode) -> Option<Recipe> {
        let flags = match (mode, self.toolchain.language.name.as_str()) {
            _ if !matches!(self.product, Product::Program) || self.rust_crate.is_some() => {
                return None;
            }
            (BuildMode::Debug, "rust") => RUST_DEBUG,
            (BuildMode::Debug, "c" | "cpp") => C_DEBUG,
            (BuildMode::Quick, "rust") => profile_flags(Profile::Test),
            _ => return None,
        };
        let mut recipe = self.with_flags(flags);
        if mode == BuildMode::Quick {
            // Linking the C library statically takes longer than a few samples would gain.
            recipe.key = Key::of(&(recipe.key, "dynamic"));
            let steps = recipe.attempts.iter_mut().flatten();
            steps.for_each(|step| link_dynamically(&mut step.argv));
        }
        Some(recipe)
    }
}
