//! Lists and reads a zip.

use std::fs::File;
use std::io::{self, BufReader, Read};

use zip::ZipReadOptions;
use zip::read::{Config, OwnedZipFileEntry};
use zip::unstable::read::ZipIterable;

use super::{ArchiveEntry, ContentKind, MAX_ENTRIES, OpenOptions, decode, too_many_entries};

pub struct Zip {
    file: BufReader<File>,
    entries: Vec<OwnedZipFileEntry>,
}

impl Zip {
    pub fn open(file: File, options: &OpenOptions) -> io::Result<(Zip, Vec<ArchiveEntry>)> {
        let mut file = BufReader::new(file);
        // `ZipArchive` would show only the last of two entries that have one name.
        let mut listing = ZipIterable::try_new(&mut file, Config::default())?;
        if listing.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        let (mut entries, mut described) = (Vec::new(), Vec::new());
        for entry in listing.files()? {
            options.check_cancel()?;
            let entry = entry?;
            let name = decode(entry.name_raw(), options.encoding);
            let kind = match name.ends_with('/') {
                true => ContentKind::Folder,
                false if entry.is_symlink() => ContentKind::Link,
                false => ContentKind::File,
            };
            described.push(ArchiveEntry { name, kind, size: entry.size(), crc: entry.crc32() });
            entries.push(entry.into());
        }
        Ok((Zip { file, entries }, described))
    }

    pub fn read(&mut self, index: usize) -> io::Result<impl Read> {
        Ok(self.entries[index].as_ref().with_reader(&mut self.file, ZipReadOptions::new())?)
    }
}
