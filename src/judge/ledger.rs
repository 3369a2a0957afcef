//! Collects case results in any order, enters them in the spec's order, and computes the score.
//!
//! Only entered results decide what is skipped. A case that ran early therefore changes nothing,
//! and the result is the same for any number of workers.

use super::grading::Stops;
use crate::model::{
    CaseResult, Expectation, GroupResult, Problem, Scoring, SubmissionResult, Verdict, text,
};

#[derive(Clone, Copy)]
pub struct Skipping {
    /// Skip a group's cases once it can earn nothing.
    pub groups_at_zero: bool,
    /// Skip all cases after a failed one.
    pub after_failure: bool,
}

#[derive(Clone)]
pub struct Ledger<'a> {
    problem: &'a Problem,
    /// The cases that were asked for, if not all. Then groups are ignored and there is no score.
    chosen: Option<&'a [usize]>,
    skipping: Skipping,
    /// By position among the chosen cases.
    results: Vec<Option<CaseResult>>,
    entered: usize,
    /// By group: whether an entered case earned nothing, and whether one fell short of full marks.
    at_zero: Vec<bool>,
    short: Vec<bool>,
    stops: Stops,
    has_failed: bool,
    was_cut_short: bool,
}

const REQUIRES: &str = "skipped, as a required group did not earn full marks";

impl<'a> Ledger<'a> {
    pub fn new(problem: &'a Problem, chosen: Option<&'a [usize]>, skipping: Skipping) -> Self {
        Ledger {
            problem,
            chosen,
            skipping,
            results: vec![None; chosen.map_or(problem.cases.len(), <[usize]>::len)],
            entered: 0,
            at_zero: vec![false; problem.groups.len()],
            short: vec![false; problem.groups.len()],
            stops: Stops::of(problem),
            has_failed: false,
            was_cut_short: false,
        }
    }

    pub fn positions(&self) -> usize {
        self.results.len()
    }

    /// The index in the problem of the case at this position.
    pub fn case_at(&self, position: usize) -> usize {
        self.chosen.map_or(position, |chosen| chosen[position])
    }

    pub fn is_complete(&self) -> bool {
        self.entered == self.results.len()
    }

    /// Whether this case's result may still count.
    pub fn wants(&self, position: usize) -> bool {
        position >= self.entered && self.skip_reason(position).is_none()
    }

    pub fn record(&mut self, position: usize, result: CaseResult) {
        if position >= self.entered {
            self.results[position] = Some(result);
        }
        while !self.is_complete() {
            let position = self.entered;
            if let Some(reason) = self.skip_reason(position) {
                self.skip(position, reason);
            } else if self.has_failed && self.skipping.after_failure {
                self.was_cut_short = true;
                self.skip(position, "skipped after the first failure");
            } else if let Some(result) = &self.results[position] {
                self.has_failed |= result.verdict.is_failure();
                for group in self.groups_at(position) {
                    let is_lenient = self.problem.groups[*group].partial_is_enough;
                    self.at_zero[*group] |= self.ends(*group, result);
                    self.short[*group] |= if is_lenient {
                        result.verdict.is_failure()
                    } else {
                        result.fraction < 1.0
                    };
                }
                if result.verdict.is_failure() {
                    self.stops.note_failure(self.case_at(position));
                }
            } else {
                break;
            }
            self.entered += 1;
        }
    }

