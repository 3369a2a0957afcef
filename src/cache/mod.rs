//! A content-addressed store. Each entry is one file that carries its own checksum.
//!
//! Entries are written by rename and checked when they are read, so no lock is needed. Any failure
//! is a miss or a warning, so the cache never decides a verdict.

mod key;
mod revisions;

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

pub use key::Key;
pub use revisions::LockedFolder;

use crate::files;
use crate::model::{Error, GIB, Result, text};

const DEFAULT_CAP: u64 = 2 * GIB;
const MAX_ENTRY_BYTES: u64 = 2 * GIB;

#[derive(Clone, Copy)]
pub enum CacheSection {
    Builds,
    /// Generated inputs, and the reference's answers.
    Data,
    Results,
}

impl CacheSection {
    pub const ALL: [CacheSection; 3] =
        [CacheSection::Builds, CacheSection::Data, CacheSection::Results];

    pub fn name(self) -> &'static str {
        match self {
            CacheSection::Builds => "builds",
            CacheSection::Data => "data",
            CacheSection::Results => "results",
        }
    }
}

pub struct Cache {
    /// `None` turns the cache off.
    folder: Option<PathBuf>,
    pub cap: u64,
    written_since_trim: AtomicU64,
    write_error: OnceLock<String>,
}

struct CacheEntry {
    last_used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

impl Cache {
    pub fn user_folder() -> Option<PathBuf> {
        let chosen = std::env::var_os("GAVEL_CACHE_DIR").filter(|folder| !folder.is_empty());
        let folder =
            chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("gavel")))?;
        std::path::absolute(folder).ok()
    }

    pub fn open(folder: Option<PathBuf>) -> Result<Cache> {
        let cap = match std::env::var("GAVEL_CACHE_SIZE") {
            Ok(size) => text::parse_size(&size)
                .map_err(|remedy| Error::Usage(format!("GAVEL_CACHE_SIZE: {remedy}")))?,
            Err(_) => DEFAULT_CAP,
        };
        Ok(Cache {
            folder,
            cap,
            written_since_trim: AtomicU64::new(0),
            write_error: OnceLock::new(),
        })
    }

    pub fn get(&self, section: CacheSection, key: Key) -> Option<Vec<u8>> {
        let found = self.read(section, key);
        log::debug!("{} {}/{key}", if found.is_some() { "hit" } else { "miss" }, section.name());
        found
    }

    fn read(&self, section: CacheSection, key: Key) -> Option<Vec<u8>> {
        let path = self.path(section, key)?;
        let mut bytes = files::read_regular(&path, MAX_ENTRY_BYTES).ok()?;
        let stored_checksum = bytes.split_off(bytes.len().checked_sub(blake3::OUT_LEN)?);
        if key.checksum(&bytes)[..] != stored_checksum {
            return None;
        }
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    pub fn put(&self, section: CacheSection, key: Key, bytes: &[u8]) {
        let Some(path) = self.path(section, key) else { return };
        log::debug!("store {}/{key}", section.name());
        let write = || -> io::Result<()> {
            make_private_folder(files::folder_of(&path))?;
            files::write_atomically(&path, |file| {
                file.write_all(bytes)?;
                file.write_all(&key.checksum(bytes))
            })
        };
        if let Err(cause) = write() {
            self.write_error.get_or_init(|| {
                let folder = files::folder_of(&path).display();
                format!("cannot write to the cache in {folder}: {cause}; set GAVEL_CACHE_DIR to a folder with free space")
            });
            return;
        }
        let written_before =
            self.written_since_trim.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if written_before > self.cap / 4 {
            self.trim();
        }
    }

    /// Why an entry could not be written, if one could not.
    pub fn warning(&self) -> Option<&str> {
        self.write_error.get().map(String::as_str)
    }

    /// Removes the entries that were used longest ago, until the rest fit the cap.
    pub fn trim(&self) {
        if self.written_since_trim.swap(0, Ordering::Relaxed) == 0 {
            return;
        }
        let mut entries: Vec<CacheEntry> =
            CacheSection::ALL.into_iter().flat_map(|section| self.entries(section)).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_used));
        let mut total = 0;
        for entry in entries {
            total += entry.bytes;
            if total > self.cap {
                let _ = fs::remove_file(entry.path);
            }
        }
    }

    /// The number of entries and their bytes.
    pub fn usage(&self, section: CacheSection) -> (usize, u64) {
        let entries = self.entries(section);
        (entries.len(), entries.iter().map(|entry| entry.bytes).sum())
    }

    pub fn clear(&self) -> io::Result<()> {
        self.remove_revisions_after(0)?;
        let entries = CacheSection::ALL.into_iter().flat_map(|section| self.entries(section));
        entries.map(|entry| fs::remove_file(entry.path)).try_for_each(|removal| match removal {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            other => other,
        })
    }

    fn path(&self, section: CacheSection, key: Key) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(section.name()).join(key.to_string()))
    }

    fn entries(&self, section: CacheSection) -> Vec<CacheEntry> {
        let listing =
            self.folder.iter().flat_map(|folder| fs::read_dir(folder.join(section.name())));
        let entry = |found: fs::DirEntry| {
            let metadata = found.metadata().ok().filter(|_| is_ours(&found.path()))?;
            Some(CacheEntry {
                last_used: metadata.modified().ok()?,
                bytes: metadata.len(),
                path: found.path(),
            })
        };
        listing.flatten().flatten().filter_map(entry).collect()
    }
}

/// The cache holds hidden answers and students' programs.
fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Whether this file is a cache entry or a half-written one. The user's folder may hold other files
/// too.
fn is_ours(path: &Path) -> bool {
    let name = files::name_of(path);
    name.starts_with(files::TEMP_PREFIX) || blake3::Hash::from_hex(name).is_ok()
}
