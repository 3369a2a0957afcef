//! Builds each recipe at most once, and only in a language that has passed its self-test.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::ask::Answers;
use super::compile::BuildOutcome;
use super::crates::{self, Crates};
use super::recipe::Product;
use super::tool_run::printed;
use super::tree::Tree;
use super::{BuildResult, Program, Recipe, Rejection, Toolchain, tree};
use crate::cache::{Cache, CacheSection, Key};
use crate::memo::Memo;
use crate::model::{Course, Error, HostBuild, Language, Limits, MIB, Result};
use crate::sandbox::{Host, Role, RunInput, Sandbox};

/// Built programs stay on disk for identical submissions. Past this number they come from the
/// cache.
const MAX_PROGRAMS_ON_DISK: usize = 500;
/// The same for their total size, so that large programs do not fill the disk.
const MAX_BYTES_ON_DISK: u64 = 256 * MIB;

#[derive(Clone, Copy, PartialEq)]
enum SelfTest {
    Cached,
    Fresh,
    WithLibrary,
}

pub struct Builder {
    pub(super) host: Arc<Host>,
    pub(super) cache: Arc<Cache>,
    pub(super) answers: Answers,
    pub(super) time_scale: f64,
    toolchains: Memo<Key, Arc<Toolchain>>,
    crates: Memo<Key, Arc<Crates>>,
    programs: Memo<Key, std::result::Result<Arc<Program>, Rejection>>,
    bytes_on_disk: AtomicU64,
    pub(super) host_builds: Memo<HostBuild, std::result::Result<Recipe, Rejection>>,
}

impl Builder {
    pub fn new(host: &Arc<Host>, cache: &Arc<Cache>, time_scale: f64) -> Builder {
        Builder {
            host: Arc::clone(host),
            cache: Arc::clone(cache),
            answers: Answers::default(),
            time_scale,
            toolchains: Memo::default(),
            crates: Memo::default(),
            programs: Memo::default(),
            bytes_on_disk: AtomicU64::new(0),
            host_builds: Memo::default(),
        }
    }

    pub fn toolchain(&self, course: &Course, language: &Language) -> Result<Arc<Toolchain>> {
        self.toolchains.get(Key::of(language), || {
            let toolchain = Toolchain::find(language, &course.root);
            // Ctrl-C may have ended one of the tools that we asked.
            self.host.cancel.check()?;
            let toolchain = toolchain?;
            log::debug!(
                "toolchain {:?}, which may read {:?}",
                toolchain.info(),
                toolchain.readable
            );
            self.host.check_readable(toolchain.readable.iter().map(AsRef::as_ref))?;
            toolchain.readable.iter().try_for_each(|path| self.host.check_reachable(path))?;
            toolchain.with_read_paths(&self.cache, &self.host.cancel).map(Arc::new)
        })
    }

    /// Whether each toolchain that was asked for was found, and its `read` paths have not changed.
    pub fn has_current_toolchains(&self) -> bool {
        let mut toolchains = self.toolchains.results().into_iter();
        toolchains.all(|found| found.is_ok_and(|it| it.is_current(&self.host.cancel)))
    }

    pub(super) fn crates(&self, toolchain: &Toolchain) -> Result<Arc<Crates>> {
        let key = Key::of(&(toolchain.key, crates::all_of(&toolchain.language)));
        self.crates.get(key, || crates::provide(toolchain, &self.host, &self.cache).map(Arc::new))
    }

    /// Builds a program, and waits for its language's self-test. `sandbox` must have the role of a
    /// tool.
    pub fn build(&self, recipe: &Recipe, sandbox: &mut Sandbox) -> BuildResult<Arc<Program>> {
        if let Some(rejection) = &recipe.rejection {
            return Ok(Err(rejection.clone()));
        }
        let toolchain = &recipe.toolchain;
        self.programs.limit(MAX_PROGRAMS_ON_DISK);
        if self.bytes_on_disk.load(Ordering::Relaxed) > MAX_BYTES_ON_DISK {
            self.bytes_on_disk.store(0, Ordering::Relaxed);
            self.programs.limit(0);
        }
        // One worker runs the self-test while the others already compile.
        toolchain.self_test.try_get(|| self.run_self_test(toolchain, sandbox, SelfTest::Cached));
        let program = self.programs.get(recipe.key, || {
            if let Product::Prebuilt(binaries) = &recipe.product {
                return Ok(
                    Program::install(recipe, Tree::clone(binaries), &self.host)?.map(Arc::new)
                );
            }
            let outcome = self.outcome(recipe, sandbox)?;
            Ok(self.install(recipe, outcome)?.map(Arc::new))
        });
        self.self_test(toolchain, sandbox)?;
        Ok(program?.map_err(|mut rejection| {
            if let Rejection::Uncompilable { message, output, .. } = &mut rejection {
                recipe.restore_names(output);
                let language = &toolchain.language;
                let lacks_a_crate =
                    ["unlinked crate", "undeclared crate", "missing crate", "can't find crate"];
                if language.name == "rust"
                    && lacks_a_crate.iter().any(|words| output.contains(words))
                {
                    *message += &format!("; {}", crates::allowed_list(language));
                }
            }
            rejection
        }))
    }

