//! The best known placements on large boards, and the solver for them.

use crate::programs::large_solver::{anneal, board};
use crate::programs::verifier::rules::{Mode, judge};
use crate::{oracle, specs};

fn objective(input: &str, output: &str) -> Option<usize> {
    judge(Mode::Objective, input.as_bytes(), b"", output.as_bytes()).objective
}

#[test]
fn every_best_value_has_a_placement() {
    let read = |name: &str| {
        std::fs::read_to_string(specs::root().join("problems/domination-large").join(name))
    };
    let best: toml::Table = read("best.toml").unwrap().parse().unwrap();
    let cases = specs::cases("domination-large");
    assert_eq!(best.len(), cases.len());
    for case in cases {
        let (n, output) =
            (specs::numbers(&case.input)[0], read(&format!("best/{}.out", case.name)).unwrap());
        let (value, queens) =
            (best[&case.name].as_integer().unwrap() as usize, specs::squares(&output, 1));
        assert_eq!(objective(&case.input, &output), Some(value), "n = {n}");
        assert!(oracle::is_valid(n, &queens, false) && value >= n.div_ceil(2), "n = {n}");
        assert_eq!(objective(&case.input, &specs::output(&queens[..n / 2])), None, "n = {n}");
    }
}

#[test]
fn the_search_follows_its_seed_and_beats_greedy() {
    let solve = |seed: u64| board::complete(41, anneal::search(41, seed, 2.0, 20_000));
    assert!(solve(1) == solve(1) && solve(1) != solve(2));
    let greedy = board::complete(41, Vec::new());
    assert!(oracle::is_valid(41, &solve(1), false) && oracle::is_valid(41, &greedy, false));
    assert!(solve(1).len() < greedy.len());
}
