//! Stage 3: gives each file to a student, and finds each student's program for each problem.

mod arrival;
mod attempts;
mod counting;
mod feedback_names;
pub mod intake;
mod open;
mod owners;
mod possible_owners;
mod problems;
pub mod received;
pub mod request;
mod stage;
mod unmatched;
