//! A count and its list on one line, and a largest stretch that starts from 0.

use super::helpers::*;

pub const SMALLEST: &str = "1 -1\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    format!("{} {}", size + 20, random.line(size + 20, -1000, 100))
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let numbers = input.any(-1000..=1000)?;
    let list = Some(&numbers[1..]).filter(|list| list.len() as i64 == numbers[0])?;
    let (mut best, mut ending_here) = (*list.first()?, 0);
    for number in list {
        ending_here = number + ending_here.max(0);
        best = best.max(ending_here);
    }
    Some(if has_bug { best.max(0) } else { best })
}
