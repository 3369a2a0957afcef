//! The launcher's main loop: set up once, then start one program after another.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::ExitCode;

use super::errors::step;
use super::rlimits::{HostLimits, set_shared_limits};
use super::scratch::Scratch;
use super::spawn::spawn;
use super::streams::{CHUNK, Streams};
use super::supervise::{Launcher, Supervisor};
use super::system_paths::DESCRIPTOR_FOLDER;
use super::wire::{self, Reply, Request, Setup};
use super::{Command, ExitStatus, Measurements, Role, StopReason, os};

pub fn launcher_main() -> ExitCode {
    // SAFETY: descriptor 0 is open, and nothing else in a launcher uses or closes it.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    if let Err(cause) = serve(&socket) {
        let _ = wire::send(&socket, &Reply::Failed(cause.to_string()), &[]);
    }
    ExitCode::SUCCESS
}

/// Serves requests. It always ends with an error, which is end of file after a normal run.
fn serve(socket: &UnixStream) -> io::Result<()> {
    reset_inherited_state()?;
    let (setup, fds) = wire::receive::<Setup>(socket)?;
    let spool = File::from(fds.into_iter().next().ok_or(io::ErrorKind::InvalidInput)?);
    let (exits, exit_writer) = UnixStream::pair()?;
    exits.set_nonblocking(true)?;
    exit_writer.set_nonblocking(true)?;
    let (host_limits, max_tasks) = (HostLimits::read(), Role::max_tasks());
    step("set limits", set_shared_limits(setup.role))?;
    let jail = os::Jail::enter(&setup, socket, host_limits, max_tasks)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, exit_writer)?;
    let mut launcher = Launcher { socket, setup, spool, exits, jail, host_limits, max_tasks };
    wire::send(socket, &Reply::Ready, &[])?;
    let mut scratch = None;
    // All runs share it. After a fork, clearing a new one would cost a fault for each page.
    let mut chunk: Vec<u8> = vec![0; CHUNK];
    loop {
        match (wire::receive(socket)?, &mut scratch) {
            ((Request::Prepare(readable), _), _) => scratch = Some(launcher.prepare(&readable)?),
            ((Request::Run(command), fds), Some(scratch)) => {
                wire::send(socket, &launcher.run(&command, fds, scratch, &mut chunk)?, &[])?;
            }
            ((Request::Run(_), _), None) => return Err(io::ErrorKind::InvalidInput.into()),
            // Any other request was meant for a run that has already ended.
            _ => {}
        }
    }
}

/// Leaves the terminal, closes inherited descriptors, and restores the default umask and signals.
fn reset_inherited_state() -> io::Result<()> {
    step("leave the terminal", rustix::process::setsid())?;
    let listing = step("list descriptors", std::fs::read_dir(DESCRIPTOR_FOLDER))?;
    let open: Vec<i32> =
        listing.flatten().filter_map(|fd| fd.file_name().to_str()?.parse().ok()).collect();
    for fd in open.into_iter().filter(|fd| *fd > 2) {
        // SAFETY: no Rust value owns a descriptor above 2 yet.
        unsafe { libc::close(fd) };
    }
    for signal in (1..32).filter(|signal| *signal != libc::SIGPIPE) {
        // SAFETY: the default action runs none of our code.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // SAFETY: zero bytes are the empty set, and the call only reads it.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut()) };
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    Ok(())
}

impl Launcher<'_> {
    fn prepare(&mut self, readable: &[PathBuf]) -> io::Result<Scratch> {
        let owner = self.jail.run_as();
        let scratch = self.jail.prepare(&self.setup, readable)?;
        let scratch = step("hand over the scratch folder", scratch.hand_over(owner))?;
        let folder =
            scratch.has_own_file_system().then(|| File::open(&scratch.path)).transpose()?;
        let fds = Vec::from_iter(folder.as_ref().map(AsFd::as_fd));
        wire::send(self.socket, &Reply::Prepared { owner }, &fds)?;
        Ok(scratch)
    }

    fn run(
        &mut self,
        command: &Command,
        fds: Vec<OwnedFd>,
        scratch: &mut Scratch,
        chunk: &mut [u8],
    ) -> io::Result<Reply> {
        let mut fds = fds.into_iter();
        let stdin = fds.next().ok_or(io::ErrorKind::InvalidInput)?;
        let given = [fds.next(), fds.next()];
        let is_interactive = given[0].is_some();
        let (streams, stdout, stderr) = Streams::open(&self.spool, chunk, given, &command.limits)?;
        let stdio = [stdin, stdout, stderr];
        self.jail.begin_run();
        let start = (std::time::Instant::now(), scratch.free_space());
        let child = spawn(command, &self.setup, stdio.each_ref().map(AsFd::as_fd), &mut self.jail)?;
        drop(stdio);
        let (measured, is_untouched) = match child {
            Ok(child) => {
                let limits = command.limits;
                Supervisor::new(self, scratch, child, start, limits, streams, is_interactive)
                    .watch()?
            }
            Err(errno) => {
                let stderr = format!("{errno}\n").into_bytes();
                let blank = Measurements::of_status(ExitStatus::Exit(127));
                (Measurements { stopped: Some(StopReason::NotStarted), stderr, ..blank }, true)
            }
        };
        let is_worn = self.jail.end_run()?;
        Ok(Reply::Finished { measured, is_used_up: is_worn || !is_untouched })
    }
}
