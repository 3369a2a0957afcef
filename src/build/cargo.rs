//! What a student's `Cargo.toml` may decide: the edition, the targets and the dependencies.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::Rejection;
use super::crates::allowed_list;
use super::tree::Tree;
use crate::model::{Language, text};

pub const MANIFEST: &str = "Cargo.toml";

#[derive(Deserialize)]
struct Manifest {
    package: PackageTable,
    lib: Option<TargetTable>,
    #[serde(default)]
    bin: Vec<TargetTable>,
    #[serde(default)]
    dependencies: BTreeMap<String, toml::Value>,
    #[serde(default)]
    features: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct PackageTable {
    name: String,
    version: Option<toml::Value>,
    edition: Option<toml::Value>,
    build: Option<toml::Value>,
    default_run: Option<String>,
}

#[derive(Default, Deserialize)]
struct TargetTable {
    name: Option<String>,
    path: Option<String>,
}

pub struct Project {
    pub main: String,
    /// Its crate name and its path.
    pub library: Option<(String, String)>,
    pub edition: String,
    /// The name in the source, and the name in the course's list.
    pub dependencies: Vec<(String, String)>,
    pub features: BTreeSet<String>,
    pub env: Vec<(String, String)>,
}

pub fn read(tree: &Tree, language: &Language) -> Result<Project, Rejection> {
    let manifest: Manifest = toml::from_str(&encoding_rs::UTF_8.decode(&tree[MANIFEST]).0)
        .map_err(|error| Rejection::Uncompilable {
            message: "Cargo.toml is not the manifest of one package".to_owned(),
            output: text::excerpt(error.to_string().as_bytes(), 20, 2000),
        })?;
    let package = &manifest.package;
    let has_build_script = package
        .build
        .as_ref()
        .map_or(tree.contains_key("build.rs"), |build| build.as_bool() != Some(false));
    if has_build_script {
        return Err(Rejection::uncompilable("a build script is not run here; remove build.rs"));
    }
    let mut dependencies = Vec::new();
    for (name, value) in &manifest.dependencies {
        let real_name = value.get("package").and_then(toml::Value::as_str).unwrap_or(name);
        if !language.crates.contains_key(real_name) {
            let name = text::one_line(real_name);
            return Err(Rejection::uncompilable(format!(
                "the dependency `{name}` is not allowed; {}",
                allowed_list(language)
            )));
        }
        dependencies.push((name.replace('-', "_"), real_name.to_owned()));
    }
    let present = |path: &str| {
        Some(path.trim_start_matches("./").to_owned()).filter(|path| tree.contains_key(path))
    };
    let library = manifest.lib.as_ref();
    let library_name = library
        .and_then(|library| library.name.as_ref())
        .unwrap_or(&package.name)
        .replace('-', "_");
    let library_path =
        present(library.and_then(|library| library.path.as_deref()).unwrap_or("src/lib.rs"));
    let version = package.version.as_ref().and_then(toml::Value::as_str).unwrap_or("0.0.0");
    let env = [
        ("CARGO_PKG_NAME", package.name.as_str()),
        ("CARGO_PKG_VERSION", version),
        ("CARGO_MANIFEST_DIR", "."),
    ];
    // As for Cargo, no edition means 2015. One inherited from a workspace is out of our sight.
    let edition = package
        .edition
        .as_ref()
        .map_or("2015", |edition| edition.as_str().unwrap_or(&language.edition));
    let project = Project {
        main: main_target(&manifest, tree)?,
        library: library_path.map(|path| (library_name, path)),
        edition: edition.to_owned(),
        dependencies,
        features: default_features(&manifest.features),
        env: env.map(|(name, value)| (name.to_owned(), value.to_owned())).to_vec(),
    };
    // These go into the compiler's arguments, so they must be no more than names.
    let names = [&package.name, &project.edition]
        .into_iter()
        .chain(project.library.iter().map(|(name, _)| name));
    let names = names
        .chain(&project.features)
        .chain(manifest.dependencies.keys())
        .map(String::as_str)
        .chain([version]);
    let is_plain = |name: &str| {
        name.len() < 200
            && name.chars().all(|letter| letter.is_alphanumeric() || "-_.+".contains(letter))
    };
    if names.clone().count() > 1000 || !names.into_iter().all(is_plain) {
        return Err(Rejection::uncompilable(
            "a name in Cargo.toml is not valid; use only letters, digits, - and _",
        ));
    }
    Ok(project)
}

fn main_target(manifest: &Manifest, tree: &Tree) -> Result<String, Rejection> {
    let package = &manifest.package;
    let mut targets: BTreeMap<&str, &str> = BTreeMap::new();
    for path in tree.keys() {
        let in_bin = path
            .strip_prefix("src/bin/")
            .and_then(|name| name.strip_suffix("/main.rs").or(name.strip_suffix(".rs")));
        let name = if path == "src/main.rs" { Some(package.name.as_str()) } else { in_bin };
        targets.extend(name.filter(|name| !name.contains('/')).map(|name| (name, path.as_str())));
    }
    for target in &manifest.bin {
        if let Some(path) = target
            .path
            .as_deref()
            .map(|path| path.trim_start_matches("./"))
            .filter(|path| tree.contains_key(*path))
        {
            targets.retain(|_, found| *found != path);
            targets.insert(target.name.as_deref().unwrap_or(path), path);
        }
    }
    let only = targets.values().next().filter(|_| targets.len() == 1);
    let chosen =
        only.or(targets.get(package.default_run.as_ref().unwrap_or(&package.name).as_str()));
    chosen.map(|path| (*path).to_owned()).ok_or_else(|| {
        Rejection::uncompilable(
            "the project has no single program to run; give it a src/main.rs, or set `default-run`",
        )
    })
}

fn default_features(table: &BTreeMap<String, Vec<String>>) -> BTreeSet<String> {
    let (mut features, mut unvisited) = (BTreeSet::new(), vec!["default"]);
    while let Some(name) = unvisited.pop() {
        if let Some(implied) = table.get(name).filter(|_| features.insert(name.to_owned())) {
            unvisited.extend(implied.iter().map(String::as_str));
        }
    }
    features
}
