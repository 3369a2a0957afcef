pub type Square = (usize, usize);

#[derive(Debug, PartialEq)]
pub enum Error {
    OffBoard,
    Taken,
}

pub struct Board {}

impl Board {
    pub fn new(size: usize) -> Board {
        todo!("make a board of {size} by {size} squares")
    }

    pub fn place(&mut self, square: Square) -> Result<(), Error> {
        todo!("put a queen on {square:?}")
    }

    pub fn is_attacked(&self, square: Square) -> bool {
        todo!("say whether a queen attacks {square:?}")
    }

    pub fn unattacked(&self) -> Vec<Square> {
        todo!("list the squares that no queen attacks")
    }
}
