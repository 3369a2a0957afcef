//! Takes only the `editable` files from a student, and all else from the starter.

use std::collections::BTreeSet;

use super::submitted::Submitted;
use super::survey::Survey;
use super::{Candidate, Strength};
use crate::model::names::{lower, without_copy_marks};
use crate::model::{Error, Problem, Result, SourceFile, paths, text};

pub struct Merged {
    pub submitted: Submitted,
    pub shown: Vec<SourceFile>,
    pub notes: Vec<String>,
    pub doubt: Option<String>,
}

/// Whether the chosen program is to be put into the starter.
pub fn applies(problem: &Problem, survey: &Survey<'_>, chosen: &Candidate) -> bool {
    let is_rust = chosen.is_package()
        || survey.language_of(&chosen.entry).is_some_and(|it| it.name == "rust");
    is_rust && !problem.rust.editable.is_empty()
}

/// A candidate for each version of the first editable file that the student has.
pub fn candidates(survey: &Survey<'_>, problem: &Problem) -> Vec<Candidate> {
    let mut all = problem.rust.editable.iter().map(|path| (path, versions(survey, problem, path)));
    let Some((path, entries)) = all.find(|(_, found)| !found.is_empty()) else { return Vec::new() };
    let (keys, index) = (survey.file_keys(), survey.course.find_problem(&problem.id));
    let edits_it = |other: &&Problem| {
        other.rust.editable.iter().any(|it| paths::name(it) == paths::name(path))
    };
    let is_telling = survey.course.problems.iter().filter(edits_it).count() == 1
        && !["lib.rs", "main.rs", "mod.rs"].contains(&paths::name(path));
    let candidate = |entry: &String| {
        let nearest =
            problem.rust.editable.iter().filter_map(|it| nearest(survey, problem, it, entry).pop());
        let files: BTreeSet<String> = nearest.cloned().chain([entry.clone()]).collect();
        let label = survey.submitted.own_name(entry);
        let own = survey.candidate(entry, label, Strength::Program, &files, &keys);
        Candidate {
            problem: problem_of(survey, entry, path).or(index.filter(|_| is_telling)),
            ..own
        }
    };
    entries.into_iter().map(candidate).collect()
}

/// The problem that a version of `path` is for. The parts of `path` itself say nothing of that.
fn problem_of(survey: &Survey<'_>, name: &str, path: &str) -> Option<usize> {
    let package =
        survey.packages.iter().find(|it| paths::join(paths::folder(&it.manifest), path) == name);
    let top = survey.submitted.own_name(name).strip_suffix(path).unwrap_or(survey.folder_of(name));
    let by_folder = survey.names.find_folder(top.trim_end_matches('/')).map(|(_, problem)| problem);
    by_folder.or_else(|| survey.names.find(&package?.name))
}

/// The student's files that may be `path`: those at that path, or else those of that name.
fn versions<'s>(survey: &'s Survey<'_>, problem: &Problem, path: &str) -> Vec<&'s String> {
    let plain = |name: &str| (lower(without_copy_marks(paths::stem(name))), paths::extension(name));
    let is_at = |name: &str, path: &str| name == path || name.ends_with(&format!("/{path}"));
    // The student's copy of another file of the starter may have the same name.
    let is_other_file = |name: &str| {
        let mut ends = name.match_indices('/').map(|(at, _)| &name[at + 1..]).chain([name]);
        ends.any(|end| end.contains('/') && problem.starter.iter().any(|it| it.join(end).is_file()))
    };
    let namesakes = survey.submitted.files.keys().filter(|name| plain(name) == plain(path));
    let at_path = namesakes.clone().filter(|name| is_at(name, path));
    let folders: BTreeSet<&str> = at_path.map(|name| paths::folder(name)).collect();
    // A copy such as `list (1).rs` beside the file may be the newer one, so it counts too.
    let fits = |name: &&String| match folders.is_empty() {
        true => !is_other_file(name),
        false => folders.contains(paths::folder(name)),
    };
    namesakes.filter(fits).collect()
}

/// The versions of `path` that lie nearest to `entry`.
fn nearest<'s>(
    survey: &'s Survey<'_>,
    problem: &Problem,
    path: &str,
    entry: &str,
) -> Vec<&'s String> {
    let mut found = versions(survey, problem, path);
    if let Some(own) = found.iter().find(|name| **name == entry) {
        return vec![own];
    }
    found.retain(|name| {
        problem_of(survey, name, path).is_none_or(|it| survey.course.problems[it].id == problem.id)
    });
    let least = found.iter().map(|name| paths::distance(name, entry)).min();
    found.retain(|name| Some(paths::distance(name, entry)) == least);
    found
}

pub fn merge(survey: &Survey<'_>, chosen: &Candidate, problem: &Problem) -> Result<Merged> {
    let starter = problem.starter.as_ref().expect("a spec with `editable` has a starter");
    let submitted = Submitted::read(survey.course, starter)?.map_err(|cause| {
        Error::Judge(format!("cannot read the starter of `{}`: {cause}", problem.id))
    })?;
    let (own, editable) = (&survey.submitted, &problem.rust.editable);
    let mut merged =
        Merged { submitted, shown: Vec::new(), notes: own.encoding_notes(), doubt: None };
    let mut taken = Vec::new();
    for path in editable {
        let mut found = nearest(survey, problem, path, &chosen.entry);
        // A student who has one file to write may send it under any name.
        if found.is_empty() && editable.len() == 1 && !chosen.is_package() {
            found.push(&chosen.entry);
        }
        let Some(name) = found.pop() else {
            let note = text::one_line(&format!(
                "{path} is not in the submission, so the starter's is used"
            ));
            let has_other_sources = own.files.keys().any(|name| {
                name.ends_with(".rs")
                    && !editable.iter().any(|it| paths::name(it) == paths::name(name))
                    && !merged.submitted.files.keys().any(|it| paths::name(it) == paths::name(name))
            });
            merged.doubt = merged.doubt.or(has_other_sources.then(|| note.clone()));
            merged.notes.push(note);
            continue;
        };
        let other = found.iter().find(|other| own.files[**other] != own.files[name]);
        merged.doubt =
            merged.doubt.or(other.map(|it| format!("{it} may be the version that was meant")));
        merged.submitted.files.insert(path.clone(), own.files[name].clone());
        taken.push(name);
    }
    merged.shown = own.shown(taken);
    Ok(merged)
}
