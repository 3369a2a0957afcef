//! The private temporary folder of one grader process.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::files;

const PREFIX: &str = "gavel-work-";
const LOCK: &str = "lock";

pub struct Workspace {
    path: PathBuf,
    folders_made: AtomicUsize,
    /// Locked while this process lives, so that a later process can recognise an abandoned
    /// workspace.
    _lock: File,
}

impl Workspace {
    pub fn create() -> io::Result<Self> {
        let parent = std::env::temp_dir().canonicalize()?;
        remove_abandoned(&parent);
        let path = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?.keep();
        files::make_folder(&path, 0o700)?;
        let lock = tempfile::NamedTempFile::new_in(&path)?;
        // If the file system has no locks, the file gets no name. No other process then takes the
        // workspace for abandoned.
        let lock = match lock.as_file().try_lock() {
            Ok(()) => lock.persist(path.join(LOCK))?,
            Err(_) => lock.into_file(),
        };
        Ok(Workspace { path, folders_made: AtomicUsize::new(0), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A new folder that a sandbox can be allowed to read.
    pub fn new_folder(&self, purpose: &str) -> io::Result<PathBuf> {
        let number = self.folders_made.fetch_add(1, Ordering::Relaxed);
        let folder = self.path.join(format!("{purpose}-{number}"));
        files::make_folder(&folder, 0o755)?;
        Ok(folder)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn remove(workspace: &Path) {
    let _ = files::empty_folder(workspace).and_then(|()| fs::remove_dir(workspace));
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
            remove(&entry.path());
        }
    }
}
