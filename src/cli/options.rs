//! The flags of every command that runs programs, and the start that those commands share.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::console;
use super::progress::with_spinner;
use crate::model::{Assignment, Cancel, Context, Course, Error, Isolation, Problem, Result, text};
use crate::run::{Engine, EngineOptions};
use crate::spec;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunOptions {
    /// How many programs to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// The layer of the sandbox; `auto` takes the strongest that works, but never `none`
    #[arg(long, value_name = "LAYER", default_value = "auto", ignore_case = true)]
    pub isolation: Layer,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// Multiply every time limit, for a slower or a faster machine
    #[arg(long, value_name = "X", default_value = "1", value_parser = time_scale)]
    pub time_scale: f64,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Layer {
    Auto,
    Namespaces,
    Landlock,
    User,
    None,
}

pub fn time_scale(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (0.01..=1000.0).contains(scale))
        .ok_or("write a number from 0.01 to 1000, like 1.5")
}

pub fn percent(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').trim_end().parse().ok();
    // 0.1 is more likely meant as a tenth than as a thousandth.
    let is_plain = |number: &f64| *number >= 1.0 || *number >= 0.0 && text.contains('%');
    number.filter(|number| is_plain(number) && *number <= 10_000.0).ok_or(
        "write a percentage up to 10000, like 10 or 10%; one below 1 needs its sign, like 0.5%",
    )
}

pub fn encoding(label: &str) -> std::result::Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("use a name such as utf-8, gb18030, big5, shift_jis or windows-1252")
}

impl RunOptions {
    pub fn engine_options(&self) -> EngineOptions {
        EngineOptions {
            jobs: self.jobs.map_or_else(
                || std::thread::available_parallelism().map_or(1, usize::from),
                usize::from,
            ),
            isolation: match self.isolation {
                Layer::Auto => None,
                Layer::Namespaces => Some(Isolation::Namespaces),
                Layer::Landlock => Some(Isolation::Landlock),
                Layer::User => Some(Isolation::User),
                Layer::None => Some(Isolation::None),
            },
            use_cache: !self.no_cache,
            time_scale: self.time_scale,
        }
    }

    /// Starts the engine. From then on Ctrl-C cancels its work instead of ending the process.
    pub fn start(&self, course: &Course) -> Result<Engine> {
        let secret = Some(&*course.root).filter(|_| !course.is_local);
        let engine = Engine::start(secret, self.engine_options(), &catch_interrupts()?)?;
        check_course_is_private(&engine, course)?;
        self.warn_of_a_weaker_layer(&engine);
        Ok(engine)
    }

    pub fn warn_of_a_weaker_layer(&self, engine: &Engine) {
        match engine.host.isolation {
            _ if self.isolation != Layer::Auto => {}
            Isolation::Landlock => console::warn(
                "user namespaces are not available here, so programs run under `landlock` (Landlock and seccomp); see `gavel doctor`",
            ),
            Isolation::User => console::warn(
                "neither user namespaces nor Landlock are available here, so programs run under `user`, \
                 and can read whatever any user can; see `gavel doctor`",
            ),
            _ => {}
        }
    }

    /// Turns the test files of these problems into cases. It starts an engine only if there are any.
    pub fn list_tests(
        &self,
        course: &mut Course,
        problems: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        let problems = course.needing_a_listing(problems);
        if problems.is_empty() {
            return Ok(());
        }
        let engine =
            Engine::start(Some(&course.root), self.engine_options(), &catch_interrupts()?)?;
        with_spinner("listing the tests", |_| engine.list_tests(course, &problems))
    }

    /// Like `start`, but needs no working sandbox if no program will run.
    pub fn start_if(&self, runs_a_program: bool, course: &Course) -> Result<Engine> {
        RunOptions { isolation: if runs_a_program { self.isolation } else { Layer::None }, ..*self }
            .start(course)
    }
}

/// Under the layer `user`, fails if a program could read a problem's file outside the course.
pub fn check_course_is_private(engine: &Engine, course: &Course) -> Result<()> {
    if engine.host.isolation == Isolation::User && !course.is_local {
        let named = course.problems.iter().flat_map(|problem| problem.files());
        let mut outside = named.filter(|(_, path)| {
            !path.canonicalize().is_ok_and(|real| real.starts_with(&course.root))
        });
        outside.try_for_each(|(_, path)| engine.host.check_private(path))?;
    }
    Ok(())
}

/// Prints the warnings that did not affect any result.
pub fn print_warnings(engine: &Engine) {
    if let Some(warning) = engine.cache.warning() {
        console::warn(warning);
    }
}

pub fn catch_interrupts() -> Result<Cancel> {
    let cancel = Cancel::default();
    for signal in [libc::SIGINT, libc::SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&cancel.interrupted))
            .or_judge("cannot catch Ctrl-C")?;
    }
    Ok(cancel)
}

/// The course that holds the working folder.
pub fn load_course() -> Result<Course> {
    spec::load(&spec::find_root(Path::new("."))?)
}

/// The indices of the problems that `-p` names.
pub fn chosen_problems(course: &Course, names: &[String]) -> Result<Vec<usize>> {
    names.iter().map(|name| course.problem_index(name)).collect()
}

/// The indices of the named problems, each once, or else of all. There is at least one.
pub fn chosen_or_all(course: &Course, names: &[String]) -> Result<Vec<usize>> {
    let named = chosen_problems(course, names)?;
    course.require_problems()?;
    let all = 0..course.problems.len();
    Ok(all.filter(|index| named.is_empty() || named.contains(index)).collect())
}

/// The case that `--case` names. Of a case with several seeds, it is the first.
pub fn one_case(problem: &Problem, name: &str) -> Result<usize> {
    let mut named = problem.cases_named(name);
    named.dedup_by_key(|index| problem.cases[*index].name_without_seed());
    let [index] = named[..] else {
        let hint = text::suggest(name, problem.cases.iter().map(|case| case.name.as_str()));
        return Err(Error::Usage(format!(
            "`{name}` names no single case of {}; {hint}",
            problem.id
        )));
    };
    Ok(index)
}

pub const NO_ASSIGNMENT: &str =
    "no deadline, late rule or `reveal` of gavel.toml applies; name an assignment with -a";

/// The assignment that `-a` names, and the problems to grade. `-p` may narrow its problems.
pub fn assignment_and_problems(
    course: &Course,
    name: Option<&str>,
    problems: &[String],
) -> Result<(Option<Assignment>, Vec<usize>)> {
    let Some(assignment) = name.map(|name| course.assignment(name)).transpose()? else {
        return Ok((None, chosen_or_all(course, problems)?));
    };
    let chosen =
        chosen_or_all(course, if problems.is_empty() { &assignment.problems } else { problems })?;
    let mut ids = chosen.iter().map(|index| &course.problems[*index].id);
    if let Some(other) = ids.find(|id| !assignment.problems.contains(id)) {
        return Err(Error::Usage(format!(
            "`{other}` is not a problem of `{}`; add it to that assignment's `problems`, or leave out -p",
            text::one_line(&assignment.name)
        )));
    }
    Ok((Some(assignment.clone()), chosen))
}
