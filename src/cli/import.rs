//! `gavel import`.

use std::path::{Path, PathBuf};

use super::console;
use super::exit::Exit;
use super::import_companion;
use super::options::{self, RunOptions};
use super::progress::Progress;
use crate::import::{self, ImportError, Imported, NewCourse, Package};
use crate::model::{Course, Error, Result, Submission, text};
use crate::report::{BAD, BOLD, DIM, WARN, safe_line};
use crate::run::{Engine, Selection};
use crate::spec;

#[derive(clap::Args)]
pub struct Arguments {
    /// A package, or a contest of them: a folder or a zip. Or a .json file from Competitive Companion
    #[arg(value_name = "PACKAGE", required_unless_present = "companion")]
    packages: Vec<PathBuf>,
    /// Take problems from the browser extension Competitive Companion, until Ctrl-C
    #[arg(long, conflicts_with = "packages")]
    companion: bool,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value = "27121", requires = "companion")]
    port: u16,
    #[command(flatten)]
    running: RunOptions,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let is_json = |path: &PathBuf| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) && !path.is_dir()
    };
    if arguments.companion {
        return import_companion::listen(arguments.port);
    } else if arguments.packages.iter().all(is_json) {
        return import_companion::read(&arguments.packages);
    }
    let cancel = options::catch_interrupts()?;
    let found = arguments.packages.iter().map(|path| import::find_packages(path, &cancel));
    let found = found.collect::<Result<Vec<_>>>()?;
    let packages: Vec<&Package> = found.iter().flat_map(|found| &found.packages).collect();
    let here = Path::new(".");
    let new_course = spec::find_root(here).is_err().then(|| NewCourse::start(here)).transpose()?;
    let mut course = options::load_course()?;
    let engine = arguments.running.start(&course)?;
    let (mut imported, mut has_bad_package, mut exit) = (0, false, Exit::Success);
    for package in &packages {
        match import_one(package, &course, &engine) {
            Ok(outcome) => {
                console::print(&describe(&outcome));
                course.problems.push(outcome.problem);
                imported += 1;
            }
            Err(ImportError::Unsupported(rule)) => {
                let (id, rule) = (safe_line(&package.id), safe_line(&rule));
                console::print(&format!("{BOLD}{id}{BOLD:#}: {BAD}not imported{BAD:#}: {rule}\n"));
                exit = exit.max(Exit::Unexpected);
            }
            Err(ImportError::Failed(error))
                if error == Error::Interrupted || packages.len() == 1 =>
            {
                return Err(error);
            }
            Err(ImportError::Failed(error)) => {
                console::error(&error);
                has_bad_package |= !matches!(error, Error::Judge(_));
                exit = Exit::JudgeError;
            }
        }
    }
    options::print_warnings(&engine);
    if let Some(NewCourse { root, chose_pypy }) = new_course.as_ref().filter(|_| imported > 0) {
        let python = if *chose_pypy { "; its gavel.toml runs Python with PyPy" } else { "" };
        let root = safe_line(&root.to_string_lossy());
        console::print(&format!("\nStarted a course in {root}{python}.\n"));
    }
    let counts = format!("{imported} of {}", text::count(packages.len(), "package"));
    if has_bad_package {
        return Err(Error::Usage(format!("imported only {counts}")));
    }
    let next = if imported > 0 { "Next: gavel grade\n" } else { "" };
    let gap = if new_course.is_some() && imported > 0 { "" } else { "\n" };
    console::print(&format!("{gap}Imported {counts}.\n{next}"));
    Ok(exit)
}

fn import_one(
    package: &Package,
    course: &Course,
    engine: &Engine,
) -> std::result::Result<Imported, ImportError> {
    let grade = |staged: &Course, submissions: &[Submission]| {
        let progress = Progress::new(staged, submissions, None);
        let report =
            engine.grade(staged, submissions, &Selection::default(), &|it| progress.observe(it));
        progress.finish();
        report
    };
    import::import(package, course, engine, &grade)
}

fn describe(imported: &Imported) -> String {
    let Imported { problem, repeats, solutions, time_limit, notes } = imported;
    let mut facts = vec![text::count(problem.cases.len(), "case")];
    if *repeats > 0 {
        facts[0] += &format!(" ({} joined)", text::count(*repeats, "repeat"));
    }
    facts.extend((problem.groups.len() > 1).then(|| text::count(problem.groups.len(), "group")));
    facts.push(text::count(*solutions, "solution"));
    facts.extend(time_limit.iter().map(|limit| match &limit.derivation {
        Some(why) => format!("{} s {DIM}({}){DIM:#}", limit.seconds, safe_line(why)),
        None => format!("{} s", limit.seconds),
    }));
    let mut text = format!("{BOLD}{}{BOLD:#}: {}\n", safe_line(&problem.id), facts.join(", "));
    text.extend(notes.iter().map(|note| format!("  {WARN}note{WARN:#}: {}\n", safe_line(note))));
    text
}
