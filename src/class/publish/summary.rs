//! A class run in a few lines, for the terminal.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::history::MarkChange;
use super::sheets;
use super::write::Published;
use crate::model::class::{self, ClassInfo, GradebookCell, Marks};
use crate::model::{Report, Shard, Status, text};
use crate::report::{BAD, BOLD, DIM, GOOD, WARN, held, safe_line, verdict_counts};

/// The lines shown of each list. The files in `--out` have the rest.
const MAX_LISTED: usize = 15;
const MAX_MOVED: usize = 100;

pub fn plan(students: usize, submissions: usize, pending: usize) -> String {
    let (students, all) =
        (text::count(students, "student"), text::count(submissions, "submission"));
    match submissions - pending {
        0 => format!("{students}, {all} to grade\n"),
        kept => format!("{students}, {all}: {kept} kept from before, {pending} to grade\n"),
    }
}

pub fn shard(path: &Path, out: &Path, shard: &Shard) -> String {
    let [path, out] = [path, out].map(|path| safe_line(&path.to_string_lossy()));
    let (folder, count) = (out.trim_end_matches('/'), shard.count);
    format!(
        "Wrote {path}. When all {count} are done:\n  gavel report {folder}/shard-*-of-{count}.json --out {out}\n"
    )
}

pub fn whole(report: &Report, class: &ClassInfo, published: &Published, out: &Path) -> String {
    let marks = class.marks(report);
    let place = |name: &str| safe_line(&out.join(name).to_string_lossy());
    let mut text = format!("\n{}", problems(report));

    text += &held_marks(&marks, &place("report.html"));
    let doubtful = marks.iter().filter(|row| row.has_doubtful_files() && !row.is_held());
    let doubtful =
        doubtful.map(|row| format!("{}: {}", row.student.label(), doubts(row).join("; ")));
    text += &list(
        &format!("{}Needs a look", WARN.bold()),
        doubtful.collect(),
        MAX_LISTED,
        &place("grades.csv"),
    );
    let ownerless_files =
        class.ownerless_files().map(|file| format!("{}: {}", file.file, file.reason));
    let heading = format!("{}Given to no student (name the owner with --adjust)", BAD.bold());
    text += &list(&heading, ownerless_files.collect(), MAX_LISTED, &place("unmatched.csv"));

    if let count @ 1.. = marks.iter().map(|row| row.passes_only_samples().len()).sum() {
        let page = place("report.html");
        text += &format!("\n{BOLD}Passes only the samples{BOLD:#}: {count}, listed in {page}\n");
    }

    let replaced = sheets::replaced(report, class, &marks).into_iter();
    let replaced =
        replaced.map(|[student, before, after]| format!("{student}: {before} → {after}"));
    // No file lists these, so the list is never cut.
    let heading = format!("{}Marks in the gradebook that are replaced", WARN.bold());
    text += &list(&heading, replaced.collect(), usize::MAX, "");
    let kept = marks.iter().filter_map(|row| match row.gradebook_cell() {
        GradebookCell::Kept(mark) => Some(format!("{}: {mark}", row.student.label())),
        _ => None,
    });
    let heading = format!("{BOLD}Sent nothing, so the mark in the gradebook stays");
    text += &list(&heading, kept.collect(), MAX_LISTED, &place("grades.csv"));

    let history = published.history.as_ref().map(|folder| safe_line(&folder.to_string_lossy()));
    match published.changes.as_deref() {
        Some([]) => text += "\nNo mark moved since the last run.\n",
        Some(changes) => {
            let rest_in = history
                .as_ref()
                .map_or(place("grades.csv"), |folder| format!("{folder}/changes.csv"));
            text += &list(&format!("{BOLD}Marks that moved"), moved(changes), MAX_MOVED, &rest_in);
        }
        None => {}
    }

    text += &format!("\n{}\n", headline(report, &marks));
    let written = [
        Some(("marks", place("grades.csv"))),
        class.gradebook.as_ref().map(|gradebook| match gradebook.upload {
            Some(_) => ("to upload", place("upload.csv")),
            None => ("to upload", place("gradebook.csv")),
        }),
        Some(("your page", place("report.html"))),
        Some(("feedback", format!("{}, and {}", place("feedback.zip"), place("feedback/")))),
        (published.similarity.as_ref())
            .map(|found| ("similarity", format!("{} ({found})", place("similarity.html")))),
        (!class.unplaced.is_empty()).then(|| ("not graded", place("unmatched.csv"))),
        history.map(|folder| ("earlier marks", folder)),
    ];
    text.extend(
        written
            .into_iter()
            .flatten()
            .map(|(what, path)| format!("  {DIM}{what:<13}{DIM:#} {path}\n")),
    );
    text
}

