//! Runs a problem's variants round after round, and checks every output.
//!
//! One program runs at a time. All variants run a case before any runs the next, in a new order
//! each time, so a slow period of the machine affects them all equally.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use super::statistics::{self, Estimate, MIN_PAIRS};
use crate::model::{Error, Result, Submission, SubmissionResult, Verdict};
use crate::run::{PreparedProblem, Solution, Worker};

const USUAL_ROUNDS: usize = 10;
/// Slow variants get no more than this once `USUAL_TIME` is spent.
const MIN_ROUNDS: usize = 5;
const USUAL_TIME: Duration = Duration::from_secs(10);
/// A comparison that is still open goes on until one of these is reached.
const MAX_ROUNDS: usize = 100;
const MAX_TIME: Duration = Duration::from_secs(60);

/// Announces a round that is about to start.
pub struct Round<'a> {
    pub problem: &'a str,
    /// From 1.
    pub number: usize,
}

/// One revision of one variant.
pub struct Runner<'a> {
    submission: &'a Submission,
    /// As it was graded, or as it later failed.
    pub result: SubmissionResult,
    /// `None` if there is nothing, or nothing more, to time.
    program: Option<Solution<'a>>,
    /// For each case that it passes, by index, the time in each round.
    pub times: BTreeMap<usize, Vec<f64>>,
    /// Where each case stands in the result.
    places: HashMap<usize, usize>,
    /// The cases that ran until `stop`. They are not run again, since the clock sets their time.
    stopped: HashSet<usize>,
    pub peak_kib: u64,
}

/// One variant, as it is and as it was.
pub struct Revisions<'a> {
    pub new: Runner<'a>,
    /// Only if it has changed since the other revision.
    pub old: Option<Runner<'a>>,
}

impl<'a> Runner<'a> {
    pub fn new(
        prepared: &'a PreparedProblem<'a>,
        submission: &'a Submission,
        result: &SubmissionResult,
        worker: &mut Worker,
    ) -> Result<Self> {
        let cases = prepared.problem.cases.iter().enumerate();
        let indices: HashMap<&str, usize> =
            cases.map(|(index, case)| (&*case.name, index)).collect();
        let passed = result.cases.iter().enumerate();
        let passed = passed.filter(|(_, case)| matches!(case.verdict, Verdict::Ac | Verdict::Pa));
        let places: HashMap<usize, usize> =
            passed.map(|(place, case)| (indices[&*case.name], place)).collect();
        let mut program = None;
        if !places.is_empty() {
            let gone =
                |cause| Error::Judge(format!("{} built before, but now {cause}", submission.label));
            let solution = Solution::new(prepared, prepared.recipe(submission)?.map_err(gone)?);
            solution.build(worker)?.map_err(gone)?;
            program = Some(solution);
        }
        let times = places.keys().map(|case| (*case, Vec::new())).collect();
        let is_stopped = |place: usize| {
            let language = program.as_ref().map(|program| &program.recipe.toolchain.language);
            let stop = language.and_then(|language| language.adjust(prepared.limits()).stop);
            stop.is_some_and(|stop| {
                result.cases[place].wall_ms >= stop.after.as_secs_f64() * 1000.0
            })
        };
        let stopped = places.iter().filter(|(_, place)| is_stopped(**place)).map(|(case, _)| *case);
        let (stopped, result) = (stopped.collect(), result.clone());
        Ok(Runner { submission, result, program, times, places, stopped, peak_kib: 0 })
    }

    /// Whether it passes some cases, and ran until `stop` on each of them.
    pub fn is_always_stopped(&self) -> bool {
        !self.times.is_empty() && self.stopped.len() == self.times.len()
    }

    pub fn rounds(&self) -> usize {
        self.times.values().map(Vec::len).min().unwrap_or(0)
    }

    /// Each round's time over these cases, all of which it passes.
    pub fn totals(&self, cases: &[usize]) -> Vec<f64> {
        let total = |round: usize| cases.iter().map(|case| self.times[case][round]).sum();
        let rounds = cases.iter().map(|case| self.times[case].len()).min().unwrap_or(0);
        (0..rounds).map(total).collect()
    }

