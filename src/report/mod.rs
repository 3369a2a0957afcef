//! Renders results. It sees only the model.

pub mod annotations;
pub mod bench;
mod cases;
mod chart;
pub mod comparison;
pub mod csv;
pub mod describe;
mod failure;
pub mod gradescope;
mod grid;
pub mod held;
pub mod history;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
mod plain;
pub mod plain_feedback;
pub mod quality;
pub mod similarity;
mod style;
mod table;
mod view;

pub use cases::{case_rows, unjudged_case};
pub use failure::{case_failure, failures, submission_failure};
pub use plain_feedback::evidence_as_text;
pub use style::{BAD, BOLD, DIM, GOOD, WARN, block, safe_line, verdict_style};
pub use table::{TerminalTable, rows, summary, verdict_counts};
pub use view::{CaseView, StudentView, View};
