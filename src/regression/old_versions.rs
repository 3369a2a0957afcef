//! Finds what each variant was at an earlier revision.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Revision;
use super::checkout::check_out;
use super::old_course::Paths;
use crate::cache::{Key, LockedFolder};
use crate::model::{Course, Data, Error, HostBuild, Problem, Result, Submission};
use crate::run::{Engine, PreparedProblem};
use crate::{build, spec};

pub enum OldVersion {
    Absent,
    /// The same program, with the same arguments and variables.
    Same,
    /// It existed, but cannot be compared for this reason.
    Unavailable(String),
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
        let temporary = engine.host.new_folder("revision")?;
        let home = lock.as_ref().map_or(&temporary, |folder| &folder.path);
        // Below the working tree, Cargo would find today's workspace and today's settings.
        let tree =
            check_out(revision, if home.starts_with(&revision.top) { &temporary } else { home });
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
        if !is_same {
            return Ok(OldVersion::Different(old));
        }
        Ok(self.changed_file(prepared.problem).map_or(OldVersion::Same, |path| {
            let path = self.today.label(path);
            OldVersion::Unavailable(format!("only {path} changed, and both would get today's"))
        }))
    }

    /// A file in the working folder belongs to the cases, but may hold a solver's settings.
    fn changed_file<'b>(&self, problem: &'b Problem) -> Option<&'b Path> {
        let given = problem.cases.iter().flat_map(|case| case.input.files.values().flatten());
        let paths = given.filter_map(|data| match data {
            Data::File(path) | Data::ExactFile(path) => Some(path.as_path()),
            _ => None,
        });
        BTreeSet::from_iter(paths).into_iter().find(|path| {
            let old = self.revision.place_in(&self.tree, path).filter(|old| old.exists());
            old.is_some_and(|old| build::digest(&old) != build::digest(path))
        })
    }

    /// The names of the variants that this problem had then, and no longer has.
    pub fn vanished(&self, problem: usize) -> Vec<String> {
        let names = |course: &Course| -> BTreeSet<String> {
            course.problems[problem].variants.iter().map(|it| it.name.clone()).collect()
        };
        names(&self.course).difference(&names(self.today)).cloned().collect()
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
                OldVersion::Unavailable("its program is outside the repository".to_owned())
            } else if is_given && !old.path.exists() {
                OldVersion::Unavailable(
                    "its binary is not in git; give the variant `build`".to_owned(),
                )
            } else if !is_made && !old.path.exists() {
                OldVersion::Absent
            } else if build.is_some() && !is_given && !self.today.host_builds {
                OldVersion::Unavailable("its old build needs `host_builds`".to_owned())
            } else {
                OldVersion::Different(old)
            },
        )
    }
}
