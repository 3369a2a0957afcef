//! Measures gavel side by side with what it must beat. Every figure is a ratio taken in one run.
//!
//! `cargo bench --bench speed` runs every row, and `cargo bench --bench speed -- NAME…` some.

mod builds;
mod cases;
#[allow(dead_code)]
#[path = "../../tests/support/client.rs"]
mod client;
mod course;
mod judging;
mod libraries;
mod peers;
mod server;
mod similarity;
mod solvers;
mod watch;

use std::process::ExitCode;

/// One line of the table.
pub struct Row {
    pub work: &'static str,
    pub measured: String,
    pub target: &'static str,
    pub holds: bool,
}

type Benchmark = fn() -> Vec<Row>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("case", cases::one_more_case),
    ("peers", peers::against_peers),
    ("builds", builds::many_solutions),
    ("libraries", libraries::against_cargo_test),
    ("judging", judging::large_output),
    ("scale", cases::large_class),
    ("server", server::lab_exam),
    ("similarity", similarity::large_class),
    ("solvers", solvers::against_cargo),
    ("watch", watch::save_to_verdicts),
];

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, unoptimised and without `--bench`.
    let (flags, names): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let known: Vec<&str> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    if !flags.iter().any(|flag| flag == "--bench")
        || names.iter().any(|name| !known.contains(&name.as_str()))
    {
        eprintln!("usage: cargo bench --bench speed [-- {}]", known.join(" | "));
        return ExitCode::from(if names.is_empty() { 0 } else { 2 });
    }
    println!("| Work | Measured | Target | Holds |\n|---|---|---|---|");
    let mut all_hold = true;
    for (_, benchmark) in BENCHMARKS
        .iter()
        .filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name))
    {
        for Row { work, measured, target, holds } in benchmark() {
            println!("| {work} | {measured} | {target} | {} |", if holds { "yes" } else { "NO" });
            all_hold &= holds;
        }
    }
    ExitCode::from(u8::from(!all_hold))
}
