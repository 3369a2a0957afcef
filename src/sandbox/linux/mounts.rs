//! The root folder that programs see under `namespaces`.
//!
//! It is read-only, apart from `/tmp`. That is a small file system of its own, which holds the
//! working folder and is made anew whenever a run has changed it.

use std::collections::BTreeSet;
use std::ffi::{CString, OsStr};
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;
use rustix::mount::{self, MountFlags, UnmountFlags};

use super::proc_files;
use crate::files;
use crate::sandbox::errors::step;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::system_paths::OVERCOMMIT_SETTING;
use crate::sandbox::wire::Setup;

const TEMPORARY: &str = "/tmp";
const LINKS: [(&str, &str); 6] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", TEMPORARY),
    ("/var/tmp", TEMPORARY),
];

pub struct Mounts {
    /// What the read-only part holds now. Programs in one language share it.
    fixed: Vec<PathBuf>,
    overcommit_setting: String,
}

impl Mounts {
    /// Call it before entering the namespaces, whose `/proc` has only the processes.
    pub fn new() -> Mounts {
        Mounts { fixed: Vec::new(), overcommit_setting: proc_files::read(OVERCOMMIT_SETTING) }
    }

    /// Makes `setup.folder` a tree of just `readable`, at their own paths, and a new `/tmp`.
    pub fn prepare(&mut self, setup: &Setup, readable: &[PathBuf]) -> io::Result<Scratch> {
        let root = &setup.folder;
        let (in_tmp, fixed): (Vec<PathBuf>, Vec<PathBuf>) =
            outermost(readable).into_iter().partition(|path| path.starts_with(TEMPORARY));
        let temporary = temporary_folder(setup);
        if fixed == self.fixed {
            step("unmount /tmp", mount::unmount(&temporary, UnmountFlags::DETACH))?;
        } else {
            mount_root(root, &fixed, &self.overcommit_setting)?;
            self.fixed = fixed;
        }
        let options = format!(
            "mode=1777,size={},nr_inodes={}",
            setup.role.scratch_bytes(),
            setup.role.max_scratch_files()
        );
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
        let mounted = mount::mount("scratch", &temporary, "tmpfs", flags, &*CString::new(options)?);
        step("mount the scratch folder", mounted)?;
        let mut folders = BTreeSet::new();
        for path in in_tmp.iter().filter(|path| *path != Path::new(TEMPORARY)) {
            let target = bind(root, path)?;
            step("make a mount read-only", make_read_only(&target))?;
            let above = target.ancestors().skip(1).take_while(|folder| *folder != temporary);
            folders.extend(above.map(Path::to_owned));
        }
        // They only lead to the mounts, so a program has no reason to list them.
        folders.iter().try_for_each(|folder| files::make_folder(folder, 0o111))?;
        folders.insert(temporary);
        Scratch::in_own_file_system(&inside(root, &setup.scratch()), Vec::from_iter(folders))
    }
}

/// The program's `/tmp`, as the launcher reaches it.
pub fn temporary_folder(setup: &Setup) -> PathBuf {
    inside(&setup.folder, Path::new(TEMPORARY))
}

/// The program's copy of `OVERCOMMIT_SETTING`, as the launcher reaches it.
pub fn copy_of_overcommit_setting(root: &Path) -> PathBuf {
    inside(root, Path::new(OVERCOMMIT_SETTING))
}

/// Leaves out each path that lies in an earlier one.
fn outermost(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut kept: Vec<PathBuf> = Vec::new();
    for path in paths {
        if !kept.iter().any(|outer| path.starts_with(outer) && outer != Path::new(TEMPORARY)) {
            kept.push(path.clone());
        }
    }
    kept
}

