//! Normalises the encoding and the line ends of text files.

use std::io::{self, Read};

/// A case file: without its BOM, with LF line ends and a final one.
pub fn saved_text<'a>(file: impl Read + 'a) -> impl Read + 'a {
    FinalNewline { source: without_crlf(without_bom(file)), last: b'\n' }
}

/// Drops a BOM, and decodes what follows if it says UTF-16. Other bytes pass as they are.
pub fn without_bom<'a>(file: impl Read + 'a) -> impl Read + 'a {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

/// Turns CRLF into LF. A lone CR stays.
pub fn without_crlf<'a>(source: impl Read + 'a) -> impl Read + 'a {
    WithoutCrlf { source, held: None }
}

struct WithoutCrlf<R> {
    source: R,
    /// A byte that was read to see what follows a CR.
    held: Option<u8>,
}

impl<R: Read> Read for WithoutCrlf<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(first) = buffer.first_mut() else { return Ok(0) };
        let mut length = match self.held.take() {
            Some(byte) => {
                *first = byte;
                1
            }
            None => self.source.read(buffer)?,
        };
        if let Some(first_cr) = memchr::memchr(b'\r', &buffer[..length]) {
            let mut kept = first_cr;
            for at in first_cr..length {
                let ends_line = buffer[at] == b'\r' && at + 1 < length && buffer[at + 1] == b'\n';
                buffer[kept] = buffer[at];
                kept += usize::from(!ends_line);
            }
            length = kept;
            let mut next = [0];
            if buffer[length - 1] == b'\r' && self.source.read(&mut next)? == 1 {
                match next {
                    [b'\n'] => buffer[length - 1] = b'\n',
                    [other] => self.held = Some(other),
                }
            }
        }
        Ok(length)
    }
}

struct FinalNewline<R> {
    source: R,
    last: u8,
}

impl<R: Read> Read for FinalNewline<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = self.source.read(buffer)?;
        if length == 0 && self.last != b'\n' && !buffer.is_empty() {
            buffer[0] = b'\n';
            length = 1;
        }
        self.last = buffer[..length].last().copied().unwrap_or(self.last);
        Ok(length)
    }
}
