//! `gavel show`.

use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use crate::model::{CaseKind, Course, Problem, Result, text};
use crate::report::{BOLD, DIM, block, describe};
use crate::spec;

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
            text::duration(describe::time_allowed(problem.limits)),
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

fn statement(problem: &Problem) -> Result<String> {
    let markdown = spec::statement_of(problem)?;
    let mut shown = String::new();
    for line in markdown.trim_end().lines() {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        shown += &if is_heading { format!("{BOLD}{line}{BOLD:#}\n") } else { format!("{line}\n") };
    }
    shown += &format!("\n{BOLD}## Limits{BOLD:#}\n\n");
    shown.extend(describe::sentences(problem).iter().map(|line| format!("{line}\n")));
    shown.extend(describe::groups(problem).iter().map(|line| format!("- {line}\n")));
    Ok(shown)
}

fn samples(course: &Course, problem: &Problem, running: &RunOptions) -> Result<String> {
    let mut samples = problem.cases.iter().filter(|case| case.sample);
    let engine = running.start_if(samples.any(|case| problem.needs_a_program_for(case)), course)?;
    let mut shown = String::new();
    for sample in engine.samples(course, problem)? {
        shown += &format!("\n{BOLD}## Sample {}{BOLD:#}\n\n", sample.name);
        shown.extend(sample.parts.iter().map(|(title, content)| block(title, content)));
        shown.extend(sample.remarks.iter().map(|remark| format!("  {remark}\n")));
    }
    Ok(shown)
}
