//! Lists what a zip or a folder holds, and fetches single files from it.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::archive::{self, Archive};
use crate::litter;
use crate::model::{Context, Error, Result, text};

const MAX_ENTRIES: usize = 1_000_000;

pub struct Upload {
    source: Storage,
    pub entries: Vec<UploadEntry>,
}

enum Storage {
    Zip(Box<Archive>),
    Folder(Vec<PathBuf>),
}

pub struct UploadEntry {
    /// Its path, without any litter at the end: a folder that holds only litter is still listed.
    pub parts: Vec<String>,
    pub kind: EntryKind,
    /// Where its source knows it.
    index: usize,
}

#[derive(Clone, PartialEq)]
pub enum EntryKind {
    File {
        size: u64,
    },
    Folder,
    /// A folder called `problems`, which is never read.
    Problems,
    /// With the reason.
    Unsafe(String),
}

impl Upload {
    /// `skipped` are real paths that are the teacher's own, should they lie in the folder.
    pub fn open(path: &Path, skipped: &[PathBuf]) -> Result<Upload> {
        let name = text::one_line(&path.to_string_lossy());
        let real = path.canonicalize().or_usage(format_args!("cannot find the upload {name}"))?;
        if real.is_dir() {
            Upload::of_folder(&real, skipped)
        } else if real.is_file() {
            Upload::of_zip(&real, &name)
        } else {
            Err(Error::Usage(format!("{name} is neither a zip file nor a folder")))
        }
    }

    pub fn of_zip(path: &Path, name: &str) -> Result<Upload> {
        let archive = Archive::open(path, name)?;
        let listed = archive.entries()?;
        if listed.len() > MAX_ENTRIES {
            return Err(too_many(name));
        }
        let paths = listed.iter().flat_map(|entry| Path::new(&entry.name).ancestors());
        let paths: HashSet<&Path> = paths.collect();
        let describe = |(index, entry): (usize, &archive::ArchiveEntry)| {
            let kind = match entry.name.ends_with('/') {
                true => EntryKind::Folder,
                false if entry.is_link => EntryKind::Unsafe("it is a link".to_owned()),
                false => EntryKind::File { size: entry.size },
            };
            UploadEntry::new(&entry.name, kind, index, &|path| paths.contains(path))
        };
        let entries = listed.iter().enumerate().filter_map(describe).collect();
        Ok(Upload::sorted(Storage::Zip(Box::new(archive)), entries))
    }

    fn of_folder(root: &Path, skipped: &[PathBuf]) -> Result<Upload> {
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        let mut walk = WalkDir::new(root).min_depth(1).into_iter();
        while let Some(found) = walk.next() {
            // What this user may not read is no fault of a student's.
            let found = found.or_usage("cannot read the upload")?;
            let relative = found.path().strip_prefix(root).unwrap_or(found.path());
            let name = archive::decode(relative.as_os_str().as_encoded_bytes());
            let kind = match found.file_type() {
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_file() => EntryKind::File {
                    size: found.metadata().or_usage("cannot read the upload")?.len(),
                },
                _ => EntryKind::Unsafe("it is a link or a special file".to_owned()),
            };
            let is_skipped = skipped.iter().any(|path| path == found.path());
            let exists = |path: &Path| root.join(path).symlink_metadata().is_ok();
            let entry = UploadEntry::new(&name, kind, paths.len(), &exists).filter(|_| !is_skipped);
            let is_entered = entry.as_ref().is_some_and(|entry| {
                entry.kind == EntryKind::Folder && entry.parts.len() >= found.depth()
            });
            if found.file_type().is_dir() && !is_entered {
                walk.skip_current_dir();
            }
            entries.extend(entry);
            paths.push(found.into_path());
            if paths.len() > MAX_ENTRIES {
                return Err(too_many(&root.to_string_lossy()));
            }
        }
        Ok(Upload::sorted(Storage::Folder(paths), entries))
    }

    /// Sorts the entries, so that the order in the zip or the folder has no effect.
    fn sorted(source: Storage, mut entries: Vec<UploadEntry>) -> Upload {
        entries.sort_by(|a, b| a.parts.cmp(&b.parts));
        entries.dedup_by(|a, b| {
            matches!(a.kind, EntryKind::Folder | EntryKind::Problems)
                && (&a.parts, &a.kind) == (&b.parts, &b.kind)
        });
        Upload { source, entries }
    }

    /// Where the content of `entries[entry]` can be read: in place, or else at `spare`.
    pub fn fetch(&mut self, entry: usize, spare: PathBuf) -> io::Result<PathBuf> {
        let index = self.entries[entry].index;
        match &mut self.source {
            Storage::Zip(archive) => archive.extract(index, &spare).map(|()| spare),
            Storage::Folder(paths) => Ok(paths[index].clone()),
        }
    }
}

impl UploadEntry {
    /// `None` for litter at the top.
    fn new(
        name: &str,
        mut kind: EntryKind,
        index: usize,
        exists: &dyn Fn(&Path) -> bool,
    ) -> Option<UploadEntry> {
        let parts = name.split('/').filter(|part| !["", "."].contains(part));
        let mut parts: Vec<String> = parts.map(str::to_owned).collect();
        let kept = before_ignored(&parts, exists);
        let escapes = name.starts_with('/') || parts.iter().any(|part| part == "..");
        match archive::check_name(name.trim_end_matches('/')) {
            // A deep path is harmless inside litter, which is never unpacked.
            Err(cause) if escapes || kept == parts.len() => {
                kind = EntryKind::Unsafe(cause.to_string());
                if name.starts_with('/') {
                    parts = vec![name.to_owned()];
                }
            }
            _ if kept > 0 && parts.get(kept).is_some_and(|part| part == "problems") => {
                parts.truncate(kept + 1);
                kind = EntryKind::Problems;
            }
            _ if kept < parts.len() => {
                parts.truncate(kept);
                kind = EntryKind::Folder;
            }
            _ => {}
        }
        (!parts.is_empty()).then_some(UploadEntry { parts, kind, index })
    }
}

fn too_many(name: &str) -> Error {
    Error::Usage(format!("{name} holds over {MAX_ENTRIES} files; is it the right upload?"))
}

/// How many parts of a path come before litter, or before a copy of the course's own files.
fn before_ignored(parts: &[String], exists: &dyn Fn(&Path) -> bool) -> usize {
    let mut path = PathBuf::new();
    for (at, part) in parts.iter().enumerate().take(archive::MAX_DEPTH + 1) {
        path.push(part);
        // Below `src/`, a folder called `problems` is one of the program's modules.
        let is_course_file =
            part == "gavel.toml" || part == "problems" && !parts[..at].contains(&"src".to_owned());
        if is_course_file || litter::is_litter(&path, exists) {
            return at;
        }
    }
    parts.len()
}
