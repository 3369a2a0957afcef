//! Gives each problem the one program that a student meant for it, or says why there is none.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::stage::StagedFiles;
use super::unmatched::{Unmatched, UnmatchedFile};
use crate::build::{self, Builder, Candidate, Chosen, Fallback, Programs, Rejection, Strength};
use crate::cache::Key;
use crate::class::roster::adjust::Decision;
use crate::class::upload::student_files::UnreadableFile;
use crate::files;
use crate::model::class::EMPTY_FILE;
use crate::model::names::ProblemNames;
use crate::model::{Choice, Course, Error, MIB, Result, paths};

#[derive(Clone, Debug)]
pub enum ProblemMatch {
    Staged(StagedProgram),
    Refused { shown: String, message: String },
    Missing,
}

#[derive(Clone, Debug)]
pub struct StagedProgram {
    pub shown: String,
    pub path: PathBuf,
    pub choice: Choice,
    /// Relative to `path`.
    pub files: BTreeSet<String>,
    /// The same for two copies of one program.
    pub contents: Key,
    /// It is named for its problem.
    pub is_named: bool,
}

impl StagedProgram {
    pub fn add_doubt(&mut self, new: Option<String>) {
        if let Choice::Found { doubt: doubt @ None, .. } = &mut self.choice {
            *doubt = new;
        }
    }

    /// Whether it has no file of this one's name.
    pub fn lacks(&self, file: &str) -> bool {
        self.files.iter().all(|own| !paths::name(file).ends_with(paths::name(own)))
    }

    /// Whether it has or may use a file of this one's name, which may follow a course site's prefix.
    pub fn mentions(&self, file: &str) -> bool {
        let is_in_word = |letter: char| letter.is_alphanumeric();
        let word = paths::stem(file).rsplit(|it| !is_in_word(it)).next().unwrap_or("");
        let is_own_name = self.files.iter().any(|own| paths::stem(own).contains(word));
        let is_in = |name: &String| {
            let text = files::read_text(&self.path.join(name), MIB).unwrap_or_default();
            text.split(|it| !is_in_word(it)).any(|own| own == word)
        };
        !self.lacks(file) || !is_own_name && word != "main" && self.files.iter().any(is_in)
    }
}

impl ProblemMatch {
    pub fn refusing(file: &UnreadableFile) -> ProblemMatch {
        let name = file.path.last().unwrap_or(&file.shown);
        ProblemMatch::Refused {
            shown: file.shown.clone(),
            message: format!("{name}: {}", file.reason),
        }
    }
}

/// One match for each chosen problem, and the student's files that are not graded.
pub type Matches = (Vec<ProblemMatch>, Vec<UnmatchedFile>);

pub struct ProblemMatcher<'a> {
    pub course: &'a Course,
    pub builder: &'a Builder,
    pub chosen: &'a [usize],
    pub names: &'a ProblemNames,
    /// Which programs may be taken for a problem when none is named for it.
    pub fallback: Fallback,
}

