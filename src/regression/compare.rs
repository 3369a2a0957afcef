//! Compares the verdicts, the scores and the objectives of two runs. Times alone never count.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::quality::QualityGate;
use crate::model::{CaseResult, Outcome, Report, SubmissionResult, Verdict, is_near_limit, text};
use crate::report::comparison::{
    COMPARISON_FORMAT, CaseChange, Change, Direction, ResultSummary, RunComparison,
    SubmissionQuality,
};
use crate::report::quality::{QualityChange, QualityKind};

type ResultPair<'a> = (&'a SubmissionResult, &'a SubmissionResult);

pub fn compare(old: &Report, new: &Report, max_loss_percent: f64) -> RunComparison {
    let mut unmatched: HashMap<_, _> = identities(old).zip(&old.results).collect();
    let (mut pairs, mut changes) = (Vec::new(), Vec::new());
    for (identity, result) in identities(new).zip(&new.results) {
        match unmatched.remove(&identity) {
            Some(before) => pairs.push((before, result)),
            None => {
                changes.push(Change { new: summary_of(result), ..of(result, Direction::Appeared) })
            }
        }
    }
    for result in identities(old).filter_map(|identity| unmatched.get(&identity)) {
        changes.push(Change { old: summary_of(result), ..of(result, Direction::Vanished) });
    }
    let mut quality = Vec::new();
    for pair in pairs.iter().copied() {
        let gate = gate(old, new, &pair.1.problem, max_loss_percent);
        let found = gate.and_then(|gate| gate.compare(pair.0, pair.1));
        changes.extend(submission_change(pair, gate.is_some(), found.as_ref()));
        quality.extend(found.map(|change| SubmissionQuality::of(pair.0, pair.1, change)));
    }
    changes.extend(cases_only_in(
        new,
        old,
        pairs.iter().map(|(old, new)| (*new, *old)),
        Direction::Appeared,
    ));
    changes.extend(cases_only_in(old, new, pairs.iter().copied(), Direction::Vanished));
    changes.sort_by_key(|change| change.direction);
    let notes = notes(old, new, &pairs);
    RunComparison { format: COMPARISON_FORMAT, compared: pairs.len(), changes, quality, notes }
}

/// `None` unless the problem has an objective. Values with another goal cannot be compared.
fn gate(old: &Report, new: &Report, id: &str, max_loss_percent: f64) -> Option<QualityGate> {
    let (before, problem) = (old.problem(id), new.problem(id)?);
    let goal =
        problem.goal.filter(|goal| before.and_then(|it| it.goal).is_none_or(|it| it == *goal))?;
    let is_repeatable = !problem.unrepeatable && before.is_none_or(|it| !it.unrepeatable);
    Some(QualityGate { goal, max_loss_percent, is_repeatable })
}

/// Identifies a submission across runs. A student's work is the same whatever its file is called.
/// The number tells equal names apart.
fn identities(report: &Report) -> impl Iterator<Item = ((&str, &str), usize)> {
    let mut seen = HashMap::new();
    report.results.iter().map(move |result| {
        let name = (&*result.problem, result.student.as_deref().unwrap_or(&result.submission));
        (name, *seen.entry(name).and_modify(|count| *count += 1).or_insert(0))
    })
}

fn of(result: &SubmissionResult, direction: Direction) -> Change {
    Change {
        direction,
        problem: result.problem.clone(),
        submission: Some(result.submission.clone()),
        student: result.student.clone(),
        old: None,
        new: None,
        cases: Vec::new(),
    }
}

fn summary_of(result: &SubmissionResult) -> Option<ResultSummary> {
    Some(ResultSummary {
        outcome: result.outcome(),
        score: result.score,
        max_score: result.max_score,
    })
}

/// Ranks an outcome; higher is better. Returns `None` if the outcome says nothing about the
/// program.
fn rank_key(outcome: Outcome) -> Option<u8> {
    match outcome {
        Outcome::Verdict(Verdict::Je | Verdict::Skip) | Outcome::Stopped => None,
        Outcome::Verdict(Verdict::Ac) => Some(3),
        Outcome::Verdict(Verdict::Pa) => Some(2),
        Outcome::Verdict(Verdict::Ce) | Outcome::Missing | Outcome::Refused => Some(0),
        Outcome::Verdict(_) => Some(1),
    }
}

