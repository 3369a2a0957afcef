//! Decides whether a solver's objective got worse by more than noise explains.

use std::collections::{HashMap, HashSet};

use super::mean_interval;
use crate::model::by_case::{grouped, mean};
use crate::model::{CaseResult, Goal, SubmissionResult, Verdict};
use crate::report::quality::{QualityChange, QualityKind};

/// A ratio of 399. The difference of 2 stands for an infinite one.
const MAX_DIFFERENCE: f64 = 1.99;
/// Noise gives gains as well as losses. A change is one-sided if one is this many times the other.
const ONE_SIDED: f64 = 10.0;
/// A one-sided change of this size counts even if there are too few runs to prove it.
const LARGE_PERCENT: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct QualityGate {
    pub goal: Goal,
    pub max_loss_percent: f64,
    pub is_repeatable: bool,
}

/// The old and the new value of one run.
type Pair = (f64, f64);

impl QualityGate {
    /// `None` if there is nothing to compare, and no invalid output.
    pub fn compare(self, old: &SubmissionResult, new: &SubmissionResult) -> Option<QualityChange> {
        let (cases, invalid) = (paired(old, new), invalid_outputs(old, new));
        let pairs = cases.concat();
        if pairs.is_empty() && invalid == 0 {
            return None;
        }
        let differences =
            |pairs: &Vec<Pair>| Vec::from_iter(pairs.iter().map(|it| self.difference(*it)));
        let differences: Vec<Vec<f64>> = cases.iter().map(differences).collect();
        let middle = mean(&Vec::from_iter(differences.iter().map(|values| mean(values))));
        let interval = mean_interval::of_cases(&differences);
        let wins = pairs.iter().filter(|(old, new)| self.goal.is_better(*new, *old)).count();
        let losses = pairs.iter().filter(|(old, new)| self.goal.is_better(*old, *new)).count();
        let is_negative = pairs.iter().filter(|(old, _)| *old < 0.0).count() * 2 > pairs.len();
        let percent = |difference: f64| self.percent(difference, is_negative);
        let mut change = QualityChange {
            kind: QualityKind::Invalid,
            loss_percent: percent(middle),
            low_percent: interval.map(|it| percent(it.low)),
            high_percent: interval.map(|it| percent(it.high)),
            wins,
            ties: pairs.len() - wins - losses,
            losses,
            invalid,
        };
        if invalid == 0 {
            let has_no_noise = self.is_repeatable && new.cases.iter().all(|it| it.seed.is_none());
            change.kind = self.kind(&change, &differences.concat(), has_no_noise);
        }
        Some(change)
    }

    fn kind(self, change: &QualityChange, differences: &[f64], has_no_noise: bool) -> QualityKind {
        let QualityChange { loss_percent, low_percent, high_percent, .. } = *change;
        let total = |sign: f64| differences.iter().map(|it| (it * sign).max(0.0)).sum::<f64>();
        let (lost, gained) = (total(1.0), total(-1.0));
        let is_plain = (has_no_noise || loss_percent.abs() > LARGE_PERCENT)
            && lost.max(gained) >= ONE_SIDED * lost.min(gained);
        let is_surely_worse = is_plain || low_percent.is_some_and(|low| low > 0.0);
        let is_surely_better = is_plain || high_percent.is_some_and(|high| high < 0.0);
        let highest = high_percent.filter(|_| !has_no_noise).unwrap_or(loss_percent);
        if loss_percent > self.max_loss_percent && is_surely_worse {
            QualityKind::Worse
        } else if -loss_percent > self.max_loss_percent && is_surely_better {
            QualityKind::Better
        } else if highest <= self.max_loss_percent {
            QualityKind::Level
        } else {
            QualityKind::Unsettled
        }
    }

