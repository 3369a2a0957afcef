//! The verdicts.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Pa,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    Je,
    Skip,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Verdict::Ac => "AC",
            Verdict::Pa => "PA",
            Verdict::Wa => "WA",
            Verdict::Tle => "TLE",
            Verdict::Mle => "MLE",
            Verdict::Ole => "OLE",
            Verdict::Re => "RE",
            Verdict::Ce => "CE",
            Verdict::Je => "JE",
            Verdict::Skip => "SKIP",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Verdict::Ac => "accepted",
            Verdict::Pa => "partly accepted",
            Verdict::Wa => "wrong answer",
            Verdict::Tle => "time limit exceeded",
            Verdict::Mle => "memory limit exceeded",
            Verdict::Ole => "output limit exceeded",
            Verdict::Re => "run-time error",
            Verdict::Ce => "compile error",
            Verdict::Je => "judge error",
            Verdict::Skip => "skipped",
        }
    }

    /// Whether a case with this verdict was tried and earned nothing.
    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Ac | Verdict::Pa | Verdict::Skip)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}

/// A submission's verdict, or the reason why it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Verdict(Verdict),
    Missing,
    Refused,
    /// The run was interrupted first.
    Stopped,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Verdict(verdict) => verdict.code(),
            Outcome::Missing => "missing",
            Outcome::Refused => "refused",
            Outcome::Stopped => "stopped",
        }
    }
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Outcome {
        Outcome::Verdict(verdict)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
