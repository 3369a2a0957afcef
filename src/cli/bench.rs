//! `gavel bench`.

use std::path::PathBuf;

use super::exit::Exit;
use super::options::{self, RunOptions};
use super::outputs::{self, Destinations};
use super::progress::{Progress, with_spinner};
use crate::model::{Course, Error, Result, Verdict};
use crate::regression::{Baseline, Bench, MIN_PAIRS, Revision, Round};
use crate::report::bench::{self, Benchmark, TimedVariant};
use crate::report::{json, safe_line};
use crate::run::Selection;
use crate::spec;

#[derive(clap::Args)]
pub struct Arguments {
    /// The variants to time, by default those in the specs and in `submissions/`
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The problem that the paths are for; with no paths, the problems to time
    #[arg(short, long = "problem", value_name = "ID")]
    problems: Vec<String>,
    /// Time only the variants and submissions with such a name; may be repeated
    #[arg(long = "variant", value_name = "GLOB")]
    variants: Vec<String>,
    /// Time only this case; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Time exactly N rounds [default: 5 to 10, and up to 100 to settle a comparison]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    repeats: Option<u16>,
    /// Also run each variant as it was at this revision, and fail if it is slower or worse now
    #[arg(long, value_name = "GIT-REF")]
    against: Option<String>,
    /// The slowdown that fails
    #[arg(long, value_name = "PERCENT", default_value = "10", requires = "against", value_parser = options::percent)]
    threshold: f64,
    /// The loss of objective that fails
    #[arg(long, value_name = "PERCENT", default_value = "1", requires = "against", value_parser = options::percent)]
    max_loss: f64,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    reports: Reports,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reports (`-` is stdout)")]
struct Reports {
    /// Save every time that was measured as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML, in which a failure means "slower", "worse" or "not as expected"
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a page with plots, and a table by case
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a table with a row for each variant
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write Markdown, fit for a CI step's summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut course = options::load_course()?;
    let chosen = options::chosen_problems(&course, &arguments.problems)?;
    let mut variants =
        spec::find_with_variants(&course, &arguments.paths, &chosen, &arguments.variants)?;
    arguments.running.list_tests(&mut course, variants.iter().map(|it| it.problem))?;
    let course = &course;
    let selection = Selection { cases: arguments.cases.clone(), ..Selection::default() };
    selection.narrow(course, &mut variants)?;
    let destinations = arguments.reports.destinations();
    destinations.check()?;
    let baseline = arguments.baseline(course)?;

    let engine = arguments.running.start(course)?;
    let bench =
        with_spinner("building", |_| Bench::new(&engine, course, &variants, baseline.as_ref()))?;
    let progress = Progress::new(course, &bench.submissions, None);
    let graded =
        engine.grade(course, &bench.submissions, &selection, &|event| progress.observe(event));
    progress.finish();
    let benchmark = with_spinner("timing", |spinner| {
        bench.time(&graded, arguments.repeats.map(usize::from), &|Round { problem, number }| {
            spinner.set_message(format!("timing {}, round {number}", safe_line(problem)));
        })
    });
    options::print_warnings(&engine);

    let (benchmark, console) = (benchmark?, destinations.console());
    console.print(&benchmark.for_terminal());
    outputs::annotate(console, || bench::annotations(&benchmark));
    destinations.write(&benchmark)?;
    Ok(if benchmark.variants().any(|variant| variant.verdict == Some(Verdict::Je)) {
        Exit::JudgeError
    } else if benchmark.variants().any(TimedVariant::fails) {
        Exit::Unexpected
    } else {
        Exit::Success
    })
}

impl Arguments {
    fn baseline(&self, course: &Course) -> Result<Option<Baseline>> {
        let Some(name) = &self.against else { return Ok(None) };
        if self.repeats.is_some_and(|repeats| usize::from(repeats) < MIN_PAIRS) {
            return Err(Error::Usage(format!(
                "--against needs --repeats of at least {MIN_PAIRS} to tell a slowdown from noise"
            )));
        }
        let revision = Revision::find(&course.root, name)?;
        Ok(Some(Baseline {
            revision,
            threshold_percent: self.threshold,
            max_loss_percent: self.max_loss,
        }))
    }
}

impl Reports {
    fn destinations(&self) -> Destinations<'_, Benchmark> {
        Destinations::of(&[
            (&self.json, json::write),
            (&self.junit, bench::write_junit),
            (&self.html, bench::write_html),
            (&self.csv, bench::write_csv),
            (&self.markdown, bench::write_markdown),
        ])
    }
}
