//! The copy of a project that Cargo sees. It needs no registry, and has no path that leads out.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::layout::{self, MANIFEST, is_manifest};
use crate::build::tool_run::run_tool;
use crate::build::tree::{self, Tree};
use crate::build::{Builder, Rejection, Toolchain};
use crate::cache::Key;
use crate::model::{MIB, Result, paths, text};
use crate::sandbox::Sandbox;

/// The folders of the copy: the student's files, and the stand-ins.
pub const PROJECT: &str = "project";
const STAND_INS: &str = "outside";
const MAX_MANIFEST_BYTES: usize = 1 << 18;
const MAX_OUTSIDE_CRATES: usize = 500;
#[rustfmt::skip]
const DEPENDENCY_TABLES: [&str; 5] = [
    "dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies", "build_dependencies",
];
const SOURCE_KEYS: [&str; 7] = ["version", "path", "git", "branch", "tag", "rev", "registry"];

#[derive(Default)]
pub struct ProjectCopy {
    /// Cargo reads only the manifests, so every other file is empty. Editing one changes no key.
    pub files: Tree,
    /// By the name of the package.
    pub outside: BTreeMap<String, OutsideCrate>,
    /// Each manifest, with the name of a table in it that the course overrides.
    pub overridden: Vec<(String, &'static str)>,
    /// Every feature that any manifest asks of a dependency. Each stand-in has them all.
    features: BTreeSet<String>,
}

#[derive(Default)]
pub struct OutsideCrate {
    number: usize,
    pub versions: BTreeSet<String>,
    /// It is a path dependency that lies outside the submission.
    pub is_path: bool,
}

/// What Cargo printed on stdout, or else its error.
#[derive(Clone, Serialize, Deserialize)]
pub enum Reply<T> {
    Answer(T),
    Failed(Rejection),
}

impl ProjectCopy {
    pub fn of(files: &Tree) -> ProjectCopy {
        let mut copy = ProjectCopy::default();
        for (name, content) in files {
            let content = if is_manifest(name) { copy.rewrite(name, content) } else { Vec::new() };
            copy.files.insert(paths::join(PROJECT, name), content);
        }
        let features = copy.features.iter().map(|name| (name.clone(), Value::Array(Vec::new())));
        let features = Table::from_iter(features);
        for (name, outside) in copy.outside.iter().take(MAX_OUTSIDE_CRATES) {
            let (name, features) = (name.as_str(), features.clone());
            let manifest = toml::toml! {
                features = features
                [package]
                name = name
            };
            let folder = format!("{STAND_INS}/{}", outside.number);
            copy.files.insert(format!("{folder}/{MANIFEST}"), manifest.to_string().into_bytes());
            copy.files.insert(format!("{folder}/src/lib.rs"), Vec::new());
        }
        copy
    }

    /// A manifest that cannot be parsed stays as it is, so that Cargo reports the place.
    fn rewrite(&mut self, name: &str, content: &[u8]) -> Vec<u8> {
        if content.len() > MAX_MANIFEST_BYTES {
            return format!(
                "This manifest is larger than {}.",
                text::size(MAX_MANIFEST_BYTES as u64)
            )
            .into();
        }
        let Ok(mut manifest) = layout::parse(content) else { return content.to_vec() };
        for table in ["profile", "patch", "replace"] {
            if manifest.remove(table).is_some() {
                self.overridden.push((name.to_owned(), table));
            }
        }
        let implied = manifest.get("features").and_then(Value::as_table).into_iter().flatten();
        let implied = implied.flat_map(|(_, list)| strings(Some(list)));
        self.features.extend(implied.filter_map(|it| Some(it.split_once('/')?.1.to_owned())));
        let folder = paths::folder(name);
        self.redirect_all(folder, &mut manifest);
        if let Some(workspace) = manifest.get_mut("workspace").and_then(Value::as_table_mut) {
            self.redirect_all(folder, workspace);
        }
        for (_, target) in
            manifest.get_mut("target").and_then(Value::as_table_mut).into_iter().flatten()
        {
            target.as_table_mut().into_iter().for_each(|table| self.redirect_all(folder, table));
        }
        manifest.to_string().into_bytes()
    }

