//! Every bundled program that is meant to work, as a module, so that tests and lints reach it.

#![allow(dead_code, reason = "each program's `main` is unused here")]

#[path = "../../problems/domination-completion/exact.rs"]
pub mod completion_reference;
#[path = "../../problems/hidden-queen/interact.rs"]
pub mod interactor;
#[path = "../../problems/domination-large/solver/main.rs"]
pub mod large_solver;
#[path = "../../problems/domination/verify/main.rs"]
pub mod verifier;

#[path = "../../problems/domination/validate.rs"]
pub mod validate_domination;
#[path = "../../problems/domination-classes/validate.rs"]
pub mod validate_domination_classes;
#[path = "../../problems/domination-completion/validate.rs"]
pub mod validate_domination_completion;
#[path = "../../problems/domination-large/validate.rs"]
pub mod validate_domination_large;
#[path = "../../problems/hidden-queen/validate.rs"]
pub mod validate_hidden_queen;
#[path = "../../problems/independent-domination/validate.rs"]
pub mod validate_independent_domination;
#[path = "../../problems/n-queens/validate.rs"]
pub mod validate_n_queens;
#[path = "../../problems/n-queens-large/validate.rs"]
pub mod validate_n_queens_large;

#[path = "../../problems/domination-completion/generate.rs"]
pub mod generate_domination_completion;
#[path = "../../problems/hidden-queen/generate.rs"]
pub mod generate_hidden_queen;
#[path = "../../problems/n-queens/generate.rs"]
pub mod generate_n_queens;
#[path = "../../problems/n-queens-large/generate.rs"]
pub mod generate_n_queens_large;

#[path = "../../submissions/hidden-queen/bisect.rs"]
pub mod bisect;
#[path = "../../submissions/n-queens/bitmask.rs"]
pub mod bitmask;
#[path = "../../submissions/n-queens/board_scan.rs"]
pub mod board_scan;
#[path = "../../submissions/n-queens/column_slope.rs"]
pub mod column_slope;
#[path = "../../submissions/domination-classes/enumerate.rs"]
pub mod enumerate;
#[path = "../../submissions/independent-domination/exact.rs"]
pub mod exact;
#[path = "../../submissions/n-queens-large/fast.rs"]
pub mod fast;
#[path = "../../submissions/domination-completion/first_open.rs"]
pub mod first_open;
#[path = "../../submissions/domination/greedy.rs"]
pub mod greedy;
#[path = "../../submissions/domination/last_knight.rs"]
pub mod last_knight;
#[path = "../../submissions/independent-domination/lattice.rs"]
pub mod lattice;
#[path = "../../submissions/domination/local_search.rs"]
pub mod local_search;
#[path = "../../submissions/independent-domination/paper.rs"]
pub mod paper;
#[path = "../../submissions/domination-completion/subsets.rs"]
pub mod subsets;
