//! `gavel compare`.

use std::path::PathBuf;

use super::exit::Exit;
use super::options;
use super::outputs::Destinations;
use crate::model::Result;
use crate::regression;
use crate::report::{comparison, json};
use crate::run::open_whole_run;

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier run, saved with --json
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The later run
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// The loss of objective that fails
    #[arg(long, value_name = "PERCENT", default_value = "1", value_parser = options::percent)]
    max_loss: f64,
    /// Save the changes as JSON; `-` is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write Markdown, fit for a CI step's summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let destinations = Destinations::of(&[
        (&arguments.json, json::write),
        (&arguments.markdown, comparison::write_markdown),
    ]);
    destinations.check()?;
    let (old, new) = (open_whole_run(&arguments.old)?, open_whole_run(&arguments.new)?);
    let comparison = regression::compare(&old, &new, arguments.max_loss);
    destinations.console().print(&comparison.for_terminal());
    destinations.write(&comparison)?;
    Ok(if new.has_judge_error() {
        Exit::JudgeError
    } else if comparison.is_worse() {
        Exit::Unexpected
    } else {
        Exit::Success
    })
}
