//! An input as lines of tokens.

use std::fmt;
use std::ops::{Index, IndexMut};

/// A line, and a token in it.
pub type Place = (usize, usize);

#[derive(Clone)]
pub struct TokenGrid {
    pub lines: Vec<Vec<String>>,
    separator: &'static str,
}

impl TokenGrid {
    pub fn parse(text: &str) -> TokenGrid {
        let separator = [" ", "\t", ","].into_iter().find(|mark| text.contains(mark));
        let separator = separator.unwrap_or(" ");
        let tokens = |line: &str| match line {
            "" => Vec::new(),
            _ => line.split(separator).map(str::to_owned).collect(),
        };
        TokenGrid { lines: text.split_terminator('\n').map(tokens).collect(), separator }
    }

    pub fn places_in(&self, line: usize) -> impl Iterator<Item = Place> + use<> {
        (0..self.lines[line].len()).map(move |token| (line, token))
    }

    /// The places of the whole numbers from this line on.
    pub fn numbers_from(&self, line: usize) -> Vec<Place> {
        let places = (line..self.lines.len()).flat_map(|line| self.places_in(line));
        places.filter(|place| self.number(*place).is_some()).collect()
    }

    /// `None` also for such as `007`, which is a string of digits.
    pub fn number(&self, (line, token): Place) -> Option<i128> {
        let word = self.lines.get(line)?.get(token)?;
        let digits = word.strip_prefix('-').unwrap_or(word);
        let is_plain = digits.len() <= 20 && (word == "0" || !digits.starts_with(['0', '+']));
        word.parse().ok().filter(|_| is_plain)
    }

    pub fn count(&self, place: Place) -> Option<usize> {
        self.number(place)?.try_into().ok()
    }

    /// Changes each of these places that holds a number.
    pub fn map(&mut self, places: &[Place], change: impl Fn(i128) -> i128) {
        for place in places {
            if let Some(number) = self.number(*place) {
                self[*place] = change(number).to_string();
            }
        }
    }

    /// Renames the numbers at these places 1, 2, 3 and so on, or from 0 if one is 0, in their order.
    /// Returns the largest new name.
    pub fn rank(&mut self, places: &[Place]) -> i128 {
        let mut values: Vec<i128> = places.iter().filter_map(|place| self.number(*place)).collect();
        values.sort_unstable();
        values.dedup();
        let first = i128::from(values.first() != Some(&0));
        self.map(places, |value| first + values.partition_point(|other| *other < value) as i128);
        first + values.len() as i128 - 1
    }
}

impl Index<Place> for TokenGrid {
    type Output = String;

    fn index(&self, (line, token): Place) -> &String {
        &self.lines[line][token]
    }
}

impl IndexMut<Place> for TokenGrid {
    fn index_mut(&mut self, (line, token): Place) -> &mut String {
        &mut self.lines[line][token]
    }
}

impl fmt::Display for TokenGrid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(formatter, "{}", line.join(self.separator)))
    }
}
