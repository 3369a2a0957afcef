//! The folder that a program may write in: whether a run changed it, and how much it holds.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Role;
use super::disk_usage::{self, ClosedFolders, Usage};
use super::measurements::UnnamedFiles;
use crate::files;

/// The C library keeps semaphores here. It is a file system of its own.
pub const FILES_IN_MEMORY: &str = "/dev/shm";

pub struct Scratch {
    /// The working folder, as the launcher reaches it.
    pub path: PathBuf,
    /// The working folder comes first, and then every other folder that a program could change.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    /// On a file system of its own, the latest inode number. It also shows files that had no name.
    last_inode: Option<u64>,
}

/// Everything about a folder that a program can set.
#[derive(PartialEq)]
struct Stamp {
    modified: (i64, i64),
    rest: [i64; 6],
}

/// What is left on a file system.
#[derive(Clone, Copy)]
pub struct FreeSpace {
    pub bytes: u64,
    files: u64,
    /// On the host's `FILES_IN_MEMORY`.
    bytes_in_memory: u64,
}

/// The bounds on how much a program has written. They are equal if all of it could be measured.
#[derive(Clone, Copy)]
pub struct UsageBounds {
    pub measured: Usage,
    /// It may include what other processes have written to the same disk.
    pub estimated: Usage,
}

fn stamp(folder: &Path) -> Option<Stamp> {
    let of = |it: Metadata| Stamp {
        modified: (it.mtime(), it.mtime_nsec()),
        rest: [
            it.ino() as i64,
            it.mode().into(),
            it.atime(),
            it.atime_nsec(),
            it.ctime(),
            it.ctime_nsec(),
        ],
    };
    folder.symlink_metadata().ok().map(of)
}

impl Scratch {
    /// Makes `path` anew on the host's disk.
    pub fn on_disk(path: &Path) -> io::Result<Scratch> {
        if path.exists() {
            files::remove_folder(path)?;
        }
        Scratch::new(path, Vec::new())
    }

    /// Makes `path` in a new file system, in which `others` are the only other folders.
    pub fn in_own_file_system(path: &Path, others: Vec<PathBuf>) -> io::Result<Scratch> {
        let scratch = Scratch::new(path, others)?;
        Ok(Scratch { last_inode: Some(scratch.new_inode()?), ..scratch })
    }

    fn new(path: &Path, others: Vec<PathBuf>) -> io::Result<Scratch> {
        files::make_folder(path, 0o700)?;
        // A change within the same tick of the clock would otherwise leave the time as it is.
        File::open(path)?.set_modified(SystemTime::now() - Duration::from_secs(10))?;
        let stamps = [path.to_owned()].into_iter().chain(others).map(|folder| (folder, None));
        Ok(Scratch { path: path.to_owned(), stamps: stamps.collect(), last_inode: None })
    }

    /// Gives the folder to the user that programs run as, and records its state.
    pub fn hand_over(mut self, owner: Option<u32>) -> io::Result<Scratch> {
        if owner.is_some() {
            std::os::unix::fs::chown(&self.path, owner, owner)?;
        }
        // The first listing may set the time of access.
        fs::read_dir(&self.path)?.next();
        self.stamps.iter_mut().for_each(|(folder, recorded)| *recorded = stamp(folder));
        Ok(self)
    }

    fn new_inode(&self) -> io::Result<u64> {
        Ok(tempfile::tempfile_in(&self.path)?.metadata()?.ino())
    }

    pub fn has_own_file_system(&self) -> bool {
        self.last_inode.is_some()
    }

    /// How the latest run left the folder. Call it once for each run.
    pub fn inspect(&mut self) -> ScratchState {
        let mut state = ScratchState::Untouched;
        for (folder, recorded) in &self.stamps {
            let now = stamp(folder);
            if now.as_ref().map(|it| it.modified) != recorded.as_ref().map(|it| it.modified) {
                return ScratchState::Written;
            } else if now != *recorded {
                state = ScratchState::Touched;
            }
        }
        let is_empty = match self.last_inode {
            Some(last) => {
                self.last_inode = Some(last + 1);
                self.new_inode().is_ok_and(|inode| inode == last + 1)
            }
            None => fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none()),
        };
        if is_empty { state } else { ScratchState::Written }
    }

    pub fn free_space(&self) -> FreeSpace {
        let memory =
            (!self.has_own_file_system()).then(|| rustix::fs::statvfs(FILES_IN_MEMORY).ok());
        let bytes_in_memory = memory.flatten().map_or(0, |it| it.f_bavail * it.f_frsize);
        // The program could have removed or closed the working folder, but not the one above it.
        let Ok(disk) = rustix::fs::statvfs(files::folder_of(&self.path)) else {
            return FreeSpace { bytes: u64::MAX, files: u64::MAX, bytes_in_memory };
        };
        let files = if disk.f_files == 0 { u64::MAX } else { disk.f_favail };
        let bytes = if files == 0 { 0 } else { disk.f_bavail * disk.f_frsize };
        FreeSpace { bytes, files, bytes_in_memory }
    }

    /// Whether a small file can still be written. A quota does not show in the free space.
    pub fn can_write(&self) -> bool {
        let file = tempfile::tempfile_in(files::folder_of(&self.path));
        file.and_then(|mut file| file.write_all(&[1; 8192])).is_ok()
    }

    /// Measures the folder, the program's files `elsewhere`, and those that have no name. What cannot
    /// be measured is estimated from the disk's loss of free space since the start of the run.
    /// `may_open_folders` gets that loss, and says whether closed folders are measured too.
    pub fn usage(
        &self,
        (elsewhere, unnamed): (&[PathBuf], UnnamedFiles),
        start: FreeSpace,
        may_open_folders: impl Fn(Usage) -> bool,
    ) -> UsageBounds {
        let now = self.free_space();
        let lost = Usage {
            bytes: start.bytes.saturating_sub(now.bytes),
            files: start.files.saturating_sub(now.files),
        };
        if self.has_own_file_system() {
            return UsageBounds { measured: lost, estimated: lost };
        }
        let roots = Vec::from_iter([&self.path].into_iter().chain(elsewhere).map(PathBuf::as_path));
        let closed = if may_open_folders(lost) { ClosedFolders::Open } else { ClosedFolders::Skip };
        let (mut measured, is_whole) = disk_usage::measure(&roots, closed);
        measured.bytes += unnamed.open_bytes;
        let mut estimated = measured;
        if !is_whole {
            estimated.files = estimated.files.max(lost.files);
            estimated.bytes = estimated.bytes.max(lost.bytes);
        }
        let at_most = |count: u64| count.saturating_mul(Role::Solution.scratch_bytes());
        estimated.bytes += lost.bytes.saturating_sub(estimated.bytes).min(at_most(unnamed.mapped));
        let lost_in_memory = start.bytes_in_memory.saturating_sub(now.bytes_in_memory);
        estimated.bytes =
            estimated.bytes.max(lost_in_memory.min(at_most(unnamed.mapped_in_memory)));
        UsageBounds { measured, estimated }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScratchState {
    Untouched,
    /// Only a mode or a time has changed.
    Touched,
    Written,
}
