//! Feedback as plain text: a student's marks with the teacher's comments, and what a case shows.

use super::view::{Evidence, StudentView};
use crate::model::class::{Marks, Step};
use crate::model::{Report, Side};

pub fn lines(report: &Report, marks: &Marks) -> Vec<String> {
    let step = |step: &Step| format!("{}: {}.", step.words, step.mark);
    let comments = |problem| marks.student.comments(problem).into_iter().map(str::to_owned);
    let (mut lines, mut shows_marks) = (Vec::new(), true);
    for cell in &marks.cells {
        let Some(result) = cell.result else { continue };
        let student = StudentView::of(report, result).with_mark(cell.mark);
        let view = student.view();
        let mut line = format!("{}: {}", view.title, view.outcome);
        if view.covers_only_samples {
            line += " on the samples.";
            shows_marks = false;
        } else {
            line.extend(view.score.map(|score| format!(", {score} of {}", view.max_score)));
            line += ".";
            line.extend(cell.steps.iter().map(|it| format!(" {}", step(it))));
        }
        lines.push(line);
        lines.extend(comments(Some(&result.problem)));
    }
    lines.extend(marks.steps.iter().filter(|_| shows_marks).map(step));
    lines.extend(comments(None));
    lines
}

/// A picture is left out.
pub fn evidence_as_text(evidence: &[Evidence]) -> String {
    let piece = |one: &Evidence| match one {
        Evidence::Text { title, text } => format!("\n{title}:\n{}\n", text.trim_end_matches('\n')),
        Evidence::Diff(diff, [first, second]) => {
            let lines = diff.lines.iter().map(|line| {
                let sign = match line.side {
                    Side::Both => ' ',
                    Side::Answer => '-',
                    Side::Output => '+',
                };
                format!("{:>4} {sign} {}\n", line.number, line.text)
            });
            let (line, column, lines) = (diff.line, diff.column, String::from_iter(lines));
            format!(
                "\nFirst difference at line {line}, column {column} (- {first}, + {second}):\n{lines}"
            )
        }
        Evidence::Picture(_) => String::new(),
    };
    evidence.iter().map(piece).collect()
}
