//! `gavel verify`.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use crate::model::{Context, Error, Result, Verdict};
use crate::report;
use crate::run::{Blob, PreparedProblem};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem
    id: String,
    /// The case that the output is for
    #[arg(long, value_name = "NAME")]
    case: String,
    /// The output [default: stdin]
    file: Option<PathBuf>,
    #[command(flatten)]
    running: RunOptions,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let course = options::load_course()?;
    let problem = &course.problems[course.problem_index(&arguments.id)?];
    if !problem.checker.judges_an_output() {
        return Err(Error::Usage(format!(
            "`{}` is interactive or has several passes, so it has no output to verify; use `gavel grade`",
            problem.id
        )));
    }
    let index = options::one_case(problem, &arguments.case)?;
    let case = &problem.cases[index];
    if case.effects.ignores_output || !case.kind.is_program() {
        return Err(Error::Usage(format!(
            "the output of case `{}` is not judged, so there is nothing to verify; use `gavel grade`",
            case.name
        )));
    }
    if !case.effects.is_default() {
        console::warn(
            "only the output is judged here; `gavel grade` also judges this case's files and exit code",
        );
    }
    let output = read_output(arguments.file.as_deref(), problem.binary)?;

    let runs_a_program = case.checker.program().is_some() || problem.needs_a_program_for(case);
    let engine = arguments.running.start_if(runs_a_program, &course)?;
    let prepared = PreparedProblem::new(&engine, &course, problem);
    let judged = engine
        .with_worker(|worker| prepared.verify(&prepared.case(index, worker)?, &output, worker))?;
    let mut result = judged.for_case(problem, index);
    if let Some(detail) = result.detail.as_mut().filter(|_| result.verdict == Verdict::Ac) {
        detail.input = None;
    }
    console::print(&report::case_failure(&result, None));
    options::print_warnings(&engine);
    Ok(match result.verdict {
        verdict if problem.default_expectation().verdicts.contains(&verdict) => Exit::Success,
        Verdict::Je => Exit::JudgeError,
        _ => Exit::Unexpected,
    })
}

/// A person saved or piped this output, so a BOM is read as for a case file.
fn read_output(file: Option<&Path>, binary: bool) -> Result<Blob> {
    let name = file.unwrap_or(Path::new("stdin")).display();
    let source: Box<dyn Read> = match file {
        Some(path) if path != Path::new("-") => {
            Box::new(std::fs::File::open(path).or_usage(format_args!("cannot read {name}"))?)
        }
        _ => Box::new(std::io::stdin()),
    };
    let mut source = if binary { source } else { Box::new(crate::matcher::without_bom(source)) };
    Blob::from_stream(&mut source, &std::env::temp_dir())
        .or_usage(format_args!("cannot read {name}"))
}
