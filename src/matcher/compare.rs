//! The three comparisons. Each skips equal bytes in bulk, and applies the whitespace rules only at
//! a difference.

use std::io::{self, Read};

use super::cursor::Cursor;
use crate::model::{Compare, Comparison, Tolerance};

/// A longer token is compared as text.
const MAX_NUMBER_LENGTH: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    /// Byte offsets of the first difference that counts.
    pub in_answer: u64,
    pub in_output: u64,
    pub kind: MismatchKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MismatchKind {
    Differs,
    EndsEarly,
    GoesOn,
    OutsideTolerance,
}

/// Finds the first difference that counts. Returns `None` if the output matches. `compare_json`
/// compares JSON values; here their text must be the same.
pub fn compare(
    comparison: Comparison,
    answer: &mut dyn Read,
    output: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let mut pair = StreamPair {
        comparison,
        answer: Cursor::new(answer),
        output: Cursor::new(output),
        in_token: false,
        token: Vec::new(),
        other_token: Vec::new(),
    };
    loop {
        let (expected, got) = pair.skip_equal_bytes()?;
        if expected.is_none() && got.is_none() {
            return Ok(None);
        }
        let (in_answer, in_output) = (pair.answer.offset(), pair.output.offset());
        let kind = match comparison.by {
            Compare::Lines => pair.allow_line_ends()?,
            Compare::Tokens | Compare::Exact | Compare::Json => pair.allow_token(expected, got)?,
        };
        if let Some(kind) = kind {
            return Ok(Some(Mismatch { in_answer, in_output, kind }));
        }
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

struct StreamPair<'a> {
    comparison: Comparison,
    answer: Cursor<'a>,
    output: Cursor<'a>,
    /// The last byte that both sides shared belongs to a token.
    in_token: bool,
    /// The shared start of that token. Kept only under a tolerance.
    token: Vec<u8>,
    other_token: Vec<u8>,
}

impl StreamPair<'_> {
    /// Skips equal bytes, and returns the first two that differ. `None` is the end of a stream.
    #[inline]
    fn skip_equal_bytes(&mut self) -> io::Result<(Option<u8>, Option<u8>)> {
        loop {
            let (answer, output) = (self.answer.ahead()?, self.output.ahead()?);
            let shared = &answer[..shared_length(answer, output, self.comparison.ignore_case)];
            let Some(last) = shared.last() else {
                return Ok((answer.first().copied(), output.first().copied()));
            };
            self.in_token = !is_space(*last);
            if self.comparison.tolerance.is_some() {
                let last_space = shared.iter().rposition(|byte| is_space(*byte));
                if last_space.is_some() {
                    self.token.clear();
                }
                if self.token.len() <= MAX_NUMBER_LENGTH {
                    self.token.extend_from_slice(&shared[last_space.map_or(0, |at| at + 1)..]);
                }
            }
            let length = shared.len();
            let next = (answer.get(length).copied(), output.get(length).copied());
            self.answer.advance(length);
            self.output.advance(length);
            if next.0.is_some() && next.1.is_some() {
                return Ok(next);
            }
        }
    }

    /// Under `lines`, the sides may differ only in blanks before a line's end, or in final empty lines.
    fn allow_line_ends(&mut self) -> io::Result<Option<MismatchKind>> {
        let is_filler = |byte: u8| is_blank(byte) || byte == b'\n';
        Ok(match (self.answer.skip(is_blank)?, self.output.skip(is_blank)?) {
            (Some(b'\n'), Some(b'\n')) => None,
            (None, _) => self.output.skip(is_filler)?.map(|_| MismatchKind::GoesOn),
            (_, None) => self.answer.skip(is_filler)?.map(|_| MismatchKind::EndsEarly),
            _ => Some(MismatchKind::Differs),
        })
    }

    /// Numbers may differ within the tolerance and, under `tokens`, the spaces between tokens may.
    #[inline]
    fn allow_token(
        &mut self,
        mut expected: Option<u8>,
        mut got: Option<u8>,
    ) -> io::Result<Option<MismatchKind>> {
        let is_token = |byte: Option<u8>| byte.is_some_and(|byte| !is_space(byte));
        let is_between_tokens = match self.in_token {
            true => !is_token(expected) && !is_token(got),
            false => !is_token(expected) || !is_token(got),
        };
        if is_between_tokens && self.comparison.by == Compare::Tokens {
            self.in_token = false;
            self.token.clear();
            (expected, got) = (self.answer.skip(is_space)?, self.output.skip(is_space)?);
            if expected.is_some() == got.is_some() {
                return Ok(None);
            }
        }
        Ok(match (self.comparison.tolerance, expected, got) {
            (Some(tolerance), ..) if !is_between_tokens => self.allow_number(tolerance)?,
            (_, None, _) => Some(MismatchKind::GoesOn),
            (_, _, None) => Some(MismatchKind::EndsEarly),
            _ => Some(MismatchKind::Differs),
        })
    }

    fn allow_number(&mut self, tolerance: Tolerance) -> io::Result<Option<MismatchKind>> {
        self.other_token.clone_from(&self.token);
        self.answer.take_while(|byte| !is_space(byte), &mut self.token, MAX_NUMBER_LENGTH)?;
        self.output.take_while(|byte| !is_space(byte), &mut self.other_token, MAX_NUMBER_LENGTH)?;
        let numbers = number(&self.token).zip(number(&self.other_token));
        self.in_token = false;
        self.token.clear();
        let Some((expected, got)) = numbers else { return Ok(Some(MismatchKind::Differs)) };
        Ok((!tolerance.accepts(expected, got)).then_some(MismatchKind::OutsideTolerance))
    }
}

/// `inf` and `nan` are not numbers.
pub(super) fn number(token: &[u8]) -> Option<f64> {
    let text = str::from_utf8(token).ok().filter(|text| text.len() <= MAX_NUMBER_LENGTH)?;
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

#[inline]
fn shared_length(a: &[u8], b: &[u8], ignore_case: bool) -> usize {
    let mut length = 0;
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        let difference = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if difference == 0 || ignore_case && a.eq_ignore_ascii_case(b) {
            length += 8;
        } else if ignore_case {
            break;
        } else {
            return length + difference.trailing_zeros() as usize / 8;
        }
    }
    let is_same = |(a, b): &(&u8, &u8)| a == b || ignore_case && a.eq_ignore_ascii_case(b);
    length + a[length..].iter().zip(&b[length..]).take_while(is_same).count()
}
