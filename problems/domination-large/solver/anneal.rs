//! Simulated annealing among well-spaced placements.
//!
//! With a queen in every other row and every other column, only the squares between those lines
//! need a diagonal. Swapping the columns of two queens keeps that so. Each swap is mirrored through
//! the centre, which leaves far fewer placements to search.

use super::board::Square;

struct Random(u64);

impl Random {
    /// From 0 up to, but not including, 1.
    fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.fraction() * bound as f64) as usize
    }
}

/// The uncontrolled squares in the upper half, if queen `i` stands on `(2 * i, 2 * columns[i])`.
fn open_count(columns: &[usize]) -> u32 {
    let queens = columns.len();
    let (mut rising, mut falling) = (0u128, 0u128);
    for (row, &col) in columns.iter().enumerate() {
        rising |= 1 << (col + row);
        falling |= 1 << (col + queens - row);
    }
    let between = (1u64 << (queens - 1)) - 1;
    let controlled = |row: usize| ((rising >> (row + 1)) | (falling >> (queens - row))) as u64;
    (0..queens / 2).map(|row| (between & !controlled(row)).count_ones()).sum()
}

/// A second call undoes it.
fn swap(columns: &mut [usize], a: usize, b: usize) {
    let last = columns.len() - 1;
    columns.swap(a, b);
    if a + b != last {
        columns.swap(last - a, last - b);
    }
}

/// The best placement seen, which may leave squares open. A higher `temperature` keeps more of the
/// harmful swaps. The steps are counted, so the result does not depend on the machine's speed.
pub fn search(n: usize, seed: u64, temperature: f64, steps: u64) -> Vec<Square> {
    let mut random = Random(seed);
    let mut columns: Vec<usize> = (0..n.div_ceil(2)).collect();
    let movable: Vec<usize> = (0..columns.len()).filter(|i| 2 * i + 1 != columns.len()).collect();
    let mut open = open_count(&columns);
    let mut best = (open, columns.clone());
    for _ in 0..steps {
        if open == 0 {
            break;
        }
        let [a, b] = [(); 2].map(|()| movable[random.below(movable.len())]);
        swap(&mut columns, a, b);
        let now_open = open_count(&columns);
        if now_open <= open || random.fraction() < (-f64::from(now_open - open) / temperature).exp()
        {
            open = now_open;
        } else {
            swap(&mut columns, a, b);
        }
        if open < best.0 {
            best = (open, columns.clone());
        }
    }
    best.1.into_iter().enumerate().map(|(row, col)| (2 * row, 2 * col)).collect()
}
