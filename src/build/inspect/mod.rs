//! Asks a language's compiler which sources are programs, and which files each one uses.

mod c;
mod dependency_file;
mod java;
mod python;
mod rust;
mod session;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use c::include_flags;
pub use python::starter;
use serde::{Deserialize, Serialize};
use session::Session;

use super::tree::{self, Tree};
use super::{Builder, Toolchain};
use crate::cache::Key;
use crate::model::names::ProblemNames;
use crate::model::{Result, paths};

/// Whether a program can start in a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    /// It does not compile, or its language has no way to tell.
    #[default]
    Unknown,
    /// It only defines things.
    Library,
    /// A Python file that does something at its top level, which a module may do too.
    Script,
    /// It has a `main`, or Python's test for `__main__`.
    Program,
}

/// What the compiler reports of one source.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub kind: SourceKind,
    /// Files that become part of this one when it is compiled, and so are not compiled alone.
    pub includes: BTreeSet<String>,
    /// Other sources that it imports, or is linked with.
    pub uses: BTreeSet<String>,
    /// In C and C++, the sources that each define one symbol which it needs.
    pub alternatives: BTreeSet<String>,
    /// In Python, the folders in which its absolute imports were found.
    pub import_roots: BTreeSet<String>,
    /// In Python, how many packages its relative imports need above it.
    pub package_depth: usize,
}

/// By the name of the source.
pub type AllFacts = BTreeMap<String, Facts>;

impl Builder {
    /// The facts of each source in `groups`. Each group is a set of sources that may belong together.
    pub(super) fn inspect(
        &self,
        toolchain: &Arc<Toolchain>,
        names: &ProblemNames,
        files: &Tree,
        groups: &[Vec<String>],
    ) -> Result<AllFacts> {
        let mut facts = AllFacts::new();
        let mut sources = Vec::new();
        for name in groups.iter().flatten() {
            if facts.insert(name.clone(), Facts::default()).is_none() {
                sources.push(name.as_str());
            }
        }
        let problems =
            Vec::from_iter(files.keys().map(|name| names.find_folder(paths::folder(name))));
        let key =
            Key::for_this_build(&("facts", toolchain.key, tree::key_of(files), groups, problems));
        let ask = |sandbox: &mut _| {
            let mut session = Session::new(self, toolchain, sandbox);
            facts.extend(match toolchain.language.name.as_str() {
                "c" | "cpp" => c::inspect(&mut session, names, files, &sources)?,
                "java" => java::inspect(&mut session, files, groups)?,
                "python" => python::inspect(&mut session, files, &sources)?,
                "rust" => rust::inspect(&mut session, files, &sources)?,
                _ => AllFacts::new(),
            });
            log::debug!("the compiler reports {facts:?}");
            Ok(facts)
        };
        // A source may fail to compile through a fault of the host, so that is never cached.
        let is_complete =
            |facts: &AllFacts| facts.values().all(|it| it.kind != SourceKind::Unknown);
        self.ask_once(toolchain, key, ask, is_complete)
    }
}
