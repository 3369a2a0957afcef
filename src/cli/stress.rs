//! `gavel stress`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use super::own_work::{self, BlankProblem, CheckerOptions, OwnOptions};
use super::progress::with_spinner;
use crate::model::{Context, Course, Error, Result, Submission, Verdict, text};
use crate::report::{self, BAD, BOLD, DIM, GOOD, WARN, safe_line};
use crate::run::PreparedProblem;
use crate::stress::{Failure, FoundFailure, Search, ShrinkEnd, StressTarget};
use crate::{files, local};

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file or a folder
    path: PathBuf,
    /// The problem that it is for
    #[arg(short, long, value_name = "ID")]
    problem: Option<String>,
    /// A right solution to compare with [default: the problem's]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that prints an input, run as `gen SEED SIZE` or `gen SEED` [default: the problem's]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A program that reads an input, and exits 42 if it is valid [default: the problem's]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Keep the failing input as a case of the problem, or else with the file's samples
    #[arg(long)]
    add_case: bool,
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
    own: OwnOptions,
    #[command(flatten)]
    checking: CheckerOptions,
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
    let mut course = own_work::course_or_folder()?;
    let submission = arguments.submission(&mut course)?;
    let problem = &course.problems[submission.problem];
    if problem.generator.is_none() {
        let in_spec = format!(", or add `generator = \"…\"` to {}", course.label(&problem.spec));
        return Err(Error::Usage(format!(
            "`{}` has no generator to make inputs with; give one with --generator FILE{}",
            problem.id,
            if problem.cases.is_empty() { "" } else { &in_spec }
        )));
    }
    arguments.check_save(&course, &submission)?;
    if arguments.reference.is_some() && problem.reference.as_ref() == Some(&submission.path) {
        console::warn("the solution is its own reference, so stress cannot find wrong answers");
    }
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
            "this problem has no reference to take answers from, so stress cannot find wrong answers; it looks for crashes and timeouts. --reference FILE gives one",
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
            if inputs == 1 && arguments.runs != Some(1) {
                console::warn(
                    "only one input was tried; the generator must use its first argument as a seed",
                );
            }
            Exit::Success
        }
    };
    options::print_warnings(&engine);
    Ok(exit)
}

impl Arguments {
    /// Also puts the programs and the limits that the flags give into its problem.
    fn submission(&self, course: &mut Course) -> Result<Submission> {
        let needs_no_spec = course.is_local || self.generator.is_some();
        let blank = if needs_no_spec { BlankProblem::IfItHasSamples } else { BlankProblem::Never };
        let named = (&*self.path, self.problem.as_ref());
        let mut submissions = [own_work::one_submission(course, named, blank)?];
        let problem = &mut course.problems[submissions[0].problem];
        let path_of =
            |flag: &Option<PathBuf>| flag.as_deref().map(own_work::program_path).transpose();
        problem.is_informal |= self.reference.is_some() || self.generator.is_some();
        problem.reference = path_of(&self.reference)?.or(problem.reference.take());
        problem.generator = path_of(&self.generator)?.or(problem.generator.take());
        if let Some(validator) = path_of(&self.validator)? {
            problem.validators = vec![validator];
        }
        self.checking.apply(problem)?;
        self.own.apply(course, &mut submissions, std::slice::from_ref(&self.path))?;
        let [submission] = submissions;
        Ok(submission)
    }

    /// Finds a bad destination before the search rather than after it.
    fn check_save(&self, course: &Course, submission: &Submission) -> Result<()> {
        let Some(path) = &self.save else { return Ok(()) };
        let context = format!("cannot save the input as {}", path.display());
        let is_in_use = path.canonicalize().is_ok_and(|path| {
            let has_an_answer = ["ans", "out"].iter().any(|it| path.with_extension(it).exists());
            path == submission.path || course.is_source_or_problem_file(&path) || has_an_answer
        });
        if is_in_use || path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::Usage(format!(
                "{context}; name a new file for it, such as failing.in"
            )));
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
        let (verdict, original) = (failure.result.verdict, failure.data.input.content.key);
        console::print(&format!(
            "{BAD}✗ Found {verdict}{BAD:#} at try {}, on the input from {generator_args} ({})\n",
            number + 1,
            size(failure.size())
        ));
        let generated = failure.result.detail.as_ref().and_then(|detail| detail.input.clone());
        let deadline = Instant::now() + self.shrink_time;
        // A judge error is the problem's fault, and its author wants the input as it was made.
        let shrunk = (verdict != Verdict::Je).then(|| {
            with_spinner("shrinking", |_| {
                target.shrink(&mut failure, (search, generator_args.size), deadline)
            })
        });
        let has_changed = failure.data.input.content.key != original;
        if has_changed {
            console::print(&format!("  Shrunk to {}\n", size(failure.size())));
            failure.result.name = "shrunk".to_owned();
        }
        if let Some(remark) = shrunk.and_then(remark) {
            console::print(&format!("  {DIM}{remark}{DIM:#}\n"));
        }
        if has_changed && target.can_edit() && target.prepared.problem.validators.is_empty() {
            console::print(&format!(
                "  {WARN}The reference runs cleanly on it, but with no --validator it may break the problem's constraints.{WARN:#}\n"
            ));
            console::print(&report::block("as it was generated", &generated.unwrap_or_default()));
        }
        target.explain(&mut failure);
        let shown = report::case_failure(&failure.result, Some(target.time_limit_ms()));
        console::print(&format!("\n{shown}"));
        self.keep(&failure)?;
        if self.add_case && verdict != Verdict::Je {
            self.add_as_a_case(target.prepared, &failure)?;
        }
        Ok(match verdict {
            _ if target.prepared.engine.host.cancel.is_interrupted() => Exit::Interrupted,
            Verdict::Je => Exit::JudgeError,
            _ => Exit::Unexpected,
        })
    }

    fn add_as_a_case(&self, prepared: &PreparedProblem<'_>, failure: &Failure) -> Result<()> {
        let (course, problem, data) = (prepared.course, prepared.problem, &failure.data);
        if data.input.has_args_or_files() {
            let words = "this case needs arguments or files; keep its input with --save, and add it by hand";
            return Err(Error::Usage(words.to_owned()));
        }
        let case = (&data.input.content, problem.answering_reference().map(|_| &data.answer));
        let path = match problem.cases.is_empty() {
            true => local::add_to_samples(course, &own_work::program_path(&self.path)?, case)?,
            false => local::add_to_spec(course, problem, case)?,
        };
        let needs_data = problem.cases.is_empty() && !course.is_local;
        let remark =
            if needs_data { "; in this course, `grade` needs --data to use it" } else { "" };
        console::print(&format!("\nAdded the case {}{remark}\n", safe_line(&course.label(&path))));
        Ok(())
    }

    fn keep(&self, failure: &Failure) -> Result<()> {
        let Some(path) = &self.save else {
            if !self.add_case {
                console::print(&format!(
                    "\n{DIM}Add --save FILE or --add-case to keep the input.{DIM:#}\n"
                ));
            }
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
