//! A square of numbers, and a sum above the diagonal that swaps row and column.

use super::helpers::*;

pub const SMALLEST: &str = "2\n0 1\n0 0\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let side = 12 + size / 4;
    line([side]) + &(0..side).map(|_| random.line(side, 0, 999)).collect::<String>()
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [side] = input.take(1..=50)?;
    let rows: Vec<_> = (0..side).map(|_| input.list(side, 0..=999)).collect::<Option<_>>()?;
    let above = (0..rows.len()).flat_map(|column| (0..column).map(move |row| (row, column)));
    Some(above.map(|(r, c)| if has_bug { rows[c][r] } else { rows[r][c] }).sum())
}
