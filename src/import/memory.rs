//! Picks the memory limit of a package that states none.
//!
//! The format leaves it to the judge and suggests 2048 MiB, but juries test their labels with
//! problemtools, which gives 1024.

use super::context::Import;
use super::solutions::Solution;
use crate::model::{Course, Result, SubmissionResult, Verdict};

pub const USUAL_MIB: f64 = 2048.0;
const JURIES_MIB: u64 = 1024;

impl Import<'_> {
    /// The lower limit, if a label holds only under it and no accepted solution needs more.
    pub(super) fn lower_memory_limit(
        &mut self,
        staged: &Course,
        solutions: &[Solution],
    ) -> Result<Option<f64>> {
        let needs_more = |result: &SubmissionResult| result.peak_kib() >= JURIES_MIB << 10;
        let must_crash = |it: &&Solution| it.expectation.verdicts == [Verdict::Re, Verdict::Mle];
        let crashes = self.grade_staged(staged, solutions.iter().filter(must_crash))?;
        let Some(witness) = crashes.iter().find(|it| !it.as_expected && needs_more(it)) else {
            return Ok(None);
        };
        let accepted = solutions.iter().filter(|it| it.expectation.verdicts.contains(&Verdict::Ac));
        if self.grade_staged(staged, accepted)?.iter().any(needs_more) {
            return Ok(None);
        }
        self.notes.push(format!(
            "it states no memory limit, and {} is labelled as crashing, so it gets {JURIES_MIB} MiB as in problemtools",
            witness.submission
        ));
        Ok(Some(JURIES_MIB as f64))
    }
}