fn direction_of(new_to_old: Ordering) -> Option<Direction> {
    match new_to_old {
        Ordering::Less => Some(Direction::Worse),
        Ordering::Equal => None,
        Ordering::Greater => Some(Direction::Better),
    }
}

fn is_valid(verdict: Option<Verdict>) -> bool {
    matches!(verdict, Some(Verdict::Ac | Verdict::Pa))
}

/// Under an objective, AC, PA and the score follow the best known values, so only `quality` counts.
fn submission_change(
    (old, new): ResultPair<'_>,
    has_objective: bool,
    quality: Option<&QualityChange>,
) -> Option<Change> {
    let before: HashMap<&str, &CaseResult> =
        old.cases.iter().map(|case| (&*case.name, case)).collect();
    let changed = |case: &CaseResult| {
        let before = before.get(&*case.name)?;
        let are_valid = is_valid(Some(before.verdict)) && is_valid(Some(case.verdict));
        case_change((old, new), before, case).filter(|_| !(has_objective && are_valid))
    };
    let mut cases: Vec<CaseChange> = new.cases.iter().filter_map(changed).collect();
    cases.sort_by_key(|case| case.direction);
    let has = |direction| cases.iter().any(|case| case.direction == direction);
    let fails_a_new_case =
        new.cases.iter().any(|case| case.verdict.is_failure() && !before.contains_key(&*case.name));
    // If timing noise may have changed a case, the changes of verdict and score are doubtful too.
    let overall = overall((old, new), has_objective);
    let overall = overall.filter(|_| !has(Direction::TooClose) || fails_a_new_case);
    let by_quality = quality.and_then(|quality| match quality.kind {
        QualityKind::Invalid | QualityKind::Worse => Some(Direction::Worse),
        QualityKind::Better => Some(Direction::Better),
        QualityKind::Level | QualityKind::Unsettled => None,
    });
    let by_case = cases.first().map(|case| case.direction);
    let direction = [by_case, overall, by_quality].into_iter().flatten().min()?;
    Some(Change { old: summary_of(old), new: summary_of(new), cases, ..of(new, direction) })
}

fn overall((old, new): ResultPair<'_>, has_objective: bool) -> Option<Direction> {
    if has_objective && is_valid(old.verdict) && is_valid(new.verdict) {
        return None;
    }
    let is_other_outcome = old.outcome() != new.outcome();
    let Some((before, after)) = rank_key(old.outcome()).zip(rank_key(new.outcome())) else {
        return is_other_outcome.then_some(Direction::Changed);
    };
    // A partial run can show that a submission fails, but not that it passes.
    let higher = if after > before { new } else { old };
    let is_proven = higher.complete || before.max(after) <= 1;
    let by_verdict = direction_of(after.cmp(&before)).filter(|_| is_proven);
    let scores = old.score.zip(new.score).filter(|_| !has_objective);
    let by_score = scores.and_then(|(before, after)| {
        let gain = after * old.max_score - before * new.max_score;
        // Scores out of different totals were rounded differently.
        let is_rescaled = old.max_score != new.max_score;
        let rounding = if is_rescaled { 0.005 * (old.max_score + new.max_score) } else { 0.0 };
        direction_of(gain.total_cmp(&0.0)).filter(|_| gain.abs() > rounding)
    });
    let differs = is_other_outcome
        || !has_objective && old.complete && new.complete && old.score != new.score;
    [by_verdict, by_score, differs.then_some(Direction::Changed)].into_iter().flatten().min()
}

