//! A solver that the spec itself names, with its arguments and the way to build it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// One `[[variant]]`, or one point of its sweep.
#[derive(Clone, Debug)]
pub struct Variant {
    /// With the swept values, as in `anneal,temp=10`.
    pub name: String,
    /// The name in the spec.
    pub family: String,
    /// Each swept parameter with its value, in the order of the spec.
    pub parameters: Vec<(String, String)>,
    pub program: VariantProgram,
    /// `{seed}` is filled in for each run, here and in `env`.
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub enum VariantProgram {
    /// It is built in the sandbox, as a submission is.
    Source(PathBuf),
    Host(HostBuild),
}

/// A build that runs outside the sandbox.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HostBuild {
    Cargo(CargoBuild),
    /// `command` runs in `folder`. It is empty if the binary is already there.
    Command {
        command: Vec<String>,
        folder: PathBuf,
        binary: PathBuf,
        /// These replace variables of gavel's own.
        env: BTreeMap<String, String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CargoBuild {
    /// Cargo runs in this folder.
    pub path: PathBuf,
    pub package: Option<String>,
    pub bin: Option<String>,
    /// Names the binary by its source, in place of `bin`.
    pub source: Option<PathBuf>,
    pub extra_bins: Vec<String>,
    pub features: Vec<String>,
    pub profile: String,
    /// `None` leaves the choice to Cargo.
    pub target_dir: Option<PathBuf>,
}

impl Variant {
    /// Its source, its Cargo project or its binary.
    pub fn path(&self) -> &Path {
        match &self.program {
            VariantProgram::Source(path) => path,
            VariantProgram::Host(HostBuild::Cargo(build)) => &build.path,
            VariantProgram::Host(HostBuild::Command { binary, .. }) => binary,
        }
    }

    pub fn host_build(&self) -> Option<&HostBuild> {
        match &self.program {
            VariantProgram::Source(_) => None,
            VariantProgram::Host(build) => Some(build),
        }
    }

    /// All that it adds to a run.
    pub fn settings(&self) -> (&[String], &BTreeMap<String, String>) {
        (&self.args, &self.env)
    }
}
