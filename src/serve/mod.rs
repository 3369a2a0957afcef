//! `gavel serve`: an online judge for one course. Only this module uses the async runtime.

mod call;
mod codes;
mod edition;
mod grader;
mod http;
mod lazy;
mod pages;
mod queue;
mod schedule;
mod snapshot;
mod store;
mod upkeep;

use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::memo::lock;
use crate::model::class::{Received, Student};
use crate::model::{Cancel, Context, Course, Error, Result, Submission, SubmissionResult};
use crate::run::Engine;
use crate::{files, spec};
use codes::{Logins, LostStaffCode};
use edition::Edition;
use grader::Grader;
pub use store::Store;
use upkeep::{Trouble, Watched};

/// What the server needs from other workflows, which it may not import, and from the terminal.
pub trait Workflows: Send + Sync {
    /// With one job, because each submission has a thread of its own.
    fn start_engine(&self, course: &Course) -> Result<Engine>;
    fn read_roster(&self, path: &Path) -> Result<Vec<Student>>;
    fn find_program(
        &self,
        engine: &Engine,
        course: &Course,
        problem: usize,
        received: &Received,
    ) -> Result<std::result::Result<Submission, SubmissionResult>>;
    fn explain(
        &self,
        engine: &Engine,
        course: &Course,
        submission: &Submission,
        result: &mut SubmissionResult,
    );
    fn write_handout(
        &self,
        engine: &Engine,
        course: &Course,
        problem: usize,
        folder: &Path,
    ) -> Result<()>;
    fn warn(&self, warning: &str);
}

pub struct Settings {
    /// The course.
    pub root: PathBuf,
    pub folder: PathBuf,
    pub roster: Option<PathBuf>,
    pub address: SocketAddr,
    /// With no `/` at its end.
    pub public_url: Option<String>,
    pub jobs: usize,
    pub encoding: &'static encoding_rs::Encoding,
}

pub struct Server {
    settings: Settings,
    workflows: Box<dyn Workflows>,
    cancel: Cancel,
    store: Store,
    logins: Logins,
    edition: Mutex<Arc<Edition>>,
    grader: Grader,
    trouble: Trouble,
}

impl Settings {
    /// It holds nothing that must last.
    fn work_folder(&self) -> PathBuf {
        self.folder.join("course-copies")
    }

    /// The paths in which an edit matters, given those that the course in force was made from.
    fn course_paths(&self, sources: &[PathBuf]) -> Vec<PathBuf> {
        let [problems, config] = ["problems", "gavel.toml"].map(|name| self.root.join(name));
        let others = sources.iter().filter(|path| !path.starts_with(&problems)).cloned();
        others.chain([problems.clone(), config]).collect()
    }

    /// Makes the folder, and returns the lock that keeps a second server out of it.
    fn claim_folder(&mut self) -> Result<File> {
        let context = format!("cannot use the folder {}", self.folder.display());
        if self.folder.read_dir().map_or(true, |mut entries| entries.next().is_none()) {
            files::make_folder(&self.folder, 0o700).or_usage(&context)?;
            std::fs::write(self.folder.join(".gitignore"), "*\n").or_usage(&context)?;
        }
        self.folder = self.folder.canonicalize().or_usage(&context)?;
        if self.folder.starts_with(self.root.join("problems"))
            || self.root.starts_with(&self.folder)
        {
            return Err(Error::Usage(format!(
                "{context}: it overlaps the course's own files; name a new folder"
            )));
        }
        let (folder, started) = (File::open(&self.folder).or_usage(&context)?, Instant::now());
        // A server that was just killed may take a moment to let go.
        while let Err(cause) = folder.try_lock() {
            if started.elapsed() > Duration::from_secs(2) {
                return Err(Error::Usage(format!(
                    "{context}: {cause}; is another `gavel serve` using it?"
                )));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let _ = files::remove_folder(&self.work_folder());
        files::make_folder(&self.work_folder(), 0o700).or_usage(&context)?;
        Ok(folder)
    }
}

impl Server {
    fn edition(&self) -> Arc<Edition> {
        Arc::clone(&lock(&self.edition))
    }
}

/// Serves until `cancel` is set. It calls `on_ready` with its own URL, once requests are taken.
pub fn run(
    mut settings: Settings,
    workflows: Box<dyn Workflows>,
    cancel: Cancel,
    on_ready: &dyn Fn(&str),
) -> Result<()> {
    // A mistake in these must leave no folder behind.
    let course = spec::load(&settings.root)?;
    settings.roster.as_deref().map(|path| workflows.read_roster(path)).transpose()?;
    let sources = spec::paths_of(&course, &Vec::from_iter(0..course.problems.len()));
    let watched = [&settings.course_paths(&sources), settings.roster.as_slice()].map(Watched::new);
    let _lock = settings.claim_folder()?;
    let listener = TcpListener::bind(settings.address).or_usage(format_args!(
        "cannot listen on {}; give --listen another address",
        settings.address
    ))?;
    settings.address = listener.local_addr().or_judge("cannot find the server's own address")?;
    let max_connections = http::raise_file_limit();
    let store = Store::create_or_open(&settings.folder)?;
    if settings.roster.is_none()
        && store.people()?.iter().any(|it| ![store::GUEST, store::STAFF].contains(&it.id()))
    {
        let folder = settings.folder.display();
        return Err(Error::Usage(format!(
            "{folder} belongs to a class; give its --roster, or name another folder"
        )));
    }
    let edition = Edition::load(&settings, &*workflows, None)?;
    edition
        .warning
        .iter()
        .chain(&store.lost_in(&edition.course)?)
        .for_each(|warning| workflows.warn(warning));
    let own_url = http::own_url(settings.address);
    let server = Arc::new(Server {
        logins: Logins::new(
            &settings.folder,
            settings.public_url.clone().unwrap_or(own_url.clone()),
        ),
        edition: Mutex::new(Arc::new(edition)),
        grader: Grader::new(settings.jobs),
        trouble: Trouble::default(),
        settings,
        workflows,
        cancel,
        store,
    });
    server.enrol(LostStaffCode::Renew)?;
    server.enqueue_unfinished(true)?;
    let [course, roster] = watched;
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| server.keep_up(course));
        scope.spawn(|| server.follow_roster(roster));
        let outcome = http::listen(&server, listener, max_connections, &|| on_ready(&own_url));
        server.cancel.interrupted.store(true, std::sync::atomic::Ordering::Relaxed);
        outcome
    });
    server.grader.wait_for_threads();
    outcome
}
