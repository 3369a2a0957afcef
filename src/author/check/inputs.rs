//! Every input is valid, and none is there twice.

use std::collections::HashMap;

use super::{Finding, Severity, all};
use crate::cache::Key;
use crate::model::Result;
use crate::run::{Blob, CaseData, PreparedProblem};

pub fn validity(prepared: &PreparedProblem<'_>, cases: &[CaseData]) -> Result<Finding> {
    let finding = |severity: Severity, words: &str| Ok(Finding::new("inputs", severity, words));
    let problem = prepared.problem;
    if problem.validators.is_empty() {
        let words = "not checked; add a `validator`, which `stress` also needs for shrinking";
        return finding(Severity::Warning, words);
    }
    let cases: Vec<_> =
        problem.cases.iter().zip(cases).filter(|(_, data)| data.has_input()).collect();
    let faults = prepared.engine.map_on_workers(&cases, |(case, data), worker| {
        let validation_error = prepared.validation_error(
            &data.input.content,
            &case.validator_args,
            &mut worker.tool,
        )?;
        Ok(validation_error.map(|validation_error| {
            format!("case {} is not valid; fix it, or the validator\n{validation_error}", case.name)
        }))
    })?;
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    let junk = Blob::from_bytes(b"\x01\x7f no input looks like this \xff\n\n\t\n");
    let arguments = &problem.cases[0].validator_args;
    let validation_error = prepared
        .engine
        .with_worker(|worker| prepared.validation_error(&junk, arguments, &mut worker.tool));
    if validation_error?.is_none() && faults.is_empty() && !problem.binary {
        return finding(Severity::Warning, "the validator accepts even junk; make it stricter");
    }
    let sound = format!("the validator accepts {}", all(cases.len(), "case"));
    Ok(Finding::of_faults("inputs", &faults, sound))
}

/// Looks for cases with the same input. The same input under two checkers is not a duplicate.
pub fn duplicates(prepared: &PreparedProblem<'_>, cases: &[CaseData]) -> Finding {
    let mut first_with: HashMap<Key, &str> = HashMap::new();
    let mut faults = Vec::new();
    for (case, data) in prepared.problem.cases.iter().zip(cases) {
        let key = prepared.case_key(&CaseData { answer: Blob::from_bytes(b""), ..data.clone() });
        let first = *first_with.entry(key).or_insert(&case.name);
        if first != case.name {
            faults.push(format!(
                "cases {first} and {} have the same input; keep one, which may list several groups",
                case.name
            ));
        }
    }
    Finding::of_faults("duplicates", &faults, "no two cases have the same input".to_owned())
}
