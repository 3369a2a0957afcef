//! Opens the upload.

use super::request::Request;
use crate::archive::OpenOptions;
use crate::class::upload::layout::Layout;
use crate::class::upload::listing::{EntryKind, Upload};
use crate::class::upload::student_files;
use crate::model::{Context, GIB, Result};
use crate::sandbox::Host;

impl Request<'_> {
    /// Opens the upload, or the archive of the whole class that is all it holds.
    pub(super) fn open(&self, layout: &Layout, host: &Host) -> Result<Upload> {
        let (encoding, cancel) = (self.course.encoding, host.cancel.clone());
        let options = OpenOptions { encoding, cancel, ..OpenOptions::default() };
        let mut upload = Upload::open(self.upload, self.skipped, options.clone())?;
        let mut files =
            upload.entries.iter().enumerate().filter(|(_, entry)| entry.kind != EntryKind::Folder);
        if let (Some((index, only)), None) = (files.next(), files.next())
            && let ([name], EntryKind::File { size: ..GIB }) = (&only.parts.clone()[..], &only.kind)
            && student_files::can_open(name)
            && !layout.is_a_student(name)
        {
            let spare = host.new_folder("download")?.join("archive");
            let fetched = upload.fetch(index, spare);
            host.cancel.check()?;
            let path = fetched.or_usage(format_args!("cannot unpack {name}"))?;
            let inner = Upload::of_archive(&path, name, options)?.without_course();
            if layout.items(&inner.entries).iter().any(|item| item.sender.is_some()) {
                return Ok(inner);
            }
        }
        Ok(upload)
    }
}
