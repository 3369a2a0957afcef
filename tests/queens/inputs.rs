//! The validators, the generators, and the bundled inputs against them.

use std::collections::BTreeSet;

use crate::programs::*;
use crate::specs;

type Validator = fn(&str) -> Result<(), String>;
type Generator = fn(u64, u64) -> String;

const VALIDATORS: [(&str, Validator); 8] = [
    ("n-queens", validate_n_queens::validate),
    ("n-queens-large", validate_n_queens_large::validate),
    ("domination", validate_domination::validate),
    ("independent-domination", validate_independent_domination::validate),
    ("domination-classes", validate_domination_classes::validate),
    ("domination-completion", validate_domination_completion::validate),
    ("domination-large", validate_domination_large::validate),
    ("hidden-queen", validate_hidden_queen::validate),
];

const GENERATORS: [(&str, Generator); 4] = [
    ("n-queens", generate_n_queens::generate),
    ("n-queens-large", generate_n_queens_large::generate),
    ("domination-completion", generate_domination_completion::generate),
    ("hidden-queen", generate_hidden_queen::generate),
];

fn validate(id: &str, input: &str) -> Result<(), String> {
    let (_, validator) = VALIDATORS.iter().find(|(name, _)| *name == id).unwrap();
    validator(input)
}

#[test]
fn bundled_inputs_are_valid_and_all_different() {
    for (id, validate) in VALIDATORS {
        let mut seen = BTreeSet::new();
        for case in specs::cases(id) {
            assert_eq!(validate(&case.input), Ok(()), "{id}: {}", case.name);
            assert!(seen.insert(case.input), "{id}: {} is doubled", case.name);
        }
    }
}

#[test]
fn validators_are_strict_about_layout() {
    for (id, validate) in VALIDATORS {
        let good = &specs::cases(id)[0].input;
        let prefixed = [" ", "\n", "0", "+", "-"].map(|prefix| format!("{prefix}{good}"));
        let extended = ["\n", "1\n"].map(|suffix| format!("{good}{suffix}"));
        let line_ends = ["\r\n", " \n"].map(|end| good.replace('\n', end));
        let others = [String::new(), "\n".into(), "queen\n".into(), good.trim_end().into()];
        for bad in [&prefixed[..], &extended, &line_ends, &others].concat() {
            assert!(validate(&bad).is_err(), "{id} accepts {bad:?}");
        }
    }
}

#[test]
fn validators_hold_the_statements_limits() {
    let boards = |count| "1\n".repeat(count) + "0\n";
    for (id, inside, outside) in [
        ("n-queens", "10\n0\n", "11\n0\n"),
        ("n-queens", "1\n0\n", "0\n"),
        ("n-queens", "1\n1\n0\n", "1\n0\n1\n0\n"),
        ("n-queens", &boards(20), &boards(21)),
        ("n-queens-large", "14\n0\n", "15\n0\n"),
        ("n-queens-large", &boards(1000), &boards(1001)),
        ("domination", "17\n", "19\n"),
        ("domination", "5\n", "4\n"),
        ("independent-domination", "25\n", "27\n"),
        ("domination-large", "65\n", "67\n"),
        ("domination-large", "27\n", "25\n"),
        ("domination-classes", "13\n", "15\n"),
        ("domination-completion", "11 0\n", "13 0\n"),
        ("domination-completion", "5 0\n", "4 0\n"),
        ("domination-completion", "5 1\n5 5\n", "5 1\n5 6\n"),
        ("domination-completion", "5 2\n1 1\n1 2\n", "5 2\n1 1\n1 1\n"),
        ("domination-completion", "5 1\n1 1\n", "5 2\n1 1\n"),
        ("domination-completion", "3 1\n1 2\n", "3 1\n2 2\n"),
        ("hidden-queen", "1000 1 1\n", "1001 1 1\n"),
        ("hidden-queen", "8 8 8\n", "8 8 9\n"),
    ] {
        assert_eq!(validate(id, inside), Ok(()), "{id}: {inside:?}");
        assert!(validate(id, outside).is_err(), "{id} accepts {outside:?}");
    }
}

#[test]
fn generators_are_valid_and_repeatable_at_every_size() {
    for (id, generate) in GENERATORS {
        for size in 1..=100 {
            for seed in [0, 1, size * 7919, u64::MAX] {
                let input = generate(seed, size);
                assert_eq!(validate(id, &input), Ok(()), "{id}: {seed} {size}");
                assert_eq!(input, generate(seed, size));
            }
        }
    }
}

#[test]
fn generators_vary_with_the_seed() {
    for (id, generate) in GENERATORS {
        let inputs: BTreeSet<String> = (0..50).map(|seed| generate(seed, 100)).collect();
        assert!(inputs.len() >= 45, "{id}: only {} of 50", inputs.len());
    }
}
