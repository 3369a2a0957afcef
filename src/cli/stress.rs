//! `gavel stress`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use super::progress::with_spinner;
use crate::model::{Context, Course, Error, Result, Submission, Verdict, text};
use crate::report::{self, BAD, BOLD, DIM, GOOD, safe_line};
use crate::run::PreparedProblem;
use crate::stress::{Failure, FoundFailure, Search, ShrinkEnd, StressTarget};
use crate::{files, spec};

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file or a folder
    path: PathBuf,
    /// The problem that it is for
    #[arg(short, long, value_name = "ID")]
    problem: Option<String>,
    /// Keep the failing input in FILE
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Try the same inputs as an earlier run [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to look for a failing input
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    time: Duration,
    /// Stop sooner, after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// The largest SIZE to give the generator
    #[arg(long, value_name = "SIZE", default_value = "100", value_parser = clap::value_parser!(u32).range(1..=100))]
    max_size: u32,
    /// How long to spend on making a failing input smaller
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    shrink_time: Duration,
    #[command(flatten)]
    running: RunOptions,
}

fn duration(written: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(written.parse().ok()?).ok();
    let time = seconds().or_else(|| humantime::parse_duration(&written.to_lowercase()).ok());
    time.filter(|time| time.as_secs() <= 7 * 86_400)
        .ok_or("write a time of at most a week, like 30s or 2m")
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let course = options::load_course()?;
    let submission = arguments.submission(&course)?;
    let problem = &course.problems[submission.problem];
    if problem.generator.is_none() {
        return Err(Error::Usage(format!(
            "`{}` has no generator to make inputs with; add `generator = \"…\"` to {}",
            problem.id,
            course.label(&problem.spec)
        )));
    }
    arguments.check_save(&submission)?;
    let engine = arguments.running.start(&course)?;
    let prepared = PreparedProblem::new(&engine, &course, problem);
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
    console::print(&format!(
        "{BOLD}{}{BOLD:#} on {}, with --seed {seed}\n",
        safe_line(&submission.label),
        safe_line(&problem.id)
    ));
    let target = match with_spinner("building", |_| StressTarget::new(&prepared, &submission))? {
        Ok(target) => target,
        Err(rejection) => {
            console::print(&report::block("it cannot be run", &rejection.to_string()));
            return Ok(Exit::Unexpected);
        }
    };
    if !target.finds_wrong_answers {
        console::warn(
            "this problem has no reference to take answers from, so stress cannot find wrong answers; it looks for crashes and timeouts",
        );
    }
    let search = Search::new(seed, arguments.max_size, arguments.runs.unwrap_or(u64::MAX));
    let started = Instant::now();
    let found = with_spinner("searching", |_| search.run(&target, started + arguments.time))?;
    let exit = match found {
        Some(found) => arguments.present(&target, &search, found)?,
        None => {
            let (inputs, size) = search.passed();
            let what = if target.finds_wrong_answers { "failure" } else { "crash or timeout" };
            console::print(&format!(
                "{GOOD}✓ No {what} found{GOOD:#}: {} up to size {size}, in {}\n",
                text::count(inputs, "different input"),
                text::duration(started.elapsed())
            ));
            Exit::Success
        }
    };
    options::print_warnings(&engine);
    Ok(exit)
}

impl Arguments {
    fn submission(&self, course: &Course) -> Result<Submission> {
        let chosen = options::chosen_problems(course, self.problem.as_slice())?;
        let found = spec::find_submissions(course, std::slice::from_ref(&self.path), &chosen)?;
        let [submission] = found.try_into().map_err(|found: Vec<_>| {
            let (path, count) = (self.path.display(), found.len());
            Error::Usage(format!("{path} holds {count} submissions; name one of them"))
        })?;
        Ok(submission)
    }

    /// Finds a bad destination before the search rather than after it.
    fn check_save(&self, submission: &Submission) -> Result<()> {
        let Some(path) = &self.save else { return Ok(()) };
        let context = format!("cannot save the input as {}", path.display());
        let is_source = path.canonicalize().is_ok_and(|path| path == submission.path);
        if is_source || path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::Usage(format!("{context}; name a file for it, such as failing.in")));
        }
        tempfile::tempfile_in(files::folder_of(path)).map(drop).or_usage(context)
    }

    fn present(
        &self,
        target: &StressTarget<'_>,
        search: &Search,
        found: FoundFailure,
    ) -> Result<Exit> {
        let FoundFailure { number, generator_args, mut failure } = found;
        let (verdict, before) = (failure.result.verdict, failure.size());
        console::print(&format!(
            "{BAD}✗ Found {verdict}{BAD:#} at try {}, on the input from {generator_args} ({})\n",
            number + 1,
            size(before)
        ));
        let deadline = Instant::now() + self.shrink_time;
        // A judge error is the problem's fault, and its author wants the input as it was made.
        let shrunk = (verdict != Verdict::Je).then(|| {
            with_spinner("shrinking", |_| {
                target.shrink(&mut failure, (search, generator_args.size), deadline)
            })
        });
        if failure.size() != before {
            console::print(&format!("  Shrunk to {}\n", size(failure.size())));
            failure.result.name = "shrunk".to_owned();
        }
        if let Some(remark) = shrunk.and_then(remark) {
            console::print(&format!("  {DIM}{remark}{DIM:#}\n"));
        }
        target.explain(&mut failure);
        let shown = report::case_failure(&failure.result, Some(target.time_limit_ms()));
        console::print(&format!("\n{shown}"));
        self.keep(&failure)?;
        Ok(match verdict {
            _ if target.prepared.engine.host.cancel.is_interrupted() => Exit::Interrupted,
            Verdict::Je => Exit::JudgeError,
            _ => Exit::Unexpected,
        })
    }

    fn keep(&self, failure: &Failure) -> Result<()> {
        let Some(path) = &self.save else {
            console::print(&format!("\n{DIM}Add --save FILE to keep the input.{DIM:#}\n"));
            return Ok(());
        };
        let input = &failure.data.input.content;
        files::write_atomically(path, |out| files::copy(&mut input.open()?, out).map(drop))
            .or_usage(format_args!("cannot save the input as {}", path.display()))?;
        console::print(&format!("\nSaved the input as {}\n", safe_line(&path.to_string_lossy())));
        Ok(())
    }
}

fn size((tokens, bytes): (usize, usize)) -> String {
    format!("{}, {}", text::count(tokens, "token"), text::size(bytes as u64))
}

fn remark(shrunk: ShrinkEnd) -> Option<&'static str> {
    match shrunk {
        ShrinkEnd::Fully => None,
        ShrinkEnd::OutOfTime => {
            Some("Shrinking ran out of time; a longer --shrink-time may do more.")
        }
        ShrinkEnd::Interrupted => Some("Shrinking was interrupted."),
        ShrinkEnd::NoValidator => {
            Some("The problem has no validator, so only inputs from the generator were tried.")
        }
        ShrinkEnd::NotText => {
            Some("The input is binary or too large to edit, so only the generator's were tried.")
        }
    }
}
