//! Runs commands through a launcher, which it starts when it needs one.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::launcher_process::{LauncherProcess, receive};
use super::wire::{self, Reply, Request};
use super::{Command, Host, Measurements, Output, Role, os};
use crate::memo::lock;
use crate::model::{Allow, Context, Isolation, MIB, Result};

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
    pub fn output(&self) -> Output {
        let of = |it: &LauncherProcess| Output::new(Arc::clone(&it.spool), it.spooled);
        self.launcher.as_ref().map(of).unwrap_or_default()
    }

    /// A regular file that the latest run left in its scratch folder, if it left one there.
    pub fn left_file(&mut self, name: &str) -> Result<Option<Output>> {
        Output::of_file(self.scratch_path()?, name).or_judge(format_args!("cannot read {name}"))
    }

    pub(super) fn start(
        &mut self,
        command: &Command,
        run_input: RunInput<'_>,
        fds: &[BorrowedFd<'_>],
    ) -> Result<()> {
        self.host.cancel.check()?;
        // With more rights a program leaves more behind, such as ports in use, so each such run has
        // a launcher of its own.
        if command.allow.is_any() || self.launcher.as_ref().is_some_and(|old| old.allow.is_any()) {
            self.close();
            let mut fresh = self.host.start_launcher(self.role, command.allow)?;
            fresh.has_seen_hidden_input = true;
            self.launcher = Some(fresh);
        }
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
            None => self.host.start_launcher(self.role, Allow::default())?,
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
