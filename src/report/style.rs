//! The terminal's colours, and the frame around quoted text.
//!
//! Styles are always written. The stream strips them when it is no terminal, or under `NO_COLOR`.

use anstyle::{AnsiColor, Style};

use crate::model::{Verdict, text};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

pub fn verdict_style(verdict: Option<Verdict>) -> Style {
    match verdict {
        Some(Verdict::Ac) => GOOD.bold(),
        Some(Verdict::Pa) => WARN.bold(),
        Some(Verdict::Je) => AnsiColor::Magenta.on_default().bold(),
        Some(Verdict::Skip) | None => DIM,
        Some(_) => BAD.bold(),
    }
}

/// Escapes untrusted text as one line. CI services treat `##[` and `##vso[` as commands anywhere in
/// a line.
pub fn safe_line(line: &str) -> String {
    text::escape(line.as_bytes())
        .replace('\n', "\\n")
        .replace("##[", "##\\[")
        .replace("##vso[", "##vso\\[")
}

/// A titled quotation. The bar keeps each line from being read as a `::command::` in a CI log.
pub fn block(title: &str, quoted: &str) -> String {
    let mut block = format!("  {BOLD}{title}{BOLD:#}\n");
    if quoted.is_empty() {
        block += &format!("  {DIM}│ (empty){DIM:#}\n");
    }
    for line in quoted.lines() {
        block += &format!("  {DIM}│{DIM:#} {}\n", safe_line(line));
    }
    block
}
