//! The server's own threads: they pick up edits, and try again what failed.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::codes::LostStaffCode;
use super::edition::Edition;
use super::store::{GUEST, STAFF};
use super::{Server, snapshot};
use crate::cache::Key;
use crate::memo::lock;
use crate::model::class::Student;
use crate::model::{Error, Result};

const TICK: Duration = Duration::from_millis(100);
const LOOK_FOR_EDITS: Duration = Duration::from_millis(400);
const FIRST_RETRY: Duration = Duration::from_secs(3);
const LAST_RETRY: Duration = Duration::from_secs(600);
const RETRY_A_LOAD: Duration = Duration::from_secs(30);

/// What is wrong now. The staff's page shows it.
#[derive(Default)]
pub struct Trouble {
    pub course: Mutex<Option<String>>,
    pub roster: Mutex<Option<String>>,
    /// With when it last happened.
    storage: Mutex<Option<(String, Instant)>>,
    /// When to try the judge errors again, and the pause that led there.
    retry: Mutex<(Option<Instant>, Duration)>,
}

impl Trouble {
    /// The pause doubles while the same submissions keep failing.
    pub fn note_judge_error(&self, is_repeated: bool) {
        let (next, pause) = &mut *lock(&self.retry);
        if !is_repeated {
            *pause = FIRST_RETRY;
        } else if next.is_none() {
            *pause = (*pause * 2).clamp(FIRST_RETRY, LAST_RETRY);
        }
        let time = Instant::now() + *pause;
        *next = Some(next.map_or(time, |next| next.min(time)));
    }

    pub fn storage(&self) -> Option<String> {
        let recent = lock(&self.storage).clone().filter(|(_, when)| when.elapsed() < LAST_RETRY);
        recent.map(|(words, _)| words)
    }
}

/// Notices when some files have changed, and have then stayed the same for a moment.
pub struct Watched {
    loaded: Key,
    seen: Key,
}

impl Watched {
    pub fn new(paths: &[PathBuf]) -> Watched {
        let now = snapshot::digest(paths);
        Watched { loaded: now, seen: now }
    }

    fn has_changed(&mut self, paths: &[PathBuf]) -> bool {
        let now = snapshot::digest(paths);
        let is_settled = std::mem::replace(&mut self.seen, now) == now;
        is_settled && std::mem::replace(&mut self.loaded, now) != now
    }
}

impl Server {
    pub(super) fn note_storage_fault(&self, cause: &Error) {
        if self.trouble.storage().is_none() {
            self.workflows.warn(&cause.to_string());
        }
        *lock(&self.trouble.storage) = Some((cause.to_string(), Instant::now()));
    }

    /// Returns when the server is told to stop. `course` was made before the course loaded.
    pub(super) fn keep_up(self: &Arc<Self>, mut course: Watched) {
        let (mut looked, mut pause) = (Instant::now(), LOOK_FOR_EDITS);
        let mut tried = Instant::now();
        while !self.cancel.is_interrupted() {
            std::thread::sleep(TICK);
            let is_time = tried.elapsed() > RETRY_A_LOAD;
            let mut retries =
                lock(&self.trouble.retry).0.take_if(|it| *it < Instant::now()).is_some();
            if looked.elapsed() > pause || is_time {
                looked = Instant::now();
                let is_edited =
                    course.has_changed(&self.settings.course_paths(&self.edition().sources));
                // A course of many files is looked at less often.
                pause = LOOK_FOR_EDITS.max(looked.elapsed() * 20);
                if is_edited || is_time && lock(&self.trouble.course).is_some() {
                    self.record(&self.trouble.course, "course", self.reload());
                    retries |= is_edited;
                }
            }
            if retries || is_time {
                self.enqueue_unfinished(retries)
                    .unwrap_or_else(|cause| self.note_storage_fault(&cause));
            }
            tried = if is_time { Instant::now() } else { tried };
        }
    }

    /// The same for the roster, which must not wait while a changed problem is checked.
    pub(super) fn follow_roster(&self, mut roster: Watched) {
        let mut tried = Instant::now();
        while !self.cancel.is_interrupted() {
            std::thread::sleep(2 * TICK);
            let is_due = tried.elapsed() > RETRY_A_LOAD && lock(&self.trouble.roster).is_some();
            if roster.has_changed(self.settings.roster.as_slice()) || is_due {
                self.record(&self.trouble.roster, "roster", self.enrol(LostStaffCode::Keep));
                tried = Instant::now();
            }
        }
    }

    fn reload(&self) -> Result<()> {
        let earlier = self.edition();
        let edition = Edition::load(&self.settings, &*self.workflows, Some(&earlier))?;
        let (old, new) = (&earlier.course, &edition.course);
        let known = self.store.lost_in(old)?;
        let lost = self.store.lost_in(new)?.into_iter().find(|cause| !known.contains(cause));
        let opens_all = new.assignments.is_empty() && !old.assignments.is_empty();
        let no_assignments = "there are no assignments any more, which would open every problem";
        if let Some(cause) = lost.or(opens_all.then(|| no_assignments.to_owned())) {
            return Err(Error::Usage(format!("{cause}. If you meant this, restart the server")));
        }
        // `earlier` is dropped after the lock. That removes its files, which no request should wait for.
        *lock(&self.edition) = Arc::new(edition);
        Ok(())
    }

    fn record(&self, trouble: &Mutex<Option<String>>, what: &str, outcome: Result<()>) {
        let words =
            outcome.err().map(|it| anstream::adapter::strip_str(&it.to_string()).to_string());
        let earlier = std::mem::replace(&mut *lock(trouble), words.clone());
        match words.filter(|_| !self.cancel.is_interrupted()) {
            Some(words) if earlier.as_ref() != Some(&words) => {
                self.workflows.warn(&format!("the last good {what} stays in force:\n{words}"));
            }
            _ => log::debug!("the {what} was read again"),
        }
    }

    /// Reads the roster, and gives each new student a code.
    pub(super) fn enrol(&self, lost: LostStaffCode) -> Result<()> {
        let students = match &self.settings.roster {
            Some(path) => self.workflows.read_roster(path)?,
            None => vec![Student { id: GUEST.to_owned(), ..Student::default() }],
        };
        if students.iter().any(|student| student.id == STAFF) {
            let words =
                "the roster has a student with the id `staff`, which is yours; remove that row";
            return Err(Error::Usage(words.to_owned()));
        }
        self.store.enrol(&students)?;
        self.logins.update(&self.store, None, lost).map(drop)
    }
}
