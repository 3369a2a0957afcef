//! Decides how much of the real time of a run is the program's own doing.

use std::time::Duration;

use super::StopReason;

/// A process that wakes this much later than it asked was stopped, or its machine was.
pub const MIN_PAUSE: Duration = Duration::from_millis(500);
/// What a program's threads are doing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Sleeping,
    WaitingForTheDisk,
    ReadyToRun,
}

/// Each field is a part of the real time that does not count against the program.
#[derive(Default)]
pub struct WallClock {
    /// The launcher was stopped, an interactor waited for input, or the output waited for its
    /// reader. There is no limit on this.
    pub suspended: Duration,
    /// The program waited for a core, or was stopped from outside.
    pub kept_waiting: Duration,
    /// The program waited for its interactor.
    pub for_interactor: Duration,
}

impl WallClock {
    /// Why a run that has lasted `elapsed` must end, if it must.
    pub fn check(
        &self,
        elapsed: Duration,
        limit: Duration,
        activity: impl FnOnce() -> Activity,
    ) -> Option<StopReason> {
        let elapsed = elapsed.saturating_sub(self.suspended);
        let charged = elapsed.saturating_sub(self.kept_waiting + self.for_interactor);
        // The kernel records a wait for a core only when the wait ends, so a thread that is ready
        // to run is not stopped. A program can wait for the disk on purpose, so that has an end.
        let is_over = charged > limit
            && match activity() {
                Activity::Sleeping => true,
                Activity::WaitingForTheDisk => charged > limit * 2,
                Activity::ReadyToRun => false,
            };
        let is_past_ceiling = elapsed > limit * 20 + Duration::from_secs(60);
        let talks_without_end =
            self.for_interactor > elapsed / 2 && self.for_interactor > self.kept_waiting * 4;
        match is_past_ceiling {
            _ if is_over => Some(StopReason::Wall),
            true if talks_without_end => Some(StopReason::Wall),
            true => Some(StopReason::Starved),
            false => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(clock: &WallClock, elapsed: u64, activity: Activity) -> Option<StopReason> {
        clock.check(Duration::from_secs(elapsed), Duration::from_secs(3), || activity)
    }

    #[test]
    fn only_the_programs_own_waiting_counts() {
        let ten = Duration::from_secs(10);
        let clock = WallClock { suspended: ten * 100, kept_waiting: ten, for_interactor: ten };
        assert_eq!(check(&clock, 1023, Activity::Sleeping), None);
        assert_eq!(check(&clock, 1024, Activity::Sleeping), Some(StopReason::Wall));
    }

    #[test]
    fn waiting_for_the_disk_ends_sooner_than_waiting_for_a_core() {
        let clock = WallClock::default();
        assert_eq!(check(&clock, 6, Activity::WaitingForTheDisk), None);
        assert_eq!(check(&clock, 7, Activity::WaitingForTheDisk), Some(StopReason::Wall));
        assert_eq!(check(&clock, 120, Activity::ReadyToRun), None);
        assert_eq!(check(&clock, 121, Activity::ReadyToRun), Some(StopReason::Starved));
    }

    #[test]
    fn an_endless_dialogue_is_the_programs_fault() {
        let clock = WallClock { for_interactor: Duration::from_secs(120), ..WallClock::default() };
        assert_eq!(check(&clock, 121, Activity::Sleeping), Some(StopReason::Wall));
    }
}
