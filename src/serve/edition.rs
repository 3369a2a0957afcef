//! One checked version of the course, with the engine that grades it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use axum::body::Bytes;

use super::lazy::Lazy;
use super::snapshot::Snapshot;
use super::{Server, Settings, Workflows};
use crate::memo::lock;
use crate::model::{Assignment, Course, Error, FileRole, Result};
use crate::run::{Engine, PreparedProblem, Sample};
use crate::spec;

/// An engine remembers what it has built, so it is replaced after this many submissions.
const ENGINE_USES: usize = 250;

pub struct Edition {
    pub course: Course,
    /// A course with none has one without a name, which has every problem and is always open.
    pub assignments: Vec<Assignment>,
    /// The teacher's own files that it was made from.
    pub sources: Vec<PathBuf>,
    /// Why it reads the teacher's files, and not a copy.
    pub warning: Option<String>,
    /// These three have an entry for each problem.
    fingerprints: Vec<String>,
    pub samples: Vec<Lazy<Vec<Sample>>>,
    pub handouts: Vec<Lazy<Bytes>>,
    /// With how many uses it has left.
    engine: Mutex<(Arc<Engine>, usize)>,
    snapshot: Option<Snapshot>,
}

impl Edition {
    /// After an `earlier` edition, the problems that changed must also build and make their cases.
    pub fn load(
        settings: &Settings,
        workflows: &dyn Workflows,
        earlier: Option<&Edition>,
    ) -> Result<Edition> {
        let own = spec::load(&settings.root)?;
        own.require_problems()?;
        let all = Vec::from_iter(0..own.problems.len());
        let sources = spec::paths_of(&own, &all);
        let (snapshot, warning) = match spec::files_of(&own, &all) {
            Ok(files) => {
                let earlier = earlier.and_then(|it| it.snapshot.as_ref());
                (Some(Snapshot::take(&own, &files, &settings.work_folder(), earlier)?), None)
            }
            Err(cause) => (None, Some(format!("{cause}. Until then, edits take effect unchecked"))),
        };
        let mut course = snapshot.as_ref().map_or(Ok(own), |copy| spec::load(copy.root()))?;
        course.encoding = settings.encoding;
        let engine = start_engine(settings, workflows, &course)?;
        let unlisted = course.needing_a_listing(all.iter().copied());
        engine.list_tests(&mut course, &unlisted)?;
        let mut fingerprints = Vec::new();
        for problem in &course.problems {
            let prepared = PreparedProblem::new(&engine, &course, problem);
            let fingerprint = engine.with_worker(|worker| prepared.fingerprint(worker)).to_string();
            if earlier.is_some_and(|it| it.fingerprint(&problem.id) != Some(&fingerprint)) {
                check(&prepared)
                    .map_err(|cause| Error::Usage(format!("{}: {cause}", problem.id)))?;
            }
            fingerprints.push(fingerprint);
        }
        let problems = course.problems.iter().map(|problem| problem.id.clone()).collect();
        let assignments = match course.assignments.is_empty() {
            true => vec![Assignment { problems, ..Assignment::default() }],
            false => course.assignments.clone(),
        };
        Ok(Edition {
            samples: all.iter().map(|_| Lazy::new()).collect(),
            handouts: all.iter().map(|_| Lazy::new()).collect(),
            engine: Mutex::new((Arc::new(engine), ENGINE_USES)),
            course,
            assignments,
            sources,
            warning,
            fingerprints,
            snapshot,
        })
    }

    pub fn fingerprint(&self, problem: &str) -> Option<&str> {
        Some(&self.fingerprints[self.course.find_problem(problem)?])
    }

    pub fn engine(&self, server: &Server) -> Result<Arc<Engine>> {
        let mut current = lock(&self.engine);
        if current.1 == 0 {
            let engine = start_engine(&server.settings, &*server.workflows, &self.course)?;
            *current = (Arc::new(engine), ENGINE_USES);
        }
        current.1 -= 1;
        Ok(Arc::clone(&current.0))
    }

    /// An engine also remembers failures, such as a compiler that was missing.
    pub fn renew_engine_soon(&self) {
        lock(&self.engine).1 = 0;
    }
}

fn start_engine(settings: &Settings, workflows: &dyn Workflows, course: &Course) -> Result<Engine> {
    let engine = workflows.start_engine(course)?;
    let secrets: [&Path; 2] = [&settings.root, &settings.folder];
    secrets.into_iter().try_for_each(|secret| engine.host.keep_secret(secret))?;
    settings.roster.iter().try_for_each(|roster| engine.host.check_private(roster))?;
    Ok(engine)
}

fn check(prepared: &PreparedProblem) -> Result<()> {
    prepared.engine.with_worker(|worker| {
        let programs = prepared.problem.programs().into_iter();
        for (_, checker) in
            programs.filter(|(role, _)| [FileRole::Checker, FileRole::Grader].contains(role))
        {
            prepared.program(checker, &mut worker.tool)?;
        }
        (0..prepared.problem.cases.len()).try_for_each(|case| prepared.case(case, worker).map(drop))
    })
}
