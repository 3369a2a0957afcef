//! Measures files and folders that a program may have nested deeply, closed, or be changing.

use std::ffi::{CStr, CString};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;

use rustix::fs::{AtFlags, CWD, Dir, FileType, Mode, OFlags};
use rustix::io::{Errno, Result};

use super::Role;
use super::system_paths::DESCRIPTOR_FOLDER;
use crate::model::MIB;

/// The errors that mean that a name was removed or replaced during the walk.
const GONE: [Errno; 3] = [Errno::NOENT, Errno::NOTDIR, Errno::LOOP];

/// Opens a folder to work in it. On Linux that is possible whatever its mode.
#[cfg(target_os = "linux")]
const FOLDER_HANDLE: OFlags = OFlags::PATH.union(OFlags::DIRECTORY).union(OFlags::CLOEXEC);
#[cfg(not(target_os = "linux"))]
const FOLDER_HANDLE: OFlags = OFlags::DIRECTORY.union(OFlags::CLOEXEC);

/// How much a program has written.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub bytes: u64,
    pub files: u64,
}

impl Usage {
    pub fn exceeds(self, max_bytes: u64, role: Role) -> bool {
        self.bytes > max_bytes + MIB || self.files > role.max_scratch_files()
    }
}

/// What to do with a folder whose mode refuses its owner.
#[derive(Clone, Copy, PartialEq)]
pub enum ClosedFolders {
    Skip,
    /// The program could notice this, because the mode differs for a moment.
    Open,
}

/// The usage of `roots` and all below them, and whether every part could be measured.
pub fn measure(roots: &[&Path], closed: ClosedFolders) -> (Usage, bool) {
    let mut walk = Walk { closed, usage: Usage::default(), is_whole: true, pending: Vec::new() };
    for root in roots {
        let result = walk.add_root(root);
        walk.note(result);
    }
    while let Some((parent, name)) = walk.pending.pop() {
        let result = walk.add_folder(&parent, &name);
        walk.note(result);
    }
    (walk.usage, walk.is_whole)
}

/// Goes from descriptor to descriptor, because a path is slow for a deep folder and has a limit on
/// its length. It follows no link.
struct Walk {
    closed: ClosedFolders,
    usage: Usage,
    is_whole: bool,
    /// A folder stays open only while some folder in it waits here.
    pending: Vec<(Rc<OwnedFd>, CString)>,
}

impl Walk {
    fn note(&mut self, result: Result<()>) {
        self.is_whole &= result.err().is_none_or(|errno| GONE.contains(&errno));
    }

    fn add_root(&mut self, root: &Path) -> Result<()> {
        let name = root.file_name().ok_or(Errno::INVAL)?.as_bytes();
        let parent = crate::files::folder_of(root);
        let parent = rustix::fs::openat(CWD, parent, FOLDER_HANDLE, Mode::empty())?;
        self.add_entry(&Rc::new(parent), &CString::new(name).or(Err(Errno::INVAL))?)
    }

    fn add_entry(&mut self, parent: &Rc<OwnedFd>, name: &CStr) -> Result<()> {
        let status = rustix::fs::statat(parent, name, AtFlags::SYMLINK_NOFOLLOW)?;
        self.usage.files += 1;
        self.usage.bytes += (status.st_size as u64).min(status.st_blocks as u64 * 512);
        if FileType::from_raw_mode(status.st_mode).is_dir() {
            self.pending.push((Rc::clone(parent), name.to_owned()));
        }
        Ok(())
    }

    fn add_folder(&mut self, parent: &OwnedFd, name: &CStr) -> Result<()> {
        let (closed, flags) = (self.closed, FOLDER_HANDLE | OFlags::NOFOLLOW);
        let open = || rustix::fs::openat(parent, name, flags, Mode::empty());
        let folder = Rc::new(with_access(parent, closed, open)?);
        with_access(&folder, closed, || self.add_entries(&folder))
    }

    fn add_entries(&mut self, folder: &Rc<OwnedFd>) -> Result<()> {
        let flags = OFlags::RDONLY | OFlags::CLOEXEC;
        let mut entries = Dir::new(rustix::fs::openat(folder, ".", flags, Mode::empty())?)?;
        while self.usage.files <= Role::Tool.max_scratch_files()
            && let Some(entry) = entries.next().transpose()?
        {
            if ![c".", c".."].contains(&entry.file_name()) {
                let result = self.add_entry(folder, entry.file_name());
                self.note(result);
            }
        }
        Ok(())
    }
}

/// Does `work` in a folder. If the folder refuses, it may be opened for that long.
fn with_access<T>(
    folder: &OwnedFd,
    closed: ClosedFolders,
    mut work: impl FnMut() -> Result<T>,
) -> Result<T> {
    match work() {
        Err(Errno::ACCESS) if closed == ClosedFolders::Open => {
            // The program could replace the folder's name with a link, but not this one.
            let path = format!("{DESCRIPTOR_FOLDER}/{}", folder.as_raw_fd());
            let mode = Mode::from_raw_mode(rustix::fs::fstat(folder)?.st_mode);
            rustix::fs::chmod(&path, mode | Mode::RUSR | Mode::XUSR)?;
            let result = work();
            rustix::fs::chmod(&path, mode).and(result)
        }
        other => other,
    }
}
