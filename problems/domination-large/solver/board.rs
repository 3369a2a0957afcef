//! Plain greedy, which also completes a placement that the search has begun.

/// A row and a column, counted from 0.
pub type Square = (usize, usize);

/// The row, the column and the two diagonals of a square, numbered so that no two lines are equal.
fn lines(n: usize, (row, col): Square) -> [usize; 4] {
    [row, n + col, 2 * n + row + col, 5 * n + row - col]
}

fn squares(n: usize) -> impl Iterator<Item = Square> {
    (0..n * n).map(move |i| (i / n, i % n))
}

fn open_squares(n: usize, queens: &[Square]) -> Vec<Square> {
    let mut is_held = vec![false; 6 * n];
    queens.iter().flat_map(|&queen| lines(n, queen)).for_each(|line| is_held[line] = true);
    squares(n).filter(|&square| lines(n, square).iter().all(|&line| !is_held[line])).collect()
}

/// Adds each queen where she controls the most squares that no queen controls yet.
pub fn complete(n: usize, mut queens: Vec<Square>) -> Vec<Square> {
    loop {
        let open = open_squares(n, &queens);
        let mut open_on = vec![0; 6 * n];
        open.iter().flat_map(|&square| lines(n, square)).for_each(|line| open_on[line] += 1);
        let gain = |&queen: &Square| {
            let on_lines: usize = lines(n, queen).iter().map(|&line| open_on[line]).sum();
            // Her own square is on all four lines.
            on_lines - 3 * usize::from(open.binary_search(&queen).is_ok())
        };
        match squares(n).max_by_key(gain) {
            Some(queen) if !open.is_empty() => queens.push(queen),
            _ => return queens,
        }
    }
}
