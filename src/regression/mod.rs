//! Finds what became wrong or slower: between two saved runs, or by timing two revisions.

mod bench;
mod compare;
mod git;
mod statistics;
mod timing;

pub use bench::{Baseline, Bench};
pub use compare::compare;
pub use git::Revision;
pub use statistics::MIN_PAIRS;
pub use timing::Round;
