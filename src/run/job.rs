//! One submission on its way through a run.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::judged_run::JudgedRun;
use super::{PreparedProblem, Worker};
use crate::build::{Program, Recipe, Rejection};
use crate::cache::{CacheSection, Key};
use crate::judge;
use crate::memo::{OnceResult, lock};
use crate::model::{CaseResult, Detail, Error, Result, Verdict};

/// Failed hidden cases that keep their excerpts in a report. More would only make it large.
const MAX_DETAILED: usize = 5;

pub struct Job<'a> {
    prepared: &'a PreparedProblem<'a>,
    pub recipe: Recipe,
    program: OnceResult<Arc<Program>>,
    /// All of a submission's results share one cache entry: a file a case would cost as much as the run.
    entry: Key,
    cached_runs: BTreeMap<String, JudgedRun>,
    new_runs: Mutex<BTreeMap<String, JudgedRun>>,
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
        worker: &mut Worker,
    ) -> std::result::Result<Self, OpenError> {
        let (engine, entry) = (prepared.engine, prepared.result_key(&recipe));
        let stored = engine.cache.get(CacheSection::Results, entry);
        let cached_runs: BTreeMap<String, JudgedRun> =
            stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let program = OnceResult::default();
        if cached_runs.is_empty() {
            prepared.prebuild_tools(worker);
            let built = engine
                .builder
                .build(&recipe, &mut worker.tool)
                .map_err(OpenError::Failed)?
                .map_err(OpenError::Rejected)?;
            program.try_get(|| Ok(built));
        }
        Ok(Job { prepared, recipe, program, entry, cached_runs, new_runs: Mutex::default() })
    }

    /// Fails only if it is interrupted.
    pub fn run_case(&self, index: usize, worker: &mut Worker) -> Result<CaseResult> {
        let case = &self.prepared.problem.cases[index];
        let mut result = match self.cached_or_run(index, worker) {
            Ok((judged, cached)) => CaseResult {
                cached,
                ..judged.into_result(&case.name, judge::case_worth(self.prepared.problem, index))
            },
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(cause) => CaseResult {
                detail: Detail::for_staff(cause),
                ..CaseResult::unmeasured(
                    &case.name,
                    case.sample,
                    Verdict::Je,
                    "the case could not be judged",
                )
            },
        };
        if let Some(detail) = &mut result.detail {
            [&mut detail.stderr, &mut detail.crash]
                .into_iter()
                .flatten()
                .for_each(|text| self.recipe.restore_names(text));
        }
        Ok(result)
    }

    /// Also says whether it came from the cache.
    fn cached_or_run(&self, index: usize, worker: &mut Worker) -> Result<(JudgedRun, bool)> {
        let prepared = self.prepared;
        prepared.engine.host.cancel.check()?;
        let (data, sample) = (prepared.case(index, worker)?, prepared.problem.cases[index].sample);
        // A sample keeps more of its output than a hidden case does.
        let key = Key::of(&(prepared.case_key(&data), sample)).to_string();
        let cached = self.cached_runs.get(&key);
        let name = &prepared.problem.cases[index].name;
        log::debug!("case {name} of {}: cached {}", prepared.problem.id, cached.is_some());
        if let Some(judged) = cached {
            return Ok((judged.clone(), true));
        }
        let program = self.program.get(|| {
            let built = prepared.engine.builder.build(&self.recipe, &mut worker.tool)?;
            built.map_err(|cause| Error::Judge(format!("it built before, but now {cause}")))
        })?;
        let judged = prepared.run_and_judge(&program, &data, sample, worker)?;
        if !judged.is_repeatable {
            log::debug!("case {name} is not cached: it is JE, or its time is near the limit");
        }
        if judged.is_repeatable && prepared.engine.options.use_cache {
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
