//! The key of what a language's `read` paths hold.
//!
//! A library can be large. Its hash is kept in the cache under the stamps of its files, so a later
//! run only lists them.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::locate;
use crate::cache::{Cache, CacheSection, Key};
use crate::files;
use crate::model::{Cancel, Language, Result};

/// The files here are made by the kernel, and differ from one moment to the next.
const KERNEL_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];

#[derive(serde::Serialize)]
struct Found {
    path: Vec<u8>,
    link_target: Option<Vec<u8>>,
    /// `None` unless it is a regular file, or a link to one.
    stamp: Option<Stamp>,
    #[serde(skip)]
    place: PathBuf,
}

/// Changes whenever a file does, because no program can set the change time back.
#[derive(serde::Serialize)]
struct Stamp {
    device: u64,
    inode: u64,
    size: u64,
    changed: Duration,
}

pub struct ReadPaths(Vec<Found>);

impl ReadPaths {
    pub fn list(language: &Language, cancel: &Cancel) -> Result<ReadPaths> {
        let mut roots = Vec::from_iter(language.read.iter().flat_map(|it| locate::expand(it)));
        roots.retain(|root| !KERNEL_FOLDERS.iter().any(|folder| root.starts_with(folder)));
        let bytes = |path: &std::path::Path| path.as_os_str().as_encoded_bytes().to_vec();
        let mut found = Vec::new();
        for root in roots {
            let walk = WalkDir::new(root).into_iter();
            // What this user cannot list, no program can read.
            for entry in walk.filter_entry(|entry| entry.file_name() != ".git").flatten() {
                cancel.check()?;
                let target = entry.path_is_symlink().then(|| entry.path().read_link().ok());
                let file = entry.path().metadata().ok().filter(|file| file.is_file());
                found.push(Found {
                    path: bytes(entry.path()),
                    link_target: target.flatten().as_deref().map(bytes),
                    stamp: file.map(|file| Stamp {
                        device: file.dev(),
                        inode: file.ino(),
                        size: file.len(),
                        changed: Duration::new(
                            file.ctime().unsigned_abs(),
                            file.ctime_nsec() as u32,
                        ),
                    }),
                    place: entry.into_path(),
                });
            }
        }
        found.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(ReadPaths(found))
    }

    /// Changes whenever a file is added, removed or written. Computing it reads no file.
    pub fn stamp(&self) -> Key {
        Key::for_this_build(&("read paths", &self.0))
    }

    /// The key of the names and the contents.
    pub fn key(&self, cache: &Cache, cancel: &Cancel) -> Result<Key> {
        let stamp = self.stamp();
        let stored = cache.get(CacheSection::Data, stamp);
        if let Some(key) = stored.and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return Ok(key);
        }
        let is_settled = self.is_settled();
        let mut contents = Vec::new();
        for found in &self.0 {
            cancel.check()?;
            let hash = |_| Key::of_stream(&mut files::open_regular(&found.place.canonicalize()?)?);
            let content = found.stamp.as_ref().map(hash).and_then(std::io::Result::ok);
            contents.push((&found.path, &found.link_target, content));
        }
        let key = Key::of(&contents);
        if is_settled && let Ok(bytes) = postcard::to_stdvec(&key) {
            cache.put(CacheSection::Data, stamp, &bytes);
        }
        Ok(key)
    }

    /// A file that was written in this tick of the clock could change again and keep its stamp.
    fn is_settled(&self) -> bool {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.0.iter().filter_map(|found| found.stamp.as_ref()).all(|stamp| {
            let counts_whole_seconds = stamp.changed.subsec_nanos() == 0;
            let tick = Duration::from_millis(if counts_whole_seconds { 2000 } else { 20 });
            now.saturating_sub(stamp.changed) > tick
        })
    }
}
