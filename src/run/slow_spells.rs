//! Tries again, later in the run, the cases that got TLE near the limit.
//!
//! On a shared machine the same program can take nearly twice as long for many seconds on end. A
//! rerun at once would meet the same slow spell.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::job::Job;
use super::{Engine, Worker};
use crate::judge::Ledger;
use crate::memo::lock;
use crate::model::{Result, SubmissionResult, Verdict};

/// The pause before each round, in time limits and at most.
const PAUSES: [(u32, Duration); 2] = [(2, Duration::from_secs(5)), (4, Duration::from_secs(10))];
/// The second round runs each case alone, which holds up all other work. So it leaves a submission
/// after this many cases have stayed too slow.
const MAX_MISSES_ALONE: usize = 2;

/// A submission whose result waits for its cases near the limit.
pub struct Deferred<'a> {
    pub index: usize,
    pub job: Arc<Job<'a>>,
    /// With no results in it.
    pub empty_ledger: Ledger<'a>,
    pub result: SubmissionResult,
    pub last_run: Instant,
    /// The names of the cases that have had a later attempt.
    pub retried: BTreeSet<String>,
}

impl Engine {
    /// Updates the result of each submission. After an error, some still have cases to try again.
    pub(super) fn retry_near_limit(
        &self,
        all: &[Mutex<Deferred<'_>>],
        before_run: &(dyn Fn() + Sync),
    ) -> Result<()> {
        // A case that now passes may let skipped ones run, and those need their own rounds.
        let mut unsettled = Vec::from_iter(all);
        while !unsettled.is_empty() {
            for (round, pause) in PAUSES.into_iter().enumerate() {
                self.map_on_workers(&unsettled, |deferred, worker| {
                    let deferred = &mut *lock(deferred);
                    if deferred.result.cases_near_limit().next().is_some() {
                        self.wait_until(deferred.last_run + deferred.pause(pause))?;
                        deferred.retry(round > 0, before_run, worker)?;
                    }
                    Ok(())
                })?;
            }
            unsettled.retain(|deferred| lock(deferred).has_new_case_near_limit());
        }
        Ok(())
    }

    fn wait_until(&self, time: Instant) -> Result<()> {
        while Instant::now() < time {
            self.host.cancel.check()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }
}

impl Deferred<'_> {
    fn pause(&self, (limits, at_most): (u32, Duration)) -> Duration {
        let limit = Duration::from_secs_f64(self.result.time_limit_ms.unwrap_or(0.0) / 1000.0);
        (limit * limits).min(at_most)
    }

    fn has_new_case_near_limit(&self) -> bool {
        self.result.cases_near_limit().any(|case| !self.retried.contains(&case.name))
    }

    fn retry(&mut self, alone: bool, before_run: &dyn Fn(), worker: &mut Worker) -> Result<()> {
        let mut cases = self.result.cases.clone();
        let mut near = Vec::from_iter((0..cases.len()).filter(|at| cases[*at].near_limit));
        near.sort_by(|a, b| cases[*a].cpu_ms.total_cmp(&cases[*b].cpu_ms));
        let mut misses = 0;
        for position in near {
            let case = &mut cases[position];
            if alone && misses >= MAX_MISSES_ALONE {
                break;
            }
            log::debug!(
                "case {} of {} is near the limit, and runs again",
                case.name,
                self.result.submission
            );
            before_run();
            self.job.retry_case(self.empty_ledger.case_at(position), case, alone, worker)?;
            self.retried.insert(case.name.clone());
            misses += usize::from(case.near_limit);
        }
        let mut ledger = self.empty_ledger.clone();
        for (position, case) in cases.into_iter().enumerate() {
            if case.verdict != Verdict::Skip {
                ledger.record(position, case);
            } else if ledger.wants(position) {
                before_run();
                ledger.record(position, self.job.run_case(ledger.case_at(position), worker)?);
            }
        }
        self.close(ledger);
        self.last_run = Instant::now();
        Ok(())
    }

    /// Takes back the verdicts that a later attempt could have changed, and so also the score.
    pub fn interrupt(&mut self) {
        let mut ledger = self.empty_ledger.clone();
        for (position, case) in self.result.cases.iter().enumerate() {
            if case.verdict != Verdict::Skip && !case.near_limit {
                ledger.record(position, case.clone());
            }
        }
        self.close(ledger);
    }

    fn close(&mut self, ledger: Ledger<'_>) {
        (self.result.score, self.result.groups) = (None, Vec::new());
        ledger.close(&mut self.result);
    }
}
