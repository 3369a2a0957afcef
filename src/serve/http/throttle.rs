//! Counts wrong codes by address. A right code is never refused, so one who guesses cannot lock out a lab.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_secs(60);
const MAX_WRONG: u32 = 30;
const MAX_ADDRESSES: usize = 10_000;

#[derive(Default)]
pub struct Throttle {
    since: Option<Instant>,
    wrong: HashMap<IpAddr, u32>,
}

impl Throttle {
    /// Counts one more, and returns whether that is too many.
    pub fn is_too_many(&mut self, peer: IpAddr) -> bool {
        if self.since.is_none_or(|since| since.elapsed() > WINDOW) {
            *self = Throttle { since: Some(Instant::now()), wrong: HashMap::new() };
        }
        if self.wrong.len() >= MAX_ADDRESSES {
            return true;
        }
        let count = self.wrong.entry(peer).or_default();
        *count = count.saturating_add(1);
        *count > MAX_WRONG
    }
}
