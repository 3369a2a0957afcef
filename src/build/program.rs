//! A built program, in a folder of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::recipe::{BINARY, Product};
use super::rust_crate::{BuiltTests, TEST_BINARY};
use super::toolchain::fill;
use super::tree::{self, Tree};
use super::{BuildResult, Recipe, Rejection, Toolchain, java};
use crate::files;
use crate::model::{Allow, GIB, Limits, MIB};
use crate::sandbox::{Command, Host, SandboxLimits};

/// A heap needs this much beyond its live data, for new objects. Java's `-Xmn` has the same value.
const YOUNG_HEAP_MIB: u64 = 32;

pub struct Program {
    pub toolchain: Arc<Toolchain>,
    folder: PathBuf,
    entry: String,
    sources: Vec<String>,
    main_class: String,
    env: Vec<(String, String)>,
    /// The path of its executable in `folder`.
    binary: &'static str,
    /// All the files of a library. Later builds start from them.
    pub(super) library: Tree,
    pub(super) tests: Option<BuiltTests>,
}

impl Program {
    pub(super) fn install(recipe: &Recipe, mut built: Tree, host: &Host) -> BuildResult<Program> {
        let uses = |placeholder: &str| {
            recipe.toolchain.language.run.iter().any(|word| word.contains(placeholder))
        };
        let stem = files::stem_of(recipe.entry.as_ref());
        let main_class = java::main_class(&built, &recipe.main_sources);
        if uses("{main_class}") && main_class.is_none() {
            return Ok(Err(Rejection::uncompilable(
                "no class has a `public static void main(String[] args)`",
            )));
        }
        if matches!(recipe.product, Product::Program)
            && uses("{binary}")
            && !built.contains_key(BINARY)
        {
            return Ok(Err(Rejection::uncompilable("the build made no program")));
        }
        let folder = host.new_folder("program")?;
        let (library, tests) = match &recipe.product {
            Product::Program | Product::Prebuilt(_) => (Tree::new(), None),
            Product::Library => (std::mem::take(&mut built), None),
            Product::Tests(build) => {
                (Tree::new(), Some(BuiltTests::install(build, &mut built, &folder)?))
            }
        };
        let mut env = recipe.toolchain.env();
        env.extend(tests.iter().flat_map(|tests| tests.build.env.clone()));
        if let Product::Prebuilt(_) = recipe.product {
            // The binaries of one build find each other by name.
            env.push(("PATH".to_owned(), format!("{}:/usr/bin:/bin", folder.display())));
        }
        let program = Program {
            env,
            binary: if tests.is_some() { TEST_BINARY } else { BINARY },
            library,
            tests,
            toolchain: Arc::clone(&recipe.toolchain),
            entry: folder.join(&recipe.start).display().to_string(),
            sources: recipe.sources().map(|name| folder.join(name).display().to_string()).collect(),
            main_class: main_class.unwrap_or(stem),
            folder,
        };
        tree::write(&built, &program.folder)?;
        Ok(Ok(program))
    }

    /// The command that runs it as a solution, under a problem's limits adjusted for its language.
    pub fn as_solution(&self, limits: Limits) -> Command {
        let language = &self.toolchain.language;
        let command =
            self.command(&[], limits.memory, SandboxLimits::for_solution(language.adjust(limits)));
        let is_own_file = command
            .argv
            .first()
            .is_some_and(|path| self.folder.join(self.binary) == Path::new(path));
        Command { is_submitted_binary: is_own_file && language.self_test.is_some(), ..command }
    }

    /// The command that runs it as a checker, a generator or the like.
    pub fn as_tool(&self, arguments: &[String], time: std::time::Duration) -> Command {
        let limits = self.toolchain.language.adjust(Limits {
            time,
            memory: 2 * GIB,
            output: GIB,
            stop: None,
        });
        self.command(
            arguments,
            2 * GIB,
            SandboxLimits::for_tool(limits.time, limits.memory, limits.output),
        )
    }

    fn command(&self, arguments: &[String], heap: u64, sandbox_limits: SandboxLimits) -> Command {
        let folder = self.folder.display().to_string();
        // Java accepts no larger stack.
        let stack = heap.min(GIB);
        let values = [
            ("binary", &format!("{folder}/{}", self.binary)),
            ("source", &self.entry),
            ("dir", &folder),
            ("main_class", &self.main_class),
            ("memory_mib", &(heap / MIB).to_string()),
            ("heap_mib", &(heap / MIB + YOUNG_HEAP_MIB).to_string()),
            ("stack_mib", &(stack / MIB).to_string()),
        ];
        let argv = fill(
            &self.toolchain.language.run,
            &values.map(|(name, value)| (name, value.as_str())),
            &self.sources,
        );
        Command {
            argv: [&argv, arguments].concat(),
            // Rust's threads ignore the stack's resource limit.
            env: [&[("RUST_MIN_STACK".to_owned(), stack.to_string())], &self.env[..]].concat(),
            readable: [&self.toolchain.readable, std::slice::from_ref(&self.folder)].concat(),
            limits: sandbox_limits,
            allow: Allow::default(),
            alone: false,
            is_submitted_binary: false,
        }
    }

    /// Escapes what the program printed, and removes the path of its temporary folder.
    pub fn clean_output(&self, printed: &[u8]) -> String {
        let text =
            crate::model::text::escape(printed).replace(&format!("{}/", self.folder.display()), "");
        self.tests.iter().fold(text, |text, tests| tests.build.restore_names(&text))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.folder);
    }
}
