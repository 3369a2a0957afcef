//! A Rust submission as a crate, for the cases that are tests or lints.
//!
//! `plan` finds its library and its binaries. The library is built first, without any test, and
//! `test_recipe` and `lint` start from the files that this leaves.

mod diagnostics;
mod inside;
mod lint;
mod listing;
mod own_tests;
mod plan;
mod prune;
mod test_build;
mod test_recipe;

pub use listing::ListedTest;
pub use plan::RustCrate;
pub use test_build::{BuiltTests, NONCE_FILE, RESULT_FILE, TEST_BINARY, TestBuild, TestMode};
