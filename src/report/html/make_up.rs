//! A student's summary by problem, with each step from the scores to the total.

use std::collections::BTreeMap;

use askama::Template;

use super::{Reader, address, hand_in, limits, title, tone};
use crate::model::class::{self, GradebookCell, MarkCell, Marks, Step, Student};
use crate::model::{Outcome, ProblemInfo, Report, text, time};
use crate::report::view::View;

#[derive(Template)]
#[template(path = "make_up.html")]
pub struct MakeUp {
    problems: Vec<ProblemLine>,
    /// The sum, the steps that follow it, the total and its scaling.
    totals: Vec<Line>,
    /// Each a name and its words.
    facts: Vec<(String, String)>,
    comments: Vec<String>,
}

struct ProblemLine {
    title: String,
    address: String,
    outcome: Option<Outcome>,
    score: Line,
    steps: Vec<Line>,
}

#[derive(Default)]
struct Line {
    class: &'static str,
    words: String,
    figure: String,
    /// What follows the figure, such as `of 100`.
    unit: String,
}

impl MakeUp {
    /// `views` has one entry for each of the cells: what this reader may see of its result.
    pub fn of(report: &Report, marks: &Marks, views: &[Option<&View>], reader: Reader) -> MakeUp {
        let cells = report.problems.iter().zip(&marks.cells).zip(views).enumerate();
        let problems = cells.filter_map(|(index, ((problem, cell), view))| {
            let result = cell.result?;
            let words = view.map_or("the best of your attempts counts".to_owned(), |view| {
                limits::with_figure(view.message, view.outcome, view, Some(problem))
            });
            Some(ProblemLine {
                title: problem.title.clone(),
                address: match reader {
                    Reader::Staff => address::of_result(result),
                    Reader::Student(_) => format!("#problem-{}", index + 1),
                },
                outcome: view.map(|view| view.outcome),
                score: Line { words, ..score(problem, marks, cell, *view, reader) },
                steps: if reader.sees_marks() { steps(cell, reader) } else { Vec::new() },
            })
        });
        MakeUp {
            problems: problems.collect(),
            totals: if reader.sees_marks() { totals(report, marks) } else { Vec::new() },
            facts: facts(report, marks.student),
            comments: hand_in::comments(marks.student, None),
        }
    }
}

impl Line {
    fn new(words: &str, figure: Option<f64>, most: f64) -> Line {
        let (figure, unit) = match figure {
            Some(figure) => (figure.to_string(), format!("of {most}")),
            None => (String::new(), "no mark yet".to_owned()),
        };
        Line { class: "", words: words.to_owned(), figure, unit }
    }

    fn step(step: &Step) -> Line {
        let (words, figure) = (step.words.clone(), step.mark.to_string());
        Line { class: "step", words, figure, unit: String::new() }
    }
}

fn score(
    problem: &ProblemInfo,
    marks: &Marks,
    cell: &MarkCell,
    view: Option<&View>,
    reader: Reader,
) -> Line {
    if !reader.sees_marks() {
        let Some(score) = view.and_then(|view| view.score) else { return Line::default() };
        let unit = format!("of {} on the samples only", problem.points);
        return Line { class: "of-samples", figure: score.to_string(), unit, ..Line::default() };
    }
    // A student could take the score of a held mark for the mark.
    let is_shown = reader == Reader::Staff || cell.mark.is_some();
    match marks.earned(Some(&problem.id)).filter(|_| is_shown) {
        None if cell.mark.or(marks.total).is_some() => {
            Line { unit: "no score".to_owned(), ..Line::default() }
        }
        score => Line::new("", score, problem.points),
    }
}

fn steps(cell: &MarkCell, reader: Reader) -> Vec<Line> {
    let hold = cell.hold.as_ref().filter(|_| reader == Reader::Staff).map(|hold| Line {
        class: "step",
        words: format!("Held: {}", text::one_line(&hold.reason)),
        ..Line::new("", None, 0.0)
    });
    cell.steps.iter().map(Line::step).chain(hold).collect()
}

fn totals(report: &Report, marks: &Marks) -> Vec<Line> {
    let points = class::points(report);
    let mut lines = Vec::new();
    if let Some(sum) = marks.earned(None).filter(|_| !marks.steps.is_empty()) {
        lines.push(Line { class: "sum", ..Line::new("Sum of the problems", Some(sum), points) });
    }
    lines.extend(marks.steps.iter().map(Line::step));
    lines.push(Line { class: "sum total", ..Line::new("Total", marks.total, points) });
    if let (Some(class), GradebookCell::Written(total)) = (&report.class, marks.gradebook_cell()) {
        let scaled = Some(class.scale(total, report));
        lines.extend(class.out_of.map(|most| Line::new("Scaled for the gradebook", scaled, most)));
    }
    lines
}

fn facts(report: &Report, student: &Student) -> Vec<(String, String)> {
    let due = hand_in::assignment(report).and_then(|rules| rules.due);
    let mut facts = Vec::from_iter(due.map(|due| ("Deadline", time::show(due))));
    let mut extensions: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for problem in &report.problems {
        if let Some(extension) = student.extension(&problem.id) {
            extensions.entry(extension).or_default().push(&problem.title);
        }
    }
    for (extension, titles) in extensions {
        let mut words = format!("Until {}", time::show(title::in_course_zone(extension, due)));
        if titles.len() < report.problems.len() {
            words += &format!(", for {}", titles.join(", "));
        }
        facts.push(("Extension", words));
    }
    facts.extend(student.team.as_deref().map(|team| ("Team", text::one_line(team))));
    facts.into_iter().map(|(name, words)| (name.to_owned(), words)).collect()
}
