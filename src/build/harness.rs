//! The teacher's files that `include` lays over a submission.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::cargo::Package;
use super::inspect::SourceKind;
use super::submitted::Submitted;
use super::survey::{Survey, is_named_main};
use super::tree::{self, Tree};
use super::{Builder, Candidate, editable};
use crate::cache::Key;
use crate::model::{Course, Error, Language, Problem, Result, paths};

/// The name of the module that a harness expects, and of a single file while it is built.
pub const MODULE: &str = "solution";

#[derive(Default)]
pub struct Harness {
    pub files: Tree,
    /// The file that the program starts in. `None` if the harness only adds to the student's program.
    pub entry: Option<String>,
    /// It has sources, but none in this language.
    pub is_for_other_languages: bool,
}

/// The candidates of a folder for one problem.
pub struct Programs {
    pub candidates: Vec<Candidate>,
    /// The entries of those for which a harness supplies the `main`.
    modules: BTreeSet<String>,
}

impl Programs {
    /// Problems with the same key find the same programs in a folder.
    pub fn rules_of(problem: &Problem) -> Key {
        let harness = problem.include.as_ref().map(|path| path.to_string_lossy());
        let editable = (!problem.rust.editable.is_empty()).then_some(&problem.id);
        let tested = problem.has_integration_tests().then(|| problem.crate_name());
        let cases = (tested, problem.has_runs());
        Key::of(&(harness, &problem.languages, cases, editable))
    }

    pub fn is_module(&self, candidate: &Candidate) -> bool {
        self.modules.contains(&candidate.entry)
    }
}

impl Builder {
    /// The programs in a folder. They depend on the problem only through `Programs::rules_of`.
    pub fn programs(&self, survey: &Survey<'_>, problem: Option<&Problem>) -> Result<Programs> {
        match problem.map(|problem| editable::candidates(survey, problem)) {
            Some(candidates) if !candidates.is_empty() => {
                Ok(Programs { candidates, modules: BTreeSet::new() })
            }
            _ => self.ordinary_programs(survey, problem),
        }
    }

    /// Programs in languages that the problem does not allow count only if there is nothing else.
    pub(super) fn ordinary_programs(
        &self,
        survey: &Survey<'_>,
        problem: Option<&Problem>,
    ) -> Result<Programs> {
        let language_name = |name: &str| survey.language_of(name).map(|it| it.name.as_str());
        let mut is_module = BTreeMap::new();
        for language in survey.submitted.files.keys().filter_map(|name| survey.language_of(name)) {
            if !is_module.contains_key(&language.name) {
                let harness = self.harness(survey.course, problem, language)?;
                let is_tested =
                    language.name == "rust" && problem.is_some_and(Problem::has_integration_tests);
                is_module.insert(language.name.clone(), harness.entry.is_some() || is_tested);
            }
        }
        let mut candidates = survey.candidates(&is_module, problem.is_none_or(Problem::has_runs));
        let is_allowed = |candidate: &Candidate| {
            let language = candidate
                .package
                .as_ref()
                .map_or(language_name(&candidate.entry), |_| Some("rust"));
            problem.zip(language).is_none_or(|(problem, language)| problem.allows(language))
        };
        if candidates.iter().any(is_allowed) {
            candidates.retain(is_allowed);
        }
        if let Some(problem) = problem.filter(|it| it.has_integration_tests() && !it.has_runs()) {
            drop_users_of_library(&mut candidates, survey, &problem.crate_name());
        }
        let entries = candidates.iter().map(|candidate| candidate.entry.clone());
        let modules =
            entries.filter(|entry| language_name(entry).is_some_and(|name| is_module[name]));
        log::debug!(
            "candidates: {:?}",
            Vec::from_iter(candidates.iter().map(|it| (&it.label, it.strength, it.problem)))
        );
        Ok(Programs { modules: modules.collect(), candidates })
    }

    /// The harness in the language's own folder, if there is one, or else the whole of `include`.
    pub(super) fn harness(
        &self,
        course: &Course,
        problem: Option<&Problem>,
        language: &Language,
    ) -> Result<Harness> {
        let Some(folder) = problem.and_then(|problem| problem.include.as_deref()) else {
            return Ok(Harness::default());
        };
        let own_folder = Some(folder.join(&language.name)).filter(|own| own.is_dir());
        let mut files =
            tree::read(own_folder.as_deref().unwrap_or(folder))?.map_err(|rejection| {
                Error::Judge(format!("cannot include {}: {rejection}", folder.display()))
            })?;
        let is_foreign = |name: &String| {
            course
                .languages
                .of_file(Path::new(name))
                .is_some_and(|other| other.name != language.name)
        };
        let (foreign, own): (Tree, Tree) =
            files.into_iter().partition(|(name, _)| is_foreign(name));
        let own = Submitted::of(course, own);
        let sources = own.files.keys().filter(|name| language.owns(Path::new(name)));
        let named =
            sources.filter(|name| is_named_main(name)).min_by_key(|name| name.matches('/').count());
        let entry = match named {
            Some(named) => Some(named.clone()),
            None => entry_by_compiler(&self.survey_files(course, own.clone(), true)?, language),
        };
        let is_for_other_languages =
            !foreign.is_empty() && !own.files.keys().any(|name| language.owns(Path::new(name)));
        files = own.files;
        files.extend(foreign);
        // A teacher may keep a stub or a model solution here. It must not be graded as the student's.
        files.retain(|name, _| !is_module_file(name, language) || entry.as_ref() == Some(name));
        Ok(Harness { files, entry, is_for_other_languages })
    }
}

/// If one package has the library that the tests name, those that depend on it are not meant.
fn drop_users_of_library(candidates: &mut Vec<Candidate>, survey: &Survey<'_>, name: &str) {
    let package_of = |it: &Candidate| Some(&survey.packages[it.package.as_ref()?.0]);
    let is_tested = |package: &&Package| package.library.as_ref().is_some_and(|it| it.0 == name);
    let Some(tested) = candidates.iter().filter_map(package_of).find(is_tested) else { return };
    let uses_it = |package: &Package| {
        let manifest = String::from_utf8_lossy(&survey.submitted.files[&package.manifest]);
        let manifest: toml::Table = manifest.parse().unwrap_or_default();
        manifest.get("dependencies").is_some_and(|it| it.get(&tested.name).is_some())
    };
    candidates.retain(|it| !package_of(it).is_some_and(uses_it));
}

fn entry_by_compiler(survey: &Survey<'_>, language: &Language) -> Option<String> {
    let of_kind =
        |kind: SourceKind| survey.facts.iter().filter(move |(_, facts)| facts.kind == kind);
    // A driver in C or Java may not compile without the student's code.
    let incomplete = of_kind(SourceKind::Unknown).filter(|_| language.builds_all_sources());
    let starts_module =
        |(_, facts): &(&String, &super::inspect::Facts)| facts.kind == SourceKind::Script;
    let imports_module = survey.facts.iter().filter(starts_module).filter(|(name, _)| {
        memchr::memmem::find(&survey.submitted.files[*name], MODULE.as_bytes()).is_some()
    });
    of_kind(SourceKind::Program)
        .chain(incomplete)
        .chain(imports_module)
        .map(|(name, _)| name.clone())
        .next()
}

/// Whether this file of a harness has the name that the student's module gets.
pub fn is_module_file(name: &str, language: &Language) -> bool {
    language.owns(Path::new(name))
        && paths::stem(name) == MODULE
        && ["", "src"].contains(&paths::folder(name))
}
