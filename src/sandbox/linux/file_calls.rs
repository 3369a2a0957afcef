//! Makes calls on files for a program under `landlock`, if the files are in its scratch folder.
//!
//! Landlock cannot guard a file's mode, owner or times, and its first ABI refuses every move between
//! folders. The launcher opens the file, checks where it lies, and then acts on that open file. So
//! a program gains nothing by changing a path or a link meanwhile.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{c_int, c_long};
use rustix::fs::{
    AtFlags, CWD, MemfdFlags, Mode, OFlags, RenameFlags, ResolveFlags, SealFlags, Timespec,
    Timestamps,
};
use rustix::io::Errno;

use super::syscalls::{self, arch};
use crate::files;
use crate::sandbox::{Refusal, Role};

/// The C library keeps named semaphores under this prefix. Python's thread pools use them.
const SEMAPHORES: &[u8] = b"/dev/shm/sem.";
const HERE: u64 = libc::AT_FDCWD as u64;

pub enum Answer {
    /// The kernel carries out the call.
    Proceed,
    Refuse(Refusal),
    Done(Result<(), Errno>),
    Opened(Result<OwnedFd, Errno>),
}

pub struct Caller<'a> {
    pub thread: u32,
    pub scratch: &'a Path,
}

/// A file as a call names it: the descriptor of a folder, and the address of a path within that.
/// With no path, it is the descriptor's own file.
type Name = (u64, u64);

