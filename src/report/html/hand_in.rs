//! When the work for one problem came in, which attempt counts, and what the teacher wrote on it.

use askama::Template;

use super::Reader;
use super::title::in_course_zone;
use crate::model::assignment::{Arrival, Counts};
use crate::model::class::{Attempt, MarkCell, Student};
use crate::model::{Assignment, Report, text, time};

#[derive(Template)]
#[template(path = "hand_in.html")]
pub struct HandIn {
    /// Each a name and its words.
    facts: Vec<(String, String)>,
    comments: Vec<String>,
}

impl HandIn {
    pub fn of(report: &Report, student: &Student, cell: &MarkCell, reader: Reader) -> HandIn {
        let problem = cell.result.map_or("", |result| &result.problem);
        let attempts = Vec::from_iter(student.attempts_at(problem));
        let is_secret = is_choice_secret(report, student, problem, reader);
        let shows_scores = reader == Reader::Staff || reader.sees_marks() && cell.mark.is_some();
        let fact = |(attempt, number): (&&Attempt, usize)| {
            let mut words = arrival(assignment(report), student, attempt);
            if attempts.len() == 1 {
                return ("Handed in".to_owned(), words);
            }
            words.extend(attempt.score.filter(|_| shows_scores).map(|it| format!("; score {it}")));
            let counts = if attempt.counts && !is_secret { " (counts)" } else { "" };
            (format!("Attempt {number}{counts}"), words)
        };
        let mut facts = Vec::from_iter(attempts.iter().zip(1..).map(fact));
        if let Some(mark) = cell.mark.filter(|_| reader.sees_marks() && !cell.steps.is_empty()) {
            facts.push(("Mark".to_owned(), format!("{mark}, after the steps in the summary")));
        }
        HandIn { facts, comments: comments(student, Some(problem)) }
    }
}

pub fn assignment(report: &Report) -> Option<&Assignment> {
    report.class.as_ref()?.assignment.as_ref()
}

/// Whether this reader must not learn which attempt counts, because hidden cases chose it.
pub fn is_choice_secret(report: &Report, student: &Student, problem: &str, reader: Reader) -> bool {
    !reader.sees_marks()
        && assignment(report).is_some_and(|rules| rules.counts == Counts::Best)
        && student.attempts_at(problem).count() > 1
}

/// With their line breaks, and no other control character.
pub fn comments(student: &Student, problem: Option<&str>) -> Vec<String> {
    let shown = |comment: &str| text::escape(comment.trim().replace("\r\n", "\n").as_bytes());
    student.comments(problem).into_iter().map(shown).collect()
}

fn arrival(rules: Option<&Assignment>, student: &Student, attempt: &Attempt) -> String {
    match attempt.arrival {
        Some(Arrival::At(moment)) => {
            let extension = student.extension(&attempt.problem);
            let shown = time::show(in_course_zone(moment, rules.and_then(|rules| rules.due)));
            match rules.and_then(|rules| rules.lateness(moment, extension)) {
                Some(late) => format!("{shown}, {} late", time::show_span(late)),
                None => shown,
            }
        }
        Some(Arrival::Late) => "The course site calls it late, and gives no time".to_owned(),
        Some(Arrival::Unreadable) => "The time could not be read".to_owned(),
        None => "The time is not known".to_owned(),
    }
}
