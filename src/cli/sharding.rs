//! `--shard` and `--slurm`: one run on several machines.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args};
use indicatif::ProgressBar;

use super::console::{self, Console};
use super::outputs::Outputs;
use super::{options, progress};
use crate::cluster::{Dispatch, DispatchEvent, Invocation, MAX_SHARDS, ShardCounts, ShardNumber};
use crate::model::{Context, Course, Error, Report, Result, Shard, Submission, text};
use crate::report::{self, DIM, safe_line};

/// This process's parsed command line, from which that of each shard is made.
pub struct CommandLine {
    pub definition: clap::Command,
    pub matches: ArgMatches,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Several machines")]
pub struct Sharding {
    /// Grade only part K of N; `gavel report` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<ShardNumber>,
    /// Grade in N shards on a Slurm cluster, and join them
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "shard",
        value_parser = clap::value_parser!(u16).range(1..=MAX_SHARDS as i64)
    )]
    slurm: Option<u16>,
    /// Options for sbatch, like "--partition=short --time=30"; may be repeated
    #[arg(long, value_name = "OPTIONS", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// A folder that the cluster's nodes share, for the shards' reports [default: the course]
    #[arg(long, value_name = "DIR", requires = "slurm")]
    slurm_dir: Option<PathBuf>,
}

impl Sharding {
    /// With `--slurm`, runs this command line as shards and returns their joined report.
    pub fn dispatch(
        &self,
        command_line: &CommandLine,
        course: &Course,
        submissions: &[Submission],
        console: Console,
    ) -> Result<Option<Report>> {
        let Some(wanted) = self.slurm else { return Ok(None) };
        let shards = usize::from(wanted).min(submissions.len()).max(1);
        let split = |options: &String| {
            shlex::split(options)
                .ok_or_else(|| Error::Usage(format!("--sbatch `{options}` has an open quotation")))
        };
        let sbatch_options = self.sbatch.iter().map(split).collect::<Result<Vec<_>>>()?.concat();
        let display = Display::new(shards, console);
        let outcome = Dispatch {
            shards,
            invocation: invocation(command_line)?,
            sbatch_options: &sbatch_options,
            parent: self.slurm_dir.as_ref().unwrap_or(&course.root),
            cancel: &options::catch_interrupts()?,
            observe: &|event| display.show(event),
        }
        .run();
        display.bar.finish_and_clear();
        let report = outcome?;
        if report.class.is_none() {
            console.print(&format!("\n{}", report::rows(&report)));
        }
        Ok(Some(report))
    }

    /// Calls `grade` on this process's share of the submissions, and marks the report as that
    /// shard.
    ///
    /// The share may be empty. The join needs its results in their order, before any others.
    pub fn grade_share(
        &self,
        command_line: &CommandLine,
        course: &Course,
        submissions: &[Submission],
        grade: impl FnOnce(&[Submission]) -> Result<Report>,
    ) -> Result<Report> {
        let Some(part) = self.shard else { return grade(submissions) };
        let positions = part.positions(submissions);
        let share: Vec<Submission> =
            positions.iter().map(|position| submissions[*position].clone()).collect();
        let mut report = grade(&share)?;
        let shard = part.describe(course, submissions, &report)?;
        report.shard = Some(Shard { selection: selection(command_line)?, ..shard });
        Ok(report)
    }
}

/// The flags of this process that choose which cases run.
fn selection(command_line: &CommandLine) -> Result<BTreeSet<String>> {
    const FLAGS: [&str; 4] = ["--samples", "--case=", "--all-cases", "--fail-fast"];
    let words =
        invocation(command_line)?.words.into_iter().filter_map(|word| word.into_string().ok());
    Ok(words.filter(|word| FLAGS.iter().any(|flag| word.starts_with(flag))).collect())
}

/// This process's command line, without the flags that say where to run it and where its reports go.
fn invocation(command_line: &CommandLine) -> Result<Invocation> {
    let CommandLine { definition, matches } = command_line;
    let (name, given) = matches.subcommand().expect("every run has a command");
    let command = definition.find_subcommand(name).expect("the command was just parsed");
    let ours = Outputs::augment_args(Sharding::augment_args(clap::Command::new("")));
    let mut invocation = Invocation {
        words: vec![std::env::current_exe().or_judge("cannot find gavel")?.into(), name.into()],
        operands: Vec::new(),
        working_folder: std::env::current_dir().or_judge("cannot find the working folder")?,
        has_jobs: given.contains_id("jobs"),
    };
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        if ours.get_arguments().any(|own| own.get_id() == id)
            || argument.is_global_set()
            || argument.get_long() == Some("help")
            || given.value_source(id) != Some(ValueSource::CommandLine)
        {
            continue;
        }
        let values = given.get_raw(id).into_iter().flatten();
        match argument.get_long() {
            None => invocation.operands.extend(values.map(OsString::from)),
            Some(long) if argument.get_action().takes_values() => invocation.words.extend(
                values.map(|value| OsString::from_iter([format!("--{long}=").as_ref(), value])),
            ),
            Some(long) => invocation.words.push(format!("--{long}").into()),
        }
    }
    Ok(invocation)
}

/// A bar on a terminal, and elsewhere a line for each change.
struct Display {
    bar: ProgressBar,
    console: Console,
    shards: usize,
    latest: RefCell<ShardCounts>,
}

impl Display {
    fn new(shards: usize, console: Console) -> Display {
        let bar = progress::styled(ProgressBar::new(shards as u64).with_message("submitting"));
        bar.enable_steady_tick(Duration::from_millis(500));
        Display { bar, console, shards, latest: RefCell::default() }
    }

    fn show(&self, event: DispatchEvent) {
        let say =
            |line: &str| self.bar.suspend(|| self.console.print(&format!("{DIM}{line}{DIM:#}\n")));
        match event {
            DispatchEvent::Submitted { job, shards } => {
                say(&format!("submitted {} as Slurm job {job}", text::count(shards, "shard")));
            }
            DispatchEvent::Warning(warning) => self.bar.suspend(|| console::warn(&warning)),
            DispatchEvent::Progress(counts) if counts == *self.latest.borrow() => {}
            DispatchEvent::Progress(counts) => {
                let ShardCounts { done, running, queued, reason } = &counts;
                let mut line = format!(
                    "{done}/{} shards done, {running} running, {queued} queued",
                    self.shards
                );
                line.extend(reason.as_ref().map(|reason| format!(" ({})", safe_line(reason))));
                if self.bar.is_hidden() {
                    say(&line);
                }
                self.bar.set_position(*done as u64);
                self.bar.set_message(line);
                self.latest.replace(counts);
            }
        }
    }
}
