//! Opens the uploads, and lists their files.

use std::path::Path;

use super::request::Request;
use crate::archive::OpenOptions;
use crate::class::names;
use crate::class::upload::layout::{Layout, SentFile};
use crate::class::upload::listing::{EntryKind, Upload};
use crate::class::upload::student_files;
use crate::files;
use crate::model::{Context, GIB, Result};
use crate::sandbox::Host;

impl Request<'_> {
    pub(super) fn open_all(
        &self,
        layout: &Layout,
        host: &Host,
    ) -> Result<(Vec<Upload>, Vec<SentFile>)> {
        let (mut uploads, mut all) = (Vec::new(), Vec::new());
        let own_names =
            Vec::from_iter(self.uploads.iter().map(|it| files::name_of(&files::resolved(it))));
        for (at, (path, name)) in self.uploads.iter().zip(&own_names).enumerate() {
            let (upload, items) = match &self.received[at] {
                Some(received) => self.open_received(received, host)?,
                None => {
                    let upload = self.open(path, layout, host)?;
                    let items = layout.items(&upload.entries);
                    (upload, items)
                }
            };
            let is_repeated = own_names.iter().filter(|other| *other == name).count() > 1;
            let prefix = if is_repeated { format!("{name} #{}", at + 1) } else { name.clone() };
            // With a download for each problem, its name tells the students' `main.rs` apart.
            let problem = layout.problems.exactly(names::split_extension(name).0);
            let problem = problem.filter(|it| own_names.len() > 1 && self.chosen.contains(it));
            for mut item in items {
                item.upload = at;
                // The first has no prefix, so that its paths in decisions hold when another is added.
                if at > 0 {
                    item.shown = format!("{prefix}/{}", item.shown);
                }
                if let Some(problem) =
                    problem.filter(|_| item.sender.is_some() && item.receipt.is_none())
                {
                    item.inner.insert(0, self.course.problems[problem].id.clone());
                }
                all.push(item);
            }
            uploads.push(upload);
        }
        Ok((uploads, all))
    }

    /// Opens an upload, or the archive of the whole class that is all it holds.
    fn open(&self, path: &Path, layout: &Layout, host: &Host) -> Result<Upload> {
        let (encoding, cancel) = (self.course.encoding, host.cancel.clone());
        let options = OpenOptions { encoding, cancel, ..OpenOptions::default() };
        let mut upload = Upload::open(path, self.skipped, options.clone())?;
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
