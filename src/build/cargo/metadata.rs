//! The packages in a submission and their targets, from `cargo metadata`.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::copy::{PROJECT, ProjectCopy};
use super::layout::is_manifest;
use crate::build::tree::Tree;
use crate::build::{Builder, Rejection, Toolchain};
use crate::model::{Result, paths};

/// Cargo is asked about this many separate projects. The members of a workspace count as one.
const MAX_PROJECTS: usize = 100;

/// Its paths are relative to the submission.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Package {
    pub manifest: String,
    pub name: String,
    /// The name and the source of each binary.
    pub binaries: Vec<(String, String)>,
    /// Its crate name and its source.
    pub library: Option<(String, String)>,
    /// The source of each integration test.
    pub tests: Vec<String>,
    pub default_run: Option<String>,
    /// False if its workspace lists other packages under `default-members`.
    pub is_default_member: bool,
    /// Why Cargo refuses it. It then has no targets.
    pub error: Option<Rejection>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<PackageMetadata>,
    #[serde(default)]
    workspace_default_members: Vec<String>,
}

#[derive(Deserialize)]
struct PackageMetadata {
    id: String,
    name: String,
    manifest_path: String,
    default_run: Option<String>,
    targets: Vec<TargetMetadata>,
}

#[derive(Deserialize)]
struct TargetMetadata {
    name: String,
    kind: Vec<String>,
    src_path: String,
}

impl Builder {
    pub(in crate::build) fn cargo_packages(
        &self,
        toolchain: &Arc<Toolchain>,
        files: &Tree,
    ) -> Result<Vec<Package>> {
        let copy = ProjectCopy::of(files);
        let mut manifests: Vec<&String> = files.keys().filter(|name| is_manifest(name)).collect();
        manifests.sort_by_key(|name| name.matches('/').count());
        let (mut packages, mut asked): (Vec<Package>, usize) = (Vec::new(), 0);
        for manifest in manifests {
            if packages.iter().any(|known| known.manifest == *manifest) || asked == MAX_PROJECTS {
                continue;
            }
            asked += 1;
            let arguments = ["metadata", "--no-deps", "--format-version=1"];
            match self.ask_cargo(toolchain, (&copy.files, manifest), &arguments, read)? {
                Ok(mut found) => {
                    found.retain(|new| packages.iter().all(|known| known.manifest != new.manifest));
                    packages.extend(found);
                }
                Err(rejection) => {
                    let (manifest, error) = (manifest.clone(), Some(rejection));
                    packages.push(Package { manifest, error, ..Package::default() });
                }
            }
        }
        log::debug!("Cargo reports {packages:?}");
        Ok(packages)
    }
}

fn read(json: &[u8], scratch: &str, _: &Path) -> Option<Vec<Package>> {
    let metadata: Metadata = serde_json::from_slice(json).ok()?;
    let prefix = format!("{scratch}/{PROJECT}/");
    let relative = |path: &str| paths::normalise(path.strip_prefix(&prefix)?);
    let package = |found: PackageMetadata| {
        let targets = |kinds: &[&str]| -> Vec<(String, String)> {
            let fits =
                |target: &&TargetMetadata| target.kind.iter().any(|it| kinds.contains(&&**it));
            let fitting = found.targets.iter().filter(fits);
            fitting.filter_map(|it| Some((it.name.clone(), relative(&it.src_path)?))).collect()
        };
        Some(Package {
            manifest: relative(&found.manifest_path)?,
            binaries: targets(&["bin"]),
            library: targets(&["lib", "rlib"]).pop(),
            tests: targets(&["test"]).into_iter().map(|(_, source)| source).collect(),
            is_default_member: metadata.workspace_default_members.contains(&found.id),
            name: found.name,
            default_run: found.default_run,
            error: None,
        })
    };
    Some(metadata.packages.into_iter().filter_map(package).collect())
}
