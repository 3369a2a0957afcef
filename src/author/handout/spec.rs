//! Writes a problem's spec again from its public parts, so that not even a comment can leak.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Value;

use super::Handout;
use crate::judge;
use crate::model::{Checker, Compare, Problem, Protocol, Result};

type Entries = Vec<(&'static str, Value)>;

/// Adds to `handout` every file that the spec names.
pub fn write<'a>(
    handout: &mut Handout<'a>,
    problem: &'a Problem,
    with_reference: bool,
) -> Result<String> {
    let limits = problem.limits;
    let mut top: Entries = vec![("format", 1.into()), ("title", problem.title.as_str().into())];
    if !problem.aliases.is_empty() {
        top.push(("aliases", problem.aliases.clone().into()));
    }
    top.extend([
        ("time_limit", time(limits.time)),
        ("memory_limit", size(limits.memory)),
        ("output_limit", size(limits.output)),
    ]);
    top.extend(problem.binary.then(|| ("binary", true.into())));
    let reference = problem.reference.clone().filter(|_| with_reference);
    for (key, source) in [
        ("statement", &problem.statement),
        ("reference", &reference),
        ("generator", &problem.generator),
        ("include", &problem.include),
    ] {
        if let Some(source) = source {
            top.push((key, path(&handout.take(problem, source, key)?)));
        }
    }
    let validators = problem.validators.iter();
    let validators =
        validators.map(|source| Ok(path(&handout.take(problem, source, "validator")?)));
    let validators: Vec<Value> = validators.collect::<Result<_>>()?;
    top.extend((!validators.is_empty()).then(|| ("validator", validators.into())));

    let mut tables = vec![("[checker]", checker(handout, problem, &problem.checker)?)];
    let samples = samples(handout, problem)?;
    // A checker that scores in points needs each case to be worth what it was.
    let programs = problem.cases.iter().filter_map(|case| case.checker.program());
    let programs: Vec<&PathBuf> = programs.map(|program| &program.path).collect();
    let scores_in_points = handout.files.values().any(|item| {
        matches!(&item.content, super::Content::Copy(file) if programs.iter().any(|it| file.starts_with(it)))
            && item.mentions("score.txt")
    });
    top.extend((!scores_in_points).then(|| ("points", problem.points.into())));
    for (index, mut case) in samples {
        if scores_in_points {
            let name = Value::from(problem.cases[index].name.as_str());
            let worth = judge::case_worth(problem, index);
            tables.push(("[[group]]", vec![("name", name.clone()), ("points", worth.into())]));
            case.push(("group", name));
        }
        tables.push(("[[case]]", case));
    }
    let lines = |entries: &Entries| -> String {
        entries.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
    };
    let tables = tables.iter().map(|(heading, entries)| format!("\n{heading}\n{}", lines(entries)));
    Ok(lines(&top) + &tables.collect::<String>())
}

/// Each sample becomes two files, even one that the generator or the reference makes.
fn samples<'a>(handout: &mut Handout<'a>, problem: &'a Problem) -> Result<Vec<(usize, Entries)>> {
    let prepared = handout.prepare(problem);
    let is_answered = problem.reference.is_some() && !problem.is_interactive();
    let mut tables = Vec::new();
    for (index, case) in problem.cases.iter().enumerate().filter(|(_, case)| case.sample) {
        let data = prepared.engine.with_worker(|worker| prepared.case(index, worker))?;
        let mut table: Entries = vec![("name", case.name.as_str().into()), ("sample", true.into())];
        let stem = Path::new(&problem.id).join("samples").join((tables.len() + 1).to_string());
        let answer = (case.answer.is_some() || is_answered).then_some(data.answer);
        let parts = [
            ("input_file", "in", "sample input", Some(data.input)),
            ("answer_file", "ans", "sample answer", answer),
        ];
        for (key, extension, role, content) in parts {
            if let Some(content) = content {
                let file = stem.with_extension(extension);
                table.push((key, path(&file)));
                handout.make(Path::new("problems").join(file), role, content);
            }
        }
        if !case.validator_args.is_empty() {
            table.push(("validator_args", case.validator_args.clone().into()));
        }
        if !Arc::ptr_eq(&case.checker, &problem.checker) {
            let own = checker(handout, problem, &case.checker)?.into_iter();
            let own: toml::Table = own.map(|(key, value)| (key.to_owned(), value)).collect();
            table.push(("checker", own.into()));
        }
        tables.push((index, table));
    }
    Ok(tables)
}

fn checker(handout: &mut Handout<'_>, problem: &Problem, checker: &Checker) -> Result<Entries> {
    let mut entries = Entries::new();
    match checker {
        Checker::Compare(comparison) => {
            let by = match comparison.by {
                Compare::Lines => "lines",
                Compare::Tokens => "tokens",
                Compare::Exact => "exact",
            };
            entries.push(("compare", by.into()));
            entries.extend(comparison.ignore_case.then(|| ("ignore_case", true.into())));
            if let Some(tolerance) = comparison.tolerance {
                entries.push(("float_absolute_tolerance", tolerance.absolute.into()));
                entries.push(("float_relative_tolerance", tolerance.relative.into()));
            }
        }
        Checker::Program(program) => {
            let protocol = match program.protocol {
                Protocol::Kattis => "kattis",
                Protocol::Testlib => "testlib",
            };
            entries.push(("program", path(&handout.take(problem, &program.path, "checker")?)));
            entries
                .extend((!program.args.is_empty()).then(|| ("args", program.args.clone().into())));
            entries
                .extend([("protocol", protocol.into()), ("time_limit", time(program.time_limit))]);
            entries.extend(program.interactive.then(|| ("interactive", true.into())));
        }
    }
    Ok(entries)
}

fn path(path: &Path) -> Value {
    path.to_string_lossy().as_ref().into()
}

fn time(time: std::time::Duration) -> Value {
    humantime::format_duration(time).to_string().into()
}

fn size(bytes: u64) -> Value {
    match bytes % crate::model::MIB {
        0 => format!("{}MiB", bytes / crate::model::MIB).into(),
        _ => format!("{bytes}B").into(),
    }
}
