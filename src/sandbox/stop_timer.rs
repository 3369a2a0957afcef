//! Decides when a solver gets SIGTERM, and when its grace after that is over.

use std::time::Duration;

use super::wall_clock::WallClock;
use super::{ExitStatus, StopReason};
use crate::model::Stop;

pub struct StopTimer {
    stop: Stop,
    /// The program's own time when the signal was sent.
    sent_at: Option<Duration>,
}

/// The real time, without what the program lost to the machine.
fn own_time(elapsed: Duration, clock: &WallClock) -> Duration {
    elapsed.saturating_sub(clock.suspended + clock.kept_waiting)
}

impl StopTimer {
    pub fn new(stop: Stop) -> StopTimer {
        StopTimer { stop, sent_at: None }
    }

    /// Whether to send the signal now. It is true only once.
    pub fn is_due(&mut self, elapsed: Duration, clock: &WallClock) -> bool {
        let is_due =
            self.sent_at.is_none() && elapsed.saturating_sub(clock.suspended) >= self.stop.after;
        if is_due {
            self.sent_at = Some(own_time(elapsed, clock));
        }
        is_due
    }

    /// A wait for a core does not use up the grace, unless such waits go on and on.
    pub fn check(&self, elapsed: Duration, clock: &WallClock) -> Option<StopReason> {
        let Stop { after, grace } = self.stop;
        let ceiling = after + grace * 20 + Duration::from_secs(60);
        if own_time(elapsed, clock) > self.sent_at? + grace {
            Some(StopReason::Grace)
        } else {
            (elapsed.saturating_sub(clock.suspended) > ceiling).then_some(StopReason::Starved)
        }
    }

    /// Whether our signal ended the program. Java and shells report that with an exit code.
    pub fn has_ended(&self, status: ExitStatus) -> bool {
        let deaths = [ExitStatus::Signal(libc::SIGTERM), ExitStatus::Exit(128 + libc::SIGTERM)];
        self.sent_at.is_some() && deaths.contains(&status)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signal_goes_by_the_wall_clock_and_the_grace_by_the_programs_own_time() {
        let seconds = Duration::from_secs;
        let mut timer = StopTimer::new(Stop { after: seconds(10), grace: seconds(2) });
        let mut clock = WallClock { kept_waiting: seconds(4), ..WallClock::default() };
        assert_eq!([9, 10, 11].map(|at| timer.is_due(seconds(at), &clock)), [false, true, false]);
        clock.kept_waiting += seconds(3);
        let reasons = [15, 16].map(|at| timer.check(seconds(at), &clock));
        assert_eq!(reasons, [None, Some(StopReason::Grace)]);
    }
}
