//! The `none` layer on a Unix other than Linux: resource limits and a process group.
//!
//! Nothing here can look at a running program, so CPU time and memory are judged when it ends.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::BorrowedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::command::Sample;
use super::errors::SpawnError;
use super::wire::Setup;
use crate::model::Isolation;

pub const DESCRIPTOR_FOLDER: &str = "/dev/fd";
pub const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub fn own_binary() -> std::process::Command {
    std::process::Command::new(std::env::current_exe().unwrap_or_else(|_| "gavel".into()))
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

pub struct Jail;

impl Jail {
    pub fn enter(setup: &Setup, _socket: &UnixStream, _most_tasks: u64) -> io::Result<Jail> {
        if setup.isolation != Isolation::None {
            return Err(io::Error::other("this system is not Linux"));
        }
        std::env::set_current_dir(&setup.scratch)?;
        Ok(Jail)
    }

    pub fn allow(&mut self, _setup: &Setup, _readable: &[PathBuf]) -> io::Result<()> {
        Ok(())
    }

    pub fn confine(&mut self, _stdio: [BorrowedFd<'_>; 3]) -> Result<(), SpawnError> {
        Ok(())
    }
}

pub struct ProcessMonitor;

impl ProcessMonitor {
    pub fn new(_child: Pid, _may_fork: bool) -> ProcessMonitor {
        ProcessMonitor
    }

    pub fn sample(&mut self) -> Sample {
        Sample::default()
    }

    pub fn waited_for_a_core(&mut self) -> Duration {
        Duration::ZERO
    }

    pub fn wants_a_core(&self) -> bool {
        false
    }

    pub fn is_listening(&self) -> bool {
        true
    }

    pub fn unlinked_bytes(&self) -> u64 {
        0
    }

    pub fn kill_strays(&self) {}
}
