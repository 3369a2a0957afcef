use queens::{Board, Error};

#[test]
fn a_queen_attacks_its_row_and_column() {
    let mut board = Board::new(4);
    board.place((1, 2)).unwrap();
    assert!(board.is_attacked((1, 0)) && board.is_attacked((3, 2)));
    assert!(!board.is_attacked((0, 0)));
}

#[test]
fn a_square_holds_one_queen() {
    let mut board = Board::new(4);
    assert_eq!(board.place((0, 0)), Ok(()));
    assert_eq!(board.place((0, 0)), Err(Error::Taken));
}

#[test]
fn a_queen_in_a_corner_leaves_two_squares() {
    let mut board = Board::new(3);
    board.place((0, 0)).unwrap();
    assert_eq!(board.unattacked(), [(1, 2), (2, 1)]);
}
