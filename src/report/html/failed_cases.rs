//! Who failed each case, and the cases that are failed most. A PA counts as failed here.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::{address, percent};
use crate::model::{Report, Verdict};

const MAX_LISTED: usize = 8;

/// The cases that somebody failed, with the most failures first.
pub struct FailedCases<'a>(Vec<FailedCase<'a>>);

#[derive(Default)]
pub struct FailedCase<'a> {
    pub problem: &'a str,
    pub name: &'a str,
    pub tried: usize,
    /// Indices into `Report::results`.
    pub failed: Vec<usize>,
    verdicts: BTreeMap<Verdict, usize>,
}

impl<'a> FailedCases<'a> {
    pub fn of(report: &'a Report) -> FailedCases<'a> {
        let mut tallies: HashMap<(&str, &str), FailedCase> = HashMap::new();
        for (index, result) in report.results.iter().enumerate() {
            let judged = result.cases.iter();
            for case in judged.filter(|case| ![Verdict::Skip, Verdict::Je].contains(&case.verdict))
            {
                let (problem, name) = (&*result.problem, &*case.name);
                let blank = || FailedCase { problem, name, ..FailedCase::default() };
                let tally = tallies.entry((problem, name)).or_insert_with(blank);
                tally.tried += 1;
                if case.verdict != Verdict::Ac {
                    tally.failed.push(index);
                    *tally.verdicts.entry(case.verdict).or_default() += 1;
                }
            }
        }
        let mut cases = Vec::from_iter(tallies.into_values().filter(|it| !it.failed.is_empty()));
        cases.sort_by_key(|case| (Reverse(case.failed.len()), case.tried, case.problem, case.name));
        FailedCases(cases)
    }

    pub fn top(&self) -> &[FailedCase<'a>] {
        &self.0[..self.0.len().min(MAX_LISTED)]
    }

    /// How many cases are left out of the top, though they were failed as often as its last.
    pub fn ties(&self) -> usize {
        let (top, rest) = self.0.split_at(self.top().len());
        let least = top.last().map(|case| case.failed.len());
        rest.iter().take_while(|case| Some(case.failed.len()) == least).count()
    }

    pub fn find(&self, problem: &str, name: &str) -> Option<&FailedCase<'a>> {
        self.0.iter().find(|case| case.problem == problem && case.name == name)
    }
}

impl FailedCase<'_> {
    pub fn address(&self) -> String {
        address::of_case(self.problem, self.name)
    }

    pub fn commonest_verdict(&self) -> Verdict {
        let commonest = self.verdicts.iter().max_by_key(|(_, count)| **count);
        commonest.map_or(Verdict::Ac, |(verdict, _)| *verdict)
    }

    pub fn percent_failed(&self) -> u8 {
        percent(self.failed.len() as f64, self.tried as f64)
    }
}
