//! `gavel doctor`.

use std::path::Path;

use super::console;
use super::exit::Exit;
use super::options::{self, Layer, RunOptions};
use crate::cache::Cache;
use crate::model::{Cancel, Course, Error, Isolation, Result, text};
use crate::report::{BAD, BOLD, DIM, GOOD, WARN};
use crate::run::{Engine, EngineOptions};
use crate::sandbox::{self, Host, Shortage};
use crate::spec;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    running: RunOptions,
}

/// Exits 3 if no sandbox works, or if a language is installed but broken.
pub fn run(arguments: &Arguments) -> Result<Exit> {
    let empty = tempfile::tempdir().ok();
    let no_course = || match &empty {
        Some(folder) => Course { root: folder.path().to_owned(), ..spec::without_problems() },
        None => spec::without_problems(),
    };
    let course = spec::find_root(Path::new("."))
        .map_or_else(|_| Ok(no_course()), |root| spec::load(&root))?;
    let cancel = options::catch_interrupts()?;
    heading("Isolation");
    let mut has_a_layer = false;
    for isolation in Isolation::GUARDED {
        // It asks for more of the user than the others do, and is of no use beside them.
        if isolation == Isolation::User && has_a_layer && arguments.running.isolation != Layer::User
        {
            continue;
        }
        let secrets = Vec::from_iter(Cache::user_folder().into_iter().chain([course.root.clone()]));
        let outcome = Host::open(Some(isolation), &secrets, &cancel);
        has_a_layer |= outcome.is_ok();
        line(&isolation.to_string(), outcome.map(|_| "works".to_owned()), &cancel)?;
    }

    let wanted = EngineOptions { use_cache: false, ..arguments.running.engine_options() };
    let (engine, mut exit) = match Engine::start(Some(&course.root), wanted.clone(), &cancel) {
        Ok(engine) => (engine, Exit::Success),
        Err(_) => {
            let unguarded = EngineOptions { isolation: Some(Isolation::None), ..wanted };
            let engine = Engine::start(Some(&course.root), unguarded, &cancel)?;
            engine.host.check_space()?;
            console::print(&format!(
                "  {WARN}Only `--isolation none` can be used here, which is for code that you trust.{WARN:#}\n"
            ));
            (engine, Exit::JudgeError)
        }
    };
    heading(&format!("\nLanguages, under `{}`", engine.host.isolation));
    if !check_languages(&engine, &course)? {
        exit = Exit::JudgeError;
    }

    heading("\nHost");
    line(
        "processor",
        Ok(format!("{}; {} at once", engine.cpu, text::count(engine.options.jobs, "program"))),
        &cancel,
    )?;
    line("stack", stack(&course), &cancel)?;
    let shortages = Vec::from_iter(sandbox::host_shortages().into_iter().map(Shortage::message));
    let limits = match shortages.is_empty() {
        true => Ok("no `ulimit` can affect a program".to_owned()),
        false => Err(Error::Judge(format!(
            "a program that meets one of these gets JE\n{}",
            shortages.join("\n")
        ))),
    };
    line("limits", limits, &cancel)?;
    line("cache", cache(), &cancel)?;
    Ok(exit)
}

/// Whether every language that is installed works.
fn check_languages(engine: &Engine, course: &Course) -> Result<bool> {
    let mut languages: Vec<_> = course.languages.0.iter().collect();
    languages.sort_by_key(|language| &language.name);
    let mut all_work = true;
    for language in languages {
        let outcome = engine.builder.toolchain(course, language).and_then(|toolchain| {
            let tested = engine.with_worker(|worker| {
                engine.builder.self_test(&toolchain, &mut worker.tool)?;
                engine.builder.library_self_test(&toolchain, &mut worker.tool)
            });
            all_work &= tested.is_ok();
            let remark = if language.self_test.is_some() {
                ""
            } else {
                " (found, but it has no `self_test`)"
            };
            tested.map(|()| format!("{}{remark}", toolchain.version).trim().to_owned())
        });
        line(&language.name, outcome, &engine.host.cancel)?;
    }
    Ok(all_work)
}

fn stack(course: &Course) -> Result<String> {
    let needed = course
        .problems
        .iter()
        .map(|problem| problem.limits.memory)
        .max()
        .unwrap_or(crate::model::Limits::default().memory);
    match sandbox::stack_ceiling() {
        ceiling if ceiling >= needed => Ok("can be as large as the memory limit".to_owned()),
        ceiling => Err(Error::Judge(format!(
            "its hard limit is {}, so deep recursion is JE; start gavel from a shell without `ulimit -s`",
            text::size(ceiling)
        ))),
    }
}

fn cache() -> Result<String> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Error::Judge(format!("{cause}; set GAVEL_CACHE_DIR to a folder that you can write"))
    };
    let folder = Cache::user_folder().ok_or_else(|| unusable(&"there is no cache folder"))?;
    let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(&folder);
    tempfile::tempfile_in(existing)
        .map_err(|cause| unusable(&format_args!("{}: {cause}", folder.display())))?;
    Ok(folder.display().to_string())
}

fn heading(title: &str) {
    console::print(&format!("{BOLD}{title}{BOLD:#}\n"));
}

fn line(name: &str, outcome: Result<String>, cancel: &Cancel) -> Result<()> {
    cancel.check()?;
    let (mark, words) = match outcome {
        Ok(words) => (format!("{GOOD}✓{GOOD:#}"), words),
        Err(cause) => (format!("{BAD}✗{BAD:#}"), cause.to_string()),
    };
    let words = text::escape(words.trim_end().as_bytes())
        .replace('\n', &format!("\n{:15}{DIM}│{DIM:#} ", ""));
    console::print(&format!("  {mark} {name:<10} {words}\n"));
    Ok(())
}
