//! Finds what a package does not state about its scores, by grading the jury's solutions.

use std::collections::BTreeMap;

use super::context::Import;
use super::solutions::Solution;
use crate::model::{Context, Course, Goal, Result, SubmissionResult, Verdict};

pub const BEST_FILE: &str = "best.toml";
const EXTRA_TIME: u32 = 5;

impl Import<'_> {
    /// A solution that is too slow for this machine must still show what it can earn.
    fn grade_valid(
        &mut self,
        staged: &Course,
        solutions: &[Solution],
    ) -> Result<Vec<SubmissionResult>> {
        let mut staged = staged.clone();
        staged.problems[0].limits.time *= EXTRA_TIME;
        let may_score = |it: &&Solution| {
            it.expectation.verdicts.is_empty() || it.expectation.verdicts.contains(&Verdict::Ac)
        };
        let results = self.grade_staged(&staged, solutions.iter().filter(may_score))?;
        let accepted = self.package.list("submissions/accepted")?.len();
        let passed = results.iter().filter(|it| it.verdict.is_some_and(|it| !it.is_failure()));
        if passed.count() < accepted {
            let note = "not every accepted solution ran and passed here, so the best scores may be better than those found";
            self.notes.push(note.to_owned());
        }
        Ok(results)
    }

    /// Saves the best value that any solution reaches on each case.
    pub(super) fn save_best_values(
        &mut self,
        staged: &Course,
        solutions: &[Solution],
        goal: Goal,
    ) -> Result<()> {
        let results = self.grade_valid(staged, solutions)?;
        let mut best: BTreeMap<&str, f64> = BTreeMap::new();
        for case in results.iter().flat_map(|result| &result.cases) {
            let known = best.get(&*case.name).copied().into_iter().chain(case.objective);
            best.extend(goal.best_of(known).map(|value| (&*case.name, value)));
        }
        if let missing @ 1.. = staged.problems[0].cases.len() - best.len() {
            self.notes.push(format!(
                "no solution gave a value for {missing} of its cases, so any valid output earns full marks \
                 there until you add one to {BEST_FILE}"
            ));
        }
        let text = toml::to_string(&best).or_judge("cannot write the best values")?;
        self.stage.save_to_problem(BEST_FILE, text.as_bytes())
    }

    pub(super) fn highest_score(
        &mut self,
        staged: &Course,
        solutions: &[Solution],
    ) -> Result<Option<f64>> {
        let scores =
            self.grade_valid(staged, solutions)?.into_iter().filter_map(|result| result.score);
        let highest = scores.reduce(f64::max).filter(|score| *score > 0.0);
        self.notes.push(match highest {
            Some(score) => format!(
                "it states no highest score, so it is worth the {score} of its best solution"
            ),
            None => {
                "it states no highest score, and no solution earns any; set `points`".to_owned()
            }
        });
        Ok(highest)
    }
}
