//! Lists and reads a tar, which may be compressed with gzip.
//!
//! A tar can only be read from its start. One pass lists it and writes nothing. A second pass copies
//! the wanted files to a temporary file, from which they can be read in any order.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use flate2::CrcReader;
use flate2::bufread::GzDecoder;
use tar::EntryType;

use super::{ArchiveEntry, ContentKind, MAX_ENTRIES, OpenOptions, decode, too_many_entries};
use crate::files;
use crate::model::{MIB, text};

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// The library holds an entry's headers in memory, whatever size they claim.
const MAX_HEADER_BYTES: u64 = MIB;
const MAX_NAME_BYTES: usize = 4096;
/// Long names compress well, so a small archive could fill the memory with them.
const MAX_BYTES_OF_NAMES: usize = 128 << 20;

pub struct Tar {
    file: File,
    options: OpenOptions,
    link_targets: HashMap<usize, Vec<u8>>,
    /// The entries to copy in the next pass.
    pub wanted: HashSet<usize>,
    copies: Option<File>,
    /// The start and the length of each entry in `copies`.
    places: HashMap<usize, (u64, u64)>,
}

impl Tar {
    pub fn open(file: File, options: &OpenOptions) -> io::Result<(Tar, Vec<ArchiveEntry>)> {
        let (mut entries, mut link_targets, mut name_bytes) = (Vec::new(), HashMap::new(), 0);
        visit(&file, options, &mut |index, entry| {
            let name = entry.path_bytes().into_owned();
            let target = entry.link_name_bytes().unwrap_or_default().into_owned();
            name_bytes += name.len() + target.len();
            if name.len() > MAX_NAME_BYTES || name_bytes > MAX_BYTES_OF_NAMES {
                return Err(io::Error::other("its names are too long"));
            }
            let name = decode(&name, options.encoding);
            let kind = match entry.header().entry_type() {
                EntryType::Directory => ContentKind::Folder,
                EntryType::Regular if name.ends_with('/') => ContentKind::Folder,
                EntryType::Regular | EntryType::Continuous => ContentKind::File,
                EntryType::Symlink | EntryType::Link => ContentKind::Link,
                _ => ContentKind::Special,
            };
            if entry.header().entry_type().is_symlink() {
                link_targets.insert(index, target);
            }
            let size = entry.size();
            let mut content = CrcReader::new(entry);
            files::copy(&mut content, &mut io::sink())?;
            entries.push(ArchiveEntry { name, kind, size, crc: content.crc().sum() });
            Ok(())
        })?;
        let (options, wanted, places) = (options.clone(), HashSet::new(), HashMap::new());
        Ok((Tar { file, options, link_targets, wanted, copies: None, places }, entries))
    }

    /// The content of a file, or the target of a symbolic link.
    pub fn read(&mut self, index: usize) -> io::Result<Box<dyn Read + '_>> {
        if let Some(target) = self.link_targets.get(&index) {
            return Ok(Box::new(&target[..]));
        }
        let copies = self.copies.take().map_or_else(tempfile::tempfile, Ok)?;
        let copies = self.copies.insert(copies);
        if !self.places.contains_key(&index) {
            let wanted = std::mem::take(&mut self.wanted);
            visit(&self.file, &self.options, &mut |at, entry| {
                if at == index || wanted.contains(&at) {
                    let start = copies.seek(SeekFrom::End(0))?;
                    let length = files::copy(entry, copies)?;
                    self.places.insert(at, (start, length));
                }
                Ok(())
            })?;
        }
        let changed = || io::Error::other("the archive changed while it was read");
        let (start, length) = *self.places.get(&index).ok_or_else(changed)?;
        copies.seek(SeekFrom::Start(start))?;
        Ok(Box::new(copies.take(length)))
    }
}

type Visitor<'a> = dyn FnMut(usize, &mut tar::Entry<'_, Limited<'_>>) -> io::Result<()> + 'a;

/// Calls `visitor` for each entry, with its index.
fn visit(mut file: &File, options: &OpenOptions, visitor: &mut Visitor<'_>) -> io::Result<()> {
    file.rewind()?;
    let mut source = BufReader::with_capacity(1 << 16, file);
    let source: Box<dyn Read> = match source.fill_buf()?.starts_with(GZIP_MAGIC) {
        true => Box::new(Gzip(Some(GzDecoder::new(source)))),
        false => Box::new(source),
    };
    let allowed = Cell::new(MAX_HEADER_BYTES);
    let mut archive = tar::Archive::new(Limited { source, options, allowed: &allowed, total: 0 });
    let (mut index, mut declared) = (0, 0_u64);
    for entry in archive.entries()? {
        let mut entry = entry?;
        declared = declared.saturating_add(entry.size());
        if declared > options.max_tar_bytes {
            return Err(too_large(options));
        }
        if index >= MAX_ENTRIES {
            return Err(too_many_entries());
        }
        allowed.set(entry.size() + MAX_HEADER_BYTES);
        // `git archive` puts the commit's id in such a header.
        if !entry.header().entry_type().is_pax_global_extensions() {
            visitor(index, &mut entry)?;
            index += 1;
        }
    }
    // The checksum of a gzip stream comes after the end of the tar.
    allowed.set(u64::MAX);
    files::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
}

fn too_large(options: &OpenOptions) -> io::Error {
    let message = format!("unpacks to over {}", text::size(options.max_tar_bytes));
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// A stream that fails at Ctrl-C, and when too much is read from it.
struct Limited<'a> {
    source: Box<dyn Read + 'a>,
    options: &'a OpenOptions,
    /// The bytes that may be read before the next entry starts.
    allowed: &'a Cell<u64>,
    total: u64,
}

impl Read for Limited<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.options.check_cancel()?;
        let length = self.source.read(buffer)?;
        self.total += length as u64;
        if self.total > self.options.max_tar_bytes {
            return Err(too_large(self.options));
        }
        let left = self.allowed.get().checked_sub(length as u64);
        self.allowed.set(left.ok_or_else(|| io::Error::other("a header is too long"))?);
        Ok(length)
    }
}

/// All the members of a gzip file. `MultiGzDecoder` fails on the zeros that macOS's tar may add.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let has_another = member.get_mut().fill_buf()?.starts_with(&GZIP_MAGIC[..1]);
            let finished = self.0.take().filter(|_| has_another);
            self.0 = finished.map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}