    fn groups_at(&self, position: usize) -> &'a [usize] {
        if self.chosen.is_some() { &[] } else { &self.problem.cases[position].groups }
    }

    /// Whether this result leaves nothing to learn from the rest of a group that takes its worst case.
    fn ends(&self, group: usize, result: &CaseResult) -> bool {
        result.verdict.is_failure()
            || result.fraction == 0.0 && !self.problem.groups[group].partial_is_enough
    }

    fn is_locked(&self, group: usize) -> bool {
        self.problem.groups[group].requires.iter().any(|required| self.short[*required])
    }

    fn is_at_zero(&self, group: usize) -> bool {
        self.skipping.groups_at_zero
            && self.at_zero[group]
            && self.problem.groups[group].scoring == Scoring::Min
    }

    /// Why this case is skipped. It is skipped if it belongs to groups and none of them still needs
    /// it.
    fn skip_reason(&self, position: usize) -> Option<&'static str> {
        if self.chosen.is_none() && self.skipping.groups_at_zero && self.stops.leave_out(position) {
            return Some("skipped, as an earlier case of its group failed");
        }
        let groups = self.groups_at(position);
        // Under an objective a PA is normal, and every value counts in a comparison.
        if groups.is_empty()
            || self.problem.objective.is_some()
            || !groups.iter().all(|group| self.is_locked(*group) || self.is_at_zero(*group))
        {
            return None;
        }
        Some(if groups.iter().all(|group| self.is_locked(*group)) {
            REQUIRES
        } else {
            "skipped, as its group is already at 0"
        })
    }

    fn skip(&mut self, position: usize, reason: &str) {
        let case = &self.problem.cases[self.case_at(position)];
        self.results[position] =
            Some(CaseResult::unmeasured(&case.name, case.sample, Verdict::Skip, reason));
    }

    /// Fills in the cases, the verdict and the score. If results are missing, the run counts as
    /// interrupted.
    pub fn close(mut self, result: &mut SubmissionResult) {
        let was_interrupted = !self.is_complete();
        self.skip_what_was_locked_later();
        for position in self.entered..self.results.len() {
            if self.results[position].is_none() {
                self.skip(position, "not run, as the grader was interrupted");
            }
        }
        result.cases = std::mem::take(&mut self.results).into_iter().flatten().collect();
        for (position, case) in result.cases.iter_mut().enumerate() {
            case.seed = self.problem.cases[self.case_at(position)].input.seed;
        }
        let find = |is_wanted: &dyn Fn(Verdict) -> bool| {
            result.cases.iter().find(|case| is_wanted(case.verdict))
        };
        let failed = find(&|verdict| verdict == Verdict::Je).or_else(|| find(&Verdict::is_failure));
        (result.verdict, result.message) = match (failed, find(&|verdict| verdict == Verdict::Pa)) {
            (None, _) if was_interrupted => (None, "the grader was interrupted".to_owned()),
            (Some(case), _) | (None, Some(case)) => (Some(case.verdict), case.message.clone()),
            (None, None) => (Some(Verdict::Ac), String::new()),
        };
        result.complete = self.chosen.is_none() && !self.was_cut_short && !was_interrupted;
        if result.complete && result.verdict != Some(Verdict::Je) {
            self.score(result);
        }
    }

    /// Skips the entered cases of groups that were locked later. A group may require one whose
    /// cases come after its own.
    fn skip_what_was_locked_later(&mut self) {
        self.at_zero.fill(false);
        for position in 0..self.entered {
            if let Some(reason) = self.skip_reason(position) {
                self.skip(position, reason);
            } else if let Some(result) =
                self.results[position].as_ref().filter(|it| it.verdict != Verdict::Skip)
            {
                for group in self.groups_at(position) {
                    self.at_zero[*group] |= self.ends(*group, result);
                }
            }
        }
    }

    fn score(&self, result: &mut SubmissionResult) {
        let fractions: Vec<f64> = result.cases.iter().map(|case| case.fraction).collect();
        let mut total = 0.0;
        if self.problem.groups.is_empty() {
            total = self.problem.points * fractions.iter().sum::<f64>() / fractions.len() as f64;
        }
        for (index, group) in self.problem.groups.iter().enumerate() {
            let own = group.cases.iter().map(|case| fractions[*case]);
            let share = match group.scoring {
                _ if self.is_locked(index) => 0.0,
                Scoring::Min => own.fold(1.0, f64::min),
                Scoring::Mean => own.sum::<f64>() / group.cases.len() as f64,
            };
            total += share * group.points;
            result.groups.push(GroupResult {
                name: group.name.clone(),
                score: text::round_score(share * group.points),
                max_score: group.points,
            });
        }
        result.score = Some(text::round_score(total));
    }
}

/// The points that a checker's `score.txt` is out of: the most that the case can bring in one group.
pub fn case_worth(problem: &Problem, case: usize) -> f64 {
    // A step takes a checker's points as they are.
    if !problem.grading.is_empty() {
        return 0.0;
    }
    if problem.groups.is_empty() {
        return problem.points / problem.cases.len() as f64;
    }
    let groups = problem.cases[case].groups.iter().map(|group| &problem.groups[*group]);
    let worths = groups.map(|group| match group.scoring {
        Scoring::Min => group.points,
        Scoring::Mean => group.points / group.cases.len() as f64,
    });
    worths.fold(0.0, f64::max)
}

/// Whether a result meets an expectation. A result with no score is checked by its verdict, and
/// fails an expectation of full marks by score.
pub fn meets(result: &SubmissionResult, expectation: &Expectation) -> bool {
    let Some(verdict) = result.verdict.filter(|verdict| *verdict != Verdict::Je) else {
        return false;
    };
    let is_in_range = match (expectation.score, result.score) {
        (Some((low, high)), Some(score)) => (low..=high).contains(&score),
        (Some((low, _)), None) => low < result.max_score,
        (None, _) => true,
    };
    is_in_range && (expectation.verdicts.is_empty() || expectation.verdicts.contains(&verdict))
}

/// Whether a result of only some cases leaves it possible that the whole meets an expectation.
pub fn may_meet(result: &SubmissionResult, expectation: &Expectation) -> bool {
    let allows = |is_wanted: &dyn Fn(&Verdict) -> bool| {
        let may_lose_points = expectation.score.is_none_or(|(low, _)| low < result.max_score);
        may_lose_points
            && (expectation.verdicts.is_empty() || expectation.verdicts.iter().any(is_wanted))
    };
    match result.verdict {
        None | Some(Verdict::Je) => false,
        Some(Verdict::Ce) if result.cases.is_empty() => meets(result, expectation),
        Some(Verdict::Ac) => true,
        Some(Verdict::Pa) => allows(&|verdict| *verdict != Verdict::Ac),
        // An earlier case, which was not run, may fail in another way.
        Some(_) => allows(&|verdict| verdict.is_failure()),
    }
}
