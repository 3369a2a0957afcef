//! The report flags: where each format goes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console::Console;
use crate::model::{Context, Course, Error, Report, Result};
use crate::report::annotations::{self, Annotation};
use crate::sandbox::Host;
use crate::{files, report, spec};

pub type Exporter<T> = fn(&T, &mut dyn Write) -> io::Result<()>;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reports (`-` is stdout)")]
pub struct Outputs {
    /// Save the run as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML, in which a failure means "not as expected"
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a table with a row for each submission
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a table with a row for each case of each submission
    #[arg(long, value_name = "FILE")]
    cases_csv: Option<PathBuf>,
    /// Write Markdown, fit for a CI step's summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
}

impl Outputs {
    fn destinations(&self) -> Destinations<'_, Report> {
        Destinations::of(&[
            (&self.json, report::json::write),
            (&self.junit, report::junit::write),
            (&self.html, report::html::write),
            (&self.csv, report::csv::write),
            (&self.cases_csv, report::csv::write_cases),
            (&self.markdown, report::markdown::write),
            (&self.gradescope, report::gradescope::write),
        ])
    }

    pub fn console(&self) -> Console {
        self.destinations().console()
    }

    pub fn is_any(&self) -> bool {
        !self.destinations().0.is_empty()
    }

    pub fn check(&self) -> Result<()> {
        self.destinations().check()
    }

    /// Fails if a report would replace a source or a file of a problem.
    pub fn check_replaces_nothing_of(&self, course: &Course) -> Result<()> {
        self.destinations().check_replaces_nothing_of(course)
    }

    /// Fails if the sandbox would let a program change one of the reports.
    pub fn check_guarded(&self, host: &Host) -> Result<()> {
        let mut saved = self
            .destinations()
            .0
            .into_iter()
            .filter(|(path, _)| !is_stdout(path) && !is_stream(path));
        saved.try_for_each(|(path, _)| host.check_not_writable(&files::resolved(path)))
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        annotate(self.console(), || annotations::of_run(report));
        self.destinations().write(report)
    }
}

/// In GitHub Actions, marks source files. Its runner reads commands from stdout and stderr alike.
pub fn annotate(console: Console, annotations: impl FnOnce() -> Vec<Annotation>) {
    if std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return;
    }
    let course = spec::find_root(Path::new(".")).unwrap_or_default();
    let checkout = std::env::var_os("GITHUB_WORKSPACE")
        .and_then(|folder| Path::new(&folder).canonicalize().ok())
        .filter(|checkout| course.starts_with(checkout));
    let checkout = checkout.as_ref().unwrap_or(&course);
    console.print(&annotations::commands(&annotations(), &course, checkout));
}

/// The files that were asked for, each with the format that goes there.
pub struct Destinations<'a, T>(Vec<(&'a Path, Exporter<T>)>);

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// A device or a pipe, which must be written in place.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

impl<'a, T> Destinations<'a, T> {
    pub fn of(flags: &[(&'a Option<PathBuf>, Exporter<T>)]) -> Self {
        let given = flags.iter().filter_map(|&(path, exporter)| Some((path.as_deref()?, exporter)));
        Destinations(given.collect())
    }

    /// The stream for the text that people read.
    pub fn console(&self) -> Console {
        if self.0.iter().any(|(path, _)| is_stdout(path)) {
            Console::Stderr
        } else {
            Console::Stdout
        }
    }

    /// Finds a bad destination before the run rather than after it.
    pub fn check(&self) -> Result<()> {
        let mut seen = Vec::new();
        for &(path, _) in &self.0 {
            let context = format!("cannot write a report to {}", path.display());
            let place = if is_stdout(path) { PathBuf::from("-") } else { files::resolved(path) };
            if seen.contains(&place) {
                return Err(Error::Usage(format!(
                    "{context}: another report goes there; give each its own file"
                )));
            }
            if path.is_dir() || path.to_string_lossy().ends_with('/') {
                return Err(Error::Usage(format!("{context}: that is a folder; name a file")));
            }
            if !is_stdout(path) && !is_stream(path) {
                let folder = files::folder_of(&place);
                tempfile::tempfile_in(folder).or_usage(format_args!(
                    "{context}; check that the folder {} exists and is writable",
                    folder.display()
                ))?;
            }
            seen.push(place);
        }
        self.check_replaces_nothing_of(&spec::without_problems())
    }

    /// `--json a.py b.py` is an easy mistake for someone who takes the flag for a switch.
    fn check_replaces_nothing_of(&self, course: &Course) -> Result<()> {
        let is_in_use = |path: &&Path| {
            path.is_file() && course.is_source_or_problem_file(&files::resolved(path))
        };
        match self.0.iter().map(|(path, _)| *path).find(is_in_use) {
            Some(path) => Err(Error::Usage(format!(
                "cannot write a report to {}: it would replace a source or a problem's file; \
                 give the flag a new file, or `-` for stdout",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    /// Tries every destination, even after one has failed.
    pub fn write(&self, report: &T) -> Result<()> {
        let write_one = |&(path, exporter): &(&Path, Exporter<T>)| {
            let stream = |out: &mut dyn Write| {
                let mut out = io::BufWriter::new(out);
                exporter(report, &mut out).and_then(|()| out.flush())
            };
            let written = if is_stdout(path) {
                stream(&mut io::stdout().lock())
            } else if is_stream(path) {
                std::fs::File::create(path).and_then(|mut file| stream(&mut file))
            } else {
                files::write_atomically(&files::resolved(path), |out| exporter(report, out))
            };
            match written {
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                other => {
                    other.or_judge(format_args!("cannot write a report to {}", path.display()))
                }
            }
        };
        self.0.iter().map(write_one).collect::<Vec<_>>().into_iter().collect()
    }
}
