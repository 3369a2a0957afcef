//! `gavel history`.

use std::path::PathBuf;

use super::exit::Exit;
use super::outputs::Destinations;
use crate::model::Result;
use crate::regression;
use crate::report::{history, json};
use crate::run::open_whole_run;

#[derive(clap::Args)]
pub struct Arguments {
    /// Runs saved with --json; they are put in the order of their dates
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    /// Save the figures as JSON; `-` is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a page that plots each figure across the runs
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a table with a row for each variant in each run
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write Markdown, fit for a CI step's summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let destinations = Destinations::of(&[
        (&arguments.json, json::write),
        (&arguments.html, history::write_html),
        (&arguments.csv, history::write_csv),
        (&arguments.markdown, history::write_markdown),
    ]);
    destinations.check()?;
    let open = |path: &PathBuf| Ok((path.to_string_lossy().into_owned(), open_whole_run(path)?));
    let history = regression::history(arguments.runs.iter().map(open).collect::<Result<_>>()?);
    destinations.console().print(&history.for_terminal());
    destinations.write(&history)?;
    Ok(Exit::Success)
}
