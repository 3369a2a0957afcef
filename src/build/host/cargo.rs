//! Builds a binary of the user's workspace with the user's Cargo.

use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;

use super::process::{self, Finished};
use super::{Binaries, read_binary};
use crate::build::BuildResult;
use crate::build::tree::Tree;
use crate::cache::Key;
use crate::files;
use crate::model::{Cancel, CargoBuild, Context, Error, Result, text};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    #[serde(default)]
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    default_run: Option<String>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

/// One line of `--message-format=json`.
#[derive(Deserialize)]
struct Message {
    reason: String,
    executable: Option<PathBuf>,
    target: Option<Target>,
}

/// A binary, and the package that has it.
type Binary<'a> = (&'a Package, &'a str);

pub fn build(build: &CargoBuild, cancel: &Cancel) -> BuildResult<Binaries> {
    let asked = cargo(build, &["metadata", "--no-deps", "--format-version=1"], cancel)?;
    if !asked.status.success() {
        return Err(refusal(&asked));
    }
    let metadata: Metadata =
        serde_json::from_slice(&asked.stdout).or_judge("cannot read `cargo metadata`")?;
    let target_dir = build.target_dir.clone().or_else(|| own_target_folder(&metadata));
    let build = &CargoBuild { target_dir, ..build.clone() };
    let main = main_binary(&metadata, build)?;
    let mut binaries = Tree::new();
    let extras = build.extra_bins.iter().map(|name| named(&metadata, name, Some(main.0)));
    for (package, name) in std::iter::once(Ok(main)).chain(extras).collect::<Result<Vec<_>>>()? {
        let features = if package.id == main.0.id { &build.features[..] } else { &[] };
        let mut flags = vec![
            format!("--package={}", package.id),
            format!("--bin={name}"),
            format!("--profile={}", build.profile),
        ];
        flags.extend(features.iter().map(|feature| format!("--features={feature}")));
        let flags = flags.iter().map(String::as_str);
        let words = ["build", "--message-format=json-render-diagnostics"].into_iter().chain(flags);
        let ran = cargo(build, &Vec::from_iter(words), cancel)?;
        let lines = ran.stdout.split(|byte| *byte == b'\n');
        let messages: Vec<Message> =
            lines.filter_map(|it| serde_json::from_slice(it).ok()).collect();
        let is_own = |it: &&Message| it.target.as_ref().is_some_and(|target| target.name == name);
        match messages.iter().filter(is_own).find_map(|it| it.executable.as_ref()) {
            Some(path) if ran.status.success() => {
                binaries.insert(name.to_owned(), read_binary(path)?);
            }
            // Cargo says this only if it came as far as compiling.
            _ if messages.iter().any(|it| it.reason == "build-finished") => {
                return ran.failure("Cargo", &ran.stderr).map(Err);
            }
            _ => return Err(refusal(&ran)),
        }
    }
    Ok(Ok((main.1.to_owned(), binaries)))
}

/// In a folder that several projects share, Cargo takes packages of the same name for each other.
fn own_target_folder(metadata: &Metadata) -> Option<PathBuf> {
    let Metadata { workspace_root, target_directory, .. } = metadata;
    let name = Key::of_bytes(workspace_root.as_os_str().as_encoded_bytes());
    let is_shared = !target_directory.starts_with(workspace_root);
    is_shared.then(|| target_directory.join(format!("gavel/{name}")))
}

fn cargo(build: &CargoBuild, arguments: &[&str], cancel: &Cancel) -> Result<Finished> {
    if !build.path.is_dir() {
        return Err(Error::Judge(format!("there is no folder {}", build.path.display())));
    }
    let mut command = Command::new("cargo");
    if let Some(folder) = &build.target_dir {
        command.env("CARGO_TARGET_DIR", folder).env("CARGO_BUILD_BUILD_DIR", folder);
    }
    process::run(command.args(arguments).current_dir(&build.path), cancel)
}

/// A fault in a manifest or in the spec, or a crate that cannot be downloaded.
fn refusal(ran: &Finished) -> Error {
    let said = process::from_first_error(&ran.stderr);
    Error::Judge(format!("Cargo cannot start the build: {}", said.trim_start_matches("error: ")))
}

fn binaries_of(package: &Package) -> impl Iterator<Item = Binary<'_>> {
    let binaries = package.targets.iter().filter(|target| target.kind == ["bin"]);
    binaries.map(move |target| (package, target.name.as_str()))
}

/// The binary of this name. If several packages have one, that of `preferred` is meant.
fn named<'a>(
    metadata: &'a Metadata,
    name: &str,
    preferred: Option<&Package>,
) -> Result<Binary<'a>> {
    let all = || metadata.packages.iter().flat_map(binaries_of);
    let found: Vec<Binary<'a>> = all().filter(|(_, own)| *own == name).collect();
    let own = found.iter().find(|(package, _)| preferred.is_some_and(|it| it.id == package.id));
    match (own, &found[..]) {
        (Some(binary), _) | (None, [binary]) => Ok(*binary),
        (None, []) => {
            let hint = text::suggest(name, all().map(|(_, own)| own));
            Err(Error::Judge(format!("the workspace has no binary `{name}`; {hint}")))
        }
        _ => Err(Error::Judge(format!("several packages have a binary `{name}`; add `package`"))),
    }
}

/// The binary that the spec names, or else the one that `cargo run` would start.
fn main_binary<'a>(metadata: &'a Metadata, build: &CargoBuild) -> Result<Binary<'a>> {
    let all = metadata.packages.iter();
    if let Some(source) = &build.source {
        let starts_there = |(package, name): &Binary<'_>| {
            let is_it = |it: &Target| it.name == *name && files::resolved(&it.src_path) == *source;
            package.targets.iter().any(|target| target.kind == ["bin"] && is_it(target))
        };
        return all.flat_map(binaries_of).find(starts_there).ok_or_else(|| {
            Error::Judge(format!("no binary of this Cargo project starts in {}", source.display()))
        });
    }
    let packages: Vec<&Package> = match (&build.package, &build.bin) {
        (None, Some(name)) => return named(metadata, name, None),
        (None, None) => {
            all.filter(|it| metadata.workspace_default_members.contains(&it.id)).collect()
        }
        (Some(name), _) => {
            let hint = text::suggest(name, all.clone().map(|it| it.name.as_str()));
            let missing = || Error::Judge(format!("the workspace has no package `{name}`; {hint}"));
            vec![all.clone().find(|it| it.name == *name).ok_or_else(missing)?]
        }
    };
    let candidates = || packages.iter().copied().flat_map(binaries_of);
    let is_meant = |(package, name): &Binary<'_>| {
        build.bin.as_ref().or(package.default_run.as_ref()).is_none_or(|wanted| wanted == name)
    };
    match candidates().filter(is_meant).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        _ => {
            let typed = build.bin.as_deref().unwrap_or("");
            let hint = text::suggest(typed, candidates().map(|(_, name)| name));
            Err(Error::Judge(format!(
                "name one binary of the package, with `bin` or by its source; {hint}"
            )))
        }
    }
}
