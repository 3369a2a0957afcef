//! Reads a zip that is not trusted.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::files;
use crate::model::{Context, Result};

pub const MAX_DEPTH: usize = 32;

/// An open zip, for a caller that chooses where each entry goes.
pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    damaged: String,
}

pub struct ArchiveEntry {
    /// As the zip spells it; see `check_name`. A folder's ends in `/`.
    pub name: String,
    /// The size that the zip declares. No more than this is ever unpacked.
    pub size: u64,
    pub is_link: bool,
}

impl Archive {
    /// `name` is what messages call it.
    pub fn open(path: &Path, name: &str) -> Result<Archive> {
        let damaged = format!("{name} is not a zip file, or is damaged");
        let file = File::open(path).or_usage(format_args!("cannot read {}", path.display()))?;
        Ok(Archive { zip: ZipArchive::new(BufReader::new(file)).or_usage(&damaged)?, damaged })
    }

    pub fn entries(&self) -> Result<Vec<ArchiveEntry>> {
        let describe = |index| {
            let entry = self.zip.by_index_data(index).or_usage(&self.damaged)?;
            let name = decode(entry.name_raw());
            Ok(ArchiveEntry { name, size: entry.size(), is_link: entry.is_symlink() })
        };
        (0..self.zip.len()).map(describe).collect()
    }

    /// Writes an entry as a new file, or leaves nothing.
    pub fn extract(&mut self, index: usize, path: &Path) -> io::Result<()> {
        let content = self.zip.by_index(index)?;
        let size = content.size();
        write(path, &mut content.take(size.saturating_add(1)), size)
    }

    pub fn link_target(&mut self, index: usize) -> io::Result<String> {
        io::read_to_string(self.zip.by_index(index)?.take(4096))
    }
}

/// Windows in Chinese writes names in GBK, and does not say so.
pub fn decode(name: &[u8]) -> String {
    let name = str::from_utf8(name)
        .map_or_else(|_| encoding_rs::GB18030.decode_without_bom_handling(name).0, Into::into);
    name.replace('\\', "/")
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
