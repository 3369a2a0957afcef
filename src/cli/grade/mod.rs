//! `gavel grade`.

mod arguments;
mod keeping;
mod plan;
mod provisional;
mod saves;
mod slow_machine;
mod unjudged;
mod warnings;
mod watch;
mod watched;

use std::time::Instant;

pub use arguments::Arguments;

use super::exit::Exit;
use super::options;
use super::progress::Progress;
use super::sharding::CommandLine;
use crate::model::{Event, Result};
use crate::stress;
use plan::Plan;

pub fn run(arguments: &Arguments, command_line: &CommandLine) -> Result<Exit> {
    if arguments.watch {
        return watch::run(arguments);
    }
    let Plan { course, submissions, selection, samples } = &Plan::new(arguments, None)?;
    arguments.outputs.check()?;
    arguments.print_samples(course, samples);
    arguments.keeping.check(course, submissions)?;
    let (mut kept, mut slowness) = (Ok(String::new()), None);
    let (started, console) = (Instant::now(), arguments.outputs.console());
    let report = match arguments.sharding.dispatch(command_line, course, submissions, console)? {
        Some(joined) => joined,
        None => arguments.sharding.grade_share(command_line, course, submissions, |share| {
            let engine = arguments.running.start(course)?;
            arguments.outputs.check_guarded(&engine.host)?;
            let progress = Progress::new(course, share, Some(console));
            let observe = |event: Event<'_>| progress.observe(event);
            let mut report = engine.grade(course, share, selection, &observe);
            progress.finish();
            kept = arguments.keeping.save(course, &report);
            arguments.stamp(&mut report, course, started);
            stress::explain_report(&engine, course, submissions, &mut report);
            if !selection.is_partial() {
                slowness = slow_machine::warning(&engine, course, share, &report);
            }
            options::print_warnings(&engine);
            Ok(report)
        })?,
    };
    warnings::print_hidden_failures(course, submissions, &report);
    let exit = arguments.conclude(course, &report, started)?;
    slowness.iter().for_each(|warning| super::console::warn(warning));
    console.print(&kept?);
    arguments.keeping.print_hint(&report, console);
    Ok(exit)
}
