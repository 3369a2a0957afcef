//! The files of the chosen program as they will be built, with the harness laid over them.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use super::candidates::Candidate;
use super::cargo::{self, Goal, LIBRARY_ALIAS, MANIFEST, Target};
use super::doubts::Doubts;
use super::harness::{Harness, MODULE, is_module_file};
use super::inspect::{self, SourceKind};
use super::source_lists::source_lists;
use super::submitted::{Submitted, is_code, is_header};
use super::survey::Survey;
use super::tree::Tree;
use crate::model::{Language, SourceFile, paths};

/// The name of a single file where a harness starts in a file that is itself called `solution`.
const SECOND_MODULE: &str = "submission";
const STARTER: &str = ".start.py";

#[derive(Default)]
pub struct StagedSources {
    pub submitted: Submitted,
    pub entry: String,
    /// A script that the program is started by, in place of `entry`.
    pub starter: Option<String>,
    /// The sources in which a Java `main` is looked for, the preferred one first.
    pub main_sources: Vec<String>,
    /// The lists of sources to give the compiler. Each is tried if the one before it fails.
    pub source_lists: Vec<Vec<String>>,
    /// More flags for the compiler.
    pub flags: Vec<String>,
    pub cargo: Option<Target>,
    /// The root of the student's Rust library, if a harness uses it outside a Cargo project.
    pub library: Option<String>,
    pub notes: Vec<String>,
    pub shown: Vec<SourceFile>,
    pub doubts: Doubts,
}

impl StagedSources {
    /// Stages a submission of one file. It is renamed, because its own name may be one that no tool
    /// accepts, and so that two copies under different names are one build.
    pub fn of_file(mut submitted: Submitted, language: &Language, harness: Harness) -> Self {
        let name = String::from_iter(submitted.files.keys().take(1).cloned());
        let own_name = paths::name(submitted.own_name(&name)).to_owned();
        let is_taken = harness.files.keys().any(|name| is_module_file(name, language));
        let has_class =
            language.name == "java" && super::java::public_type(&submitted.files[&name]).is_some();
        let entry = match has_class {
            true => paths::name(&name).to_owned(),
            false => format!(
                "{}.{}",
                if is_taken { SECOND_MODULE } else { MODULE },
                language.extensions[0]
            ),
        };
        let notes = submitted.encoding_notes();
        submitted.rename(&name, entry.clone());
        submitted.own_names.insert(entry.clone(), own_name.clone());
        let mut staged = StagedSources { submitted, notes, ..StagedSources::starting_in(&entry) };
        staged.show([&entry]);
        // A harness may look for the file under the name that the teacher asked for.
        if !harness.files.is_empty() && !language.builds_all_sources() {
            staged.copy(&entry, own_name);
        }
        staged.lay_over("", harness, language);
        staged
    }

    /// A tool's folder with `build` and `run` scripts, which must start however they were saved.
    pub fn of_scripts(mut files: Tree) -> Self {
        for (_, script) in files.iter_mut().filter(|(name, _)| ["build", "run"].contains(&&***name))
        {
            // `run` may be a compiled program.
            if let (text, _, false) = encoding_rs::UTF_8.decode(script) {
                let shell = if text.starts_with("#!") { "" } else { "#!/bin/sh\n" };
                *script = format!("{shell}{}", text.replace("\r\n", "\n")).into_bytes();
            }
        }
        let submitted = Submitted { files, ..Submitted::default() };
        StagedSources { submitted, ..StagedSources::starting_in("run") }
    }

