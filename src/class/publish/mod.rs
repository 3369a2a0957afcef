//! Stage 5: writes the marks, the gradebook, the pages and the summary.

mod comment;
mod feedback;
mod history;
mod sheets;
mod similarity;
pub mod summary;
mod warnings;
pub mod write;
