//! Detects when a file that the run reads is saved.
//!
//! Folders are watched, never files, since many editors save by renaming a new file over the old.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecursiveMode, Watcher};

use super::watched::WatchedPaths;
use crate::memo::lock;
use crate::model::{Cancel, Context, Error, Result};
use crate::{files, litter};

/// One save causes several events. A late event only restarts the run, so this wait can be short.
const DEBOUNCE: Duration = Duration::from_millis(5);
const INTERRUPT_TICK: Duration = Duration::from_millis(50);
const REMEDY: &str =
    "cannot watch for saves; close other watchers, or raise the limits in fs.inotify";

pub struct Saves {
    watcher: notify::RecommendedWatcher,
    watched_paths: Arc<Mutex<WatchedPaths>>,
    saved: mpsc::Receiver<PathBuf>,
    cancel: Cancel,
}

impl Saves {
    /// Starts watching. Each save cancels the current run at once.
    pub fn new(cancel: &Cancel) -> Result<Saves> {
        let watched_paths = Arc::new(Mutex::new(WatchedPaths::default()));
        let (sender, saved) = mpsc::channel();
        let (wanted, stale) = (Arc::clone(&watched_paths), Arc::clone(&cancel.stale));
        let hear = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let is_written = EventKind::Access(AccessKind::Close(AccessMode::Write));
            if event.kind.is_access() && event.kind != is_written {
                return;
            }
            let wanted = lock(&wanted);
            let lost = wanted.course.first().filter(|_| event.need_rescan());
            if let Some(path) = event.paths.iter().find(|path| wanted.covers(path)).or(lost) {
                stale.store(true, Ordering::Relaxed);
                let _ = sender.send(path.clone());
            }
        };
        let watcher = notify::recommended_watcher(hear).or_judge(REMEDY)?;
        Ok(Saves { watcher, watched_paths, saved, cancel: cancel.clone() })
    }

    /// Sets the paths to watch. Call it before each run, because folders may be added or removed.
    pub fn watch(&mut self, watched_paths: &WatchedPaths) -> Result<()> {
        *lock(&self.watched_paths) = watched_paths.clone();
        let mut folders = watched_paths.sample_folders();
        for root in watched_paths.course.iter().chain(&watched_paths.submissions) {
            folders.insert(files::folder_of(root).to_owned());
            let entries = litter::walk(walkdir::WalkDir::new(root)).flatten();
            let inner_folders = entries.filter(|entry| entry.file_type().is_dir());
            folders.extend(inner_folders.map(walkdir::DirEntry::into_path));
        }
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(cause) if matches!(cause.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(cause).or_judge(REMEDY);
                }
                // A folder that has just gone, or cannot be read, is for the run to report.
                _ => {}
            }
        }
        Ok(())
    }

    /// Waits for a save, and returns its file. Returns `None` after `timeout`.
    pub fn next(&self, timeout: Duration) -> Result<Option<PathBuf>> {
        let started = std::time::Instant::now();
        while !self.cancel.is_interrupted() {
            if let Ok(path) = self.saved.recv_timeout(INTERRUPT_TICK) {
                while self.saved.recv_timeout(DEBOUNCE).is_ok() && !self.cancel.is_interrupted() {}
                self.cancel.stale.store(false, Ordering::Relaxed);
                return Ok(Some(path));
            }
            if started.elapsed() >= timeout {
                return Ok(None);
            }
        }
        Err(Error::Interrupted)
    }
}
