//! The limits of a program, and the layers of the sandbox.

use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Limits {
    /// CPU time, summed over threads.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Bytes on stdout.
    pub output: u64,
    /// Saved reports hold fingerprints that were made without this field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Stop>,
}

/// When a solver that can stop at any time is asked to, by the wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// It gets SIGTERM after this time.
    pub after: Duration,
    /// It then has this long to end.
    pub grace: Duration,
}

impl Stop {
    /// More CPU time than any run can use, for a problem that sets no limit on that.
    pub fn ample_cpu_time(self) -> Duration {
        (self.after + self.grace) * 1024
    }
}

/// A time within this share of the limit, on either side, may be decided by noise.
const NOISE_BAND: f64 = 0.2;

/// Whether a time is so near its limit that one measurement cannot be trusted.
pub fn is_near_limit(time: f64, limit: f64) -> bool {
    (time - limit).abs() <= limit * NOISE_BAND
}

impl Limits {
    /// The same limits, with every time multiplied.
    pub fn slowed(self, factor: f64) -> Limits {
        let slowed =
            |it: Stop| Stop { after: it.after.mul_f64(factor), grace: it.grace.mul_f64(factor) };
        Limits { time: self.time.mul_f64(factor), stop: self.stop.map(slowed), ..self }
    }

    /// The limits for a debug build, which is slower and larger.
    pub fn for_debugging(self) -> Limits {
        let factor = super::BuildMode::DEBUG_FACTOR;
        Limits { time: self.time * factor, memory: self.memory * u64::from(factor), ..self }
    }

    /// False if only the wall clock ends a run.
    pub fn has_cpu_limit(&self) -> bool {
        self.stop.is_none_or(|stop| self.time < stop.ample_cpu_time())
    }

    /// The CPU time at which a program is killed: the upper end of the noise band.
    pub fn kill_time(&self) -> Duration {
        self.time.mul_f64(1.0 + NOISE_BAND)
    }

    /// The CPU time that a program within the limit may need while a shared machine is slow.
    pub fn slow_spell_time(&self) -> Duration {
        self.time * 2
    }
}

impl Default for Limits {
    fn default() -> Self {
        Limits { time: Duration::from_secs(2), memory: 256 * MIB, output: 64 * MIB, stop: None }
    }
}

/// The layer of the sandbox, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    None,
    User,
    Landlock,
    Namespaces,
}

impl Isolation {
    /// The layers that `auto` tries, in its order.
    pub const GUARDED: [Isolation; 3] =
        [Isolation::Namespaces, Isolation::Landlock, Isolation::User];
}

impl fmt::Display for Isolation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Isolation::None => "none",
            Isolation::User => "user",
            Isolation::Landlock => "landlock",
            Isolation::Namespaces => "namespaces",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_noise_band_is_a_fifth_on_either_side() {
        let near = [799.0, 801.0, 1199.0, 1201.0].map(|time| is_near_limit(time, 1000.0));
        assert_eq!(near, [false, true, true, false]);
        assert_eq!(Limits::default().kill_time(), Duration::from_millis(2400));
    }
}
