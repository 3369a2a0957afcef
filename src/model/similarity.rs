//! How alike the sources of a class are. This is computed from a report, and is not saved in it.

use std::ops::Range;

use super::class::Student;
use super::{ProblemInfo, SubmissionResult};

/// The comparison of all the work on one problem.
#[derive(Debug)]
pub struct Similarity<'a> {
    pub problem: &'a ProblemInfo,
    /// How many students have sources.
    pub students: usize,
    /// Highest first.
    pub pairs: Vec<Pair<'a>>,
    /// For the pairs that a person should read, in the same order.
    pub evidence: Vec<Evidence<'a>>,
}

/// What one student handed in for one problem.
#[derive(Clone, Copy, Debug)]
pub struct Work<'a> {
    pub student: &'a Student,
    pub result: &'a SubmissionResult,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    pub works: [Work<'a>; 2],
    /// From 0 to 1.
    pub similarity: f64,
}

#[derive(Debug)]
pub struct Evidence<'a> {
    pub pair: Pair<'a>,
    /// The pair's place among the problem's pairs, from 1.
    pub rank: usize,
    /// For each of the two works, in the order of its text. They do not overlap.
    pub passages: [Vec<Passage>; 2],
    /// The rarest first.
    pub wrong_outputs: Vec<WrongOutput<'a>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// An index into the result's `sources`.
    pub file: usize,
    pub bytes: Range<usize>,
    /// The same in both works, from 1. `None` is code that was given, or that most students have.
    pub number: Option<usize>,
}

/// A wrong output that both students of a pair printed, and few others did.
#[derive(Debug)]
pub struct WrongOutput<'a> {
    pub case: &'a str,
    pub text: String,
    /// How many others printed it. A team counts once.
    pub others: usize,
}

impl Pair<'_> {
    pub fn percent(&self) -> u8 {
        (self.similarity * 100.0).round() as u8
    }
}
