//! The keys for variants, objectives and seeds. As in `syntax`, the doc comments are published.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::{Located, Names, Time, Word};
use crate::model::Goal;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "these are not seeds; write a count such as 5, or a list such as [1, 7]"
)]
pub enum Seeds {
    Count(u64),
    List(Vec<u64>),
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StopTable {
    /// The time until SIGTERM.
    pub after: Time,
    /// The time that the solver then has to print its output and end. The default is 1 s.
    pub grace: Option<Time>,
}

/// The number that the checker finds for a valid output.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectiveTable {
    pub goal: Word<Goal>,
    /// The number follows these words in the checker's output, and "" takes the first number. The
    /// default is the file objective.txt in the checker's feedback folder.
    pub after: Option<String>,
    /// Without `after`: another file in the feedback folder, such as "score.txt".
    pub file: Option<String>,
    /// A TOML file of best known values, as "CASE" = VALUE.
    pub best: Option<Located<String>>,
}

/// A solver that is graded like a submission. It has one of `cargo`, `binary` and `source`.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VariantTable {
    pub name: Located<String>,
    /// Builds it with your own Cargo. It needs `host_builds` in gavel.toml.
    pub cargo: Option<Located<CargoTable>>,
    /// A command that makes `binary`. It runs in this spec's folder, and needs `host_builds`.
    pub build: Option<Located<Vec<String>>>,
    /// The program to run.
    pub binary: Option<Located<String>>,
    /// A source file or a folder, which is built in the sandbox.
    pub source: Option<Located<String>>,
    /// They come before a case's own. They may have {seed}, and the names in `sweep`.
    #[serde(default)]
    pub args: Vec<Located<Scalar>>,
    /// The values may have the same placeholders as `args`.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Scalar>")]
    pub env: BTreeMap<Located<String>, Located<Scalar>>,
    /// There is a variant for each combination of these values.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<Scalar>>")]
    pub sweep: BTreeMap<Located<String>, Vec<Located<Scalar>>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CargoTable {
    /// The folder in which Cargo runs. The default is the course's.
    pub path: Option<Located<String>>,
    pub package: Option<String>,
    /// The default is the one that `cargo run` would start.
    pub bin: Option<String>,
    /// More binaries, which the solver finds beside itself and on its PATH.
    pub extra_bins: Option<Names>,
    pub features: Option<Names>,
    /// The default is "release".
    pub profile: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "this is not a single value; write text in quotes, or a number")]
pub enum Scalar {
    Text(String),
    Flag(bool),
    Whole(i64),
    Fraction(f64),
}
