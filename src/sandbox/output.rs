//! Reads what a run printed, or a file that it wrote.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

/// The errors that a program can cause by what it leaves at a path.
const NOT_A_READABLE_FILE: [Errno; 5] =
    [Errno::NOENT, Errno::NOTDIR, Errno::LOOP, Errno::ACCESS, Errno::NXIO];

/// Each clone reads the output again from where the original stands. The default is empty.
#[derive(Clone, Default)]
pub struct Output {
    file: Option<Arc<File>>,
    position: u64,
    pub length: u64,
}

impl Output {
    pub(super) fn new(file: Arc<File>, length: u64) -> Output {
        Output { file: Some(file), position: 0, length }
    }

    /// Opens `folder/name`. The grader reads it outside the sandbox, so no part of `name` may be a
    /// link: that could lead to the answer.
    pub(super) fn of_file(folder: &Path, name: &str) -> io::Result<Option<Output>> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let opened = rustix::fs::open(folder, flags, Mode::empty()).and_then(|top| {
            name.split('/')
                .try_fold(top, |at, part| rustix::fs::openat(at, part, flags, Mode::empty()))
        });
        let file = match opened {
            Err(errno) if NOT_A_READABLE_FILE.contains(&errno) => return Ok(None),
            other => File::from(other?),
        };
        let metadata = file.metadata()?;
        Ok(metadata.is_file().then(|| Output::new(Arc::new(file), metadata.len())))
    }
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(file) = &self.file else { return Ok(0) };
        let wanted = (self.length - self.position).min(buffer.len() as u64) as usize;
        let read = file.read_at(&mut buffer[..wanted], self.position)?;
        self.position += read as u64;
        Ok(read)
    }
}
