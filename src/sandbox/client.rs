//! The grader's handle on one launcher.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::wire::{self, Reply, Request, Setup};
use super::{Command, Host, LAUNCHER_ARGUMENT, Measurements, Role, os};
use crate::files;
use crate::model::{Context, Error, MIB, Result};

/// How often a waiting worker looks for Ctrl-C.
pub(super) const CANCEL_TICK: Duration = Duration::from_millis(10);

/// The stdin and the files of one run.
#[derive(Default)]
pub struct RunInput<'a> {
    pub stdin: Option<Box<dyn Read + 'a>>,
    /// Written into the scratch folder, which is otherwise empty.
    pub files: Vec<(String, Box<dyn Read + 'a>)>,
}

impl<'a> RunInput<'a> {
    /// These files, by name, and no stdin.
    pub fn of_files(files: impl IntoIterator<Item = (&'a String, &'a Vec<u8>)>) -> Self {
        let open = |(name, content): (&String, &'a Vec<u8>)| {
            (name.clone(), Box::new(content.as_slice()) as Box<dyn Read>)
        };
        RunInput { stdin: None, files: files.into_iter().map(open).collect() }
    }
}

pub struct Sandbox {
    pub(super) host: Arc<Host>,
    role: Role,
    /// Started on first use, and again after any failure.
    launcher: Option<LauncherProcess>,
}

struct LauncherProcess {
    process: Child,
    socket: UnixStream,
    /// The scratch folder, as the program sees it and as the grader reaches it.
    scratch_inside: PathBuf,
    scratch_outside: PathBuf,
    /// The stdout of the latest run. Programs never hold this file.
    spool: Arc<File>,
    spooled: u64,
}

impl Sandbox {
    pub fn new(host: &Arc<Host>, role: Role) -> Self {
        Sandbox { host: Arc::clone(host), role, launcher: None }
    }

    pub fn run(&mut self, command: &Command, mut run_input: RunInput<'_>) -> Result<Measurements> {
        let mut stdin = run_input.stdin.take().unwrap_or(Box::new(io::empty()));
        let stdin = os::read_only_copy(&mut stdin).or_judge("cannot copy the input")?;
        let host = Arc::clone(&self.host);
        let _turn = host.wait_for_turn(command);
        let measured = self.start(command, run_input, &[stdin.as_fd()]).and_then(|()| self.wait());
        if measured.is_err() {
            self.close();
        }
        measured
    }

    /// The working folder of the next run, as that program will see it.
    pub fn scratch(&mut self) -> Result<String> {
        self.clear();
        Ok(self.launcher()?.scratch_inside.to_string_lossy().into_owned())
    }

    /// Where the grader finds what the latest run left in its scratch folder.
    pub fn scratch_path(&mut self) -> Result<&Path> {
        Ok(&self.launcher()?.scratch_outside)
    }

    /// The stdout of the latest run. It is valid until the next one.
    pub fn output(&self) -> Stdout {
        let launcher = self.launcher.as_ref();
        let file = launcher.map(|launcher| Arc::clone(&launcher.spool));
        Stdout { file, position: 0, length: launcher.map_or(0, |launcher| launcher.spooled) }
    }

