//! Runs a recipe's steps in the sandbox, and decides whether a failure is the source's fault or the
//! host's.

use std::io::Read;

use super::recipe::{BINARY, Step};
use super::tree::{self, Tree};
use super::{Builder, Recipe, Rejection, Toolchain};
use crate::files;
use crate::model::{Context, Error, Isolation, Language, MIB, Result, text};
use crate::sandbox::{
    Command, ExitStatus, Measurements, RunInput, Sandbox, SandboxLimits, StopReason,
};

const MAX_PROGRAM_BYTES: u64 = 256 * MIB;

/// How a build ended, in the form that the cache keeps.
#[derive(serde::Serialize, serde::Deserialize)]
pub enum BuildOutcome {
    Built(#[serde(with = "serde_bytes")] Vec<u8>),
    Rejected(Rejection),
    /// The build exceeded a limit. That may depend on the machine's load, so it is never cached.
    Stopped(Rejection),
}

impl Builder {
    pub(super) fn compile(&self, recipe: &Recipe, sandbox: &mut Sandbox) -> Result<BuildOutcome> {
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
            ..SandboxLimits::for_tool(time, language.build_memory_limit, 64 * MIB)
        }
    }

    /// A command that runs a compiler, or another of the language's tools.
    pub(super) fn tool_command(&self, toolchain: &Toolchain, argv: Vec<String>) -> Command {
        let (env, readable) = (toolchain.env(), toolchain.readable.clone());
        Command { argv, env, readable, limits: self.build_limits(toolchain), alone: false }
    }

    fn run_steps(
        &self,
        recipe: &Recipe,
        steps: &[Step],
        sandbox: &mut Sandbox,
    ) -> Result<BuildOutcome> {
        let language = &recipe.toolchain.language;
        let mut placeholders = language.run.iter().flat_map(|word| Language::placeholders_in(word));
        let needs_only_binary =
            !placeholders.any(|name| ["source", "sources", "dir"].contains(&name));
        let mut built = recipe.files.clone();
        for (index, step) in steps.iter().enumerate() {
            let mut command = self.tool_command(&recipe.toolchain, step.argv.clone());
            command.readable = recipe.readable.clone();
            command.env.extend(step.env.iter().cloned());
            for (name, path) in &step.path_env {
                let path = format!("{}/{path}", sandbox.scratch()?);
                command.env.push((name.clone(), path.trim_end_matches('/').to_owned()));
            }
            let measured = sandbox.run(&command, RunInput::of_files(&built))?;
            if !measured.succeeded() {
                let rejection =
                    self.rejection(&measured, &command.limits, &printed(sandbox, &measured))?;
                return Ok(match measured.stopped {
                    Some(_) => BuildOutcome::Stopped(rejection),
                    None => BuildOutcome::Rejected(rejection),
                });
            }
            let only = (needs_only_binary && index + 1 == steps.len()).then_some(BINARY);
            let Some(left) = collect_built_files(sandbox, only)? else {
                let message = format!(
                    "the program is larger than the limit of {}",
                    text::size(MAX_PROGRAM_BYTES)
                );
                return Ok(BuildOutcome::Rejected(Rejection::uncompilable(message)));
            };
            built = left;
        }
        Ok(BuildOutcome::Built(tree::pack(&built)))
    }

    /// Why a tool failed on a source. It is a judge error if the fault is the host's.
    pub(super) fn rejection(
        &self,
        measured: &Measurements,
        sandbox_limits: &SandboxLimits,
        printed: &[u8],
    ) -> Result<Rejection> {
        let workspace = self.host.workspace();
        let is_disk_full = self.host.isolation != Isolation::Namespaces
            && rustix::fs::statvfs(workspace)
                .is_ok_and(|disk| disk.f_bavail * disk.f_frsize < 64 * MIB);
        let output = text::excerpt(printed, 200, 12 << 10);
        let limit = match measured.stopped {
            None if is_disk_full => {
                return Err(Error::Judge(format!(
                    "the disk that holds {} is full; free some space, or set TMPDIR",
                    files::folder_of(workspace).display()
                )));
            }
            None if measured.status == ExitStatus::Signal(libc::SIGKILL)
                || output.contains("Killed signal terminated program") =>
            {
                return Err(Error::Judge("the compiler was killed from outside, perhaps because memory ran out; try a lower -j".to_owned()));
            }
            None => {
                return Ok(Rejection::Uncompilable {
                    message: "it does not compile".to_owned(),
                    output,
                });
            }
            Some(StopReason::Starved | StopReason::Asked) => {
                return Err(Error::Judge(
                    "the machine was too busy to finish the build".to_owned(),
                ));
            }
            Some(StopReason::Cpu | StopReason::Wall) => {
                format!("time limit of {}", text::duration(sandbox_limits.cpu))
            }
            Some(StopReason::Memory) => {
                format!("memory limit of {}", text::size(sandbox_limits.memory))
            }
            Some(StopReason::Output) => {
                format!("output limit of {}", text::size(sandbox_limits.output))
            }
            Some(StopReason::Tasks) => "limit on processes".to_owned(),
            Some(StopReason::Scratch) => "limit on files".to_owned(),
        };
        Ok(Rejection::Uncompilable { message: format!("the build exceeded its {limit}"), output })
    }
}

/// The start of stdout, then stderr.
pub fn printed(sandbox: &Sandbox, measured: &Measurements) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = sandbox.output().take(8 << 10).read_to_end(&mut bytes);
    bytes.extend(&measured.stderr);
    bytes
}

/// Reads the regular files that a build left, or just the file `only`. Returns `None` if they are
/// too large.
fn collect_built_files(sandbox: &mut Sandbox, only: Option<&str>) -> Result<Option<Tree>> {
    let scratch = sandbox.scratch_path()?;
    let (mut left, mut bytes_left) = (Tree::new(), MAX_PROGRAM_BYTES);
    for entry in files::regular_files(scratch) {
        let name = entry
            .path()
            .strip_prefix(scratch)
            .unwrap_or(entry.path())
            .to_string_lossy()
            .into_owned();
        if only.is_none_or(|wanted| name == wanted) {
            let content = match files::read_regular(entry.path(), bytes_left) {
                Err(cause) if cause.kind() == std::io::ErrorKind::FileTooLarge => return Ok(None),
                other => other.or_judge("cannot read what the compiler made")?,
            };
            bytes_left -= content.len() as u64;
            left.insert(name, content);
        }
    }
    Ok(Some(left))
}
