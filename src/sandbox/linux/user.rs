//! The layer `user`: each launcher's programs run with an id of their own, and permissions keep
//! them from the course. It is for root, where neither namespaces nor Landlock work.

use std::fs;
use std::io;
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use rustix::process::{Gid, Uid};
use rustix::thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid};
use walkdir::WalkDir;

use crate::files;
use crate::model::{Context, Error, Result};

/// Ids that no distribution gives to users. The second range is for a container with 65,536 ids.
const SPARE_IDS: [Range<u32>; 2] = [0x7000_0000..0x7f00_0000, 61_000..65_000];
/// The usual folders in which anyone may write.
const SHARED_FOLDERS: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"];

/// The ids that this process's user namespace has, from `uid_map` or `gid_map`.
pub fn own_ids(file: &str) -> io::Result<Vec<Range<u64>>> {
    let range = |line: &str| {
        let mut numbers = line.split_whitespace().filter_map(|word| word.parse::<u64>().ok());
        let (first, count) = (numbers.next()?, numbers.nth(1)?);
        Some(first..first + count)
    };
    Ok(fs::read_to_string(format!("/proc/self/{file}"))?.lines().filter_map(range).collect())
}

#[derive(Clone, Copy)]
pub struct IdRange {
    first: u32,
    count: u32,
    /// Random, so that two graders on one machine use different ids.
    offset: u32,
}

fn may(path: &Path, access: Access) -> bool {
    rustix::fs::access(path, access).is_ok()
}

impl IdRange {
    pub fn choose() -> Result<IdRange> {
        // A kernel without user namespaces has no map, and then every id exists.
        let has = |wanted: &Range<u32>, file: &str| {
            let covers =
                |ids: &Range<u64>| ids.start <= wanted.start.into() && ids.end >= wanted.end.into();
            own_ids(file).map_or(true, |ranges| ranges.iter().any(covers))
        };
        let usable = SPARE_IDS.iter().find(|ids| has(ids, "uid_map") && has(ids, "gid_map"));
        let ids = usable.ok_or_else(|| {
            Error::Judge("this container has no user ids besides its own".to_owned())
        })?;
        let count = ids.end - ids.start;
        Ok(IdRange { first: ids.start, count, offset: fastrand::u32(..count) })
    }

    pub fn nth(self, number: u32) -> u32 {
        self.first + self.offset.wrapping_add(number) % self.count
    }

    /// Runs `find` in a thread whose real ids are a program's. `access` uses the real ids, while
    /// all other calls still use root's.
    fn find_as_a_program(
        self,
        find: impl FnOnce() -> Option<PathBuf> + Send,
    ) -> Result<Option<PathBuf>> {
        let id = self.nth(0);
        let as_a_program = || -> io::Result<Option<PathBuf>> {
            set_thread_groups(&[])?;
            set_thread_res_gid(Gid::from_raw(id), None, None)?;
            set_thread_res_uid(Uid::from_raw(id), None, None)?;
            Ok(find())
        };
        let found = std::thread::scope(|scope| scope.spawn(as_a_program).join());
        found
            .map_err(|panic| Error::of_panic(&*panic))?
            .or_judge("root cannot become another user here")
    }

    /// Fails if a program could read or change anything in `path`. An empty folder is closed to
    /// other users, because gavel is about to fill it.
    pub fn check_private(self, path: &Path) -> Result<()> {
        if let Ok(folder) = path.metadata()
            && folder.mode() & libc::S_ISVTX == 0
            && fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
        {
            let _ = fs::set_permissions(path, PermissionsExt::from_mode(folder.mode() & !0o007));
        }
        let exposed = self.find_as_a_program(|| {
            let can_enter = |entry: &walkdir::DirEntry| {
                !entry.file_type().is_dir() || may(entry.path(), Access::EXEC_OK)
            };
            let mut entries = WalkDir::new(path).into_iter().filter_entry(can_enter).flatten();
            let is_exposed = |entry: &walkdir::DirEntry| {
                may(entry.path(), Access::WRITE_OK)
                    || entry.path().is_file() && may(entry.path(), Access::READ_OK)
            };
            entries.find(is_exposed).map(walkdir::DirEntry::into_path)
        })?;
        exposed.map_or(Ok(()), |exposed| {
            Err(Error::Judge(format!(
                "programs would run as another user, who can read or change {}; run `chmod o-rwx {}`",
                exposed.display(),
                path.display()
            )))
        })
    }

    pub fn check_not_writable(self, file: &Path) -> Result<()> {
        let folder = files::folder_of(file);
        // In a sticky folder such as /tmp, only its owner can replace a file.
        let is_sticky = folder.metadata().is_ok_and(|found| found.mode() & libc::S_ISVTX != 0);
        let exposed = self.find_as_a_program(|| {
            let guarded = [file.is_file().then_some(file), (!is_sticky).then_some(folder)];
            guarded
                .into_iter()
                .flatten()
                .find(|path| may(path, Access::WRITE_OK))
                .map(Path::to_owned)
        })?;
        exposed.map_or(Ok(()), |exposed| {
            Err(Error::Judge(format!(
                "programs would run as another user, who can change {}; run `chmod o-w {}`",
                file.display(),
                exposed.display()
            )))
        })
    }

    pub fn check_reachable(self, path: &Path) -> Result<()> {
        let closed = self.find_as_a_program(|| {
            let folders = path.ancestors().filter(|folder| folder.is_dir());
            folders.filter(|folder| !may(folder, Access::EXEC_OK)).last().map(Path::to_owned)
        })?;
        closed.map_or(Ok(()), |closed| {
            Err(Error::Judge(format!(
                "programs run as another user, who cannot reach {}; move it, or run `chmod o+x {}`",
                path.display(),
                closed.display()
            )))
        })
    }
}

/// Runs `look` in such a way that it opens files as the user `id`, if there is one. Root in a
/// container has no right to look into another user's process through `/proc`, but that user has.
pub fn look_as<T>(id: Option<u32>, look: impl FnOnce() -> T) -> T {
    let Some(id) = id else { return look() };
    // SAFETY: both calls take an integer, and change only the calling thread.
    let set = |user: u32, group: u32| unsafe { (libc::setfsuid(user), libc::setfsgid(group)) };
    let (user, group) = set(id, id);
    let found = look();
    set(user as u32, group as u32);
    found
}

/// What the user `id` has left in the shared folders.
pub fn files_of(id: u32) -> Vec<PathBuf> {
    let entries = SHARED_FOLDERS.iter().flat_map(fs::read_dir).flatten().flatten();
    let own = entries.filter(|entry| entry.metadata().is_ok_and(|file| file.uid() == id));
    own.map(|entry| entry.path()).collect()
}

/// Removes `files_of(id)`. It acts as that user, so that a planted link cannot mislead root.
pub fn remove_files_of(id: u32) -> io::Result<()> {
    let left = files_of(id);
    if left.is_empty() {
        return Ok(());
    }
    set_thread_res_uid(None, Uid::from_raw(id), None)?;
    for path in left {
        let _ = fs::remove_file(&path).or_else(|_| files::remove_folder(&path));
    }
    Ok(set_thread_res_uid(None, Uid::ROOT, None)?)
}