fn mount_root(root: &Path, readable: &[PathBuf], overcommit_setting: &str) -> io::Result<()> {
    let _ = mount::unmount(root, UnmountFlags::DETACH);
    step("mount the root", mount::mount("root", root, "tmpfs", MountFlags::NOSUID, c"mode=755"))?;
    let (setting, readable): (Vec<&Path>, Vec<&Path>) = readable
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| *path == Path::new(OVERCOMMIT_SETTING));
    for path in readable.into_iter().chain([Path::new("/dev/null")]) {
        let is_link_to_usr = path.parent() == Some(Path::new("/"))
            && path.is_symlink()
            && path.canonicalize()?.starts_with("/usr");
        // Such as /lib, where tools expect to find that it is /usr/lib.
        if is_link_to_usr {
            symlink(path.read_link()?, inside(root, path))?;
        } else {
            bind(root, path)?;
        }
    }
    // A course's `read` paths may need the real one.
    if setting.is_empty() || root.join("proc").exists() {
        bind(root, Path::new("/proc"))?;
    } else {
        step("make /proc", make_proc_with_setting(root, overcommit_setting))?;
    }
    for (link, target) in LINKS {
        // The name is taken if the grader's own temporary folder lies there.
        let link = inside(root, Path::new(link));
        let _ = fs::create_dir_all(files::folder_of(&link)).and_then(|()| symlink(target, link));
    }
    fs::create_dir(inside(root, Path::new(TEMPORARY)))?;
    step("make the root read-only", make_read_only(root))
}

/// No file can be added to a real `/proc`, so this one is a plain folder with links into the real one.
fn make_proc_with_setting(root: &Path, overcommit_setting: &str) -> io::Result<()> {
    let (proc, copy) = (root.join("proc"), copy_of_overcommit_setting(root));
    fs::create_dir_all(files::folder_of(&copy))?;
    fs::write(copy, overcommit_setting)?;
    fs::create_dir(proc.join("real"))?;
    mount::mount_bind_recursive("/proc", proc.join("real"))?;
    let link = |name: &str| symlink(Path::new("real").join(name), proc.join(name));
    link("self").and_then(|()| link("thread-self"))
}

fn inside(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

/// Returns the new mount.
fn bind(root: &Path, path: &Path) -> io::Result<PathBuf> {
    let target = inside(root, path);
    let mount = || -> io::Result<()> {
        if path.is_dir() {
            fs::create_dir_all(&target)?;
        } else {
            fs::create_dir_all(files::folder_of(&target))?;
            fs::File::create(&target)?;
        }
        Ok(mount::mount_bind_recursive(path, &target)?)
    };
    step(format_args!("mount {}", path.display()), mount()).map(|()| target)
}

fn make_read_only(tree: &Path) -> io::Result<()> {
    let name = CString::new(tree.as_os_str().as_bytes())?;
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
            name.as_ptr(),
            libc::AT_RECURSIVE,
            &attributes,
            size_of_val(&attributes),
        )
    };
    if result == 0 { Ok(()) } else { remount_each(tree) }
}

/// Does the work of `mount_setattr` on a kernel before Linux 5.12.
fn remount_each(tree: &Path) -> io::Result<()> {
    let table = fs::read("/proc/self/mountinfo")?;
    let lines = table.split(|byte| *byte == b'\n');
    let points = lines.filter_map(|line| line.split(|byte| *byte == b' ').nth(4)).map(unescape);
    for point in points.filter(|point| point.starts_with(tree)) {
        // A mount that another one covers cannot be reached, by us or by a program.
        let Ok(found) = rustix::fs::statvfs(&point) else { continue };
        // The kernel refuses a remount that would clear one of these.
        let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
        flags.set(MountFlags::NODEV, found.f_flag.contains(StatVfsMountFlags::NODEV));
        flags.set(MountFlags::NOEXEC, found.f_flag.contains(StatVfsMountFlags::NOEXEC));
        if !found.f_flag.contains(StatVfsMountFlags::RDONLY) {
            step(point.display(), mount::mount_remount(&point, flags, ""))?;
        }
    }
    Ok(())
}

/// The kernel writes white space and backslashes in a path as three octal digits.
fn unescape(field: &[u8]) -> PathBuf {
    let mut pieces = field.split(|byte| *byte == b'\\');
    let mut path = pieces.next().unwrap_or_default().to_vec();
    for (digits, rest) in pieces.filter_map(<[u8]>::split_first_chunk::<3>) {
        path.push(digits.iter().fold(0, |byte, digit| (byte << 3) | (digit & 7)));
        path.extend(rest);
    }
    OsStr::from_bytes(&path).into()
}
