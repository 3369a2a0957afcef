//! One submission on its way through a run.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::judged_run::JudgedRun;
use super::reruns::Attempt;
use super::{KeptOutputs, PreparedProblem, Solution, Worker, deadline};
use crate::build::{Recipe, Rejection};
use crate::cache::{CacheSection, Key};
use crate::memo::lock;
use crate::model::{CaseResult, Detail, Error, MAX_DETAILED, Result, Verdict};

pub struct Job<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub solution: Solution<'a>,
    /// All of a submission's results share one cache entry: a file a case would cost as much as the run.
    entry: Key,
    cached_runs: BTreeMap<String, JudgedRun>,
    new_runs: Mutex<BTreeMap<String, JudgedRun>>,
    may_give_room: bool,
    /// None of its cases starts after this.
    pub deadline: Option<Instant>,
    /// The latest case was far over the time limit. The next one then gets no room beyond the usual,
    /// so an endless loop pays for that room only once.
    is_far_too_slow: AtomicBool,
}

/// Why a submission has no cases to run.
pub enum OpenError {
    Rejected(Rejection),
    Failed(Error),
}

impl<'a> Job<'a> {
    /// Looks for earlier results, and builds the program if there are none.
    pub fn open(
        prepared: &'a PreparedProblem<'a>,
        recipe: Recipe,
        may_give_room: bool,
        deadline: Option<Instant>,
        worker: &mut Worker,
    ) -> std::result::Result<Self, OpenError> {
        let (engine, entry) = (prepared.engine, prepared.result_key(&recipe));
        let is_repeatable = prepared.problem.repeatable;
        let stored =
            is_repeatable.then(|| engine.cache.get(CacheSection::Results, entry)).flatten();
        let cached_runs: BTreeMap<String, JudgedRun> =
            stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let solution = Solution::new(prepared, recipe);
        if cached_runs.is_empty() && !deadline::has_passed(deadline) {
            prepared.prebuild_tools(worker);
            solution.build(worker).map_err(OpenError::Failed)?.map_err(OpenError::Rejected)?;
        }
        let (new_runs, is_far_too_slow) = Default::default();
        Ok(Job {
            prepared,
            solution,
            entry,
            cached_runs,
            new_runs,
            may_give_room,
            deadline,
            is_far_too_slow,
        })
    }

    /// Fails only if it is interrupted.
    pub fn run_case(&self, index: usize, worker: &mut Worker) -> Result<CaseResult> {
        let case = &self.prepared.problem.cases[index];
        match self.cached_or_run(index, worker) {
            Ok((judged, cached)) => Ok(CaseResult { cached, ..self.result_of(index, judged) }),
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(cause) => {
                let message = "the case could not be judged";
                let blank = CaseResult::unmeasured(&case.name, case.sample, Verdict::Je, message);
                Ok(CaseResult { detail: Detail::for_staff(cause), ..blank })
            }
        }
    }

    /// Runs a case again whose TLE was near the limit. The lowest time stands, and nothing is cached.
    pub fn retry_case(
        &self,
        index: usize,
        result: &mut CaseResult,
        alone: bool,
        worker: &mut Worker,
    ) -> Result<()> {
        let data = self.prepared.case(index, worker)?;
        let later = Attempt::Later { alone };
        let judged = self.solution.attempt(later, (&data, result.sample), worker)?;
        if judged.improves_on(result.cpu_ms) {
            *result = self.result_of(index, judged);
        }
        result.rerun = true;
        Ok(())
    }

    fn result_of(&self, index: usize, judged: JudgedRun) -> CaseResult {
        let mut result = judged.for_case(self.prepared.problem, index);
        if !self.prepared.kept_outputs.covers(&result) {
            let _ = result.output_file.take().map(std::fs::remove_file);
        }
        if let Some(detail) = &mut result.detail {
            for text in [&mut detail.stderr, &mut detail.crash].into_iter().flatten() {
                self.solution.recipe.restore_names(text);
            }
        }
        result
    }

    /// Also says whether it came from the cache.
    fn cached_or_run(&self, index: usize, worker: &mut Worker) -> Result<(JudgedRun, bool)> {
        let prepared = self.prepared;
        prepared.engine.host.cancel.check()?;
        let (data, sample) = (prepared.case(index, worker)?, prepared.problem.cases[index].sample);
        // A sample keeps more of its output than a hidden case does.
        let key =
            Key::of(&(prepared.case_key(&data), sample, prepared.keeps_all_stderr && !sample))
                .to_string();
        let needs_output = |judged: &JudgedRun| {
            prepared.kept_outputs != KeptOutputs::None
                && prepared.kept_outputs.covers(&judged.clone().for_case(prepared.problem, index))
        };
        let cached = self.cached_runs.get(&key).filter(|judged| !needs_output(judged));
        let name = &prepared.problem.cases[index].name;
        log::debug!("case {name} of {}: cached {}", prepared.problem.id, cached.is_some());
        if let Some(judged) = cached {
            return Ok((judged.clone(), true));
        }
        let has_room = self.may_give_room && !self.is_far_too_slow.load(Ordering::Relaxed);
        let attempt = if has_room { Attempt::FirstWithRoom } else { Attempt::First };
        let judged = self.solution.attempt(attempt, (&data, sample), worker)?;
        let is_far_over = judged.result.verdict == Verdict::Tle && !judged.result.near_limit;
        self.is_far_too_slow.store(is_far_over, Ordering::Relaxed);
        if !judged.is_repeatable {
            log::debug!("case {name} is not cached: it is JE, or its time is near the limit");
        }
        if judged.is_repeatable && prepared.problem.repeatable && prepared.engine.options.use_cache
        {
            lock(&self.new_runs).insert(key, judged.clone());
        }
        Ok((judged, false))
    }

    /// Adds what this run found to the cache.
    pub fn save_to_cache(&self) {
        let new_runs = lock(&self.new_runs);
        if !new_runs.is_empty()
            && let Ok(bytes) = serde_json::to_vec(
                &self.cached_runs.iter().chain(&*new_runs).collect::<BTreeMap<_, _>>(),
            )
        {
            self.prepared.engine.cache.put(CacheSection::Results, self.entry, &bytes);
        }
    }
}

/// Keeps the excerpts of the samples, of the first few other cases, and of the first with each verdict.
pub fn trim_details(cases: &mut [CaseResult]) {
    let mut seen = std::collections::BTreeSet::new();
    let detailed = cases.iter_mut().filter(|case| !case.sample && case.detail.is_some());
    for (earlier, case) in detailed.enumerate() {
        if !seen.insert(case.verdict) && earlier >= MAX_DETAILED {
            case.detail = None;
        }
    }
}
