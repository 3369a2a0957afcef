//! Runs a recipe's steps in the sandbox.

use std::io::ErrorKind;
use std::path::Path;

use super::recipe::{BINARY, Product, Step};
use super::tool_run::{printed, run_tool};
use super::tree::{self, Tree};
use super::{Builder, Recipe, Rejection, Toolchain};
use crate::files;
use crate::model::{Context, Language, MIB, Result, paths, text};
use crate::sandbox::{Command, OVERCOMMIT_SETTING, Sandbox, SandboxLimits};

const MAX_PROGRAM_BYTES: u64 = 256 * MIB;
/// Room for the largest program, the objects that it is linked from, and the sources.
const MAX_BUILD_BYTES: u64 = 2 * MAX_PROGRAM_BYTES + 128 * MIB;

/// How a build ended, in the form that the cache keeps.
#[derive(serde::Serialize, serde::Deserialize)]
pub enum BuildOutcome {
    Built(#[serde(with = "serde_bytes")] Vec<u8>),
    Rejected(Rejection),
}

impl Builder {
    pub(super) fn compile(&self, recipe: &Recipe, sandbox: &mut Sandbox) -> Result<BuildOutcome> {
        if let Product::Tests(tests) = &recipe.product {
            return self.compile_tests(recipe, tests, sandbox);
        }
        // If the build with the precompiled header fails, the plain build decides.
        if let Some(quicker) = self.with_header(recipe, sandbox)
            && let built @ Ok(BuildOutcome::Built(_)) =
                self.run_steps(&quicker, &quicker.attempts[0], sandbox)
        {
            return built;
        }
        let first = self.run_steps(recipe, &recipe.attempts[0], sandbox)?;
        if !matches!(first, BuildOutcome::Built(_)) {
            for steps in &recipe.attempts[1..] {
                if let built @ BuildOutcome::Built(_) = self.run_steps(recipe, steps, sandbox)? {
                    return Ok(built);
                }
            }
        }
        Ok(first)
    }

    pub(super) fn build_limits(&self, toolchain: &Toolchain) -> SandboxLimits {
        let language = &toolchain.language;
        let time = language.build_time_limit.mul_f64(self.time_scale);
        SandboxLimits {
            stack: 64 * MIB,
            scratch: MAX_BUILD_BYTES,
            ..SandboxLimits::for_tool(time, language.build_memory_limit, 64 * MIB)
        }
    }

    /// A command that runs a compiler, or another of the language's tools.
    pub(super) fn tool_command(&self, toolchain: &Toolchain, argv: Vec<String>) -> Command {
        let mut readable = toolchain.readable.clone();
        // Without it, rustc's allocator makes about 2,000 more system calls in each build.
        readable.extend((toolchain.language.name == "rust").then(|| OVERCOMMIT_SETTING.into()));
        let command = Command::new(argv, readable, self.build_limits(toolchain));
        Command { env: toolchain.env(), ..command }
    }

    pub(super) fn step_command(
        &self,
        recipe: &Recipe,
        step: &Step,
        sandbox: &mut Sandbox,
    ) -> Result<Command> {
        let mut command = self.tool_command(&recipe.toolchain, step.argv.clone());
        command.readable.extend(recipe.readable.iter().cloned());
        command.env.extend(step.env.iter().cloned());
        for (name, path) in &step.path_env {
            let path = format!("{}/{path}", sandbox.scratch()?);
            command.env.push((name.clone(), path.trim_end_matches('/').to_owned()));
        }
        Ok(command)
    }

    pub(super) fn run_steps(
        &self,
        recipe: &Recipe,
        steps: &[Step],
        sandbox: &mut Sandbox,
    ) -> Result<BuildOutcome> {
        let language = &recipe.toolchain.language;
        let mut placeholders = language.run.iter().flat_map(|word| Language::placeholders_in(word));
        let needs_only_binary = matches!(recipe.product, Product::Program)
            && !placeholders.any(|name| ["source", "sources", "dir"].contains(&name));
        let mut built = recipe.files.clone();
        for (index, step) in steps.iter().enumerate() {
            let command = self.step_command(recipe, step, sandbox)?;
            let measured = run_tool(sandbox, &command, &built)?;
            if !measured.succeeded() {
                let rejection =
                    Rejection::of_tool(&measured, &command.limits, &printed(sandbox, &measured));
                return Ok(BuildOutcome::Rejected(rejection));
            }
            let only = (needs_only_binary && index + 1 == steps.len()).then_some(BINARY);
            let Some(left) = collect_built_files(sandbox, only)? else {
                return Ok(too_large());
            };
            built = left;
        }
        Ok(BuildOutcome::Built(tree::pack(&built)))
    }
}

pub(super) fn too_large() -> BuildOutcome {
    let limit = text::size(MAX_PROGRAM_BYTES);
    BuildOutcome::Rejected(Rejection::uncompilable(format!(
        "the program is larger than the limit of {limit}"
    )))
}

/// Reads the regular files that a build left, or just the file `only`. Returns `None` if they are
/// too large.
pub(super) fn collect_built_files(
    sandbox: &mut Sandbox,
    only: Option<&str>,
) -> Result<Option<Tree>> {
    let scratch = sandbox.scratch_path()?;
    let (mut left, mut bytes_left) = (Tree::new(), MAX_PROGRAM_BYTES);
    for entry in files::regular_files(scratch) {
        // A macro can leave any file, and one that cannot be copied is no part of the program.
        let name = entry.path().strip_prefix(scratch).ok().and_then(Path::to_str);
        let Some(name) = name.filter(|name| paths::is_short_enough(name)) else { continue };
        if only.is_none_or(|wanted| name == wanted) {
            let content = match files::read_regular(entry.path(), bytes_left) {
                Err(cause) if cause.kind() == ErrorKind::PermissionDenied => continue,
                Err(cause) if cause.kind() == ErrorKind::FileTooLarge => return Ok(None),
                other => other.or_judge("cannot read what the compiler made")?,
            };
            bytes_left -= content.len() as u64;
            left.insert(name.to_owned(), content);
        }
    }
    Ok(Some(left))
}
