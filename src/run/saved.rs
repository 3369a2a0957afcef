//! Opens the JSON report of an earlier run.

use std::io;
use std::path::Path;

use serde::Deserialize;

use crate::files;
use crate::model::{Context, Error, GIB, REPORT_FORMAT, Report, Result, text};

const MAX_BYTES: u64 = 2 * GIB;

/// Opens a saved run, and refuses a shard or an interrupted run. Those could hide a submission that
/// got worse.
pub fn open_whole_run(path: &Path) -> Result<Report> {
    let report = open_saved(path)?;
    let fault = match &report.shard {
        Some(shard) if shard.count > 1 => {
            "is one shard of a run; first join the shards with `gavel report SHARD.json… --json FILE`"
        }
        _ if report.interrupted => "is of a run that was interrupted; grade again",
        _ => return Ok(report),
    };
    Err(Error::Usage(format!("{} {fault}", text::one_line(&path.to_string_lossy()))))
}

/// Reads a saved run. Its text is not trusted, so escape it before you show it.
pub fn open_saved(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Heading {
        format: u32,
    }

    let name = text::one_line(&path.to_string_lossy());
    let saved = match files::read_text(path, MAX_BYTES) {
        Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
            return Err(Error::Usage(format!("{name} is larger than {}", text::size(MAX_BYTES))));
        }
        other => other.or_usage(format_args!("cannot read {name}"))?,
    };
    let parsed = serde_json::from_str::<Report>(&saved);
    // A report of a later format may not parse. Its format number is then the more useful error.
    let format = match &parsed {
        Ok(report) => report.format,
        Err(_) => serde_json::from_str(&saved).map_or(REPORT_FORMAT, |Heading { format }| format),
    };
    if format != REPORT_FORMAT {
        return Err(Error::Usage(format!(
            "{name} has format {format}, and this gavel reads format {REPORT_FORMAT}; use a newer gavel"
        )));
    }
    parsed.map_err(|cause| {
        let cause = text::one_line(&cause.to_string());
        Error::Usage(format!("{name} is not a saved run: {cause}; make one with `--json FILE`"))
    })
}
