//! What the planted problems share. Each is compiled with this, and also into the test.

use std::ops::RangeInclusive;

pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, least: i64, most: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        least + ((mixed ^ (mixed >> 31)) % (most - least + 1) as u64) as i64
    }

    pub fn line(&mut self, count: i64, least: i64, most: i64) -> String {
        line((0..count).map(|_| self.between(least, most)))
    }

    pub fn permutation(&mut self, count: i64) -> Vec<i64> {
        let mut items: Vec<i64> = (1..=count).collect();
        (1..count).for_each(|at| items.swap(at as usize, self.between(0, at) as usize));
        items
    }
}

pub fn line(numbers: impl IntoIterator<Item = i64>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

/// A strict reader: `None` means that the input is not valid.
pub struct Input<'a>(pub std::str::Lines<'a>);

impl Input<'_> {
    pub fn any(&mut self, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        let plain = |word: &str| word.parse().ok().filter(|n: &i64| n.to_string() == word);
        self.0.next()?.split(' ').map(|word| plain(word).filter(|n| range.contains(n))).collect()
    }

    pub fn list(&mut self, count: i64, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        self.any(range).filter(|numbers| numbers.len() as i64 == count)
    }

    pub fn take<const N: usize>(&mut self, range: RangeInclusive<i64>) -> Option<[i64; N]> {
        self.any(range)?.try_into().ok()
    }
}

pub type Solve = fn(&mut Input<'_>, bool) -> Option<i64>;

/// The answer, with or without the bug. `None` unless the whole input is valid.
pub fn answer(solve: Solve, text: &str, has_bug: bool) -> Option<i64> {
    let mut input = Input(text.lines());
    solve(&mut input, has_bug).filter(|_| input.0.next().is_none())
}