    /// The loss as a share of the mean of both values. A share of the old value alone would make
    /// noise look like a loss, since a rise from 1 to 2 would outweigh a fall from 2 to 1.
    fn difference(self, (old, new): Pair) -> f64 {
        // A change from 0, to it or across it has no ratio, and must not outweigh all others.
        let shift = if old * new > 0.0 { 0.0 } else { 1.0 };
        let size = (new - old).abs() / (new.abs() / 2.0 + old.abs() / 2.0 + shift);
        match (self.goal.is_better(old, new), self.goal.is_better(new, old)) {
            (true, _) => size.min(MAX_DIFFERENCE),
            (_, true) => -size.min(MAX_DIFFERENCE),
            _ => 0.0,
        }
    }

    /// Turns a `difference` into a percentage of the old value.
    fn percent(self, difference: f64, is_negative: bool) -> f64 {
        let difference = difference.clamp(-MAX_DIFFERENCE, MAX_DIFFERENCE);
        let grows_with_a_loss = (self.goal == Goal::Min) != is_negative;
        let old = 1.0 + if grows_with_a_loss { -difference } else { difference } / 2.0;
        // Without rounding, a loss of exactly 1% could count as more than 1%.
        (difference / old * 1e11).round() / 1e9 + 0.0
    }
}

fn valid_runs(result: &SubmissionResult) -> Vec<(&str, Vec<&CaseResult>)> {
    let valid = result.cases.iter().filter(|case| case.objective.is_some());
    grouped(valid, CaseResult::name_without_seed)
}

/// For each case, the runs with the same seed. Runs whose seeds were changed are paired in order.
fn paired(old: &SubmissionResult, new: &SubmissionResult) -> Vec<Vec<Pair>> {
    let before: HashMap<&str, Vec<&CaseResult>> = valid_runs(old).into_iter().collect();
    let pairs = |(name, new): (&str, Vec<&CaseResult>)| {
        let old = before.get(name)?;
        let mut by_seed: HashMap<_, _> = old.iter().map(|run| (run.seed, *run)).collect();
        let same_seed: Vec<_> = new.iter().map(|run| by_seed.remove(&run.seed)).collect();
        let mut others = old.iter().copied().filter(|run| by_seed.contains_key(&run.seed));
        let pair = |(new, old): (&&CaseResult, Option<&CaseResult>)| {
            old.or_else(|| others.next())?.objective.zip(new.objective)
        };
        Some(Vec::from_iter(new.iter().zip(same_seed).filter_map(pair)))
    };
    valid_runs(new).into_iter().filter_map(pairs).collect()
}

/// A failure that `[expect]` allows counts only if the old revision did not have it.
fn invalid_outputs(old: &SubmissionResult, new: &SubmissionResult) -> usize {
    let is_invalid = |case: &&CaseResult| case.verdict.is_failure() && case.verdict != Verdict::Je;
    let was_valid = old.cases.iter().filter(|case| case.objective.is_some());
    let was_valid: HashSet<&str> = was_valid.map(|case| &*case.name).collect();
    let invalid = new.cases.iter().filter(is_invalid);
    invalid.filter(|case| !new.as_expected || was_valid.contains(&*case.name)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_is_a_percentage_of_the_old_value() {
        let loss = |goal, pair: Pair| {
            let gate = QualityGate { goal, max_loss_percent: 1.0, is_repeatable: true };
            gate.percent(gate.difference(pair), pair.0 < 0.0)
        };
        let of_min = [(100.0, 101.0), (100.0, 50.0), (7.0, 7.0), (0.0, 0.0), (0.0, 1.0)];
        assert_eq!(of_min.map(|pair| loss(Goal::Min, pair).round()), [1.0, -50.0, 0.0, 0.0, 100.0]);
        assert_eq!(
            [(100.0, 99.0), (100.0, 200.0)].map(|pair| loss(Goal::Max, pair)),
            [1.0, -100.0]
        );
        assert_eq!(
            [loss(Goal::Min, (-100.0, -70.0)), loss(Goal::Max, (-100.0, -200.0))],
            [30.0, 100.0]
        );
    }
}
