//! The settings of a language: how to recognise its files, build them and run the result.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::{GIB, Limits};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Language {
    pub name: String,
    /// In lower case, without the dot.
    pub extensions: Vec<String>,
    /// Empty when there is nothing to build.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// Arguments that make the compiler or interpreter print its version.
    pub version: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Paths that its tools need besides their own installation. A final `*` matches any suffix.
    pub read: Vec<String>,
    /// What a program prints on stderr when it runs out of memory.
    pub out_of_memory: Vec<String>,
    /// The source of a program that prints the sum of the two numbers on its input line.
    pub self_test: Option<String>,
    pub time_factor: f64,
    /// Bytes allowed over the memory limit, for a virtual machine's own needs.
    pub extra_memory: u64,
    pub build_time_limit: Duration,
    pub build_memory_limit: u64,
    pub edition: String,
    pub crates: BTreeMap<String, CrateSpec>,
    /// The crates that only tests may use. A problem sets them.
    pub dev_crates: BTreeMap<String, CrateSpec>,
}

/// A crate that the course allows, in the shape of a Cargo dependency.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct CrateSpec {
    pub version: String,
    pub features: Vec<String>,
    pub default_features: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Languages(pub Vec<Language>);

impl Language {
    /// The placeholders that `build` and `run` may use.
    pub const PLACEHOLDERS: &[&str] = &[
        "source",
        "sources",
        "binary",
        "dir",
        "main_class",
        "edition",
        "static",
        "interpreter",
        "memory_mib",
        "heap_mib",
        "stack_mib",
    ];

    /// A language with no files and no commands yet.
    pub fn new(name: &str) -> Language {
        Language {
            name: name.to_owned(),
            time_factor: 1.0,
            build_time_limit: Duration::from_secs(30),
            build_memory_limit: 2 * GIB,
            ..Language::default()
        }
    }

    /// A problem's limits as they apply to this language.
    pub fn adjust(&self, limits: Limits) -> Limits {
        Limits { memory: limits.memory + self.extra_memory, ..limits.slowed(self.time_factor) }
    }

    /// The placeholders in one word of a command. A shell's `${name}` is not a placeholder.
    pub fn placeholders_in(word: &str) -> impl Iterator<Item = &str> {
        let openings = word.match_indices('{').filter(|(at, _)| !word[..*at].ends_with('$'));
        let names = openings.filter_map(|(at, _)| Some(word[at + 1..].split_once('}')?.0));
        names.filter(|name| {
            !name.is_empty()
                && name.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_')
        })
    }

    /// Whether its compiler is given all the sources of a program, and not just the first.
    pub fn builds_all_sources(&self) -> bool {
        self.build.iter().any(|word| word == "{sources}")
    }

    pub fn owns(&self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        self.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own))
    }
}

impl Languages {
    pub fn of_file(&self, file: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.owns(file))
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }

    /// Every known extension, as `.c, .cpp, …`.
    pub fn extension_list(&self) -> String {
        let extensions = self.0.iter().flat_map(|language| &language.extensions);
        extensions.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }
}
