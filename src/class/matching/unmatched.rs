//! Lists the files of one student that are not graded, each with the reason.

use std::collections::BTreeSet;

use super::stage::StagedFiles;
use crate::build::{Candidate, Strength, is_code};
use crate::class::upload::student_files::UnreadableFile;
use crate::files;
use crate::model::names::ProblemNames;
use crate::model::{Course, MIB, paths, text};

/// How many programs, and how many other files, are listed for one student.
const MAX_LISTED: usize = 20;
const NO_PROBLEM: &str = "its name matches no problem";
const IGNORED_FOLDER: &str = "a folder called `problems` in an upload is ignored";

#[derive(Clone)]
pub struct UnmatchedFile {
    pub shown: String,
    pub reason: String,
    pub needs_a_look: bool,
}

impl UnmatchedFile {
    /// Whether it is a program that is named for no problem.
    pub fn could_be_a_program(&self) -> bool {
        self.reason == NO_PROBLEM
    }
}

pub struct Unmatched<'a> {
    course: &'a Course,
    chosen: &'a [usize],
    names: &'a ProblemNames,
    staged: &'a StagedFiles,
    listed: Vec<UnmatchedFile>,
    /// The files of the programs that are graded or listed.
    covered_files: BTreeSet<String>,
    /// The entries of those programs. The programs of one Cargo package share their files.
    covered_entries: BTreeSet<String>,
}

impl<'a> Unmatched<'a> {
    pub fn new(
        course: &'a Course,
        chosen: &'a [usize],
        names: &'a ProblemNames,
        staged: &'a StagedFiles,
    ) -> Self {
        let (covered_files, covered_entries) = Default::default();
        Unmatched {
            course,
            chosen,
            names,
            staged,
            listed: Vec::new(),
            covered_files,
            covered_entries,
        }
    }

    pub fn mark_as_graded(&mut self, candidate: &Candidate) {
        self.covered_files.extend(candidate.files.iter().cloned());
        self.covered_entries.insert(candidate.entry.clone());
    }

    pub fn list(&mut self, candidate: &Candidate, reason: String, needs_a_look: bool) {
        self.mark_as_graded(candidate);
        if self.listed.len() < MAX_LISTED {
            let shown = self.staged.shown_name(&candidate.label);
            self.listed.push(UnmatchedFile { shown, reason, needs_a_look });
        }
    }

    /// `is_complete` says whether every problem has a program.
    pub fn list_other_programs(&mut self, candidates: &[Candidate], is_complete: bool) {
        for candidate in candidates {
            let is_module =
                !candidate.is_package() && self.covered_files.contains(&candidate.label);
            if is_module
                || candidate.strength == Strength::Part
                || self.covered_entries.contains(&candidate.entry)
            {
                continue;
            }
            if candidate.is_package() && candidate.strength == Strength::Library && is_complete {
                // A library of the student's own is built with the package that depends on it.
                self.mark_as_graded(candidate);
                continue;
            }
            let id = |problem: usize| &self.course.problems[problem].id;
            let (reason, needs_a_look) = match candidate.problem {
                Some(problem) if !self.chosen.contains(&problem) => (
                    format!("it is for {}, which this run does not grade", id(problem)),
                    !is_complete,
                ),
                Some(problem) => (format!("another file is taken for {}", id(problem)), false),
                None => (NO_PROBLEM.to_owned(), candidate.is_rival || !is_complete),
            };
            self.list(candidate, reason, needs_a_look);
        }
    }

    /// A doubt about the program for `problem`, if a file that may belong to it could not be read.
    pub fn unreadable_part_of(&self, problem: usize) -> Option<String> {
        let may_belong =
            |file: &&UnreadableFile| self.problem_of(file).is_none_or(|own| own == problem);
        let file = self.staged.unreadable.iter().find(may_belong)?;
        Some(format!("{} was left out: {}", file.path.join("/"), file.reason))
    }

