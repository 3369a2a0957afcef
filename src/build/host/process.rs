//! Runs one of the user's own build tools.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::build::Rejection;
use crate::model::{Cancel, Context, Error, MIB, Result, text};

const TICK: Duration = Duration::from_millis(5);
const MAX_OUTPUT_BYTES: u64 = 256 * MIB;

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Its output goes to files, because a daemon that it starts could hold a pipe open.
pub fn run(command: &mut Command, cancel: &Cancel) -> Result<Finished> {
    cancel.check()?;
    log::debug!("run outside the sandbox: {command:?}");
    let context = format!("cannot run `{}`", command.get_program().display());
    let mut run = || -> io::Result<Finished> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child = command.process_group(0).spawn()?;
        let mut ticks_since_cancel = 0;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if cancel.check().is_err() {
                // After SIGINT, `make` removes the file that it was writing.
                let signal = match ticks_since_cancel {
                    0 => Some(Signal::INT),
                    400.. => Some(Signal::KILL),
                    _ => None,
                };
                let _ = signal.map(|signal| kill_process_group(Pid::from_child(&child), signal));
                ticks_since_cancel += 1;
            }
            std::thread::sleep(TICK);
        };
        Ok(Finished { status, stdout: contents(stdout)?, stderr: contents(stderr)? })
    };
    let finished = run();
    cancel.check()?;
    finished.or_judge(context)
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Finished {
    /// Why the build failed. It is a judge error if `tool` was killed.
    pub fn failure(&self, tool: &str, printed: &[u8]) -> Result<Rejection> {
        if let Some(signal) = self.status.signal() {
            return Err(Error::Judge(format!("{tool} was killed by signal {signal}")));
        }
        Ok(Rejection::Uncompilable {
            message: text::one_line(&format!("it does not build with {tool}")),
            output: from_first_error(printed),
            is_unfinished: false,
        })
    }
}

/// A build prints progress and warnings before its errors. With no error, its end is shown.
pub fn from_first_error(printed: &[u8]) -> String {
    const MAX_LINES: usize = 60;
    let printed = String::from_utf8_lossy(printed);
    let plain = anstream::adapter::strip_str(&printed).to_string();
    let lines: Vec<&str> = plain.lines().collect();
    let first = lines.iter().position(|line| line.starts_with("error") || line.contains(": error"));
    let rest = lines[first.unwrap_or(lines.len().saturating_sub(MAX_LINES))..].join("\n");
    text::excerpt(rest.as_bytes(), 200, 12 << 10)
}
