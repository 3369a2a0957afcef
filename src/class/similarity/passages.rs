//! Finds the passages that two works share, for a person to read. They do not decide the score.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::tokens::{Token, Triple, hash_of, triples};
use crate::model::similarity::Passage;

/// The least tokens in a passage, round by round. Long ones go first, so that a short match by
/// chance does not break one.
const LENGTHS: [usize; 3] = [40, 20, 10];
/// Fewer discounted tokens in a row are usually a part of the student's own statement.
const LEAST_DISCOUNTED: usize = 16;
/// How many places are tried for one passage. This keeps a repetitive source from taking long.
const TRIES: usize = 8;

/// One work, and the tokens of it that are in a passage already.
struct Side<'a> {
    tokens: &'a [Token],
    taken: Vec<bool>,
    passages: Vec<Passage>,
}

pub fn find(tokens: &[Vec<Token>; 2], is_discounted: impl Fn(Triple) -> bool) -> [Vec<Passage>; 2] {
    let [mut left, mut right] = tokens.each_ref().map(|tokens| Side::new(tokens, &is_discounted));
    let mut matches = LENGTHS.map(|least| take_matches(&mut left, &mut right, least)).concat();
    matches.sort_unstable();
    for (number, (a, b, length)) in (1..).zip(matches) {
        left.add(a..a + length, Some(number));
        right.add(b..b + length, Some(number));
    }
    [left.passages, right.passages].map(|mut passages| {
        passages.sort_by_key(|passage| (passage.file, passage.bytes.start));
        passages
    })
}

/// Each match is its start on the left, its start on the right, and its length.
fn take_matches(left: &mut Side, right: &mut Side, least: usize) -> Vec<(usize, usize, usize)> {
    let mut places: HashMap<u64, VecDeque<usize>> = HashMap::new();
    for b in 0..right.tokens.len() {
        if let Some(key) = right.free_window(b, least) {
            places.entry(key).or_default().push_back(b);
        }
    }
    let mut matches = Vec::new();
    for a in (0..left.tokens.len()).filter(|a| !left.tokens[*a].is_closing) {
        let Some(places) = left.free_window(a, least).and_then(|key| places.get_mut(&key)) else {
            continue;
        };
        while places.front().is_some_and(|b| right.free_window(*b, least).is_none()) {
            places.pop_front();
        }
        let length =
            |b| left.free_run(a).zip(right.free_run(b)).take_while(|(x, y)| x == y).count();
        // Of equal matches the first wins, which keeps repeated code in its order.
        let best = places.iter().take(TRIES).rev().map(|b| (*b, length(*b))).max_by_key(|it| it.1);
        if let Some((b, length)) = best.filter(|(_, length)| *length >= least) {
            left.taken[a..a + length].fill(true);
            right.taken[b..b + length].fill(true);
            matches.push((a, b, length));
        }
    }
    matches
}

impl<'a> Side<'a> {
    /// Its discounted code is taken from the start.
    fn new(tokens: &'a [Token], is_discounted: impl Fn(Triple) -> bool) -> Self {
        let mut side = Side { tokens, taken: vec![false; tokens.len()], passages: Vec::new() };
        let mut counts = vec![false; tokens.len()];
        for (at, triple) in triples(tokens).enumerate() {
            // Only the middle token, so that the edge of the given code stays with it.
            counts[at + 1] = triple.is_some_and(|triple| !is_discounted(triple));
        }
        let mut start = 0;
        for end in 1..=tokens.len() {
            let is_last = end == tokens.len() || tokens[end].file != tokens[start].file;
            if is_last || counts[end] != counts[start] {
                if !counts[start] && end - start >= LEAST_DISCOUNTED {
                    // Every function starts alike, so a run can reach a little into the next one.
                    let next_part = (end - 3..end).rfind(|at| !is_last && tokens[*at].starts_part);
                    let run = start..next_part.unwrap_or(end);
                    side.taken[run.clone()].fill(true);
                    side.add(run, None);
                }
                start = end;
            }
        }
        side
    }

    /// The values from `start` up to a token that is taken, or to the end of the file.
    fn free_run(&self, start: usize) -> impl Iterator<Item = u64> {
        let file = self.tokens[start].file;
        let rest = self.tokens[start..].iter().zip(&self.taken[start..]);
        rest.map_while(move |(token, taken)| (!taken && token.file == file).then_some(token.value))
    }

    fn free_window(&self, start: usize, length: usize) -> Option<u64> {
        self.free_run(start).nth(length - 1).map(|_| hash_of(&self.tokens[start..start + length]))
    }

    fn add(&mut self, run: Range<usize>, number: Option<usize>) {
        let (first, last) = (&self.tokens[run.start], &self.tokens[run.end - 1]);
        let bytes = first.bytes.start..last.bytes.end;
        self.passages.push(Passage { file: first.file, bytes, number });
    }
}
