//! Writes the sheet and the page that say which sources are alike.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use super::sheets;
use crate::class::similarity::compare;
use crate::files;
use crate::model::class::ClassInfo;
use crate::model::similarity::Pair;
use crate::model::{Context, Report, Result};
use crate::report::csv::safe_cell;
use crate::report::similarity::write_page;

/// Returns a few words for the terminal, or `None` if there is no pair and so no page.
pub(super) fn write(report: &Report, class: &ClassInfo, out: &Path) -> Result<Option<String>> {
    let started = Instant::now();
    let problems = compare(report, class);
    let mut pairs: Vec<&Pair> = problems.iter().flat_map(|problem| &problem.pairs).collect();
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));

    // `report.json` can give these again, so they do not wait for the disk.
    let write = |path: &Path, content: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        files::write_atomically(path, content)
            .or_judge(format_args!("cannot write {}", path.display()))
    };
    write(&out.join("similarity.csv"), &|out| out.write_all(&sheet(&pairs)?))?;
    let page = out.join("similarity.html");
    if pairs.is_empty() {
        let _ = fs::remove_file(page);
    } else {
        write(&page, &|out| write_page(&problems, out))?;
    }
    // The speed benchmark reads this line.
    log::debug!("similarity took {:.6} s", started.elapsed().as_secs_f64());
    Ok(pairs.first().map(|closest| format!("closest pair {}%", closest.percent())))
}

fn sheet(pairs: &[&Pair]) -> io::Result<Vec<u8>> {
    let rows = pairs.iter().map(|Pair { works: [a, b], similarity }| {
        let mut row =
            [&a.result.problem, &a.student.id, &b.student.id].map(|it| safe_cell(it)).to_vec();
        row.push(format!("{similarity:.4}"));
        row
    });
    let headings = ["problem", "student_a", "student_b", "similarity"].map(str::to_owned).to_vec();
    sheets::to_csv(std::iter::once(headings).chain(rows), ',')
}
