//! Each best known value belongs to a case, and its kept output still earns it.

use std::collections::HashSet;
use std::fs::File;

use super::{Finding, Severity, catch_judge_error};
use crate::model::{Context, Objective, Result, text};
use crate::run::{Blob, CaseData, PreparedProblem, Worker};

const TOPIC: &str = "best";

/// `None` if the problem has no best known values.
pub fn records(prepared: &PreparedProblem<'_>, cases: &[CaseData]) -> Result<Option<Finding>> {
    let problem = prepared.problem;
    let Some(objective) = problem.objective.as_ref().filter(|it| !it.best.is_empty()) else {
        return Ok(None);
    };
    let has_output = |name: &str| objective.record_file(name).is_some_and(|path| path.is_file());
    let kept = problem.cases_without_repeats().filter(|(_, case)| {
        problem.best_known(case).is_some() && has_output(case.name_without_seed())
    });
    let kept: Vec<usize> = kept.map(|(index, _)| index).collect();
    let faults = prepared.engine.map_on_workers(&kept, |index, worker| {
        let fault = fault_of(prepared, objective, (*index, &cases[*index]), worker);
        Ok(catch_judge_error(fault)?.unwrap_or_else(Some))
    })?;
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    let names: HashSet<&str> = problem.cases.iter().map(|case| case.name_without_seed()).collect();
    let unknown = objective.best.keys().find(|name| !names.contains(name.as_str()));
    if let Some(name) = unknown.filter(|_| faults.is_empty()) {
        let words = format!("`{name}` names no case; {}", text::suggest(name, names));
        return Ok(Some(Finding::new(TOPIC, Severity::Warning, words)));
    }
    let values = text::count(objective.best.len(), "value");
    let sound = format!("{values}, {} with a kept output that the checker accepts", kept.len());
    Ok(Some(Finding::of_faults(TOPIC, &faults, sound)))
}

fn fault_of(
    prepared: &PreparedProblem<'_>,
    objective: &Objective,
    (index, data): (usize, &CaseData),
    worker: &mut Worker,
) -> Result<Option<String>> {
    let name = prepared.problem.cases[index].name_without_seed();
    let path = objective.record_file(name).unwrap_or_default();
    let (label, best) = (prepared.course.label(&path), objective.best[name]);
    let output = File::open(&path)
        .and_then(|mut file| Blob::from_stream(&mut file, prepared.engine.host.workspace()))
        .or_judge(format_args!("cannot read {label}"))?;
    let result = prepared.verify(data, &output, worker)?.for_case(prepared.problem, index);
    let differs =
        |value: f64| objective.goal.is_better(value, best) || objective.goal.is_better(best, value);
    let found = match result.objective {
        Some(value) if !differs(value) => return Ok(None),
        Some(value) => format!("has the value {}", text::number(value)),
        None => format!("gets {}", result.verdict),
    };
    let best = text::number(best);
    Ok(Some(format!(
        "{label} {found}, but is kept for {best}; correct the value, or remove the output"
    )))
}