    fn redirect_all(&mut self, folder: &str, table: &mut Table) {
        for key in DEPENDENCY_TABLES {
            for (name, value) in
                table.get_mut(key).and_then(Value::as_table_mut).into_iter().flatten()
            {
                if let Value::String(version) = value {
                    *value =
                        Table::from_iter([("version".to_owned(), version.clone().into())]).into();
                }
                value
                    .as_table_mut()
                    .into_iter()
                    .for_each(|table| self.redirect(folder, name, table));
            }
        }
    }

    /// Points a dependency at a stand-in, unless it is one of the student's own crates.
    fn redirect(&mut self, folder: &str, name: &str, dependency: &mut Table) {
        self.features.extend(strings(dependency.get("features")).map(str::to_owned));
        let text = |key: &str| dependency.get(key).and_then(Value::as_str);
        let path = text("path").map(|path| path.replace('\\', "/"));
        let is_inside = |path: &&String| {
            !path.starts_with('/') && paths::normalise(&paths::join(folder, path)).is_some()
        };
        if let Some(path) = path.as_ref().filter(is_inside) {
            dependency.insert("path".to_owned(), path.as_str().into());
        } else if !dependency.contains_key("workspace") {
            let number = self.outside.len();
            let outside = self.outside.entry(text("package").unwrap_or(name).to_owned());
            let outside = outside.or_insert(OutsideCrate { number, ..OutsideCrate::default() });
            outside.versions.extend(text("version").map(str::to_owned));
            outside.is_path |= path.is_some();
            dependency.retain(|key, _| !SOURCE_KEYS.contains(&key));
            let up = "../".repeat(paths::ancestors(folder).count());
            dependency
                .insert("path".to_owned(), format!("{up}{STAND_INS}/{}", outside.number).into());
        }
    }
}

fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

impl Builder {
    /// Runs Cargo on a copy, for one manifest. `read` gets its stdout, the folder of the copy as
    /// Cargo saw it, and that folder as gavel reaches it.
    pub(super) fn ask_cargo<T: Serialize + serde::de::DeserializeOwned>(
        &self,
        toolchain: &Arc<Toolchain>,
        (files, manifest): (&Tree, &str),
        arguments: &[&str],
        read: impl FnOnce(&[u8], &str, &Path) -> Option<T>,
    ) -> Result<std::result::Result<T, Rejection>> {
        let key = Key::for_this_build(&(
            "cargo",
            toolchain.key,
            tree::key_of(files),
            manifest,
            arguments,
        ));
        let ask = |sandbox: &mut Sandbox| {
            let remedy = "Cargo projects need it; install it";
            let (rustc, cargo) =
                (toolchain.rust_tool("rustc", remedy)?, toolchain.rust_tool("cargo", remedy)?);
            let scratch = sandbox.scratch()?;
            let manifest = format!("--manifest-path={scratch}/{PROJECT}/{manifest}");
            let argv =
                [&[&cargo, arguments[0], "--offline", "--quiet", &manifest], &arguments[1..]]
                    .concat();
            let mut command =
                self.tool_command(toolchain, argv.into_iter().map(str::to_owned).collect());
            // Cargo's search for a workspace stops at its home, so it never leaves the copy.
            command
                .env
                .extend([("CARGO_HOME".to_owned(), scratch.clone()), ("RUSTC".to_owned(), rustc)]);
            let measured = run_tool(sandbox, &command, files)?;
            let mut stdout = Vec::new();
            let _ = sandbox.output().take(16 * MIB).read_to_end(&mut stdout);
            let answer = read(&stdout, &scratch, sandbox.scratch_path()?);
            if let Some(answer) = answer.filter(|_| measured.succeeded()) {
                return Ok(Reply::Answer(answer));
            }
            let printed = String::from_utf8_lossy(&measured.stderr);
            let printed =
                printed.replace(&format!("{scratch}/"), "").replace(&format!("{PROJECT}/"), "");
            let mut rejection = Rejection::of_tool(&measured, &command.limits, printed.as_bytes());
            if let (Rejection::Uncompilable { message, .. }, None) =
                (&mut rejection, measured.stopped)
            {
                *message = "Cargo.toml is not accepted by Cargo".to_owned();
            }
            Ok(Reply::Failed(rejection))
        };
        let is_answer = |reply: &Reply<T>| matches!(reply, Reply::Answer(_));
        Ok(match self.ask_once(toolchain, key, ask, is_answer)? {
            Reply::Answer(answer) => Ok(answer),
            Reply::Failed(rejection) => Err(rejection),
        })
    }
}
