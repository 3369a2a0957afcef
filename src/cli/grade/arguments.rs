//! The arguments of `gavel grade`, and the steps that a single run and `--watch` share.

use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use super::keeping::Keeping;
use crate::cli::exit::Exit;
use crate::cli::options::{self, RunOptions};
use crate::cli::outputs::Outputs;
use crate::cli::sharding::Sharding;
use crate::model::{Course, Report, Result, Submission, SubmissionResult};
use crate::run::{Engine, Selection};
use crate::{regression, report, spec};

#[derive(clap::Args)]
pub struct Arguments {
    /// Source files or folders; `submissions/` and `submissions/ID` stand for their entries
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The problem that the paths are for; with no paths, the problems to grade
    #[arg(short, long = "problem", value_name = "ID")]
    pub problems: Vec<String>,
    /// Grade only the variants and submissions with such a name; may be repeated
    #[arg(long = "variant", value_name = "GLOB")]
    variants: Vec<String>,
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
    /// The encoding of sources that are not UTF-8, such as gb18030 or windows-1252
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = options::encoding)]
    encoding: &'static encoding_rs::Encoding,
    /// Grade again whenever a file is saved
    #[arg(long, conflicts_with = "Sharding")]
    pub watch: bool,
    /// Name this run in its reports, and in `gavel history`
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    #[command(flatten)]
    pub keeping: Keeping,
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

impl Arguments {
    /// `engine` lists any tests, if one is running already.
    pub fn plan(&self, engine: Option<&Engine>) -> Result<Plan> {
        let mut course = Course { encoding: self.encoding, ..options::load_course()? };
        let mut submissions = spec::find_with_variants(
            &course,
            &self.paths,
            &options::chosen_problems(&course, &self.problems)?,
            &self.variants,
        )?;
        submissions.sort_by_key(|submission| submission.problem);
        let problems = course.needing_a_listing(submissions.iter().map(|it| it.problem));
        match engine {
            Some(engine) => engine.list_tests(&mut course, &problems)?,
            None => self.running.list_tests(&mut course, problems)?,
        }
        let selection = Selection {
            has_generous_limits: false,
            samples: self.samples,
            cases: self.cases.clone(),
            all_cases: self.all_cases,
            fail_fast: self.fail_fast,
            first: Vec::new(),
            kept_outputs: self.keeping.kept_outputs(),
        };
        selection.narrow(&course, &mut submissions)?;
        Ok(Plan { course, submissions, selection })
    }

    /// Records when the run started, and of which commit it is.
    pub fn stamp(&self, report: &mut Report, course: &Course, started: Instant) {
        let start = SystemTime::now() - started.elapsed();
        report.date = Some(humantime::format_rfc3339_seconds(start).to_string());
        report.label = self.label.clone();
        // Starting git would be a large part of a short run.
        if self.outputs.is_any() {
            report.commit = regression::current_commit(&course.root);
        }
    }

    /// Prints what follows the table, and writes the reports.
    pub fn conclude(&self, course: &Course, report: &Report, started: Instant) -> Result<Exit> {
        let paths = self.paths.iter().filter_map(|path| path.canonicalize().ok());
        let named: Vec<PathBuf> = paths.map(|path| course.label(&path).into()).collect();
        let is_named = |result: &SubmissionResult| {
            named.iter().any(|path| path.starts_with(&result.submission))
        };
        let console = self.outputs.console();
        console.print(&report::failures(report, is_named));
        console.print(&format!("\n{}", report::summary(report, Some(started.elapsed()))));
        self.outputs.write(report)?;
        Ok(Exit::of(report))
    }
}
