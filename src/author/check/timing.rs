//! The time limit is well above what the right solutions need, and well below what the slow ones do.

use super::{Finding, Severity, solutions};
use crate::model::{Course, Result, Submission, Verdict, text};
use crate::run::{PreparedProblem, Selection};

/// The limit is at least this many times the slowest solution that must pass.
const MARGIN_BELOW: f64 = 2.0;
/// A solution that must be too slow needs at least this many times the limit.
const MARGIN_ABOVE: f64 = 1.5;
/// How many times the limit each kind of solution is given, to measure the time that it really
/// needs.
const LIMIT_FACTOR_FOR_FAST: u32 = 10;
const LIMIT_FACTOR_FOR_SLOW: u32 = 2;
/// The limits that are suggested, in milliseconds. Longer ones are whole tens of seconds.
const ROUND_LIMITS: [f64; 11] = [1e2, 2e2, 3e2, 5e2, 1e3, 2e3, 3e3, 4e3, 5e3, 7e3, 1e4];

/// A solution's slowest case.
struct SlowestCase {
    label: String,
    /// In the spec's terms: without the language's factor and the time scale.
    ms: f64,
    /// It was stopped, so it needs more than `ms`.
    is_cut: bool,
}

pub fn margins(
    prepared: &PreparedProblem<'_>,
    index: usize,
    submissions: &[Submission],
) -> Result<Finding> {
    let finding = |severity: Severity, words: &str| Ok(Finding::new("time limit", severity, words));
    if let Some(stop) = prepared.problem.limits.stop {
        let (limit, end) = (prepared.problem.limits.time, stop.after + stop.grace);
        let [after, limit_words] = [stop.after, limit].map(text::duration);
        return match limit < end {
            true => finding(
                Severity::Warning,
                &format!(
                    "a solver that runs until `stop` may exceed {limit_words}; remove `time_limit`"
                ),
            ),
            false => finding(Severity::Ok, &format!("solvers are stopped after {after}")),
        };
    }
    let expecting = |allowed: &[Verdict]| -> Vec<Submission> {
        let fits = |submission: &&Submission| {
            let verdicts = submission.expectation.as_ref().map_or(&[][..], |it| &it.verdicts);
            !verdicts.is_empty() && verdicts.iter().all(|verdict| allowed.contains(verdict))
        };
        submissions.iter().filter(fits).cloned().collect()
    };
    let mut passing = expecting(&[Verdict::Ac, Verdict::Pa]);
    let reference = solutions::as_submission(prepared, index);
    passing.extend(reference.filter(|it| passing.iter().all(|other| other.path != it.path)));
    let by_time = |a: &SlowestCase, b: &SlowestCase| a.ms.total_cmp(&b.ms);
    let fast = time(prepared, index, &passing, LIMIT_FACTOR_FOR_FAST)?.into_iter().max_by(by_time);
    let slow = time(prepared, index, &expecting(&[Verdict::Tle]), LIMIT_FACTOR_FOR_SLOW)?;
    let slow = slow.into_iter().min_by(by_time);
    let Some(fast) = fast else {
        return finding(Severity::Warning, "not checked; no reference or submission passes");
    };

    let limit = prepared.problem.limits.time.as_secs_f64() * 1000.0;
    let suggested = suggest(&fast, slow.as_ref());
    let advice = match suggested {
        Some(suggested) => format!("suggested: {}", text::time(suggested)),
        None if fast.is_cut => "raise it, or fix that solution".to_owned(),
        None => {
            "no limit leaves room on both sides, so add a case that tells them apart".to_owned()
        }
    };
    let (severity, assessment) = match &slow {
        _ if fast.ms * MARGIN_BELOW > limit => (Severity::Error, "is too tight"),
        Some(slow) if slow.ms < limit * MARGIN_ABOVE => (Severity::Error, "is too loose"),
        None if suggested.is_some_and(|suggested| limit >= suggested * 10.0) => {
            (Severity::Warning, "is far more than is needed")
        }
        _ => (Severity::Ok, "leaves room"),
    };
    let slow = match slow {
        Some(slow) => format!("fastest that must be TLE: {slow}"),
        None => "no submission is expected to be TLE".to_owned(),
    };
    let limit = text::time(limit);
    finding(
        severity,
        &format!("{limit} {assessment}; {advice}\nslowest that must pass: {fast}\n{slow}"),
    )
}

/// Times the solutions. One that fails for a reason other than time is left out, because `grade`
/// reports it.
fn time(
    prepared: &PreparedProblem<'_>,
    index: usize,
    solutions: &[Submission],
    limit_factor: u32,
) -> Result<Vec<SlowestCase>> {
    let mut problem = prepared.problem.clone();
    problem.limits.time *= limit_factor;
    let allowed = problem.limits.time.as_secs_f64() * 1000.0;
    let mut course = Course::clone(prepared.course);
    course.problems[index] = problem;
    let selection =
        Selection { fail_fast: true, has_generous_limits: true, ..Selection::default() };
    let report = prepared.engine.grade(&course, solutions, &selection, &|_| ());
    prepared.engine.host.cancel.check()?;
    let timed = report.results.into_iter().filter_map(|result| {
        let is_cut = result.verdict == Some(Verdict::Tle);
        let share = if is_cut { 1.0 } else { result.slowest_ms() / result.time_limit_ms? };
        (is_cut || !result.verdict?.is_failure()).then_some(SlowestCase {
            label: result.submission,
            ms: share * allowed,
            is_cut,
        })
    });
    Ok(timed.collect())
}

/// Suggests a limit: the first round number that is 1.5 times the required minimum, and at least a
/// second. If a slow solution would come too near that, it takes the longest limit with a margin on
/// both sides.
fn suggest(fast: &SlowestCase, slow: Option<&SlowestCase>) -> Option<f64> {
    let least = Some(fast.ms * MARGIN_BELOW).filter(|_| !fast.is_cut)?;
    let most = slow.map_or(f64::INFINITY, |slow| slow.ms / MARGIN_ABOVE);
    let wanted = (least * 1.5).max(1000.0);
    let round = || ROUND_LIMITS.into_iter();
    let generous = round().find(|limit| *limit >= wanted).unwrap_or((wanted / 1e4).ceil() * 1e4);
    let midway = ((least * most).sqrt() / 10.0).round() * 10.0;
    let choices = [generous].into_iter().chain(round().rev().filter(|limit| *limit < generous));
    choices.chain([midway]).find(|limit| (least..=most).contains(limit))
}

impl std::fmt::Display for SlowestCase {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let over = if self.is_cut { "over " } else { "" };
        write!(formatter, "{}, {over}{}", self.label, text::time(self.ms))
    }
}
