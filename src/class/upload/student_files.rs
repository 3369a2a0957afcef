//! Gathers one student's files within limits, and opens the archives among them.
//!
//! Files are stored under numbers, so no name from an upload is a path until it has been checked.

use std::path::{Path, PathBuf};

use super::layout::SentFile;
use super::listing::{EntryKind, MAX_STUDENT_BYTES, Upload};
use crate::archive::{self, OpenOptions};
use crate::class::names;
use crate::model::{Error, GIB, Result, text};

const MAX_FILES: usize = 2000;
const MAX_ARCHIVE_DEPTH: usize = 3;
/// With its litter, which is read but never written.
const MAX_TAR_BYTES: u64 = 2 * GIB;

pub struct File {
    /// Its path in the upload.
    pub shown: String,
    /// Its path as the student sent it, with an archive as a folder.
    pub path: Vec<String>,
    pub stored: PathBuf,
}

/// Something that cannot be read.
pub struct UnreadableFile {
    pub shown: String,
    pub path: Vec<String>,
    pub reason: String,
}

#[derive(Default)]
pub struct StudentFiles {
    pub files: Vec<File>,
    pub unreadable_files: Vec<UnreadableFile>,
    /// The paths of folders called `problems`.
    pub ignored: Vec<String>,
}

struct Collector<'a> {
    store: &'a Path,
    student_files: StudentFiles,
    bytes: u64,
    files: usize,
}

impl File {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn folder(&self) -> &[String] {
        &self.path[..self.path.len().saturating_sub(1)]
    }
}

/// Collects a student's files. The inner error refuses all of them. A bad archive among them affects
/// only itself.
pub fn collect(
    upload: &mut Upload,
    items: &[&SentFile],
    store: &Path,
) -> Result<std::result::Result<StudentFiles, UnreadableFile>> {
    let mut collector =
        Collector { store, student_files: StudentFiles::default(), bytes: 0, files: 0 };
    let wanted = items.iter().map(|item| (item.entry, item.shown.clone(), item.inner.clone()));
    Ok(collector.take(upload, wanted.collect(), 0)?.map(|()| collector.student_files))
}

impl Collector<'_> {
    /// Unpacks these entries. If a name or a size is not acceptable, it unpacks none.
    fn take(
        &mut self,
        upload: &mut Upload,
        wanted: Vec<(usize, String, Vec<String>)>,
        depth: usize,
    ) -> Result<std::result::Result<(), UnreadableFile>> {
        let (mut bytes, mut files) = (self.bytes, self.files);
        for (entry, shown, path) in &wanted {
            let kind = &upload.entries[*entry].kind;
            if let EntryKind::File { size } = kind {
                bytes = bytes.saturating_add(*size);
            }
            files += usize::from(matches!(kind, EntryKind::File { .. } | EntryKind::Unreadable(_)));
            let fault = match kind {
                EntryKind::Unsafe(reason) => reason.clone(),
                _ if bytes > MAX_STUDENT_BYTES => {
                    format!("with it the upload unpacks to over {}", text::size(MAX_STUDENT_BYTES))
                }
                _ if files > MAX_FILES => format!("with it the upload has over {MAX_FILES} files"),
                _ => continue,
            };
            return Ok(Err(UnreadableFile {
                shown: shown.clone(),
                path: path.clone(),
                reason: fault,
            }));
        }
        let first_number = self.files;
        (self.bytes, self.files) = (bytes, files);
        let mut numbers = first_number..;
        for (entry, shown, path) in wanted {
            match upload.entries[entry].kind {
                EntryKind::File { .. } => {}
                EntryKind::Problems => {
                    self.student_files.ignored.push(shown);
                    continue;
                }
                EntryKind::Unreadable(reason) => {
                    let unreadable = UnreadableFile { shown, path, reason: reason.to_owned() };
                    self.student_files.unreadable_files.push(unreadable);
                    continue;
                }
                _ => continue,
            }
            let spare = self.store.join(numbers.next().unwrap_or(0).to_string());
            let fetched = upload.fetch(entry, spare);
            upload.options.cancel.check()?;
            let stored = fetched.as_ref().cloned().unwrap_or_default();
            let fault = archive::fault(fetched.map(drop))?;
            let file = File { shown, path, stored };
            let fault = match fault {
                Some(cause) => Some(format!("it cannot be unpacked ({cause})")),
                None if can_open(file.name()) => {
                    self.open_archive(&file, &upload.options, depth + 1)?
                }
                None if names::is_archive(file.name()) => {
                    Some("only .zip archives and .tar or .tar.gz archives are opened".to_owned())
                }
                None => {
                    self.student_files.files.push(file);
                    continue;
                }
            };
            let File { shown, path, .. } = file;
            self.student_files.unreadable_files.extend(fault.map(|reason| UnreadableFile {
                shown,
                path,
                reason,
            }));
        }
        Ok(Ok(()))
    }

    /// Unpacks an archive. Returns the reason if it cannot.
    fn open_archive(
        &mut self,
        packed: &File,
        options: &OpenOptions,
        depth: usize,
    ) -> Result<Option<String>> {
        if depth > MAX_ARCHIVE_DEPTH {
            return Ok(Some(format!("archives lie over {MAX_ARCHIVE_DEPTH} deep in one another")));
        }
        let options = OpenOptions { max_tar_bytes: MAX_TAR_BYTES, ..options.clone() };
        let mut inner = match Upload::of_archive(&packed.stored, "it", options) {
            Err(Error::Usage(cause)) => return Ok(Some(cause)),
            other => other?,
        };
        let folder =
            [packed.folder(), &[names::split_extension(packed.name()).0.to_owned()]].concat();
        let wanted = inner.entries.iter().enumerate().map(|(at, entry)| {
            (
                at,
                format!("{}/{}", packed.shown, entry.parts.join("/")),
                [&folder[..], &entry.parts].concat(),
            )
        });
        let wanted: Vec<_> = wanted.collect();
        if !inner.entries.iter().any(|entry| entry.kind != EntryKind::Folder) {
            return Ok(Some("the archive holds no file to grade".to_owned()));
        }
        Ok(self.take(&mut inner, wanted, depth)?.err().map(|unreadable| {
            format!(
                "the archive is refused for its entry {}: {}",
                &unreadable.shown[packed.shown.len() + 1..],
                unreadable.reason
            )
        }))
    }
}

/// Whether this is the name of an archive that gavel opens. Any `.gz` is tried, because a second copy
/// of a tar may be called `work.tar-1.gz`.
pub fn can_open(name: &str) -> bool {
    ["zip", "tar", "gz", "tgz"].contains(&&*names::split_extension(name).1)
}
