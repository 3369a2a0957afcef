//! Stage 1: reads the teacher's sheets, which say who the students are and what was decided.

pub mod adjust;
pub mod column;
mod groups;
pub mod index;
#[cfg(test)]
mod index_tests;
mod name_parts;
pub mod read;
mod records;
pub mod sections;
pub mod sender;
pub mod sheet;
mod site_headings;
pub mod teams;
pub mod worksheet_times;
