//! Grades a list of submissions on all the workers.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::job::{self, Job, OpenError};
use super::queue::{InFlight, Queue, Task};
use super::slow_spells::Deferred;
use super::{Engine, PreparedProblem, Selection, Worker, deadline};
use crate::build::{Doubts, Rejection};
use crate::judge::{self, Ledger};
use crate::memo::lock;
use crate::model::{
    Course, Detail, Error, Event, Expectation, LanguageInfo, REPORT_FORMAT, Report, Status,
    Submission, SubmissionResult, Verdict,
};

impl Engine {
    /// Gives one result for each submission, in their order, even if it is interrupted.
    pub fn grade(
        &self,
        course: &Course,
        submissions: &[Submission],
        selection: &Selection,
        observe: &(dyn Fn(Event<'_>) + Sync),
    ) -> Report {
        let in_use: BTreeSet<usize> =
            submissions.iter().map(|submission| submission.problem).collect();
        let prepare = |index: usize| {
            let problem = &course.problems[index];
            let mut prepared = PreparedProblem::new(self, course, problem);
            prepared.kept_outputs = selection.kept_outputs;
            prepared.keeps_all_stderr = selection.keeps_all_stderr;
            (index, (prepared, selection.chosen(problem)))
        };
        let problems: Problems<'_> = in_use.into_iter().map(prepare).collect();
        // These builds use every core, so they must be over before any run is timed.
        for build in submissions.iter().filter_map(|it| it.variant.as_ref()?.host_build()) {
            self.builder.build_on_host(course, build);
        }
        let run = GradingRun {
            problems: &problems,
            submissions,
            selection,
            observe,
            results: Mutex::new(vec![None; submissions.len()]),
            languages: Mutex::default(),
            deferred: Mutex::default(),
        };
        let queue = Queue::new(submissions.len());
        let panic = self.run_workers(&run, &queue).or_else(|| {
            let finish = || {
                queue
                    .into_unfinished()
                    .into_iter()
                    .for_each(|(index, flight)| run.finish(index, flight));
                run.finish_deferred(self);
            };
            catch_unwind(AssertUnwindSafe(finish)).err().map(|payload| Error::of_panic(&*payload))
        });
        let results = std::mem::take(&mut *lock(&run.results));
        let unreached = |submission: &Submission| {
            let mut result = run.blank(submission);
            match &panic {
                Some(cause) => set_judge_error(&mut result, cause),
                None => result.message = "the grader was interrupted".to_owned(),
            }
            result
        };
        Report {
            format: REPORT_FORMAT,
            gavel: env!("CARGO_PKG_VERSION").to_owned(),
            cpu: self.cpu.clone(),
            time_scale: self.options.time_scale,
            interrupted: self.host.cancel.check().is_err(),
            problems: self.with_worker(|worker| {
                problems.values().map(|(prepared, _)| prepared.info(worker)).collect()
            }),
            languages: std::mem::take(&mut *lock(&run.languages)).into_values().collect(),
            results: results
                .into_iter()
                .zip(submissions)
                .map(|(result, submission)| result.unwrap_or_else(|| unreached(submission)))
                .collect(),
            ..Report::default()
        }
    }

    /// Runs the workers until the queue is empty. A panic in one stops them all, and is returned.
    fn run_workers<'a>(&self, run: &GradingRun<'a>, queue: &Queue<'a>) -> Option<Error> {
        let first_panic = OnceLock::new();
        let work = || {
            let serve = || self.with_worker(|worker| run.work(queue, worker));
            if let Err(payload) = catch_unwind(AssertUnwindSafe(serve)) {
                first_panic.get_or_init(|| Error::of_panic(&*payload));
                queue.abort();
            }
        };
        std::thread::scope(|scope| {
            for number in 1..=self.options.jobs {
                let thread = std::thread::Builder::new().name(format!("worker-{number}"));
                thread.spawn_scoped(scope, work).expect("the system can start a thread");
            }
        });
        first_panic.into_inner()
    }
}

fn set_judge_error(result: &mut SubmissionResult, cause: &Error) {
    result.verdict = Some(Verdict::Je);
    result.message = cause.to_string().lines().next().unwrap_or("").to_owned();
    result.detail = Detail::for_staff(cause);
}

/// By index in the course, each with the cases that were chosen of it.
type Problems<'a> = BTreeMap<usize, (PreparedProblem<'a>, Option<Vec<usize>>)>;

