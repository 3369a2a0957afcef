//! Grades each problem's reference, because a case that it fails may have a wrong answer.

use std::collections::BTreeSet;

use crate::model::class::ReferenceFailure;
use crate::model::{Course, Submission, Verdict};
use crate::run::{Engine, Selection};

/// The cases that a reference fails, in the problems that `submissions` are for.
pub fn reference_failures(
    engine: &Engine,
    course: &Course,
    submissions: &[Submission],
) -> Vec<ReferenceFailure> {
    let problems: BTreeSet<usize> = submissions.iter().map(|one| one.problem).collect();
    let reference = |problem: usize| {
        let path = course.problems[problem].reference.clone()?;
        let label = course.label(&path);
        Some(Submission { problem, path, label, ..Submission::default() })
    };
    let references: Vec<Submission> = problems.into_iter().filter_map(reference).collect();
    if references.is_empty() {
        return Vec::new();
    }
    let selection = Selection { all_cases: true, ..Selection::default() };
    let mut failures = Vec::new();
    for result in engine.grade(course, &references, &selection, &|_| {}).results {
        let failed = result.cases.into_iter();
        let failed = failed.filter(|case| case.verdict.is_failure() && case.verdict != Verdict::Je);
        failures.extend(failed.map(|case| ReferenceFailure {
            problem: result.problem.clone(),
            case: case.name,
            verdict: case.verdict,
        }));
    }
    failures
}
