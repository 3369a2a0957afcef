//! Compares an output with an answer as both stream past, in constant memory.

mod compare;
mod cursor;
mod diff;
mod normalise;
#[cfg(test)]
mod tests;

pub use compare::{Mismatch, MismatchKind, compare};
pub use diff::diff;
pub use normalise::{saved_text, without_bom, without_crlf};
