//! Makes numbers smaller and letters plainer, many at once and then one by one.

use std::collections::BTreeMap;

use super::token_grid::{Place, TokenGrid};
use super::{CandidateResult, Shrinker};

/// Each value up to this is tried. A search by halves would miss one that must be, say, odd.
const SMALL: i128 = 10;
/// With this many numbers or fewer, they are also changed two at a time.
const FEW_NUMBERS: usize = 12;

impl<E> Shrinker<'_, E> {
    /// No edit here adds or removes a token, so places stay as they are.
    pub(super) fn lower_values(&mut self) -> Result<(), E> {
        let start = self.grid();
        let numbers = start.numbers_from(0);
        let body = start.numbers_from(1);
        for places in [&body, &numbers].into_iter().chain(&columns(&body)) {
            self.edit(|grid| _ = grid.rank(places))?;
            while self.edit(|grid| grid.map(places, |number| number / 2))? {}
            let least = places.iter().filter_map(|place| start.number(*place)).min();
            for floor in [0, 1] {
                self.edit(|grid| grid.map(places, |n| n - least.unwrap_or(0) + floor))?;
            }
        }
        let mut run = body.len();
        while run > FEW_NUMBERS {
            for (places, value) in body.chunks(run).flat_map(|places| [(places, 0), (places, 1)]) {
                self.edit(|grid| grid.map(places, |_| value))?;
            }
            run = run.div_ceil(2);
        }
        let grid = self.grid();
        let mut equals: BTreeMap<Option<i128>, Vec<Place>> = BTreeMap::new();
        for place in &body {
            equals.entry(grid.number(*place)).or_default().push(*place);
        }
        for places in equals.values().filter(|places| places.len() > 1) {
            self.lower(places)?;
        }
        for place in &numbers {
            self.lower(&[*place])?;
        }
        if numbers.len() <= FEW_NUMBERS {
            for (index, a) in numbers.iter().enumerate() {
                for b in &numbers[..index] {
                    self.lower_pair([*a, *b])?;
                }
            }
        }
        self.plain_words()
    }

    /// Says whether the edited input still fails, and is now the best.
    fn edit(&mut self, change: impl FnOnce(&mut TokenGrid)) -> Result<bool, E> {
        let mut grid = self.grid();
        change(&mut grid);
        Ok(self.offer(&grid)? == CandidateResult::Fails)
    }

    /// Moves numbers that are equal as close to 0 as possible.
    fn lower(&mut self, places: &[Place]) -> Result<(), E> {
        let Some(value) = self.grid().number(places[0]) else { return Ok(()) };
        let mut set = |new: i128| self.edit(|grid| grid.map(places, |_| new));
        let sign = if value < 0 && !set(-value)? { -1 } else { 1 };
        let (mut passing, mut failing) = (SMALL, value.abs());
        for small in 0..failing.min(SMALL + 1) {
            if set(small)? || sign < 0 && set(-small)? {
                return Ok(());
            }
        }
        // First the fewest digits, which is most of the gain, and then the value.
        for power in (2..=failing.max(1).ilog10()).map(|digits| 10_i128.pow(digits)) {
            if set(sign * power)? {
                failing = power;
                break;
            }
            passing = power;
        }
        while failing - passing > 1 {
            let middle = passing + (failing - passing) / 2;
            *(if set(sign * middle)? { &mut failing } else { &mut passing }) = middle;
        }
        Ok(())
    }

    /// For two numbers whose difference or ratio matters.
    fn lower_pair(&mut self, pair: [Place; 2]) -> Result<(), E> {
        let grid = self.grid();
        let least = pair.iter().filter_map(|place| grid.number(*place)).min().unwrap_or(0);
        for floor in [0, 1] {
            if self.edit(|grid| grid.map(&pair, |number| number - least + floor))? {
                return Ok(());
            }
        }
        while self.edit(|grid| grid.map(&pair, |number| number / 2))? {}
        Ok(())
    }

    /// Turns each kind of letter or digit in the words into the first of its alphabet, or the second.
    fn plain_words(&mut self) -> Result<(), E> {
        let grid = self.grid();
        let places = (0..grid.lines.len()).flat_map(|line| grid.places_in(line));
        let words: Vec<Place> = places.filter(|place| grid.number(*place).is_none()).collect();
        let letters = words.iter().flat_map(|place| grid[*place].chars());
        for letter in letters.collect::<std::collections::BTreeSet<char>>() {
            let plainer = match letter {
                'a'..='z' => ["a", "b"],
                'A'..='Z' => ["A", "B"],
                '0'..='9' => ["0", "1"],
                _ => continue,
            };
            for plain in plainer {
                self.edit(|grid| {
                    for place in &words {
                        grid[*place] = grid[*place].replace(letter, plain);
                    }
                })?;
            }
        }
        Ok(())
    }
}

/// The first two numbers of each line, as the ends of edges are; and then each of three columns.
fn columns(places: &[Place]) -> [Vec<Place>; 4] {
    [0..2, 0..1, 1..2, 2..3]
        .map(|range| places.iter().copied().filter(|(_, token)| range.contains(token)).collect())
}
