//! Computes a mark in steps, which the student's page then shows.

use super::Student;
use crate::model::assignment::{Arrival, Penalty};
use crate::model::{Assignment, text, time};

/// One change to a mark. Students may read it.
pub struct Step {
    pub words: String,
    /// The mark after this step.
    pub mark: f64,
}

impl Step {
    fn new(words: String, mark: f64) -> Step {
        Step { words, mark: text::round_score(mark.max(0.0)) }
    }
}

impl Student {
    /// The step that lateness adds to a problem's score.
    pub(super) fn late_step(&self, rules: &Assignment, problem: &str, score: f64) -> Option<Step> {
        let arrival = self.arrival(problem);
        let penalty = self.penalty(rules, problem, arrival);
        let late = match arrival? {
            Arrival::At(time) => {
                format!("{} late", time::show_span(rules.lateness(time, self.extension(problem))?))
            }
            _ => "Late".to_owned(),
        };
        let words = match penalty {
            Penalty::Share(share) => {
                format!("{late}, which costs {}%", text::round_score(share * 100.0))
            }
            Penalty::TooLate => format!("{late}, which is too late to count"),
            Penalty::None | Penalty::Unknown => return None,
        };
        Some(Step::new(words, score * penalty.factor()?))
    }

    /// Applies the teacher's decisions about one problem, or else about the total, to what was
    /// earned. Returns the mark, and adds to `steps`.
    pub(super) fn adjust(
        &self,
        problem: Option<&str>,
        earned: Option<f64>,
        steps: &mut Vec<Step>,
    ) -> Option<f64> {
        let decided = self.decided_mark(problem);
        let mut mark = text::round_score(decided.or(earned)?);
        steps.extend(decided.map(|mark| Step::new("Set by your teacher".to_owned(), mark)));
        let mut add = |step: Step| {
            let mark = step.mark;
            steps.push(step);
            mark
        };
        if let Some(factor) = self.decisions(problem).find_map(|one| one.late_factor) {
            let words = format!("Multiplied by {factor} by your teacher's decision");
            mark = add(Step::new(words, mark * factor));
        }
        for bonus in self.decisions(problem).filter_map(|one| one.bonus) {
            mark = add(Step::new(format!("{bonus:+} from your teacher"), mark + bonus));
        }
        Some(mark)
    }
}
