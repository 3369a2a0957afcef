//! Keeps the attacked lines, so that a question about a square takes constant time.

use std::collections::HashSet;

pub type Square = (usize, usize);

#[derive(Debug, PartialEq)]
pub enum Error {
    OffBoard,
    Taken,
}

pub struct Board {
    size: usize,
    queens: HashSet<Square>,
    attacked: [HashSet<usize>; 4],
}

impl Board {
    pub fn new(size: usize) -> Board {
        assert!(size > 0, "empty board");
        Board { size, queens: HashSet::new(), attacked: Default::default() }
    }

    /// The row, the column and the two diagonals through a square.
    fn lines(&self, (row, column): Square) -> [usize; 4] {
        [row, column, row + column, row + self.size - column]
    }

    pub fn place(&mut self, square: Square) -> Result<(), Error> {
        if square.0.max(square.1) >= self.size {
            return Err(Error::OffBoard);
        }
        let lines = self.lines(square);
        for (attacked, line) in self.attacked.iter_mut().zip(lines) {
            attacked.insert(line);
        }
        self.queens.insert(square).then_some(()).ok_or(Error::Taken)
    }

    pub fn is_attacked(&self, square: Square) -> bool {
        self.attacked.iter().zip(self.lines(square)).any(|(all, line)| all.contains(&line))
    }

    pub fn unattacked(&self) -> Vec<Square> {
        let all = (0..self.size).flat_map(|row| (0..self.size).map(move |column| (row, column)));
        all.filter(|square| !self.is_attacked(*square)).collect()
    }
}
