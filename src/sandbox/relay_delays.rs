//! The delays of an interactive run that the program's wall clock must not count.

use std::time::{Duration, Instant};

use super::client::CANCEL_TICK;
use super::os;
use super::wall_clock::MIN_PAUSE;

/// The time that one exchange may lose to waking the processes, which the kernel does not record.
const EXCHANGE_DELAY: Duration = Duration::from_micros(500);
const EXCUSE_TICK: Duration = Duration::from_millis(2);

/// Adds up the time that the program waits through no fault of its own. Mere traffic earns it
/// nothing, or it could stay alive for ever by printing a byte now and then.
pub struct Delays {
    unsent: Duration,
    is_question_open: bool,
    last_report: Instant,
    last_turn: Instant,
    last_sent: Instant,
    relay_time: Duration,
    /// The grader was stopped, and so nothing was relayed.
    pub was_paused: bool,
}

impl Delays {
    pub fn new() -> Delays {
        let now = Instant::now();
        Delays {
            unsent: Duration::ZERO,
            is_question_open: false,
            last_report: now,
            last_turn: now,
            last_sent: now,
            relay_time: os::own_busy_time(),
            was_paused: false,
        }
    }

    pub fn note_traffic(&mut self, asked: usize, answered: usize) {
        self.is_question_open |= asked > 0;
        if answered > 0 && std::mem::take(&mut self.is_question_open) {
            self.unsent += EXCHANGE_DELAY;
        }
    }

    pub fn note_report(&mut self, is_listening: bool) {
        let interval = std::mem::replace(&mut self.last_report, Instant::now()).elapsed();
        // The reports are only samples, so a busy one counts double.
        if !is_listening {
            self.unsent += interval * 2;
        }
    }

    /// Call it in each turn of the relay. Every few milliseconds it gives the new delay.
    pub fn take(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let turn = now - std::mem::replace(&mut self.last_turn, now);
        self.was_paused |= turn >= MIN_PAUSE;
        // No turn waits longer than this by itself, so the grader was stopped or had no core.
        let late = turn.saturating_sub(CANCEL_TICK);
        if now - self.last_sent < EXCUSE_TICK {
            return None;
        }
        self.last_sent = now;
        let earlier = std::mem::replace(&mut self.relay_time, os::own_busy_time());
        Some(std::mem::take(&mut self.unsent) + self.relay_time.saturating_sub(earlier).max(late))
    }
}
