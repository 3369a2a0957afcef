//! One number a line, and a count of the different ones that forgets repeats. They are rare.

use super::helpers::*;

pub const SMALLEST: &str = "2\n1\n1\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let count = 200 + size * 8;
    let lines: String = (0..count).map(|_| random.line(1, 1, 1_000_000)).collect();
    format!("{count}\n{lines}")
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [count] = input.take(1..=1000)?;
    let numbers = (0..count).map(|_| input.take::<1>(1..=1_000_000));
    let different: std::collections::BTreeSet<_> = numbers.collect::<Option<_>>()?;
    Some(if has_bug { count } else { different.len() as i64 })
}
