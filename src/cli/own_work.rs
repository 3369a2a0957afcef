//! What `grade`, `run` and `stress` share: flags that replace a spec's keys, and work with no course.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::options;
use crate::model::{
    BuildMode, Checker, CheckerProgram, Compare, Comparison, Context, Course, Error, MIB, Problem,
    Protocol, Result, Submission, Tolerance,
};
use crate::spec::values::{Amount, Quantity, Size, Time};
use crate::{files, local, spec};

type Parsed<T> = std::result::Result<T, String>;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Your own work")]
pub struct OwnOptions {
    /// The CPU time for one case, such as 1s or 500ms [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = time)]
    time_limit: Option<Duration>,
    /// The memory, such as 512MiB [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory_limit: Option<u64>,
    /// Build with overflow checks in Rust and the sanitizers in C and C++, and allow four times the limits
    #[arg(long)]
    debug: bool,
    /// This is my own project: build it with my Cargo, outside the sandbox
    #[arg(long)]
    pub cargo: bool,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Your own work")]
pub struct CheckerOptions {
    /// Accept a number with at most this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    tolerance: Option<f64>,
    /// The source of a checker program, or one of lines, tokens, exact and json
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
}

fn time(text: &str) -> Parsed<Duration> {
    Time::try_from(Amount::WithUnit(text.to_owned())).map(|time| time.0)
}

fn memory(text: &str) -> Parsed<u64> {
    let bytes = Size::try_from(Amount::WithUnit(text.to_owned()))?.0;
    Some(bytes).filter(|bytes| *bytes >= 8 * MIB).ok_or_else(|| "allow at least 8MiB".to_owned())
}

fn tolerance(text: &str) -> Parsed<f64> {
    let error = Quantity::try_from(Amount::WithUnit(text.to_owned()))?.0;
    let remedy = "a relative error of 1 or more would accept almost anything; write it like 1e-6";
    Some(error).filter(|error| *error < 1.0).ok_or_else(|| remedy.to_owned())
}

/// The course that holds the working folder. If there is none with problems, it is an empty one.
pub fn course_or_folder() -> Result<Course> {
    let Ok(root) = spec::find_root(Path::new(".")) else { return spec::load_local(Path::new(".")) };
    let course = spec::load(&root)?;
    Ok(Course { is_local: course.problems.is_empty(), ..course })
}

/// The real path of a program that the user named.
pub fn program_path(path: &Path) -> Result<PathBuf> {
    let real = path.canonicalize().or_usage(format_args!("cannot find {}", path.display()))?;
    Ok(spec::program_named_by(&real).to_owned())
}

/// The samples beside a program that the user named.
pub fn samples_of(path: &Path, course: &Course) -> Result<local::Samples> {
    match local::Samples::of_source(&program_path(path)?, course) {
        // The search was beside the link's target, which is not where the user would look.
        Err(Error::Usage(cause)) if path.is_symlink() => Err(Error::Usage(format!(
            "{cause}\n{} is a link; name the source itself, and keep its samples beside it",
            path.display()
        ))),
        found => found,
    }
}

/// Adds a problem with no cases that is named after `source`, and returns its index.
pub fn add_blank_problem(course: &mut Course, source: &Path) -> usize {
    let name = local::name_of(source);
    let id = if course.find_problem(&name).is_some() { course.label(source) } else { name };
    let blank = Problem::blank(&id, &course.root.join("gavel.toml"), course.limits);
    course.problems.push(Problem { is_informal: true, ..blank });
    course.problems.len() - 1
}

/// When a file that is named after no problem gets a blank one.
#[derive(Clone, Copy)]
pub enum BlankProblem {
    Never,
    UnlessThereIsOnlyOne,
    /// Also if there is only one, but the file has samples of its own.
    IfItHasSamples,
}

/// The one submission that `path` stands for.
pub fn one_submission(
    course: &mut Course,
    (path, problem): (&Path, Option<&String>),
    blank: BlankProblem,
) -> Result<Submission> {
    let mut chosen = options::chosen_problems(course, &Vec::from_iter(problem.cloned()))?;
    let source = program_path(path)?;
    let has_no_only_problem = course.problems.len() != 1;
    let wants_blank = || match blank {
        BlankProblem::Never => false,
        BlankProblem::UnlessThereIsOnlyOne => has_no_only_problem,
        BlankProblem::IfItHasSamples => {
            has_no_only_problem || local::Samples::unused_beside(&source, course).is_some()
        }
    };
    if chosen.is_empty() && spec::problem_named_by(course, &source).is_none() && wants_blank() {
        chosen.push(add_blank_problem(course, &source));
    }
    let found = spec::find_submissions(course, &[path.to_owned()], &chosen)?;
    let [submission] = found.try_into().map_err(|found: Vec<_>| {
        let (path, count) = (path.display(), found.len());
        Error::Usage(format!("{path} holds {count} submissions; name one of them"))
    })?;
    Ok(submission)
}

impl OwnOptions {
    /// `paths` are those that the user named.
    pub fn apply(
        &self,
        course: &mut Course,
        submissions: &mut [Submission],
        paths: &[PathBuf],
    ) -> Result<()> {
        for index in BTreeSet::from_iter(submissions.iter().map(|it| it.problem)) {
            let limits = &mut course.problems[index].limits;
            limits.time = self.time_limit.unwrap_or(limits.time);
            limits.memory = self.memory_limit.unwrap_or(limits.memory);
            if self.debug {
                *limits = limits.for_debugging();
            }
        }
        if self.debug {
            submissions.iter_mut().for_each(|submission| submission.build_mode = BuildMode::Debug);
        }
        match (submissions, paths) {
            _ if !self.cargo => {}
            ([only], [path]) => {
                *only = local::with_own_cargo(course, &program_path(path)?, only.clone())?
            }
            _ => {
                return Err(Error::Usage(
                    "--cargo builds exactly one project; name one".to_owned(),
                ));
            }
        }
        Ok(())
    }
}

impl CheckerOptions {
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let Some(checker) = self.checker(&problem.checker)? else { return Ok(()) };
        if problem.is_interactive() || problem.objective.is_some() {
            let words = format!(
                "`{}` needs its own checker; leave out --checker and --tolerance",
                problem.id
            );
            return Err(Error::Usage(words));
        }
        problem.checker = Arc::new(checker);
        let needs_answers = problem.checker.program().is_none() && problem.reference.is_none();
        for case in problem.cases.iter_mut().filter(|case| case.kind.is_program()) {
            case.checker = Arc::clone(&problem.checker);
            case.effects.ignores_output |= needs_answers && case.answer.is_none();
        }
        Ok(())
    }

