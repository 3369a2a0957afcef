//! Finds what each variant was at an earlier revision.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Revision;
use crate::cache::{Key, LockedFolder};
use crate::model::{
    CargoBuild, Course, Error, HostBuild, Language, Languages, Problem, Result, Submission,
    Variant, VariantProgram,
};
use crate::run::{Engine, PreparedProblem};
use crate::spec::{self, earlier};

pub enum OldVersion {
    Absent,
    /// The same program, with the same arguments and variables.
    Same,
    /// It existed, but cannot be built for this reason.
    Unavailable(&'static str),
    Different(Submission),
}

/// The whole tree of a revision, and its course.
pub struct OldTree<'a> {
    revision: &'a Revision,
    today: &'a Course,
    /// It has today's cases and limits, and that revision's languages, harnesses and variants.
    course: Arc<Course>,
    _lock: Option<LockedFolder>,
    tree: PathBuf,
}

impl<'a> OldTree<'a> {
    pub fn check_out(engine: &Engine, today: &'a Course, revision: &'a Revision) -> Result<Self> {
        let lock = engine.cache.revision_folder(&revision.top, &engine.host.cancel);
        engine.host.cancel.check()?;
        let home = match &lock {
            Some(folder) => folder.path.clone(),
            None => engine.host.new_folder("revision")?,
        };
        let tree = revision.check_out(&home);
        engine.host.cancel.check()?;
        let tree = tree?;
        let paths = Paths { revision, tree: &tree, cargo_target: home.join("target") };
        let course = Arc::new(paths.course(today));
        Ok(OldTree { revision, today, course, _lock: lock, tree })
    }

    pub fn version_of(&self, engine: &Engine, new: &Submission) -> Result<OldVersion> {
        let old = match self.find(new)? {
            OldVersion::Different(old) => {
                Submission { built_in: Some(Arc::clone(&self.course)), ..old }
            }
            other => return Ok(other),
        };
        let prepared = PreparedProblem::new(engine, self.today, &self.today.problems[new.problem]);
        let key = |submission: &Submission| -> Option<Key> {
            Some(prepared.result_key(&prepared.recipe(submission).ok()?.ok()?))
        };
        let is_same = key(new).is_some_and(|new| Some(new) == key(&old));
        engine.host.cancel.check()?;
        Ok(if is_same { OldVersion::Same } else { OldVersion::Different(old) })
    }

    fn find(&self, new: &Submission) -> Result<OldVersion> {
        let Some(variant) = &new.variant else {
            let path = self.revision.place_in(&self.tree, &new.path).ok_or_else(|| {
                Error::Usage(format!(
                    "{} is outside the repository, so --against has nothing to compare it with",
                    new.path.display()
                ))
            })?;
            return Ok(match path.exists() {
                true => OldVersion::Different(Submission { path, ..new.clone() }),
                false => OldVersion::Absent,
            });
        };
        let mut all = spec::variants_of(&self.course, new.problem);
        let Some(old) = all.find(|old| old.label == new.label) else {
            return Ok(OldVersion::Absent);
        };
        let build = old.variant.as_ref().and_then(|variant| variant.host_build());
        let is_given =
            matches!(build, Some(HostBuild::Command { command, .. }) if command.is_empty());
        let is_made = matches!(build, Some(HostBuild::Command { .. })) && !is_given;
        Ok(
            if !old.path.starts_with(&self.tree) || !variant.path().starts_with(&self.revision.top)
            {
                OldVersion::Unavailable("its program is outside the repository")
            } else if is_given && !old.path.exists() {
                OldVersion::Unavailable("its binary is not in git; give the variant `build`")
            } else if !is_made && !old.path.exists() {
                OldVersion::Absent
            } else if build.is_some() && !is_given && !self.today.host_builds {
                OldVersion::Unavailable("its old build needs `host_builds`")
            } else {
                OldVersion::Different(old)
            },
        )
    }
}

/// Leads from the working tree to the old one.
struct Paths<'a> {
    revision: &'a Revision,
    tree: &'a Path,
    /// It outlasts the tree, so that crates from a registry are built only once.
    cargo_target: PathBuf,
}

impl Paths<'_> {
    fn old(&self, path: &Path) -> PathBuf {
        self.revision.place_in(self.tree, path).unwrap_or(path.to_owned())
    }

    fn course(&self, today: &Course) -> Course {
        let root = self.old(&today.root);
        let problem = |problem: &Problem| {
            // A spec that is new can still describe the old tree.
            let mut old = earlier::problem(today, problem, &root).unwrap_or_else(|| Problem {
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
            VariantProgram::Host(HostBuild::Command { command, folder, binary }) => {
                let (command, folder, binary) = (command.clone(), old(folder), old(binary));
                VariantProgram::Host(HostBuild::Command { command, folder, binary })
            }
            VariantProgram::Host(HostBuild::Cargo(build)) => {
                let (path, target_dir) = (old(&build.path), Some(self.cargo_target.clone()));
                self.lend_lock_files(&path);
                VariantProgram::Host(HostBuild::Cargo(CargoBuild {
                    path,
                    target_dir,
                    ..build.clone()
                }))
            }
        };
        Variant { program, ..variant.clone() }
    }

    /// If `Cargo.lock` is not in git, the old build would get newer crates than today's has.
    fn lend_lock_files(&self, project: &Path) {
        for folder in project.strip_prefix(self.tree).into_iter().flat_map(Path::ancestors) {
            let lock_in = |top: &Path| top.join(folder).join("Cargo.lock");
            if !lock_in(self.tree).exists() {
                let _ = std::fs::copy(lock_in(&self.revision.top), lock_in(self.tree));
            }
        }
    }
}
