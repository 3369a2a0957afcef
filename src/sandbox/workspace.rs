//! The private temporary folder of one grader process.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use super::os::IdRange;
use crate::files;

const PREFIX: &str = "gavel-work-";
const LOCK: &str = "lock";

pub struct Workspace {
    path: PathBuf,
    folders_made: AtomicU32,
    /// Under the layer `user`, the ids that its folders and programs get.
    ids: Option<IdRange>,
    /// Locked while this process lives, so that a later process can recognise an abandoned
    /// workspace.
    _lock: File,
}

impl Workspace {
    pub fn create(ids: Option<IdRange>) -> io::Result<Self> {
        let parent = std::env::temp_dir().canonicalize()?;
        remove_abandoned(&parent);
        let path = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?.keep();
        files::make_folder(&path, if ids.is_some() { 0o711 } else { 0o700 })?;
        let lock = tempfile::NamedTempFile::new_in(&path)?;
        // If the file system has no locks, the file gets no name. No other process then takes the
        // workspace for abandoned.
        let lock = match lock.as_file().try_lock() {
            Ok(()) => lock.persist(path.join(LOCK))?,
            Err(_) => lock.into_file(),
        };
        Ok(Workspace { path, folders_made: AtomicU32::new(0), ids, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A new folder that a sandbox can be allowed to read.
    pub fn new_folder(&self, purpose: &str) -> io::Result<PathBuf> {
        let number = self.folders_made.fetch_add(1, Ordering::Relaxed);
        let Some(ids) = &self.ids else {
            let folder = self.path.join(format!("{purpose}-{number}"));
            return files::make_folder(&folder, 0o755).map(|()| folder);
        };
        // Only permissions keep programs apart here. So each folder has a group of its own, which
        // a program gets if it may read the folder. Ids can repeat, so the name is random too.
        let folder = self.path.join(format!("{purpose}-{number}-{:x}", fastrand::u64(..)));
        files::make_folder(&folder, 0o750)?;
        std::os::unix::fs::chown(&folder, None, Some(ids.nth(number)))?;
        Ok(folder)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        let _ = files::remove_folder(&self.path);
    }
}

/// Clears up after this user's graders that were killed.
fn remove_abandoned(parent: &Path) {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|found| found.is_dir() && found.uid() == user);
        if is_ours && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            let _ = files::remove_folder(&entry.path());
        }
    }
}
