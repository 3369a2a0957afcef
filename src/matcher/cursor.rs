//! A position in a stream, with a window of the bytes ahead.

use std::io::{self, Read};

/// Most cases are tiny, so the window starts small and grows only when a read fills it.
const FIRST_WINDOW: usize = 1 << 10;
const MAX_WINDOW_BYTES: usize = 128 << 10;

pub struct Cursor<'a> {
    source: &'a mut dyn Read,
    window: Vec<u8>,
    at: usize,
    end: usize,
    /// The offset in the stream of the window's first byte.
    base: u64,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Cursor { source, window: vec![0; FIRST_WINDOW], at: 0, end: 0, base: 0 }
    }

    pub fn offset(&self) -> u64 {
        self.base + self.at as u64
    }

    /// Some of the bytes ahead. Empty only at the end of the stream.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.at == self.end {
            self.refill()?;
        }
        Ok(&self.window[self.at..self.end])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        if self.end > self.window.len() / 2 && self.window.len() < MAX_WINDOW_BYTES {
            self.window.resize(self.window.len() * 2, 0);
        }
        self.base += self.end as u64;
        (self.at, self.end) = (0, 0);
        self.end = self.source.read(&mut self.window)?;
        Ok(())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// Skips the bytes that satisfy `wanted`, and returns the first that does not.
    #[inline]
    pub fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(byte) if wanted(byte) => self.at += 1,
                other => return Ok(other),
            }
        }
    }

    /// Moves the bytes that satisfy `wanted` to `into`, stopping once it is longer than `most`.
    pub fn take_while(
        &mut self,
        wanted: impl Fn(u8) -> bool,
        into: &mut Vec<u8>,
        most: usize,
    ) -> io::Result<()> {
        while into.len() <= most {
            let ahead = self.ahead()?;
            let run = ahead.iter().take_while(|byte| wanted(**byte)).count();
            if run == 0 {
                break;
            }
            into.extend_from_slice(&ahead[..run]);
            self.at += run;
        }
        Ok(())
    }
}