    /// A doubt about a program that may use an ignored folder called `problems`.
    pub fn ignored_part_of(&self, candidate: &Candidate) -> Option<String> {
        let folder = self.staged.ignored.first()?;
        let read = |name: &String| files::read_regular(&self.staged.folder.join(name), MIB).ok();
        let mut texts = candidate.files.iter().filter_map(read);
        let is_mentioned = texts.any(|text| memchr::memmem::find(&text, b"problems").is_some());
        is_mentioned.then(|| format!("{folder} was left out: {IGNORED_FOLDER}"))
    }

    /// The file that is no program, and that was probably sent for a problem which has none.
    pub fn file_meant_for(&self, problem: usize, has_programs: bool) -> Option<UnreadableFile> {
        let could_be_any = !has_programs || self.chosen.len() == 1;
        let named = self.other_files().find(|(file, _)| self.problem_of(file) == Some(problem));
        let unnamed =
            || self.other_files().find(|(file, _)| could_be_any && self.problem_of(file).is_none());
        named.or_else(unnamed).map(|(file, _)| file)
    }

    pub fn finish(self, is_complete: bool, has_programs: bool) -> Vec<UnmatchedFile> {
        let describe = |(file, is_work): (UnreadableFile, bool)| UnmatchedFile {
            needs_a_look: is_work
                || !is_complete
                    && (!has_programs
                        || self.problem_of(&file).is_some()
                        || self.may_hold_code(&file.shown)),
            shown: file.shown,
            reason: file.reason,
        };
        let mut others: Vec<UnmatchedFile> =
            self.other_files().take(MAX_LISTED).map(describe).collect();
        let more = self.other_files().count() - others.len();
        if let Some(last) = others.last_mut().filter(|_| more > 0) {
            last.reason += &format!(
                "; {} of this student's are not graded either",
                text::count(more, "more file")
            );
        }
        let ignored = self.staged.ignored.iter().map(|shown| UnmatchedFile {
            shown: shown.clone(),
            reason: IGNORED_FOLDER.to_owned(),
            needs_a_look: !is_complete,
        });
        self.listed.into_iter().chain(others).chain(ignored).collect()
    }

    /// The files that could not be read, and then those of no program. Each comes with whether it
    /// looks like work.
    fn other_files(&self) -> impl Iterator<Item = (UnreadableFile, bool)> {
        let unreadable = self.staged.unreadable.iter().map(|file| {
            let (shown, path, reason) =
                (file.shown.clone(), file.path.clone(), file.reason.clone());
            (UnreadableFile { shown, path, reason }, true)
        });
        let is_unused = |(name, _): &(&String, &String)| {
            !self.covered_files.contains(*name) && paths::name(name) != "Cargo.toml"
        };
        let unused = self.staged.shown.iter().filter(is_unused).map(|(name, shown)| {
            let reason = match paths::name(name) {
                "text.html" | "link.html" | "onlinetext.html" => {
                    "it is a text or a link typed into the course site, not a source file"
                        .to_owned()
                }
                _ if is_code(name, &self.course.languages) => "no program uses it".to_owned(),
                _ => format!(
                    "it is not a source file (the known extensions are {})",
                    self.course.languages.extension_list()
                ),
            };
            let path = name.split('/').map(str::to_owned).collect();
            (UnreadableFile { shown: shown.clone(), path, reason }, false)
        });
        unreadable.chain(unused)
    }

    /// As a notebook does, or a source that an editor saved as `q2.py.txt`.
    fn may_hold_code(&self, name: &str) -> bool {
        paths::extension(name) == "ipynb" || is_code(paths::stem(name), &self.course.languages)
    }

    fn problem_of(&self, file: &UnreadableFile) -> Option<usize> {
        // `sum.rs.txt` and `sum.tar.gz` are named for their problem too.
        file.path.iter().rev().find_map(|name| {
            let stem = paths::stem(name);
            self.names.find(stem).or_else(|| self.names.find(paths::stem(stem)))
        })
    }
}