    /// Shows that the language builds and runs a small program in the sandbox.
    pub fn self_test(&self, toolchain: &Arc<Toolchain>, sandbox: &mut Sandbox) -> Result<()> {
        toolchain.self_test.get(|| self.run_self_test(toolchain, sandbox, SelfTest::Cached))
    }

    /// Shows that a Rust library can be built too. Other languages pass.
    pub fn library_self_test(
        &self,
        toolchain: &Arc<Toolchain>,
        sandbox: &mut Sandbox,
    ) -> Result<()> {
        if toolchain.language.name != "rust" {
            return Ok(());
        }
        toolchain
            .library_self_test
            .get(|| self.run_self_test(toolchain, sandbox, SelfTest::WithLibrary))
    }

    fn run_self_test(
        &self,
        toolchain: &Arc<Toolchain>,
        sandbox: &mut Sandbox,
        kind: SelfTest,
    ) -> Result<()> {
        let name = &toolchain.language.name;
        let Some(source) = &toolchain.language.self_test else { return Ok(()) };
        let failed = |cause: &dyn std::fmt::Display| {
            Error::Judge(format!(
                "{name} fails its self-test on this machine; fix its installation, or [languages.{name}] \
                 in gavel.toml, and try `gavel doctor`\n{cause}"
            ))
        };
        let recipe = self.self_test_recipe(toolchain, source, kind == SelfTest::WithLibrary)?;
        let stored = (kind == SelfTest::Cached).then(|| self.stored(&recipe)).flatten();
        let is_new = stored.is_none();
        let outcome = stored.map_or_else(|| self.compile(&recipe, sandbox), Ok)?;
        if is_new && matches!(outcome, BuildOutcome::Built(_)) {
            self.store(&recipe, &outcome);
        }
        let program = self.install(&recipe, outcome)?.map_err(|cause| failed(&cause))?;
        let command = program
            .as_solution(Limits { time: std::time::Duration::from_secs(20), ..Limits::default() });
        let mut runner = Sandbox::new(&self.host, Role::Solution);
        let measured = runner.run(
            &command,
            RunInput { stdin: Some(Box::new(&b"20 22\n"[..])), ..RunInput::default() },
        )?;
        let printed = printed(&runner, &measured);
        if measured.succeeded() && printed.starts_with(b"42") {
            Ok(())
        } else if let Some(shortage) = measured.shortage {
            Err(Error::Judge(format!("{name} fails its self-test, because {}", shortage.message())))
        } else {
            Err(failed(&format!("{}: {}", measured.status, program.clean_output(&printed))))
        }
    }

    fn outcome(&self, recipe: &Recipe, sandbox: &mut Sandbox) -> Result<BuildOutcome> {
        if let Some(outcome) = self.stored(recipe) {
            return Ok(outcome);
        }
        let outcome = self.compile(recipe, sandbox)?;
        if !matches!(outcome, BuildOutcome::Built(_)) {
            // The linker may have broken since the self-test was cached, so test again before
            // blaming the source.
            let toolchain = &recipe.toolchain;
            toolchain
                .fresh_self_test
                .get(|| self.run_self_test(toolchain, sandbox, SelfTest::Fresh))?;
            let has_several_steps = recipe.attempts.iter().any(|steps| steps.len() > 1);
            if has_several_steps || matches!(recipe.product, Product::Library) {
                self.library_self_test(toolchain, sandbox)?;
            }
        }
        if !matches!(&outcome, BuildOutcome::Rejected(rejection) if rejection.is_unfinished()) {
            self.store(recipe, &outcome);
        }
        Ok(outcome)
    }

    fn stored(&self, recipe: &Recipe) -> Option<BuildOutcome> {
        postcard::from_bytes(&self.cache.get(CacheSection::Builds, recipe.key)?).ok()
    }

    fn store(&self, recipe: &Recipe, outcome: &BuildOutcome) {
        if let Ok(bytes) = postcard::to_stdvec(outcome) {
            self.cache.put(CacheSection::Builds, recipe.key, &bytes);
        }
    }

    fn install(&self, recipe: &Recipe, outcome: BuildOutcome) -> BuildResult<Program> {
        match outcome {
            BuildOutcome::Built(packed) => {
                self.bytes_on_disk.fetch_add(packed.len() as u64, Ordering::Relaxed);
                Program::install(recipe, tree::unpack(&packed).unwrap_or_default(), &self.host)
            }
            BuildOutcome::Rejected(rejection) => Ok(Err(rejection)),
        }
    }
}
