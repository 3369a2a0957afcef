//! Runs a benchmark: chooses the programs, times them, and summarises the times.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::Revision;
use super::statistics::{median, spread};
use super::timing::{Round, Runner, Schedule, Variant};
use crate::model::{Course, Problem, Report, Result, Submission, SubmissionResult, Verdict};
use crate::report::bench::{
    Against, BENCH_FORMAT, Benchmark, CaseTimes, Paired, Ranking, Speed, TimedVariant, Trend,
};
use crate::run::{Engine, PreparedProblem};
use crate::{build, judge};

/// The revision to compare with.
pub struct Baseline {
    pub revision: Revision,
    pub threshold_percent: f64,
}

enum OldVersion {
    Absent,
    Same,
    /// It differs, and is at this index in `submissions`.
    Different(usize),
}

pub struct Bench<'a> {
    engine: &'a Engine,
    course: &'a Course,
    baseline: Option<Baseline>,
    /// The variants, followed by their old versions. All must be graded before they are timed.
    pub submissions: Vec<Submission>,
    /// For each variant.
    old_versions: Vec<OldVersion>,
}

impl<'a> Bench<'a> {
    pub fn new(
        engine: &'a Engine,
        course: &'a Course,
        variants: &[Submission],
        baseline: Option<Baseline>,
    ) -> Result<Self> {
        let (mut submissions, mut old_versions) = (variants.to_vec(), Vec::new());
        for variant in variants {
            let path = match &baseline {
                Some(Baseline { revision, .. }) => {
                    revision.export(&variant.path, &engine.host.new_folder("revision")?)?
                }
                None => None,
            };
            old_versions.push(match path {
                None => OldVersion::Absent,
                Some(path) if is_unchanged(engine, course, variant, &path) => OldVersion::Same,
                Some(path) => {
                    submissions.push(Submission { path, ..variant.clone() });
                    OldVersion::Different(submissions.len() - 1)
                }
            });
        }
        Ok(Bench { engine, course, baseline, submissions, old_versions })
    }

