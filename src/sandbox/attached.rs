//! Runs a program while its streams are passed through, so that a person can talk to it.
//!
//! The program never gets the user's own terminal. It gets a new one, or pipes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes};

use super::client::CANCEL_TICK;
use super::streams::CHUNK;
use super::wire::{self, Reply, Request};
use super::{Command, Measurements, RunInput, Sandbox, SandboxLimits, StopReason, os};
use crate::model::{Context, Result};

/// The end of stderr says how a program died.
const STDERR_TAIL: usize = 4 << 10;
/// Ctrl-D, which ends the input on a terminal.
const END_OF_INPUT: u8 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Input that arrives while the program runs. The wall-clock limit starts when it ends.
pub struct LiveInput {
    pub source: Box<dyn Read + Send>,
    /// On a terminal, the C library shows a prompt that was not flushed.
    pub is_terminal: bool,
}

pub struct Attachment<'a> {
    /// With `None`, the run's own stdin is used.
    pub input: Option<LiveInput>,
    /// If it fails, the program is stopped.
    pub show: &'a mut dyn FnMut(Stream, &[u8]) -> io::Result<()>,
}

impl Sandbox {
    pub fn run_attached(
        &mut self,
        command: &Command,
        mut run_input: RunInput<'_>,
        Attachment { input, show }: Attachment<'_>,
    ) -> Result<Measurements> {
        let (limits, mut command) = (command.limits, command.clone());
        let input_ended = Arc::new(OnceLock::new());
        if input.is_some() {
            command.limits.wall = Duration::from_secs(86_400);
        }
        let (theirs, ours) = connect(input, run_input.stdin.take(), Arc::clone(&input_ended))
            .or_judge("cannot make a pipe")?;
        let started = self.start(&command, run_input, &theirs.each_ref().map(AsFd::as_fd));
        drop(theirs);
        let measured = started.and_then(|()| self.relay(ours, limits, &input_ended, show));
        measured.inspect_err(|_| self.close())
    }

    fn relay(
        &mut self,
        [stdout, stderr]: [File; 2],
        limits: SandboxLimits,
        input_ended: &OnceLock<Instant>,
        show: &mut dyn FnMut(Stream, &[u8]) -> io::Result<()>,
    ) -> Result<Measurements> {
        let mut open = vec![(Stream::Stdout, stdout), (Stream::Stderr, stderr)];
        let (mut buffer, mut tail, mut written) = (vec![0; CHUNK], Vec::new(), 0);
        let (mut finished, mut stopped): (Option<Measurements>, Option<StopReason>) = (None, None);
        let mut wall_limit = limits.wall;
        loop {
            self.host.cancel.check()?;
            let is_overdue = input_ended.get().is_some_and(|since| since.elapsed() > wall_limit);
            if is_overdue && stopped.is_none() && finished.is_none() && limits.stop.is_none() {
                stopped = Some(StopReason::Wall);
                self.send(&Request::Stop, &[])?;
            }
            let mut fds = Vec::from_iter(open.iter().map(|(_, it)| PollFd::new(it, PollFlags::IN)));
            fds.push(PollFd::new(self.socket()?, PollFlags::IN));
            let timeout = if finished.is_some() { Duration::ZERO } else { CANCEL_TICK };
            wire::wait(&mut fds, timeout).or_judge("cannot wait for the program")?;
            let ready = fds.iter().position(|fd| !fd.revents().is_empty());
            let Some(index) = ready.filter(|index| *index < open.len()) else {
                if let Some(measured) = finished {
                    return Ok(Measurements {
                        stderr: tail,
                        stopped: stopped.or(measured.stopped),
                        ..measured
                    });
                }
                if ready.is_some()
                    && let Reply::Finished { measured, .. } = self.receive()?
                {
                    finished = Some(measured);
                }
                continue;
            };
            // A terminal whose program has ended gives an error in place of an end.
            let (stream, count) = (open[index].0, open[index].1.read(&mut buffer).unwrap_or(0));
            if stream == Stream::Stdout {
                written += count as u64;
            } else {
                tail.extend_from_slice(&buffer[..count]);
                tail.drain(..tail.len().saturating_sub(STDERR_TAIL));
            }
            if count == 0 {
                open.remove(index);
                continue;
            }
            // The reader may be slow, as a pager is.
            let started = Instant::now();
            self.send(&Request::HoldWallClock(true), &[])?;
            let must_stop = written > limits.output || show(stream, &buffer[..count]).is_err();
            self.send(&Request::HoldWallClock(false), &[])?;
            if let Some(since) = input_ended.get() {
                wall_limit += started.max(*since).elapsed();
            }
            if must_stop {
                stopped = stopped.or((written > limits.output).then_some(StopReason::Output));
                self.send(&Request::Stop, &[])?;
                open.clear();
            }
        }
    }
}

/// The program's three streams, and our ends of its stdout and stderr.
fn connect(
    live: Option<LiveInput>,
    fixed: Option<Box<dyn Read + '_>>,
    input_ended: Arc<OnceLock<Instant>>,
) -> io::Result<([OwnedFd; 3], [File; 2])> {
    let pipe = || io::pipe().map(|(reader, writer)| (OwnedFd::from(reader), OwnedFd::from(writer)));
    let ((mut our_stdout, mut stdout), (our_stderr, stderr)) = (pipe()?, pipe()?);
    let stdin = match live {
        None => os::read_only_copy(&mut fixed.unwrap_or(Box::new(io::empty())))?.into(),
        Some(LiveInput { mut source, is_terminal }) => {
            let (stdin, ours) = if is_terminal { open_terminal()? } else { pipe()? };
            if is_terminal {
                (our_stdout, stdout) = (ours.try_clone()?, stdin.try_clone()?);
            }
            // Nothing waits for this thread, because it may wait for the user for ever.
            std::thread::spawn(move || {
                let mut ours = File::from(ours);
                let _ = io::copy(&mut source, &mut ours);
                input_ended.get_or_init(Instant::now);
                while is_terminal && ours.write_all(&[END_OF_INPUT]).is_ok() {
                    std::thread::sleep(CANCEL_TICK);
                }
            });
            stdin
        }
    };
    Ok(([stdin, stdout, stderr], [our_stdout, our_stderr].map(File::from)))
}

/// The program's side and ours. The user's own terminal already echoes and edits each line.
fn open_terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    let mut settings = termios::tcgetattr(&theirs)?;
    settings.local_modes = LocalModes::ICANON;
    settings.output_modes = OutputModes::empty();
    termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
    Ok((theirs, ours))
}
