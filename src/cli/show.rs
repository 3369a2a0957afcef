//! `gavel show`.

use std::time::Duration;

use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use crate::files;
use crate::model::{
    CaseKind, Checker, Compare, Context, Course, Limits, MIB, Problem, Result, WantedExit, text,
};
use crate::report::{BOLD, DIM, block};
use crate::run::{Blob, CaseData, PreparedProblem};

const MAX_FILES_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem [default: list them all]
    id: Option<String>,
    #[command(flatten)]
    running: RunOptions,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut course = options::load_course()?;
    match &arguments.id {
        None => console::print(&list(&course)),
        Some(id) => {
            let index = course.problem_index(id)?;
            arguments.running.list_tests(&mut course, [index])?;
            let problem = &course.problems[index];
            console::print(&statement(problem)?);
            console::print(&samples(&course, problem, &arguments.running)?);
        }
    }
    Ok(Exit::Success)
}

fn list(course: &Course) -> String {
    if course.problems.is_empty() {
        return "This course has no problems yet. Start one with `gavel new ID`.\n".to_owned();
    }
    let width = course.problems.iter().map(|problem| problem.id.chars().count()).max().unwrap_or(0);
    let row = |problem: &Problem| {
        let is_unlisted = problem.cases.iter().any(|it| matches!(it.kind, CaseKind::Unlisted(_)));
        let (cases, time, memory) = (
            if is_unlisted {
                "Rust tests".to_owned()
            } else {
                text::count(problem.cases.len(), "case")
            },
            text::duration(time_allowed(problem.limits)),
            text::size(problem.limits.memory),
        );
        let (id, title) = (text::one_line(&problem.id), text::one_line(&problem.title));
        format!(
            "{BOLD}{id:width$}{BOLD:#} {DIM}{:>5} points {cases:>10} {time:>7} {memory:>8}{DIM:#}  {title}\n",
            problem.points
        )
    };
    course.problems.iter().map(row).collect()
}

fn time_allowed(limits: Limits) -> Duration {
    limits.stop.map_or(limits.time, |stop| stop.after.min(limits.time))
}

fn statement(problem: &Problem) -> Result<String> {
    let markdown = problem
        .statement
        .as_ref()
        .map(|path| files::read_text(path, 16 * MIB).or_usage(path.display()))
        .transpose()?;
    let mut markdown =
        text::escape(markdown.unwrap_or_default().replace("\r\n", "\n").trim().as_bytes());
    if !markdown.starts_with("# ") {
        markdown = format!("# {}\n\n{markdown}", text::one_line(&problem.title));
    }
    let mut shown = String::new();
    for line in markdown.trim_end().lines() {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        shown += &if is_heading { format!("{BOLD}{line}{BOLD:#}\n") } else { format!("{line}\n") };
    }
    let limits = problem.limits;
    shown += &format!(
        "\n{BOLD}## Limits{BOLD:#}\n\n{}{} of memory, {} of output.\n{} points, over {} judged by {}.\n",
        if limits.has_cpu_limit() {
            text::duration(limits.time) + " of CPU time, "
        } else {
            String::new()
        },
        text::size(limits.memory),
        text::size(limits.output),
        problem.points,
        text::count(problem.cases.len(), "case"),
        judges(problem).join(" and by ")
    );
    shown.extend(rules(problem).iter().map(|rule| text::one_line(rule) + "\n"));
    for group in &problem.groups {
        let required: Vec<&str> =
            group.requires.iter().map(|other| problem.groups[*other].name.as_str()).collect();
        let requires = if required.is_empty() {
            String::new()
        } else {
            format!(", after full marks in {}", required.join(" and "))
        };
        shown += &text::one_line(&format!(
            "- {}: {} points, {}{requires}",
            group.name,
            group.points,
            text::count(group.cases.len(), "case")
        ));
        shown.push('\n');
    }
    Ok(shown)
}

/// A sentence for each rule that the problem adds to the usual ones.
fn rules(problem: &Problem) -> Vec<String> {
    let mut rules = Vec::new();
    if !problem.languages.is_empty() {
        rules.push(format!("Write it in {}.", problem.languages.join(" or ")));
    }
    rules.extend(problem.io.input.iter().map(|name| format!("Read the input from {name}.")));
    rules.extend(problem.io.output.iter().map(|name| format!("Write the output to {name}.")));
    rules.extend(problem.limits.stop.map(|stop| {
        let [after, grace] = [stop.after, stop.grace].map(text::duration);
        format!("It gets SIGTERM after {after}, and must then end with its output within {grace}.")
    }));
    if !problem.seeds.is_empty() {
        let seeds = text::count(problem.seeds.len(), "seed");
        rules.push(format!("Each input is run with {seeds}. The seed is in GAVEL_SEED."));
    }
    rules.extend(problem.objective.as_ref().map(|objective| {
        let direction = objective.goal.direction();
        format!("A valid output is scored against the best known value, and {direction}.")
    }));
    if problem.has_integration_tests() {
        rules.push(format!("The tests use your library as the crate `{}`.", problem.crate_name()));
    }
    let rust = &problem.rust;
    let crates: Vec<String> = rust.crates.keys().cloned().collect();
    for (start, names) in [
        ("Only these files are graded", &rust.editable),
        ("These lints are forbidden", &rust.forbid),
        ("You may also use these crates", &crates),
    ] {
        rules.extend((!names.is_empty()).then(|| format!("{start}: {}.", names.join(", "))));
    }
    rules.extend(problem.allow.processes.then(|| "It may start processes.".to_owned()));
    rules.extend(problem.allow.loopback.then(|| "It may use sockets on 127.0.0.1.".to_owned()));
    rules
}

