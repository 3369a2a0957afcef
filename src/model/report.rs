//! The saved form of a run. Released fields never change their meaning; new ones need a default.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Goal, SubmissionResult, Verdict};

pub const REPORT_FORMAT: u32 = 1;

/// A run of gavel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub format: u32,
    /// Null for a whole run.
    #[serde(default)]
    pub shard: Option<Shard>,
    /// The version of gavel that made the run.
    #[serde(default)]
    pub gavel: String,
    /// The git commit that was checked out. Only `gavel grade` gives this and `label`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// When the run started, in UTC, as in `2026-09-14T21:59:00Z`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// What `--label` called the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The processor that the times were measured on.
    #[serde(default)]
    pub cpu: String,
    /// The `--time-scale` in force.
    #[serde(default = "one")]
    pub time_scale: f64,
    /// The run was stopped early, so some results are not complete.
    #[serde(default)]
    pub interrupted: bool,
    #[serde(default)]
    pub problems: Vec<ProblemInfo>,
    #[serde(default)]
    pub languages: Vec<LanguageInfo>,
    /// Only from `gavel class`. Every shard of a run holds the whole of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<super::class::ClassInfo>,
    pub results: Vec<SubmissionResult>,
}

fn one() -> f64 {
    1.0
}

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
    /// The fingerprint of each problem of the whole run, by id.
    #[serde(default)]
    pub problems: BTreeMap<String, String>,
    /// A digest of the names and the sources of all submissions of the whole run.
    #[serde(default)]
    pub submissions: String,
    /// The flags that chose which cases ran, such as `--samples`.
    #[serde(default)]
    pub selection: BTreeSet<String>,
    /// How many submissions the whole run has.
    #[serde(default)]
    pub total: usize,
    /// Where each result stands in the whole run, from 0.
    #[serde(default)]
    pub positions: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProblemInfo {
    pub id: String,
    pub title: String,
    /// Changes with anything in the problem that could change a result, and not with the machine.
    pub fingerprint: String,
    pub points: f64,
    /// Before a language's factor and the time scale.
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    pub output_limit_kib: u64,
    /// Files of the problem's own are laid over each submission, and a compiler may quote them.
    #[serde(default)]
    pub has_harness: bool,
    /// Only for a problem with an objective.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// The same run may end differently, as under `stop`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrepeatable: bool,
    pub cases: Vec<CaseInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseInfo {
    pub name: String,
    pub sample: bool,
    pub groups: Vec<String>,
    /// Only for a sample.
    pub input: Option<String>,
    /// Only for a sample.
    pub answer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LanguageInfo {
    pub name: String,
    /// As the compiler or interpreter gives it.
    pub version: String,
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub time_factor: f64,
}

impl Report {
    pub fn problem(&self, id: &str) -> Option<&ProblemInfo> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// What students see of hidden cases.
    pub fn reveal(&self) -> super::Reveal {
        self.class.as_ref().and_then(|class| class.reveal).unwrap_or_default()
    }

    pub fn has_judge_error(&self) -> bool {
        self.results.iter().any(|result| result.verdict == Some(Verdict::Je))
    }
}
