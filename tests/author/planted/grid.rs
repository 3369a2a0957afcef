//! A grid of letters, and a count of neighbours that wraps round from one row to the next.

use super::helpers::*;

pub const SMALLEST: &str = "2 1\n#\n#\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let (rows, columns) = (8 + size / 4, 9 + size / 4);
    let mut cell = || if random.between(0, 5) == 0 { '#' } else { '.' };
    let mut row = || (0..columns).map(|_| cell()).collect::<String>() + "\n";
    format!("{rows} {columns}\n{}", (0..rows).map(|_| row()).collect::<String>())
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [rows, columns] = input.take(1..=50)?;
    let fits = |row: &&str| row.len() as i64 == columns && row.chars().all(|c| ".#".contains(c));
    let grid: Vec<&str> = (0..rows).map(|_| input.0.next().filter(fits)).collect::<Option<_>>()?;
    let cells = grid.join(if has_bug { "" } else { "\n" });
    Some(cells.as_bytes().windows(2).filter(|pair| pair == b"##").count() as i64)
}
