//! A list and then ranges of it, and a table that is one too short: a panic.

use super::helpers::*;

pub const SMALLEST: &str = "1 1\n0\n1 1\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let (count, queries) = (60 + size, 30 + size);
    let mut text = line([count, queries]) + &random.line(count, 0, 1000);
    for _ in 0..queries {
        let left = random.between(1, count - 20);
        text += &line([left, random.between(left, count)]);
    }
    text
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [count, queries] = input.take(1..=500)?;
    let mut sums = vec![0];
    input.list(count, 0..=1000)?.iter().for_each(|item| sums.push(item + sums[sums.len() - 1]));
    sums.truncate(sums.len() - usize::from(has_bug));
    let mut total = 0;
    for _ in 0..queries {
        let [left, right] = input.take(1..=count).filter(|[left, right]| left <= right)?;
        total += sums[right as usize] - sums[left as usize - 1];
    }
    Some(total)
}
