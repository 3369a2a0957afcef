//! Gradescope's `results.json`, for one student. The student reads it, so it holds only what `reveal` allows.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;

use super::plain_feedback::evidence_as_text;
use super::view::{CaseView, StudentView, View};
use crate::model::class::{Marks, Step, doubt_of};
use crate::model::{Report, Reveal, Status, SubmissionResult, Verdict, text};

/// Gradescope has no way to hold a mark, so the student is told what the score means.
const NOT_FINAL: &str = "This score is not your mark: it counts only what could be graded. \
    Read the notes below, and submit again if you can fix the cause. If not, please tell your teacher.";

#[derive(Serialize)]
struct ResultsFile {
    /// Gradescope refuses a file that has no score.
    score: f64,
    extra_data: ExtraData,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<GradescopeTest>,
}

/// Staff find this in Gradescope's export of the submissions.
#[derive(Serialize)]
struct ExtraData {
    /// False after a judge error, and where a class would hold the mark.
    is_final: bool,
}

#[derive(PartialEq, Serialize)]
struct GradescopeTest {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

/// One problem's result, its mark if it has one, and the steps between them.
struct Marked<'a> {
    result: &'a SubmissionResult,
    mark: Option<f64>,
    /// The mark, or else what the result has earned so far.
    score: f64,
    steps: &'a [Step],
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.class.as_ref().is_some_and(|class| class.students.len() > 1) {
        return Err(io::Error::other(
            "Gradescope's format is for one student, and this run has several",
        ));
    }
    let marks = report.class.as_ref().and_then(|class| class.marks(report).pop());
    let results = marked(report, marks.as_ref());
    let total = match &marks {
        Some(marks) => marks.total,
        None => results.iter().map(|it| it.mark).sum(),
    };
    let score = text::round_score(total.unwrap_or_else(|| results.iter().map(|it| it.score).sum()));
    // Gradescope knows of extensions that gavel does not, so the teacher opens the second level.
    let assignment = report.class.as_ref().and_then(|class| class.assignment.as_ref());
    let levels = assignment.map(|it| [it.reveal_while_open, it.reveal_when_closed]);
    let [open, closed] = levels.unwrap_or_default();
    let is_open = |it: &Marked| StudentView::at(open, report, it.result).view().doubt.is_some();
    let has_visible_cause =
        |it: &Marked| it.mark.is_none() && (it.result.doubt.is_none() || is_open(it));
    let mut output = match total {
        None if open > Reveal::Nothing || results.iter().any(has_visible_cause) => {
            format!("{NOT_FINAL}\n")
        }
        _ if open == Reveal::Nothing => "Only the samples are shown for now.\n".to_owned(),
        _ => {
            let most = text::round_score(results.iter().map(|it| it.result.max_score).sum());
            format!("{score} of {most} points.\n")
        }
    };
    for file in marks.iter().flat_map(|marks| &marks.unplaced).filter(|file| file.needs_a_look) {
        let _ = writeln!(output, "{} was not graded: {}", text::one_line(&file.file), file.reason);
    }
    let results = ResultsFile {
        score,
        extra_data: ExtraData { is_final: total.is_some() },
        output,
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        tests: results.iter().flat_map(|it| tests_by_stage(report, it, open, closed)).collect(),
    };
    serde_json::to_writer_pretty(&mut *out, &results)?;
    out.write_all(b"\n")
}

fn marked<'a>(report: &'a Report, marks: Option<&'a Marks<'a>>) -> Vec<Marked<'a>> {
    let Some(marks) = marks else {
        let alone = |result: &'a SubmissionResult| {
            let score = result.score.or((result.status != Status::Graded).then_some(0.0));
            let mark = score.filter(|_| doubt_of(result).is_none());
            Marked { result, mark, score: score.unwrap_or(0.0), steps: &[] }
        };
        return report.results.iter().map(alone).collect();
    };
    let cells = marks.cells.iter().filter_map(|cell| {
        let result = cell.result?;
        let so_far = result.score.unwrap_or(0.0) * cell.penalty.factor().unwrap_or(1.0);
        let score = cell.mark.unwrap_or(text::round_score(so_far));
        Some(Marked { result, mark: cell.mark, score, steps: &cell.steps })
    });
    cells.collect()
}

/// The tests that a student sees at once, and then those that the closed level adds. While a test
/// is not yet shown, Gradescope hides the total too.
fn tests_by_stage(
    report: &Report,
    marked: &Marked,
    open: Reveal,
    closed: Reveal,
) -> Vec<GradescopeTest> {
    let at = |level: Reveal| {
        let student = StudentView::at(level, report, marked.result).with_mark(marked.mark);
        tests(student.view(), marked)
    };
    let mut all = at(open);
    // The test with the points must exist, even if the student never sees the cases.
    let mut later = at(closed.max(Reveal::Verdicts));
    later.retain(|test| !all.contains(test));
    if closed == Reveal::Nothing {
        later.retain(|test| test.score.is_some());
        later.iter_mut().for_each(|test| test.output.clear());
    }
    if closed > open || open == Reveal::Nothing {
        all.extend(
            later.into_iter().map(|it| GradescopeTest { visibility: "after_published", ..it }),
        );
    }
    all
}

/// One test carries all the problem's points, because groups do not divide them by case.
fn tests(view: &View, marked: &Marked) -> Vec<GradescopeTest> {
    let status = |has_passed| if has_passed { "passed" } else { "failed" };
    let has_points = !view.covers_only_samples;
    let mut output = format!("{}: {}\n", view.outcome, view.message);
    for group in view.groups {
        let _ = writeln!(output, "Group {}: {} of {}", group.name, group.score, group.max_score);
    }
    for step in marked.steps.iter().filter(|_| has_points) {
        let _ = writeln!(output, "{}: {} points", step.words, step.mark);
    }
    output.extend(view.notes.iter().map(|note| format!("Note: {note}\n")));
    output.extend(view.doubt.map(|doubt| format!("Note: {doubt}\n")));
    let whole = GradescopeTest {
        name: format!("{}{}", view.title, if has_points { "" } else { " (samples)" }),
        score: has_points.then_some(marked.score),
        max_score: has_points.then_some(view.max_score),
        status: status(view.outcome == Verdict::Ac.into()),
        output: output + &evidence_as_text(&view.evidence),
        visibility: "visible",
    };
    let of_case = |case: &CaseView| {
        let measured = case.measured();
        let mut output = format!("{}: {}", measured.verdict, measured.words());
        if measured.has_run() {
            let _ = write!(output, " ({}, {})", measured.time(), measured.memory());
        }
        GradescopeTest {
            name: format!("{}: {}", view.title, measured.name),
            score: None,
            max_score: None,
            status: status(measured.verdict == Verdict::Ac),
            output: output + "\n" + &evidence_as_text(case.evidence()),
            visibility: "visible",
        }
    };
    std::iter::once(whole).chain(view.cases.iter().map(of_case)).collect()
}
