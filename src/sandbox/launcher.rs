//! The launcher's main loop: set up once, then start one program after another.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;

use super::errors::step;
use super::rlimits::set_shared_limits;
use super::spawn::spawn;
use super::streams::Streams;
use super::supervise::{Launcher, Supervisor};
use super::wire::{self, Reply, Request, Setup};
use super::{Command, Measurements, os};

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
    step("set limits", set_shared_limits(setup.role))?;
    let max_tasks = setup.role.max_tasks();
    let jail = os::Jail::enter(&setup, socket, max_tasks)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, exit_writer)?;
    let mut launcher = Launcher { socket, setup, spool, exits, jail, max_tasks };
    wire::send(socket, &Reply::Ready, &[])?;
    loop {
        // Any other request was meant for a run that has already ended.
        if let (Request::Run(command), fds) = wire::receive(socket)? {
            let measured = launcher.run(&command, fds)?;
            wire::send(socket, &Reply::Finished(measured), &[])?;
        }
    }
}

/// Leaves the terminal, closes inherited descriptors, and restores the default signal actions.
fn reset_inherited_state() -> io::Result<()> {
    step("leave the terminal", rustix::process::setsid())?;
    let listing = step("list descriptors", std::fs::read_dir(os::DESCRIPTOR_FOLDER))?;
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
    Ok(())
}

impl Launcher<'_> {
    fn run(&mut self, command: &Command, fds: Vec<OwnedFd>) -> io::Result<Measurements> {
        self.jail.allow(&self.setup, &command.readable)?;
        let mut fds = fds.into_iter();
        let stdin = fds.next().ok_or(io::ErrorKind::InvalidInput)?;
        let given_stdout = fds.next();
        let is_interactive = given_stdout.is_some();
        let (streams, stdout, stderr) =
            Streams::open(&self.spool, given_stdout, command.limits.output)?;
        let stdio = [stdin, stdout, stderr];
        let started = std::time::Instant::now();
        let child = spawn(command, &self.setup, stdio.each_ref().map(AsFd::as_fd), &mut self.jail)?;
        drop(stdio);
        Supervisor::new(self, child, started, command.limits, streams, is_interactive).watch()
    }
}
