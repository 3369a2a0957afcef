//! The grader's handle on one launcher.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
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
use crate::memo::lock;
use crate::model::{Context, Error, Isolation, MIB, Result};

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

pub(super) struct LauncherProcess {
    role: Role,
    process: Child,
    socket: UnixStream,
    folder: PathBuf,
    /// The scratch folder, as the program sees it and as the grader reaches it.
    scratch_inside: PathBuf,
    scratch_outside: PathBuf,
    /// Keeps `scratch_outside` valid where it leads through a descriptor.
    scratch_handle: Option<OwnedFd>,
    /// The user that programs run as, if it is not the grader's.
    owner: Option<u32>,
    /// What the launcher is prepared to let a program read. `None` if its scratch folder is used.
    prepared_for: Option<Vec<PathBuf>>,
    has_seen_hidden_input: bool,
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
        let launcher = self.launcher()?;
        launcher.prepare(&command.readable)?;
        if launcher.spooled > MIB {
            launcher.spool.set_len(0).or_judge("cannot discard an output")?;
        }
        launcher.spooled = 0;
        launcher.place(run_input.files)?;
        log::debug!("run {:?} as {:?} with {:?}", command.argv, self.role, command.limits);
        self.send(&Request::Run(command.clone()), fds)
    }

    /// Says whether the next run is on a sample. A program could carry a hidden input into a
    /// sample's feedback through a launcher's counters, such as its process ids. So a sample never
    /// follows a hidden case in the same namespaces.
    pub fn announce_case(&mut self, is_sample: bool) -> Result<()> {
        if is_sample && self.launcher.as_ref().is_some_and(|old| old.has_seen_hidden_input) {
            self.close();
        }
        let has_own_counters = self.host.isolation == Isolation::Namespaces;
        self.launcher()?.has_seen_hidden_input |= has_own_counters && !is_sample;
        Ok(())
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
        let (reply, _) = receive(&launcher.socket)?;
        if let Reply::Finished { measured, is_used_up } = &reply {
            let Measurements { status, stopped, cpu, wall, memory, output, .. } = measured;
            let Measurements { refused, shortage, was_paused, .. } = measured;
            log::debug!(
                "ended with {status}: stopped {stopped:?}, cpu {cpu:?}, wall {wall:?}, \
                 memory {memory} B, output {output} B, refused {refused:?}, short of {shortage:?}, \
                 paused {was_paused}"
            );
            launcher.spooled = *output;
            if *is_used_up {
                launcher.prepared_for = None;
            }
        }
        Ok(reply)
    }

    fn wait(&mut self) -> Result<Measurements> {
        loop {
            self.host.cancel.check()?;
            let mut fds = [PollFd::new(self.socket()?, PollFlags::IN)];
            wire::wait(&mut fds, CANCEL_TICK).or_judge("cannot wait for the launcher")?;
            if !fds[0].revents().is_empty()
                && let Reply::Finished { measured, .. } = self.receive()?
            {
                return Ok(measured);
            }
        }
    }

    fn launcher(&mut self) -> Result<&mut LauncherProcess> {
        let spare = || {
            let mut spares = lock(&self.host.spare_launchers);
            let found = spares.iter().rposition(|spare| spare.role == self.role)?;
            Some(spares.remove(found))
        };
        let launcher = match self.launcher.take().or_else(spare) {
            Some(launcher) => launcher,
            None => LauncherProcess::start(&self.host, self.role)?,
        };
        Ok(self.launcher.insert(launcher))
    }
}

/// Starting a launcher costs as much as several runs, so the next sandbox gets this one.
impl Drop for Sandbox {
    fn drop(&mut self) {
        let is_reusable = |launcher: &LauncherProcess| {
            !launcher.has_seen_hidden_input && !std::thread::panicking()
        };
        lock(&self.host.spare_launchers).extend(self.launcher.take().filter(is_reusable));
    }
}

fn receive(socket: &UnixStream) -> Result<(Reply, Vec<OwnedFd>)> {
    match wire::receive(socket).or_judge("the launcher has gone")? {
        (Reply::Failed(cause), _) => Err(Error::Judge(cause)),
        reply => Ok(reply),
    }
}

impl LauncherProcess {
    fn start(host: &Host, role: Role) -> Result<LauncherProcess> {
        let (folder, system_paths) = (host.new_folder("sandbox")?, host.system_paths.clone());
        let setup = Setup { isolation: host.isolation, role, folder, system_paths };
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
        let launcher = LauncherProcess {
            role,
            process,
            socket,
            folder: setup.folder.clone(),
            scratch_inside: setup.scratch(),
            scratch_outside: setup.scratch(),
            scratch_handle: None,
            owner: None,
            prepared_for: None,
            has_seen_hidden_input: false,
            spool: Arc::new(spool),
            spooled: 0,
        };
        wire::send(&launcher.socket, &setup, &[launcher.spool.as_fd()])
            .or_judge("the launcher has gone")?;
        while let (Reply::Unshared, _) = receive(&launcher.socket)? {
            let run_as = os::map_ids(launcher.process.id()).or_judge("cannot map user ids")?;
            wire::send(&launcher.socket, &Request::Mapped { run_as }, &[])
                .or_judge("the launcher has gone")?;
        }
        Ok(launcher)
    }

    /// Makes sure that the scratch folder is new, and that a program can read `readable`.
    fn prepare(&mut self, readable: &[PathBuf]) -> Result<()> {
        if self.prepared_for.as_deref() == Some(readable) {
            return Ok(());
        }
        self.scratch_handle = None;
        wire::send(&self.socket, &Request::Prepare(readable.to_vec()), &[])
            .or_judge("the launcher has gone")?;
        let (Reply::Prepared { owner }, mut fds) = receive(&self.socket)? else {
            return Err(Error::Judge("the launcher gave an unexpected reply".to_owned()));
        };
        (self.owner, self.scratch_handle) = (owner, fds.pop());
        if let Some(handle) = &self.scratch_handle {
            self.scratch_outside =
                format!("{}/{}/", os::DESCRIPTOR_FOLDER, handle.as_raw_fd()).into();
        }
        self.prepared_for = Some(readable.to_vec());
        Ok(())
    }

    /// Writes files into the scratch folder, and gives them to the program's user.
    fn place(&mut self, given: Vec<(String, Box<dyn Read + '_>)>) -> Result<()> {
        if given.is_empty() {
            return Ok(());
        }
        self.prepared_for = None;
        for (name, mut content) in given {
            files::place(&self.scratch_outside, &name, &mut content, 0o777)
                .or_judge(format_args!("cannot write {name} in the scratch folder"))?;
        }
        let placed = walkdir::WalkDir::new(&self.scratch_outside).min_depth(1).into_iter();
        for entry in placed.flatten().take_while(|_| self.owner.is_some()) {
            std::os::unix::fs::lchown(entry.path(), self.owner, self.owner)
                .or_judge("cannot hand over a file in the scratch folder")?;
        }
        Ok(())
    }
}

impl Drop for LauncherProcess {
    fn drop(&mut self) {
        // A launcher that loses its grader kills its program and exits.
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
        let _ = files::remove_folder(&self.folder);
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
