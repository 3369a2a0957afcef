//! Several tests of different heights, and a maximum that is not reset between them.

use super::helpers::*;

pub const SMALLEST: &str = "2\n1\n1 0\n1\n0 0\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let mut text = format!("{}\n", size + 10);
    for _ in 0..size + 10 {
        let count = random.between(2, 6);
        text += &line([count]);
        text.extend((0..count).map(|_| random.line(2, 0, 1000)));
    }
    text
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [tests] = input.take(1..=200)?;
    let (mut total, mut best) = (0, 0);
    for _ in 0..tests {
        best = if has_bug { best } else { 0 };
        for _ in 0..input.take::<1>(1..=10)?[0] {
            best = best.max(input.take::<2>(0..=1000)?.iter().sum());
        }
        total += best;
    }
    Some(total)
}
