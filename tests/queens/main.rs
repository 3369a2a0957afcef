//! Tests of the bundled problems and submissions themselves. They call the programs as modules,
//! and need no grader.

mod oracle;
mod programs;
mod specs;

mod answers;
mod hidden_queen;
mod inputs;
mod large;
mod n_queens;
mod optima;
mod paper;
mod verifier_properties;
mod verifier_protocol;
mod verifier_rules;