    fn time(
        &mut self,
        prepared: &PreparedProblem<'_>,
        index: usize,
        worker: &mut Worker,
    ) -> Result<()> {
        let (Some(program), Some(times)) = (&self.program, self.times.get_mut(&index)) else {
            return Ok(());
        };
        if self.stopped.contains(&index) {
            let graded = &self.result.cases[self.places[&index]];
            times.push(graded.cpu_ms);
            self.peak_kib = self.peak_kib.max(graded.memory_kib);
            return Ok(());
        }
        let (case, data) = (&prepared.problem.cases[index], prepared.case(index, worker)?);
        let judged = program.run_and_judge(&data, case.sample, worker)?;
        let repeat = judged.for_case(prepared.problem, index);
        let graded = &mut self.result.cases[self.places[&index]];
        // Noise can carry a run that was near the limit over it. That is a slow time, not a fault.
        let limit = self.result.time_limit_ms.unwrap_or(f64::MAX);
        let drifted =
            repeat.verdict == Verdict::Tle && repeat.cpu_ms > limit && graded.cpu_ms > limit / 2.0;
        let is_allowed = self.submission.expectation.as_ref().is_some_and(|expectation| {
            expectation.verdicts.contains(&repeat.verdict)
                || expectation.verdicts.is_empty() && repeat.verdict != Verdict::Je
        });
        let lost_marks = repeat.verdict == Verdict::Pa && graded.verdict == Verdict::Ac;
        if drifted || !(repeat.verdict.is_failure() || lost_marks && !is_allowed) {
            times.push(repeat.cpu_ms);
            self.peak_kib = self.peak_kib.max(repeat.memory_kib);
            return Ok(());
        }
        self.result
            .notes
            .push("it passed this case at first, and failed it in a repeat".to_owned());
        self.result.as_expected &= is_allowed;
        (self.result.verdict, self.result.score) = (Some(repeat.verdict), None);
        *graded = repeat;
        self.program = None;
        self.times.clear();
        Ok(())
    }
}

/// The times of the two revisions over the cases that both pass, round by round.
pub struct Pairs {
    pub cases: usize,
    pub old: Vec<f64>,
    pub new: Vec<f64>,
}

impl Pairs {
    /// New over old.
    pub fn ratio(&self) -> Option<Estimate> {
        // A clock may show 0 for a program that does nothing.
        let ratio = |(new, old): (&f64, &f64)| new.max(0.01) / old.max(0.01);
        statistics::estimate(&self.new.iter().zip(&self.old).map(ratio).collect::<Vec<_>>())
    }

    /// Whether the difference is so small that merely starting a different binary could make it.
    pub fn is_negligible(&self) -> bool {
        let gaps: Vec<f64> = self.new.iter().zip(&self.old).map(|(new, old)| new - old).collect();
        statistics::median(&gaps).abs() < 1.0 + 0.1 * self.cases as f64
    }
}

impl Revisions<'_> {
    pub fn pairs(&self) -> Option<Pairs> {
        let old = self.old.as_ref()?;
        let is_timed =
            |case: &usize| !(old.stopped.contains(case) && self.new.stopped.contains(case));
        let shared = self.new.times.keys().copied().filter(|case| old.times.contains_key(case));
        let shared: Vec<usize> = shared.filter(is_timed).collect();
        let (old, new) = (old.totals(&shared), self.new.totals(&shared));
        (!shared.is_empty()).then_some(Pairs { cases: shared.len(), old, new })
    }
}

pub struct Schedule {
    /// With `None`, the number of rounds is chosen automatically.
    pub rounds: Option<usize>,
    /// The ratio of new time to old time above which a variant counts as slower.
    pub threshold_ratio: f64,
}

impl Schedule {
    fn wants(&self, variant: &Revisions<'_>, done: usize, spent: Duration) -> bool {
        if variant.new.program.is_none() {
            return false;
        }
        if let Some(rounds) = self.rounds {
            return done < rounds;
        }
        let Some(pairs) = variant.pairs() else {
            return done < MIN_ROUNDS || done < USUAL_ROUNDS && spent < USUAL_TIME;
        };
        let is_complete = pairs.is_negligible()
            || pairs.ratio().is_some_and(|ratio| ratio.is_clear_of(self.threshold_ratio));
        done < MIN_PAIRS || !is_complete && done < MAX_ROUNDS && spent < MAX_TIME
    }

    pub fn run(
        &self,
        prepared: &PreparedProblem<'_>,
        variants: &mut [Revisions<'_>],
        worker: &mut Worker,
        announce: &dyn Fn(Round<'_>),
    ) -> Result<()> {
        let started = Instant::now();
        let is_idle = |it: &Runner<'_>| it.stopped.len() == it.times.len();
        let has_repeats = !variants.iter().all(|it| is_idle(&it.new) && it.old.iter().all(is_idle));
        let mut running: Vec<&mut Revisions<'_>> = variants.iter_mut().collect();
        for done in 0.. {
            let spent = started.elapsed();
            running
                .retain(|variant| (has_repeats || done == 0) && self.wants(variant, done, spent));
            if running.is_empty() {
                break;
            }
            announce(Round { problem: &prepared.problem.id, number: done + 1 });
            for case in 0..prepared.problem.cases.len() {
                fastrand::shuffle(&mut running);
                for Revisions { new, old } in &mut running {
                    prepared.engine.host.cancel.check()?;
                    let old = old.as_mut().filter(|_| new.times.contains_key(&case));
                    // The two run back to back in random order, as the sign test assumes.
                    let mut pair = [old, Some(new)];
                    fastrand::shuffle(&mut pair);
                    for runner in pair.into_iter().flatten() {
                        runner.time(prepared, case, worker)?;
                    }
                }
            }
        }
        Ok(())
    }
}
