//! Writes a problem's spec again from its public parts, so that not even a comment can leak.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Content, Handout, rust_cases, samples};
use crate::judge;
use crate::model::{Case, Checker, CheckerProgram, Error, FileRole, Problem, Result};
use crate::run::Blob;
use crate::spec::syntax::{CheckerTable, GroupTable, IoTable, ProblemFile};
use crate::spec::values::{Located, Names, Quantity, Right, Size, Time, Word};
use crate::spec::{ObjectiveTable, Seeds, StopTable, best};

/// The path that the new spec gives for each file of the problem that is handed out.
type NewPaths<'a> = HashMap<(FileRole, &'a Path), PathBuf>;

/// Returns the spec's text, and adds every file that it names to `handout`.
pub fn write<'a>(
    handout: &mut Handout<'a>,
    problem: &'a Problem,
    with_reference: bool,
) -> Result<String> {
    let paths = take_public_files(handout, problem, with_reference)?;
    let path_of = |role: FileRole, source: &Path| {
        paths.get(&(role, source)).map(|path| path.to_string_lossy().into_owned())
    };
    let single = |role: FileRole, source: &Option<PathBuf>| {
        path_of(role, source.as_deref()?).map(Located::from)
    };
    let validators = problem.validators.iter();
    let validators = validators.filter_map(|source| path_of(FileRole::Validator, source));
    let mut file = ProblemFile {
        format: Some(1),
        title: Some(problem.title.clone()),
        aliases: Names::of(problem.aliases.clone()),
        languages: Names::of(problem.languages.clone()),
        io: Some(
            IoTable {
                input: problem.io.input.clone().map(Located::from),
                output: problem.io.output.clone().map(Located::from),
            }
            .into(),
        ),
        allow: [
            (Right::Processes, problem.allow.processes),
            (Right::Loopback, problem.allow.loopback),
        ]
        .into_iter()
        .filter_map(|(right, is_given)| is_given.then_some(Word(right)))
        .collect(),
        time_limit: problem.limits.has_cpu_limit().then_some(Time(problem.limits.time)),
        stop: (problem.limits.stop)
            .map(|it| StopTable { after: Time(it.after), grace: Some(Time(it.grace)) }.into()),
        seeds: (!problem.seeds.is_empty()).then(|| Seeds::List(problem.seeds.clone()).into()),
        repeatable: (!problem.repeatable).then(|| false.into()),
        objective: objective_table(handout, problem)?,
        memory_limit: Some(Size(problem.limits.memory).into()),
        output_limit: Some(Size(problem.limits.output).into()),
        binary: problem.binary,
        statement: single(FileRole::Statement, &problem.statement),
        reference: single(FileRole::Reference, &problem.reference),
        generator: single(FileRole::Generator, &problem.generator),
        include: single(FileRole::Include, &problem.include),
        starter: single(FileRole::Starter, &problem.starter),
        rust: Some(rust_cases::rules(problem)),
        validator: Names::of(validators.collect()),
        checker: problem
            .cases
            .iter()
            .any(|it| it.kind.is_program())
            .then(|| checker_table(&problem.checker, &paths)),
        ..ProblemFile::default()
    };
    // A checker that scores in points needs each case to be worth what it was.
    let keeps_worths = scores_in_points(handout, problem);
    file.points = (!keeps_worths).then(|| Quantity(problem.points).into());
    let is_public_run = |(_, case): &(usize, &Case)| case.sample && case.kind.is_program();
    for (index, case) in problem.cases_without_repeats().filter(is_public_run) {
        let mut table = samples::table(handout, problem, index, file.case.len() + 1)?;
        if !Arc::ptr_eq(&case.checker, &problem.checker) {
            table.checker = Some(checker_table(&case.checker, &paths));
        }
        if keeps_worths {
            let name = case.name_without_seed().to_owned();
            let runs = problem.seeds.len().max(1) as f64;
            table.group = Names::of(vec![name.clone()]);
            file.group.push(GroupTable {
                name: name.into(),
                points: Some(Quantity(judge::case_worth(problem, index) * runs)),
                scoring: None,
                requires: None,
                partial_is_enough: false,
            });
        }
        file.case.push(table.into());
    }
    file.case.extend(rust_cases::tables(handout, problem)?.into_iter().map(Located::from));
    file.to_toml(&[])
}

/// Its file of best known values has only the samples.
fn objective_table(
    handout: &mut Handout<'_>,
    problem: &Problem,
) -> Result<Option<Located<ObjectiveTable>>> {
    let Some(objective) = &problem.objective else { return Ok(None) };
    let samples = problem.cases_without_repeats().map(|(_, case)| case).filter(|it| it.sample);
    let known = samples.filter_map(|it| Some((it.name_without_seed(), problem.best_known(it)?)));
    let values = best::with_values(None, &Vec::from_iter(known)).map_err(Error::Judge)?;
    let best = (!values.is_empty()).then(|| {
        let path = format!("{}/samples/best.toml", problem.id);
        let content = Blob::from_bytes(values.as_bytes());
        handout.make(Path::new("problems").join(&path), "best values of the samples", content);
        Located::from(path)
    });
    let (goal, after) = (Word(objective.goal), objective.after.clone());
    Ok(Some(ObjectiveTable { goal, after, file: objective.file.clone(), best }.into()))
}

fn take_public_files<'a>(
    handout: &mut Handout<'a>,
    problem: &'a Problem,
    with_reference: bool,
) -> Result<NewPaths<'a>> {
    let samples = problem.cases.iter().filter(|case| case.sample);
    let checkers = samples.map(|case| &case.checker).chain([&problem.checker]);
    let public_checkers: Vec<&Path> =
        checkers.filter_map(|checker| checker.program()).flat_map(CheckerProgram::paths).collect();
    let mut paths = NewPaths::new();
    for (role, source) in problem.files() {
        let is_public = match role {
            FileRole::Statement | FileRole::Generator | FileRole::Validator => true,
            FileRole::Include | FileRole::Starter => true,
            FileRole::Checker => public_checkers.contains(&source),
            FileRole::Reference => with_reference,
            FileRole::Grader => false,
            // Samples are written from their contents instead.
            FileRole::CaseData => false,
        };
        if is_public {
            paths.insert((role, source), handout.take(problem, source, role)?);
        }
    }
    Ok(paths)
}

fn scores_in_points(handout: &Handout<'_>, problem: &Problem) -> bool {
    let mut checkers = problem.programs();
    checkers.retain(|(role, _)| *role == FileRole::Checker);
    handout.files.values().any(|file| {
        let Content::Copy(source) = &file.content else { return false };
        checkers.iter().any(|(_, checker)| source.starts_with(checker))
            && file.mentions("score.txt")
    })
}

fn checker_table(checker: &Checker, paths: &NewPaths<'_>) -> Located<CheckerTable> {
    Located::from(match checker {
        Checker::Compare(comparison) => CheckerTable::of_comparison(*comparison),
        Checker::Program(program) => {
            let moved = |path: &Path| paths[&(FileRole::Checker, path)].clone();
            let (path, then) = (moved(&program.path), program.then.as_deref().map(moved));
            CheckerTable::of_program(CheckerProgram { path, then, ..program.clone() })
        }
    })
}
