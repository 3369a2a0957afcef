//! The namespaces that a launcher keeps.

use std::fs;
use std::io;
use std::os::unix::net::UnixStream;

use rustix::io::Errno;
use rustix::mount::{self, MountFlags, MountPropagationFlags};
use rustix::process::{Pid, Signal, WaitOptions, getegid, geteuid};
use rustix::thread::UnshareFlags;

use super::user::own_ids;
use crate::sandbox::errors::step;
use crate::sandbox::wire::{self, Reply, Request};

const WITHHELD: &str = "Ubuntu 24.04 and Docker withhold this right by default; \
                        `--isolation landlock` does not need it";
const NOBODY: u32 = 65534;

/// Before Linux 5.14, the limit on processes also counts all the user's others.
pub fn caps_processes_in_a_namespace() -> bool {
    super::proc_files::is_kernel_at_least(5, 14)
}

/// Called by the grader. Returns the id that programs must change to, if they would be root.
pub fn map_ids(launcher: u32) -> io::Result<Option<u32>> {
    let write =
        |file: &str, text: &str| step(file, fs::write(format!("/proc/{launcher}/{file}"), text));
    if geteuid().is_root()
        && let (Some(users), Some(groups)) = (identity_map("uid_map")?, identity_map("gid_map")?)
    {
        write("uid_map", &users)?;
        write("gid_map", &groups)?;
        return Ok(Some(NOBODY));
    }
    write("setgroups", "deny")?;
    write("uid_map", &format!("{0} {0} 1", geteuid().as_raw()))?;
    write("gid_map", &format!("{0} {0} 1", getegid().as_raw()))?;
    Ok(None)
}

/// Maps every id that we have to itself. `None` in a container that has no id for `nobody`.
fn identity_map(file: &str) -> io::Result<Option<String>> {
    let ranges = own_ids(file)?;
    let lines = ranges.iter().map(|ids| format!("{0} {0} {1}\n", ids.start, ids.end - ids.start));
    Ok(ranges.iter().any(|ids| ids.contains(&NOBODY.into())).then(|| lines.collect()))
}

/// Names a step that failed, and adds the usual cause of that error.
fn explained(name: &str, result: Result<(), Errno>) -> io::Result<()> {
    let Err(errno) = result else { return Ok(()) };
    let cause = match errno {
        Errno::PERM | Errno::ACCESS => WITHHELD,
        Errno::NOSPC | Errno::USERS => "The limits in /proc/sys/user allow no more namespaces",
        Errno::INVAL | Errno::NOSYS => "The kernel was built without them",
        _ => return step(name, result),
    };
    Err(io::Error::other(format!("cannot {name}: {errno}. {cause}")))
}

/// Forks, and returns in the child, which is the init of the new PID namespace. When it ends, all
/// processes in the namespace end.
pub fn enter(socket: &UnixStream) -> io::Result<Option<u32>> {
    let flags = UnshareFlags::NEWUSER
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC;
    // SAFETY: the unsound flag is FILES, which is not among these.
    explained("make the namespaces", unsafe { rustix::thread::unshare_unsafe(flags) })?;
    wire::send(socket, &Reply::Unshared, &[])?;
    let Request::Mapped { run_as } = wire::receive(socket)?.0 else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    if run_as.is_some() {
        step("drop groups", rustix::thread::set_thread_groups(&[]))?;
    }
    become_init()?;
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    explained("make the mounts private", mount::mount_change("/", private))?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    let mount_proc =
        |options: &std::ffi::CStr| mount::mount("proc", "/proc", "proc", flags, options);
    // Before Linux 5.8, /proc cannot be limited to the processes.
    explained("mount /proc", mount_proc(c"subset=pid").or_else(|_| mount_proc(c"")))?;
    Ok(run_as)
}

fn become_init() -> io::Result<()> {
    // SAFETY: the launcher has one thread, so the child's copy of it holds no lock.
    let forked = unsafe { libc::fork() };
    if forked < 0 {
        return step("start an init", Err(io::Error::last_os_error()));
    }
    if let Some(init) = Pid::from_raw(forked) {
        let _ = rustix::io::retry_on_intr(|| {
            rustix::process::waitpid(Some(init), WaitOptions::empty())
        });
        std::process::exit(0);
    }
    Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
}
