//! The course of an earlier revision, with today's cases and limits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Revision;
use crate::cache::Key;
use crate::files;
use crate::model::{
    CargoBuild, Course, HostBuild, Language, Languages, Problem, Variant, VariantProgram,
};
use crate::spec::earlier;

/// Cargo reads these from a project's folder and from those above it.
const CARGO_SETTINGS: [&str; 5] =
    ["Cargo.lock", ".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];

/// Leads from the working tree to the old one.
pub struct Paths<'a> {
    pub revision: &'a Revision,
    pub tree: &'a Path,
    /// It outlasts the tree, so that crates from a registry are built only once.
    pub cargo_target: PathBuf,
}

impl Paths<'_> {
    pub fn old(&self, path: &Path) -> PathBuf {
        self.revision.place_in(self.tree, path).unwrap_or(path.to_owned())
    }

    pub fn course(&self, today: &Course) -> Course {
        let root = self.old(&today.root);
        let problem = |problem: &Problem| {
            // A spec that is new can still describe the old tree.
            let spec = self.old(&problem.spec);
            let mut old =
                earlier::problem(today, problem, &root, &spec).unwrap_or_else(|| Problem {
                    include: problem.include.as_ref().map(|new| {
                        Some(self.old(new)).filter(|old| old.exists()).unwrap_or(new.clone())
                    }),
                    ..problem.clone()
                });
            old.variants = old.variants.iter().map(|it| Arc::new(self.variant(it))).collect();
            old
        };
        Course {
            problems: today.problems.iter().map(problem).collect(),
            languages: self.languages(&today.languages, &root),
            root,
            assignments: Vec::new(),
            ..*today
        }
    }

    fn languages(&self, today: &Languages, root: &Path) -> Languages {
        let earlier = earlier::languages(root).unwrap_or_default();
        let language = |new: &Language| match earlier.0.iter().find(|old| old.name == new.name) {
            // Both revisions run under today's limits.
            Some(old) => Language {
                time_factor: new.time_factor,
                extra_memory: new.extra_memory,
                ..old.clone()
            },
            None => new.clone(),
        };
        Languages(today.0.iter().map(language).collect())
    }

    /// An old spec may have absolute paths, and those lead to the working tree too.
    fn variant(&self, variant: &Variant) -> Variant {
        let old = |path: &Path| {
            if path.starts_with(self.tree) { path.to_owned() } else { self.old(path) }
        };
        let program = match &variant.program {
            VariantProgram::Source(path) => VariantProgram::Source(old(path)),
            VariantProgram::Host(HostBuild::Command { command, folder, binary, .. }) => {
                let (folder, binary) = (old(folder), old(binary));
                // A spec that is new has no folder yet.
                let _ = folder.starts_with(self.tree).then(|| std::fs::create_dir_all(&folder));
                let word = |word: &String| self.old_word(word).unwrap_or(word.clone());
                let (command, env) = (command.iter().map(word).collect(), self.old_variables());
                VariantProgram::Host(HostBuild::Command { command, folder, binary, env })
            }
            VariantProgram::Host(HostBuild::Cargo(build)) => {
                VariantProgram::Host(HostBuild::Cargo(self.cargo_build(build, old(&build.path))))
            }
        };
        Variant { program, ..variant.clone() }
    }

    /// `None` unless the word is an absolute path in the working tree that the old tree has too.
    fn old_word(&self, word: &str) -> Option<String> {
        let real = Some(Path::new(word)).filter(|path| path.is_absolute())?.canonicalize().ok()?;
        let old = self.revision.place_in(self.tree, &real).filter(|old| old.exists())?;
        old.into_os_string().into_string().ok()
    }

    /// A makefile that uses `$(PWD)` would otherwise build today's sources.
    fn old_variables(&self) -> BTreeMap<String, String> {
        let all = std::env::vars_os();
        all.filter_map(|(name, value)| {
            Some((name.into_string().ok()?, self.old_word(value.to_str()?)?))
        })
        .collect()
    }

    fn cargo_build(&self, build: &CargoBuild, mut path: PathBuf) -> CargoBuild {
        // A folder with no manifest only stands for the project above it, and may be new.
        if !path.exists() && !build.path.join("Cargo.toml").exists() {
            let project = build.path.ancestors().find(|it| it.join("Cargo.toml").exists());
            path = project
                .filter(|_| !build.path.starts_with(self.tree))
                .map_or(path, |it| self.old(it));
        }
        let inner = path.strip_prefix(self.tree).unwrap_or(Path::new(""));
        for folder in inner.ancestors().filter(|it| self.tree.join(it).is_dir()) {
            CARGO_SETTINGS.into_iter().for_each(|name| self.lend(&folder.join(name)));
        }
        // In one folder, Cargo takes packages of the same name from two projects for each other.
        let name = Key::of_bytes(inner.as_os_str().as_encoded_bytes()).to_string();
        CargoBuild { target_dir: Some(self.cargo_target.join(name)), path, ..build.clone() }
    }

    /// Settings that are not in git must be the same for both builds.
    fn lend(&self, path: &Path) {
        let (new, old) = (self.revision.top.join(path), self.tree.join(path));
        let (content, old_content) = (std::fs::read(new).ok(), std::fs::read(&old).ok());
        let lacks_its_lock = old_content.is_none() && path.ends_with("Cargo.lock");
        if content != old_content && (lacks_its_lock || self.revision.ignores(path)) {
            let _ = std::fs::create_dir_all(files::folder_of(&old));
            let _ =
                content.map_or_else(|| std::fs::remove_file(&old), |it| std::fs::write(&old, it));
        }
    }
}
