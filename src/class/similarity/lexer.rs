//! Cuts a source into words, literals and marks, and drops its comments.
//!
//! It takes any text, in linear time. `rust_source` would not do even for Rust: it refuses a source
//! that is cut short or whose brackets do not match, and such work must be compared too.

use super::syntax::Syntax;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string or a character, with its quotes.
    Quoted,
    /// One character of punctuation.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// Its column, if it is the first of its line. A backslash joins two lines into one.
    pub indent: Option<usize>,
}

pub fn lexemes(source: &str, syntax: Syntax) -> Vec<Lexeme<'_>> {
    let (mut found, mut start, mut line_start) = (Vec::new(), 0, Some(0));
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let (kind, length) = next(rest, first, syntax);
        if let Some(kind) = kind {
            let indent = line_start.take().map(|line| start - line);
            found.push(Lexeme { kind, text: &rest[..length], start, indent });
        } else if first == '\n' {
            line_start = Some(start + 1);
        }
        start += length;
    }
    found
}

/// The kind and the length of what `rest` starts with. Spaces and comments have no kind.
fn next(rest: &str, first: char, syntax: Syntax) -> (Option<Kind>, usize) {
    let comment = syntax.line_comment();
    match first {
        ' ' | '\t' | '\n' => (None, 1),
        '"' | '\'' | '`' => match quoted(rest, syntax) {
            Some(length) => (Some(Kind::Quoted), length),
            None => (Some(Kind::Mark), 1),
        },
        '\\' => (None, escape(rest)),
        '0'..='9' => (Some(Kind::Number), number(rest, syntax)),
        _ if is_in_word(first) => {
            let length = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len());
            match quoted_after(&rest[..length], &rest[length..], syntax) {
                Some(more) => (Some(Kind::Quoted), length + more),
                None => (Some(Kind::Word), length),
            }
        }
        '/' if comment == "//" && rest.starts_with("/*") => (None, block_comment(rest, syntax)),
        _ if rest.starts_with(comment) => (None, rest.find('\n').unwrap_or(rest.len())),
        _ => (first.is_ascii_punctuation().then_some(Kind::Mark), first.len_utf8()),
    }
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Outside a string, a backslash joins lines, or is how a report writes a control character.
fn escape(rest: &str) -> usize {
    let digits = |from| rest[from..].bytes().take_while(u8::is_ascii_hexdigit).count();
    match rest.as_bytes()[1..] {
        [b'\n' | b'r', ..] => 2,
        [b'x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => 4,
        [b'u', b'{', ..] => 3 + digits(3) + usize::from(rest[3 + digits(3)..].starts_with('}')),
        _ => 1,
    }
}

fn number(rest: &str, syntax: Syntax) -> usize {
    let bytes = rest.as_bytes();
    let goes_on = |at: usize| {
        let joins_digits = bytes[at] == b'.' || (bytes[at] == b'\'' && syntax == Syntax::C);
        bytes[at].is_ascii_alphanumeric()
            || bytes[at] == b'_'
            || (joins_digits && bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
    };
    (1..bytes.len()).find(|at| !goes_on(*at)).unwrap_or(bytes.len())
}

fn block_comment(rest: &str, syntax: Syntax) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < rest.len() {
        match rest.as_bytes()[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if syntax == Syntax::Rust => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

/// The length of the literal that starts with this quote, if it starts one.
fn quoted(rest: &str, syntax: Syntax) -> Option<usize> {
    let quote = &rest[..1];
    let mut after = rest[1..].chars();
    let is_character = after.next() == Some('\\') || after.next() == Some('\'');
    let is_triple = rest.as_bytes().starts_with(&[rest.as_bytes()[0]; 3]);
    match (quote, syntax) {
        ("`", Syntax::Other("//")) => Some(until(rest, quote, true)),
        // These languages use a lone quote for lifetimes, names and symbols.
        ("'", Syntax::Rust | Syntax::Other("--" | ";")) if !is_character => None,
        ("`", _) => None,
        ("\"", Syntax::Rust) => Some(until(rest, quote, true)),
        (_, Syntax::Python | Syntax::Java | Syntax::Other(_)) if is_triple => {
            Some(until(rest, &rest[..3], true))
        }
        _ => Some(until(rest, quote, false)),
    }
}

/// The length of a literal that starts and ends with `quote`. If it is never closed, it ends with
/// its line where it can, so that the rest of a broken program is still read.
fn until(rest: &str, quote: &str, spans_lines: bool) -> usize {
    let (bytes, mut at) = (rest.as_bytes(), quote.len());
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if !spans_lines => return at,
            _ if bytes[at..].starts_with(quote.as_bytes()) => return at + quote.len(),
            _ => at += 1,
        }
    }
    bytes.len()
}

/// The length of the literal in `rest`, if the word before it is a prefix such as `r` or `f`.
fn quoted_after(word: &str, rest: &str, syntax: Syntax) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    if !rest.starts_with(['"', '\'', '#']) {
        return None;
    }
    let raw = |from: usize, closing: String| {
        Some(rest[from..].find(&closing).map_or(rest.len(), |at| from + at + closing.len()))
    };
    match (syntax, word) {
        (Syntax::Rust, "r" | "br" | "cr") => {
            let (hashes, after) = rest.split_at(rest.len() - rest.trim_start_matches('#').len());
            after.strip_prefix('"')?;
            raw(hashes.len() + 1, format!("\"{hashes}"))
        }
        (Syntax::C, "R" | "LR" | "u8R") if rest.starts_with('"') => {
            let open = rest.bytes().take(LONGEST_DELIMITER + 2).position(|byte| byte == b'(')?;
            raw(open, format!("){}\"", &rest[1..open]))
        }
        _ if rest.starts_with('#') => None,
        (Syntax::Rust, "b" | "c") | (Syntax::C, "L" | "u8") => quoted(rest, syntax),
        (Syntax::Python, _)
            if word.len() <= 2 && word.chars().all(|it| "rbfuRBFU".contains(it)) =>
        {
            quoted(rest, syntax)
        }
        _ => None,
    }
}