fn case_change(results: ResultPair<'_>, old: &CaseResult, new: &CaseResult) -> Option<CaseChange> {
    if old.verdict == Verdict::Skip || new.verdict == Verdict::Skip {
        return None;
    }
    let is_close = |case: &CaseResult, result: &SubmissionResult| {
        result.time_limit_ms.is_some_and(|limit| is_near_limit(case.cpu_ms, limit))
    };
    let crossed_the_limit = (old.verdict == Verdict::Tle) != (new.verdict == Verdict::Tle);
    let direction = match rank_key(old.verdict.into()).zip(rank_key(new.verdict.into())) {
        _ if crossed_the_limit && is_close(old, results.0) && is_close(new, results.1) => {
            Some(Direction::TooClose)
        }
        _ if (old.verdict, new.verdict) == (Verdict::Pa, Verdict::Pa) => {
            direction_of(new.fraction.total_cmp(&old.fraction))
        }
        Some((before, after)) => direction_of(after.cmp(&before)),
        None => None,
    };
    let summary_of = |case: &CaseResult| {
        // A report need not give the fraction.
        let share = if case.verdict == Verdict::Ac { 1.0 } else { case.fraction };
        Some(ResultSummary { outcome: case.verdict.into(), score: Some(share), max_score: 1.0 })
    };
    Some(CaseChange {
        direction: direction.or((old.verdict != new.verdict).then_some(Direction::Changed))?,
        name: new.name.clone(),
        old: summary_of(old),
        new: summary_of(new),
    })
}

/// For each problem of both runs, the cases that `one` has and `other` lacks.
fn cases_only_in<'a>(
    one: &'a Report,
    other: &'a Report,
    pairs: impl Iterator<Item = ResultPair<'a>>,
    direction: Direction,
) -> Vec<Change> {
    let mut extra: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let mut add = |problem: &'a str, own: Vec<&'a str>, others: HashSet<&str>| {
        let lacking = own.into_iter().filter(|name| !others.contains(name));
        extra.entry(problem).or_default().extend(lacking);
    };
    for problem in &one.problems {
        if let Some(counterpart) = other.problem(&problem.id) {
            let others = counterpart.cases.iter().map(|case| &*case.name).collect();
            add(&problem.id, problem.cases.iter().map(|case| &*case.name).collect(), others);
        }
    }
    // A report need not describe its problems, but a whole result lists every case.
    for (own, counterpart) in
        pairs.filter(|(_, counterpart)| counterpart.complete && !counterpart.cases.is_empty())
    {
        let others = counterpart.cases.iter().map(|case| &*case.name).collect();
        add(&own.problem, own.cases.iter().map(|case| &*case.name).collect(), others);
    }
    let change = |(problem, mut names): (&str, Vec<&str>)| {
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(*name));
        let case =
            |name: &str| CaseChange { direction, name: name.to_owned(), old: None, new: None };
        Change {
            direction,
            problem: problem.to_owned(),
            submission: None,
            student: None,
            old: None,
            new: None,
            cases: names.into_iter().map(case).collect(),
        }
    };
    extra.into_iter().filter(|(_, names)| !names.is_empty()).map(change).collect()
}

fn notes(old: &Report, new: &Report, pairs: &[ResultPair<'_>]) -> Vec<String> {
    let mut notes = Vec::new();
    for problem in &new.problems {
        if old
            .problem(&problem.id)
            .is_some_and(|counterpart| counterpart.fingerprint != problem.fingerprint)
        {
            notes.push(format!("the problem {} is not the same in both runs", problem.id));
        }
    }
    if old.time_scale != new.time_scale {
        notes.push(format!("--time-scale was {} and is {}", old.time_scale, new.time_scale));
    }
    let mut tally = |words: &str, applies: fn(&ResultPair<'_>) -> bool| match pairs
        .iter()
        .filter(|pair| applies(pair))
        .count()
    {
        0 => {}
        count => notes.push(format!("{} {words}", text::count(count, "submission"))),
    };
    tally("ran only in part, so not everything could be compared", |(old, new)| {
        !old.complete || !new.complete
    });
    tally("could not be judged in the new run", |(_, new)| new.verdict == Some(Verdict::Je));
    tally(
        "took over twice as long, but one timing proves nothing; try `gavel bench --against`",
        |(old, new)| {
            old.verdict == new.verdict && new.slowest_ms() > (old.slowest_ms() * 2.0).max(100.0)
        },
    );
    notes
}
