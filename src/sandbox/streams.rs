//! Drains a program's stdout and stderr, so that it never blocks for long and never fills the disk.

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

use super::SandboxLimits;
use super::errors::step;

/// The end of stderr is kept too, because it holds a program's fatal error.
const STDERR_TAIL: usize = 4 << 10;
/// The size of the buffer that `Streams` reads into.
pub const CHUNK: usize = 64 << 10;

pub struct Streams<'a> {
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    spool: &'a File,
    max_output: u64,
    stderr_head: usize,
    /// Bytes that the program has written to stdout, kept or not.
    written: u64,
    stderr_kept: Vec<u8>,
    stderr_cut: bool,
    chunk: &'a mut [u8],
}

impl<'a> Streams<'a> {
    /// Opens the pipes, and also returns the program's ends of them. A stream that is `given` is read
    /// by the caller instead.
    pub fn open(
        spool: &'a File,
        chunk: &'a mut [u8],
        given: [Option<OwnedFd>; 2],
        limits: &SandboxLimits,
    ) -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let [stdout, stderr] = given.map(|given| match given {
            Some(given) => Ok((None, given)),
            None => pipe().map(|(ours, theirs)| (Some(ours), theirs)),
        });
        let ((stdout, stdout_end), (stderr, stderr_end)) = (stdout?, stderr?);
        let streams = Streams {
            stdout,
            stderr,
            spool,
            max_output: limits.output,
            stderr_head: limits.stderr,
            written: 0,
            stderr_kept: Vec::new(),
            stderr_cut: false,
            chunk,
        };
        Ok((streams, stdout_end, stderr_end))
    }

    pub fn open_pipes(&self) -> impl Iterator<Item = &PipeReader> {
        self.stdout.iter().chain(&self.stderr)
    }

    pub fn overflowed(&self) -> bool {
        self.written > self.max_output
    }

    /// Reads once from each pipe, and returns the number of bytes.
    pub fn pump(&mut self) -> io::Result<usize> {
        let from_stdout = read_some(&mut self.stdout, self.chunk)?;
        if !self.overflowed() {
            let bytes = &self.chunk[..from_stdout];
            step("cannot store the output", self.spool.write_all_at(bytes, self.written))?;
        }
        self.written += from_stdout as u64;

        let from_stderr = read_some(&mut self.stderr, self.chunk)?;
        self.stderr_kept.extend_from_slice(&self.chunk[..from_stderr]);
        if self.stderr_kept.len() > self.stderr_head + STDERR_TAIL {
            self.stderr_kept.drain(self.stderr_head..self.stderr_kept.len() - STDERR_TAIL);
            self.stderr_cut = true;
        }
        Ok(from_stdout + from_stderr)
    }

    /// The length of the stored stdout, and what was kept of stderr.
    pub fn finish(&mut self) -> (u64, Vec<u8>) {
        if self.stderr_cut {
            self.stderr_kept.splice(self.stderr_head..self.stderr_head, "\n… (cut)\n".bytes());
        }
        (self.written.min(self.max_output), std::mem::take(&mut self.stderr_kept))
    }
}

fn pipe() -> io::Result<(PipeReader, OwnedFd)> {
    let (reader, writer) = step("make a pipe", io::pipe())?;
    rustix::io::ioctl_fionbio(&reader, true)?;
    Ok((reader, writer.into()))
}

/// Reads what a non-blocking pipe holds, and closes it at its end.
pub fn read_some(pipe: &mut Option<PipeReader>, buffer: &mut [u8]) -> io::Result<usize> {
    let Some(reader) = pipe else { return Ok(0) };
    match reader.read(buffer) {
        Ok(0) => *pipe = None,
        Ok(read) => return Ok(read),
        Err(cause)
            if matches!(cause.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
        Err(cause) => return Err(cause),
    }
    Ok(0)
}
