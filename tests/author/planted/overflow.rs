//! A counted list, summed in 32 bits. The generator's numbers are small, so it takes over 200.

use super::helpers::*;

pub const SMALLEST: &str = "3\n999999999 999999999 147483650\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    format!("{}\n{}", size * 10, random.line(size * 10, 0, 10_000_000))
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [count] = input.take(1..=1000)?;
    let sum: i64 = input.list(count, 0..=1_000_000_000)?.iter().sum();
    Some(if has_bug { i64::from(sum as i32) } else { sum })
}
