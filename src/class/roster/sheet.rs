//! Reads a CSV file as a spreadsheet or a course site saved it.

use std::io;
use std::path::Path;

use encoding_rs::Encoding;

use crate::class::names::letters_and_digits;
use crate::files;
use crate::model::{Context, Error, MIB, Result, text};

const MAX_BYTES: u64 = 32 * MIB;
/// How far down the headings may lie, below a title.
const MAX_TITLE_ROWS: usize = 20;

pub struct Sheet {
    pub name: String,
    /// Every cell as it was, titles and headings too.
    pub rows: Vec<Vec<String>>,
    pub separator: char,
    /// The index of the row of headings.
    pub header: usize,
    lines: Vec<u64>,
}

impl Sheet {
    /// Reads a sheet. The `known` headings, as letters and digits only, identify the row of
    /// headings and the separator.
    pub fn read(path: &Path, encoding: &'static Encoding, known: &[&[&str]]) -> Result<Sheet> {
        let name = text::one_line(&path.to_string_lossy());
        let content = decode(path, &name, encoding)?;
        let attempts = [b',', b';', b'\t'].map(|separator| {
            let start = records(&content, separator).take(MAX_TITLE_ROWS + 30);
            let rows: Vec<Vec<String>> = start.map(|(_, row)| row).collect();
            (find_header(&rows, known), separator)
        });
        // `max_by_key` takes the last of equal items, so the comma is put last to win a tie.
        let best = attempts.into_iter().rev().filter_map(|(found, by)| Some((found?, by)));
        let Some(((_, header), separator)) = best.max_by_key(|((fit, _), _)| *fit) else {
            return Err(Error::Usage(format!("{name} is empty; it needs a row of headings")));
        };
        let (lines, rows) = records(&content, separator).unzip();
        Ok(Sheet { name, rows, separator: separator.into(), header, lines })
    }

    pub fn headings(&self) -> &[String] {
        &self.rows[self.header]
    }

    /// The column under the first of these headings that the sheet has. They are written as letters
    /// and digits only.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let own: Vec<String> =
            self.headings().iter().map(|heading| letters_and_digits(heading)).collect();
        headings.iter().find_map(|wanted| own.iter().position(|own| own == wanted))
    }

    /// The indices of the rows below the headings that hold anything.
    pub fn body(&self) -> impl Iterator<Item = usize> {
        (self.header + 1..self.rows.len()).filter(|row| width(&self.rows[*row]) > 0)
    }

    pub fn cell(&self, row: usize, column: Option<usize>) -> &str {
        column.and_then(|column| self.rows[row].get(column)).map_or("", |cell| cell.trim())
    }

    pub fn line(&self, row: usize) -> u64 {
        self.lines[row]
    }

    pub fn error(&self, row: usize, words: impl std::fmt::Display) -> Error {
        Error::Usage(format!("{}, line {}: {words}", self.name, self.line(row)))
    }
}

fn decode(path: &Path, name: &str, encoding: &'static Encoding) -> Result<String> {
    let bytes = match path.canonicalize().and_then(|path| files::read_regular(&path, MAX_BYTES)) {
        Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
            let most = text::size(MAX_BYTES);
            return Err(Error::Usage(format!(
                "{name} is larger than {most}; is it the right file?"
            )));
        }
        other => other.or_usage(format_args!("cannot read {name}"))?,
    };
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Error::Usage(format!(
            "{name} is a workbook, not text; open it and save it as CSV (in Excel, \"CSV UTF-8\")"
        )));
    }
    let (content, used, is_damaged) = encoding.decode(&bytes);
    if is_damaged || content.contains('\0') {
        let lines = content.lines().take_while(|line| !line.contains(['\u{fffd}', '\0']));
        return Err(Error::Usage(format!(
            "{name}, line {}: this is not {}; save it as \"CSV UTF-8\", or name its encoding, \
             as in `--encoding gb18030` or `--encoding windows-1252`",
            lines.count() + 1,
            used.name()
        )));
    }
    Ok(content.into_owned())
}

/// Each row with the number of its line.
fn records(content: &str, separator: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let (mut counted, mut line) = (0, 1);
    // Text in memory, with rows of any length, gives the reader nothing to fail on.
    builder.from_reader(content.as_bytes()).into_records().flatten().map(move |record| {
        // The reader's own position is that of the empty lines before a row.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = content.len() - content[start..].trim_start_matches(['\r', '\n']).len();
        line += content[counted..start].matches('\n').count() as u64;
        counted = start;
        (line, record.iter().map(str::to_owned).collect())
    })
}

fn width(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The row with the most known headings, or else the first of the widest; and how well it fits.
fn find_header(rows: &[Vec<String>], known: &[&[&str]]) -> Option<((usize, usize), usize)> {
    let is_known =
        |cell: &&String| known.iter().any(|set| set.contains(&letters_and_digits(cell).as_str()));
    let fit = |row: &[String]| (row.iter().filter(is_known).count(), width(row));
    let fits = rows.iter().take(MAX_TITLE_ROWS).map(|row| fit(row)).zip(0..rows.len());
    fits.filter(|((_, width), _)| *width > 0)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// Reads `7.5` or `7,5`.
pub fn number(cell: &str) -> Option<f64> {
    let is_plain = cell.trim().chars().all(|part| part.is_ascii_digit() || ".,".contains(part));
    cell.trim().replace(',', ".").parse().ok().filter(|number: &f64| is_plain && number.is_finite())
}
