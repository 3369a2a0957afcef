//! Runs a recipe's steps in the sandbox, and decides whether a failure is the source's fault or the
//! host's.

use std::io::Read;

use super::recipe::{BINARY, Step};
use super::tree::{self, Tree};
use super::{Builder, Recipe, Rejection, Toolchain};
use crate::files;
use crate::model::{Context, Error, Language, MIB, Result, text};
use crate::sandbox::{self, Command, Measurements, RunInput, Sandbox, SandboxLimits, StopReason};

const MAX_PROGRAM_BYTES: u64 = 256 * MIB;
/// Room for the largest program, the objects that it is linked from, and the sources.
const MAX_BUILD_BYTES: u64 = 2 * MAX_PROGRAM_BYTES + 128 * MIB;
/// What gcc and rustc print when one of their own programs was killed. A source can print it too.
const KILLED_HELPER: [&str; 3] = ["Killed signal terminated program", "signal: 9", "signal 9"];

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
            scratch: MAX_BUILD_BYTES,
            ..SandboxLimits::for_tool(time, language.build_memory_limit, 64 * MIB)
        }
    }

    /// A command that runs a compiler, or another of the language's tools.
    pub(super) fn tool_command(&self, toolchain: &Toolchain, argv: Vec<String>) -> Command {
        let command = Command::new(argv, toolchain.readable.clone(), self.build_limits(toolchain));
        Command { env: toolchain.env(), ..command }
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
            let measured = run_tool(sandbox, &command, &built)?;
            if !measured.succeeded() {
                let rejection =
                    Rejection::of_tool(&measured, &command.limits, &printed(sandbox, &measured));
                return Ok(match measured.stopped.is_some() || says_killed(&measured) {
                    true => BuildOutcome::Stopped(rejection),
                    false => BuildOutcome::Rejected(rejection),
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
}

impl Rejection {
    /// Why a tool failed on a source, in a run that `run_tool` gave.
    pub(super) fn of_tool(
        measured: &Measurements,
        sandbox_limits: &SandboxLimits,
        printed: &[u8],
    ) -> Rejection {
        let output = text::excerpt(printed, 200, 12 << 10);
        let limit = match measured.stopped {
            None | Some(StopReason::Starved | StopReason::Asked | StopReason::NotStarted) => {
                let message = "it does not compile".to_owned();
                return Rejection::Uncompilable { message, output };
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
        Rejection::Uncompilable { message: format!("the build exceeded its {limit}"), output }
    }
}

fn says_killed(measured: &Measurements) -> bool {
    let stderr = String::from_utf8_lossy(&measured.stderr);
    KILLED_HELPER.iter().any(|words| stderr.contains(words))
}

/// Runs a compiler or the like on a submission's files. A failure that the host may have caused is
/// tried once more, and it is a judge error if the host is again at fault.
pub fn run_tool(sandbox: &mut Sandbox, command: &Command, files: &Tree) -> Result<Measurements> {
    let mut run = || -> Result<(Measurements, Option<&str>)> {
        let earlier_kills = sandbox::out_of_memory_kills();
        let measured = sandbox.run(command, RunInput::of_files(files))?;
        let cause = match measured.stopped {
            _ if measured.succeeded() => None,
            Some(StopReason::Starved | StopReason::Asked) => Some("the machine was too busy to finish the build"),
            Some(StopReason::Cpu | StopReason::Wall) if measured.was_paused => Some("the machine was paused during the build"),
            Some(_) => None,
            None if measured.shortage.is_some() => measured.shortage.map(sandbox::Shortage::message),
            None => (measured.was_killed() || earlier_kills != sandbox::out_of_memory_kills())
                .then_some("the compiler was killed from outside, perhaps because memory ran out; try a lower -j"),
        };
        Ok((measured, cause))
    };
    let (mut measured, mut cause) = run()?;
    if cause.is_some() || !measured.succeeded() && says_killed(&measured) {
        log::debug!("the tool runs again, because its failure may be the host's: {cause:?}");
        (measured, cause) = run()?;
    }
    cause.map_or(Ok(measured), |cause| Err(Error::Judge(cause.to_owned())))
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
