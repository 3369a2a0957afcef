//! Which cases a run is to try.

use std::time::Instant;

use crate::judge::Skipping;
use crate::model::{CaseResult, Course, Error, Problem, Result, Submission, Verdict, text};

#[derive(Clone, Default)]
pub struct Selection {
    pub samples: bool,
    pub cases: Vec<String>,
    pub all_cases: bool,
    pub fail_fast: bool,
    /// The limits are already generous, so a TLE gets no more room and no later attempt.
    pub has_generous_limits: bool,
    /// Names of cases to start before the others. This changes no result.
    pub first: Vec<String>,
    pub kept_outputs: KeptOutputs,
    /// Also for a hidden case that passes.
    pub keeps_all_stderr: bool,
    /// Every failed hidden case keeps its excerpts, and not only the first few.
    pub keeps_all_details: bool,
    /// No case starts after this. Each submission gets an equal share of the time that is left.
    pub deadline: Option<Instant>,
}

/// Which results get an `output_file`. The cache has no outputs, so those cases always run.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum KeptOutputs {
    #[default]
    None,
    /// Those that beat the best known value, or have none to beat.
    Records,
    All,
}

impl KeptOutputs {
    pub(super) fn covers(self, result: &CaseResult) -> bool {
        let is_first = result.objective.is_some() && result.best.is_none();
        match self {
            KeptOutputs::None => false,
            KeptOutputs::Records => result.record || is_first && result.verdict == Verdict::Ac,
            KeptOutputs::All => true,
        }
    }
}

impl Selection {
    pub fn is_partial(&self) -> bool {
        self.samples || !self.cases.is_empty()
    }

    /// The cases that were asked for, or `None` for the whole problem.
    pub fn chosen(&self, problem: &Problem) -> Option<Vec<usize>> {
        let named = || self.cases.iter().flat_map(|name| problem.cases_named(name));
        let samples =
            || (0..problem.cases.len()).filter(|case| self.samples && problem.cases[*case].sample);
        self.is_partial().then(|| {
            named()
                .chain(samples())
                .collect::<std::collections::BTreeSet<usize>>()
                .into_iter()
                .collect()
        })
    }

    pub(super) fn skipping(&self) -> Skipping {
        Skipping { groups_at_zero: !self.all_cases, after_failure: self.fail_fast }
    }

    /// Drops the submissions whose problem has none of the chosen cases. A choice that fits nothing is an error.
    pub fn narrow(&self, course: &Course, submissions: &mut Vec<Submission>) -> Result<()> {
        let in_use =
            |index: &usize| submissions.iter().any(|submission| submission.problem == *index);
        let problems: Vec<&Problem> = (0..course.problems.len())
            .filter(in_use)
            .map(|index| &course.problems[index])
            .collect();
        if let Some(name) = self
            .cases
            .iter()
            .find(|name| problems.iter().all(|problem| problem.cases_named(name).is_empty()))
        {
            let known =
                problems.iter().flat_map(|problem| &problem.cases).map(|case| case.name.as_str());
            return Err(Error::Usage(format!(
                "there is no case `{name}`; {}",
                text::suggest(name, known)
            )));
        }
        let has_cases: Vec<bool> = course
            .problems
            .iter()
            .map(|problem| self.chosen(problem).is_none_or(|chosen| !chosen.is_empty()))
            .collect();
        submissions.retain(|submission| has_cases[submission.problem]);
        if submissions.is_empty() {
            return Err(Error::Usage(
                "there are no samples to run; mark a case with `sample = true`".to_owned(),
            ));
        }
        Ok(())
    }
}