/// A line for each problem, with how many got each verdict.
fn problems(report: &Report) -> String {
    let widest = report.problems.iter().map(|problem| problem.id.width()).max().unwrap_or(0);
    let line = |id: &String| {
        let counts = verdict_counts(report.results.iter().filter(|result| result.problem == *id));
        let padding = " ".repeat(widest - id.width());
        format!("{BOLD}{}{BOLD:#}{padding}  {counts}\n", safe_line(id))
    };
    report.problems.iter().map(|problem| line(&problem.id)).collect()
}

/// Each held mark with its reason, and the lines that would release it.
fn held_marks(marks: &[Marks], rest_in: &str) -> String {
    let held = held::list(marks);
    if held.is_empty() {
        return String::new();
    }
    let mut text = format!(
        "\n{}Needs a look, so the mark is held{BOLD:#}: {}\n  \
         {DIM}Paste the lines that are right into your --adjust sheet, and change a mark if needed.\n  \
         The sheet's first line is {}{DIM:#}\n",
        WARN.bold(),
        held.len(),
        held::HEADINGS
    );
    for one in held.iter().take(MAX_LISTED) {
        let (subject, reason) = (safe_line(&one.subject), safe_line(&one.reason));
        text += &format!("  {DIM}·{DIM:#} {subject}: {reason}\n");
        for line in &one.lines {
            // A space before a quotation mark would change how the pasted line is read.
            let indent = if line.starts_with('"') { "" } else { "      " };
            text += &format!("{indent}{}\n", safe_line(line));
        }
    }
    if held.len() > MAX_LISTED {
        text += &format!("  {DIM}… and {} more, in {rest_in}{DIM:#}\n", held.len() - MAX_LISTED);
    }
    text
}

fn doubts(row: &Marks) -> Vec<String> {
    let results = row.cells.iter().filter_map(|cell| cell.result);
    let refused = results.filter(|result| result.status == Status::Refused);
    let mut doubts: Vec<String> = refused.map(|result| result.message.clone()).collect();
    doubts.dedup();
    for file in row.unplaced.iter().filter(|file| file.needs_a_look) {
        if !doubts.iter().any(|doubt| doubt.contains(&file.reason)) {
            doubts.push(format!("{}: {}", file.file, file.reason));
        }
    }
    doubts.truncate(3);
    doubts
}

/// A line for each student.
fn moved(changes: &[MarkChange]) -> Vec<String> {
    let show = |mark: Option<f64>| mark.map_or("none".to_owned(), |mark| mark.to_string());
    let line = |own: &[MarkChange]| {
        let steps = own
            .iter()
            .map(|one| format!("{} {} → {}", one.column, show(one.before), show(one.after)));
        format!("{}: {}", own[0].student, Vec::from_iter(steps).join(", "))
    };
    changes.chunk_by(|a, b| a.student == b.student).map(line).collect()
}

/// Each line starts with a bullet, so that no name is read as a `::command::` in a CI log.
fn list(styled_heading: &str, lines: Vec<String>, most: usize, rest_in: &str) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{styled_heading}{BOLD:#}: {}\n", lines.len());
    text.extend(
        lines.iter().take(most).map(|line| format!("  {DIM}·{DIM:#} {}\n", safe_line(line))),
    );
    if lines.len() > most {
        text += &format!("  {DIM}… and {} more, in {rest_in}{DIM:#}\n", lines.len() - most);
    }
    text
}

fn headline(report: &Report, marks: &[Marks]) -> String {
    let students = text::count(marks.len(), "student");
    let held = marks.iter().filter(|row| row.is_held()).count();
    let unjudged = marks.iter().filter(|row| row.total.is_none() && !row.is_held()).count();
    let (style, mut words) = match (unjudged, held) {
        (0, 0) => (GOOD, format!("✓ {students} marked")),
        (0, _) => (WARN, format!("! {} of {students} marked", marks.len() - held)),
        _ => (BAD, format!("✗ {unjudged} of {students} left without a total by a judge error")),
    };
    if held > 0 {
        words += &format!(", {held} held");
    }
    words = format!("{style}{words}{style:#}", style = style.bold());
    let totals: Vec<f64> =
        marks.iter().filter(|row| row.has_sent_anything()).filter_map(|row| row.total).collect();
    if !totals.is_empty() {
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        words += &format!("; mean {mean:.1} of {}", class::points(report));
        if totals.len() < marks.len() {
            words += &format!(" among the {} who sent work and got a total", totals.len());
        }
    }
    match marks.iter().filter(|row| !row.has_sent_anything() && !row.is_held()).count() {
        0 => words,
        absent => format!("{words}; {absent} sent nothing"),
    }
}