struct GradingRun<'a> {
    problems: &'a Problems<'a>,
    submissions: &'a [Submission],
    selection: &'a Selection,
    observe: &'a (dyn Fn(Event<'_>) + Sync),
    results: Mutex<Vec<Option<SubmissionResult>>>,
    languages: Mutex<BTreeMap<String, LanguageInfo>>,
    deferred: Mutex<Vec<Mutex<Deferred<'a>>>>,
}

impl<'a> GradingRun<'a> {
    fn work(&self, queue: &Queue<'a>, worker: &mut Worker) {
        let mut own = None;
        while let Some(task) = queue.next(own) {
            match task {
                Task::Open { submission } => {
                    own = Some(submission);
                    queue.finish_opening(submission, self.open(submission, worker));
                }
                Task::Case { submission, job, position, case } => {
                    own = Some(submission);
                    let result = match deadline::has_passed(job.deadline) {
                        true => Ok(deadline::not_run(&job.prepared.problem.cases[case])),
                        false => job.run_case(case, worker),
                    };
                    let Ok(result) = result else { return };
                    (self.observe)(Event::Case { submission, result: &result });
                    if let Some(flight) = queue.finish_case(submission, position, result) {
                        self.finish(submission, flight);
                    }
                }
            }
        }
    }

    /// `--samples` and `--case` ask for the default, whatever `[expect]` says.
    fn expectation(&self, submission: &Submission) -> Option<Expectation> {
        if self.selection.is_partial() {
            Some(self.problems[&submission.problem].0.problem.default_expectation())
        } else {
            submission.expectation.clone()
        }
    }

    fn blank(&self, submission: &Submission) -> SubmissionResult {
        let prepared = &self.problems[&submission.problem].0;
        let path = submission.variant.as_ref().map(|variant| match variant.host_build() {
            Some(_) => prepared.course.label(&prepared.problem.spec),
            None => prepared.course.label(&submission.path),
        });
        SubmissionResult {
            path,
            student: submission.student.clone(),
            expected: self.expectation(submission).as_ref().map(Expectation::to_string),
            ..SubmissionResult::blank(
                prepared.problem,
                &submission.label,
                prepared.engine.host.isolation,
            )
        }
    }

