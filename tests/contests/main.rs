//! Kattis packages, testlib checkers, harnesses and interactive problems, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod as_kept;
mod harnesses;
mod importing;
mod interactive;
mod labels;
mod legacy_trees;
mod package;
mod passes;
mod programs;
mod refusals;
mod scoring;
mod testlib;
