//! `gavel check`.

use std::time::Instant;

use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use crate::author::check::{self, Finding, Severity};
use crate::model::{Course, Error, Result, Submission, text};
use crate::report::{BAD, BOLD, DIM, GOOD, WARN, safe_line};
use crate::{files, spec};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problems to test [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    running: RunOptions,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut course = options::load_course()?;
    let chosen = options::chosen_or_all(&course, &arguments.ids)?;
    arguments.running.list_tests(&mut course, chosen.clone())?;
    let submissions = chosen.iter().map(|index| own_submissions(&course, *index));
    let submissions: Vec<Vec<Submission>> = submissions.collect::<Result<_>>()?;
    let (engine, started) = (arguments.running.start(&course)?, Instant::now());
    let (mut faulty, mut warnings) = (0, 0);
    for (index, submissions) in chosen.iter().zip(&submissions) {
        console::print(&format!("{BOLD}{}{BOLD:#}\n", safe_line(&course.problems[*index].id)));
        let mut worst = Severity::Ok;
        check::check(&engine, &course, *index, submissions, &mut |finding| {
            worst = worst.max(finding.severity);
            warnings += usize::from(finding.severity == Severity::Warning);
            console::print(&shown(&finding));
        })?;
        faulty += usize::from(worst == Severity::Error);
        console::print("\n");
    }
    options::print_warnings(&engine);
    let total = text::count(chosen.len(), "problem");
    let (style, headline) = match faulty {
        0 => (GOOD.bold(), format!("✓ No fault in {total}")),
        _ => (BAD.bold(), format!("✗ Faults in {faulty} of {total}")),
    };
    let warnings = if warnings == 0 {
        String::new()
    } else {
        format!(", {}", text::count(warnings, "warning"))
    };
    let elapsed = text::duration(started.elapsed());
    console::print(&format!("{style}{headline}{style:#}{warnings} {DIM}({elapsed}){DIM:#}\n"));
    Ok(if faulty == 0 { Exit::Success } else { Exit::Unexpected })
}

/// The entries of `submissions/<id>/` and the variants, which may be none.
fn own_submissions(course: &Course, index: usize) -> Result<Vec<Submission>> {
    let problem = &course.problems[index];
    let errors = [&problem.expect_errors[..], &problem.variant_errors].concat();
    if !errors.is_empty() {
        return Err(Error::Spec(errors.join("\n\n")));
    }
    let folder = course.root.join("submissions").join(&problem.id);
    let entries = match files::entries(&folder).is_ok_and(|entries| !entries.is_empty()) {
        true => spec::find_submissions(course, &[folder], &[index])?,
        false => Vec::new(),
    };
    Ok(entries.into_iter().chain(spec::variants_of(course, index)).collect())
}

fn shown(finding: &Finding) -> String {
    let (style, mark) = match finding.severity {
        Severity::Ok => (GOOD, '✓'),
        Severity::Warning => (WARN, '!'),
        Severity::Error => (BAD, '✗'),
    };
    let Finding { topic, summary, evidence, .. } = finding;
    let mut text = format!("  {style}{mark}{style:#} {topic:<10}  {}\n", safe_line(summary));
    for line in evidence.lines() {
        text += &format!("{:16}{DIM}│{DIM:#} {}\n", "", safe_line(line));
    }
    text
}
