//! What lasts from one run to the next: the sandboxes, the toolchains and the cache.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::Blob;
use super::blob::Stamp;
use crate::build::Builder;
use crate::cache::Cache;
use crate::memo::{Memo, lock};
use crate::model::{Cancel, Context, Isolation, Result};
use crate::sandbox::{Host, Role, Sandbox};

#[derive(Clone)]
pub struct EngineOptions {
    pub jobs: usize,
    /// `None` is `auto`.
    pub isolation: Option<Isolation>,
    pub use_cache: bool,
    pub time_scale: f64,
}

pub struct Engine {
    pub options: EngineOptions,
    pub host: Arc<Host>,
    pub cache: Arc<Cache>,
    pub builder: Builder,
    pub cpu: String,
    files: Memo<(PathBuf, Stamp, bool), Blob>,
    idle: Mutex<Vec<Worker>>,
}

/// The sandboxes of one thread.
pub struct Worker {
    pub solution: Sandbox,
    pub tool: Sandbox,
}

impl Engine {
    /// Opens the cache and chooses a sandbox layer. No program will be able to read `course`, the
    /// course's root.
    pub fn start(course: Option<&Path>, options: EngineOptions, cancel: &Cancel) -> Result<Engine> {
        let cache = Arc::new(Cache::open(Cache::user_folder().filter(|_| options.use_cache))?);
        let secrets: Vec<PathBuf> =
            Cache::user_folder().into_iter().chain(course.map(Path::to_owned)).collect();
        let host = Host::open(options.isolation, &secrets, cancel)?;
        Ok(Engine {
            builder: Builder::new(&host, &cache, options.time_scale),
            options,
            host,
            cache,
            cpu: cpu_model(),
            files: Memo::default(),
            idle: Mutex::default(),
        })
    }

    /// Lends a worker, whose launchers are kept for the next borrower.
    pub fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        let mut worker = lock(&self.idle).pop().unwrap_or_else(|| Worker {
            solution: Sandbox::new(&self.host, Role::Solution),
            tool: Sandbox::new(&self.host, Role::Tool),
        });
        let outcome = work(&mut worker);
        lock(&self.idle).push(worker);
        outcome
    }

    /// Forgets the toolchains and every remembered failure, because the machine may have changed.
    pub fn refresh(&mut self) {
        lock(&self.idle).clear();
        self.host.end_spare_launchers();
        self.files = Memo::default();
        self.builder = Builder::new(&self.host, &self.cache, self.options.time_scale);
    }

    /// A case file, hashed once for as long as it stays the same.
    pub(super) fn saved_file(&self, path: &Path, binary: bool) -> Result<Blob> {
        let context = format!("cannot read {}", path.display());
        let stamp = Stamp::of(&path.metadata().or_judge(&context)?);
        self.files.get((path.to_owned(), stamp, binary), || {
            Blob::from_saved_file(path, binary).or_judge(&context)
        })
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.cache.trim();
    }
}

/// The processor's model. Times differ between processors, so it is part of the key of cached
/// results.
fn cpu_model() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let first_core =
        info.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
    let fields = first_core.filter(|(name, _)| {
        ["model name", "model", "CPU implementer", "CPU part"].contains(&name.trim())
    });
    let mut parts: Vec<String> = fields
        .map(|(name, value)| match name.trim() {
            "model name" => value.trim().to_owned(),
            name => format!("{name} {}", value.trim()),
        })
        .collect();
    parts.reverse();
    if parts.is_empty() { std::env::consts::ARCH.to_owned() } else { parts.join(", ") }
}
