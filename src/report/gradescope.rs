//! Gradescope's `results.json`, for one student. The student reads it, so it holds nothing hidden.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;

use super::view::{CaseView, Evidence, HELD_MESSAGE, StudentView};
use crate::model::class::{Marks, doubt_of};
use crate::model::{Report, Side, Status, SubmissionResult, Verdict, text};

#[derive(Serialize)]
struct ResultsFile {
    /// Left out after a judge error and for a held mark, so that Gradescope records no low mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<GradescopeTest>,
}

#[derive(Serialize)]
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

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.class.as_ref().is_some_and(|class| class.students.len() > 1) {
        return Err(io::Error::other(
            "Gradescope's format is for one student, and this run has several",
        ));
    }
    let marks = report.class.as_ref().and_then(|class| class.marks(report).pop());
    let results: Vec<(&SubmissionResult, Option<f64>)> = match &marks {
        Some(marks) => {
            marks.cells.iter().filter_map(|cell| Some((cell.result?, cell.mark))).collect()
        }
        None => {
            let mark = |result: &SubmissionResult| {
                let score = result.score.or((result.status != Status::Graded).then_some(0.0));
                score.filter(|_| doubt_of(result).is_none())
            };
            report.results.iter().map(|result| (result, mark(result))).collect()
        }
    };
    let sum = || results.iter().map(|(_, mark)| *mark).sum::<Option<f64>>().map(text::round_score);
    let score = marks.as_ref().map_or_else(sum, |marks| marks.total);
    let has_doubt = || results.iter().any(|(result, _)| doubt_of(result).is_some());
    let is_held = marks.as_ref().map_or_else(has_doubt, Marks::is_held);
    let mut output = match score {
        Some(score) => {
            let most = text::round_score(results.iter().map(|(result, _)| result.max_score).sum());
            format!("{score} of {most} points.\n")
        }
        None if is_held => format!("{HELD_MESSAGE} You can also fix the cause and submit again.\n"),
        None => "Grading could not be finished, so there is no score. Please tell your teacher.\n"
            .to_owned(),
    };
    for file in marks.iter().flat_map(|marks| &marks.unplaced).filter(|file| file.needs_a_look) {
        let _ = writeln!(output, "{} was not graded: {}", text::one_line(&file.file), file.reason);
    }
    // If any test had a score, Gradescope would add them up as the mark.
    let tests = results.iter().flat_map(|(result, mark)| {
        tests(&StudentView::of(report, result).with_mark(*mark), score.and(*mark))
    });
    let results = ResultsFile {
        score,
        output,
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        tests: tests.collect(),
    };
    serde_json::to_writer_pretty(&mut *out, &results)?;
    out.write_all(b"\n")
}

/// One test carries all the problem's points, because groups do not divide them by case.
fn tests(student: &StudentView, mark: Option<f64>) -> Vec<GradescopeTest> {
    let view = student.view();
    let status = |has_passed| if has_passed { "passed" } else { "failed" };
    let mut output = format!("{}: {}\n", view.outcome, view.message);
    for group in view.groups {
        let _ = writeln!(output, "Group {}: {} of {}", group.name, group.score, group.max_score);
    }
    output.extend(view.notes.iter().map(|note| format!("Note: {note}\n")));
    output.extend(view.doubt.map(|doubt| format!("Note: {doubt}\n")));
    let whole = GradescopeTest {
        name: view.title.to_owned(),
        score: mark,
        max_score: Some(view.max_score),
        status: status(view.outcome == Verdict::Ac.into()),
        output: output + &quote(&view.evidence),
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
            output: output + "\n" + &quote(case.evidence()),
            visibility: "visible",
        }
    };
    std::iter::once(whole).chain(view.cases.iter().map(of_case)).collect()
}

fn quote(evidence: &[Evidence]) -> String {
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
