//! `gavel schema`.

use schemars::schema_for;

use super::console;
use super::exit::Exit;
use crate::model::{Report, Result};
use crate::report::bench::Benchmark;
use crate::report::comparison::RunComparison;
use crate::report::history::History;
use crate::spec;

#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of file
    #[arg(ignore_case = true)]
    kind: SchemaName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchemaName {
    /// A run saved with --json
    Report,
    /// problems/ID.toml
    #[value(alias = "spec")]
    Problem,
    /// gavel.toml
    Config,
    /// What `gavel bench --json` writes
    Bench,
    /// What `gavel compare --json` writes
    Compare,
    /// What `gavel history --json` writes
    History,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let schema = match arguments.kind {
        SchemaName::Report => schema_for!(Report),
        SchemaName::Problem => spec::problem_schema(),
        SchemaName::Config => spec::config_schema(),
        SchemaName::Bench => schema_for!(Benchmark),
        SchemaName::Compare => schema_for!(RunComparison),
        SchemaName::History => schema_for!(History),
    };
    console::print(&format!("{:#}\n", schema.as_value()));
    Ok(Exit::Success)
}
