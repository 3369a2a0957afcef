//! Reads whole numbers from text that may hold any bytes at all.

use super::board::Square;

/// Far beyond any board, and small enough that sums of two cannot overflow.
const MAX_NUMBER: usize = 1_000_000_000;
const MAX_QUOTE_LENGTH: usize = 24;

pub struct Numbers<'a> {
    rest: &'a [u8],
}

impl<'a> Numbers<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Numbers { rest: text }
    }

    fn word(&mut self) -> Option<&'a [u8]> {
        let text = self.rest.trim_ascii_start();
        let length = text.iter().position(u8::is_ascii_whitespace);
        let (word, rest) = text.split_at(length.unwrap_or(text.len()));
        self.rest = rest;
        (!word.is_empty()).then_some(word)
    }

    /// The next number. `what` names it in the complaint.
    pub fn number(&mut self, what: &str) -> Result<usize, String> {
        let Some(word) = self.word() else {
            return Err(format!("too few numbers: {what} is missing"));
        };
        let fault = match word {
            [b'-', digits @ ..] if is_digits(digits) => "is negative",
            _ if !is_digits(word) => "is not a whole number",
            _ => match String::from_utf8_lossy(word).parse() {
                Ok(number @ ..=MAX_NUMBER) => return Ok(number),
                _ => "is too large",
            },
        };
        Err(format!("{what} {fault}: {}", quote(word)))
    }

    /// The next `count` squares. The list grows as they are read, so a false count costs nothing.
    pub fn queens(&mut self, count: usize) -> Result<Vec<Square>, String> {
        let mut queens = Vec::new();
        for i in 1..=count {
            let row = self.number(&format!("the row of queen {i} of {count}"))?;
            let col = self.number(&format!("the column of queen {i} of {count}"))?;
            queens.push(Square { row, col });
        }
        Ok(queens)
    }

    pub fn end(&mut self) -> Result<(), String> {
        match self.word() {
            Some(word) => {
                Err(format!("too many numbers or words: {} follows the last queen", quote(word)))
            }
            None => Ok(()),
        }
    }
}

fn is_digits(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

fn quote(word: &[u8]) -> String {
    let shown = &word[..word.len().min(MAX_QUOTE_LENGTH)];
    let more = if shown.len() < word.len() { "..." } else { "" };
    format!("\"{}{more}\"", shown.escape_ascii())
}
