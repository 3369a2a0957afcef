//! The command line. Only this module reads arguments and picks the exit code.
//!
//! Each command has a file with a `run` function. Commands share helpers, but never call each other.

mod bench;
mod cache;
mod check;
mod class;
mod class_outputs;
mod compare;
mod completions;
mod console;
mod doctor;
mod exit;
mod export_gradescope;
mod export_handout;
mod grade;
mod history;
mod import;
mod import_companion;
mod init;
mod new;
mod options;
mod outputs;
mod own_work;
mod progress;
mod report;
mod run;
mod schema;
mod serve;
mod sharding;
mod show;
mod stress;
mod verify;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::{Context, Error, Result};
use crate::sandbox;
use exit::Exit;
use sharding::CommandLine;

/// Builds solutions, runs them in a sandbox under limits, and judges their output.
#[derive(Parser)]
#[command(name = "gavel", version, max_term_width = 100)]
struct Cli {
    /// Change to DIR first
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,
    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Grade a file on the samples beside it, or the submissions of a course
    Grade(grade::Arguments),
    /// Build a program, and run it on stdin or on one case
    Run(run::Arguments),
    /// Judge an output with no program
    Verify(verify::Arguments),
    /// List the problems, or print one's statement, limits and samples
    Show(show::Arguments),
    /// Write a course with the bundled problems and submissions
    Init(init::Arguments),
    /// Grade a class, from the download to the gradebook
    Class(class::Arguments),
    /// Be an online judge for this course
    Serve(serve::Arguments),
    /// Show a saved run again, or join shards, in any format
    Report(report::Arguments),
    /// Say what got worse and what got better between two saved runs
    Compare(compare::Arguments),
    /// Show each variant's score, objective and time across saved runs
    History(history::Arguments),
    /// Rank a problem's variants by quality and by repeated timing
    Bench(bench::Arguments),
    /// Find a failing input and shrink it
    Stress(stress::Arguments),
    /// Start a problem
    New(new::Arguments),
    /// Test the problems themselves
    Check(check::Arguments),
    /// Take problems from Kattis packages or from Competitive Companion
    Import(import::Arguments),
    /// Print the JSON Schema of a report, a problem or gavel.toml
    Schema(schema::Arguments),
    /// Pack the course for students, or as an autograder
    #[command(subcommand)]
    Export(Export),
    /// Say which compilers and which isolation work here
    Doctor(doctor::Arguments),
    /// Show or clear the cache
    Cache(cache::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

#[derive(Subcommand)]
enum Export {
    /// The course for students, with nothing hidden in it
    Handout(export_handout::Arguments),
    /// The course as a Gradescope autograder
    Gradescope(export_gradescope::Arguments),
}

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == sandbox::LAUNCHER_ARGUMENT) {
        return sandbox::launcher_main();
    }
    console::start_log();
    let mut definition = Cli::command();
    let matches = definition.get_matches_mut();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let command_line = CommandLine { definition, matches };
    let outcome = catch_unwind(AssertUnwindSafe(|| run(cli, &command_line)));
    ExitCode::from(match outcome.unwrap_or_else(|panic| Err(Error::of_panic(&*panic))) {
        Ok(exit) => exit as u8,
        Err(error) => {
            console::error(&error);
            exit::code_of_error(&error)
        }
    })
}

fn run(cli: Cli, command_line: &CommandLine) -> Result<Exit> {
    if let Some(directory) = &cli.directory {
        std::env::set_current_dir(directory)
            .or_usage(format_args!("cannot change to {}", directory.display()))?;
    }
    match cli.command {
        CliCommand::Grade(arguments) => grade::run(&arguments, command_line),
        CliCommand::Run(arguments) => run::run(&arguments),
        CliCommand::Verify(arguments) => verify::run(&arguments),
        CliCommand::Show(arguments) => show::run(&arguments),
        CliCommand::Init(arguments) => init::run(&arguments),
        CliCommand::Class(arguments) => class::run(&arguments, command_line),
        CliCommand::Serve(arguments) => serve::run(&arguments),
        CliCommand::Report(arguments) => report::run(&arguments),
        CliCommand::Compare(arguments) => compare::run(&arguments),
        CliCommand::History(arguments) => history::run(&arguments),
        CliCommand::Bench(arguments) => bench::run(&arguments),
        CliCommand::Stress(arguments) => stress::run(&arguments),
        CliCommand::New(arguments) => new::run(&arguments),
        CliCommand::Check(arguments) => check::run(&arguments),
        CliCommand::Import(arguments) => import::run(&arguments),
        CliCommand::Schema(arguments) => schema::run(&arguments),
        CliCommand::Export(Export::Handout(arguments)) => export_handout::run(&arguments),
        CliCommand::Export(Export::Gradescope(arguments)) => export_gradescope::run(&arguments),
        CliCommand::Doctor(arguments) => doctor::run(&arguments),
        CliCommand::Cache(arguments) => cache::run(&arguments),
        CliCommand::Completions(arguments) => completions::run(&arguments, Cli::command()),
    }
}
