//! Lists what an archive or a folder holds, and fetches single files from it.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::archive::{self, Archive, ContentKind, MAX_ENTRIES, OpenOptions};
use crate::litter;
use crate::model::{Context, Error, MIB, Result, text};

/// The most that one student's files may unpack to.
pub const MAX_STUDENT_BYTES: u64 = 256 * MIB;

pub struct Upload {
    source: Storage,
    pub entries: Vec<UploadEntry>,
    pub options: OpenOptions,
}

enum Storage {
    Archive(Box<Archive>),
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
    /// It is left out for this reason. The student's other files are still taken.
    Unreadable(&'static str),
    /// It refuses all the files that came with it, for this reason.
    Unsafe(String),
}

impl EntryKind {
    fn of(kind: ContentKind, size: u64) -> EntryKind {
        match kind {
            ContentKind::File => EntryKind::File { size },
            ContentKind::Folder => EntryKind::Folder,
            ContentKind::Link => EntryKind::Unreadable("it is a link"),
            ContentKind::Special => EntryKind::Unreadable("it is a special file"),
        }
    }
}

impl Upload {
    /// `skipped` are real paths that are the teacher's own, should they lie in the folder.
    pub fn open(path: &Path, skipped: &[PathBuf], options: OpenOptions) -> Result<Upload> {
        let name = text::one_line(&path.to_string_lossy());
        let real = path.canonicalize().or_usage(format_args!("cannot find the upload {name}"))?;
        let upload = if real.is_dir() {
            Upload::of_folder(&real, skipped, options)
        } else if real.is_file() {
            Upload::of_archive(&real, &name, options)
        } else {
            Err(Error::Usage(format!("{name} is neither an archive nor a folder")))
        };
        upload.map(Upload::without_course)
    }

    /// Leaves out `problems/` at the top. In a whole class's upload, that folder is no student's.
    pub fn without_course(mut self) -> Upload {
        self.entries.retain(|entry| entry.parts != ["problems"]);
        self
    }

    pub fn of_archive(path: &Path, name: &str, options: OpenOptions) -> Result<Upload> {
        let (mut archive, listed) = Archive::open(path, name, &options)?;
        let mut paths = HashSet::new();
        for entry in &listed {
            options.cancel.check()?;
            // Litter is recognised by what it holds, down to one level below the deepest folder.
            let path: PathBuf = parts_of(&entry.name).take(archive::MAX_DEPTH + 2).collect();
            for ancestor in path.ancestors() {
                if !paths.insert(ancestor.to_owned()) {
                    break;
                }
            }
        }
        let mut entries = Vec::new();
        for (index, entry) in listed.iter().enumerate() {
            options.cancel.check()?;
            let kind = EntryKind::of(entry.kind, entry.size);
            entries.extend(UploadEntry::new(&entry.name, kind, index, &|it| paths.contains(it)));
        }
        let entries = sorted(entries, |a, b| listed[a].crc == listed[b].crc);
        let is_wanted = |entry: &&UploadEntry| {
            matches!(entry.kind, EntryKind::File { size: ..=MAX_STUDENT_BYTES })
        };
        archive.plan_to_extract(entries.iter().filter(is_wanted).map(|entry| entry.index));
        Ok(Upload { source: Storage::Archive(Box::new(archive)), entries, options })
    }

    fn of_folder(root: &Path, skipped: &[PathBuf], options: OpenOptions) -> Result<Upload> {
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        let mut walk = WalkDir::new(root).min_depth(1).into_iter();
        while let Some(found) = walk.next() {
            options.cancel.check()?;
            // What this user may not read is no fault of a student's.
            let found = found.or_usage("cannot read the upload")?;
            let relative = found.path().strip_prefix(root).unwrap_or(found.path());
            let name = archive::decode(relative.as_os_str().as_encoded_bytes(), options.encoding);
            let kind = match found.file_type() {
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_file() => EntryKind::File {
                    size: found.metadata().or_usage("cannot read the upload")?.len(),
                },
                kind if kind.is_symlink() => EntryKind::of(ContentKind::Link, 0),
                _ => EntryKind::of(ContentKind::Special, 0),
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
        let entries = sorted(entries, |_, _| false);
        Ok(Upload { source: Storage::Folder(paths), entries, options })
    }

    /// Where the content of `entries[entry]` can be read: in place, or else at `spare`.
    pub fn fetch(&mut self, entry: usize, spare: PathBuf) -> io::Result<PathBuf> {
        let index = self.entries[entry].index;
        match &mut self.source {
            Storage::Archive(archive) => archive.extract(index, &spare).map(|()| spare),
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
        let mut parts: Vec<String> = parts_of(name).map(str::to_owned).collect();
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
            _ if parts.get(kept).is_some_and(|part| part == "problems") => {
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

fn parts_of(name: &str) -> impl Iterator<Item = &str> {
    name.split('/').filter(|part| !["", "."].contains(part))
}

/// Sorts the entries, so that their order in the source has no effect, and merges those of one name.
/// `has_same_content` takes the indices of two files of one size.
fn sorted(
    mut entries: Vec<UploadEntry>,
    has_same_content: impl Fn(usize, usize) -> bool,
) -> Vec<UploadEntry> {
    const CLASH: EntryKind =
        EntryKind::Unreadable("the upload has two different files of this name");
    let is_content = |entry: &UploadEntry| {
        matches!(entry.kind, EntryKind::File { .. } | EntryKind::Unreadable(_))
    };
    entries.sort_by(|a, b| a.parts.cmp(&b.parts).then(is_content(b).cmp(&is_content(a))));
    entries.dedup_by(|later, kept| {
        if later.parts != kept.parts || !is_content(later) {
            return (&later.parts, &later.kind) == (&kept.parts, &kept.kind);
        }
        if later.kind != kept.kind || !has_same_content(later.index, kept.index) {
            kept.kind = CLASH;
        }
        true
    });
    // A file cannot be written where a folder of the same name is needed.
    for at in 1..entries.len() {
        if matches!(entries[at - 1].kind, EntryKind::File { .. })
            && entries[at].parts.starts_with(&entries[at - 1].parts)
        {
            entries[at - 1].kind = CLASH;
        }
    }
    entries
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
