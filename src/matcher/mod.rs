//! Compares an output with an answer as both stream past, in constant memory. Only JSON is
//! read whole.

mod compare;
mod cursor;
mod diff;
mod json;
mod normalise;
#[cfg(test)]
mod tests;

pub use compare::{Mismatch, MismatchKind, compare};
pub use diff::diff;
pub use json::{JsonMismatch, compare_json};
pub use normalise::{saved_text, without_bom, without_crlf};
