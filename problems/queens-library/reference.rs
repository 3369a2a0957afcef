pub type Square = (usize, usize);

#[derive(Debug, PartialEq)]
pub enum Error {
    OffBoard,
    Taken,
}

pub struct Board {
    size: usize,
    queens: Vec<Square>,
}

impl Board {
    pub fn new(size: usize) -> Board {
        assert!(size > 0, "empty board");
        Board { size, queens: Vec::new() }
    }

    pub fn place(&mut self, square: Square) -> Result<(), Error> {
        if square.0 >= self.size || square.1 >= self.size {
            return Err(Error::OffBoard);
        }
        if self.queens.contains(&square) {
            return Err(Error::Taken);
        }
        self.queens.push(square);
        Ok(())
    }

    pub fn is_attacked(&self, (row, column): Square) -> bool {
        self.queens.iter().any(|queen| {
            let (rows, columns) = (queen.0.abs_diff(row), queen.1.abs_diff(column));
            rows == 0 || columns == 0 || rows == columns
        })
    }

    pub fn unattacked(&self) -> Vec<Square> {
        let all = (0..self.size).flat_map(|row| (0..self.size).map(move |column| (row, column)));
        all.filter(|square| !self.is_attacked(*square)).collect()
    }
}
