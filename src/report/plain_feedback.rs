//! A student's marks and the teacher's comments, in a few lines of plain text.

use super::view::StudentView;
use crate::model::Report;
use crate::model::class::{Marks, Step};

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
