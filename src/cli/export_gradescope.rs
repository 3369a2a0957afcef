//! `gavel export gradescope`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;

use super::console;
use super::exit::Exit;
use super::options::{self, Layer, RunOptions};
use crate::class::autograder::Autograder;
use crate::model::{Context, Course, Error, Language, Result, text};
use crate::report::safe_line;
use crate::spec;

const INSTALLABLE: [&str; 5] = ["rust", "c", "cpp", "python", "java"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The zip to write
    #[arg(value_name = "ZIP")]
    zip: PathBuf,
    /// An assignment of gavel.toml, which gives the problems, the late rule and `reveal`
    #[arg(short, long, value_name = "NAME")]
    assignment: Option<String>,
    /// The autograder's timeout, as it is set on Gradescope
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// A problem to grade; may be repeated [default: the assignment's, or all]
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
    let (assignment, chosen) = &options::assignment_and_problems(
        course,
        arguments.assignment.as_deref(),
        &arguments.problems,
    )?;
    if arguments.zip.is_dir() {
        let zip = arguments.zip.display();
        return Err(Error::Usage(format!("{zip} is a folder; name a file, like autograder.zip")));
    }
    let binary = arguments.binary.clone().map_or_else(std::env::current_exe, Ok);
    let all = INSTALLABLE.map(str::to_owned);
    let languages = if arguments.languages.is_empty() { &all[..] } else { &arguments.languages };
    let other_tools = &other_tools(course, languages);
    let layer = arguments.isolation.to_possible_value();
    let packed = Autograder {
        course,
        chosen,
        binary: &binary.or_usage("cannot find gavel's own file; name it with --binary")?,
        languages,
        other_tools,
        assignment: assignment.as_ref().map(|assignment| assignment.name.as_str()),
        timeout: arguments.timeout,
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
    if !other_tools.is_empty() {
        console::warn(&format!(
            "the course's languages need {}; setup.sh tries Ubuntu's packages of those names, and \
             fails unless that or your gradescope-setup.sh installs them",
            safe_line(&other_tools.join(", "))
        ));
    }
    if assignment.is_none() && !course.assignments.is_empty() {
        console::warn(options::NO_ASSIGNMENT);
    }
    if arguments.isolation == Layer::None {
        console::warn(
            "with no isolation, a student's program can read the hidden cases and write its own score",
        );
    }
    Ok(Exit::Success)
}

/// The commands that `gavel.toml` gives to the `installed` languages and to those of its own.
fn other_tools(course: &Course, installed: &[String]) -> Vec<String> {
    let tools = |language: &Language| {
        let first = language.build.first().into_iter().chain(language.run.first());
        Vec::from_iter(first.cloned())
    };
    let usual = BTreeSet::from_iter(spec::without_problems().languages.0.iter().flat_map(tools));
    let is_used =
        |it: &&Language| installed.contains(&it.name) || !INSTALLABLE.contains(&&*it.name);
    let is_packed = |tool: &String| tool.contains('{') || Path::new(tool).starts_with(&course.root);
    let needed = course.languages.0.iter().filter(is_used).flat_map(tools);
    let needed =
        BTreeSet::from_iter(needed.filter(|tool| !usual.contains(tool) && !is_packed(tool)));
    Vec::from_iter(needed)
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
