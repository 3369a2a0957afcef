//! The end of a class run, which `gavel class` and `gavel report --out` share.

use std::path::Path;

use super::console::{self, Console};
use super::exit::Exit;
use crate::class::{self, summary};
use crate::model::{Error, Report, Result, SubmissionResult, Verdict};
use crate::report;

/// Writes the outputs of a class run into `out`, and prints its summary.
pub fn write(report: &Report, out: &Path, console: Console) -> Result<Exit> {
    let Some(class) = &report.class else {
        return Err(Error::Usage("this is not a run of `gavel class`".to_owned()));
    };
    if report.interrupted {
        console
            .print("Interrupted, so no marks were written. The same command goes on from here.\n");
        return Ok(Exit::Interrupted);
    }
    let is_unjudged = |result: &&SubmissionResult| result.verdict == Some(Verdict::Je);
    let unjudged = report.results.iter().filter(is_unjudged).cloned().collect();
    console.print(&report::failures(&Report { results: unjudged, ..Report::default() }, |_| true));
    match &report.shard {
        Some(shard) => {
            let path = class::save_shard(report, shard, out)?;
            console.print(&summary::shard(&path, out, shard));
        }
        None => {
            let published = class::publish(report, class, out)?;
            console.print(&summary::whole(report, class, &published, out));
            published.warnings.iter().for_each(|warning| console::warn(warning));
        }
    }
    Ok(Exit::of(report))
}
