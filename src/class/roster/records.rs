//! Splits CSV text into rows. It reads one cell at a time, so empty cells and rows take no memory.

use csv_core::ReadFieldResult;

/// The most that a spreadsheet can hold.
const MAX_COLUMNS: usize = 16_384;

/// A row that holds something.
pub struct Record {
    pub line: u64,
    pub cells: Vec<String>,
}

/// What is wrong with a row, with the remedy.
pub struct RowFault {
    pub line: u64,
    pub words: String,
}

pub const OPEN_QUOTE: &str =
    "a quotation mark is left open, so one cell takes in several lines; close it";

pub struct Records<'a> {
    reader: csv_core::Reader,
    rest: &'a [u8],
    separator: u8,
    /// Empty cells at the end of a row are kept only up to this many columns.
    columns: usize,
    line: u64,
    is_after_return: bool,
    buffer: Vec<u8>,
}

impl<'a> Records<'a> {
    pub fn new(content: &'a str, separator: u8, columns: usize) -> Records<'a> {
        Records {
            reader: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            rest: content.as_bytes(),
            separator,
            columns,
            line: 1,
            is_after_return: false,
            // No cell is longer than the text, and pages that are never written cost nothing.
            buffer: vec![0; content.len() + 1],
        }
    }

    /// Moves past this many bytes, and returns them. A line may end in CR, LF or both.
    fn advance(&mut self, count: usize) -> &'a [u8] {
        let (passed, rest) = self.rest.split_at(count);
        for byte in passed {
            self.line += u64::from(*byte == b'\r' || *byte == b'\n' && !self.is_after_return);
            self.is_after_return = *byte == b'\r';
        }
        self.rest = rest;
        passed
    }

    fn skip_empty_rows(&mut self) {
        let mut row_start = 0;
        for (at, byte) in self.rest.iter().enumerate() {
            match *byte {
                b'\r' | b'\n' => row_start = at + 1,
                other if other == b' ' || other == self.separator => {}
                _ => {
                    self.advance(row_start);
                    return;
                }
            }
        }
        self.rest = &[];
    }

    /// The next cell, and whether it ends its row.
    fn cell(&mut self) -> Result<(String, bool), String> {
        let (result, read, written) = self.reader.read_field(self.rest, &mut self.buffer);
        let raw = self.advance(read);
        let (quoted, ends_row) = match result {
            ReadFieldResult::Field { record_end } => {
                (&raw[..raw.len().saturating_sub(1)], record_end)
            }
            _ => (raw, true),
        };
        let cell = String::from_utf8_lossy(&self.buffer[..written]).into_owned();
        if cell.contains(['\r', '\n']) && !is_closed(quoted) {
            return Err(OPEN_QUOTE.to_owned());
        }
        Ok((cell, ends_row))
    }

    fn row(&mut self) -> Result<Vec<String>, String> {
        let (mut cells, mut column) = (Vec::new(), 0);
        loop {
            let (cell, ends_row) = self.cell()?;
            if !cell.is_empty() || column < self.columns {
                if column >= MAX_COLUMNS {
                    return Err(format!(
                        "this row has over {MAX_COLUMNS} cells; is it the right file?"
                    ));
                }
                cells.resize(column, String::new());
                cells.push(cell);
            }
            if ends_row {
                return Ok(cells);
            }
            column += 1;
            if column >= self.columns {
                let empty = self.rest.iter().take_while(|byte| **byte == self.separator).count();
                self.advance(empty);
                column += empty;
            }
        }
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record, RowFault>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.skip_empty_rows();
            if self.rest.is_empty() {
                return None;
            }
            let line = self.line;
            match self.row() {
                Ok(cells) if cells.iter().all(|cell| cell.trim().is_empty()) => {}
                Ok(cells) => return Some(Ok(Record { line, cells })),
                Err(words) => return Some(Err(RowFault { line, words })),
            }
        }
    }
}

/// Whether a cell, as it is written, has a quotation mark at each end and only doubled ones inside.
fn is_closed(quoted: &[u8]) -> bool {
    let inner = quoted.trim_ascii().strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
    inner.is_some_and(|inner| inner.split(|byte| *byte != b'"').all(|run| run.len() % 2 == 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(content: &str, columns: usize) -> Result<Vec<String>, u64> {
        let show = |row: Record| format!("{}:{}", row.line, row.cells.join("|"));
        let rows = Records::new(content, b',', columns);
        rows.map(|row| row.map(show).map_err(|fault| fault.line)).collect()
    }

    #[test]
    fn empty_rows_and_empty_cells_past_the_headings_are_not_stored() {
        let content = "a,b,,,\r\n,,,\r\n\r\n\"\",\" \"\r,,c,\rd,";
        assert_eq!(rows(content, 2).unwrap(), ["1:a|b", "5:||c", "6:d|"]);
        assert_eq!(rows("a,,,b,,\nc,,,", 0).unwrap(), ["1:a|||b", "2:c"]);
    }

    #[test]
    fn a_cell_may_hold_lines_only_if_its_quotation_is_closed() {
        assert_eq!(rows("\"a\n\"\"b\"\"\",c\nd", 0).unwrap(), ["1:a\n\"b\"|c", "3:d"]);
        for open in ["h\na,\"b\nc,d\n", "h\na,\"b\nc,\"d\"\n", "h\ra,\"b\rc,\"d\r"] {
            assert_eq!(rows(open, 0), Err(2), "{open:?}");
        }
    }
}
