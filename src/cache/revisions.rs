//! Folders that hold an earlier revision of a repository, with what was built from it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{Cache, Key, is_ours, make_private_folder};
use crate::files;
use crate::model::Cancel;

const REVISIONS: &str = "revisions";
/// One build can be larger than the whole cap, so these are limited by their number.
const MAX_KEPT: usize = 3;
const TICK: Duration = Duration::from_millis(50);

/// No other process uses the folder while this exists.
pub struct LockedFolder {
    pub path: PathBuf,
    _lock: File,
}

impl Cache {
    /// Waits for the folder of this repository. Returns `None` if the cache cannot hold one.
    pub fn revision_folder(&self, repository: &Path, cancel: &Cancel) -> Option<LockedFolder> {
        let key = Key::of_bytes(repository.as_os_str().as_encoded_bytes());
        let path = self.folder.as_ref()?.join(REVISIONS).join(key.to_string());
        make_private_folder(&path).ok()?;
        let lock = File::open(&path).ok()?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) => std::thread::sleep(TICK),
                Err(TryLockError::Error(_)) => return None,
            }
            cancel.check().ok()?;
        }
        lock.set_modified(SystemTime::now()).ok()?;
        let _ = self.remove_revisions_after(MAX_KEPT);
        Some(LockedFolder { path: path.canonicalize().ok()?, _lock: lock })
    }

    /// The number of revisions and their bytes.
    pub fn revision_usage(&self) -> (usize, u64) {
        let folders = self.revisions();
        let files = folders.iter().flat_map(|folder| files::regular_files(folder));
        (folders.len(), files.filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum())
    }

    /// The emptied folder stays, because another process may be waiting for its lock.
    pub(super) fn remove_revisions_after(&self, kept: usize) -> io::Result<()> {
        for folder in self.revisions().iter().skip(kept) {
            let lock = File::open(folder)?;
            if lock.try_lock().is_ok() {
                files::empty_folder(folder)?;
            }
        }
        Ok(())
    }

    /// Those that are not empty. The most recently used is first.
    fn revisions(&self) -> Vec<PathBuf> {
        let listing = self.folder.iter().flat_map(|folder| files::entries(&folder.join(REVISIONS)));
        let has_files = |path: &Path| fs::read_dir(path).is_ok_and(|mut it| it.next().is_some());
        let mut found = Vec::from_iter(listing.flatten().filter(|it| is_ours(it) && has_files(it)));
        let last_used = |path: &PathBuf| path.metadata().and_then(|it| it.modified()).ok();
        found.sort_by_cached_key(|path| std::cmp::Reverse(last_used(path)));
        found
    }
}
