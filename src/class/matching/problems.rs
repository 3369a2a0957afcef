//! Gives each problem the one program that a student meant for it, or says why there is none.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use super::programs::{Candidate, NameStrength, ProgramFinder};
use crate::cache::Key;
use crate::class::names::{self, ProblemNames};
use crate::class::roster::adjust::Decision;
use crate::class::upload::student_files::{StudentFiles, UnreadableFile};
use crate::files;
use crate::model::{Context, Course, MIB, Result, text};

/// Of one student's other files, such as the documents in a checkout.
const MAX_LISTED: usize = 20;

#[derive(Debug)]
pub enum ProblemMatch {
    Staged { shown: String, path: PathBuf },
    Refused { shown: String, message: String },
    Missing,
}

/// A file of the student's that is not graded.
pub struct UnmatchedFile {
    pub shown: String,
    pub reason: String,
    pub needs_a_look: bool,
}

pub struct ProblemMatcher<'a> {
    pub course: &'a Course,
    pub chosen: &'a [usize],
    pub names: &'a ProblemNames,
}

struct MatchState<'a> {
    student_files: &'a StudentFiles,
    finder: ProgramFinder<'a>,
    unmatched: Vec<UnmatchedFile>,
    /// The files that are graded, or already listed.
    settled: BTreeSet<usize>,
    /// The same for programs, since those of one Cargo project share their files.
    handled: BTreeSet<&'a str>,
}

