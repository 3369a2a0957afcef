//! A permutation, and a count of its inversions that looks only at neighbours.

use super::helpers::*;

pub const SMALLEST: &str = "3\n2 3 1\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    line([50 + size]) + &line(random.permutation(50 + size))
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [count] = input.take(1..=500)?;
    let items = input.list(count, 1..=count)?;
    (1..=count).all(|item| items.contains(&item)).then_some(())?;
    let pairs = (0..items.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    Some(pairs.filter(|&(a, b)| items[a] > items[b] && (!has_bug || a + 1 == b)).count() as i64)
}
