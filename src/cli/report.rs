//! `gavel report`.

use std::path::{Path, PathBuf};

use super::class_outputs;
use super::console::Console;
use super::exit::Exit;
use super::outputs::Outputs;
use crate::cluster::{self, NamedReport};
use crate::model::{Context, Error, Report, Result, text, time};
use crate::report;
use crate::run::open_saved;

#[derive(clap::Args)]
pub struct Arguments {
    /// A run saved with --json, or all the shards of one
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    /// For a class, write the marks, the teacher's page and the feedback into DIR
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let saved = arguments.runs.iter().map(|path| open(path));
    let mut report = cluster::join(saved.collect::<Result<_>>()?)?;
    report.complete_class(time::now());
    let outputs = &arguments.outputs;
    let exit = match &arguments.out {
        Some(_) if report.class.is_none() => {
            let words = "--out is for a run of `gavel class`; for this one use --json, --html or another report";
            return Err(Error::Usage(words.to_owned()));
        }
        Some(out) => {
            // First, since another report may be meant to go there.
            std::fs::create_dir_all(out)
                .or_usage(format_args!("cannot write in {}", out.display()))?;
            outputs.check()?;
            class_outputs::write(&report, out, Console::Stderr)?
        }
        None => {
            outputs.check()?;
            show(&report, outputs.console())
        }
    };
    outputs.write(&report)?;
    Ok(exit)
}

fn show(report: &Report, console: Console) -> Exit {
    console.print(&report::rows(report));
    console.print(&report::failures(report, |_| false));
    console.print(&format!("\n{}", report::summary(report, None)));
    if report.class.is_some() {
        console.print("This is a class: add `--out DIR` for its marks and feedback.\n");
    }
    Exit::of(report)
}

fn open(path: &Path) -> Result<NamedReport> {
    let name = text::one_line(&path.to_string_lossy());
    Ok(NamedReport { name, report: open_saved(path)? })
}
