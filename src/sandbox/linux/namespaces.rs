//! The namespaces that a launcher keeps, and the root folder that its programs see.

use std::ffi::CString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::fs::Mode;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{Pid, Signal, WaitOptions, getegid, geteuid};
use rustix::thread::UnshareFlags;

use crate::sandbox::Role;
use crate::sandbox::errors::step;
use crate::sandbox::wire::{self, Reply, Request, Setup};

const NOBODY: u32 = 65534;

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
    let (mut map, mut has_nobody) = (String::new(), false);
    for line in fs::read_to_string(format!("/proc/self/{file}"))?.lines() {
        let numbers: Vec<u64> =
            line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        if let [first, _, count] = numbers[..] {
            map += &format!("{first} {first} {count}\n");
            has_nobody |= (first..first + count).contains(&NOBODY.into());
        }
    }
    Ok(has_nobody.then_some(map))
}

/// Forks, and returns in the child, which is the init of the new PID namespace. When it ends, all
/// processes in the namespace end.
pub fn enter(setup: &Setup, socket: &UnixStream) -> io::Result<Option<u32>> {
    let flags = UnshareFlags::NEWUSER
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC;
    // SAFETY: the unsound flag is FILES, which is not among these.
    step("make the namespaces", unsafe { rustix::thread::unshare_unsafe(flags) })?;
    wire::send(socket, &Reply::Unshared, &[])?;
    let Request::Mapped { run_as } = wire::receive(socket)?.0 else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    if run_as.is_some() {
        step("drop groups", rustix::thread::set_thread_groups(&[]))?;
    }
    become_init()?;
    rustix::process::umask(Mode::from_raw_mode(0o022));
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    step("make the mounts private", mount::mount_change("/", private))?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    step(
        "mount /proc",
        mount::mount("proc", "/proc", "proc", plain | MountFlags::NOEXEC, c"subset=pid"),
    )?;
    let options = format!(
        "mode=777,size={},nr_inodes={}",
        setup.role.scratch_bytes(),
        Role::MAX_SCRATCH_FILES
    );
    step(
        "mount the scratch folder",
        mount::mount("scratch", &setup.scratch, "tmpfs", plain, &*CString::new(options)?),
    )?;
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

/// Makes `setup.root` a read-only tree of just `readable` and the scratch folder, at their own paths.
pub fn mount_root(setup: &Setup, readable: &[PathBuf]) -> io::Result<()> {
    let root = &setup.root;
    let _ = mount::unmount(root, UnmountFlags::DETACH);
    step("mount the root", mount::mount("root", root, "tmpfs", MountFlags::NOSUID, c"mode=755"))?;
    let mut bound: Vec<&Path> = Vec::new();
    for path in readable.iter().map(PathBuf::as_path).chain(["/dev/null", "/proc"].map(Path::new)) {
        if bound.iter().any(|outer| path.starts_with(outer)) {
            continue;
        }
        match fs::read_link(path) {
            // Such as /lib, where tools expect to find that it is /usr/lib.
            Ok(target)
                if path.parent() == Some(Path::new("/"))
                    && path.canonicalize()?.starts_with("/usr") =>
            {
                symlink(target, inside(root, path))?;
            }
            _ => bind(root, path)?,
        }
        bound.push(path);
    }
    for (name, target) in [("fd", "fd"), ("stdin", "fd/0"), ("stdout", "fd/1"), ("stderr", "fd/2")]
    {
        symlink(format!("/proc/self/{target}"), root.join("dev").join(name))?;
    }
    fs::create_dir_all(inside(root, &setup.scratch))?;
    step("make the root read-only", make_read_only(root))?;
    bind(root, &setup.scratch)
}

fn inside(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

fn bind(root: &Path, path: &Path) -> io::Result<()> {
    let target = inside(root, path);
    let mount = || -> io::Result<()> {
        if path.is_dir() {
            fs::create_dir_all(&target)?;
        } else {
            fs::create_dir_all(crate::files::folder_of(&target))?;
            fs::File::create(&target)?;
        }
        Ok(mount::mount_bind_recursive(path, &target)?)
    };
    step(format_args!("mount {}", path.display()), mount())
}

fn make_read_only(tree: &Path) -> io::Result<()> {
    let tree = CString::new(tree.as_os_str().as_bytes())?;
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the kernel only reads the string and the struct, whose size it is given.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            tree.as_ptr(),
            libc::AT_RECURSIVE,
            &attributes,
            size_of_val(&attributes),
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
