//! The crates that `cargo build --release` would compile for one target, in order.
//!
//! Cargo runs with a script in place of rustc, so features, targets and variables are Cargo's own.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::copy::{PROJECT, ProjectCopy};
use crate::build::{BuildResult, Builder, Toolchain};
use crate::files;
use crate::model::{MIB, paths};

const RECORDER: &str = include_str!("record.sh");
/// Cargo's settings. The wrapper's path is relative to the folder that holds `.cargo`.
const CONFIG: &str = "[build]\nrustc-wrapper = './record.sh'\n";
/// The variables that hold a path in the copy.
const PATH_VARIABLES: [&str; 2] = ["CARGO_MANIFEST_DIR", "CARGO_MANIFEST_PATH"];

/// One call of rustc.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unit {
    /// Tells apart the crates of one name, and is part of the name of its file.
    pub id: String,
    pub package: String,
    pub crate_name: String,
    pub crate_type: String,
    /// Relative to the submission. `None` if it lies outside, as a stand-in does.
    pub source: Option<String>,
    pub edition: String,
    pub cfgs: Vec<String>,
    /// The name in the source, and the `id` of the unit.
    pub externs: Vec<(String, String)>,
    /// It runs inside the compiler, as a procedural macro and its dependencies do.
    pub is_for_compiler: bool,
    pub env: Vec<(String, String)>,
    /// Variables whose value is a path in the submission.
    pub path_env: Vec<(String, String)>,
}

impl Builder {
    pub(super) fn cargo_plan(
        &self,
        toolchain: &Arc<Toolchain>,
        copy: &ProjectCopy,
        manifest: &str,
        target_flag: &str,
    ) -> BuildResult<Vec<Unit>> {
        let mut files = copy.files.clone();
        files.insert("record.sh".to_owned(), RECORDER.into());
        files.insert(".cargo/config.toml".to_owned(), CONFIG.into());
        let arguments = ["rustc", "--release", "--jobs=1", "--ignore-rust-version", target_flag];
        let read = |_: &[u8], scratch: &str, folder: &Path| {
            let calls = files::read_regular(&folder.join("calls"), 16 * MIB).ok()?;
            Some(units(&String::from_utf8_lossy(&calls), &format!("{scratch}/{PROJECT}")))
        };
        self.ask_cargo(toolchain, (&files, manifest), &arguments, read)
    }
}

/// Reads what `record.sh` wrote. `project` is the folder of the submission in the copy.
fn units(calls: &str, project: &str) -> Vec<Unit> {
    let lists: Vec<Vec<&str>> =
        calls.split("\0\0").map(|list| list.split('\0').collect()).collect();
    lists.chunks_exact(2).map(|call| unit(&call[0], &call[1], project)).collect()
}

fn unit(words: &[&str], env: &[&str], project: &str) -> Unit {
    let relative =
        |path: &str| paths::normalise(Path::new(path).strip_prefix(project).ok()?.to_str()?);
    let after =
        |flag: &'static str| words.windows(2).filter(move |it| it[0] == flag).map(|it| it[1]);
    let edition = words.iter().position(|word| word.starts_with("--edition="));
    // The source follows the edition, and may be relative to the working folder.
    let source = edition.and_then(|at| Some(Path::new(words[0]).join(words.get(at + 1)?)));
    let extern_id = |word: &str| {
        let (name, file) = word.split_once('=')?;
        Some((name.to_owned(), paths::stem(file).rsplit('-').next()?.to_owned()))
    };
    let is_library = after("--crate-type").any(|kind| ["lib", "rlib"].contains(&kind));
    let crate_type = if is_library { "rlib" } else { after("--crate-type").next().unwrap_or("") };
    let mut unit = Unit {
        id: after("-C").find_map(|it| it.strip_prefix("extra-filename=-")).unwrap_or("").to_owned(),
        crate_name: after("--crate-name").collect(),
        crate_type: crate_type.to_owned(),
        source: source.and_then(|source| relative(source.to_str()?)),
        edition: edition.map_or("2015", |at| &words[at]["--edition=".len()..]).to_owned(),
        cfgs: after("--cfg").map(str::to_owned).collect(),
        externs: after("--extern").filter_map(extern_id).collect(),
        is_for_compiler: !after("-C").any(|option| option == "opt-level=3"),
        ..Unit::default()
    };
    for (name, value) in env.iter().filter_map(|variable| variable.split_once('=')) {
        if name == "CARGO_PKG_NAME" {
            unit.package = value.to_owned();
        }
        if PATH_VARIABLES.contains(&name) {
            unit.path_env.extend(relative(value).map(|path| (name.to_owned(), path)));
        } else if name.starts_with("CARGO") && !["CARGO_HOME", "CARGO_MAKEFLAGS"].contains(&name) {
            unit.env.push((name.to_owned(), value.to_owned()));
        }
    }
    unit.env.sort();
    unit
}
