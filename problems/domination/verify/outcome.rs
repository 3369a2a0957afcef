//! What the verifier decides, and why.

use super::board::Board;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    /// With the share of the case's marks that is earned.
    Partial(f64),
    Wrong,
    /// The problem's own files are at fault, not the student.
    JudgeError,
}

#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    /// One line.
    pub reason: String,
    /// The placement to draw beside it.
    pub board: Option<Board>,
    /// The number of queens, if the grader is to score it.
    pub objective: Option<usize>,
}

impl Outcome {
    pub fn new(verdict: Verdict, reason: String) -> Outcome {
        Outcome { verdict, reason, board: None, objective: None }
    }

    pub fn wrong(reason: String) -> Outcome {
        Outcome::new(Verdict::Wrong, reason)
    }

    pub fn judge_error(reason: String) -> Outcome {
        Outcome::new(Verdict::JudgeError, reason)
    }

    pub fn showing(mut self, board: &Board) -> Outcome {
        self.board = Some(board.clone());
        self
    }
}
