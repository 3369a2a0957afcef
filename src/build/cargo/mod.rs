//! Cargo projects. Cargo itself says what they hold, and which rustc commands would build them.
//!
//! It runs in the sandbox, on a copy whose outside crates are empty stand-ins. It compiles nothing:
//! gavel builds each crate with the course's own command.

mod copy;
mod layout;
mod metadata;
mod plan;
mod steps;

pub use layout::{MANIFEST, is_manifest, restored_layout};
pub use metadata::Package;
pub use steps::{Goal, LIBRARY_ALIAS, Target};
