//! Turns Cargo's plan into calls that use the course's own command and crates.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::copy::{OutsideCrate, ProjectCopy};
use super::layout::{self, is_manifest};
use super::metadata::Package;
use super::plan::Unit;
use crate::build::crates::{Crates, allowed_list, is_same_series};
use crate::build::recipe::{BINARY, Recipe};
use crate::build::rust::RustcCall;
use crate::build::tree::Tree;
use crate::build::{BuildResult, Builder, Rejection};
use crate::model::{paths, text};

const MAX_CRATES: usize = 100;
const HARNESS_BINARY: &str = "gavel-harness";
/// The name under which a harness reaches the student's library.
pub const LIBRARY_ALIAS: &str = "gavel_submission";

/// The program of a project that is to be built.
#[derive(Clone)]
pub struct Target {
    pub package: Package,
    pub goal: Goal,
    /// Build it even if it lists crates that are not allowed. It fails only if it uses one.
    pub ignores_unlisted_crates: bool,
}

#[derive(Clone, PartialEq, serde::Serialize)]
pub enum Goal {
    /// The harness, at the recipe's entry.
    Harness,
    Library,
    Binary(String),
}

impl Builder {
    /// The calls that build a target, with its own as the last.
    pub(in crate::build) fn cargo_calls(
        &self,
        recipe: &mut Recipe,
        target: &Target,
    ) -> BuildResult<Vec<RustcCall>> {
        let toolchain = Arc::clone(&recipe.toolchain);
        let (files, build_scripts) = without_build_scripts(recipe, target);
        let copy = ProjectCopy::of(&files);
        let flag = match &target.goal {
            Goal::Harness => format!("--bin={HARNESS_BINARY}"),
            Goal::Library => "--lib".to_owned(),
            Goal::Binary(name) => format!("--bin={name}"),
        };
        let units = match self.cargo_plan(&toolchain, &copy, &target.package.manifest, &flag)? {
            Ok(units) => units,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let (own, outside): (Vec<&Unit>, Vec<&Unit>) =
            units.iter().partition(|it| it.source.is_some());
        let is_used =
            |manifest: &String| own.iter().flat_map(|it| &it.path_env).any(|it| it.1 == *manifest);
        if build_scripts.iter().any(is_used) && !target.ignores_unlisted_crates {
            recipe.doubts.on_any_failure("it has a build script, which was not run".to_owned());
            return Ok(Err(Rejection::uncompilable(
                "a build script is not run here; remove build.rs, or check your own work with --cargo",
            )));
        }
        if own.len() > MAX_CRATES {
            return Ok(Err(Rejection::uncompilable(format!("it has over {MAX_CRATES} crates"))));
        }
        let mut unlisted = outside.iter().filter_map(|unit| why_refused(unit, &copy, recipe));
        if let Some(message) = unlisted.next().filter(|_| !target.ignores_unlisted_crates) {
            if outside
                .iter()
                .any(|unit| copy.outside.get(&unit.package).is_none_or(|it| it.is_path))
            {
                recipe.doubts.on_any_failure(message.clone());
            }
            return Ok(Err(Rejection::uncompilable(message)));
        }
        let is_allowed = |unit: &&Unit| toolchain.language.crates.contains_key(&unit.package);
        let needs_crates = outside.iter().any(is_allowed)
            || target.goal == Goal::Harness && recipe.mentions_a_crate();
        let crates = needs_crates.then(|| self.use_crates(recipe)).transpose()?;
        let mut notes = override_notes(&copy, &outside, crates.as_deref(), &recipe.files);
        notes.retain(|note| !recipe.notes.contains(note));
        recipe.notes.extend(notes);
        let mut calls: Vec<RustcCall> =
            own.iter().map(|unit| call(unit, &units, crates.as_deref())).collect();
        if let (Goal::Harness, Some(last), Some(unit)) =
            (&target.goal, calls.last_mut(), own.last())
        {
            last.flags.extend(harness_externs(unit, &units, crates.as_deref()));
        }
        Ok(Ok(calls))
    }
}

/// The files with build scripts turned off, and the manifests that had one. For a harness, its
/// entry replaces the package's binaries, so nothing in the manifest can choose another program.
fn without_build_scripts(recipe: &Recipe, target: &Target) -> (Tree, Vec<String>) {
    let (mut files, mut with_scripts) = (recipe.files.clone(), Vec::new());
    for (name, content) in files.iter_mut().filter(|(name, _)| is_manifest(name)) {
        let Ok(mut manifest) = layout::parse(content) else { continue };
        let Some(package) = manifest.get_mut("package").and_then(toml::Value::as_table_mut) else {
            continue;
        };
        let folder = paths::folder(name);
        let has_script = match package.insert("build".to_owned(), false.into()) {
            Some(setting) => setting.as_bool() != Some(false),
            None => recipe.files.contains_key(&paths::join(folder, "build.rs")),
        };
        with_scripts.extend(has_script.then(|| name.clone()));
        package.remove("links");
        if *name == target.package.manifest && target.goal == Goal::Harness {
            package.remove("default-run");
            package.insert("autobins".to_owned(), false.into());
            let path = recipe.entry.strip_prefix(&paths::join(folder, "")).unwrap_or(&recipe.entry);
            manifest.insert(
                "bin".to_owned(),
                vec![toml::toml! { name = HARNESS_BINARY path = path }].into(),
            );
        }
        *content = manifest.to_string().into_bytes();
    }
    (files, with_scripts)
}

/// Why a crate from outside the submission may not be used, if it may not.
fn why_refused(unit: &Unit, copy: &ProjectCopy, recipe: &Recipe) -> Option<String> {
    let (language, name) = (&recipe.toolchain.language, text::one_line(&unit.package));
    match copy.outside.get(&unit.package) {
        Some(_) if language.crates.contains_key(&unit.package) => None,
        Some(OutsideCrate { is_path: false, .. }) => {
            Some(format!("the dependency `{name}` is not allowed; {}", allowed_list(language)))
        }
        _ => Some(format!(
            "the crate `{name}` lies outside the submission; send it too, or check your own work with --cargo"
        )),
    }
}

fn file_of(unit: &Unit) -> String {
    match unit.crate_type.as_str() {
        "bin" => BINARY.to_owned(),
        "proc-macro" => {
            format!("lib{}-{}{}", unit.crate_name, unit.id, std::env::consts::DLL_SUFFIX)
        }
        _ => format!("lib{}-{}.rlib", unit.crate_name, unit.id),
    }
}

fn call(unit: &Unit, units: &[Unit], crates: Option<&Crates>) -> RustcCall {
    let mut flags = vec![format!("-Cmetadata={}", unit.id), "-Ldependency=.".to_owned()];
    flags.extend(unit.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
    flags.extend(crates.map(Crates::search_flag));
    if unit.crate_type == "proc-macro" {
        flags.push("--extern=proc_macro".to_owned());
    }
    for (name, id) in &unit.externs {
        let Some(used) = units.iter().find(|other| other.id == *id) else { continue };
        // A crate's library may have another name than its package, unless the student renamed it.
        let rename = Some(name.as_str()).filter(|name| *name != used.crate_name);
        flags.extend(match used.source {
            Some(_) => Some(format!("--extern={name}={}", file_of(used))),
            None => crates.and_then(|crates| crates.extern_flag(&used.package, rename)),
        });
    }
    RustcCall {
        source: unit.source.clone().unwrap_or_default(),
        output: file_of(unit),
        edition: unit.edition.clone(),
        crate_name: unit.crate_name.clone(),
        crate_type: unit.crate_type.clone(),
        flags,
        is_for_compiler: unit.is_for_compiler,
        env: unit.env.clone(),
        path_env: unit.path_env.clone(),
    }
}

/// What a harness may use whatever the manifest says: the student's library and the allowed crates.
fn harness_externs(harness: &Unit, units: &[Unit], crates: Option<&Crates>) -> Vec<String> {
    let used: BTreeMap<&str, &Unit> = (units.iter())
        .filter(|unit| harness.externs.iter().any(|(_, id)| *id == unit.id))
        .map(|unit| (unit.package.as_str(), unit))
        .collect();
    let library = used.get(harness.package.as_str()).map(|unit| file_of(unit));
    let mut flags = Vec::from_iter(library.map(|file| format!("--extern={LIBRARY_ALIAS}={file}")));
    for crates in crates.iter() {
        let others = crates.libraries.keys().filter(|name| !used.contains_key(name.as_str()));
        flags.extend(others.filter_map(|name| crates.extern_flag(name, None)));
    }
    flags
}

/// A note for each setting of the project's that the course overrides.
fn override_notes(
    copy: &ProjectCopy,
    outside: &[&Unit],
    crates: Option<&Crates>,
    files: &Tree,
) -> Vec<String> {
    let mut notes = Vec::new();
    for (manifest, table) in &copy.overridden {
        let what = if *table == "profile" { "the compiler's flags" } else { "the crates" };
        notes
            .push(format!("[{table}] in {manifest} is ignored, because the course decides {what}"));
    }
    for name in files.keys().filter(|name| paths::stem(name) == "rust-toolchain") {
        notes.push(format!("{name} is ignored, because the course decides the version of Rust"));
    }
    for unit in outside {
        let Some(library) = crates.and_then(|crates| crates.libraries.get(&unit.package)) else {
            continue;
        };
        let (name, version) = (&unit.package, &library.version);
        let asked = copy.outside.get(name).into_iter().flat_map(|it| &it.versions);
        for wanted in asked.filter(|wanted| !allows(wanted, version)) {
            notes.push(format!(
                "Cargo.toml asks for {name} {wanted}, but the course has version {version}"
            ));
        }
        let features = unit.cfgs.iter().filter_map(|cfg| cfg.split('"').nth(1));
        for feature in
            features.filter(|it| *it != "default" && !library.features.iter().any(|own| own == it))
        {
            notes.push(format!(
                "Cargo.toml asks for the feature `{feature}` of {name}, which the course leaves off"
            ));
        }
    }
    notes.dedup();
    notes.iter().map(|note| text::one_line(note)).collect()
}

/// Whether a requirement in a manifest fits a version, as far as a note needs to know.
fn allows(requirement: &str, version: &str) -> bool {
    match requirement.trim().strip_prefix('=') {
        Some(exact) => version.starts_with(exact.trim()),
        None if requirement.contains(['*', '<', '>']) => true,
        None => is_same_series(requirement.trim_start_matches(['^', '~', ' ']), version),
    }
}
