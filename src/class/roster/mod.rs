//! Stage 1: reads the teacher's sheets, which say who the students are and what was decided.

pub mod adjust;
pub mod column;
pub mod index;
pub mod read;
pub mod sender;
mod sheet;
