//! An interactive run: relays between a program and its interactor, and keeps the transcript.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags};

use super::client::CANCEL_TICK;
use super::relay_delays::Delays;
use super::streams::read_some;
use super::wire::{self, Reply, Request};
use super::{Command, ExitStatus, Measurements, RunInput, Sandbox, StopReason};
use crate::model::{Context, Result};

/// The bytes buffered for a side that does not read. When the buffer is full, the other side
/// blocks.
const MAX_PENDING_BYTES: usize = 1 << 20;
const TRANSCRIPT_HEAD: usize = 1 << 10;
const TRANSCRIPT_TAIL: usize = 1 << 10;
/// After this many reports in a row that the interactor is waiting for input, it has nothing more
/// to print.
const QUIET_REPORTS: u32 = 3;

pub struct InteractiveRun {
    pub program: Measurements,
    pub interactor: Measurements,
    /// The interactor decided without ever seeing the end of the program's output.
    pub interactor_first: bool,
    pub transcript: Vec<u8>,
}

/// Runs both to their end. The program is stopped if the interactor ends other than with `accept`.
pub fn run_interactive(
    (program, program_command, program_input): (&mut Sandbox, &Command, RunInput<'_>),
    (interactor, interactor_command, interactor_input): (&mut Sandbox, &Command, RunInput<'_>),
    accept: &[i32],
) -> Result<InteractiveRun> {
    let host = std::sync::Arc::clone(&program.host);
    let _turn = host.wait_for_turn(program_command);
    let interaction = (|| {
        let (questions, from_program, to_interactor) =
            Channel::open().or_judge("cannot make a pipe")?;
        let (answers, from_interactor, to_program) =
            Channel::open().or_judge("cannot make a pipe")?;
        interactor.start(
            interactor_command,
            interactor_input,
            &[to_interactor.as_fd(), from_interactor.as_fd()],
        )?;
        program.start(
            program_command,
            program_input,
            &[to_program.as_fd(), from_program.as_fd()],
        )?;
        drop((from_program, to_interactor, from_interactor, to_program));
        let relay = Relay { questions, answers, transcript: Transcript::default() };
        relay.run(program, interactor, program_command.limits.output, accept)
    })();
    if interaction.is_err() {
        program.close();
        interactor.close();
    }
    interaction
}

struct Relay {
    questions: Channel,
    answers: Channel,
    transcript: Transcript,
}

impl Relay {
    fn run(
        mut self,
        program: &mut Sandbox,
        interactor: &mut Sandbox,
        max_output: u64,
        accept: &[i32],
    ) -> Result<InteractiveRun> {
        let (mut program_usage, mut interactor_usage): (
            Option<Measurements>,
            Option<Measurements>,
        ) = (None, None);
        let (mut quiet_reports, mut saw_eof, mut overflowed) = (0, false, false);
        let mut delays = Delays::new();
        let mut buffer = vec![0; 64 << 10];
        loop {
            program.host.cancel.check()?;
            let mut fds = vec![
                PollFd::new(program.socket()?, PollFlags::IN),
                PollFd::new(interactor.socket()?, PollFlags::IN),
            ];
            fds.extend(self.questions.interests().chain(self.answers.interests()));
            wire::wait(&mut fds, CANCEL_TICK).or_judge("cannot wait for the interactive run")?;
            let ready = [0, 1].map(|index| !fds[index].revents().is_empty());

            let asked = self.questions.advance(&mut buffer).or_judge("cannot relay")?;
            self.transcript.record(b'>', &buffer[..asked]);
            let answered = self.answers.advance(&mut buffer).or_judge("cannot relay")?;
            self.transcript.record(b'<', &buffer[..answered]);
            let mut is_active = asked + answered > 0;
            delays.note_traffic(asked, answered);

            if ready[0]
                && let Reply::Finished { measured, .. } = program.receive()?
            {
                program_usage = Some(measured);
            }
            match ready[1].then(|| interactor.receive()).transpose()? {
                Some(Reply::Listening(is_listening)) => {
                    delays.note_report(is_listening);
                    quiet_reports += u32::from(is_listening && self.questions.is_finished());
                    is_active |= !is_listening;
                }
                Some(Reply::Finished { measured, .. }) => {
                    if !matches!(measured.status, ExitStatus::Exit(code) if accept.contains(&code))
                    {
                        program.send(&Request::Stop, &[])?;
                    }
                    interactor_usage = Some(measured);
                }
                _ => {}
            }
            if is_active {
                quiet_reports = 0;
            }
            if let Some(delay) = delays.take().filter(|_| program_usage.is_none()) {
                program.send(&Request::PauseWallClock(delay), &[])?;
            }
            if self.questions.total > max_output && !overflowed {
                overflowed = true;
                program.send(&Request::Stop, &[])?;
            }

            // The interactor sees the end of a failed program's output only after it has handled
            // all earlier lines. The verdict then does not depend on which process happens to end
            // first.
            let may_see_eof = quiet_reports >= QUIET_REPORTS
                || program_usage.as_ref().is_some_and(Measurements::succeeded);
            if self.questions.is_finished() && may_see_eof && interactor_usage.is_none() {
                self.questions.sink = None;
                saw_eof = true;
            }
            if self.answers.is_finished() {
                self.answers.sink = None;
            }
            if let (Some(program), Some(interactor)) = (&mut program_usage, &interactor_usage) {
                if overflowed {
                    program.stopped = Some(StopReason::Output);
                }
                program.was_paused |= delays.was_paused || interactor.was_paused;
                return Ok(InteractiveRun {
                    program: program.clone(),
                    interactor: interactor.clone(),
                    interactor_first: !saw_eof,
                    transcript: self.transcript.finish(),
                });
            }
        }
    }
}

/// One direction of the relay. Data for a side that has ended is dropped, so no side dies of a
/// closed pipe.
struct Channel {
    source: Option<PipeReader>,
    sink: Option<PipeWriter>,
    pending: Vec<u8>,
    total: u64,
}

impl Channel {
    /// Opens a channel. Also returns the pipe ends for the writing and the reading program.
    fn open() -> io::Result<(Channel, PipeWriter, PipeReader)> {
        let ((source, speaker), (listener, sink)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&source, true)?;
        rustix::io::ioctl_fionbio(&sink, true)?;
        Ok((
            Channel { source: Some(source), sink: Some(sink), pending: Vec::new(), total: 0 },
            speaker,
            listener,
        ))
    }

    fn interests(&self) -> impl Iterator<Item = PollFd<'_>> {
        let source = self.source.as_ref().filter(|_| self.pending.len() < MAX_PENDING_BYTES);
        let sink = self.sink.as_ref().filter(|_| !self.pending.is_empty());
        let reads = source.map(|pipe| PollFd::new(pipe, PollFlags::IN));
        reads.into_iter().chain(sink.map(|pipe| PollFd::new(pipe, PollFlags::OUT)))
    }

    fn is_finished(&self) -> bool {
        self.source.is_none() && self.pending.is_empty()
    }

    /// Moves what it can, and returns how many new bytes it read into `buffer`.
    fn advance(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = if self.pending.len() < MAX_PENDING_BYTES {
            read_some(&mut self.source, buffer)?
        } else {
            0
        };
        self.total += read as u64;
        self.pending.extend_from_slice(&buffer[..read]);
        if !self.pending.is_empty() {
            match self.sink.as_mut().map(|sink| sink.write(&self.pending)) {
                Some(Ok(written)) => {
                    self.pending.drain(..written);
                }
                Some(Err(cause)) if cause.kind() != io::ErrorKind::BrokenPipe => {}
                _ => self.pending.clear(),
            }
        }
        Ok(read)
    }
}

#[derive(Default)]
struct Transcript {
    text: Vec<u8>,
    /// The side whose last line is not finished.
    speaker: Option<u8>,
    cut: bool,
}

impl Transcript {
    fn record(&mut self, mark: u8, bytes: &[u8]) {
        for line in bytes.split_inclusive(|byte| *byte == b'\n') {
            if self.speaker != Some(mark) {
                self.text.extend(self.speaker.map(|_| b'\n'));
                self.text.extend([mark, b' ']);
            }
            self.text.extend_from_slice(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(mark);
        }
        if self.text.len() > TRANSCRIPT_HEAD + TRANSCRIPT_TAIL {
            self.text.drain(TRANSCRIPT_HEAD..self.text.len() - TRANSCRIPT_TAIL);
            self.cut = true;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        if self.cut {
            let (head, tail) = self.text.split_at(TRANSCRIPT_HEAD);
            let start = memchr::memrchr(b'\n', head).unwrap_or(head.len());
            let end = head.len() + memchr::memchr(b'\n', tail).map_or(0, |at| at + 1);
            self.text.splice(start..end, "\n… (cut)\n".bytes());
        }
        self.text
    }
}
