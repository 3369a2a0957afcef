//! Gathers one student's files within limits, and opens the zips among them.
//!
//! Files are stored under numbers, so no name from an upload is a path until it has been checked.

use std::path::{Path, PathBuf};

use super::layout::SentFile;
use super::listing::{EntryKind, Upload};
use crate::archive;
use crate::class::names;
use crate::model::{Error, MIB, Result, text};

const MAX_BYTES: u64 = 256 * MIB;
const MAX_FILES: usize = 2000;
const MAX_ZIP_DEPTH: usize = 3;

pub struct File {
    /// Its path in the upload.
    pub shown: String,
    /// Its path as the student sent it, with a zip as a folder.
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

/// Collects a student's files. The inner error refuses all of them. A bad zip among them affects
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
            let fault = match &upload.entries[*entry].kind {
                EntryKind::Unsafe(reason) => reason.clone(),
                EntryKind::Folder | EntryKind::Problems => continue,
                EntryKind::File { size } => {
                    (bytes, files) = (bytes.saturating_add(*size), files + 1);
                    if bytes > MAX_BYTES {
                        format!("with it the upload unpacks to over {}", text::size(MAX_BYTES))
                    } else if files > MAX_FILES {
                        format!("with it the upload has over {MAX_FILES} files")
                    } else {
                        continue;
                    }
                }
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
                _ => continue,
            }
            let spare = self.store.join(numbers.next().unwrap_or(0).to_string());
            let mut stored = PathBuf::new();
            let fault = archive::fault(upload.fetch(entry, spare).map(|at| stored = at))?;
            let file = File { shown, path, stored };
            let fault = match fault {
                Some(cause) => Some(format!("it cannot be unpacked ({cause})")),
                None if names::is_zip(file.name()) => self.open_zip(&file, depth + 1)?,
                None if names::is_archive(file.name()) => {
                    Some("only .zip archives are opened".to_owned())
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

    /// Unpacks a zip. Returns the reason if it cannot.
    fn open_zip(&mut self, zip: &File, depth: usize) -> Result<Option<String>> {
        if depth > MAX_ZIP_DEPTH {
            return Ok(Some(format!("zips lie over {MAX_ZIP_DEPTH} deep in one another")));
        }
        let mut inner = match Upload::of_zip(&zip.stored, "it") {
            Err(Error::Usage(cause)) => return Ok(Some(cause)),
            other => other?,
        };
        let folder = [zip.folder(), &[names::split_extension(zip.name()).0.to_owned()]].concat();
        let wanted = inner.entries.iter().enumerate().map(|(at, entry)| {
            (
                at,
                format!("{}/{}", zip.shown, entry.parts.join("/")),
                [&folder[..], &entry.parts].concat(),
            )
        });
        let wanted: Vec<_> = wanted.collect();
        if !inner.entries.iter().any(|entry| entry.kind != EntryKind::Folder) {
            return Ok(Some("the zip holds no file to grade".to_owned()));
        }
        Ok(self.take(&mut inner, wanted, depth)?.err().map(|unreadable| {
            format!(
                "the zip is refused for its entry {}: {}",
                &unreadable.shown[zip.shown.len() + 1..],
                unreadable.reason
            )
        }))
    }
}
