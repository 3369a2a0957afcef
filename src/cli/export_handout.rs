//! `gavel export handout`.

use std::fs;
use std::path::PathBuf;

use unicode_width::UnicodeWidthStr;

use super::console;
use super::exit::Exit;
use super::options::{self, RunOptions};
use crate::author::handout::Handout;
use crate::model::{Context, Error, Problem, Result, text};
use crate::report::{BOLD, DIM, safe_line};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that is new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Hand out only this problem; may be repeated
    #[arg(short, long = "problem", value_name = "ID")]
    problems: Vec<String>,
    /// Hand out the references too, so that `stress` can find wrong answers
    #[arg(long)]
    with_reference: bool,
    #[command(flatten)]
    running: RunOptions,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut course = options::load_course()?;
    let chosen = options::chosen_or_all(&course, &arguments.problems)?;
    arguments.running.list_tests(&mut course, chosen.clone())?;
    let problems: Vec<&Problem> = chosen.iter().map(|index| &course.problems[*index]).collect();
    let (folder, name) = (&arguments.folder, safe_line(&arguments.folder.to_string_lossy()));
    // What an earlier handout left there, such as a reference, would go out with this one.
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::Usage(format!(
            "{name} is not an empty folder; remove it, or name a new one"
        )));
    }
    let engine = arguments.running.start(&course)?;
    let handout = Handout::plan(&engine, &course, &problems, arguments.with_reference)?;
    fs::create_dir_all(folder).or_usage(format_args!("cannot make {name}"))?;
    handout.write(folder)?;

    let copied = handout.files.iter().map(|(path, item)| (path.display().to_string(), item.role));
    let count = text::count(handout.files.len(), "file");
    console::print(&format!("{BOLD}Wrote {count} to {name}{BOLD:#}\n{}", list(copied)));
    if !handout.withheld.is_empty() {
        let withheld = handout.withheld.iter().map(|(path, what)| (course.label(path), *what));
        console::print(&format!(
            "{BOLD}Left out of the copied folders{BOLD:#}\n{}",
            list(withheld)
        ));
    }
    if !arguments.with_reference
        && problems.iter().any(|problem| {
            problem.reference.is_some() && problem.cases.iter().any(|it| it.kind.is_program())
        })
    {
        console::print(
            "It has no reference, so `stress` finds no wrong answers in it; --with-reference adds them.\n",
        );
    }
    handout.warnings.iter().for_each(|warning| console::warn(warning));
    options::print_warnings(&engine);
    Ok(Exit::Success)
}

fn list(rows: impl Iterator<Item = (String, &'static str)>) -> String {
    let rows: Vec<_> = rows.map(|(path, role)| (safe_line(&path), role)).collect();
    let widest = rows.iter().map(|(path, _)| path.width()).max().unwrap_or(0);
    let row = |(path, role): &(String, &str)| {
        format!("  {path}{}  {DIM}{role}{DIM:#}\n", " ".repeat(widest - path.width()))
    };
    rows.iter().map(row).collect()
}
