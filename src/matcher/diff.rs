//! A few lines around a mismatch, however large the two sides are.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::Mismatch;
use super::cursor::Cursor;
use crate::model::text::{escape, is_continuation, is_unusual_space};
use crate::model::{Compare, Comparison, Diff, DiffLine, Side};

const LINES_BEFORE: usize = 2;
const LINES_FROM: usize = 5;
/// The most that is read on either side of the mismatch.
const REACH: u64 = 8 << 10;
/// Bytes shown of one line, and of the first wrong line before the mismatch.
const WIDTH: usize = 100;
const LEAD: usize = 40;

pub fn diff(
    comparison: Comparison,
    mismatch: Mismatch,
    answer: &mut dyn Read,
    output: &mut dyn Read,
) -> io::Result<Diff> {
    let answer = Window::read(answer, mismatch.in_answer, comparison.by)?;
    let output = Window::read(output, mismatch.in_output, comparison.by)?;
    let mut lines: Vec<DiffLine> = (output.line - output.before.len() as u64..)
        .zip(&output.before)
        .map(|(number, text)| DiffLine {
            side: Side::Both,
            number,
            text: text.trim_end_matches('\n').to_owned(),
        })
        .collect();

    let words = |line: &String| line.split_whitespace().collect::<String>();
    let only_spaces_differ = answer.from.first().map(words) == output.from.first().map(words);
    let deadline = Some(Instant::now() + Duration::from_millis(100));
    let (old, new) = (&answer.from, &output.from);
    for operation in similar::capture_diff_deadline(
        Algorithm::Myers,
        old,
        0..old.len(),
        new,
        0..new.len(),
        deadline,
    ) {
        let (tag, in_answer, in_output) = operation.as_tag_tuple();
        let mut show = |side: Side, window: &Window, range: std::ops::Range<usize>| {
            lines.extend(range.map(|index| DiffLine {
                side,
                number: window.line + index as u64,
                text: match side {
                    Side::Both => window.from[index].trim_end_matches('\n').to_owned(),
                    _ => reveal(&window.from[index], only_spaces_differ),
                },
            }));
        };
        if tag == DiffTag::Equal {
            show(Side::Both, &output, in_output);
        } else {
            show(Side::Answer, &answer, in_answer);
            show(Side::Output, &output, in_output);
        }
    }
    Ok(Diff { line: output.line, column: output.column, lines, cut: answer.cut || output.cut })
}

/// Makes tabs, unusual spaces, spaces at the ends and a missing line end visible, and with `all`
/// every space.
fn reveal(line: &str, all: bool) -> String {
    let (text, suffix) =
        line.strip_suffix('\n').map_or((line, " (no line end)"), |text| (text, ""));
    let start = text.len() - text.trim_start_matches([' ', '\t']).len();
    let inner = start..text.trim_end_matches([' ', '\t']).len();
    let shown = text.char_indices().map(|(at, character)| match character {
        '\t' => "→".to_owned(),
        ' ' if all || !inner.contains(&at) => "·".to_owned(),
        other if is_unusual_space(other) => other.escape_unicode().to_string(),
        other => other.to_string(),
    });
    shown.collect::<String>() + suffix
}

/// Escaped and clipped lines, each with its line end if it has one or if that does not matter.
struct Window {
    before: Vec<String>,
    /// The line of the mismatch and those after it.
    from: Vec<String>,
    line: u64,
    column: u64,
    cut: bool,
}

impl Window {
    fn read(source: &mut dyn Read, offset: u64, by: Compare) -> io::Result<Window> {
        let mut cursor = Cursor::new(source);
        let (mut line, mut column) = (1, 1);
        let mut bytes = Vec::new();
        while cursor.offset() < offset {
            let left = (offset - cursor.offset()) as usize;
            let ahead = cursor.ahead()?;
            let passed = &ahead[..left.min(ahead.len())];
            if passed.is_empty() {
                break;
            }
            line += memchr::memchr_iter(b'\n', passed).count() as u64;
            let line_start = memchr::memrchr(b'\n', passed).map(|at| at + 1);
            let characters =
                passed[line_start.unwrap_or(0)..].iter().filter(|byte| !is_continuation(**byte));
            column = if line_start.is_some() { 1 } else { column } + characters.count() as u64;
            bytes.extend_from_slice(passed);
            bytes.drain(..bytes.len().saturating_sub(REACH as usize));
            let length = passed.len();
            cursor.advance(length);
        }
        let at = bytes.len();
        cursor.take_while(|_| true, &mut bytes, at + REACH as usize)?;
        let goes_on = cursor.peek()?.is_some();

        let line_start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1);
        let mut earlier: Vec<&[u8]> =
            bytes[..line_start].split_inclusive(|byte| *byte == b'\n').collect();
        if offset > REACH && !earlier.is_empty() {
            earlier.remove(0);
        }
        let earlier = &earlier[earlier.len().saturating_sub(LINES_BEFORE)..];
        let mut later = bytes[line_start..].split_inclusive(|byte| *byte == b'\n');
        let mut cut = goes_on || line > earlier.len() as u64 + 1;
        let mut show = |line: &[u8], focus: usize| {
            let (text, was_clipped) = clip(line, focus, by);
            cut |= was_clipped;
            text
        };
        let before = earlier.iter().map(|line| show(line, 0)).collect();
        let focuses = std::iter::once(at - line_start).chain(std::iter::repeat(0)).take(LINES_FROM);
        let from = focuses.zip(later.by_ref()).map(|(focus, line)| show(line, focus)).collect();
        Ok(Window { before, from, line, column, cut: cut || later.next().is_some() })
    }
}

/// The part of a line around `focus`, and whether any was left out.
fn clip(line: &[u8], focus: usize, by: Compare) -> (String, bool) {
    let (mut text, has_end) = line.strip_suffix(b"\n").map_or((line, false), |text| (text, true));
    while let (Compare::Lines | Compare::Tokens, [rest @ .., b' ' | b'\t']) = (by, text) {
        text = rest;
    }
    let boundary = |at: usize| {
        let at = at.min(text.len());
        at + text[at..].iter().take(3).take_while(|byte| is_continuation(**byte)).count()
    };
    let start = if focus + LEAD < WIDTH { 0 } else { boundary(focus - LEAD) };
    let end = boundary(start + WIDTH);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let suffix = if has_end || by != Compare::Exact || end < text.len() { "\n" } else { "" };
    let shown = format!(
        "{}{}{}{suffix}",
        dots(start > 0),
        escape(&text[start..end]),
        dots(end < text.len())
    );
    (shown, start > 0 || end < text.len())
}
