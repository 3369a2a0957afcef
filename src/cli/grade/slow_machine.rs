//! Tells a machine that is slower than a contest's from a solution with a wrong label.

use crate::model::{Course, Report, Submission, SubmissionResult, Verdict, text};
use crate::run::{Engine, Selection};

/// A solution that needs more than this many times its limit is too slow on any machine.
const MAX_FACTOR: f64 = 10.0;
/// Times vary from run to run.
const MARGIN: f64 = 1.2;
const MAX_NAMED: usize = 5;

/// A warning if accepted solutions got TLE under a jury's time limit, and pass with more time.
pub fn warning(
    engine: &Engine,
    course: &Course,
    submissions: &[Submission],
    report: &Report,
) -> Option<String> {
    let of_a_jury = |it: &Submission| {
        course.problems[it.problem].has_jury_time_limit
            && it.path.starts_with(course.root.join("submissions"))
    };
    let timed_out =
        |result: &SubmissionResult| result.cases.iter().any(|it| it.verdict == Verdict::Tle);
    let with_a_timeout = |is_as_expected: bool| {
        let all = submissions.iter().zip(&report.results);
        let chosen = all.filter(|(it, result)| {
            of_a_jury(it) && timed_out(result) && result.as_expected == is_as_expected
        });
        Vec::from_iter(chosen.map(|(submission, _)| submission.clone()))
    };
    let grade_with = |factor: f64, submissions: &[Submission]| {
        let mut course = course.clone();
        course.problems.iter_mut().for_each(|it| it.limits.time = it.limits.time.mul_f64(factor));
        let selection = Selection { has_generous_limits: true, ..Selection::default() };
        engine.grade(&course, submissions, &selection, &|_| {}).results
    };
    let mut slow = with_a_timeout(false);
    slow.retain(|it| it.expectation.as_ref().is_some_and(|it| it.verdicts.contains(&Verdict::Ac)));
    (!slow.is_empty()).then_some(())?;
    let mut passed = grade_with(MAX_FACTOR, &slow);
    // One that sleeps would gain nothing from a faster machine.
    let needs_more_cpu = |it: &SubmissionResult| {
        it.time_limit_ms.is_some_and(|limit| it.slowest_ms() * MARGIN * MARGIN > limit / MAX_FACTOR)
    };
    passed.retain(|result| result.as_expected && needs_more_cpu(result));
    let needs =
        passed.iter().filter_map(|it| Some(it.slowest_ms() / it.time_limit_ms? * MAX_FACTOR));
    let scale =
        (needs.reduce(f64::max)?.max(1.0) * MARGIN * report.time_scale * 10.0).ceil() / 10.0;
    let mut warning = format!(
        "this machine is slower than the jury's: {} labelled as accepted exceeded the time limit, and \
         would pass with `--time-scale {scale}`",
        text::count(passed.len(), "solution")
    );
    let mut too_quick = grade_with(scale / report.time_scale, &with_a_timeout(true));
    too_quick.retain(|result| !result.as_expected);
    if !too_quick.is_empty() {
        let names = Vec::from_iter(too_quick.iter().take(MAX_NAMED).map(|it| &*it.submission));
        let count = text::count(too_quick.len(), "slow solution");
        warning += &format!(
            ". Then {count} would get more than the label allows: {}",
            text::one_line(&names.join(", "))
        );
    }
    engine.host.cancel.check().ok().map(|()| warning)
}
