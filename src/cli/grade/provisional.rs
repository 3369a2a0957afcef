//! Under `--watch`, shows the samples' results from a quick build while the release build goes on.

use std::sync::Mutex;
use std::sync::atomic::Ordering;

use super::plan::Plan;
use crate::cli::console::Console;
use crate::memo::lock;
use crate::model::{BuildMode, CaseResult, Event, Submission, Verdict};
use crate::report::{DIM, safe_line, verdict_style};
use crate::run::{Engine, PreparedProblem, Selection};

/// Calls `grade`, and meanwhile prints provisional results. `grade` gets a function that it must
/// call before it prints a real one.
pub fn beside<T>(
    engine: &Engine,
    plan: &Plan,
    console: Console,
    grade: impl FnOnce(&(dyn Fn() + Sync)) -> T,
) -> T {
    let is_over = Mutex::new(false);
    let end = || *lock(&is_over) = true;
    let show = |event: Event<'_>| {
        if let (Event::Case { result, .. }, false) = (event, *lock(&is_over)) {
            console.print(&line(result));
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| grade_quickly(engine, plan, &show));
        let outcome = grade(&end);
        end();
        // The quick run is no longer wanted. The wait for the next save clears this.
        engine.host.cancel.stale.store(true, Ordering::Relaxed);
        outcome
    })
}

fn grade_quickly(engine: &Engine, plan: &Plan, show: &(dyn Fn(Event<'_>) + Sync)) -> Option<()> {
    let [submission] = &plan.submissions[..] else { return None };
    let problem = &plan.course.problems[submission.problem];
    let chosen =
        plan.selection.chosen(problem).unwrap_or_else(|| (0..problem.cases.len()).collect());
    let samples = chosen.into_iter().map(|index| &problem.cases[index]).filter(|case| case.sample);
    let cases: Vec<String> = samples.map(|case| case.name.clone()).collect();
    let is_built_here = submission.variant.as_ref().is_none_or(|it| it.host_build().is_none());
    if cases.is_empty() || !is_built_here || submission.build_mode != BuildMode::Release {
        return None;
    }
    let recipe = PreparedProblem::new(engine, &plan.course, problem).recipe(submission);
    recipe.ok()?.ok()?.in_mode(BuildMode::Quick)?;
    let quick = Submission { build_mode: BuildMode::Quick, ..submission.clone() };
    let selection = Selection { cases, has_generous_limits: true, ..Selection::default() };
    engine.grade(&plan.course, &[quick], &selection, show);
    Some(())
}

fn line(case: &CaseResult) -> String {
    let (verdict, style) = (case.verdict, verdict_style(Some(case.verdict)));
    let detail = case.detail.as_deref();
    let remark = match verdict {
        Verdict::Tle => Some("; it may be fast enough once it is optimised".to_owned()),
        _ => detail.and_then(|it| it.crash.as_ref()).map(|crash| format!("; {}", safe_line(crash))),
    };
    let (name, remark) = (safe_line(&case.name), remark.unwrap_or_default());
    format!("{style}{verdict:<3}{style:#} on case {name} {DIM}(provisional{remark}){DIM:#}\n")
}
