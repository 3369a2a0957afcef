//! Follows each submission through several saved runs.

use std::collections::{HashMap, HashSet};

use crate::model::by_case::{grouped, mean_of_all};
use crate::model::{CaseResult, Report, SubmissionResult, Verdict};
use crate::report::history::{
    HISTORY_FORMAT, History, HistoryPoint, ProblemHistory, SavedRun, VariantHistory,
};

/// A result, and the index of its run.
type Entry<'a> = (usize, &'a SubmissionResult);

/// Takes each run with the name of its file. If all have dates, they are put in that order.
pub fn history(mut runs: Vec<(String, Report)>) -> History {
    if runs.iter().all(|(_, report)| report.date.is_some()) {
        runs.sort_by(|a, b| a.1.date.cmp(&b.1.date));
    }
    let reports = || runs.iter().map(|(_, report)| report);
    let entries =
        reports().enumerate().flat_map(|(run, it)| it.results.iter().map(move |it| (run, it)));
    let entries: Vec<Entry<'_>> = entries.collect();
    let problem = |(id, entries): (&str, Vec<&Entry<'_>>)| {
        let (common, all) = common_cases(&entries);
        let variants = grouped(entries, |(_, it)| it.student.as_ref().unwrap_or(&it.submission));
        let variant = |(name, entries): (&str, Vec<&Entry<'_>>)| VariantHistory {
            submission: name.to_owned(),
            points: entries.into_iter().map(|entry| point(*entry, &common)).collect(),
        };
        ProblemHistory {
            id: id.to_owned(),
            goal: reports().rev().find_map(|report| report.problem(id)?.goal),
            cases: common.len(),
            cases_left_out: all - common.len(),
            variants: variants.into_iter().map(variant).collect(),
        }
    };
    let problems =
        grouped(&entries, |(_, result)| &result.problem).into_iter().map(problem).collect();
    let saved = |(file, report): (String, Report)| {
        let Report { label, commit, date, cpu, .. } = report;
        SavedRun { file, label, commit, date, cpu }
    };
    History { format: HISTORY_FORMAT, problems, runs: runs.into_iter().map(saved).collect() }
}

/// The cases that every run of a problem has, and the number of all. A new case would otherwise
/// look like a change in the solver.
fn common_cases<'a>(entries: &[&Entry<'a>]) -> (HashSet<&'a str>, usize) {
    let mut runs_of: HashMap<&str, HashSet<usize>> = HashMap::new();
    for (run, result) in entries {
        for case in &result.cases {
            runs_of.entry(case.name_without_seed()).or_default().insert(*run);
        }
    }
    let runs = HashSet::<&usize>::from_iter(runs_of.values().flatten()).len();
    let common = runs_of.iter().filter(|(_, own)| own.len() == runs).map(|(name, _)| *name);
    (common.collect(), runs_of.len())
}

fn point((run, result): Entry<'_>, common: &HashSet<&str>) -> HistoryPoint {
    let counted = result.cases.iter().filter(|case| common.contains(case.name_without_seed()));
    let cases = grouped(counted, CaseResult::name_without_seed);
    let mean = |figure: fn(&CaseResult) -> Option<f64>| {
        mean_of_all(cases.iter().map(|(_, runs)| mean_of_all(runs.iter().map(|run| figure(run)))))
    };
    // A run that failed may have ended early.
    let time =
        mean(|case| matches!(case.verdict, Verdict::Ac | Verdict::Pa).then_some(case.cpu_ms));
    HistoryPoint {
        run,
        outcome: result.outcome(),
        score: result.score,
        max_score: result.max_score,
        objective: mean(|case| case.objective),
        cpu_ms: time.map(|mean| (mean * 1000.0).round() / 1000.0),
    }
}
