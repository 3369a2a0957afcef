//! Tests whether a problem is sound, by running its programs on its cases and on junk.

mod best;
mod checker;
mod generator;
mod inputs;
mod settings;
mod solutions;
mod timing;

use crate::build::Purpose;
use crate::model::{Course, Error, FileRole, Result, Submission, text};
use crate::run::{CaseData, Engine, PreparedProblem};

/// Further faults of one kind are only counted.
const MAX_LISTED: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Ok,
    /// Something could not be checked, or is risky but gives no unfair verdict.
    Warning,
    Error,
}

pub struct Finding {
    pub topic: &'static str,
    pub severity: Severity,
    /// One line. For a fault, with its remedy.
    pub summary: String,
    /// What a program said, and the further faults.
    pub evidence: String,
}

impl Finding {
    /// The lines of `words` after the first are the evidence.
    fn new(topic: &'static str, severity: Severity, words: impl AsRef<str>) -> Finding {
        let words = words.as_ref().trim_end();
        let (summary, evidence) = words.split_once('\n').unwrap_or((words, ""));
        Finding { topic, severity, summary: summary.to_owned(), evidence: evidence.to_owned() }
    }

    /// A finding with the first fault in full, and one line for each of the next few. With no
    /// faults, its text is `sound`.
    fn of_faults(topic: &'static str, faults: &[String], sound: String) -> Finding {
        let Some((first, others)) = faults.split_first() else {
            return Finding::new(topic, Severity::Ok, sound);
        };
        let mut words = first.trim_end().to_owned();
        for other in others.iter().take(MAX_LISTED) {
            words += &format!("\nalso: {}", other.split(['\n', ';']).next().unwrap_or(""));
        }
        if others.len() > MAX_LISTED {
            words += &format!("\nand {} more", others.len() - MAX_LISTED);
        }
        Finding::new(topic, Severity::Error, words)
    }
}

/// Checks a problem, and reports each finding as it is made. An error is the host's fault, not the
/// problem's.
pub fn check(
    engine: &Engine,
    course: &Course,
    problem: usize,
    submissions: &[Submission],
    report_finding: &mut dyn FnMut(Finding),
) -> Result<()> {
    let prepared = &PreparedProblem::new(engine, course, &course.problems[problem]);
    let unbuilt = programs(prepared)?;
    if !unbuilt.is_empty() {
        report_finding(Finding::of_faults("programs", &unbuilt, String::new()));
        return Ok(());
    }
    let first_round = generator::first_round(prepared)?;
    let cases = match cases(prepared)? {
        Ok(cases) => cases,
        Err(faults) => {
            report_finding(Finding::of_faults("cases", &faults, String::new()));
            return Ok(());
        }
    };
    if cases.iter().any(CaseData::has_input) {
        report_finding(inputs::validity(prepared, &cases)?);
    }
    if cases.iter().any(|case| case.kind.is_program()) {
        report_finding(inputs::duplicates(prepared, &cases));
    }
    let findings = [
        checker::on_junk(prepared, &cases)?,
        best::records(prepared, &cases)?,
        settings::wide_tolerance(prepared),
        settings::low_output_limit(prepared, &cases),
        settings::unused_sidecars(prepared),
    ];
    findings.into_iter().flatten().for_each(&mut *report_finding);
    report_finding(solutions::reference(prepared, problem)?);
    solutions::starter(prepared, problem)?.into_iter().for_each(&mut *report_finding);
    report_finding(timing::margins(prepared, problem, submissions)?);
    if let Some(first_round) = first_round {
        report_finding(generator::second_round(prepared, first_round)?);
    }
    Ok(())
}

/// Builds each of the problem's programs, and says which do not build.
fn programs(prepared: &PreparedProblem<'_>) -> Result<Vec<String>> {
    let PreparedProblem { engine, course, problem, .. } = prepared;
    let faults = engine.map_on_workers(&problem.programs(), |(role, path), worker| {
        let is_solution = *role == FileRole::Reference;
        let purpose = if is_solution { prepared.solution_purpose() } else { Purpose::Tool };
        let built = match engine.builder.recipe(course, path, purpose)? {
            Ok(recipe) => engine.builder.build(&recipe.first_build(), &mut worker.tool)?.map(drop),
            Err(rejection) => Err(rejection),
        };
        Ok(built.err().map(|rejection| format!("{}: {rejection}", course.label(path))))
    })?;
    Ok(faults.into_iter().flatten().collect())
}

/// Every case's input and answer, or why some cannot be made.
fn cases(
    prepared: &PreparedProblem<'_>,
) -> Result<std::result::Result<Vec<CaseData>, Vec<String>>> {
    let indices: Vec<usize> = (0..prepared.problem.cases.len()).collect();
    let made = prepared.engine.map_on_workers(&indices, |index, worker| {
        let name = &prepared.problem.cases[*index].name;
        Ok(catch_judge_error(prepared.case(*index, worker))?
            .map_err(|cause| format!("case {name}: {cause}")))
    })?;
    let faults: Vec<String> = made.iter().filter_map(|case| case.as_ref().err().cloned()).collect();
    Ok(if faults.is_empty() { Ok(made.into_iter().flatten().collect()) } else { Err(faults) })
}

/// Turns a judge error from one of the problem's own programs into a finding's text.
fn catch_judge_error<T>(outcome: Result<T>) -> Result<std::result::Result<T, String>> {
    match outcome {
        Err(Error::Judge(cause)) => Ok(Err(cause)),
        other => other.map(Ok),
    }
}

/// Such as "all 3 cases", or "the only case".
fn all(number: usize, noun: &str) -> String {
    if number == 1 {
        format!("the only {noun}")
    } else {
        format!("all {}", text::count(number, noun))
    }
}