    /// Times the variants. `graded` is the report of grading `submissions`.
    pub fn time(
        &self,
        graded: &Report,
        rounds: Option<usize>,
        announce: &dyn Fn(Round<'_>),
    ) -> Result<Benchmark> {
        self.engine.host.cancel.check()?;
        let threshold = self.baseline.as_ref().map_or(0.0, |baseline| baseline.threshold_percent);
        let schedule = Schedule { rounds, threshold_ratio: 1.0 + threshold / 100.0 };
        let problems: BTreeSet<usize> =
            self.submissions.iter().map(|submission| submission.problem).collect();
        let ranking = |problem| self.time_problem(problem, graded, &schedule, announce);
        Ok(Benchmark {
            format: BENCH_FORMAT,
            gavel: graded.gavel.clone(),
            cpu: graded.cpu.clone(),
            against: self.baseline.as_ref().map(|baseline| Against {
                revision: baseline.revision.name.clone(),
                commit: baseline.revision.commit.clone(),
                threshold_percent: baseline.threshold_percent,
            }),
            problems: problems.into_iter().map(ranking).collect::<Result<_>>()?,
        })
    }

    fn time_problem(
        &self,
        index: usize,
        graded: &Report,
        schedule: &Schedule,
        announce: &dyn Fn(Round<'_>),
    ) -> Result<Ranking> {
        let problem = &self.course.problems[index];
        let prepared = PreparedProblem::new(self.engine, self.course, problem);
        let old_versions = self.old_versions.iter().enumerate();
        let old_versions: Vec<_> =
            old_versions.filter(|(own, _)| self.submissions[*own].problem == index).collect();
        let variants = self.engine.with_worker(|worker| {
            let mut runner = |at: usize| {
                let result = with_own_expectation(&graded.results[at], &self.submissions[at]);
                Runner::new(&prepared, &self.submissions[at], &result, worker)
            };
            let mut variants = Vec::new();
            for (own, old_version) in &old_versions {
                let old = if let OldVersion::Different(at) = old_version {
                    Some(runner(*at)?)
                } else {
                    None
                };
                variants.push(Variant { new: runner(*own)?, old });
            }
            schedule.run(&prepared, &mut variants, worker, announce).map(|()| variants)
        })?;
        // Only the rounds that every variant took part in can be compared.
        let rounds = variants.iter().map(|variant| variant.new.rounds());
        let rounds = rounds.filter(|rounds| *rounds > 0).min().unwrap_or(0);
        let timed = variants.into_iter().zip(old_versions).map(|(variant, (_, old_version))| {
            let change = self
                .baseline
                .as_ref()
                .map(|_| change(&variant, old_version, schedule.threshold_ratio));
            TimedVariant { change, ..summarise(problem, variant.new, rounds) }
        });
        let (id, title) = (problem.id.clone(), problem.title.clone());
        Ok(Ranking { id, title, rounds, variants: ranked(timed.collect()) })
    }
}

fn is_unchanged(engine: &Engine, course: &Course, variant: &Submission, old: &Path) -> bool {
    if variant.path != course.root {
        return build::digest(old).is_some_and(|old| Some(old) == build::digest(&variant.path));
    }
    // The course's own files are in this folder too, so compare only what is built.
    let prepared = PreparedProblem::new(engine, course, &course.problems[variant.problem]);
    let key = |submission: &Submission| {
        let recipe = prepared.recipe(submission);
        Some(recipe.ok()?.ok()?.key)
    };
    let old = key(&Submission { path: old.to_owned(), ..variant.clone() });
    old.is_some() && old == key(variant)
}

/// `grade --case` asks for AC. A variant that is timed on some cases need only agree with `[expect]`.
fn with_own_expectation(result: &SubmissionResult, variant: &Submission) -> SubmissionResult {
    let mut result = result.clone();
    if let Some(expectation) = variant.expectation.as_ref().filter(|_| !result.complete) {
        result.as_expected = judge::may_meet(&result, expectation);
        result.expected = Some(expectation.to_string());
    }
    result
}

fn hundredths(milliseconds: f64) -> f64 {
    (milliseconds * 100.0).round() / 100.0
}

fn summarise(problem: &Problem, runner: Runner<'_>, rounds: usize) -> TimedVariant {
    let result = &runner.result;
    let times: HashMap<&str, &[f64]> = runner
        .times
        .iter()
        .map(|(case, times)| (&*problem.cases[*case].name, &times[..rounds]))
        .collect();
    let cases = result.cases.iter().map(|case| {
        let times = times.get(&*case.name);
        CaseTimes {
            name: case.name.clone(),
            verdict: case.verdict,
            median_ms: times.map(|times| hundredths(median(times))),
            times_ms: times.map(|times| times.to_vec()).unwrap_or_default(),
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
        change: None,
        cases: cases.collect(),
        result: runner.result,
    }
}

/// Ranks by score and then by time. Variants that fail a case come last.
fn ranked(mut variants: Vec<TimedVariant>) -> Vec<TimedVariant> {
    let key = |variant: &TimedVariant| {
        let time = variant.pace.as_ref().map(|pace| pace.median_ms);
        // Under `--case` there is no score.
        let earned = || variant.result.cases.iter().map(|case| case.fraction).sum();
        let score = variant.score.unwrap_or_else(earned);
        (time.is_none(), variant.verdict != Some(Verdict::Ac), -score, time)
    };
    variants.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
    let mut best = None;
    for (index, pace) in variants.iter_mut().filter_map(|timed| timed.pace.as_mut()).enumerate() {
        let time = pace.median_ms.max(0.01);
        (pace.rank, pace.ratio) = (index + 1, time / *best.get_or_insert(time));
    }
    variants
}

fn change(variant: &Variant<'_>, old_version: &OldVersion, threshold_ratio: f64) -> Trend {
    let Some(old) = &variant.old else {
        return if matches!(old_version, OldVersion::Same) { Trend::Unchanged } else { Trend::New };
    };
    // A case that no longer ends has no time to pair, and `[expect]` may already allow a TLE.
    let limit = old.result.time_limit_ms.unwrap_or(0.0);
    let was_quick: BTreeSet<&str> = (old.result.cases.iter())
        .filter(|case| matches!(case.verdict, Verdict::Ac | Verdict::Pa))
        .filter(|case| case.cpu_ms * threshold_ratio.max(2.0) < limit)
        .map(|case| &*case.name)
        .collect();
    let mut too_slow = variant.new.result.cases.iter().filter(|case| case.verdict == Verdict::Tle);
    if let Some(case) = too_slow.find(|case| was_quick.contains(&*case.name)) {
        return Trend::TimesOut { case: case.name.clone() };
    }
    let pairs = variant.pairs();
    let Some((ratio, pairs)) = pairs.and_then(|pairs| Some((pairs.ratio()?, pairs))) else {
        return Trend::Incomparable { old_outcome: old.result.outcome() };
    };
    let paired = Paired {
        ratio: ratio.median,
        low: ratio.low,
        high: ratio.high,
        old_ms: hundredths(median(&pairs.old)),
        new_ms: hundredths(median(&pairs.new)),
        rounds: pairs.new.len(),
    };
    if pairs.is_negligible() {
        Trend::Level(paired)
    } else if ratio.is_above(threshold_ratio) {
        Trend::Slower(paired)
    } else if ratio.inverse().is_above(threshold_ratio) {
        Trend::Faster(paired)
    } else if ratio.is_clear_of(threshold_ratio) {
        Trend::Level(paired)
    } else {
        Trend::Unsettled(paired)
    }
}