    pub(super) fn start(
        &mut self,
        command: &Command,
        run_input: RunInput<'_>,
        fds: &[BorrowedFd<'_>],
    ) -> Result<()> {
        self.host.cancel.check()?;
        self.clear();
        let launcher = self.launcher()?;
        if launcher.spooled > MIB {
            launcher.spool.set_len(0).or_judge("cannot discard an output")?;
        }
        launcher.spooled = 0;
        for (name, mut content) in run_input.files {
            files::place(&launcher.scratch_outside, &name, &mut content, 0o777)
                .or_judge(format_args!("cannot write {name} in the scratch folder"))?;
        }
        log::debug!("run {:?} as {:?} with {:?}", command.argv, self.role, command.limits);
        self.send(&Request::Run(command.clone()), fds)
    }

    /// Empties the scratch folder. If that fails, the next run gets a new launcher and a new folder.
    fn clear(&mut self) {
        if let Some(launcher) = &self.launcher
            && files::empty_folder(&launcher.scratch_outside).is_err()
        {
            self.close();
        }
    }

    /// Ends the launcher, and with it whatever is running.
    pub(super) fn close(&mut self) {
        self.launcher = None;
    }

    pub(super) fn send(&mut self, request: &Request, fds: &[BorrowedFd<'_>]) -> Result<()> {
        wire::send(&self.launcher()?.socket, request, fds).or_judge("the launcher has gone")
    }

    pub(super) fn socket(&mut self) -> Result<&UnixStream> {
        Ok(&self.launcher()?.socket)
    }

    pub(super) fn receive(&mut self) -> Result<Reply> {
        let launcher = self.launcher()?;
        let reply = receive(&launcher.socket)?;
        if let Reply::Finished(measured) = &reply {
            let Measurements { status, stopped, cpu, wall, memory, output, .. } = measured;
            log::debug!(
                "ended with {status}: stopped {stopped:?}, cpu {cpu:?}, wall {wall:?}, \
                 memory {memory} B, output {output} B"
            );
            launcher.spooled = *output;
        }
        Ok(reply)
    }

    fn wait(&mut self) -> Result<Measurements> {
        loop {
            self.host.cancel.check()?;
            let mut fds = [PollFd::new(self.socket()?, PollFlags::IN)];
            wire::wait(&mut fds, CANCEL_TICK).or_judge("cannot wait for the launcher")?;
            if !fds[0].revents().is_empty()
                && let Reply::Finished(measured) = self.receive()?
            {
                return Ok(measured);
            }
        }
    }

    fn launcher(&mut self) -> Result<&mut LauncherProcess> {
        let launcher = match self.launcher.take() {
            Some(launcher) => launcher,
            None => LauncherProcess::start(&self.host, self.role)?,
        };
        Ok(self.launcher.insert(launcher))
    }
}

fn receive(socket: &UnixStream) -> Result<Reply> {
    match wire::receive(socket).or_judge("the launcher has gone")?.0 {
        Reply::Failed(cause) => Err(Error::Judge(cause)),
        reply => Ok(reply),
    }
}

impl LauncherProcess {
    fn start(host: &Host, role: Role) -> Result<LauncherProcess> {
        let (scratch, root) = (host.new_folder("scratch")?, host.new_folder("root")?);
        let spool =
            tempfile::tempfile_in(host.workspace()).or_judge("cannot make a file for output")?;
        let (socket, far_end) = UnixStream::pair().or_judge("cannot make a socket")?;
        let process = os::own_binary()
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            .current_dir("/")
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .or_judge("cannot start a launcher")?;
        let mut launcher = LauncherProcess {
            process,
            socket,
            scratch_inside: scratch.clone(),
            scratch_outside: scratch.clone(),
            spool: Arc::new(spool),
            spooled: 0,
        };
        let setup = Setup { isolation: host.isolation, role, scratch, root };
        wire::send(&launcher.socket, &setup, &[launcher.spool.as_fd()])
            .or_judge("the launcher has gone")?;
        while let Reply::Unshared = receive(&launcher.socket)? {
            let pid = launcher.process.id();
            let run_as = os::map_ids(pid).or_judge("cannot map user ids")?;
            launcher.scratch_outside =
                format!("/proc/{pid}/root{}", setup.scratch.display()).into();
            wire::send(&launcher.socket, &Request::Mapped { run_as }, &[])
                .or_judge("the launcher has gone")?;
        }
        Ok(launcher)
    }
}

impl Drop for LauncherProcess {
    fn drop(&mut self) {
        // A launcher that loses its grader kills its program and exits.
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// Reads what a run printed. Each clone reads it again from where the original stands.
#[derive(Clone)]
pub struct Stdout {
    file: Option<Arc<File>>,
    position: u64,
    length: u64,
}

impl Read for Stdout {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(file) = &self.file else { return Ok(0) };
        let wanted = (self.length - self.position).min(buffer.len() as u64) as usize;
        let read = file.read_at(&mut buffer[..wanted], self.position)?;
        self.position += read as u64;
        Ok(read)
    }
}