    fn checker(&self, own: &Checker) -> Result<Option<Checker>> {
        let tolerance = self.tolerance.map(|error| Tolerance { absolute: error, relative: error });
        let own = if let Checker::Compare(own) = own { *own } else { Comparison::default() };
        let by =
            match self.checker.as_ref().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
                None if tolerance.is_none() => return Ok(None),
                None if own.by == Compare::Json => Compare::Json,
                None | Some("tokens") => Compare::Tokens,
                Some("json") => Compare::Json,
                Some(_) if tolerance.is_some() => {
                    return Err(Error::Usage(
                        "--tolerance goes only with --checker tokens or json".to_owned(),
                    ));
                }
                Some("lines") => Compare::Lines,
                Some("exact") => Compare::Exact,
                Some(_) => return self.checker.as_deref().map(checker_program).transpose(),
            };
        let tolerance = tolerance.or(own.tolerance.filter(|_| by == own.by));
        Ok(Some(Checker::Compare(Comparison { by, tolerance, ..own })))
    }
}

fn checker_program(path: &Path) -> Result<Checker> {
    let remedy = "--checker takes a source file, or one of lines, tokens, exact and json";
    let path = program_path(path).map_err(|cause| Error::Usage(format!("{cause}; {remedy}")))?;
    let uses_testlib = path.join("testlib.h").exists()
        || files::read_text(&path, MIB).is_ok_and(|source| source.contains("testlib.h"));
    Ok(Checker::Program(CheckerProgram {
        protocol: if uses_testlib { Protocol::Testlib } else { Protocol::Kattis },
        path,
        args: Vec::new(),
        interactive: false,
        time_limit: Duration::from_secs(10),
        reject: Vec::new(),
        passes: None,
        then: None,
    }))
}
