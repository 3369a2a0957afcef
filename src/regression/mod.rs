//! Finds what became wrong, worse or slower: between saved runs, or by running two revisions.

mod bench;
mod checkout;
mod compare;
mod git;
mod history;
mod mean_interval;
mod old_course;
mod old_versions;
mod quality;
mod ranking;
mod statistics;
mod timing;
mod trend;

pub use bench::{Baseline, Bench};
pub use compare::compare;
pub use git::{Revision, current_commit};
pub use history::history;
pub use statistics::MIN_PAIRS;
pub use timing::Round;
