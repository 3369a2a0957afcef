//! Detects when a file that the run reads is saved.
//!
//! Folders are watched, never files, since many editors save by renaming a new file over the old.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecursiveMode, Watcher};

use crate::local::Samples;
use crate::memo::lock;
use crate::model::{Cancel, Context, Error, Languages, Result};
use crate::{files, litter};

/// One save causes several events. A late event only restarts the run, so this wait can be short.
const DEBOUNCE: Duration = Duration::from_millis(5);
const INTERRUPT_TICK: Duration = Duration::from_millis(50);
const REMEDY: &str =
    "cannot watch for saves; close other watchers, or raise the limits in fs.inotify";

/// The files and folders that a run reads.
#[derive(Clone, Default)]
pub struct WatchedPaths {
    /// Here any file matters.
    pub course: Vec<PathBuf>,
    /// In these folders only sources do, so that a report or a log can be written there.
    pub submissions: Vec<PathBuf>,
    /// What the variants' `build` commands make. Writing these is no save.
    pub binaries: Vec<PathBuf>,
    pub samples: Vec<Samples>,
    pub languages: Languages,
}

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

impl WatchedPaths {
    pub fn sample_folders(&self) -> BTreeSet<PathBuf> {
        self.samples.iter().flat_map(|samples| samples.searched.folders.clone()).collect()
    }

    fn covers(&self, path: &Path) -> bool {
        let below = |root: &PathBuf| {
            let rest = path.strip_prefix(root).ok()?;
            let mut inner = path.ancestors().take(rest.iter().count());
            (!inner.any(litter::is_litter_on_disk)).then_some(rest)
        };
        let is_source = || {
            let is_header = path.extension().is_some_and(|end| end == "h" || end == "hpp");
            self.languages.of_file(path).is_some() || is_header || path.ends_with("Cargo.toml")
        };
        if self.binaries.iter().any(|binary| binary.starts_with(path)) {
            return false;
        }
        self.course.iter().any(|root| below(root).is_some())
            || self.samples.iter().any(|samples| samples.searched.depends_on(path))
            || self
                .submissions
                .iter()
                .filter_map(below)
                .any(|rest| rest.as_os_str().is_empty() || is_source() || path.is_dir())
    }
}