    /// Stages a folder whole, except for the sources of other problems.
    pub fn of_folder(
        survey: &Survey<'_>,
        chosen: &Candidate,
        language: &Language,
        harness: Harness,
    ) -> Self {
        let (entry, used) = (&chosen.entry, survey.closure(&chosen.entry));
        let mut submitted = survey.submitted.clone();
        let mentioned = LazyCell::new(|| survey.problems_mentioned_in(&used));
        let is_for_other_problem = |name: &String| {
            let is_understood =
                survey.facts.get(entry).is_some_and(|it| it.kind != SourceKind::Unknown);
            let is_separate = is_understood
                || survey.home_of(name) != survey.home_of(entry) && language.builds_all_sources();
            is_separate
                && survey.facts.contains_key(name)
                && !used.contains(name)
                && survey.problem_of(name).is_some_and(|problem| {
                    Some(problem) != chosen.problem && !mentioned.contains(&problem)
                })
        };
        if harness.entry.is_none() || language.builds_all_sources() {
            submitted.files.retain(|name, _| !is_for_other_problem(name));
        }
        let mut staged = match submitted.files.len() {
            1 if chosen.package.is_none() => StagedSources::of_file(submitted, language, harness),
            _ => {
                let notes = submitted.encoding_notes();
                let mut staged =
                    StagedSources { submitted, notes, ..StagedSources::starting_in(entry) };
                match &chosen.package {
                    Some((index, binary)) => {
                        staged.stage_package(&survey.packages[*index], binary, language, harness)
                    }
                    None => staged.stage_sources(survey, &used, language, harness),
                }
                staged
            }
        };
        if ["c", "cpp"].contains(&&*language.name) {
            staged.flags =
                inspect::include_flags(&survey.names, &staged.submitted.files, &staged.entry);
        }
        staged
    }

    pub fn starting_in(entry: &str) -> Self {
        StagedSources {
            entry: entry.to_owned(),
            main_sources: vec![entry.to_owned()],
            source_lists: vec![vec![entry.to_owned()]],
            ..StagedSources::default()
        }
    }

    fn stage_package(
        &mut self,
        package: &cargo::Package,
        binary: &Option<String>,
        language: &Language,
        harness: Harness,
    ) {
        let is_rust = |name: &&String| name.ends_with(".rs") || cargo::is_manifest(name);
        self.show(&Vec::from_iter(self.submitted.files.keys().filter(is_rust).cloned()));
        let goal = binary.clone().map_or(Goal::Library, Goal::Binary);
        self.cargo =
            Some(Target { package: package.clone(), goal, ignores_unlisted_crates: false });
        let top = paths::folder(&package.manifest);
        let is_project =
            harness.files.keys().any(|name| name == MANIFEST || name.starts_with("src/"));
        let beside = paths::folder(&self.entry).trim_end_matches("/bin").to_owned();
        if harness.entry.is_some() {
            self.doubts.on_compile_error(
                "its Cargo project may not have the layout that the harness expects".to_owned(),
            );
        }
        if package.library.is_some() {
            self.library = Some(self.entry.clone());
        }
        self.lay_over(if is_project { top } else { &beside }, harness, language);
    }

    fn stage_sources(
        &mut self,
        survey: &Survey<'_>,
        used: &BTreeSet<String>,
        language: &Language,
        harness: Harness,
    ) {
        let entry = self.entry.clone();
        if language.builds_all_sources() {
            self.source_lists = source_lists(survey, &entry, used, &self.submitted.files);
        }
        let is_shown = |name: &&String| {
            let is_nearby =
                paths::lies_in(name, survey.home_of(&entry)) && !survey.is_in_test_folder(name);
            used.contains(*name) && is_code(name, &survey.course.languages)
                || is_nearby && (language.owns(Path::new(name)) || is_header(name))
        };
        self.show(&Vec::from_iter(self.submitted.files.keys().filter(is_shown).cloned()));
        match inspect::starter(&entry, used, &survey.facts) {
            Some(script) if harness.entry.is_none() => {
                self.submitted.files.insert(STARTER.to_owned(), script.into_bytes());
                self.starter = Some(STARTER.to_owned());
            }
            Some(_) => self.doubts.on_any_failure(format!(
                "{entry} imports from other folders, where the harness does not look"
            )),
            None => {}
        }
        if harness.entry.is_some() && !language.builds_all_sources() {
            // A stub that was left beside the chosen file must not be graded in its place.
            let is_stub = |name: &String| {
                paths::stem(name) == MODULE
                    && survey.facts.contains_key(name)
                    && !used.contains(name)
            };
            self.submitted.files.retain(|name, _| !is_stub(name));
        }
        let has_modules = used.iter().any(|name| *name != entry && name.ends_with(".rs"));
        self.library = Some(entry.clone()).filter(|_| language.name == "rust" && has_modules);
        // The student may already have the folders that the harness's own files lie in.
        let inner = harness.entry.as_deref().map_or("", paths::folder);
        let folder = survey.folder_of(&entry);
        let top = folder.strip_suffix(inner).filter(|top| top.is_empty() || top.ends_with('/'));
        self.lay_over(top.map_or(folder, |top| top.trim_end_matches('/')), harness, language);
    }

