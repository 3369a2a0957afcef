//! Runs one program on one input. Every run that is not interactive goes through here.

use std::io::{self, Read};

use super::Blob;
use crate::build::Program;
use crate::model::{CaseInput, Context, MIB, Result};
use crate::sandbox::{Command, Measurements, Output, RunInput, Sandbox, StopReason};

/// Everything that one run produced.
pub struct RunOutput {
    pub measured: Measurements,
    /// Its stdout, or the file that takes the place of stdout. It is valid until the next run in
    /// the same sandbox.
    pub output: Output,
    /// The output is empty because the program did not write that file.
    pub lacks_output_file: bool,
    /// Escaped, and without the path of the program's temporary folder.
    pub stderr: String,
}

impl RunOutput {
    pub(super) fn new(program: &Program, measured: Measurements, sandbox: &Sandbox) -> RunOutput {
        let stderr = program.clean_output(&measured.stderr);
        RunOutput { measured, output: sandbox.output(), lacks_output_file: false, stderr }
    }
}

/// Runs `command`, which is one of `program`'s, on `input`.
pub fn execute(
    program: &Program,
    command: &Command,
    input: &CaseInput<Blob>,
    sandbox: &mut Sandbox,
) -> Result<RunOutput> {
    let CaseInput { content: _, args: _, files: _, io, allow: _, seed: _, env: _ } = input;
    let (command, mut run_input) = with_args_and_files(command, input)?;
    add_content(&mut run_input, input)?;
    let mut run = RunOutput::new(program, sandbox.run(&command, run_input)?, sandbox);
    if let Some(name) = &io.output {
        let file = sandbox.left_file(name)?;
        run.lacks_output_file = file.is_none();
        run.output = file.unwrap_or_default();
        let fills_the_folder =
            bytes_given(input) + run.output.length + MIB > command.limits.scratch;
        if run.output.length > command.limits.output || fills_the_folder {
            run.measured.stopped = Some(StopReason::Output);
        }
    }
    Ok(run)
}

/// Gives the input's content as stdin, or as the file that takes its place.
pub(super) fn add_content(run_input: &mut RunInput<'_>, input: &CaseInput<Blob>) -> Result<()> {
    let content = input.content.open().or_judge("cannot read the input")?;
    match &input.io.input {
        Some(name) => run_input.files.push((name.clone(), content)),
        None => run_input.stdin = Some(content),
    }
    Ok(())
}

/// `command` with the input's arguments, variables and rights, and the files to place in its working folder.
pub(super) fn with_args_and_files(
    command: &Command,
    input: &CaseInput<Blob>,
) -> Result<(Command, RunInput<'static>)> {
    let mut files: Vec<(String, Box<dyn Read>)> = Vec::new();
    for (name, content) in input.files.iter() {
        files.push(match content {
            Some(content) => (name.clone(), content.open().or_judge("cannot read a case's file")?),
            None => (format!("{name}/"), Box::new(io::empty())),
        });
    }
    let mut command = Command {
        argv: [&command.argv[..], &input.filled_args()].concat(),
        allow: input.allow,
        ..command.clone()
    };
    command.env.extend(input.filled_env());
    // A program looks up `localhost` there.
    command.readable.extend(input.allow.loopback.then(|| "/etc/hosts".into()));
    Ok((command, RunInput { stdin: None, files }))
}

/// The size of what is in the working folder when the program starts.
pub(super) fn bytes_given(input: &CaseInput<Blob>) -> u64 {
    let content = input.io.input.as_ref().map(|_| &input.content);
    input.files.values().flatten().chain(content).map(|blob| blob.length).sum()
}
