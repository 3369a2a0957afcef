//! Grades a class: from a course site's download to marks and feedback.
//!
//! The stages are `roster`, `upload`, `matching`, `checkpoint` (grading) and `publish`.

pub mod autograder;
mod checkpoint;
mod dates;
#[cfg(test)]
mod fuzz_tests;
mod matching;
mod names;
#[cfg(test)]
mod names_tests;
mod publish;
mod reference;
mod roster;
mod similarity;
mod upload;

pub use checkpoint::Checkpoint;
pub use matching::intake::Intake;
pub use matching::received::find_program;
pub use matching::request::Request;
pub use publish::summary;
pub use publish::write::{SHEETS, publish, remove_shards, save_shard};
pub use reference::reference_failures;
pub use roster::adjust::Decisions;
pub use roster::column::choose_column;
pub use roster::read::Roster;
pub use roster::sections::Section;
pub use roster::teams::Teams;
