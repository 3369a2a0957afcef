//! `gavel new`.

use std::path::Path;

use super::console;
use super::exit::Exit;
use crate::model::{Error, Result};
use crate::report::DIM;
use crate::{author, spec};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's id, such as two-sum; outside a course, this folder becomes one
    id: String,
    /// Start a Rust library that is graded by tests and clippy
    #[arg(long)]
    tests: bool,
}

pub fn run(Arguments { id, tests }: &Arguments) -> Result<Exit> {
    let here = Path::new(".");
    let root = spec::find_root(here).ok();
    // A course that does not load yet is no reason to refuse: it may lack this very problem.
    if let Some(course) = root.as_ref().and_then(|root| spec::load(root).ok())
        && let Some(taken) = course.find_problem(id)
    {
        let spec = course.label(&course.problems[taken].spec);
        return Err(Error::Usage(format!(
            "`{id}` is already the name of {spec}; choose another id"
        )));
    }
    let written = author::scaffold(root.as_deref().unwrap_or(here), id, *tests)?;
    let list: String = written.iter().map(|name| format!("  {name}\n")).collect();
    let place = match &root {
        Some(root) => format!("in {}", crate::report::safe_line(&root.to_string_lossy())),
        None => "in this folder, which is now a course".to_owned(),
    };
    console::print(&format!(
        "Wrote a problem that adds up numbers, {place}:\n{list}\
         {DIM}Make it your own, then test it:{DIM:#} gavel check {id}\n"
    ));
    Ok(Exit::Success)
}