impl ProblemMatcher<'_> {
    /// One placement for each chosen problem. Programs are copied to new folders in `stage`.
    pub fn place(
        &self,
        student_files: &StudentFiles,
        decisions: &[&Decision],
        stage: &Path,
    ) -> Result<(Vec<ProblemMatch>, Vec<UnmatchedFile>)> {
        let finder = ProgramFinder::new(&student_files.files, &self.course.languages, self.names);
        let programs = finder.programs();
        let mut state = MatchState {
            student_files,
            finder,
            unmatched: Vec::new(),
            settled: BTreeSet::new(),
            handled: BTreeSet::new(),
        };
        let is_decided = |program: &Candidate, decision: &Decision| {
            decision.problem.is_some()
                && (decision.covers(&program.shown)
                    || program.target.is_none()
                        && decision.covers(&student_files.files[program.entry].shown))
        };
        if let Some(idle) = decisions.iter().find(|decision| {
            decision.problem.is_some()
                && decision.adjustment.file.is_some()
                && !programs.iter().any(|program| is_decided(program, decision))
        }) {
            return Err(
                idle.error("no program starts in this file; copy its path from unmatched.csv")
            );
        }
        let is_free = |program: &&Candidate| !decisions.iter().any(|one| is_decided(program, one));
        let mut matches = Vec::new();
        for problem in self.chosen.iter().copied() {
            let own = || decisions.iter().filter(|decision| decision.problem == Some(problem));
            let tiers: [Vec<&Candidate>; 3] = [
                programs
                    .iter()
                    .filter(|program| own().any(|one| is_decided(program, one)))
                    .collect(),
                programs
                    .iter()
                    .filter(is_free)
                    .filter(|program| program.problem == Some(problem))
                    .collect(),
                programs
                    .iter()
                    .filter(is_free)
                    .filter(|program| program.problem.is_none() && self.chosen.len() == 1)
                    .collect(),
            ];
            let candidates = tiers.into_iter().find(|tier| !tier.is_empty()).unwrap_or_default();
            matches.push(self.choose(
                &mut state,
                &candidates,
                problem,
                &stage.join(problem.to_string()),
            )?);
        }
        let is_complete = matches.iter().all(|one| matches!(one, ProblemMatch::Staged { .. }));
        for program in &programs {
            let is_a_module =
                state.finder.is_source(program.entry) && state.settled.contains(&program.entry);
            if is_a_module || state.handled.contains(&*program.shown) {
                continue;
            }
            let id = |problem: usize| &self.course.problems[problem].id;
            let (reason, needs_a_look) = match program.problem {
                Some(problem) if !self.chosen.contains(&problem) => (
                    format!("it is for {}, which this run does not grade", id(problem)),
                    !is_complete,
                ),
                Some(problem) => (format!("another file is taken for {}", id(problem)), false),
                None => ("its name matches no problem".to_owned(), true),
            };
            state.list(program, reason, needs_a_look);
        }
        let unreadable_files = self.unreadable_files(&state);
        for (matched, problem) in matches.iter_mut().zip(self.chosen) {
            let could_be_it = |named: Option<usize>| {
                named.is_none() && (programs.is_empty() || self.chosen.len() == 1)
            };
            let blamed = unreadable_files
                .iter()
                .find(|(unreadable, _)| self.named(unreadable) == Some(*problem));
            let blamed = blamed.or_else(|| {
                unreadable_files.iter().find(|(unreadable, _)| could_be_it(self.named(unreadable)))
            });
            if let (ProblemMatch::Missing, Some((unreadable, _))) = (&matched, blamed) {
                *matched = ProblemMatch::refusing(unreadable);
            }
        }
        let mut unmatched = state.unmatched;
        let unlisted = unreadable_files.len().saturating_sub(MAX_LISTED);
        for (unreadable, is_work) in unreadable_files.into_iter().take(MAX_LISTED) {
            let needs_a_look = is_work
                || !is_complete && (programs.is_empty() || self.named(&unreadable).is_some());
            unmatched.push(UnmatchedFile {
                shown: unreadable.shown,
                reason: unreadable.reason,
                needs_a_look,
            });
        }
        if let Some(last) = unmatched.last_mut().filter(|_| unlisted > 0) {
            last.reason += &format!(
                "; {} of this student's are not graded either",
                text::count(unlisted, "more file")
            );
        }
        unmatched.extend(student_files.ignored.iter().map(|shown| UnmatchedFile {
            shown: shown.clone(),
            reason: "a folder called `problems` in an upload is ignored".to_owned(),
            needs_a_look: !is_complete,
        }));
        Ok((matches, unmatched))
    }

    fn choose<'p>(
        &self,
        state: &mut MatchState<'p>,
        candidates: &[&'p Candidate],
        problem: usize,
        folder: &Path,
    ) -> Result<ProblemMatch> {
        let (files, problem) = (&state.student_files.files, &self.course.problems[problem]);
        let outranks = |one: &Candidate, other: &Candidate| {
            let (home, its_home) = (files[one.entry].folder(), files[other.entry].folder());
            one.strength > other.strength
                && (home == its_home
                    || one.strength == NameStrength::Main && its_home.starts_with(home))
        };
        // Identical copies are one program.
        let mut distinct = BTreeMap::new();
        for program in
            candidates.iter().filter(|other| !candidates.iter().any(|one| outranks(one, other)))
        {
            let program_files = state.finder.program_files(program, problem.include.is_some());
            let content = |at: &usize| {
                files::open_regular(&files[*at].stored)
                    .and_then(|mut file| Key::of_stream(&mut file))
                    .ok()
            };
            let key = (candidates.len() > 1).then(|| {
                (
                    program_files.keys().map(content).collect::<BTreeSet<_>>(),
                    program.target.as_ref().map(content),
                )
            });
            let (kept, kept_files) =
                distinct.entry(key).or_insert((program, program_files.clone()));
            if program.shown.len() < kept.shown.len() {
                (*kept, *kept_files) = (program, program_files);
            }
            if distinct.len() > MAX_LISTED {
                break;
            }
        }
        let mut distinct: Vec<_> = distinct.into_values().collect();
        distinct.sort_by_key(|(program, _)| program.entry);
        match &distinct[..] {
            [] => Ok(ProblemMatch::Missing),
            [(program, program_files)] => {
                state.settled.extend(program_files.keys());
                state.handled.insert(&program.shown);
                let shown = program.shown.clone();
                let is_empty = |at: &usize| {
                    files::read_regular(&files[*at].stored, 1 << 10)
                        .is_ok_and(|bytes| bytes.trim_ascii().is_empty())
                };
                if program_files.keys().all(is_empty) {
                    return Ok(ProblemMatch::Refused {
                        shown,
                        message: "the file is empty".to_owned(),
                    });
                }
                match stage(state.student_files, program, program_files, folder) {
                    Ok(path) => Ok(ProblemMatch::Staged { shown, path }),
                    Err(cause) if is_from_a_name(&cause) => Ok(ProblemMatch::Refused {
                        shown,
                        message: format!(
                            "a file in it has a name that cannot be used ({})",
                            cause.kind()
                        ),
                    }),
                    Err(cause) => Err(cause).or_judge(format_args!("cannot copy {shown}")),
                }
            }
            several => {
                let names: Vec<&str> =
                    several.iter().take(5).map(|(program, _)| program.shown.as_str()).collect();
                let reason = format!(
                    "it is ambiguous which of several different programs is meant for {}",
                    problem.id
                );
                for (program, _) in several {
                    state.list(program, reason.clone(), true);
                }
                Ok(ProblemMatch::Refused {
                    shown: names[0].to_owned(),
                    message: format!("{reason}: {}", names.join(", ")),
                })
            }
        }
    }

    /// What could not be read, then what is no part of any program; and whether it looks like work.
    fn unreadable_files(&self, state: &MatchState) -> Vec<(UnreadableFile, bool)> {
        let describe = |shown: &str, path: &[String], reason: &str| UnreadableFile {
            shown: shown.to_owned(),
            path: path.to_vec(),
            reason: reason.to_owned(),
        };
        let unreadable = state
            .student_files
            .unreadable_files
            .iter()
            .map(|one| (describe(&one.shown, &one.path, &one.reason), true));
        let not_source = format!(
            "it is not a source file (the known extensions are {})",
            self.course.languages.extension_list()
        );
        let unused = state
            .student_files
            .files
            .iter()
            .enumerate()
            .filter(|(at, file)| !state.settled.contains(at) && file.name() != "Cargo.toml");
        let unused = unused.map(|(at, file)| {
            let reason = match file.name() {
                "text.html" | "link.html" | "onlinetext.html" => {
                    "it is a text or a link typed into the course site, not a source file"
                }
                _ if state.finder.is_source(at) => "no program uses it",
                _ => &not_source,
            };
            (describe(&file.shown, &file.path, reason), false)
        });
        unreadable.chain(unused).collect()
    }

    fn named(&self, unreadable: &UnreadableFile) -> Option<usize> {
        // `sum.rs.txt` is named for its problem too.
        unreadable.path.iter().rev().find_map(|name| {
            let stem = names::split_extension(name).0;
            self.names.find(stem).or_else(|| self.names.find(names::split_extension(stem).0))
        })
    }
}

