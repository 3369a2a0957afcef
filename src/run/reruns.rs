//! Runs a case again at once while the machine, and not the program, may have decided its verdict.

use super::judged_run::JudgedRun;
use super::{CaseData, PreparedProblem, Worker};
use crate::build::Program;
use crate::judge;
use crate::model::{Result, Verdict};
use crate::sandbox::{self, Measurements, StopReason};

/// How often one case is run again because the machine was paused.
const MAX_RERUNS_AFTER_PAUSES: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    /// The program is killed a little over its time limit.
    First,
    /// It may run for longer, to show whether it is near the limit.
    FirstWithRoom,
    /// An earlier attempt was a TLE near the limit.
    Later { alone: bool },
}

/// Why a failed run is not trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Suspicion {
    Paused,
    Blocked,
    Killed,
    /// Other programs may have taken what this one lacked, or written what was counted against it.
    Shortage,
}

fn suspicion(verdict: Verdict, measured: &Measurements) -> Option<Suspicion> {
    match measured.stopped {
        _ if verdict == Verdict::Ac => None,
        _ if measured.was_paused => Some(Suspicion::Paused),
        _ if measured.stopped_on_an_estimate => Some(Suspicion::Shortage),
        _ if verdict == Verdict::Je && measured.shortage.is_some() => Some(Suspicion::Shortage),
        _ if verdict == Verdict::Je && measured.was_killed() => Some(Suspicion::Killed),
        _ if measured.may_have_been_terminated() => Some(Suspicion::Killed),
        Some(StopReason::Wall) if verdict == Verdict::Tle => Some(Suspicion::Blocked),
        _ => None,
    }
}

impl PreparedProblem<'_> {
    /// Runs a solution on a case and judges it.
    pub fn run_and_judge(
        &self,
        program: &Program,
        data: &CaseData,
        sample: bool,
        worker: &mut Worker,
    ) -> Result<JudgedRun> {
        self.attempt(Attempt::First, program, (data, sample), worker)
    }

    pub(super) fn attempt(
        &self,
        attempt: Attempt,
        program: &Program,
        case: (&CaseData, bool),
        worker: &mut Worker,
    ) -> Result<JudgedRun> {
        let limits = program.toolchain.language.adjust(self.limits());
        let mut command = program.as_solution(self.limits());
        match attempt {
            Attempt::First => {}
            Attempt::FirstWithRoom => command.limits.cpu = limits.slow_spell_time(),
            Attempt::Later { alone } => command.alone = alone,
        }
        let (mut suspicions, mut earlier_kills) = (Vec::new(), None);
        let (judged, measured) = loop {
            let (judged, measured) =
                self.judge_passes((program, &command), case, earlier_kills, worker)?;
            let Some(new) = suspicion(judged.result.verdict, &measured) else {
                break (judged, measured);
            };
            let allowed = if new == Suspicion::Paused { MAX_RERUNS_AFTER_PAUSES } else { 1 };
            if suspicions.iter().filter(|earlier| **earlier == new).count() >= allowed {
                break (judged, measured);
            }
            log::debug!("the case runs again: {new:?}");
            suspicions.push(new);
            command.alone |= new == Suspicion::Shortage;
            earlier_kills = Some(sandbox::out_of_memory_kills());
        };
        let is_first = !matches!(attempt, Attempt::Later { .. });
        if !(is_first && judged.result.near_limit && judge::is_just_over(&measured, limits)) {
            return Ok(judged);
        }
        log::debug!("{:?} is just over the time limit, so it runs again alone", measured.cpu);
        let again = self.attempt(Attempt::Later { alone: true }, program, case, worker)?;
        let mut best = if again.improves_on(judged.result.cpu_ms) { again } else { judged };
        (best.result.rerun, best.is_repeatable) = (true, false);
        Ok(best)
    }
}

impl JudgedRun {
    /// Whether this run is to stand in place of a TLE that took `cpu_ms`. A run that was killed
    /// says nothing of the time that it needs.
    pub(super) fn improves_on(&self, cpu_ms: f64) -> bool {
        match self.result.verdict {
            Verdict::Je => false,
            Verdict::Tle => self.result.near_limit && self.result.cpu_ms < cpu_ms,
            _ => true,
        }
    }
}
