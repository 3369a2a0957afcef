//! Recomputes the published optima, and holds the domination solvers to them.

use crate::oracle::{self, Square};
use crate::programs::generate_domination_completion::generate;
use crate::programs::{
    completion_reference, enumerate, exact, first_open, greedy, last_knight, lattice, local_search,
    paper, subsets,
};
use crate::specs;

// From the OEIS, for n = 1, 3, 5, …, so the entry for n is at n / 2.
/// A075458
pub const MIN_QUEENS: [usize; 9] = [1, 1, 3, 4, 5, 5, 7, 9, 9];
/// A002564
const PLACEMENTS: [usize; 6] = [1, 1, 186, 86, 114, 2];
/// A075324
pub const MIN_INDEPENDENT_QUEENS: [usize; 13] = [1, 1, 3, 4, 5, 5, 7, 9, 9, 11, 11, 13, 13];
/// A002568
const INDEPENDENT_PLACEMENTS: [usize; 7] = [1, 1, 16, 8, 92, 2, 24];
/// A002567
pub const CLASSES: [usize; 7] = [1, 1, 2, 1, 16, 1, 4];

fn odd_up_to(largest: usize) -> impl Iterator<Item = usize> {
    (1..=largest).step_by(2)
}

fn assert_optimal(solve: fn(usize) -> Vec<Square>, largest: usize, independent: bool) {
    let fewest: &[usize] = if independent { &MIN_INDEPENDENT_QUEENS } else { &MIN_QUEENS };
    for n in odd_up_to(largest) {
        let queens = solve(n);
        assert!(oracle::is_valid(n, &queens, independent), "n = {n}");
        assert_eq!(queens.len(), fewest[n / 2], "n = {n}");
    }
}

#[test]
fn a_census_gives_the_optimum_and_its_placements() {
    for n in odd_up_to(11) {
        let i = n / 2;
        assert_eq!(oracle::census(n, false), (MIN_QUEENS[i], PLACEMENTS[i]));
        assert_eq!(oracle::census(n, true), (MIN_INDEPENDENT_QUEENS[i], INDEPENDENT_PLACEMENTS[i]));
    }
}

#[test]
fn the_enumerator_finds_every_class_and_so_every_placement() {
    for n in odd_up_to(13) {
        let classes = enumerate::classes(n);
        assert_eq!(classes.len(), CLASSES[n / 2]);
        let mut placements = std::collections::BTreeSet::new();
        for queens in &classes {
            assert!(oracle::is_valid(n, queens, true));
            assert_eq!(queens.len(), MIN_INDEPENDENT_QUEENS[n / 2]);
            placements.extend(oracle::orbit(n, queens));
        }
        assert_eq!(placements.len(), INDEPENDENT_PLACEMENTS[n / 2]);
    }
}

#[test]
fn the_exact_search_is_optimal() {
    assert_optimal(exact::solve, 11, true);
}

#[test]
fn the_lattice_search_is_optimal_on_every_board() {
    assert_optimal(lattice::solve, 25, true);
}

#[test]
fn the_local_search_is_optimal_on_every_board() {
    assert_optimal(local_search::solve, 17, false);
}

#[test]
fn the_completion_reference_is_optimal_on_an_empty_board() {
    assert_optimal(|n| completion_reference::solve(n, &[]), 11, false);
}

#[test]
fn the_heuristics_give_valid_placements() {
    for n in odd_up_to(15) {
        assert!(oracle::is_valid(n, &greedy::solve(n), false), "n = {n}");
        assert!(oracle::is_valid(n, &last_knight::solve(n), true), "n = {n}");
        assert!(oracle::is_valid(n, &paper::solve(n), true), "n = {n}");
    }
}

#[test]
fn the_completion_reference_agrees_with_brute_force() {
    for size in (1..=85).step_by(2) {
        let input = generate(size, size);
        let (n, given) = (specs::numbers(&input)[0], specs::squares(&input, 2));
        let solvers = [completion_reference::solve, subsets::solve, first_open::solve];
        let [reference, brute_force, heuristic] = solvers.map(|solve| {
            let added = solve(n, &given);
            assert!(oracle::is_valid(n, &[&given[..], &added].concat(), false), "{input}");
            added.len()
        });
        assert_eq!(reference, brute_force, "{input}");
        assert!(reference <= heuristic, "{input}");
    }
}
