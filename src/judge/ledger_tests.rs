//! Checks that the order in which results arrive changes nothing.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Ledger, Skipping};
use crate::model::{
    Case, CaseInput, CaseResult, Checker, Data, Group, Isolation, Problem, Scoring,
    SubmissionResult, Verdict,
};

const GROUPS: usize = 3;
const VERDICTS: [Verdict; 6] =
    [Verdict::Ac, Verdict::Ac, Verdict::Ac, Verdict::Pa, Verdict::Wa, Verdict::Tle];

/// Each case has a verdict and a set of groups. Each group has a scoring, and may require the one
/// before it.
fn problem(cases: &[(usize, [bool; GROUPS])], groups: [(bool, bool); GROUPS]) -> Problem {
    let checker = Arc::new(Checker::Compare(Default::default()));
    let mut problem = Problem::blank("", "".as_ref(), Default::default());
    for (index, (is_mean, requires_previous)) in groups.into_iter().enumerate() {
        let members = Vec::from_iter((0..cases.len()).filter(|case| cases[*case].1[index]));
        if members.is_empty() {
            continue;
        }
        let previous = problem.groups.last().filter(|_| requires_previous);
        let requires = previous.map(|it| [&it.requires[..], &[problem.groups.len() - 1]].concat());
        problem.groups.push(Group {
            partial_is_enough: false,
            name: index.to_string(),
            points: 10.0 * (index + 1) as f64,
            scoring: if is_mean { Scoring::Mean } else { Scoring::Min },
            requires: requires.unwrap_or_default(),
            cases: members,
        });
    }
    for index in 0..cases.len() {
        let is_member = |group: &usize| problem.groups[*group].cases.contains(&index);
        problem.cases.push(Case {
            kind: Default::default(),
            name: index.to_string(),
            sample: false,
            input: CaseInput::from_stdin(Data::Inline("".into())),
            answer: None,
            effects: Default::default(),
            groups: (0..problem.groups.len()).filter(is_member).collect(),
            checker: Arc::clone(&checker),
            validator_args: Vec::new(),
        });
    }
    problem
}

fn fraction(verdict: Verdict) -> f64 {
    match verdict {
        Verdict::Ac => 1.0,
        Verdict::Pa => 0.5,
        _ => 0.0,
    }
}

/// Records the results in this order. With `asks_first`, a case that is no longer wanted is not run.
fn grade(
    problem: &Problem,
    verdicts: &[Verdict],
    skipping: Skipping,
    order: &[usize],
    asks_first: bool,
) -> SubmissionResult {
    let mut ledger = Ledger::new(problem, None, skipping);
    for &case in order {
        if !asks_first || ledger.wants(case) {
            let result = CaseResult::unmeasured(&case.to_string(), false, verdicts[case], "");
            ledger.record(case, CaseResult { fraction: fraction(verdicts[case]), ..result });
        }
    }
    assert!(ledger.is_complete());
    let mut result = SubmissionResult::blank(problem, "", Isolation::None);
    ledger.close(&mut result);
    result
}

/// The score by its definition, with every case run and nothing skipped.
fn defined_score(problem: &Problem, verdicts: &[Verdict]) -> f64 {
    let fractions =
        |group: &Group| Vec::from_iter(group.cases.iter().map(|c| fraction(verdicts[*c])));
    let lowest = |group: &Group| fractions(group).into_iter().fold(1.0, f64::min);
    let score = |group: &Group| match group.scoring {
        _ if group.requires.iter().any(|other| lowest(&problem.groups[*other]) < 1.0) => 0.0,
        Scoring::Min => group.points * lowest(group),
        Scoring::Mean => {
            group.points * fractions(group).iter().sum::<f64>() / group.cases.len() as f64
        }
    };
    match problem.groups.is_empty() {
        true => {
            100.0 * verdicts.iter().map(|it| fraction(*it)).sum::<f64>() / verdicts.len() as f64
        }
        false => problem.groups.iter().map(score).sum(),
    }
}

fn permutations(length: usize) -> Vec<Vec<usize>> {
    let Some(last) = length.checked_sub(1) else { return vec![Vec::new()] };
    let with_last = |shorter: Vec<usize>| {
        (0..length).map(move |at| [&shorter[..at], &[last], &shorter[at..]].concat())
    };
    permutations(last).into_iter().flat_map(with_last).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_order_of_arrival_gives_the_serial_result(
        cases in vec((0..VERDICTS.len(), any::<[bool; GROUPS]>()), 1..=5),
        groups in any::<[(bool, bool); GROUPS]>(),
        (groups_at_zero, after_failure) in any::<(bool, bool)>(),
    ) {
        let problem = problem(&cases, groups);
        let verdicts = Vec::from_iter(cases.iter().map(|(verdict, _)| VERDICTS[*verdict]));
        let skipping = Skipping { groups_at_zero, after_failure };
        let serial = grade(&problem, &verdicts, skipping, &Vec::from_iter(0..cases.len()), true);
        for order in permutations(cases.len()) {
            for asks_first in [false, true] {
                prop_assert_eq!(&grade(&problem, &verdicts, skipping, &order, asks_first), &serial);
            }
        }
        prop_assert!(after_failure || serial.complete);
        if let Some(score) = serial.score {
            prop_assert!((score - defined_score(&problem, &verdicts)).abs() < 0.006);
        }
    }
}
