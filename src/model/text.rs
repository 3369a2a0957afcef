//! Formats bytes and numbers as text that is safe to show.

use std::fmt::Write;

/// Escapes invalid bytes and control characters. Newlines and tabs stay as they are.
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\n' | '\t' => text.write_char(character),
                '\r' => text.write_str("\\r"),
                _ if character.is_ascii_control() => write!(text, "\\x{:02x}", character as u32),
                _ if is_invisible(character) => write!(text, "{}", character.escape_unicode()),
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// True for control characters, zero-width and direction characters, and the two that XML forbids.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{200b}'
                | '\u{200e}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}'
                | '\u{feff}'
                | '\u{fffe}'..='\u{ffff}'
        )
}

/// True for a character that is drawn as a space or as nothing, but is not ASCII.
pub fn is_unusual_space(character: char) -> bool {
    !character.is_ascii()
        && (character.is_whitespace()
            || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}'))
}

/// As `escape`, for a name that must stay on one line.
pub fn one_line(text: &str) -> String {
    escape(text.as_bytes()).replace('\n', "\\n").replace('\t', "\\t")
}

/// The escaped start of `bytes`, with a note if more follows.
pub fn excerpt(bytes: &[u8], max_lines: usize, max_bytes: usize) -> String {
    let lines = bytes.split_inclusive(|byte| *byte == b'\n').take(max_lines);
    let mut end = lines.map(<[u8]>::len).sum::<usize>().min(max_bytes);
    if end == bytes.len() {
        return escape(bytes);
    }
    end -= (0..end.min(3)).take_while(|back| is_continuation(bytes[end - back])).count();
    format!("{}\n… (cut)\n", escape(&bytes[..end]).trim_end_matches('\n'))
}

/// Whether this byte is the second or a later one of a UTF-8 character.
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The remedy for a mistyped name: the nearest known one, or else the choices.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 20;
    let known: Vec<&str> = known.into_iter().collect();
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "there are none".to_owned(),
        Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
        Some(_) if known.len() > MAX_LISTED => {
            format!("use one of {}, …", known[..MAX_LISTED].join(", "))
        }
        Some(_) => format!("use one of {}", known.join(", ")),
    }
}

/// Whether `name` matches a pattern with `*`, `?`, `[a-z]` or `{a,b}`. A `*` does not match `/`.
pub fn matches_glob(pattern: &str, name: &str) -> bool {
    // The library would read a leading `!` as "not".
    let escape = if pattern.starts_with('!') { "\\" } else { "" };
    fast_glob::glob_match(format!("{escape}{pattern}"), name)
}

/// `NAME` for `NAME@SEED`.
pub fn without_seed(name: &str, seed: Option<u64>) -> &str {
    seed.and_then(|_| name.rsplit_once('@')).map_or(name, |(name, _)| name)
}

/// The name of the case whose input is this file.
pub fn without_input_extension(file: &str) -> &str {
    [".in", ".txt"].iter().find_map(|extension| file.strip_suffix(extension)).unwrap_or(file)
}

/// A whole number in full, and any other with about six digits.
pub fn number(value: f64) -> String {
    let digits = value.abs().log10().floor().clamp(-9.0, 5.0) as i32;
    let rounded = format!("{value:.*}", (5 - digits) as usize);
    match rounded.contains('.') {
        true => rounded.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => rounded,
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Rounds to two decimals. A half is rounded up, even if floating-point error left it just below.
pub fn round_score(points: f64) -> f64 {
    (points * 100.0 + 1e-7).round() / 100.0
}

pub fn time(milliseconds: f64) -> String {
    if milliseconds < 9.95 {
        format!("{milliseconds:.1} ms")
    } else if milliseconds < 999.5 {
        format!("{milliseconds:.0} ms")
    } else {
        format!("{} s", (milliseconds / 10.0).round() / 100.0)
    }
}

pub fn duration(duration: std::time::Duration) -> String {
    time(duration.as_secs_f64() * 1000.0)
}

pub fn size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..super::KIB => (1, "B"),
        super::KIB..super::MIB => (super::KIB, "KiB"),
        super::MIB..super::GIB => (super::MIB, "MiB"),
        _ => (super::GIB, "GiB"),
    };
    format!("{} {name}", (bytes as f64 / unit as f64 * 10.0).round() / 10.0)
}

/// Reads `256MiB`, `256 MB`, `256m` or `256`, which all mean the same. The error is the remedy.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let number = lower.trim_end_matches(char::is_alphabetic);
    let unit = match &lower[number.len()..] {
        "b" => Some(1),
        "k" | "kb" | "kib" => Some(super::KIB),
        "" | "m" | "mb" | "mib" => Some(super::MIB),
        "g" | "gb" | "gib" => Some(super::GIB),
        _ => None,
    };
    match (number.trim().parse::<f64>(), unit) {
        (Ok(number), Some(unit)) if number * unit as f64 >= 1.0 => {
            Ok((number * unit as f64) as u64)
        }
        _ => Err(format!("`{text}` is not a size; write it like \"256MiB\" or \"1GiB\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_size_counts_mebibytes() {
        let sizes = ["256", "256m", "256 MB", "0.25GiB"].map(|size| parse_size(size).unwrap());
        assert_eq!(sizes, [256 << 20; 4]);
        assert!(["", "0", "-1", "1 ton"].iter().all(|size| parse_size(size).is_err()));
    }

    #[test]
    fn a_half_is_rounded_up_despite_binary_fractions() {
        assert_eq!([1.005, 2.675, 66.664].map(round_score), [1.01, 2.68, 66.66]);
    }

    #[test]
    fn a_number_keeps_its_whole_part_and_six_digits() {
        let shown = [0.0, 1200.0, 123456789.0, 14.0 / 3.0, -0.00012345678].map(number);
        assert_eq!(shown, ["0", "1200", "123456789", "4.66667", "-0.000123457"]);
    }

    #[test]
    fn a_glob_has_stars_and_braces_but_no_negation() {
        assert!(matches_glob("{crash,slow}_*.rs", "slow_1.rs") && matches_glob("!a*", "!ab"));
        assert!(!matches_glob("*.rs", "a/b.rs") && !matches_glob("!a*", "b"));
    }

    #[test]
    fn escapes_what_could_steer_a_terminal() {
        assert_eq!(escape(b"a\xff\0\x1b[2J\r\n\tb"), "a\\xff\\x00\\x1b[2J\\r\n\tb");
        assert_eq!(escape("八\u{202e}\u{9b}".as_bytes()), "八\\u{202e}\\u{9b}");
    }

    #[test]
    fn an_excerpt_ends_between_characters_and_says_that_it_was_cut() {
        assert_eq!(excerpt("八皇后".as_bytes(), 5, 5), "八\n… (cut)\n");
        assert_eq!(excerpt(b"1\n2\n3\n", 2, 99), "1\n2\n… (cut)\n");
        assert_eq!(excerpt(b"1\n2\n", 2, 99), "1\n2\n");
    }
}
