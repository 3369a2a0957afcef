//! The `[[grading]]` tables.

use std::collections::{HashMap, HashSet};

use super::source::{PathKind, SpecSource};
use super::syntax::ProblemFile;
use crate::model::grading::{BUILT_IN_ARGS, GradingStep, Part};
use crate::model::{CaseKind, Problem, text};

pub fn steps(problem: &Problem, file: &ProblemFile, source: &mut SpecSource) -> Vec<GradingStep> {
    let Some(first) = file.grading.first() else { return Vec::new() };
    let has_tests = problem.cases.iter().any(|case| matches!(case.kind, CaseKind::Unlisted(_)));
    if !file.group.is_empty() || file.objective.is_some() || file.seeds.is_some() || has_tests {
        let title = "[[grading]] does not go with groups, an objective, seeds or `tests`";
        source.error_at(first.name.span(), title, "remove one of the two");
    }
    let cases = problem.cases.iter().enumerate();
    let mut known: HashMap<&str, Part> =
        cases.map(|(at, case)| (&*case.name, Part::Case(at))).collect();
    let mut steps = Vec::new();
    for table in &file.grading {
        let mut parts = Vec::new();
        for name in table.parts.iter() {
            match known.get(name.as_str()) {
                Some(part) => parts.push(*part),
                None if source.has_enough_errors() => {}
                None => {
                    let title =
                        format!("there is no case or earlier step `{}`", text::one_line(name));
                    let names = problem.cases.iter().map(|case| case.name.as_str());
                    source.error_at(table.parts.span(), title, text::suggest(name, names));
                }
            }
        }
        if table.parts.is_empty() {
            source.error_at(table.parts.span(), "this step has no parts", "name a case");
        }
        if known.insert(&table.name, Part::Step(steps.len())).is_some() {
            source.error_at(
                table.name.span(),
                "a case or a step already has this name",
                "rename one",
            );
        }
        if let Some(args) = table.args.as_ref().filter(|_| table.program.is_none())
            && let Some(word) = args.iter().find(|word| !BUILT_IN_ARGS.contains(&word.as_str()))
        {
            let title = format!("the built-in grader has no argument `{}`", text::one_line(word));
            source.error_at(args.span(), title, text::suggest(word, BUILT_IN_ARGS));
        }
        steps.push(GradingStep {
            name: table.name.to_string(),
            parts,
            program: table.program.as_ref().map(|path| source.path(path, PathKind::Program)),
            args: table.args.as_deref().cloned().unwrap_or_default(),
            stop_at_failure: table.stop_at_failure,
            accept_score: table.accept_score.unwrap_or(1.0),
            reject_score: table.reject_score.unwrap_or(0.0),
            points: table.points.map(|points| points.0),
        });
    }
    let used = HashSet::<&String>::from_iter(file.grading.iter().flat_map(|it| it.parts.iter()));
    for unused in file.grading.iter().rev().skip(1).filter(|it| !used.contains(&*it.name)) {
        let remedy = "add it to the `parts` of a later step, or remove it";
        source.error_at(unused.name.span(), "this step counts for nothing", remedy);
    }
    steps
}
