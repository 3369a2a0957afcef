//! Summarises each variant's runs, and ranks the variants.

use std::collections::HashMap;

use super::statistics::{median, spread};
use super::timing::{Revisions, Runner};
use crate::model::by_case::mean_of_all;
use crate::model::{CaseResult, Goal, Problem, Verdict};
use crate::report::bench::{CaseTimes, Speed, TimedVariant};

pub fn hundredths(milliseconds: f64) -> f64 {
    (milliseconds * 100.0).round() / 100.0
}

/// The times of the first `rounds` rounds, by the name of the case.
fn times_of<'a>(
    problem: &'a Problem,
    runner: &'a Runner<'_>,
    rounds: usize,
) -> HashMap<&'a str, &'a [f64]> {
    let times = runner.times.iter().filter(|(_, times)| times.len() >= rounds);
    times.map(|(case, times)| (&*problem.cases[*case].name, &times[..rounds])).collect()
}

pub fn summarise(problem: &Problem, run: &Revisions<'_>, rounds: usize) -> TimedVariant {
    let (runner, result) = (&run.new, &run.new.result);
    let times = times_of(problem, runner, rounds);
    let old_times = run.old.as_ref().map(|old| times_of(problem, old, rounds)).unwrap_or_default();
    let old_cases = run.old.iter().flat_map(|old| &old.result.cases);
    let old_values: HashMap<&str, f64> =
        old_cases.filter_map(|case| Some((&*case.name, case.objective?))).collect();
    let cases = result.cases.iter().map(|case| {
        let times = times.get(&*case.name);
        CaseTimes {
            name: case.name.clone(),
            seed: case.seed,
            verdict: case.verdict,
            objective: case.objective,
            best: case.best,
            median_ms: times.map(|times| hundredths(median(times))),
            times_ms: times.map(|times| times.to_vec()).unwrap_or_default(),
            old_objective: old_values.get(&*case.name).copied(),
            old_median_ms: old_times.get(&*case.name).map(|times| hundredths(median(times))),
        }
    });
    let pace = (!times.is_empty() && times.len() == result.cases.len()).then(|| {
        let totals = &runner.totals(&Vec::from_iter(runner.times.keys().copied()))[..rounds];
        Speed {
            rank: 0,
            median_ms: hundredths(median(totals)),
            spread_ms: hundredths(spread(totals)),
            memory_kib: runner.peak_kib,
            ratio: 1.0,
        }
    });
    TimedVariant {
        submission: result.submission.clone(),
        verdict: result.verdict,
        score: result.score,
        as_expected: result.as_expected,
        pace,
        mean_objective: result.mean_objective(),
        gap_percent: None,
        change: None,
        quality: None,
        cases: cases.collect(),
        result: result.clone(),
        old_failure: None,
        variant: None,
    }
}

/// Ranks by score, or by the gap under an objective, and then by time. Variants that fail a case
/// come last.
pub fn ranked(mut variants: Vec<TimedVariant>, goal: Option<Goal>) -> Vec<TimedVariant> {
    if let Some(goal) = goal {
        add_gaps(&mut variants, goal);
    }
    let key = |variant: &TimedVariant| {
        let time = variant.pace.as_ref().map(|pace| pace.median_ms);
        // Under `--case` there is no score.
        let earned = || variant.result.cases.iter().map(|case| case.fraction).sum();
        let score = variant.score.unwrap_or_else(earned);
        let gap = variant.gap_percent.unwrap_or(f64::MAX);
        (time.is_none(), gap, variant.verdict != Some(Verdict::Ac), -score, time)
    };
    variants.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
    let mut best = None;
    for (index, pace) in variants.iter_mut().filter_map(|timed| timed.pace.as_mut()).enumerate() {
        let time = pace.median_ms.max(0.01);
        (pace.rank, pace.ratio) = (index + 1, time / *best.get_or_insert(time));
    }
    variants
}

/// Each run is measured against the best value for its case, whether that was known or found now.
fn add_gaps(variants: &mut [TimedVariant], goal: Goal) {
    let mut best: HashMap<String, f64> = HashMap::new();
    for case in variants.iter().flat_map(|variant| &variant.result.cases) {
        let name = case.name_without_seed();
        let values = [case.objective, case.best, best.get(name).copied()];
        best.extend(goal.best_of(values.into_iter().flatten()).map(|it| (name.to_owned(), it)));
    }
    let gap = |case: &CaseResult| {
        Some(goal.loss_percent(case.objective?, best[case.name_without_seed()]))
    };
    for variant in variants {
        variant.gap_percent = mean_of_all(variant.result.cases.iter().map(gap));
    }
}
