//! Reads a zip or a tar that is not trusted.

mod names;
mod tarred;
mod unpack;
mod zipped;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
pub use unpack::{MAX_BYTES, MAX_FILES, unpack};

use encoding_rs::Encoding;
pub use names::decode;
use tarred::Tar;
use zipped::Zip;

use crate::files;
use crate::model::{Cancel, Context, Error, GIB, Result};

pub const MAX_DEPTH: usize = 32;
pub const MAX_ENTRIES: usize = 1_000_000;

#[derive(Clone)]
pub struct OpenOptions {
    /// How to read names that are not UTF-8. If this is UTF-8 too, they are GBK or CP437.
    pub encoding: &'static Encoding,
    pub cancel: Cancel,
    /// A tar must be read to its end to be listed, so all of it counts, even litter.
    pub max_tar_bytes: u64,
}

impl Default for OpenOptions {
    fn default() -> Self {
        let encoding = encoding_rs::UTF_8;
        OpenOptions { encoding, cancel: Cancel::default(), max_tar_bytes: 8 * GIB }
    }
}

impl OpenOptions {
    fn check_cancel(&self) -> io::Result<()> {
        self.cancel.check().map_err(|cause| io::Error::other(cause.to_string()))
    }
}

/// An open archive, for a caller that chooses where each entry goes.
pub struct Archive {
    format: Format,
    sizes: Vec<u64>,
}

enum Format {
    Zip(Zip),
    Tar(Tar),
}

pub struct ArchiveEntry {
    /// As the archive spells it; see `check_name`. Several entries may have one name.
    pub name: String,
    pub kind: ContentKind,
    /// The size that the archive declares. No more than this is ever unpacked.
    pub size: u64,
    pub crc: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ContentKind {
    File,
    Folder,
    Link,
    /// A device, a pipe or the like.
    Special,
}

impl Archive {
    /// Opens and lists an archive. Its first bytes decide its format. `name` is what messages call it.
    pub fn open(
        path: &Path,
        name: &str,
        options: &OpenOptions,
    ) -> Result<(Archive, Vec<ArchiveEntry>)> {
        let unreadable = format!("cannot read {}", path.display());
        let file = File::open(path).or_usage(&unreadable)?;
        let mut start = Vec::new();
        (&file).take(512).read_to_end(&mut start).or_usage(&unreadable)?;
        let has_tar_mark = start.get(257..262) == Some(b"ustar") && !start.starts_with(b"PK\x03");
        let (noun, opened) = match has_tar_mark || start.starts_with(tarred::GZIP_MAGIC) {
            true => ("tar", Tar::open(file, options).map(|(tar, all)| (Format::Tar(tar), all))),
            false => ("zip", Zip::open(file, options).map(|(zip, all)| (Format::Zip(zip), all))),
        };
        options.cancel.check()?;
        let (format, entries) = match opened {
            Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
                return Err(Error::Usage(format!("{name} {cause}; pack only what is needed")));
            }
            other => other.or_usage(format_args!("{name} is not a {noun} file, or is damaged"))?,
        };
        let sizes = entries.iter().map(|entry| entry.size).collect();
        Ok((Archive { format, sizes }, entries))
    }

    /// Names the entries that will be extracted, so that a tar is read only once for all of them.
    pub fn plan_to_extract(&mut self, indices: impl Iterator<Item = usize>) {
        if let Format::Tar(tar) = &mut self.format {
            tar.wanted = indices.collect();
        }
    }

    /// Writes an entry as a new file, or leaves nothing.
    pub fn extract(&mut self, index: usize, path: &Path) -> io::Result<()> {
        let size = self.sizes[index];
        write(path, &mut self.read(index)?.take(size.saturating_add(1)), size)
    }

    pub fn link_target(&mut self, index: usize) -> io::Result<String> {
        io::read_to_string(self.read(index)?.take(4096))
    }

    fn read(&mut self, index: usize) -> io::Result<Box<dyn Read + '_>> {
        match &mut self.format {
            Format::Zip(zip) => Ok(Box::new(zip.read(index)?)),
            Format::Tar(tar) => tar.read(index),
        }
    }
}

fn too_many_entries() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("holds over {MAX_ENTRIES} files"))
}

/// Refuses a name that is not safe to join to a folder.
pub fn check_name(name: &str) -> io::Result<()> {
    let has_drive = name.as_bytes().get(1..3) == Some(b":/");
    if name.starts_with('/') || has_drive || name.split('/').any(|part| part == "..") {
        return Err(io::Error::other("its path leads out of the archive"));
    }
    if name.split('/').count() > MAX_DEPTH {
        return Err(io::Error::other(format!("it lies over {MAX_DEPTH} folders deep")));
    }
    Ok(())
}

fn write(path: &Path, content: &mut dyn Read, size: u64) -> io::Result<()> {
    fs::create_dir_all(files::folder_of(path))?;
    let outcome = match files::copy(content, &mut File::create_new(path)?) {
        Ok(written) if written == size => return Ok(()),
        Ok(_) => io::Error::other("its size is not what the archive says"),
        Err(cause) => cause,
    };
    fs::remove_file(path)?;
    Err(outcome)
}

/// Describes why an entry could not be unpacked, if it could not. A full disk is a judge error
/// instead.
pub fn fault(outcome: io::Result<()>) -> Result<Option<String>> {
    use io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    match outcome {
        Err(cause) if matches!(cause.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem) => {
            Err(cause).or_judge("cannot unpack; set TMPDIR to a folder with free space")
        }
        other => Ok(other.err().map(|cause| cause.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_not_lead_out_or_lie_too_deep() {
        for name in ["/etc/x", "C:/x", "a/../../x", &"a/".repeat(MAX_DEPTH)] {
            assert!(check_name(name).is_err(), "{name}");
        }
        for name in ["a/b.rs", "a..b/c", "a:b"] {
            assert!(check_name(name).is_ok(), "{name}");
        }
    }
}
