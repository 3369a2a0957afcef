//! The number that a solver tries to make small or large, and the best values known.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
pub struct Objective {
    pub goal: Goal,
    /// The words before the number in the checker's output. `None` reads `objective.txt`.
    pub after: Option<String>,
    /// The file in the checker's feedback folder to read, in place of `objective.txt`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// It need not exist yet.
    #[serde(skip)]
    pub best_file: Option<PathBuf>,
    /// By the name of a case, without a seed.
    pub best: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Min,
    Max,
}

/// A sum of fractions depends a little on its order, so such values count as equal within this share.
const ROUNDING_ERROR: f64 = 1e-9;

impl Goal {
    pub fn is_better(self, value: f64, other: f64) -> bool {
        let are_whole = value.fract() == 0.0 && other.fract() == 0.0;
        let margin = if are_whole { 0.0 } else { ROUNDING_ERROR * other.abs() };
        match self {
            Goal::Min => value < other - margin,
            Goal::Max => value > other + margin,
        }
    }

    pub fn best_of(self, values: impl IntoIterator<Item = f64>) -> Option<f64> {
        values.into_iter().reduce(if self == Goal::Min { f64::min } else { f64::max })
    }

    /// What `value` is worth beside `best`, from 0 to 1. It is 0 if their signs differ.
    pub fn share(self, value: f64, best: f64) -> f64 {
        match self.is_better(best, value) {
            false => 1.0,
            true if value * best <= 0.0 => 0.0,
            true => (value / best).min(best / value),
        }
    }

    /// By what percentage of `other` the value is worse. If `other` is 0, it is a percentage of 1.
    pub fn loss_percent(self, value: f64, other: f64) -> f64 {
        let size = (value - other).abs() / if other == 0.0 { 1.0 } else { other.abs() } * 100.0;
        match (self.is_better(other, value), self.is_better(value, other)) {
            (true, _) => size,
            (_, true) => -size,
            _ => 0.0,
        }
    }

    pub fn direction(self) -> &'static str {
        match self {
            Goal::Min => "lower is better",
            Goal::Max => "higher is better",
        }
    }
}

impl Objective {
    /// Where the output with a case's best value is kept: `best/CASE.out` beside `best.toml`.
    pub fn record_file(&self, case: &str) -> Option<PathBuf> {
        Some(self.record_folder()?.join(super::paths::safe_path(case) + ".out"))
    }

    /// Whether this is the file of best values, or could be an output that is kept with it.
    pub fn keeps(&self, path: &Path) -> bool {
        let is_output = path.extension().is_some_and(|extension| extension == "out");
        self.best_file.as_deref() == Some(path)
            || is_output && self.record_folder().is_some_and(|folder| path.starts_with(folder))
    }

    fn record_folder(&self) -> Option<PathBuf> {
        let file = self.best_file.as_ref()?;
        Some(file.with_extension(if file.extension().is_some() { "" } else { "outputs" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worse_value_is_worth_the_ratio_whatever_the_sign() {
        let of_min = [(10.0, 8.0), (8.0, 10.0), (-8.0, -10.0), (1.0, 0.0), (1.0, -1.0), (0.0, 0.0)];
        let shares = of_min.map(|(value, best)| Goal::Min.share(value, best));
        assert_eq!(shares, [0.8, 1.0, 0.8, 0.0, 0.0, 1.0]);
        assert_eq!([Goal::Max.share(8.0, 10.0), Goal::Max.share(-10.0, -8.0)], [0.8, 0.8]);
    }

    #[test]
    fn only_fractions_have_a_rounding_error() {
        assert!(Goal::Min.is_better(1e12, 1e12 + 1.0));
        assert!(!Goal::Min.is_better(0.3, 0.1 + 0.2));
    }
}
