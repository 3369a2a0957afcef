//! The differences between the marks of this run and those of the run before it.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::sheets::{figure, to_csv};
use crate::files;
use crate::model::Report;
use crate::model::class::Marks;
use crate::report::csv::safe_cell;

/// A mark that differs from the last run's. `None` is no mark.
pub struct MarkChange {
    pub student: String,
    /// A problem's id, or `total`.
    pub column: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

pub fn changes(earlier: &Report, report: &Report, marks: &[Marks]) -> Vec<MarkChange> {
    let old_marks = earlier.class.as_ref().map(|class| class.marks(earlier)).unwrap_or_default();
    let columns = |report: &Report, marks: &Marks| -> Vec<(String, Option<f64>)> {
        let cells = report.problems.iter().zip(&marks.cells);
        let cells = cells.map(|(problem, cell)| (problem.id.clone(), cell.mark));
        cells.chain([("total".to_owned(), marks.total)]).collect()
    };
    let mut old: HashMap<&str, &Marks> =
        old_marks.iter().map(|row| (&*row.student.id, row)).collect();
    let mut changes = Vec::new();
    for row in marks {
        let before = old.remove(&*row.student.id).map_or(Vec::new(), |old| columns(earlier, old));
        for (column, after) in columns(report, row) {
            let before =
                before.iter().find(|(name, _)| *name == column).and_then(|(_, mark)| *mark);
            if before != after {
                changes.push(MarkChange { student: row.student.label(), column, before, after });
            }
        }
    }
    let gone = old_marks.iter().filter(|row| old.contains_key(&*row.student.id));
    changes.extend(gone.map(|row| MarkChange {
        student: row.student.label(),
        column: "total".to_owned(),
        before: row.total,
        after: None,
    }));
    changes
}

/// Copies these files of `out` to a new folder in its `history/`, with the list of what moved.
pub fn save(out: &Path, names: &[&str], changes: &[MarkChange]) -> io::Result<PathBuf> {
    let history = out.join("history");
    fs::create_dir_all(&history)?;
    let numbers = files::entries(&history)?
        .into_iter()
        .filter_map(|path| files::name_of(&path).parse::<u32>().ok());
    let folder = history.join((u64::from(numbers.max().unwrap_or(0)) + 1).to_string());
    fs::create_dir(&folder)?;
    for name in names.iter().filter(|name| out.join(name).is_file()) {
        let mut old = fs::File::open(out.join(name))?;
        files::write_durably(&folder.join(name), |copy| files::copy(&mut old, copy).map(drop))?;
    }
    let rows = changes.iter().map(|one| {
        vec![safe_cell(&one.student), safe_cell(&one.column), figure(one.before), figure(one.after)]
    });
    let headings = ["student", "column", "before", "after"].map(str::to_owned).to_vec();
    let sheet = to_csv(std::iter::once(headings).chain(rows), ',')?;
    files::write_durably(&folder.join("changes.csv"), |out| out.write_all(&sheet))?;
    files::sync_folder(&history)?;
    files::sync_folder(out)?;
    Ok(folder)
}
