//! Writes the sheets of marks: gavel's own, and the teacher's with one column filled in.

use std::io;

use crate::model::class::{ClassInfo, Gradebook, Marks};
use crate::model::{Error, Report, Result};
use crate::report::csv::safe_cell;

/// Without it, Excel reads UTF-8 as the local code page.
const BOM: &str = "\u{feff}";

pub(super) fn to_csv(
    rows: impl IntoIterator<Item = Vec<String>>,
    separator: char,
) -> io::Result<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    builder.flexible(true).terminator(csv::Terminator::CRLF);
    builder.delimiter(u8::try_from(separator).unwrap_or(b','));
    let mut writer = builder.from_writer(BOM.as_bytes().to_vec());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    writer.into_inner().map_err(|cause| cause.into_error())
}

pub(super) fn figure(mark: Option<f64>) -> String {
    mark.map_or(String::new(), |mark| mark.to_string())
}

pub(super) fn grades(report: &Report, class: &ClassInfo, marks: &[Marks]) -> io::Result<Vec<u8>> {
    let mut headings = vec!["student".to_owned(), "name".to_owned()];
    headings.extend(report.problems.iter().map(|problem| safe_cell(&problem.id)));
    headings.push("total".to_owned());
    headings.extend(class.out_of.map(|_| "scaled".to_owned()));
    headings.extend(["late".to_owned(), "notes".to_owned()]);
    let row = |marks: &Marks| {
        let student = marks.student;
        let mut row = vec![safe_cell(&student.id), safe_cell(&student.name)];
        row.extend(marks.cells.iter().map(|cell| figure(cell.mark)));
        row.push(figure(marks.total));
        row.extend(class.out_of.map(|_| figure(marks.total.map(|sum| class.scale(sum, report)))));
        row.push(safe_cell(student.late.as_deref().unwrap_or("")));
        row.push(safe_cell(&marks.notes().join(" | ")));
        row
    };
    to_csv(std::iter::once(headings).chain(marks.iter().map(row)), ',')
}

/// The teacher's sheet with the marks filled in. The cell of a student with no total, or an excused
/// one, is not changed.
pub(super) fn filled_in(
    report: &Report,
    class: &ClassInfo,
    gradebook: &Gradebook,
    marks: &[Marks],
) -> Result<Vec<u8>> {
    let (mut rows, column) = (gradebook.rows.clone(), gradebook.column);
    let damaged =
        || Error::Usage("the gradebook in this run is damaged; grade it again".to_owned());
    if rows.iter().all(|row| row.len() <= column) {
        return Err(damaged());
    }
    for marks in marks {
        let (Some(row), Some(total)) = (marks.student.row, marks.total) else { continue };
        let row = rows.get_mut(row).ok_or_else(damaged)?;
        row.resize(row.len().max(column + 1), String::new());
        if !["EX", "N/A"].contains(&row[column].trim().to_uppercase().as_str()) {
            let mark = class.scale(total, report).to_string();
            row[column] = if gradebook.decimal_comma { mark.replace('.', ",") } else { mark };
        }
    }
    // Canvas compares this one heading letter for letter, and would take a BOM for part of it.
    let must_start_bare = rows[0].first().is_some_and(|heading| heading == "LastName");
    let mut content = to_csv(rows, gradebook.separator).map_err(|_| damaged())?;
    Ok(if must_start_bare { content.split_off(BOM.len()) } else { content })
}

/// Every file that was not graded, with the reason.
pub(super) fn unplaced(class: &ClassInfo) -> io::Result<Vec<u8>> {
    let rows = class.unplaced.iter().map(|file| {
        [&file.file, file.student.as_deref().unwrap_or(""), &file.reason].map(safe_cell).to_vec()
    });
    let headings = ["file", "student", "reason"].map(str::to_owned).to_vec();
    to_csv(std::iter::once(headings).chain(rows), ',')
}