pub fn answer(caller: &Caller<'_>, number: c_long, [a, b, c, d, e, _]: [u64; 6]) -> Answer {
    const NO_FOLLOW: u64 = libc::AT_SYMLINK_NOFOLLOW as u64;
    match number {
        libc::SYS_fchmod => caller.set_mode((a, 0), b),
        libc::SYS_fchmodat => caller.set_mode((a, b), c),
        libc::SYS_fchown => caller.keep_owner((a, 0), 0, [b, c]),
        libc::SYS_fchownat => caller.keep_owner((a, b), e & NO_FOLLOW, [c, d]),
        libc::SYS_utimensat => caller.set_times((a, b), d & NO_FOLLOW, c),
        libc::SYS_truncate => caller.set_length((HERE, a), b),
        libc::SYS_renameat2 => caller.rename((a, b), (c, d), e),
        arch::RENAMEAT => caller.rename((a, b), (c, d), 0),
        libc::SYS_linkat if e as c_int == 0 => caller.link((a, b), (c, d)),
        libc::SYS_unlinkat => caller.unlink(b),
        libc::SYS_openat => caller.create(b, c),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => caller.set_mode((HERE, a), b),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chown => caller.keep_owner((HERE, a), 0, [b, c]),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_lchown => caller.keep_owner((HERE, a), NO_FOLLOW, [b, c]),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_rename => caller.rename((HERE, a), (HERE, b), 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_link => caller.link((HERE, a), (HERE, b)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_unlink => caller.unlink(a),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_open => caller.create(a, b),
        // Landlock guards these.
        _ if syscalls::changes_to_names().any(|known| *known == number) => Answer::Proceed,
        _ => Answer::Done(Err(Errno::NOSYS)),
    }
}

/// The path through which the launcher reaches a file that it has open.
fn path_to(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

impl Caller<'_> {
    pub fn read_memory(&self, address: u64, buffer: &mut [u8]) -> Result<usize, Errno> {
        let memory = File::open(format!("/proc/{}/mem", self.thread)).map_err(|_| Errno::PERM)?;
        memory.read_at(buffer, address).map_err(|_| Errno::FAULT)
    }

    fn read_path(&self, address: u64) -> Result<PathBuf, Errno> {
        let mut buffer = [0; libc::PATH_MAX as usize];
        let length = self.read_memory(address, &mut buffer)?;
        let path = CStr::from_bytes_until_nul(&buffer[..length]).map_err(|_| Errno::NAMETOOLONG)?;
        Ok(OsStr::from_bytes(path.to_bytes()).into())
    }

    /// Opens one of the caller's descriptors, or its working folder.
    fn open_descriptor(&self, fd: c_int) -> Result<OwnedFd, Errno> {
        let link = if fd == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{fd}") };
        let link = format!("/proc/{}/{link}", self.thread);
        rustix::fs::open(link, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
            .map_err(|_| Errno::BADF)
    }

    fn open(&self, folder: u64, path: &Path, flags: OFlags) -> Result<OwnedFd, Errno> {
        // The C library names an open file in this way, and here `self` would be the launcher.
        let own = path.strip_prefix("/proc/self/fd").ok().and_then(|fd| fd.to_str()?.parse().ok());
        if let Some(fd) = own {
            return self.open_descriptor(fd);
        }
        let start = if path.is_absolute() { libc::AT_FDCWD } else { folder as c_int };
        let (start, flags) = (self.open_descriptor(start)?, flags | OFlags::PATH | OFlags::CLOEXEC);
        rustix::fs::openat2(start, path, flags, Mode::empty(), ResolveFlags::NO_MAGICLINKS)
    }

    fn owns(&self, file: &OwnedFd) -> bool {
        path_to(file).read_link().is_ok_and(|path| path.starts_with(self.scratch))
    }

    /// Calls `act` with a path to the named file, if that is in the scratch folder.
    fn change(
        &self,
        (folder, address): Name,
        no_follow: u64,
        act: impl FnOnce(&Path) -> Result<(), Errno>,
    ) -> Answer {
        let flags = if no_follow == 0 { OFlags::empty() } else { OFlags::NOFOLLOW };
        let file = match address {
            0 => self.open_descriptor(folder as c_int),
            _ => self.read_path(address).and_then(|path| self.open(folder, &path, flags)),
        };
        match file {
            Ok(file) if self.owns(&file) => Answer::Done(act(&path_to(&file))),
            Ok(_) => Answer::Refuse(Refusal::OutsideFile),
            Err(errno) => Answer::Done(Err(errno)),
        }
    }

    fn set_mode(&self, name: Name, mode: u64) -> Answer {
        // Without the set-user-id and set-group-id bits, since the launcher may be root.
        let mode = Mode::from_raw_mode(mode as u32 & 0o1777);
        self.change(name, 0, |path| rustix::fs::chmod(path, mode))
    }

    /// A program that copies a file sets the owner that the copy already has.
    fn keep_owner(&self, name: Name, no_follow: u64, ids: [u64; 2]) -> Answer {
        self.change(name, no_follow, |path| {
            let file = rustix::fs::stat(path)?;
            let mut pairs = ids.into_iter().zip([file.st_uid, file.st_gid]);
            let is_same = pairs.all(|(new, old)| [u32::MAX, old].contains(&(new as u32)));
            is_same.then_some(()).ok_or(Errno::PERM)
        })
    }

    fn set_times(&self, name: Name, no_follow: u64, address: u64) -> Answer {
        self.change(name, no_follow, |path| {
            let mut words = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW].map(i64::to_ne_bytes);
            if address != 0
                && self.read_memory(address, words.as_flattened_mut())? < size_of_val(&words)
            {
                return Err(Errno::FAULT);
            }
            let [a, b, c, d] = words.map(i64::from_ne_bytes);
            let times = Timestamps {
                last_access: Timespec { tv_sec: a, tv_nsec: b },
                last_modification: Timespec { tv_sec: c, tv_nsec: d },
            };
            rustix::fs::utimensat(CWD, path, &times, AtFlags::empty())
        })
    }

    fn set_length(&self, name: Name, length: u64) -> Answer {
        self.change(name, 0, |path| {
            // The launcher does not have the program's limit on the size of a file.
            let host_limit = rustix::process::getrlimit(rustix::process::Resource::Fsize).current;
            if length > Role::Solution.scratch_bytes().min(host_limit.unwrap_or(u64::MAX)) {
                return Err(Errno::FBIG);
            }
            let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
            rustix::fs::ftruncate(rustix::fs::open(path, flags, Mode::empty())?, length)
        })
    }

    /// The open folder of a file and the file's name there, if the folder is the program's own.
    fn own_entry(&self, (folder, address): Name) -> Option<(OwnedFd, PathBuf)> {
        let path = self.read_path(address).ok()?;
        let parent = self.open(folder, files::folder_of(&path), OFlags::DIRECTORY).ok()?;
        // A final slash or dot changes what the kernel answers, and `Path` leaves both out.
        let (text, mut name) = (path.as_os_str().as_bytes(), path.file_name()?.to_owned());
        if text.ends_with(b"/") {
            name.push("/");
        }
        (text.ends_with(name.as_bytes()) && self.owns(&parent)).then_some((parent, name.into()))
    }

    fn rename(&self, from: Name, to: Name, flags: u64) -> Answer {
        let flags = RenameFlags::from_bits_retain(flags as u32);
        let is_plain = (RenameFlags::NOREPLACE | RenameFlags::EXCHANGE).contains(flags);
        match (self.own_entry(from), self.own_entry(to)) {
            (Some(from), Some(to)) if is_plain => {
                Answer::Done(rustix::fs::renameat_with(from.0, from.1, to.0, to.1, flags))
            }
            _ => Answer::Proceed,
        }
    }

    fn link(&self, from: Name, to: Name) -> Answer {
        match (self.own_entry(from), self.own_entry(to)) {
            (Some(from), Some(to)) => {
                Answer::Done(rustix::fs::linkat(from.0, from.1, to.0, to.1, AtFlags::empty()))
            }
            _ => self.unlink(from.1),
        }
    }

    fn is_semaphore(&self, address: u64) -> bool {
        self.read_path(address)
            .is_ok_and(|path| path.as_os_str().as_bytes().starts_with(SEMAPHORES))
    }

    /// A semaphore from `create` has no name, so adding or removing one has nothing to do.
    fn unlink(&self, address: u64) -> Answer {
        if self.is_semaphore(address) { Answer::Done(Ok(())) } else { Answer::Proceed }
    }

    /// Stands in for the two files that the C library makes outside `TMPDIR`.
    fn create(&self, address: u64, flags: u64) -> Answer {
        let flags = OFlags::from_bits_retain(flags as u32);
        if !flags.contains(OFlags::TMPFILE) {
            return if self.is_semaphore(address) {
                Answer::Opened(semaphore())
            } else {
                Answer::Proceed
            };
        }
        match self.read_path(address) {
            Ok(folder) if folder == Path::new("/tmp") || folder == self.scratch => {
                let flags =
                    OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC | (flags & OFlags::EXCL);
                Answer::Opened(rustix::fs::open(self.scratch, flags, Mode::RUSR | Mode::WUSR))
            }
            _ => Answer::Proceed,
        }
    }
}

/// A file in memory that holds one page and cannot grow.
fn semaphore() -> Result<OwnedFd, Errno> {
    let file =
        rustix::fs::memfd_create("semaphore", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
    rustix::fs::ftruncate(&file, 4096)?;
    rustix::fs::fcntl_add_seals(&file, SealFlags::GROW | SealFlags::SEAL)?;
    Ok(file)
}
