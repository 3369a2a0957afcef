//! The keys `seeds`, `stop`, `repeatable` and `[objective]`.

use std::collections::HashSet;
use std::time::Duration;

use super::best;
use super::case_folder::MAX_CASES;
use super::solver_syntax::{ObjectiveTable, Seeds};
use super::source::SpecSource;
use super::syntax::ProblemFile;
use super::values::Located;
use crate::files;
use crate::model::{Case, CaseInput, Data, Objective, Problem, Stop};

const USUAL_GRACE: Duration = Duration::from_secs(1);

/// The problem must already have its cases.
pub fn add(problem: &mut Problem, file: &ProblemFile, source: &mut SpecSource) {
    problem.repeatable = file.repeatable.as_deref().copied().unwrap_or(file.stop.is_none());
    if let Some(table) = &file.stop {
        let stop = Stop { after: table.after.0, grace: table.grace.map_or(USUAL_GRACE, |it| it.0) };
        problem.limits.stop = Some(stop);
        if file.time_limit.is_none() {
            problem.limits.time = stop.ample_cpu_time();
        }
        if let Some(repeatable) = file.repeatable.as_ref().filter(|it| ***it) {
            let title = "a run that the clock stops cannot be repeated";
            source.error_at(repeatable.span(), title, "remove this key, or remove `stop`");
        }
        if problem.is_interactive() {
            let title = "an interactive problem cannot have `stop`";
            source.error_at(table.span(), title, "let the interactor end the run");
        }
    }
    problem.objective = file.objective.as_ref().map(|table| objective(table, problem, source));
    if let Some(objective) = &problem.objective {
        // A wide glob in `inputs` also matches what `--update-best` wrote.
        let is_record =
            |case: &Case| matches!(&case.input.content, Data::File(path) if objective.keeps(path));
        problem.set_cases(problem.cases.iter().filter(|case| !is_record(case)).cloned().collect());
    }
    if let Some(written) = &file.seeds {
        problem.seeds = seeds(written, problem.cases.len(), source);
        let cases = problem.cases.iter().flat_map(|case| for_each_seed(case, &problem.seeds));
        problem.set_cases(cases.collect());
    }
}

fn seeds(written: &Located<Seeds>, cases: usize, source: &mut SpecSource) -> Vec<u64> {
    let seeds: Vec<u64> = match &**written {
        Seeds::Count(count) => (1..=*count).take(MAX_CASES + 1).collect(),
        Seeds::List(list) => list.clone(),
    };
    let (title, remedy) = match seeds.len() {
        0 => ("there are no seeds".to_owned(), "write at least one, or remove this key"),
        count if count.saturating_mul(cases) > MAX_CASES => {
            (format!("these seeds make more than {MAX_CASES} cases"), "use fewer seeds")
        }
        count if HashSet::<&u64>::from_iter(&seeds).len() < count => {
            ("a seed is in this list twice".to_owned(), "give each seed once")
        }
        _ => return seeds,
    };
    source.error_at(written.span(), title, remedy);
    vec![1]
}

/// A test or a lint runs once.
fn for_each_seed(case: &Case, seeds: &[u64]) -> Vec<Case> {
    let seeded = |seed: &u64| Case {
        name: format!("{}@{seed}", case.name),
        input: CaseInput { seed: Some(*seed), ..case.input.clone() },
        ..case.clone()
    };
    if case.kind.is_program() { seeds.iter().map(seeded).collect() } else { vec![case.clone()] }
}

fn objective(
    table: &Located<ObjectiveTable>,
    problem: &Problem,
    source: &mut SpecSource,
) -> Objective {
    let lacks_a_checker =
        |case: &&Case| !case.kind.is_program() || case.checker.program().is_none();
    if let Some(case) = problem.cases.iter().find(lacks_a_checker) {
        let title = format!("nothing gives the objective of case `{}`", case.name);
        source.error_at(table.span(), title, "give it a checker with `program = \"…\"`");
    }
    let best_file = table.best.as_ref().map(|written| source.future_path(written));
    let mut values = Default::default();
    if let Some((written, path)) = table.best.as_ref().zip(best_file.as_ref()) {
        match best::read(path) {
            _ if *path == files::resolved(&problem.spec) => {
                source.error_at(written.span(), "this is the spec itself", "name another file");
            }
            Ok(found) => values = found,
            Err(cause) => {
                let (title, remedy) = cause.rsplit_once("; ").unwrap_or((&cause, best::FORM));
                source.error_at(written.span(), format_args!("{}: {title}", **written), remedy);
            }
        }
    }
    let (after, file) = (table.after.clone(), table.file.clone());
    Objective { goal: table.goal.0, after, file, best_file, best: values }
}

/// Each would replace the other's records.
pub fn check_shared_best(problem: &Problem, earlier: &[Problem], source: &mut SpecSource) {
    let goal = |problem: &Problem| problem.objective.as_ref().map(|objective| objective.goal);
    let shares =
        |other: &&Problem| other.best_file().is_some() && other.best_file() == problem.best_file();
    if let Some(other) = earlier.iter().filter(shares).find(|other| goal(other) != goal(problem)) {
        let title = format_args!("`{}` has the same `best` file, and another goal", other.id);
        source.error_in_file(title, "give each problem its own file");
    }
}
