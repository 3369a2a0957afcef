//! Grades a class: from a course site's download to marks and feedback.
//!
//! `intake` turns an upload into submissions, `Checkpoint` grades those that it has no result for,
//! and `publish` writes what the teacher and the students get.

mod adjust;
pub mod autograder;
mod checkpoint;
mod gradebook;
mod history;
mod intake;
mod layout;
mod matching;
mod names;
mod programs;
mod publish;
mod roster;
mod roster_index;
mod sheet;
mod student_files;
pub mod summary;
mod upload;

pub use adjust::Decisions;
pub use checkpoint::Checkpoint;
pub use gradebook::choose_column;
pub use intake::{Intake, Request};
pub use publish::{SHEETS, publish, remove_shards, save_shard};
pub use roster::Roster;
