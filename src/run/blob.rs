//! An input, an answer or an output, known by its hash and readable many times.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::Key;
use crate::model::{GIB, KIB, text};
use crate::{files, matcher};

const MAX_BYTES: u64 = GIB;
/// Anything larger stays on disk.
const MAX_IN_MEMORY_BYTES: u64 = 16 * KIB;

#[derive(Clone)]
pub struct Blob {
    /// The hash of the content as `open` gives it.
    pub key: Key,
    /// In bytes. For a large file of the course, it is the size before the text is normalised.
    pub length: u64,
    store: Store,
}

/// A blob is serialised as its key, so any value that holds blobs can be hashed into a cache key.
impl serde::Serialize for Blob {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.key.serialize(serializer)
    }
}

#[derive(Clone)]
enum Store {
    Memory(Arc<[u8]>),
    /// A file of the course, which is normalised as it is read.
    Saved {
        path: PathBuf,
        stamp: Stamp,
        binary: bool,
    },
    Temporary(Arc<tempfile::TempPath>),
}

/// Changes whenever a file does. Unlike the modification time, the change time cannot be set back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp([i64; 4]);

impl Stamp {
    pub fn of(file: &Metadata) -> Stamp {
        Stamp([file.ino() as i64, file.len() as i64, file.ctime(), file.ctime_nsec()])
    }
}

/// Normalises the encoding and the line ends of case text, unless the problem is binary.
pub fn normalised<'a>(content: impl Read + 'a, binary: bool) -> Box<dyn Read + 'a> {
    if binary { Box::new(content) } else { Box::new(matcher::saved_text(content)) }
}

impl Blob {
    /// Stores the bytes unchanged.
    pub fn from_bytes(bytes: &[u8]) -> Blob {
        Blob {
            key: Key::of_bytes(bytes),
            length: bytes.len() as u64,
            store: Store::Memory(bytes.into()),
        }
    }

    /// Stores the stream unchanged. A large one goes into a file in `folder`.
    pub fn from_stream(content: &mut dyn Read, folder: &Path) -> io::Result<Blob> {
        let mut start = Vec::new();
        if content.take(MAX_IN_MEMORY_BYTES).read_to_end(&mut start)? < MAX_IN_MEMORY_BYTES as usize
        {
            return Ok(Blob::from_bytes(&start));
        }
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        let length = files::copy(&mut start.chain(content).take(MAX_BYTES + 1), &mut file)?;
        check_size(length)?;
        Ok(Blob {
            length,
            key: Key::of_stream(&mut file.reopen()?)?,
            store: Store::Temporary(Arc::new(file.into_temp_path())),
        })
    }

    pub fn from_saved_file(path: &Path, binary: bool) -> io::Result<Blob> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        check_size(metadata.len())?;
        let mut content = normalised(file, binary);
        if metadata.len() < MAX_IN_MEMORY_BYTES {
            let mut bytes = Vec::new();
            content.read_to_end(&mut bytes)?;
            return Ok(Blob::from_bytes(&bytes));
        }
        let store = Store::Saved { path: path.to_owned(), stamp: Stamp::of(&metadata), binary };
        Ok(Blob { key: Key::of_stream(&mut content)?, length: metadata.len(), store })
    }

    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        match &self.store {
            Store::Memory(bytes) => Ok(Box::new(io::Cursor::new(Arc::clone(bytes)))),
            Store::Temporary(path) => Ok(Box::new(File::open(&**path)?)),
            Store::Saved { path, stamp, binary } => {
                let file = File::open(path)?;
                if Stamp::of(&file.metadata()?) != *stamp {
                    return Err(io::Error::other(format!(
                        "{} changed during the run; run again",
                        path.display()
                    )));
                }
                Ok(normalised(file, *binary))
            }
        }
    }

    pub fn excerpt(&self, max_lines: usize, max_bytes: usize) -> String {
        self.open().map(|content| excerpt(content, max_lines, max_bytes)).unwrap_or_default()
    }
}

pub fn excerpt(content: impl Read, max_lines: usize, max_bytes: usize) -> String {
    let mut start = Vec::new();
    let _ = content.take(max_bytes as u64 + 1).read_to_end(&mut start);
    text::excerpt(&start, max_lines, max_bytes)
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > MAX_BYTES {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {}",
            text::size(MAX_BYTES)
        )));
    }
    Ok(())
}
