//! gavel builds solutions, runs them under limits and judges their output.
//!
//! `docs/architecture.md` says what each module does and which it may import.

mod archive;
mod author;
mod build;
mod cache;
mod class;
mod cli;
mod cluster;
mod files;
mod import;
mod judge;
mod litter;
mod local;
mod matcher;
mod memo;
mod model;
mod regression;
mod report;
mod run;
mod rust_source;
mod sandbox;
mod serve;
mod spec;
mod stress;

fn main() -> std::process::ExitCode {
    cli::main()
}
