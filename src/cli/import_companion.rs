//! `gavel import --companion`, and `gavel import FILE.json`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::exit::Exit;
use super::{console, options};
use crate::import::{CompanionPort, ImportError, MAX_TASK_BYTES, NewCourse, Task};
use crate::memo::lock;
use crate::model::{Context, Problem, Result, text};
use crate::report::{BAD, BOLD, DIM, safe_line};
use crate::{files, spec};

pub fn listen(port: u16) -> Result<Exit> {
    let (cancel, port) = (options::catch_interrupts()?, CompanionPort::open(port)?);
    console::print(&format!(
        "Listening on http://{}\n{DIM}Click Competitive Companion on a problem's page; Ctrl-C stops.{DIM:#}\n",
        port.address
    ));
    // A contest's problems arrive together, and each must see the ids of those before it.
    let turn = Mutex::new(());
    let take = |body: &str| {
        let _turn = lock(&turn);
        Task::parse(body, "the request")
            .and_then(|task| add(&task))
            .inspect_err(console::error)
            .is_ok()
    };
    Err(port.serve(&cancel, &take))
}

pub fn read(paths: &[PathBuf]) -> Result<Exit> {
    let read = |path: &PathBuf| {
        let name = text::one_line(&path.to_string_lossy());
        let json =
            files::read_text(path, MAX_TASK_BYTES).or_usage(format_args!("cannot read {name}"))?;
        Task::parse(&json, &name)
    };
    let tasks: Vec<Task> = paths.iter().map(read).collect::<Result<_>>()?;
    tasks.iter().try_fold(Exit::Success, |worst, task| Ok(worst.max(add(task)?)))
}

fn add(task: &Task) -> Result<Exit> {
    // Each contest may have a folder of its own, below that of an earlier one.
    let here = Path::new(".").canonicalize().or_usage("cannot find the working folder")?;
    let is_its_own = |root: PathBuf| {
        root == here || ["problems", "submissions"].iter().any(|it| here.starts_with(root.join(it)))
    };
    let is_in_a_course = spec::find_root(&here).is_ok_and(is_its_own);
    let _new_course = (!is_in_a_course).then(|| NewCourse::start(&here)).transpose()?;
    match task.import(&options::load_course()?) {
        Ok(problem) => console::print(&describe(&problem)),
        Err(ImportError::Failed(error)) => return Err(error),
        Err(ImportError::Unsupported(why)) => {
            let (name, why) = (safe_line(&task.name), safe_line(&why));
            console::print(&format!("{BAD}Not imported{BAD:#}: {name}, because {why}\n"));
            return Ok(Exit::Unexpected);
        }
    }
    Ok(Exit::Success)
}

fn describe(problem: &Problem) -> String {
    let Problem { id, aliases, limits, io, .. } = problem;
    let mut facts = vec![
        text::count(problem.cases.len(), "sample"),
        text::duration(limits.time),
        text::size(limits.memory),
    ];
    facts.extend(io.input.iter().map(|name| format!("reads {}", safe_line(name))));
    facts.extend(io.output.iter().map(|name| format!("writes {}", safe_line(name))));
    let file = aliases.first().unwrap_or(id);
    format!(
        "{BOLD}{id}{BOLD:#}: {}\n  Next: gavel grade {file}.rs, or gavel grade FILE -p {id}\n",
        facts.join(", ")
    )
}