    /// `None` if there are no cases to run, and then the result is already published.
    fn open(&self, index: usize, worker: &mut Worker) -> Option<InFlight<'a>> {
        let submission = &self.submissions[index];
        let (prepared, chosen) = &self.problems[&submission.problem];
        prepared.engine.host.cancel.check().ok()?;
        let mut result = self.blank(submission);
        let mut doubts = Doubts::default();
        let recipe = prepared.recipe(submission).map_err(OpenError::Failed);
        let job =
            recipe.and_then(|recipe| recipe.map_err(OpenError::Rejected)).and_then(|mut recipe| {
                doubts = recipe.doubts.clone();
                let language = &recipe.toolchain.language;
                lock(&self.languages)
                    .entry(language.name.clone())
                    .or_insert_with(|| recipe.toolchain.info());
                result.language = Some(language.name.clone());
                result.time_limit_ms =
                    Some(language.adjust(prepared.limits()).time.as_micros() as f64 / 1000.0);
                (result.notes, result.sources) =
                    (std::mem::take(&mut recipe.notes), std::mem::take(&mut recipe.shown));
                let (waiting, jobs) =
                    (self.submissions.len() - index, prepared.engine.options.jobs);
                let share = self.selection.deadline.map(|end| deadline::share(end, waiting, jobs));
                Job::open(prepared, recipe, !self.selection.has_generous_limits, share, worker)
            });
        match job {
            Ok(job) => {
                let ledger = self.new_ledger(index);
                let mut waiting: Vec<usize> = (0..ledger.positions()).rev().collect();
                waiting.sort_by_key(|position| {
                    self.selection
                        .first
                        .contains(&prepared.problem.cases[ledger.case_at(*position)].name)
                });
                return Some(InFlight { job: Arc::new(job), ledger, result, waiting });
            }
            Err(OpenError::Failed(Error::Interrupted)) => return None,
            Err(OpenError::Failed(cause)) => set_judge_error(&mut result, &cause),
            Err(OpenError::Rejected(Rejection::Refused(message))) => {
                (result.status, result.message) = (Status::Refused, message)
            }
            Err(OpenError::Rejected(Rejection::Uncompilable {
                message,
                output,
                is_unfinished,
            })) => {
                result.has_unfinished_build = is_unfinished;
                (result.verdict, result.message) = (Some(Verdict::Ce), message);
                result.score = chosen.is_none().then_some(0.0);
                result.detail = (!output.is_empty()).then(|| {
                    Box::new(Detail { compiler_output: Some(output), ..Detail::default() })
                });
            }
        }
        result.complete = chosen.is_none();
        result.doubt = doubts.about(&result);
        self.publish(index, result);
        None
    }

    fn new_ledger(&self, index: usize) -> Ledger<'a> {
        let (prepared, chosen) = &self.problems[&self.submissions[index].problem];
        Ledger::new(prepared.problem, chosen.as_deref(), self.selection.skipping())
    }

    fn finish(&self, index: usize, flight: InFlight<'a>) {
        let InFlight { job, ledger, mut result, .. } = flight;
        ledger.close(&mut result);
        if self.selection.has_generous_limits
            || result.cases_near_limit().next().is_none()
            || deadline::is_cut_short(&result)
        {
            return self.publish_run(index, &job, result);
        }
        job.save_to_cache();
        let (empty_ledger, last_run, retried) =
            (self.new_ledger(index), Instant::now(), BTreeSet::new());
        lock(&self.deferred).push(Mutex::new(Deferred {
            index,
            job,
            empty_ledger,
            result,
            last_run,
            retried,
        }));
    }

    fn finish_deferred(&self, engine: &Engine) {
        let all = std::mem::take(&mut *lock(&self.deferred));
        if deadline::allows_retries(self.selection.deadline)
            && let Err(cause) = engine.retry_near_limit(&all, &|| (self.observe)(Event::Retry))
        {
            log::debug!("the later attempts ended early: {cause}");
            all.iter().for_each(|deferred| lock(deferred).interrupt());
        }
        for deferred in &all {
            let Deferred { index, job, result, .. } = &*lock(deferred);
            self.publish_run(*index, job, result.clone());
        }
    }

    fn publish_run(&self, index: usize, job: &Job<'a>, mut result: SubmissionResult) {
        job.save_to_cache();
        match job.prepared.apply_grading(&mut result) {
            Ok(()) => {}
            Err(Error::Interrupted) => result.complete = false,
            Err(cause) => set_judge_error(&mut result, &cause),
        }
        result.has_unfinished_build = job.solution.has_unfinished_build();
        result.doubt = job.solution.recipe.doubts.about(&result);
        deadline::note_if_cut_short(&mut result);
        if !self.selection.keeps_all_stderr && !self.selection.keeps_all_details {
            job::trim_details(&mut result.cases);
        }
        self.publish(index, result);
    }

    fn publish(&self, index: usize, mut result: SubmissionResult) {
        result.as_expected = match self.expectation(&self.submissions[index]) {
            Some(expectation) => judge::meets(&result, &expectation),
            None => result.verdict != Some(Verdict::Je),
        };
        log::debug!("{} gets {}: {}", result.submission, result.outcome(), result.message);
        (self.observe)(Event::Graded { submission: index, result: &result });
        lock(&self.results)[index] = Some(result);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Cancel, Isolation};
    use crate::run::EngineOptions;

    #[test]
    fn a_panic_in_one_worker_ends_the_run_with_a_judge_error() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let spec = "[[case]]\ninput = '1'\nanswer = '1'\n";
        for (name, text) in [("problems/p.toml", spec), ("submissions/p/a.pdf", "")] {
            crate::files::place(root, name, &mut text.as_bytes(), 0o700).unwrap();
        }
        let course = crate::spec::load(root).unwrap();
        let submissions = crate::spec::find_submissions(&course, &[], &[]).unwrap();
        let isolation = Some(Isolation::None);
        let options = EngineOptions { jobs: 4, isolation, use_cache: false, time_scale: 1.0 };
        let engine = Engine::start(Some(root), options, &Cancel::default()).unwrap();
        // The other workers wait for the one that opens the submission, and that one panics.
        let report =
            engine.grade(&course, &submissions, &Selection::default(), &|_| panic!("oops"));
        let result = &report.results[0];
        assert_eq!((result.verdict, result.score), (Some(Verdict::Je), None));
        assert!(result.detail.as_ref().unwrap().judge_message.as_ref().unwrap().ends_with("oops"));
    }
}
