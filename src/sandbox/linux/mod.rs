//! The parts of the sandbox that need Linux. `portable.rs` has the same items for other systems.

mod calls;
mod file_calls;
mod jail;
mod landlock;
mod loopback;
mod monitor;
mod mounts;
mod namespaces;
mod proc_files;
mod process;
mod process_tree;
mod seccomp;
mod shared_memory;
mod syscalls;
mod user;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;

use rustix::fs::{MemfdFlags, SealFlags};

use crate::model::{Error, Result};

pub use jail::Jail;
pub use monitor::ProcessMonitor;
pub use namespaces::{caps_processes_in_a_namespace, map_ids};
pub use proc_files::{out_of_memory_kills, own_busy_time};
pub use seccomp::fork;
pub use user::IdRange;

pub const MAXRSS_UNIT: u64 = 1024;

/// This very binary, even if its file has been replaced since it started.
pub fn own_binary() -> Result<std::process::Command> {
    const PATH: &str = "/proc/self/exe";
    if !std::path::Path::new(PATH).is_symlink() {
        let cause = "/proc is not mounted; mount it with `mount -t proc proc /proc`";
        return Err(Error::Judge(cause.to_owned()));
    }
    let mut command = std::process::Command::new(PATH);
    command.arg0("gavel");
    Ok(command)
}

/// Whether `execve` failed because the loader that a binary names is no loader.
pub fn is_bad_loader(errno: rustix::io::Errno) -> bool {
    errno == rustix::io::Errno::LIBBAD
}

/// A sealed file in memory: a program can seek in it and map it, but not change it or learn its path.
pub fn read_only_copy(content: &mut dyn Read) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(rustix::fs::memfd_create("input", flags)?);
    crate::files::copy(content, &mut file)?;
    // Unlike `WRITE`, `FUTURE_WRITE` still lets older kernels map the file shared and read-only.
    let seals = SealFlags::FUTURE_WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    rustix::fs::fcntl_add_seals(&file, seals).or_else(|_| {
        rustix::fs::fcntl_add_seals(&file, (seals - SealFlags::FUTURE_WRITE) | SealFlags::WRITE)
    })?;
    file.rewind()?;
    Ok(file)
}
