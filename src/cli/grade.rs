//! `gavel grade`.

use std::path::PathBuf;
use std::time::Instant;

use super::Exit;
use super::options::{self, RunOptions};
use super::outputs::Outputs;
use super::progress::Progress;
use super::sharding::Sharding;
use crate::model::{Course, Event, Report, Result, Submission, SubmissionResult, Verdict};
use crate::report::{self, DIM};
use crate::run::Selection;
use crate::{spec, stress};

/// More failures than this would push the table off the screen.
const MAX_FAILURES_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Source files or folders; `submissions/` and `submissions/ID` stand for their entries
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The problem that the paths are for; with no paths, the problems to grade
    #[arg(short, long = "problem", value_name = "ID")]
    pub problems: Vec<String>,
    /// Run only the samples
    #[arg(long)]
    samples: bool,
    /// Run only this case; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Run a group's cases even after it has fallen to 0
    #[arg(long)]
    all_cases: bool,
    /// Stop each submission at its first failed case
    #[arg(long)]
    fail_fast: bool,
    /// Grade again whenever a file is saved
    #[arg(long, conflicts_with = "Sharding")]
    watch: bool,
    #[command(flatten)]
    pub sharding: Sharding,
    #[command(flatten)]
    pub running: RunOptions,
    #[command(flatten)]
    pub outputs: Outputs,
}

/// What one run is to grade.
pub struct Plan {
    pub course: Course,
    pub submissions: Vec<Submission>,
    pub selection: Selection,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    if arguments.watch {
        return super::watch::run(arguments);
    }
    let Plan { course, submissions, selection } = &arguments.plan()?;
    arguments.outputs.check()?;
    let (started, console) = (Instant::now(), arguments.outputs.console());
    let report = match arguments.sharding.dispatch(course, submissions, console)? {
        Some(joined) => joined,
        None => arguments.sharding.grade_share(course, submissions, |share| {
            let engine = arguments.running.start(course)?;
            let progress = Progress::new(course, share, Some(console));
            let observe = |event: Event<'_>| progress.observe(event);
            let mut report = engine.grade(course, share, selection, &observe);
            progress.finish();
            stress::explain_report(&engine, course, submissions, &mut report);
            options::print_warnings(&engine);
            Ok(report)
        })?,
    };
    arguments.conclude(course, &report, started)
}

impl Arguments {
    pub fn plan(&self) -> Result<Plan> {
        let course = options::load_course()?;
        let mut submissions = spec::find_submissions(
            &course,
            &self.paths,
            &options::chosen_problems(&course, &self.problems)?,
        )?;
        submissions.sort_by_key(|submission| submission.problem);
        let selection = Selection {
            samples: self.samples,
            cases: self.cases.clone(),
            all_cases: self.all_cases,
            fail_fast: self.fail_fast,
            first: Vec::new(),
        };
        selection.narrow(&course, &mut submissions)?;
        Ok(Plan { course, submissions, selection })
    }

    /// Prints what follows the table, and writes the reports.
    pub fn conclude(&self, course: &Course, report: &Report, started: Instant) -> Result<Exit> {
        let paths = self.paths.iter().filter_map(|path| path.canonicalize().ok());
        let named: Vec<PathBuf> = paths.map(|path| course.label(&path).into()).collect();
        let is_named = |result: &SubmissionResult| {
            named.iter().any(|path| path.starts_with(&result.submission))
        };
        let console = self.outputs.console();
        console.print(&failures(report, is_named));
        console.print(&format!("\n{}", report::summary(report, Some(started.elapsed()))));
        self.outputs.write(report)?;
        Ok(Exit::of(report))
    }
}

/// The first failing case of each result that was not expected, or that `is_named`.
pub fn failures(report: &Report, is_named: impl Fn(&SubmissionResult) -> bool) -> String {
    let mut judge_errors = Vec::new();
    let mut shown = report.results.iter().filter(|result| {
        // One broken checker or missing compiler fails many submissions in the same words.
        let cause = (
            &result.problem,
            &result.message,
            result.deciding_case().and_then(|case| case.detail.as_ref()),
        );
        if result.verdict == Some(Verdict::Je) {
            if judge_errors.contains(&cause) {
                return false;
            }
            judge_errors.push(cause);
        }
        result.outcome() != "stopped" && (!result.as_expected || is_named(result))
    });
    let mut text: String =
        shown.by_ref().take(MAX_FAILURES_SHOWN).map(report::submission_failure).collect();
    match shown.count() {
        0 => {}
        more => {
            text += &format!(
                "\n{DIM}… and {more} more; grade one by its path to see why it fails{DIM:#}\n"
            )
        }
    }
    text
}
