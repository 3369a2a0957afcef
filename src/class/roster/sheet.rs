//! Reads a CSV file as a spreadsheet or a course site saved it.

use std::io;
use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;

use super::records::{Record, Records, RowFault};
use crate::class::names::{letters_and_digits, lower};
use crate::files;
use crate::model::{Context, Error, MIB, Result, text};

const MAX_BYTES: u64 = 32 * MIB;
/// How far down the headings may lie, below a title.
const MAX_TITLE_ROWS: usize = 20;
/// A row or a cell takes far more memory than its bytes in the file, so their numbers are limited.
const MAX_ROWS: usize = 200_000;
const MAX_CELLS: usize = 4_000_000;

pub struct Sheet {
    pub name: String,
    /// The rows that hold anything, titles and headings too, with each cell as it was.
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
        Sheet::parse(name, &content, known)
    }

    pub fn parse(name: String, content: &str, known: &[&[&str]]) -> Result<Sheet> {
        let attempts = [b',', b';', b'\t'].map(|separator| {
            let start = Records::new(content, separator, 0).take(MAX_TITLE_ROWS);
            let rows: Vec<Vec<String>> = start.map_while(|row| Some(row.ok()?.cells)).collect();
            find_header(&rows, known).map(|(fit, at)| (fit, at, rows[at].len(), separator))
        });
        // `max_by_key` takes the last of equal items, so the comma is put last to win a tie.
        let best = attempts.into_iter().rev().flatten().max_by_key(|(fit, ..)| *fit);
        let (_, header, columns, separator) = best.unwrap_or(((0, 0), 0, 0, b','));
        let (mut rows, mut lines, mut cell_count) = (Vec::new(), Vec::new(), 0);
        for record in Records::new(content, separator, columns) {
            let Record { line, cells } = record.map_err(|RowFault { line, words }| {
                Error::Usage(format!("{name}, line {line}: {words}"))
            })?;
            cell_count += cells.len();
            if rows.len() == MAX_ROWS || cell_count > MAX_CELLS {
                return Err(Error::Usage(format!(
                    "{name}, line {line}: a sheet may have {MAX_ROWS} rows and {MAX_CELLS} cells; \
                     delete those that gavel does not need"
                )));
            }
            rows.push(cells);
            lines.push(line);
        }
        if rows.is_empty() {
            return Err(Error::Usage(format!("{name} is empty; it needs a row of headings")));
        }
        Ok(Sheet { name, rows, separator: separator.into(), header, lines })
    }

    pub fn headings(&self) -> &[String] {
        &self.rows[self.header]
    }

    /// The column under the first of these headings that the sheet has. They are written as letters
    /// and digits only.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let own: Vec<String> = self.headings().iter().map(|heading| as_heading(heading)).collect();
        headings.iter().find_map(|wanted| own.iter().position(|own| own == wanted))
    }

    /// The indices of the rows below the headings.
    pub fn body(&self) -> Range<usize> {
        self.header + 1..self.rows.len()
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

/// A cell as it is compared with known headings. With the wrong separator, a cell is a whole line,
/// which may be very long.
fn as_heading(cell: &str) -> String {
    const MAX_HEADING_BYTES: usize = 200;
    if cell.len() > MAX_HEADING_BYTES { String::new() } else { letters_and_digits(cell) }
}

fn width(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The row with the most known headings, or else the first of the widest; and how well it fits.
fn find_header(rows: &[Vec<String>], known: &[&[&str]]) -> Option<((usize, usize), usize)> {
    let is_known = |cell: &&String| {
        let heading = as_heading(cell);
        known.iter().any(|set| set.contains(&heading.as_str()))
    };
    let fit = |row: &[String]| (row.iter().filter(is_known).count(), width(row));
    let fits = rows.iter().map(|row| fit(row)).zip(0..);
    fits.reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// Reads `7.5`, `7,5` or `7.5E+00`. A negative number is not read.
pub fn number(cell: &str) -> Option<f64> {
    let cell = lower(cell.trim());
    let is_plain = cell.starts_with(|first: char| first.is_ascii_digit() || ".,+".contains(first));
    cell.replace(',', ".").parse().ok().filter(|number: &f64| is_plain && number.is_finite())
}
