//! Lists a class's held marks, each with the lines of `--adjust` that would release it.

use super::csv::safe_cell;
use super::style::safe_line;
use crate::model::class::{Choices, Marks};
use crate::model::text;

pub const HEADINGS: &str = "student,problem,mark,late_factor,file,reason";
const MAX_FILES: usize = 5;

pub struct HeldMark {
    /// The student, and the problem unless the hold is for all of them.
    pub subject: String,
    /// The problem's id, unless the hold is for all of them.
    pub problem: Option<String>,
    pub reason: String,
    /// Those that name a file come first. The last sets a mark, and so fits every hold.
    pub lines: Vec<String>,
}

pub fn list(marks: &[Marks]) -> Vec<HeldMark> {
    marks.iter().flat_map(of_student).collect()
}

pub fn of_student(marks: &Marks) -> Vec<HeldMark> {
    let (id, label) = (marks.student.id.as_str(), marks.student.label());
    let held_mark = |problem: &str, reason: &str, lines: Vec<String>| HeldMark {
        subject: match problem {
            "" => label.clone(),
            problem => format!("{label}, {}", text::one_line(problem)),
        },
        problem: (!problem.is_empty()).then(|| problem.to_owned()),
        reason: text::one_line(reason),
        lines,
    };
    // A factor for the total would also lower a problem that came on time.
    let is_all_late = marks.cells.iter().all(|cell| match &cell.hold {
        Some(hold) => matches!(hold.choices, Choices::LateFactor),
        None => cell.mark == Some(0.0),
    });
    let mut held = Vec::new();
    for cell in &marks.cells {
        let (Some(hold), Some(result)) = (&cell.hold, cell.result) else { continue };
        let (problem, files, mark, why) = match &hold.choices {
            Choices::Programs(files) => {
                (&*result.problem, files.clone(), result.score.unwrap_or(0.0), "Marked by hand")
            }
            Choices::LateFactor if is_all_late && !held.is_empty() => continue,
            Choices::LateFactor => {
                let problem = if is_all_late { "" } else { &result.problem };
                let reason = format!("{}; give the share of the score to keep", hold.reason);
                let lines = vec![line([id, problem, "", "100%", "", "Lateness decided by hand"])];
                held.push(held_mark(problem, &reason, lines));
                continue;
            }
            Choices::Uploads(_) if !held.is_empty() => continue,
            Choices::Uploads(files) => {
                let decided = marks.cells.iter().filter_map(|cell| cell.mark);
                let so_far = decided.fold(0.0, |sum, mark| sum + mark);
                ("", files.iter().map(String::as_str).collect(), so_far, "Sent nothing")
            }
        };
        let usable = files.into_iter().filter_map(|file| line_for_file(id, problem, file));
        let mut lines: Vec<String> = usable.take(MAX_FILES).collect();
        lines.push(line([id, problem, &mark.to_string(), "", "", why]));
        held.push(held_mark(problem, &hold.reason, lines));
    }
    held
}

/// The line that gives a file to a student. `problem` may be empty.
pub fn line_for_file(student: &str, problem: &str, file: &str) -> Option<String> {
    can_be_pasted(file).then(|| line([student, problem, "", "", file, "This is their work"]))
}

/// A path that must be escaped before it is shown would no longer name its file.
fn can_be_pasted(file: &str) -> bool {
    let shown = safe_line(&safe_cell(file));
    shown.strip_prefix('\'').unwrap_or(&shown) == file
        && !file.contains('\\')
        && file == file.trim()
}

fn line(cells: [&str; 6]) -> String {
    let cell = |cell: &str| {
        // A CI log takes a line that starts with `::` for a command.
        let guard = if cell.trim_start().starts_with("::") { "'" } else { "" };
        let cell = format!("{guard}{}", safe_cell(cell));
        if cell.contains([',', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
    };
    cells.map(cell).join(",")
}
