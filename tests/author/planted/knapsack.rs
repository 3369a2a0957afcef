//! Two parallel lists under a capacity, and a greedy choice where it takes a search.

use super::helpers::*;

pub const SMALLEST: &str = "2 2\n1 2\n1 2\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let count = 20 + size / 2;
    line([count, 500]) + &random.line(count, 1, 100) + &random.line(count, 1, 1000)
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [count, capacity] = input.take(1..=1000)?;
    let (weights, values) = (input.list(count, 1..=1000)?, input.list(count, 1..=1000)?);
    let mut items: Vec<(i64, i64)> = weights.into_iter().zip(values).collect();
    items.sort_by(|a, b| (b.1 * a.0).cmp(&(a.1 * b.0)));
    let (mut best, mut room, mut greedy) = (vec![0; capacity as usize + 1], capacity, 0);
    for (weight, value) in items {
        if weight <= room {
            (room, greedy) = (room - weight, greedy + value);
        }
        for used in (weight as usize..best.len()).rev() {
            best[used] = best[used].max(best[used - weight as usize] + value);
        }
    }
    Some(if has_bug { greedy } else { best[capacity as usize] })
}
