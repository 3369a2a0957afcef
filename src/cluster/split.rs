//! Decides which submissions belong to a shard, and records what the join must know of the whole run.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use crate::build;
use crate::cache::Key;
use crate::model::{Cancel, Course, Expectation, Isolation, Report, Result, Shard, Submission};
use crate::run::{Engine, EngineOptions, PreparedProblem};

pub const MAX_SHARDS: usize = 10_000;

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy)]
pub struct ShardNumber {
    pub index: usize,
    pub count: usize,
}

impl FromStr for ShardNumber {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<ShardNumber, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some((index.trim().parse().ok()?, count.trim().parse().ok()?))
        });
        match numbers {
            None => Err("write K/N for part K of N, like 2/4".to_owned()),
            Some((_, count)) if !(1..=MAX_SHARDS).contains(&count) => {
                Err(format!("there can be from 1 to {MAX_SHARDS} shards"))
            }
            Some((index, count)) if (1..=count).contains(&index) => {
                Ok(ShardNumber { index, count })
            }
            Some((_, count)) => {
                Err(format!("shards are counted from 1/{count} to {count}/{count}"))
            }
        }
    }
}

impl ShardNumber {
    /// The positions of this shard's submissions. They are assigned in turn, one problem at a time,
    /// so shards differ by at most one submission, both for each problem and in total.
    pub fn positions(self, submissions: &[Submission]) -> Vec<usize> {
        let mut deck: Vec<usize> = (0..submissions.len()).collect();
        deck.sort_by_key(|position| submissions[*position].problem);
        let mut hand: Vec<usize> =
            deck.into_iter().skip(self.index - 1).step_by(self.count).collect();
        hand.sort_unstable();
        hand
    }

    /// The shard record for `report`, which holds this shard's results.
    pub fn describe(
        self,
        course: &Course,
        submissions: &[Submission],
        report: &Report,
    ) -> Result<Shard> {
        let identity = |submission: &Submission| {
            let variant = submission.variant.as_deref();
            // A build on the host leaves files that differ from one machine to the next.
            let is_source = variant.is_none_or(|variant| variant.host_build().is_none());
            let key = Key::of(&(
                &course.problems[submission.problem].id,
                &submission.label,
                &submission.student,
                submission.expectation.as_ref().map(Expectation::to_string),
                is_source.then(|| build::digest(&submission.path)).flatten(),
            ));
            variant.map_or(key, |variant| Key::of(&(key, variant.settings())))
        };
        Ok(Shard {
            index: self.index,
            count: self.count,
            problems: fingerprints(course, submissions, report)?,
            submissions: Key::of(&submissions.iter().map(identity).collect::<Vec<_>>()).to_string(),
            total: submissions.len(),
            positions: self.positions(submissions),
            ..Shard::default()
        })
    }
}

/// The fingerprint of every problem of the whole run, even one that this shard has no submission
/// for.
fn fingerprints(
    course: &Course,
    submissions: &[Submission],
    report: &Report,
) -> Result<BTreeMap<String, String>> {
    let mut known: BTreeMap<String, String> = report
        .problems
        .iter()
        .map(|problem| (problem.id.clone(), problem.fingerprint.clone()))
        .collect();
    let others: BTreeSet<usize> = submissions
        .iter()
        .map(|submission| submission.problem)
        .filter(|problem| !known.contains_key(&course.problems[*problem].id))
        .collect();
    if others.is_empty() {
        return Ok(known);
    }
    // A fingerprint runs no program, so it needs no sandbox.
    let isolation = Some(Isolation::None);
    let options = EngineOptions { jobs: 1, isolation, use_cache: false, time_scale: 1.0 };
    let engine = Engine::start(Some(&course.root), options, &Cancel::default())?;
    for problem in others.into_iter().map(|index| &course.problems[index]) {
        let prepared = PreparedProblem::new(&engine, course, problem);
        let fingerprint = engine.with_worker(|worker| prepared.fingerprint(worker));
        known.insert(problem.id.clone(), fingerprint.to_string());
    }
    Ok(known)
}
