//! Runs a compiler or the like, and decides whether a failure is the source's fault or the host's.

use std::io::Read;

use super::Rejection;
use super::tree::Tree;
use crate::model::{Error, Result, text};
use crate::sandbox::{self, Command, Measurements, RunInput, Sandbox, SandboxLimits, StopReason};

/// What gcc, rustc and clang print when one of their own programs was killed. A source can
/// print it too.
const KILLED_HELPER: [&str; 8] = [
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "signal: 9",
    "signal: 15",
    "signal 9",
    "signal 15",
    "command: Killed",
    "command: Terminated",
];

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
                let is_unfinished = is_unfinished(measured);
                let message = "it does not compile".to_owned();
                return Rejection::Uncompilable { message, output, is_unfinished };
            }
            Some(
                StopReason::Cpu | StopReason::Wall | StopReason::Terminated | StopReason::Grace,
            ) => {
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
        let message = format!("the build exceeded its {limit}");
        Rejection::Uncompilable { message, output, is_unfinished: true }
    }
}

/// Whether a tool seems to have failed for a reason that is not in the source.
pub fn is_unfinished(measured: &Measurements) -> bool {
    let has_odd_end = || {
        measured.was_killed()
            || measured.may_have_been_terminated()
            || measured.says_no_space()
            || measured.says_one_of(&KILLED_HELPER)
    };
    measured.stopped.is_some() || !measured.succeeded() && has_odd_end()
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
            None => (measured.was_killed() && !measured.may_have_signalled_itself || earlier_kills != sandbox::out_of_memory_kills())
                .then_some("the compiler was killed from outside, perhaps because memory ran out; try a lower -j"),
        };
        Ok((measured, cause))
    };
    let (mut measured, mut cause) = run()?;
    let has_odd_end = measured.stopped.is_none() && is_unfinished(&measured);
    if cause.is_some() || has_odd_end || measured.stopped_on_an_estimate {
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
