//! Decides which saved files start a new run under `--watch`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::arguments::Arguments;
use super::plan::Plan;
use crate::local::Samples;
use crate::model::{Course, FileRole, HostBuild, Languages, MIB, Submission};
use crate::{files, litter, spec};

/// The files and folders that a run reads.
#[derive(Clone, Default)]
pub struct WatchedPaths {
    /// Here any file matters.
    pub course: Vec<PathBuf>,
    /// In these folders only sources and what they include do, so that a report or a log can be written there.
    pub submissions: Vec<PathBuf>,
    /// What the variants' `build` commands make. Writing these is no save.
    pub binaries: Vec<PathBuf>,
    pub samples: Vec<Samples>,
    pub languages: Languages,
}

/// The paths to watch. There is no plan if a spec is bad from the start, and then only the course
/// is known.
pub fn paths(arguments: &Arguments, course: &Course, plan: Option<&Plan>) -> WatchedPaths {
    let mut own = vec![course.root.join("gavel.toml")];
    own.extend((!course.is_local).then(|| course.root.join("problems")));
    let mut submissions: Vec<PathBuf> =
        arguments.paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    if arguments.paths.is_empty() {
        submissions.push(course.root.join("submissions"));
    }
    let graded = || plan.iter().flat_map(|plan| &plan.submissions);
    let problems: BTreeSet<usize> = graded().map(|submission| submission.problem).collect();
    for problem in problems.into_iter().map(|problem| &course.problems[problem]) {
        own.extend(problem.case_folders.iter().filter(|it| !course.root.starts_with(it)).cloned());
        let is_found = |role: &FileRole| problem.has_found_samples && *role == FileRole::CaseData;
        let named = problem.files().into_iter().filter(|(role, _)| !is_found(role));
        let named = named.map(|(_, path)| path.to_owned());
        let outside = named.filter(|path| !own.iter().any(|root| path.starts_with(root)));
        let outside: Vec<PathBuf> = outside.collect();
        own.extend(outside);
        let links = problem.files().into_iter().filter(|(_, path)| path.is_symlink());
        own.extend(links.filter_map(|(_, path)| path.canonicalize().ok()));
    }
    let libraries = course.languages.0.iter().flat_map(|language| &language.read);
    let libraries = libraries.filter_map(|path| Path::new(path).canonicalize().ok());
    own.extend(libraries.filter(|path| path.starts_with(&course.root) && *path != course.root));
    for submission in graded() {
        let path = sources_of(submission, course);
        if !submissions.iter().any(|root| path.starts_with(root)) {
            submissions.push(path.to_owned());
        }
        if let Some(HostBuild::Cargo(_)) =
            submission.variant.as_ref().and_then(|it| it.host_build())
        {
            submissions.extend(packages_outside(path));
        }
    }
    let built = graded().filter(|it| sources_of(it, course) != it.path).map(|it| it.path.clone());
    let binaries = built.filter(|path| !path.is_dir()).collect();
    let samples = plan.map(|plan| plan.samples.clone()).unwrap_or_default();
    WatchedPaths {
        course: own,
        submissions,
        binaries,
        samples,
        languages: course.languages.clone(),
    }
}

/// A variant that is built on the host may use any source of its workspace or of the course.
fn sources_of<'a>(submission: &'a Submission, course: &'a Course) -> &'a Path {
    let path = &submission.path;
    match submission.variant.as_ref().and_then(|variant| variant.host_build()) {
        Some(HostBuild::Cargo(_)) => {
            path.ancestors().filter(|it| it.join("Cargo.toml").is_file()).last().unwrap_or(path)
        }
        Some(HostBuild::Command { command, .. }) if !command.is_empty() => {
            if path.starts_with(&course.root) { &course.root } else { files::folder_of(path) }
        }
        _ => path,
    }
}

/// The packages that the manifests below `project` name by a path, and the ones that those name.
fn packages_outside(project: &Path) -> Vec<PathBuf> {
    let (mut packages, mut next) = (vec![project.to_owned()], 0);
    while let Some(root) = packages.get(next).cloned() {
        next += 1;
        let entries = litter::walk(WalkDir::new(root)).flatten();
        for manifest in entries.filter(|entry| entry.file_name() == "Cargo.toml") {
            let folder = files::folder_of(manifest.path());
            let mut tables = Vec::from_iter(spec::manifest_of(folder));
            while let Some(table) = tables.pop() {
                let named = table.get("path").and_then(toml::Value::as_str);
                let named = named.and_then(|path| folder.join(path).canonicalize().ok());
                let is_new = |path: &PathBuf| !packages.iter().any(|known| path.starts_with(known));
                packages.extend(named.filter(is_new));
                tables.extend(table.values().filter_map(toml::Value::as_table).cloned());
            }
        }
    }
    packages.split_off(1)
}

/// Whether a file below `root` has a line that includes a file with the name of `path`.
fn is_included(path: &Path, root: &Path) -> bool {
    let name = files::name_of(path);
    let includes_it = |line: &str| line.contains("include") && line.contains(&name);
    let others = litter::walk(WalkDir::new(root)).flatten().filter(|entry| entry.path() != path);
    let mut texts = others.filter_map(|entry| files::read_text(entry.path(), MIB).ok());
    texts.any(|text| text.lines().any(includes_it))
}

/// Cargo makes its `target` under a name with six more characters, and then renames it.
fn is_cargos_new_folder(path: &Path) -> bool {
    let is_random = |end: &str| end.len() == 6 && end.chars().all(char::is_alphanumeric);
    files::name_of(path).strip_prefix("target").is_some_and(is_random)
        && path.with_file_name("Cargo.toml").is_file()
}

impl WatchedPaths {
    pub fn sample_folders(&self) -> BTreeSet<PathBuf> {
        self.samples.iter().flat_map(|samples| samples.searched.folders.clone()).collect()
    }

    pub fn covers(&self, path: &Path) -> bool {
        let below = |root: &PathBuf| {
            let rest = path.strip_prefix(root).ok()?;
            let mut inner = path.ancestors().take(rest.iter().count());
            (!inner.any(litter::is_litter_on_disk)).then_some(rest)
        };
        let is_source = || {
            let is_header = path.extension().is_some_and(|end| end == "h" || end == "hpp");
            self.languages.of_file(path).is_some() || is_header || path.ends_with("Cargo.toml")
        };
        if self.binaries.iter().any(|binary| binary.starts_with(path)) || is_cargos_new_folder(path)
        {
            return false;
        }
        self.course.iter().any(|root| below(root).is_some())
            || self.samples.iter().any(|samples| samples.searched.depends_on(path))
            || self.submissions.iter().any(|root| {
                below(root).is_some()
                    && (path == root || is_source() || path.is_dir() || is_included(path, root))
            })
    }
}
