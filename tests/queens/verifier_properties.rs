//! The verifier against the oracle, on random placements and on damaged valid ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::optima::MIN_QUEENS;
use crate::oracle::{self, Square};
use crate::programs::verifier::outcome::Verdict;
use crate::programs::verifier::rules::{Mode, judge};
use crate::programs::{enumerate, first_open, verifier};
use crate::specs::{self, output};

/// Checks the plain and the independent form, which have the same optimum on these boards.
fn assert_agreement(n: usize, queens: &[Square]) {
    let (optimum, k) = (MIN_QUEENS[n / 2], queens.len());
    let [input, answer] = [n, optimum].map(|number| number.to_string());
    for mode in [Mode::Plain, Mode::Independent] {
        let expected = match oracle::is_valid(n, queens, mode == Mode::Independent) {
            false => Verdict::Wrong,
            true if k == optimum => Verdict::Accepted,
            true => Verdict::Partial(optimum as f64 / k as f64),
        };
        let outcome = judge(mode, input.as_bytes(), answer.as_bytes(), output(queens).as_bytes());
        assert_eq!(outcome.verdict, expected, "{mode:?}: {}", outcome.reason);
    }
}

fn random_placement() -> impl Strategy<Value = (usize, Vec<Square>)> {
    select(vec![1, 3, 5, 7, 9]).prop_flat_map(|n| (Just(n), vec((0..n, 0..n), 0..2 * n)))
}

/// An image of a bundled optimal answer, or a few random queens completed wastefully.
fn valid_placement() -> impl Strategy<Value = (usize, Vec<Square>)> {
    let mut optimal = Vec::new();
    for case in specs::cases("domination") {
        let (n, queens) =
            (specs::numbers(&case.input)[0], specs::squares(&case.answer.unwrap(), 1));
        optimal.extend(oracle::orbit(n, &queens).into_iter().map(|image| (n, image)));
    }
    let wasteful = random_placement().prop_map(|(n, mut queens)| {
        queens.truncate(2);
        queens.dedup();
        queens.extend(first_open::solve(n, &queens));
        (n, queens)
    });
    prop_oneof![select(optimal), wasteful]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn on_random_placements((n, queens) in random_placement()) {
        assert_agreement(n, &queens);
    }

    #[test]
    fn on_valid_placements((n, queens) in valid_placement()) {
        prop_assert!(oracle::is_valid(n, &queens, false));
        assert_agreement(n, &queens);
    }

    #[test]
    fn with_one_queen_moved((n, mut queens) in valid_placement(), [which, row, col]: [Index; 3]) {
        // One past the edge, so that she sometimes leaves the board.
        *which.get_mut(&mut queens) = (row.index(n + 1), col.index(n + 1));
        assert_agreement(n, &queens);
    }

    #[test]
    fn with_one_queen_dropped((n, mut queens) in valid_placement(), which: Index) {
        queens.remove(which.index(queens.len()));
        assert_agreement(n, &queens);
    }

    #[test]
    fn with_one_queen_doubled((n, mut queens) in valid_placement(), which: Index) {
        queens.push(*which.get(&queens));
        assert_agreement(n, &queens);
    }

    #[test]
    fn on_completions((n, queens) in random_placement(), split: Index) {
        let (given, added) = queens.split_at(split.index(queens.len() + 1));
        let given = Vec::from_iter(std::collections::BTreeSet::from_iter(given.iter().copied()));
        let (input, added_text) = (format!("{n} {}", output(&given)), output(added));
        // With the output as its own answer, only validity is at stake.
        let answer = added_text.as_bytes();
        let outcome = judge(Mode::Completion, input.as_bytes(), answer, answer);
        let valid = oracle::is_valid(n, &[&given, added].concat(), false);
        prop_assert_eq!(outcome.verdict, if valid { Verdict::Accepted } else { Verdict::Wrong });
    }

    #[test]
    fn any_bytes_get_one_printable_line(
        mode in select(vec![Mode::Plain, Mode::Independent, Mode::Classes, Mode::Completion]),
        bytes in vec(prop_oneof![1 => any::<u8>(), 4 => select(&b"012345 \n-"[..])], 0..40),
    ) {
        let outcome = judge(mode, b"25 0", b"13 13", &bytes);
        prop_assert_eq!(outcome.verdict, Verdict::Wrong);
        prop_assert!(!outcome.reason.contains(char::is_control));
    }
}

#[test]
fn two_placements_are_of_one_class_exactly_when_they_share_an_orbit() {
    let class_of = |queens: &Vec<Square>| {
        let square = |&(row, col): &Square| verifier::board::Square { row: row + 1, col: col + 1 };
        let placed = queens.iter().map(square).collect();
        verifier::board::Board { size: 9, given: Vec::new(), placed }.symmetry_class()
    };
    let mut seen = Vec::new();
    for queens in enumerate::classes(9) {
        let class = class_of(&queens);
        assert!(oracle::orbit(9, &queens).iter().all(|image| class_of(image) == class));
        assert!(!seen.contains(&class));
        seen.push(class);
    }
    assert_eq!(seen.len(), 16);
}