impl ProblemMatcher<'_> {
    pub fn match_all(&self, staged: &StagedFiles, decisions: &[&Decision]) -> Result<Matches> {
        let first_file = || staged.shown.values().next().cloned().unwrap_or_default();
        let for_all = |one: &dyn Fn() -> ProblemMatch| {
            Ok((self.chosen.iter().map(|_| one()).collect(), Vec::new()))
        };
        match self.programs(staged) {
            Ok(Ok(programs)) => self.match_programs(staged, &programs, decisions),
            Ok(Err(rejection)) => for_all(&|| ProblemMatch::Refused {
                shown: first_file(),
                message: rejection.to_string(),
            }),
            // Grading meets the same fault, and reports it as a judge error of each problem.
            Err(Error::Judge(_)) => for_all(&|| {
                let choice = if self.chosen.len() == 1 { Choice::Any } else { Choice::Named };
                ProblemMatch::Staged(StagedProgram {
                    shown: first_file(),
                    path: staged.folder.clone(),
                    choice,
                    files: BTreeSet::new(),
                    contents: Key::of(&build::digest(&staged.folder)),
                    is_named: false,
                })
            }),
            Err(other) => Err(other),
        }
    }

    /// The matches of a student whose whole upload is refused because of one file.
    pub fn refuse_all(&self, file: &UnreadableFile) -> Matches {
        let (shown, reason) = (file.shown.clone(), file.reason.clone());
        let matches = self.chosen.iter().map(|_| ProblemMatch::refusing(file)).collect();
        (matches, vec![UnmatchedFile { shown, reason, needs_a_look: true }])
    }

    /// The student's programs, for each set of rules that a chosen problem has.
    fn programs(&self, staged: &StagedFiles) -> Result<std::result::Result<ByRules, Rejection>> {
        let survey = match self.builder.survey(self.course, &staged.folder)? {
            Ok(survey) => survey,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let mut all = ByRules::new();
        for problem in self.chosen.iter().map(|index| &self.course.problems[*index]) {
            if let Entry::Vacant(place) = all.entry(Programs::rules_of(problem)) {
                place.insert(self.builder.programs(&survey, Some(problem))?);
            }
        }
        Ok(Ok(all))
    }

    fn match_programs(
        &self,
        staged: &StagedFiles,
        all: &ByRules,
        decisions: &[&Decision],
    ) -> Result<Matches> {
        let programs_for =
            |problem: usize| &all[&Programs::rules_of(&self.course.problems[problem])];
        let mut unmatched = Unmatched::new(self.course, self.chosen, self.names, staged);
        let mut matches = Vec::new();
        for problem in self.chosen.iter().copied() {
            let chosen = self.choose(staged, programs_for(problem), problem, decisions)?;
            matches.push(self.to_match(staged, chosen, problem, &mut unmatched));
        }
        let is_complete = matches.iter().all(|one| matches!(one, ProblemMatch::Staged(_)));
        let candidates = &programs_for(self.chosen[0]).candidates;
        unmatched.list_other_programs(candidates, is_complete);
        let has_programs = !candidates.is_empty();
        for (matched, problem) in matches.iter_mut().zip(self.chosen) {
            if let (ProblemMatch::Missing, Some(file)) =
                (&matched, unmatched.file_meant_for(*problem, has_programs))
            {
                *matched = ProblemMatch::refusing(&file);
            }
        }
        Ok((matches, unmatched.finish(is_complete, has_programs)))
    }

    /// The teacher's decision for this problem, or else the choice that `grade` would make.
    fn choose<'p>(
        &self,
        staged: &StagedFiles,
        programs: &'p Programs,
        problem: usize,
        decisions: &[&Decision],
    ) -> Result<Chosen<'p>> {
        let with_files =
            || decisions.iter().filter(|it| it.problem.is_some() && it.adjustment.file.is_some());
        let is_named = |it: &Candidate, decision: &Decision| {
            let file = decision.adjustment.file.as_ref();
            [&it.label, &it.entry].iter().any(|name| file == Some(&staged.shown_name(name)))
        };
        let is_given = |it: &Candidate, decision: &Decision| {
            is_named(it, decision)
                || it.strength > Strength::Part && decision.covers(&staged.shown_name(&it.label))
        };
        let all = || programs.candidates.iter();
        let choose = |among: Vec<&'p Candidate>, fallback| {
            build::choose(&among, Some(problem), fallback, &|it| programs.is_module(it))
        };
        let Some(decision) = with_files().find(|decision| decision.problem == Some(problem)) else {
            let free = all().filter(|it| !with_files().any(|decision| is_named(it, decision)));
            return Ok(choose(free.collect(), self.fallback));
        };
        match all().find(|it| is_named(it, decision)) {
            Some(named) => Ok(Chosen::One(named, None)),
            None => match choose(all().filter(|it| is_given(it, decision)).collect(), Fallback::Any) {
                Chosen::Nothing => Err(decision.error(format!(
                    "no program starts in this file; copy its path from unmatched.csv, and if it is \
                     not a source file, rename it to one of the extensions {}",
                    self.course.languages.extension_list()
                ))),
                chosen => Ok(chosen),
            },
        }
    }

    fn to_match(
        &self,
        staged: &StagedFiles,
        chosen: Chosen<'_>,
        problem: usize,
        unmatched: &mut Unmatched<'_>,
    ) -> ProblemMatch {
        match chosen {
            Chosen::Nothing => ProblemMatch::Missing,
            Chosen::One(candidate, doubt) => {
                unmatched.mark_as_graded(candidate);
                let shown = staged.shown_name(&candidate.label);
                if candidate.files.iter().all(|name| is_blank(&staged.folder.join(name))) {
                    return ProblemMatch::Refused { shown, message: EMPTY_FILE.to_owned() };
                }
                let doubt = doubt.or_else(|| unmatched.unreadable_part_of(problem));
                let doubt = doubt.or_else(|| unmatched.ignored_part_of(candidate));
                let choice = Choice::Found { entry: candidate.entry.clone(), doubt };
                ProblemMatch::Staged(StagedProgram {
                    shown,
                    path: staged.folder.clone(),
                    choice,
                    files: candidate.files.clone(),
                    contents: candidate.contents,
                    is_named: candidate.problem.is_some(),
                })
            }
            Chosen::Several(several) => {
                let names: Vec<String> =
                    several.iter().map(|it| staged.shown_name(&it.label)).collect();
                let id = &self.course.problems[problem].id;
                let message =
                    build::ambiguity(Some(id), &Vec::from_iter(names.iter().map(String::as_str)));
                let reason = message.split(": ").next().unwrap_or_default();
                several
                    .iter()
                    .for_each(|candidate| unmatched.list(candidate, reason.to_owned(), true));
                ProblemMatch::Refused { shown: names[0].clone(), message }
            }
        }
    }
}

type ByRules = HashMap<Key, Programs>;

fn is_blank(file: &Path) -> bool {
    files::read_regular(file, 1 << 10).is_ok_and(|bytes| bytes.trim_ascii().is_empty())
}
