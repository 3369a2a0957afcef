//! Runs a benchmark: chooses the programs, grades them and times them.

use std::collections::BTreeSet;

use super::Revision;
use super::old_versions::{OldTree, OldVersion};
use super::quality::QualityGate;
use super::timing::{Revisions, Round, Runner, Schedule};
use super::{ranking, trend};
use crate::judge;
use crate::model::{Course, Report, Result, Submission, SubmissionResult};
use crate::report::bench::{Against, BENCH_FORMAT, Benchmark, Ranking, TimedVariant};
use crate::run::{Engine, PreparedProblem};

/// The revision to compare with.
pub struct Baseline {
    pub revision: Revision,
    pub threshold_percent: f64,
    pub max_loss_percent: f64,
}

pub struct Bench<'a> {
    engine: &'a Engine,
    course: &'a Course,
    baseline: Option<&'a Baseline>,
    old_tree: Option<OldTree<'a>>,
    /// All must be graded before they are timed. An old version follows its variant, so that both
    /// meet the same load of the machine.
    pub submissions: Vec<Submission>,
    /// For each variant, its index in `submissions` and what it was.
    variants: Vec<(usize, OldVersion)>,
}

impl<'a> Bench<'a> {
    /// With a `baseline`, this builds every variant that is built on the host, at both revisions.
    pub fn new(
        engine: &'a Engine,
        course: &'a Course,
        chosen: &[Submission],
        baseline: Option<&'a Baseline>,
    ) -> Result<Self> {
        let old_tree =
            baseline.map(|it| OldTree::check_out(engine, course, &it.revision)).transpose()?;
        let (mut submissions, mut variants) = (Vec::new(), Vec::new());
        for new in chosen {
            let old = old_tree.as_ref().map(|tree| tree.version_of(engine, new)).transpose()?;
            let index = submissions.len();
            submissions.push(new.clone());
            if let Some(OldVersion::Different(old)) = &old {
                submissions.push(old.clone());
            }
            variants.push((index, old.unwrap_or(OldVersion::Absent)));
        }
        Ok(Bench { engine, course, baseline, old_tree, submissions, variants })
    }

    /// Times the variants. `graded` is the report of grading `submissions`.
    pub fn time(
        &self,
        graded: &Report,
        rounds: Option<usize>,
        announce: &dyn Fn(Round<'_>),
    ) -> Result<Benchmark> {
        self.engine.host.cancel.check()?;
        let threshold = self.baseline.map_or(0.0, |baseline| baseline.threshold_percent);
        let schedule = Schedule { rounds, threshold_ratio: 1.0 + threshold / 100.0 };
        let problems: BTreeSet<usize> =
            self.submissions.iter().map(|submission| submission.problem).collect();
        let ranking = |problem| self.time_problem(problem, graded, &schedule, announce);
        Ok(Benchmark {
            format: BENCH_FORMAT,
            gavel: graded.gavel.clone(),
            cpu: graded.cpu.clone(),
            against: self.baseline.map(|baseline| Against {
                revision: baseline.revision.name.clone(),
                commit: baseline.revision.commit.clone(),
                threshold_percent: baseline.threshold_percent,
                max_loss_percent: baseline.max_loss_percent,
            }),
            problems: problems.into_iter().map(ranking).collect::<Result<_>>()?,
        })
    }

    fn time_problem(
        &self,
        index: usize,
        graded: &Report,
        schedule: &Schedule,
        announce: &dyn Fn(Round<'_>),
    ) -> Result<Ranking> {
        let problem = &self.course.problems[index];
        let prepared = PreparedProblem::new(self.engine, self.course, problem);
        let is_own = |(at, _): &&(usize, OldVersion)| self.submissions[*at].problem == index;
        let variants: Vec<&(usize, OldVersion)> = self.variants.iter().filter(is_own).collect();
        let runs = self.engine.with_worker(|worker| {
            let mut runner = |at: usize| {
                let result = with_own_expectation(&graded.results[at], &self.submissions[at]);
                Runner::new(&prepared, &self.submissions[at], &result, worker)
            };
            let mut runs = Vec::new();
            for (at, old) in &variants {
                let old = matches!(old, OldVersion::Different(_)).then(|| runner(at + 1));
                runs.push(Revisions { old: old.transpose()?, new: runner(*at)? });
            }
            schedule.run(&prepared, &mut runs, worker, announce).map(|()| runs)
        })?;
        // Only the rounds that every variant took part in can be compared.
        let rounds = runs.iter().map(|run| run.new.rounds());
        let rounds = rounds.filter(|rounds| *rounds > 0).min().unwrap_or(0);
        let goal = problem.objective.as_ref().map(|objective| objective.goal);
        let gate = goal.zip(self.baseline).map(|(goal, baseline)| QualityGate {
            goal,
            max_loss_percent: baseline.max_loss_percent,
            is_repeatable: problem.repeatable,
        });
        let timed = runs.iter().zip(variants).map(|(run, (at, old))| TimedVariant {
            change: self.baseline.map(|_| trend::of(run, old, schedule.threshold_ratio)),
            quality: gate
                .zip(run.old.as_ref())
                .and_then(|(gate, old)| gate.compare(&old.result, &run.new.result)),
            old_failure: (run.old.as_ref().map(|old| old.result.clone()))
                .filter(|old| old.cases.iter().all(|case| case.verdict.is_failure())),
            variant: self.submissions[*at].variant.clone(),
            ..ranking::summarise(problem, run, rounds)
        });
        let (id, title) = (problem.id.clone(), problem.title.clone());
        let vanished = self.old_tree.iter().flat_map(|tree| tree.vanished(index)).collect();
        Ok(Ranking {
            id,
            title,
            goal,
            rounds,
            vanished,
            variants: ranking::ranked(timed.collect(), goal),
        })
    }
}

/// `grade --case` asks for AC. A variant that is timed on some cases need only agree with `[expect]`.
fn with_own_expectation(result: &SubmissionResult, variant: &Submission) -> SubmissionResult {
    let mut result = result.clone();
    if let Some(expectation) = variant.expectation.as_ref().filter(|_| !result.complete) {
        result.as_expected = judge::may_meet(&result, expectation);
        result.expected = Some(expectation.to_string());
    }
    result
}