fn judges(problem: &Problem) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for case in &problem.cases {
        let words = match &case.kind {
            CaseKind::Program => judged_by(&problem.checker),
            CaseKind::Test(..) | CaseKind::Unlisted(_) => "Rust tests".to_owned(),
            CaseKind::OwnTests => "your own tests".to_owned(),
            CaseKind::Lint(lint) => lint.tool.name().to_owned(),
        };
        all.extend((!all.contains(&words)).then_some(words));
    }
    all
}

fn judged_by(checker: &Checker) -> String {
    let comparison = match checker {
        Checker::Program(program) if program.interactive => return "an interactor".to_owned(),
        Checker::Program(_) => return "a checker program".to_owned(),
        Checker::Compare(comparison) => comparison,
    };
    let mut words = match comparison.by {
        Compare::Lines => "comparing lines",
        Compare::Tokens => "comparing tokens",
        Compare::Exact => "exact comparison",
        Compare::Json => "comparing JSON values",
    }
    .to_owned();
    words.extend(comparison.ignore_case.then_some(", in any letter case"));
    words.extend(comparison.tolerance.map(|within| {
        format!(
            ", with an absolute error of {} or a relative one of {}",
            within.absolute, within.relative
        )
    }));
    words
}

fn samples(course: &Course, problem: &Problem, running: &RunOptions) -> Result<String> {
    let samples = || problem.cases_without_repeats().filter(|(_, case)| case.sample);
    let engine =
        running.start_if(samples().any(|(_, case)| problem.needs_a_program_for(case)), course)?;
    let prepared = PreparedProblem::new(&engine, course, problem);
    let mut shown = String::new();
    for (index, case) in samples() {
        let data = engine.with_worker(|worker| prepared.case(index, worker))?;
        let name = text::one_line(case.name_without_seed());
        shown += &format!(
            "\n{BOLD}## Sample {name}{BOLD:#}\n\n{}",
            match &data.kind {
                CaseKind::Program => sample(&data),
                CaseKind::Test(file, path) => block(
                    "test",
                    file.source_of(path).map_or("A macro makes this test.", String::as_str)
                ),
                CaseKind::Unlisted(selection) => return Err(selection.error()),
                CaseKind::OwnTests =>
                    "  Your code has at least one test, and all its tests pass.\n".to_owned(),
                CaseKind::Lint(lint) if lint.deny.is_empty() =>
                    "  rustfmt would change nothing.\n".to_owned(),
                CaseKind::Lint(lint) =>
                    format!("  clippy finds nothing of {}.\n", lint.deny.join(", ")),
            }
        );
    }
    Ok(shown)
}

fn sample(data: &CaseData) -> String {
    let CaseData { input, answer, effects, .. } = data;
    let quote = |title: &str, content: &Blob| {
        block(&text::one_line(title), &content.excerpt(200, 16 << 10))
    };
    let mut shown = String::from_iter(input.quoted_args().map(|line| block("arguments", &line)));
    if data.has_input() {
        shown += &quote("input", &input.content);
    }
    let files = input.files.iter().filter_map(|(name, content)| Some((name, content.as_ref()?)));
    let files: Vec<(&String, &Blob)> = files.collect();
    for (name, content) in files.iter().take(MAX_FILES_SHOWN) {
        shown += &quote(&format!("given file {name}"), content);
    }
    if let Some(more @ 1..) = files.len().checked_sub(MAX_FILES_SHOWN) {
        shown += &format!("  {DIM}… and {}{DIM:#}\n", text::count(more, "more file"));
    }
    shown.extend((answer.length > 0).then(|| quote("answer", answer)));
    for (name, file) in &effects.files {
        shown += &quote(&format!("answer for the file {name}"), &file.answer);
    }
    if effects.exit != WantedExit::SUCCESS {
        shown += &format!("  {BOLD}exit code{BOLD:#}: {}\n", effects.exit);
    }
    shown
}
