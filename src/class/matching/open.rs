//! Opens the upload.

use super::request::Request;
use crate::class::names;
use crate::class::upload::layout::Layout;
use crate::class::upload::listing::{EntryKind, Upload};
use crate::model::{Context, GIB, Result};
use crate::sandbox::Host;

impl Request<'_> {
    /// Opens the upload, or the zip of the whole class that is all it holds.
    pub(super) fn open(&self, layout: &Layout, host: &Host) -> Result<Upload> {
        let mut upload = Upload::open(self.upload, self.skipped)?;
        let mut files =
            upload.entries.iter().enumerate().filter(|(_, entry)| entry.kind != EntryKind::Folder);
        if let (Some((index, only)), None) = (files.next(), files.next())
            && let ([name], EntryKind::File { size: ..GIB }) = (&only.parts.clone()[..], &only.kind)
            && names::is_zip(name)
            && !layout.is_a_student(name)
        {
            let spare = host.new_folder("download")?.join("zip");
            let path = upload.fetch(index, spare).or_usage(format_args!("cannot unpack {name}"))?;
            let inner = Upload::of_zip(&path, name)?;
            if layout.items(&inner.entries).iter().any(|item| item.sender.is_some()) {
                return Ok(inner);
            }
        }
        Ok(upload)
    }
}
