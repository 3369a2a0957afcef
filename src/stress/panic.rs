//! Reads a Rust panic and its backtrace, and finds the student's own line in them.

use std::fmt;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::{SourceFile, text};

/// Of a longer source line, only the part around the mark is shown.
const MAX_QUOTE_WIDTH: usize = 120;

pub struct Panic {
    message: String,
    /// A `file:line:column` of the student's, and that line with a mark below it.
    own: Option<(String, String)>,
}

impl Panic {
    /// The last one in `stderr`.
    pub fn read(stderr: &str, sources: &[SourceFile]) -> Option<Panic> {
        let (place, rest) = stderr.rsplit_once(" panicked at ")?.1.split_once('\n')?;
        let message = text::excerpt(rest.lines().next()?.as_bytes(), 1, 200).replace('\n', " ");
        // A panic counts columns as rustc would draw the line, and a backtrace counts bytes.
        let drawn = |letter: char| if letter == '\t' { 4 } else { letter.width().unwrap_or(1) };
        let own = own_line(place, drawn, sources).or_else(|| {
            let mut frames = own_frames(rest, sources).into_iter();
            frames.find_map(|place| own_line(place, char::len_utf8, sources))
        });
        Some(Panic { message, own })
    }

    pub fn is_placed(&self) -> bool {
        self.own.is_some()
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = &self.message;
        let (what, advice) = match message.contains("with overflow") {
            true => ("An integer overflows", Some(advice_on_overflow(message))),
            false => ("The program panics", advice_on_panic(message)),
        };
        match &self.own {
            Some((place, quotation)) => {
                write!(formatter, "{what} at {place}: {message}\n{quotation}")?;
            }
            None => write!(formatter, "{what}: {message}")?,
        }
        advice.map_or(Ok(()), |advice| write!(formatter, "\n{advice}"))
    }
}

/// The places in a backtrace that lie in the folder where the program was built, without that folder.
fn own_frames<'a>(backtrace: &'a str, sources: &[SourceFile]) -> Vec<&'a str> {
    let frames = backtrace.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    let frames = frames.filter(|place| !place.starts_with("/rustc/"));
    // A crate may have a file of the same name as the student's, but its frame is not the outermost.
    let folder = frames.clone().rev().find_map(|place| {
        let file = place.rsplitn(3, ':').last()?;
        let folders = sources.iter().filter_map(|source| file.strip_suffix(&source.name));
        folders.filter(|folder| folder.ends_with('/')).min_by_key(|folder| folder.len())
    });
    frames.filter_map(|place| place.strip_prefix(folder?)).collect()
}

/// `None` unless `place` is in one of `sources`. Each letter takes so many `columns`.
pub(super) fn own_line(
    place: &str,
    columns: impl Fn(char) -> usize,
    sources: &[SourceFile],
) -> Option<(String, String)> {
    let mut parts = place.trim_end_matches(':').rsplitn(3, ':');
    let (column, line) = (parts.next()?.parse::<usize>().ok()?, parts.next()?.parse().ok()?);
    let file = parts.next()?;
    let source = sources.iter().find(|source| source.name == file)?;
    let code = source.text.lines().nth(usize::checked_sub(line, 1)?).unwrap_or("");
    let mut reached = 1;
    let marked = code.find(|letter| {
        reached += columns(letter);
        reached > column
    });
    let (before, after) = code.split_at(marked.unwrap_or(code.len()));
    let before = before.trim_start().replace('\t', " ");
    let before = match before.char_indices().nth_back(MAX_QUOTE_WIDTH * 2 / 3) {
        Some((start, _)) => format!("…{}", &before[start..]),
        None => before,
    };
    let after: String =
        after.trim_end().chars().take(MAX_QUOTE_WIDTH - before.chars().count()).collect();
    let gap = " ".repeat(before.width());
    Some((format!("{file}:{line}:{column}"), format!("    {before}{after}\n    {gap}^")))
}

fn advice_on_overflow(message: &str) -> &'static str {
    match message {
        _ if message.contains("subtract") => {
            "A graded build does not stop there: the number wraps round. An unsigned one cannot go below 0."
        }
        _ if message.contains("shift") => {
            "A graded build does not stop there, but shifts by less. Use a wider type, as in 1_u64 << n."
        }
        _ => {
            "A graded build does not stop there: the number wraps round. Use a wider type, such as i64."
        }
    }
}

fn advice_on_panic(message: &str) -> Option<&'static str> {
    let known = [
        (
            "ParseIntError { kind: Empty",
            "The text that it parses is empty: a blank line, or the end of the input.",
        ),
        (
            "ParseIntError { kind: InvalidDigit",
            "The text is not one number of that type: trim the line, split it at spaces, and mind a minus sign.",
        ),
        ("Overflow }", "The number in the input does not fit the type that it is parsed as."),
        ("index out of bounds", "Positions run from 0 to the length less one."),
    ];
    known.into_iter().find(|(words, _)| message.contains(words)).map(|(_, advice)| advice)
}
