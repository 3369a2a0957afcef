//! Pairs up to a closing `0 0`, and a loop that never ends when the two are equal: a timeout.

use super::helpers::*;

pub const SMALLEST: &str = "1 1\n0 0\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    (0..40 + size).map(|_| random.line(2, 100, 999)).collect::<String>() + "0 0\n"
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let mut total = 0;
    loop {
        let [a, b] = input.take(0..=1000)?;
        if a == 0 || b == 0 {
            return (a == b && total > 0).then_some(total);
        }
        while std::hint::black_box(has_bug && a == b) {}
        total += a.max(b);
    }
}
