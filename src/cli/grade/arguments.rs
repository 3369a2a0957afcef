//! The arguments of `gavel grade`, and the steps that a single run and `--watch` share.

use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use super::keeping::Keeping;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::{self, RunOptions};
use crate::cli::outputs::Outputs;
use crate::cli::own_work::{CheckerOptions, OwnOptions};
use crate::cli::sharding::Sharding;
use crate::local::Samples;
use crate::model::{Course, Report, Result, SubmissionResult};
use crate::report::{DIM, safe_line};
use crate::run::Selection;
use crate::{regression, report};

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
    pub variants: Vec<String>,
    /// Grade on the sample files in this folder or zip [default, outside a course: those beside PATH]
    #[arg(long, value_name = "DIR|ZIP", requires = "paths", conflicts_with = "variants")]
    pub data: Option<PathBuf>,
    /// Show a row for each case, and what each run printed on stderr
    #[arg(short, long)]
    verbose: bool,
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
    pub encoding: &'static encoding_rs::Encoding,
    /// Grade again whenever a file is saved
    #[arg(long, conflicts_with = "Sharding")]
    pub watch: bool,
    /// Name this run in its reports, and in `gavel history`
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    #[command(flatten)]
    pub keeping: Keeping,
    #[command(flatten)]
    pub own: OwnOptions,
    #[command(flatten)]
    pub checking: CheckerOptions,
    #[command(flatten)]
    pub sharding: Sharding,
    #[command(flatten)]
    pub running: RunOptions,
    #[command(flatten)]
    pub outputs: Outputs,
}

impl Arguments {
    pub fn selection(&self) -> Selection {
        Selection {
            has_generous_limits: false,
            samples: self.samples,
            cases: self.cases.clone(),
            all_cases: self.all_cases,
            fail_fast: self.fail_fast,
            first: Vec::new(),
            kept_outputs: self.keeping.kept_outputs(),
            keeps_all_stderr: self.verbose,
            ..Selection::default()
        }
    }

    pub fn print_samples(&self, course: &Course, samples: &[Samples]) {
        let line =
            |found: &Samples| format!("{DIM}{}{DIM:#}\n", safe_line(&found.describe(course)));
        self.outputs.console().print(&String::from_iter(samples.iter().map(line)));
        if let ([], [path]) = (samples, &self.paths[..])
            && let Some(input) =
                path.canonicalize().ok().and_then(|it| Samples::unused_beside(&it, course))
        {
            console::warn(&format!(
                "{} is not used, because in a course a file is graded on its problem's cases; give --data DIR to use such samples",
                safe_line(&course.label(&input))
            ));
        }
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
        if self.verbose {
            console.print(&report::case_rows(report));
        }
        let unjudged = super::unjudged::cases(course, report);
        unjudged.iter().for_each(|case| console.print(&report::unjudged_case(case)));
        console.print(&report::failures(report, is_named));
        console.print(&format!("\n{}", report::summary(report, Some(started.elapsed()))));
        super::unjudged::warn(&unjudged);
        self.outputs.write(report)?;
        Ok(Exit::of(report))
    }
}
