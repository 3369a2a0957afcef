//! `gavel export gradescope`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::console;
use super::exit::Exit;
use super::options::{self, Layer, RunOptions};
use crate::class::autograder::Autograder;
use crate::model::{Context, Course, Error, Result, text};
use crate::report::safe_line;

const INSTALLABLE: [&str; 5] = ["rust", "c", "cpp", "python", "java"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The zip to write
    #[arg(value_name = "ZIP")]
    zip: PathBuf,
    /// A problem of the assignment; may be repeated [default: all]
    #[arg(short, long = "problem", value_name = "ID")]
    problems: Vec<String>,
    /// A compiler to install, for students or for checkers; may be repeated [default: all]
    #[arg(long = "language", value_name = "NAME", value_parser = INSTALLABLE)]
    languages: Vec<String>,
    /// The Linux build of gavel to pack [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The layer of the sandbox on Gradescope; `auto` takes the strongest that works, but never `none`
    #[arg(long, value_name = "LAYER", default_value = "auto", ignore_case = true)]
    isolation: Layer,
    /// Multiply every time limit on Gradescope
    #[arg(long, value_name = "X", default_value = "1", value_parser = options::time_scale)]
    time_scale: f64,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let course = &options::load_course()?;
    let chosen = &options::chosen_or_all(course, &arguments.problems)?;
    if arguments.zip.is_dir() {
        let zip = arguments.zip.display();
        return Err(Error::Usage(format!("{zip} is a folder; name a file, like autograder.zip")));
    }
    let binary = arguments.binary.clone().map_or_else(std::env::current_exe, Ok);
    let all = INSTALLABLE.map(str::to_owned);
    let layer = arguments.isolation.to_possible_value();
    let packed = Autograder {
        course,
        chosen,
        binary: &binary.or_usage("cannot find gavel's own file; name it with --binary")?,
        languages: if arguments.languages.is_empty() { &all } else { &arguments.languages },
        rust_version: &rust_version(course).unwrap_or("stable".to_owned()),
        isolation: layer.as_ref().map_or("auto", |layer| layer.get_name()),
        time_scale: arguments.time_scale,
    }
    .pack(&arguments.zip)?;
    let points: f64 = chosen.iter().map(|index| course.problems[*index].points).sum();
    console::print(&format!(
        "Wrote {}: {} in {}.\nUpload it under Configure Autograder, and set Autograder Points to {}.\n",
        safe_line(&arguments.zip.to_string_lossy()),
        text::count(chosen.len(), "problem"),
        text::count(packed, "file"),
        text::round_score(points)
    ));
    if arguments.isolation == Layer::None {
        console::warn(
            "with no isolation, a student's program can read the hidden cases and write its own score",
        );
    }
    Ok(Exit::Success)
}

/// The release that the course is graded with here, so that Gradescope builds with the same.
fn rust_version(course: &Course) -> Option<String> {
    let running =
        RunOptions { jobs: Some(1), isolation: Layer::None, no_cache: true, time_scale: 1.0 };
    let engine = running.start(course).ok()?;
    let toolchain = engine.builder.toolchain(course, course.languages.named("rust")?).ok()?;
    let release = toolchain.version.split(' ').nth(1)?;
    release.chars().all(|part| part.is_ascii_digit() || part == '.').then(|| release.to_owned())
}
