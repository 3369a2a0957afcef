//! Writes the sheets of marks: gavel's own, and the teacher's with one column filled in.

use std::collections::HashSet;
use std::io;

use super::comment;
use crate::class::roster::sheet;
use crate::model::class::{ClassInfo, Gradebook, GradebookCell, Marks, UploadShape};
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

/// The teacher's whole sheet with the marks filled in.
pub(super) fn gradebook(
    report: &Report,
    class: &ClassInfo,
    gradebook: &Gradebook,
    marks: &[Marks],
) -> Result<Vec<u8>> {
    for_course_site(filled_in(report, class, gradebook, marks)?, gradebook)
}

/// Only the marks of this run. A site takes every cell that it is sent as a change, even an empty
/// one, so other columns and the students who get no mark are left out.
pub(super) fn upload(
    report: &Report,
    class: &ClassInfo,
    gradebook: &Gradebook,
    shape: &UploadShape,
    marks: &[Marks],
) -> Result<Vec<u8>> {
    let is_unmarked = |row: &&Marks| !matches!(row.gradebook_cell(), GradebookCell::Written(_));
    let mut left_out: HashSet<usize> =
        marks.iter().filter(is_unmarked).filter_map(|row| row.student.row).collect();
    left_out.extend(&shape.other_rows);
    let narrowed = |(_, row): (usize, Vec<String>)| -> Vec<String> {
        shape.columns.iter().map(|at| row.get(*at).cloned().unwrap_or_default()).collect()
    };
    let rows = filled_in(report, class, gradebook, marks)?.into_iter().enumerate();
    let rows = rows.skip(shape.header).filter(|(at, _)| !left_out.contains(at)).map(narrowed);
    let rows = rows.filter(|row| row.iter().any(|cell| !cell.is_empty()));
    for_course_site(rows.collect(), gradebook)
}

fn damaged() -> Error {
    Error::Usage("the gradebook in this run is damaged; grade it again".to_owned())
}

fn filled_in(
    report: &Report,
    class: &ClassInfo,
    gradebook: &Gradebook,
    marks: &[Marks],
) -> Result<Vec<Vec<String>>> {
    let (mut rows, column) = (gradebook.rows.clone(), gradebook.column);
    let last = column.max(gradebook.comment_column.unwrap_or(0));
    if rows.iter().all(|row| row.len() <= last) {
        return Err(damaged());
    }
    for marks in marks {
        let (Some(row), GradebookCell::Written(total)) =
            (marks.student.row, marks.gradebook_cell())
        else {
            continue;
        };
        let row = rows.get_mut(row).ok_or_else(damaged)?;
        row.resize(row.len().max(last + 1), String::new());
        let mark = class.scale(total, report).to_string();
        row[column] = if gradebook.decimal_comma { mark.replace('.', ",") } else { mark };
        if let Some(at) = gradebook.comment_column {
            row[at] = comment::for_worksheet(report, marks, &row[at]);
        }
    }
    Ok(rows)
}

fn for_course_site(rows: Vec<Vec<String>>, gradebook: &Gradebook) -> Result<Vec<u8>> {
    // Canvas compares its first heading letter for letter, and would take a BOM for part of it.
    // Brightspace may do the same.
    let first = rows.first().and_then(|row| row.first());
    let must_start_bare = first.is_some_and(|heading| heading == "LastName")
        || rows.first().and_then(|row| row.last()).is_some_and(|it| it == "End-of-Line Indicator");
    let mut content = to_csv(rows, gradebook.separator).map_err(|_| damaged())?;
    Ok(if must_start_bare { content.split_off(BOM.len()) } else { content })
}

/// The filled cells of the teacher's sheet that get another mark, as student, before and after.
pub(super) fn replaced(report: &Report, class: &ClassInfo, marks: &[Marks]) -> Vec<[String; 3]> {
    let change = |row: &Marks| {
        let GradebookCell::Written(total) = row.gradebook_cell() else { return None };
        let (before, after) = (row.earlier_mark?, class.scale(total, report));
        (sheet::number(before) != Some(after))
            .then(|| [row.student.label(), before.to_owned(), after.to_string()])
    };
    marks.iter().filter_map(change).collect()
}

/// Every file that was not graded, with the reason.
pub(super) fn unplaced(class: &ClassInfo) -> io::Result<Vec<u8>> {
    let rows = class.unplaced.iter().map(|file| {
        [&file.file, file.student.as_deref().unwrap_or(""), &file.reason].map(safe_cell).to_vec()
    });
    let headings = ["file", "student", "reason"].map(str::to_owned).to_vec();
    to_csv(std::iter::once(headings).chain(rows), ',')
}
