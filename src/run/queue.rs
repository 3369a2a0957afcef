//! Hands out work: a submission to open, or a case of an open submission.
//!
//! A worker stays with its own submission, so that its sandbox stays set up for that program and no
//! case runs that would have been skipped. Only when no submission is left does it help with another's.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::job::Job;
use crate::judge::Ledger;
use crate::memo::lock;
use crate::model::{CaseResult, SubmissionResult};

pub enum Task<'a> {
    Open { submission: usize },
    Case { submission: usize, job: Arc<Job<'a>>, position: usize, case: usize },
}

/// A submission whose cases are being run.
pub struct InFlight<'a> {
    pub job: Arc<Job<'a>>,
    pub ledger: Ledger<'a>,
    pub result: SubmissionResult,
    /// Positions not yet handed out, the next one last.
    pub waiting: Vec<usize>,
}

pub struct Queue<'a> {
    state: Mutex<QueueState<'a>>,
    opened: Condvar,
}

struct QueueState<'a> {
    unopened: std::ops::Range<usize>,
    being_opened: usize,
    /// A worker has panicked, so no more work is handed out.
    is_aborted: bool,
    in_flight: BTreeMap<usize, InFlight<'a>>,
}

impl<'a> Queue<'a> {
    pub fn new(submissions: usize) -> Self {
        let state = QueueState {
            unopened: 0..submissions,
            being_opened: 0,
            is_aborted: false,
            in_flight: BTreeMap::new(),
        };
        Queue { state: Mutex::new(state), opened: Condvar::new() }
    }

    /// The next task, or `None` if all work is handed out. `own` is the submission that this worker
    /// served last.
    pub fn next(&self, own: Option<usize>) -> Option<Task<'a>> {
        let mut state = lock(&self.state);
        while !state.is_aborted {
            if let Some(task) = own.and_then(|own| state.in_flight.get_mut(&own)?.next_case(own)) {
                return Some(task);
            }
            if let Some(submission) = state.unopened.next() {
                state.being_opened += 1;
                return Some(Task::Open { submission });
            }
            if let Some(task) = state
                .in_flight
                .iter_mut()
                .find_map(|(submission, flight)| flight.next_case(*submission))
            {
                return Some(task);
            }
            if state.being_opened == 0 {
                return None;
            }
            state = self.opened.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// Stops handing out work, and wakes the workers that wait for some.
    pub fn abort(&self) {
        lock(&self.state).is_aborted = true;
        self.opened.notify_all();
    }

    /// Ends a `Task::Open`. `None` if the submission has no cases to run.
    pub fn finish_opening(&self, submission: usize, flight: Option<InFlight<'a>>) {
        let mut state = lock(&self.state);
        state.being_opened -= 1;
        state.in_flight.extend(flight.map(|flight| (submission, flight)));
        self.opened.notify_all();
    }

    /// Ends a `Task::Case`. Returns the submission if it now has all its results.
    pub fn finish_case(
        &self,
        submission: usize,
        position: usize,
        result: CaseResult,
    ) -> Option<InFlight<'a>> {
        let mut state = lock(&self.state);
        let ledger = &mut state.in_flight.get_mut(&submission)?.ledger;
        ledger.record(position, result);
        if ledger.is_complete() { state.in_flight.remove(&submission) } else { None }
    }

    /// The submissions that an interruption left unfinished.
    pub fn into_unfinished(self) -> BTreeMap<usize, InFlight<'a>> {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).in_flight
    }
}

impl<'a> InFlight<'a> {
    fn next_case(&mut self, submission: usize) -> Option<Task<'a>> {
        let position = std::iter::from_fn(|| self.waiting.pop())
            .find(|position| self.ledger.wants(*position))?;
        Some(Task::Case {
            submission,
            job: Arc::clone(&self.job),
            position,
            case: self.ledger.case_at(position),
        })
    }
}
