//! Writes each student's page, as a file and in a zip for the course site's bulk upload.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Seek, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cache::Key;
use crate::files;
use crate::model::Report;
use crate::model::class::{Adjustment, GradebookCell, Marks, Student};
use crate::report::html;

pub const FOLDER: &str = "feedback";
pub const ZIP: &str = "feedback.zip";

/// Returns the students who sent work, but whom the site's bulk upload cannot reach.
pub fn write(
    report: &Report,
    marks: &[Marks],
    earlier_students: &[Student],
    out: &Path,
) -> io::Result<Vec<String>> {
    let folder = out.join(FOLDER);
    let pages = page_names(marks.iter().map(|row| row.student));
    let is_for_a_site = marks.iter().any(|row| row.student.feedback_file.is_some());
    let mut zip = ZipWriter::new(tempfile::tempfile_in(out)?);
    let mut unreached = Vec::new();
    for (row, name) in marks.iter().zip(&pages) {
        let mut page = Vec::new();
        html::write_feedback(report, row, &mut page)?;
        // These are many, and `report.json` can give them again, so they do not wait for the disk.
        files::write_atomically(&folder.join(name), |out| out.write_all(&page))?;
        // After a run for one late file, the others' earlier pages on the site must stay.
        if is_for_a_site && !row.has_sent_anything() && !is_decided(row) {
            continue;
        }
        match row.student.feedback_file.as_ref().or((!is_for_a_site).then_some(name)) {
            Some(name) => {
                zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
                zip.write_all(&page)?;
            }
            None => unreached.extend(row.has_sent_anything().then(|| row.student.label())),
        }
    }
    let mut packed = zip.finish()?;
    packed.rewind()?;
    files::write_atomically(&out.join(ZIP), |out| files::copy(&mut packed, out).map(drop))?;
    let current: HashSet<String> = pages.iter().map(|name| name.to_lowercase()).collect();
    for name in page_names(earlier_students.iter()) {
        if !current.contains(&name.to_lowercase()) {
            let _ = fs::remove_file(folder.join(name));
        }
    }
    Ok(unreached)
}

/// Whether this run writes the student's mark, with a mark or a comment of the teacher's.
fn is_decided(row: &Marks) -> bool {
    let says_something = |one: &Adjustment| one.mark.is_some() || one.comment.is_some();
    matches!(row.gradebook_cell(), GradebookCell::Written(_))
        && row.student.adjustments.iter().any(says_something)
}

/// A file name for each student's page: the id, where that is safe and unlike any other.
fn page_names<'a>(students: impl Iterator<Item = &'a Student>) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &Student| {
        let is_safe = |character: char| character.is_alphanumeric() || "-_.@ ".contains(character);
        let safe: String =
            student.id.chars().take(50).map(|one| if is_safe(one) { one } else { '_' }).collect();
        let safe = safe.trim_start_matches(['.', '-', ' ']);
        if safe == student.id && taken.insert(safe.to_lowercase()) {
            return format!("{safe}.html");
        }
        format!("{safe}~{:.8}.html", Key::of(&student.id).to_string())
    };
    students.map(name).collect()
}
