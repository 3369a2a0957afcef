use queens::{Board, Error, Square};

fn board_with(size: usize, queens: &[Square]) -> Board {
    let mut board = Board::new(size);
    queens.iter().for_each(|square| board.place(*square).unwrap());
    board
}

#[test]
#[should_panic(expected = "empty board")]
fn a_board_has_at_least_one_square() {
    Board::new(0);
}

#[test]
fn a_queen_must_be_on_the_board() {
    assert_eq!(Board::new(3).place((3, 0)), Err(Error::OffBoard));
    assert_eq!(Board::new(3).place((0, 3)), Err(Error::OffBoard));
}

#[test]
fn a_queen_attacks_both_diagonals() {
    let board = board_with(5, &[(2, 2)]);
    assert_eq!([(0, 0), (4, 4), (0, 4), (4, 0)].map(|square| board.is_attacked(square)), [true; 4]);
}

#[test]
fn a_queen_attacks_its_own_square() {
    assert!(board_with(1, &[(0, 0)]).is_attacked((0, 0)));
}

#[test]
fn an_empty_board_is_listed_row_by_row() {
    assert_eq!(Board::new(2).unattacked(), [(0, 0), (0, 1), (1, 0), (1, 1)]);
}

#[test]
fn five_queens_dominate_a_chessboard() {
    assert_eq!(board_with(8, &[(0, 0), (2, 2), (3, 3), (4, 4), (6, 6)]).unattacked(), []);
}
