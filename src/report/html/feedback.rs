//! The page for one student. Their results reach it only as `StudentView`s.

use askama::Template;

use super::hand_in::{self, HandIn};
use super::make_up::MakeUp;
use super::panel::Panel;
use super::title::{self, Title};
use super::{Reader, STYLE};
use crate::model::class::{self, Choices, GradebookCell, MarkCell, Marks};
use crate::model::{Report, Reveal, text};
use crate::report::view::{HELD_MESSAGE, StudentView};

const LATE_HOLD_MESSAGE: &str = "There is no mark yet, because the grader cannot tell when your \
    work came in, and lateness may change the mark. Your teacher will decide.";

#[derive(Template)]
#[template(path = "feedback.html")]
pub struct FeedbackPage<'a> {
    report: &'a Report,
    marks: &'a Marks<'a>,
    reader: Reader,
    title: Title,
    /// One for each of the cells, unless the student may not know which attempt it is.
    views: Vec<Option<StudentView<'a>>>,
}

impl<'a> FeedbackPage<'a> {
    pub fn of(report: &'a Report, marks: &'a Marks<'a>) -> FeedbackPage<'a> {
        let reader = Reader::Student(report.reveal());
        let view = |cell: &MarkCell<'a>| {
            let result = cell.result?;
            let mark = cell.mark.filter(|_| reader.sees_marks());
            (!hand_in::is_choice_secret(report, marks.student, &result.problem, reader))
                .then(|| StudentView::of(report, result).with_mark(mark))
        };
        let views = marks.cells.iter().map(view).collect();
        FeedbackPage { report, marks, reader, title: Title::of(report), views }
    }

    fn heading(&self) -> String {
        format!("Feedback for {} · {}", self.marks.student.label(), self.title.name)
    }

    fn make_up(&self) -> MakeUp {
        let views = Vec::from_iter(self.views.iter().map(|it| it.as_ref().map(StudentView::view)));
        MakeUp::of(self.report, self.marks, &views, self.reader)
    }

    fn hand_in(&self, index: &usize) -> HandIn {
        HandIn::of(self.report, self.marks.student, &self.marks.cells[*index], self.reader)
    }

    fn panel(&self, index: &usize) -> Option<Panel<'_>> {
        Some(Panel {
            view: self.views[*index].as_ref()?.view(),
            problem: self.report.problems.get(*index),
            reader: self.reader,
            hand_in: Some(self.hand_in(index)),
        })
    }

    fn remarks(&self) -> Vec<String> {
        let (marks, student) = (self.marks, self.marks.student);
        let mut remarks = Vec::new();
        // Attempts say this for each problem.
        if let Some(late) = student.late.as_deref().filter(|_| student.attempts.is_empty()) {
            remarks.push(match late {
                "yes" => "Handed in late.".to_owned(),
                by => format!("Handed in {by} late."),
            });
        }
        if self.reader.sees_marks() {
            let holds = || marks.cells.iter().filter_map(|cell| cell.hold.as_ref());
            let late = holds().filter(|hold| matches!(hold.choices, Choices::LateFactor)).count();
            remarks.extend((holds().count() > late).then(|| HELD_MESSAGE.to_owned()));
            remarks.extend((late > 0).then(|| LATE_HOLD_MESSAGE.to_owned()));
            if let GradebookCell::Kept(_) = marks.gradebook_cell() {
                remarks.push("Your earlier mark in the gradebook is not changed.".to_owned());
            }
        } else {
            remarks
                .push("This page shows only the samples. It does not show your mark.".to_owned());
        }
        for file in marks.unplaced.iter().filter(|file| file.needs_a_look) {
            remarks.push(format!(
                "{} was not graded: {}.",
                text::one_line(&file.file),
                file.reason
            ));
        }
        remarks
    }

    fn about_hidden_cases(&self) -> &'static str {
        match self.report.reveal() {
            Reveal::Nothing => {
                "Hidden cases are not shown, and no score on this page includes them."
            }
            Reveal::Verdicts => "A hidden case shows only its verdict, time and memory.",
            Reveal::Names => "A hidden case shows only its name, verdict, time and memory.",
            Reveal::FirstFailed => {
                "In each problem, you can open the first hidden case that failed and earned nothing. \
                 The others show only their name, verdict, time and memory."
            }
            Reveal::All => {
                "Hidden cases are shown too. Of those that failed, you can open the first five and \
                 the first with each verdict."
            }
        }
    }
}
