//! Finds a failing input, shrinks it and explains the failure.

mod explain;
mod hints;
mod panic;
mod reduce;
mod sanitizer;
mod search;
mod shrink;
mod target;

pub use explain::{explain_report, explain_sample};
pub use reduce::ShrinkEnd;
pub use search::{FoundFailure, Search};
pub use target::{Failure, StressTarget};

use std::io::Read;

use crate::model::MIB;

/// A larger input is not shrunk, and a larger output gets no hints.
const MAX_TEXT_BYTES: u64 = 16 * MIB;

/// `None` if it is too large, or not UTF-8.
fn as_text(content: impl Read) -> Option<String> {
    let text = std::io::read_to_string(content.take(MAX_TEXT_BYTES + 1)).ok()?;
    (text.len() as u64 <= MAX_TEXT_BYTES).then_some(text)
}
