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
}

impl Default for Limits {
    fn default() -> Self {
        Limits { time: Duration::from_secs(2), memory: 256 * MIB, output: 64 * MIB }
    }
}

/// The layer of the sandbox. Each has all that the one before it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    None,
    Landlock,
    Namespaces,
}

impl fmt::Display for Isolation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Isolation::None => "none",
            Isolation::Landlock => "landlock",
            Isolation::Namespaces => "namespaces",
        })
    }
}
