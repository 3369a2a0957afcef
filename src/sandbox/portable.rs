//! The `none` layer on a Unix other than Linux: resource limits and a process group.
//!
//! Nothing here can look at a running program, so CPU time and memory are judged when it ends.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::BorrowedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::Pid;

use super::errors::SpawnError;
use super::measurements::{CallRecord, Sample, UnnamedFiles};
use super::rlimits::HostLimits;
use super::scratch::Scratch;
use super::wall_clock::Activity;
use super::wire::Setup;
use crate::model::{Context, Error, Isolation};

pub const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub fn own_binary() -> Result<std::process::Command, Error> {
    std::env::current_exe().map(std::process::Command::new).or_judge("cannot find gavel's binary")
}

pub fn read_only_copy(content: &mut dyn Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    crate::files::copy(content, &mut file)?;
    file.rewind()?;
    Ok(file)
}

pub fn map_ids(_launcher: u32) -> io::Result<Option<u32>> {
    Err(io::ErrorKind::Unsupported.into())
}

/// # Safety
///
/// The child must not take a lock that another thread may hold.
pub unsafe fn fork(_key: u64) -> libc::pid_t {
    // SAFETY: the caller keeps the child from using locks.
    unsafe { libc::fork() }
}

pub fn is_bad_loader(_errno: Errno) -> bool {
    false
}

pub fn out_of_memory_kills() -> u64 {
    0
}

pub fn own_busy_time() -> Duration {
    Duration::ZERO
}

/// The layer `user` needs seccomp, so there is never a value of this type.
#[derive(Clone, Copy)]
pub enum IdRange {}

impl IdRange {
    pub fn choose() -> Result<IdRange, Error> {
        Err(Error::Judge("this system is not Linux, so only `--isolation none` works".to_owned()))
    }

    pub fn nth(self, _number: u32) -> u32 {
        match self {}
    }

    pub fn check_private(self, _path: &Path) -> Result<(), Error> {
        match self {}
    }

    pub fn check_not_writable(self, _path: &Path) -> Result<(), Error> {
        match self {}
    }

    pub fn check_reachable(self, _path: &Path) -> Result<(), Error> {
        match self {}
    }
}

pub struct Jail;

impl Jail {
    pub fn enter(
        setup: &Setup,
        _: &UnixStream,
        _: HostLimits,
        _max_tasks: u64,
    ) -> io::Result<Jail> {
        if setup.isolation != Isolation::None {
            return Err(io::Error::other("this system is not Linux"));
        }
        Ok(Jail)
    }

    pub fn prepare(&mut self, setup: &Setup, _readable: &[PathBuf]) -> io::Result<Scratch> {
        let scratch = Scratch::on_disk(&setup.scratch())?;
        std::env::set_current_dir(&scratch.path)?;
        Ok(scratch)
    }

    pub fn run_as(&self) -> Option<u32> {
        None
    }

    pub fn fork_key(&self) -> u64 {
        0
    }

    pub fn begin_run(&mut self) {}

    pub fn confine(&mut self, _stdio: [BorrowedFd<'_>; 3]) -> Result<(), SpawnError> {
        Ok(())
    }

    pub fn calls(&self) -> Option<CallRecord> {
        None
    }

    pub fn files_elsewhere(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    pub fn end_run(&mut self) -> io::Result<bool> {
        Ok(false)
    }
}

pub struct ProcessMonitor;

impl ProcessMonitor {
    pub fn new(_jail: &Jail, _child: Pid, _may_fork: bool) -> ProcessMonitor {
        ProcessMonitor
    }

    pub fn sample(&mut self, _calls: CallRecord, _is_thorough: bool) -> Sample {
        Sample::default()
    }

    pub fn new_wait_for_a_core(&mut self, _woken_late: Duration) -> Duration {
        Duration::ZERO
    }

    pub fn activity(&self) -> Activity {
        Activity::Sleeping
    }

    pub fn is_listening(&self) -> bool {
        true
    }

    pub fn unnamed_files(&self) -> UnnamedFiles {
        UnnamedFiles::default()
    }

    pub fn kill_strays(&self) {}
}

pub fn caps_processes_in_a_namespace() -> bool {
    false
}
