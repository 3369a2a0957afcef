//! Chooses the attempt that counts, where a student handed in a problem several times.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{PossibleWork, Student, holds};
use crate::model::assignment::{Arrival, Penalty};
use crate::model::time::{self, Moment};
use crate::model::{Assignment, Report, SubmissionResult};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Attempt {
    pub problem: String,
    /// Its path in the upload, which is the `submission` of its result.
    pub submission: String,
    pub arrival: Option<Arrival>,
    /// In a shard, this is true of every attempt that is graded.
    pub counts: bool,
    /// Before any penalty. Null unless it was graded to find the best attempt.
    pub score: Option<f64>,
}

/// The results of one student, by problem and submission.
type Results<'a> = HashMap<(&'a str, &'a str), (usize, &'a SubmissionResult)>;

impl Report {
    /// Completes a whole class run: leaves one result for each student and problem, and settles
    /// what the feedback reveals. A run that is already complete is not changed.
    pub fn complete_class(&mut self, now: Moment) {
        let Some(class) = self.class.as_mut().filter(|_| self.shard.is_none()) else { return };
        let Some(assignment) = class.assignment.as_ref().filter(|_| class.reveal.is_none()) else {
            return;
        };
        let mut by_student: HashMap<&str, Results> = HashMap::new();
        for (at, result) in self.results.iter().enumerate() {
            let own = by_student.entry(result.student.as_deref().unwrap_or_default()).or_default();
            own.insert((&result.problem, &result.submission), (at, result));
        }
        let mut dropped = HashSet::new();
        for student in &mut class.students {
            let results = by_student.remove(student.id.as_str()).unwrap_or_default();
            for problem in &assignment.problems {
                dropped.extend(student.keep_best_attempt(assignment, problem, &results));
            }
            if assignment.due.is_some() {
                student.late = student.lateness(assignment);
            }
            if let Some(due) = student.latest_extension().filter(|due| *due > now) {
                let reason = format!("their extension runs until {}", time::show(due));
                student.possible_work.get_or_insert(PossibleWork { reason, files: Vec::new() });
            }
        }
        class.reveal = Some(assignment.reveal_at(now, class.latest_extension));
        let all = std::mem::take(&mut self.results).into_iter().enumerate();
        self.results = all.filter(|(at, _)| !dropped.contains(at)).map(|(_, it)| it).collect();
    }
}

impl Student {
    pub fn attempts_at(&self, problem: &str) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(move |attempt| attempt.problem == problem)
    }

    pub(super) fn arrival(&self, problem: &str) -> Option<Arrival> {
        self.attempts_at(problem).find(|attempt| attempt.counts)?.arrival
    }

    pub fn latest_extension(&self) -> Option<Moment> {
        self.adjustments.iter().filter_map(|one| one.due).max()
    }

    pub fn has_late_factor(&self, problem: &str) -> bool {
        let mut decisions = self.decisions(Some(problem)).chain(self.decisions(None));
        decisions.any(|one| one.late_factor.is_some())
    }

    /// The assignment's penalty. A late factor from the teacher takes its place.
    pub fn penalty(&self, rules: &Assignment, problem: &str, arrival: Option<Arrival>) -> Penalty {
        match self.has_late_factor(problem) {
            true => Penalty::None,
            false => rules.penalty(arrival, self.extension(problem)),
        }
    }

    /// Returns the indices of the results of the other attempts.
    fn keep_best_attempt(
        &mut self,
        rules: &Assignment,
        problem: &str,
        results: &Results,
    ) -> Vec<usize> {
        let graded = self.attempts.iter().enumerate().filter_map(|(at, attempt)| {
            let (index, result) = *results.get(&(problem, attempt.submission.as_str()))?;
            let penalty = self.penalty(rules, problem, attempt.arrival);
            (attempt.counts && attempt.problem == problem).then_some((at, index, result, penalty))
        });
        let graded = Vec::from_iter(graded);
        // An attempt with no certain mark is ranked by the most that it could get. If that is the
        // highest, it is chosen, and so the mark is held or is a judge error.
        let rank = |result: &SubmissionResult, penalty: Penalty| {
            let score = holds::score(result).filter(|_| holds::doubt_of(result).is_none());
            let most = score.unwrap_or(result.max_score) * penalty.factor().unwrap_or(1.0);
            (most, score.and(penalty.factor()).is_some(), penalty == Penalty::None)
        };
        let ranks = graded.iter().map(|(at, _, result, penalty)| (rank(result, *penalty), *at));
        let best = ranks.reduce(|best, next| if next >= best { next } else { best });
        let Some((_, best)) = best.filter(|_| graded.len() > 1) else { return Vec::new() };
        for (at, _, result, _) in &graded {
            (self.attempts[*at].counts, self.attempts[*at].score) = (*at == best, result.score);
        }
        graded.iter().filter(|(at, ..)| *at != best).map(|(_, index, ..)| *index).collect()
    }

    /// By how much the latest work that counts is late, or `yes` if that is not known.
    fn lateness(&self, rules: &Assignment) -> Option<String> {
        let counted = || self.attempts.iter().filter(|attempt| attempt.counts);
        let spans = counted().filter_map(|attempt| match attempt.arrival? {
            Arrival::At(time) => rules.lateness(time, self.extension(&attempt.problem)),
            _ => None,
        });
        let is_called_late = counted().any(|attempt| attempt.arrival == Some(Arrival::Late));
        spans.max().map(time::show_span).or(is_called_late.then(|| "yes".to_owned()))
    }
}
