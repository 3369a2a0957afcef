//! `gavel compare`.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::outputs::Destinations;
use crate::model::{Error, Report, Result};
use crate::regression;
use crate::report::{comparison, json};
use crate::run::open_saved;

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier run, saved with --json
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The later run
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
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
    let (old, new) = (whole_run(&arguments.old)?, whole_run(&arguments.new)?);
    let comparison = regression::compare(&old, &new);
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

/// Opens a saved run, and refuses a shard or an interrupted run. Those could hide a submission that
/// got worse.
fn whole_run(path: &Path) -> Result<Report> {
    let report = open_saved(path)?;
    let fault = match &report.shard {
        Some(shard) if shard.count > 1 => {
            "is one shard of a run; first join the shards with `gavel report SHARD.json… --json FILE`"
        }
        _ if report.interrupted => "is of a run that was interrupted; grade again",
        _ => return Ok(report),
    };
    Err(Error::Usage(format!("{} {fault}", crate::report::safe_line(&path.to_string_lossy()))))
}
