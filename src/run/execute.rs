//! Runs one program on one input. Every run that is not interactive goes through here.

use super::Blob;
use crate::build::Program;
use crate::model::{CaseInput, Context, Result};
use crate::sandbox::{Command, Measurements, RunInput, Sandbox, Stdout};

/// Everything that one run produced.
pub struct RunOutput {
    pub measured: Measurements,
    /// Valid until the next run in the same sandbox.
    pub stdout: Stdout,
    /// Escaped, and without the path of the program's temporary folder.
    pub stderr: String,
}

impl RunOutput {
    pub(super) fn new(program: &Program, measured: Measurements, sandbox: &Sandbox) -> RunOutput {
        let stderr = program.clean_output(&measured.stderr);
        RunOutput { measured, stdout: sandbox.output(), stderr }
    }
}

/// Runs `command`, which is one of `program`'s, on `input`.
pub fn execute(
    program: &Program,
    command: &Command,
    input: &CaseInput<Blob>,
    sandbox: &mut Sandbox,
) -> Result<RunOutput> {
    let CaseInput { stdin } = input;
    let stdin = Some(stdin.open().or_judge("cannot read the input")?);
    let measured = sandbox.run(command, RunInput { stdin, files: Vec::new() })?;
    Ok(RunOutput::new(program, measured, sandbox))
}
