//! One word with no count, and a test of its brackets that only counts them.

use super::helpers::*;

pub const SMALLEST: &str = ")(\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let order = random.permutation(40 + 2 * size);
    order.iter().map(|number| if number % 2 == 0 { '(' } else { ')' }).collect::<String>() + "\n"
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let word = input.0.next().filter(|word| !word.is_empty())?;
    let (mut depth, mut lowest) = (0, 0);
    for bracket in word.chars() {
        depth += 1 - 2 * "()".find(bracket)? as i64;
        lowest = lowest.min(depth);
    }
    Some(i64::from(depth == 0 && (has_bug || lowest == 0)))
}