impl ProblemMatch {
    pub fn refusing(unreadable: &UnreadableFile) -> ProblemMatch {
        let name = unreadable.path.last().unwrap_or(&unreadable.shown);
        ProblemMatch::Refused {
            shown: unreadable.shown.clone(),
            message: format!("{name}: {}", unreadable.reason),
        }
    }
}

impl<'a> MatchState<'a> {
    fn list(&mut self, program: &'a Candidate, reason: String, needs_a_look: bool) {
        self.handled.insert(&program.shown);
        self.settled.extend(self.finder.program_files(program, false).keys());
        self.unmatched.push(UnmatchedFile { shown: program.shown.clone(), reason, needs_a_look });
    }
}

fn is_from_a_name(cause: &io::Error) -> bool {
    use io::ErrorKind::{
        AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory,
    };
    matches!(
        cause.kind(),
        AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory
    )
}

/// Copies a program into `folder`, and gives the path to grade.
fn stage(
    student_files: &StudentFiles,
    program: &Candidate,
    program_files: &BTreeMap<usize, Vec<String>>,
    folder: &Path,
) -> io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    for (at, path) in program_files {
        // A course site's prefix can hide such a name from the check of the whole path.
        if path.iter().any(|part| ["", ".", ".."].contains(&part.as_str())) {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        files::place(
            folder,
            &path.join("/"),
            &mut files::open_regular(&student_files.files[*at].stored)?,
            0o700,
        )?;
    }
    if let Some(target) = program.target {
        aim_manifest(&folder.join("Cargo.toml"), &program_files[&target].join("/"))?;
    }
    Ok(match program_files.len() {
        1 => folder.join(program_files[&program.entry].join("/")),
        _ => folder.to_owned(),
    })
}

/// Makes one source the program that a Cargo project runs. A bad manifest is left for the build to explain.
fn aim_manifest(path: &Path, source: &str) -> io::Result<()> {
    const NAME: &str = "graded-program";
    let Some(mut manifest) =
        files::read_text(path, MIB).ok().and_then(|text| text.parse::<toml::Table>().ok())
    else {
        return Ok(());
    };
    if let Some(package) = manifest.get_mut("package").and_then(toml::Value::as_table_mut) {
        package.insert("default-run".to_owned(), NAME.into());
    }
    manifest.insert("bin".to_owned(), vec![toml::toml! { name = NAME path = source }].into());
    std::fs::write(path, manifest.to_string())
}
