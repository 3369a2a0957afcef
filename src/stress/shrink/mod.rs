//! Makes a failing input smaller, knowing nothing of its format. It runs no program.
//!
//! It guesses which numbers count what, and lets the validator refuse the wrong guesses.

mod layout;
mod list;
mod removal;
mod token_grid;
mod values;

use std::collections::HashMap;

use crate::cache::Key;
use token_grid::TokenGrid;

#[derive(Clone, Copy, PartialEq)]
pub enum CandidateResult {
    Invalid,
    /// The candidate passes, or fails in another way.
    Passes,
    Fails,
}

/// Judges a candidate, or stops the shrinking with an `E`.
type Oracle<'a, E> = &'a mut dyn FnMut(&str) -> Result<CandidateResult, E>;

struct Shrinker<'a, E> {
    best: String,
    /// Each edit that was refused, so that no candidate is run twice.
    refused: HashMap<Key, CandidateResult>,
    oracle: Oracle<'a, E>,
}

/// The last candidate that `oracle` says fails is the smallest.
pub fn shrink<E>(input: String, oracle: Oracle<'_, E>) -> Result<(), E> {
    let mut shrinker = Shrinker { best: input, refused: HashMap::new(), oracle };
    loop {
        let before = shrinker.best.clone();
        shrinker.remove_items()?;
        shrinker.lower_values()?;
        if shrinker.best == before {
            return Ok(());
        }
    }
}

impl<E> Shrinker<'_, E> {
    fn grid(&self) -> TokenGrid {
        TokenGrid::parse(&self.best)
    }

    /// Only a shorter text, or an earlier one of the same length, is tried. So shrinking ends.
    fn offer(&mut self, candidate: &TokenGrid) -> Result<CandidateResult, E> {
        let text = candidate.to_string();
        if (text.len(), &text) >= (self.best.len(), &self.best) {
            return Ok(CandidateResult::Passes);
        }
        let key = Key::of_bytes(text.as_bytes());
        if let Some(reply) = self.refused.get(&key) {
            return Ok(*reply);
        }
        let reply = (self.oracle)(&text)?;
        if reply == CandidateResult::Fails {
            self.best = text;
        } else {
            self.refused.insert(key, reply);
        }
        Ok(reply)
    }
}