    /// Adds the harness's files below `top`. They replace the student's files of the same names.
    fn lay_over(&mut self, top: &str, harness: Harness, language: &Language) {
        let library = self.library.take();
        if harness.is_for_other_languages {
            let note = format!(
                "the problem has no harness for {}, so the submission must be a whole program",
                language.name
            );
            self.doubts.on_any_failure(note.clone());
            self.notes.push(note);
        }
        if let Some(entry) = &harness.entry {
            self.doubts.has_harness_main = true;
            let entry = paths::join(top, entry);
            let expects_module =
                |content: &Vec<u8>| memchr::memmem::find(content, MODULE.as_bytes()).is_some();
            if !language.builds_all_sources() && harness.files.values().any(expects_module) {
                self.provide_module(paths::folder(&entry), library, language);
            }
            self.cargo.iter_mut().for_each(|target| target.goal = Goal::Harness);
            let sources = harness.files.keys().map(|name| paths::join(top, name));
            self.main_sources.splice(..0, [entry.clone()].into_iter().chain(sources));
            self.entry = entry;
        }
        if harness.files.contains_key(MANIFEST) && language.name == "rust" {
            let package =
                cargo::Package { manifest: paths::join(top, MANIFEST), ..Default::default() };
            self.cargo =
                Some(Target { package, goal: Goal::Harness, ignores_unlisted_crates: false });
        }
        for (name, content) in harness.files {
            let name = paths::join(top, &name);
            if language.owns(Path::new(&name)) {
                for list in &mut self.source_lists {
                    // Java has one class of each name, wherever the student keeps its file.
                    list.retain(|own| paths::name(own) != paths::name(&name));
                    list.push(name.clone());
                }
            }
            self.submitted.own_names.remove(&name);
            self.submitted.files.insert(name, content);
        }
    }

    /// Makes the student's code the module `solution` in `folder`, unless they have one there.
    fn provide_module(&mut self, folder: &str, library: Option<String>, language: &Language) {
        let module = paths::join(folder, MODULE);
        let file = format!("{module}.{}", language.extensions[0]);
        let names = [file.clone(), format!("{module}/mod.rs"), format!("{module}/__init__.py")];
        if names.iter().any(|name| self.submitted.files.contains_key(name)) {
            return;
        }
        match library {
            Some(_) => {
                let text =
                    format!("extern crate {LIBRARY_ALIAS};\npub use self::{LIBRARY_ALIAS}::*;\n");
                self.submitted.files.insert(file, text.into_bytes());
                self.library = library;
            }
            None => self.copy(&self.entry.clone(), file),
        }
    }

    fn copy(&mut self, name: &str, new_name: String) {
        let Some(content) = self.submitted.files.get(name).cloned() else { return };
        self.submitted.own_names.insert(new_name.clone(), self.submitted.own_name(name).to_owned());
        self.submitted.files.insert(new_name, content);
    }

    /// Keeps the text of these files for reports.
    fn show<'n>(&mut self, names: impl IntoIterator<Item = &'n String>) {
        self.shown.extend(self.submitted.shown(names));
    }
}
