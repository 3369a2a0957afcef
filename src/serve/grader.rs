//! Grades the queue's submissions, each on a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::Server;
use super::edition::Edition;
use super::queue::{Line, Place, Queue, Turn};
use super::store::{Record, Summary};
use crate::files;
use crate::memo::lock;
use crate::model::{
    Detail, Error, Event, Isolation, Outcome, Problem, REPORT_FORMAT, Report, Result, Reveal,
    Status, SubmissionResult, Verdict,
};
use crate::report::StudentView;
use crate::run::{Engine, Selection};

/// How long a submission runs cases before it lets others go first.
const TURN: Duration = Duration::from_secs(3);

pub struct Grader {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Grader {
    pub fn new(slots: usize) -> Grader {
        Grader { queue: Mutex::new(Queue::new(slots)), changed: Condvar::new() }
    }

    pub fn place(&self, record: &Record) -> Option<Place> {
        lock(&self.queue).place(&record.sent.student, record.sent.id)
    }

    pub fn unfinished(&self) -> usize {
        lock(&self.queue).len()
    }

    /// Returns once no submission is in progress.
    pub fn wait_for_threads(&self) {
        drop(self.changed.wait_while(lock(&self.queue), |queue| queue.in_progress() > 0));
    }
}

impl Server {
    pub(super) fn enqueue(self: &Arc<Self>, student: &str, id: u32, is_regrade: bool) {
        let mut queue = lock(&self.grader.queue);
        queue.add(Line { student: student.to_owned(), is_regrade }, id);
        self.fill_slots(&mut queue);
    }

    /// Queues what is pending and not in the queue, and perhaps each judge error.
    pub(super) fn enqueue_unfinished(self: &Arc<Self>, with_judge_errors: bool) -> Result<()> {
        let records = self.store.records()?.into_iter();
        for record in
            records.filter(|it| it.is_pending || with_judge_errors && it.is_a_judge_error())
        {
            self.enqueue(&record.sent.student, record.sent.id, record.summary.is_some());
        }
        Ok(())
    }

    fn fill_slots(self: &Arc<Self>, queue: &mut MutexGuard<Queue>) {
        while let Some(turn) = queue.next_turn() {
            let Turn::Start(line, id) = turn else { continue };
            let (server, own_line) = (Arc::clone(self), line.clone());
            let work = move || {
                server.grade_and_save(&own_line, id);
                let mut queue = lock(&server.grader.queue);
                queue.finish(&own_line);
                server.fill_slots(&mut queue);
            };
            let thread = std::thread::Builder::new().name(format!("submission-{id}"));
            // It is still pending in the store, so it is queued again later.
            if self.cancel.is_interrupted() || thread.spawn(work).is_err() {
                queue.finish(&line);
            }
        }
        self.grader.changed.notify_all();
    }

    fn grade_and_save(self: &Arc<Self>, line: &Line, id: u32) {
        let run = || -> Result<()> {
            let is_due = |record: &Record| record.is_pending || record.is_a_judge_error();
            let Some(record) = self.store.record(id)?.filter(is_due) else { return Ok(()) };
            loop {
                let edition = self.edition();
                let graded = catch_unwind(AssertUnwindSafe(|| self.grade(&edition, line, &record)));
                self.cancel.check()?;
                let report = graded.unwrap_or_else(|panic| Err(Error::of_panic(&*panic)));
                let report = report.unwrap_or_else(|cause| judge_error(&record, &cause));
                // A fix that came meanwhile must not leave this one with the old verdict.
                let problem = &record.sent.problem;
                if edition.fingerprint(problem) != self.edition().fingerprint(problem) {
                    continue;
                }
                if report.has_judge_error() {
                    edition.renew_engine_soon();
                    self.trouble.note_judge_error(record.is_a_judge_error());
                }
                return self.store.save_result(id, &summary(&report, &edition), &report);
            }
        };
        match run() {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(cause) => self.note_storage_fault(&cause),
        }
    }

    fn grade(self: &Arc<Self>, edition: &Edition, line: &Line, record: &Record) -> Result<Report> {
        let engine = &*edition.engine(self)?;
        let folder = engine.host.new_folder("submission")?;
        let report = self.grade_in(&folder, engine, edition, line, record);
        let _ = files::remove_folder(&folder);
        report
    }

    fn grade_in(
        self: &Arc<Self>,
        folder: &Path,
        engine: &Engine,
        edition: &Edition,
        line: &Line,
        record: &Record,
    ) -> Result<Report> {
        let course = &edition.course;
        let problem = course.problem_index(&record.sent.problem)?;
        let received = self.store.export(Some(record), folder)?;
        let submission = match self.workflows.find_program(engine, course, problem, &received)? {
            Ok(submission) => submission,
            Err(refusal) => return Ok(alone(refusal)),
        };
        let turn_began = Mutex::new(None);
        let take_turns = |event: Event<'_>| {
            let began = *lock(&turn_began).get_or_insert_with(Instant::now);
            // The clock starts when the first case ends, and that case may have been slow.
            let timed_out =
                matches!(event, Event::Case { result, .. } if result.verdict == Verdict::Tle);
            let mut queue = lock(&self.grader.queue);
            if !matches!(event, Event::Graded { .. })
                && queue.give_way(line, timed_out || began.elapsed() > TURN)
            {
                self.fill_slots(&mut queue);
                drop(self.grader.changed.wait_while(queue, |queue| queue.is_paused(line)));
                *lock(&turn_began) = Some(Instant::now());
            }
        };
        let keeps_all_details = edition.assignments.iter().any(|it| it.may_reveal_all());
        let selection = Selection { all_cases: true, keeps_all_details, ..Selection::default() };
        let mut report =
            engine.grade(course, std::slice::from_ref(&submission), &selection, &take_turns);
        self.workflows.explain(engine, course, &submission, &mut report.results[0]);
        Ok(report)
    }
}

fn alone(result: SubmissionResult) -> Report {
    Report { format: REPORT_FORMAT, time_scale: 1.0, results: vec![result], ..Report::default() }
}

fn judge_error(record: &Record, cause: &Error) -> Report {
    let problem = Problem { id: record.sent.problem.clone(), ..Default::default() };
    alone(SubmissionResult {
        verdict: Some(Verdict::Je),
        message: cause.to_string().lines().next().unwrap_or("").to_owned(),
        detail: Detail::for_staff(cause),
        ..SubmissionResult::blank(&problem, "", Isolation::None)
    })
}

fn summary(report: &Report, edition: &Edition) -> Summary {
    let result = &report.results[0];
    let of_samples = StudentView::at(Reveal::Nothing, report, result);
    let verdict = |outcome: Outcome| match outcome {
        Outcome::Verdict(verdict) => Some(verdict),
        _ => None,
    };
    Summary {
        verdict: result.verdict.filter(|_| result.status == Status::Graded),
        score: result.score,
        verdict_of_samples: verdict(of_samples.view().outcome),
        score_of_samples: of_samples.view().score,
        has_doubt: result.doubt.is_some(),
        fingerprint: edition.fingerprint(&result.problem).unwrap_or_default().to_owned(),
    }
}
