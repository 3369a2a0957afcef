//! The rules: when a placement is valid, and what it earns.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::board::{Board, Square};
use super::numbers::Numbers;
use super::outcome::{Outcome, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Plain,
    /// No queen may attack another.
    Independent,
    /// One minimum independent placement from each symmetry class.
    Classes,
    /// The input gives some queens, and the output only those added.
    Completion,
    /// There is no answer. The grader compares the number of queens with the best known.
    Objective,
}

/// All that is taken from the input and the answer.
struct Case {
    mode: Mode,
    size: usize,
    given: Vec<Square>,
    classes: usize,
    optimum: usize,
}

pub fn judge(mode: Mode, input: &[u8], answer: &[u8], output: &[u8]) -> Outcome {
    let case = match Case::read(mode, input, answer) {
        Ok(case) => case,
        Err(reason) => return Outcome::judge_error(reason),
    };
    if output.trim_ascii().is_empty() {
        return Outcome::wrong("there is no output".into());
    }
    let outcome = match mode {
        Mode::Classes => case.judge_classes(Numbers::new(output)),
        _ => case.judge_placement(Numbers::new(output)),
    };
    outcome.unwrap_or_else(|rejection| rejection)
}

impl Case {
    fn read(mode: Mode, input: &[u8], answer: &[u8]) -> Result<Case, String> {
        let (mut input, mut answer) = (Numbers::new(input), Numbers::new(answer));
        let size = input.number("the input's n")?;
        let given = match mode {
            Mode::Completion => input.number("the input's m").and_then(|m| input.queens(m))?,
            _ => Vec::new(),
        };
        let classes = match mode {
            Mode::Classes => answer.number("the answer's c")?,
            _ => 1,
        };
        let optimum = if mode == Mode::Objective { 0 } else { answer.number("the answer's k")? };
        Ok(Case { mode, size, given, classes, optimum })
    }

    /// Reads `k` queens, and returns their board if they are a valid placement.
    fn read_valid(&self, output: &mut Numbers, k: usize) -> Result<Board, Outcome> {
        let size = self.size;
        if k > size * size {
            return Err(Outcome::wrong(format!("{k} queens do not fit on a {size}x{size} board")));
        }
        let placed = output.queens(k).map_err(Outcome::wrong)?;
        let board = Board { size, given: self.given.clone(), placed };
        match self.fault(&board) {
            Some(fault) => Err(Outcome::wrong(fault).showing(&board)),
            None => Ok(board),
        }
    }

    fn fault(&self, board: &Board) -> Option<String> {
        if let Some(queen) = board.placed.iter().find(|&&queen| !board.contains(queen)) {
            let n = board.size;
            return Some(format!(
                "queen {queen} is off the board: rows and columns run from 1 to {n}"
            ));
        }
        if let Some((queen, _)) = board.find_pair(|a, b| a == b) {
            return Some(format!("queen {queen} is given twice"));
        }
        if let Some(queen) = board.placed.iter().find(|queen| board.given.contains(queen)) {
            return Some(format!("a queen already stands on {queen}"));
        }
        let independent = matches!(self.mode, Mode::Independent | Mode::Classes);
        if let Some((a, b)) = board.find_pair(Square::controls).filter(|_| independent) {
            return Some(format!("queens {a} and {b} attack each other"));
        }
        let square = board.squares().find(|&square| !board.is_controlled(square))?;
        Some(format!("no queen controls square {square}"))
    }

    fn judge_placement(&self, mut output: Numbers) -> Result<Outcome, Outcome> {
        let k = output.number("the number of queens").map_err(Outcome::wrong)?;
        let board = self.read_valid(&mut output, k)?;
        output.end().map_err(|reason| Outcome::wrong(reason).showing(&board))?;
        if self.mode == Mode::Objective {
            let valid = Outcome::new(Verdict::Accepted, format!("valid, with {k} queens"));
            return Ok(Outcome { objective: Some(k), ..valid });
        }

        let optimum = self.optimum;
        Ok(match k.cmp(&optimum) {
            Ordering::Less => self.beaten_by(&board),
            Ordering::Equal => {
                Outcome::new(Verdict::Accepted, "valid, with the fewest queens".into())
                    .showing(&board)
            }
            Ordering::Greater => {
                let reason = format!("valid, but with {k} queens where {optimum} would do");
                Outcome::new(Verdict::Partial(optimum as f64 / k as f64), reason).showing(&board)
            }
        })
    }

    fn judge_classes(&self, mut output: Numbers) -> Result<Outcome, Outcome> {
        let c = output.number("the number of classes").map_err(Outcome::wrong)?;
        let k = output.number("the number of queens").map_err(Outcome::wrong)?;
        let (classes, optimum) = (self.classes, self.optimum);

        let mut seen = BTreeMap::new();
        for i in 1..=c {
            let board = self.read_valid(&mut output, k).map_err(|mut outcome| {
                outcome.reason = format!("placement {i}: {}", outcome.reason);
                outcome
            })?;
            if k < optimum {
                return Err(self.beaten_by(&board));
            }
            if k > optimum {
                let reason =
                    format!("placement {i} is not minimal: {k} queens where {optimum} would do");
                return Err(Outcome::wrong(reason).showing(&board));
            }
            if let Some(first) = seen.insert(board.symmetry_class(), i) {
                let reason = format!("placements {first} and {i} are of the same class");
                return Err(Outcome::wrong(reason).showing(&board));
            }
        }
        output.end().map_err(Outcome::wrong)?;

        Ok(match c.cmp(&classes) {
            Ordering::Less => {
                Outcome::wrong(format!("a class is missing: {c} listed, of {classes}"))
            }
            Ordering::Equal => Outcome::new(Verdict::Accepted, "every class is listed once".into()),
            Ordering::Greater => Outcome::judge_error(format!(
                "the answer is wrong: it has {classes} classes, and the output {c} valid ones"
            )),
        })
    }

    fn beaten_by(&self, board: &Board) -> Outcome {
        let (optimum, k) = (self.optimum, board.placed.len());
        let reason =
            format!("the answer is wrong: it needs {optimum} queens, and the output only {k}");
        Outcome::judge_error(reason).showing(board)
    }
}
