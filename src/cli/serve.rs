//! `gavel serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs::Encoding;

use super::console::{self, Console};
use super::exit::Exit;
use super::options::{self, Layer, RunOptions};
use crate::author::handout::Handout;
use crate::class::{self, Roster};
use crate::model::class::{Received, Student};
use crate::model::{Cancel, Course, Error, Result, Submission, SubmissionResult};
use crate::report::safe_line;
use crate::run::{Engine, EngineOptions};
use crate::serve::{self, Settings, Workflows};
use crate::{spec, stress};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the submissions and the codes are kept [default: gavel-server in the course]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The students, as for `gavel class`; without it there is one, `guest`
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// The address and the port; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    /// The address that students use, if a reverse proxy is in front, like https://judge.example.org
    #[arg(long, value_name = "URL", requires = "roster", value_parser = public_url)]
    public_url: Option<String>,
    /// The encoding of the roster, and of sources and names in zips that are not UTF-8
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = options::encoding)]
    encoding: &'static Encoding,
    #[command(flatten)]
    running: RunOptions,
}

fn address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("write an address and a port, like 127.0.0.1:8080 or 0.0.0.0:8080")
}

fn public_url(text: &str) -> std::result::Result<String, &'static str> {
    let url = text.trim_end_matches('/').to_ascii_lowercase();
    let host = url.strip_prefix("https://").or(url.strip_prefix("http://")).unwrap_or_default();
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ".-:[]".contains(letter);
    let is_valid = !host.is_empty() && host.chars().all(is_plain);
    is_valid
        .then_some(url)
        .ok_or("write a scheme and a host with no path, like https://judge.example.org")
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let refuse = |words: &str| Err(Error::Usage(words.to_owned()));
    if arguments.running.isolation == Layer::None {
        return refuse("the server does not run programs without a sandbox; see `gavel doctor`");
    }
    if arguments.roster.is_none() && !arguments.listen.ip().to_canonical().is_loopback() {
        return refuse(
            "without --roster anyone may submit, so the server listens only on 127.0.0.1",
        );
    }
    let root = spec::find_root(Path::new("."))?;
    let folder = arguments.folder.clone().unwrap_or_else(|| root.join("gavel-server"));
    let logins = safe_line(&folder.join("logins.csv").to_string_lossy());
    let (options, cancel) = (arguments.running.engine_options(), options::catch_interrupts()?);
    let settings = Settings {
        root,
        folder,
        roster: arguments.roster.clone(),
        address: arguments.listen,
        public_url: arguments.public_url.clone(),
        jobs: options.jobs,
        encoding: arguments.encoding,
    };
    let workflows = Connections {
        running: arguments.running.clone(),
        options: EngineOptions { jobs: 1, ..options },
        encoding: arguments.encoding,
        cancel: cancel.clone(),
        has_warned: AtomicBool::new(false),
    };
    let on_ready = |url: &str| {
        console::print(&format!("{url}\n"));
        let links = match arguments.roster {
            Some(_) => "Each student's link, and yours as `staff`, is in",
            None => "Open that address to submit as `guest`. The link for staff is in",
        };
        Console::Stderr.print(&format!("{links} {logins}. Ctrl-C stops the server.\n"));
    };
    serve::run(settings, Box::new(workflows), cancel, &on_ready)?;
    Ok(Exit::Success)
}

/// Connects the server to the other workflows.
struct Connections {
    running: RunOptions,
    options: EngineOptions,
    encoding: &'static Encoding,
    cancel: Cancel,
    has_warned: AtomicBool,
}

impl Workflows for Connections {
    fn start_engine(&self, course: &Course) -> Result<Engine> {
        let engine = Engine::start(Some(&course.root), self.options.clone(), &self.cancel)?;
        options::check_course_is_private(&engine, course)?;
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            self.running.warn_of_a_weaker_layer(&engine);
        }
        Ok(engine)
    }

    fn read_roster(&self, path: &Path) -> Result<Vec<Student>> {
        Ok(Roster::read(path, self.encoding)?.members.into_iter().map(|it| it.student).collect())
    }

    fn find_program(
        &self,
        engine: &Engine,
        course: &Course,
        problem: usize,
        received: &Received,
    ) -> Result<std::result::Result<Submission, SubmissionResult>> {
        class::find_program(engine, course, problem, received)
    }

    fn explain(
        &self,
        engine: &Engine,
        course: &Course,
        submission: &Submission,
        result: &mut SubmissionResult,
    ) {
        stress::explain_sample(engine, course, submission, result);
    }

    fn write_handout(
        &self,
        engine: &Engine,
        course: &Course,
        problem: usize,
        folder: &Path,
    ) -> Result<()> {
        Handout::plan(engine, course, &[&course.problems[problem]], false)?.write(folder)
    }

    fn warn(&self, warning: &str) {
        console::warn(warning);
    }
}
