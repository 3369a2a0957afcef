//! Turns the paths that a user gives into submissions, each with its problem.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{Choice, Context, Course, Error, Expectation, MIB, Result, Submission, text};

/// Finds the submissions that `paths` name, or all in `submissions/` if there are no paths.
/// `chosen` are the problems that `-p` names.
pub fn find_submissions(
    course: &Course,
    paths: &[PathBuf],
    chosen: &[usize],
) -> Result<Vec<Submission>> {
    course.require_problems()?;
    let mut finder = SubmissionFinder {
        course,
        chosen,
        home: course.root.join("submissions"),
        found: Vec::new(),
        expecting: BTreeSet::new(),
    };
    if paths.is_empty() {
        finder.add_all()?;
    }
    for path in paths {
        finder.add(&absolute(path)?)?;
    }
    let errors: Vec<&str> = finder
        .expecting
        .iter()
        .flat_map(|index| &course.problems[*index].expect_errors)
        .map(String::as_str)
        .collect();
    if !errors.is_empty() {
        return Err(Error::Spec(errors.join("\n\n")));
    }
    let mut seen = HashSet::new();
    finder.found.retain(|submission| seen.insert((submission.problem, submission.label.clone())));
    if finder.found.is_empty() {
        let id = &course.problems[chosen.first().copied().unwrap_or(0)].id;
        return Err(Error::Usage(format!(
            "there are no submissions to grade; put one in submissions/{id}/, or name it: `gavel grade FILE -p {id}`"
        )));
    }
    Ok(finder.found)
}

/// Makes a path absolute. A path that is itself a link is not followed, so that it can be refused
/// later.
fn absolute(path: &Path) -> Result<PathBuf> {
    let missing = format!("cannot find the submission {}", path.display());
    if path.symlink_metadata().or_usage(&missing)?.is_symlink() {
        return Ok(files::folder_of(path)
            .canonicalize()
            .or_usage(missing)?
            .join(files::name_of(path)));
    }
    path.canonicalize().or_usage(missing)
}

struct SubmissionFinder<'a> {
    course: &'a Course,
    chosen: &'a [usize],
    /// The course's `submissions/`.
    home: PathBuf,
    found: Vec<Submission>,
    /// The problems whose `[expect]` is in use.
    expecting: BTreeSet<usize>,
}

impl SubmissionFinder<'_> {
    fn is_chosen(&self, problem: usize) -> bool {
        self.chosen.is_empty() || self.chosen.contains(&problem)
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        files::entries(folder).or_usage(format_args!("cannot list {}", self.course.label(folder)))
    }

    fn add_all(&mut self) -> Result<()> {
        self.expecting =
            (0..self.course.problems.len()).filter(|problem| self.is_chosen(*problem)).collect();
        let entries = if self.home.exists() { self.list(&self.home)? } else { Vec::new() };
        for entry in entries {
            if entry.is_dir() {
                let problem =
                    self.course.problem_index(&files::name_of(&entry)).map_err(|cause| {
                        Error::Usage(format!(
                            "{} must be named after a problem: {cause}",
                            self.course.label(&entry)
                        ))
                    })?;
                if self.is_chosen(problem) {
                    self.add_entries(&entry, problem)?;
                }
            } else if self.course.languages.of_file(&entry).is_some() {
                let problem = self.problem_of(&entry)?;
                if self.is_chosen(problem) {
                    self.push(&entry, problem);
                }
            }
        }
        Ok(())
    }

    fn add_entries(&mut self, folder: &Path, problem: usize) -> Result<()> {
        for entry in self.list(folder)? {
            self.push(&entry, problem);
        }
        Ok(())
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        if path == self.home {
            return self.add_all();
        }
        let stands_for_entries = path.is_dir() && path.parent() == Some(&self.home);
        let problems = match (self.chosen, stands_for_entries) {
            ([], true) => vec![self.course.problem_index(&files::name_of(path))?],
            ([], false) => vec![self.problem_of(path)?],
            (chosen, _) => chosen.to_vec(),
        };
        for problem in problems {
            if stands_for_entries {
                self.add_entries(path, problem)?;
            } else {
                self.push(path, problem);
            }
        }
        Ok(())
    }

    fn problem_of(&self, path: &Path) -> Result<usize> {
        let path = self.name_for(path);
        let names = [
            Some(files::name_of(files::folder_of(path))),
            Some(files::stem_of(path)),
            package_name(self.package_of(path).unwrap_or(path)),
        ];
        names.iter().flatten().find_map(|name| self.course.find_problem(name)).ok_or_else(|| {
            let hint = text::suggest(
                &files::stem_of(path),
                self.course.problems.iter().map(|problem| problem.id.as_str()),
            );
            Error::Usage(format!(
                "cannot tell which problem {} is for; name it with `-p ID`: {hint}",
                self.course.label(path)
            ))
        })
    }

    fn push(&mut self, path: &Path, index: usize) {
        let problem = &self.course.problems[index];
        log::debug!("{} is a submission to {}", path.display(), problem.id);
        let (root, choice) = self.root_of(path);
        let path = self.name_for(path);
        let mut expectation = None;
        if path.parent() == Some(&self.home.join(&problem.id)) {
            self.expecting.insert(index);
            expectation = problem.expectations.get(&files::name_of(path)).cloned();
        }
        self.found.push(Submission {
            problem: index,
            path: root,
            choice,
            label: self.course.label(path),
            student: None,
            expectation: expectation.or_else(|| Some(Expectation::accepted())),
        });
    }

    /// A Cargo project's `src/main.rs` goes by the name of the project.
    fn name_for<'p>(&self, path: &'p Path) -> &'p Path {
        self.package_of(path).filter(|_| path.ends_with("src/main.rs")).unwrap_or(path)
    }

    /// The folder of the Cargo package that `path` is a binary of, by Cargo's usual layout.
    fn package_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let is_binary = |package: &&Path| {
            let inner = path.strip_prefix(package).map(|inner| inner.to_string_lossy());
            let layouts = ["src/main.rs", "src/bin/*.rs", "src/bin/*/main.rs"];
            inner.is_ok_and(|inner| layouts.iter().any(|glob| text::matches_glob(glob, &inner)))
        };
        path.ancestors()
            .take(5)
            .filter(is_binary)
            .find(|package| package.join("Cargo.toml").is_file())
    }

    /// The file or folder to read for `path`, and which program in it is meant. A binary needs its
    /// package, and a package needs its workspace.
    fn root_of(&self, path: &Path) -> (PathBuf, Choice) {
        let package = self.package_of(path).unwrap_or(path);
        let has_workspace =
            |folder: &&Path| manifest_of(folder).is_some_and(|it| it.contains_key("workspace"));
        // Each entry of `submissions/` is on its own, and the course is no part of any project.
        let is_own =
            |folder: &&Path| !self.home.starts_with(folder) && folder.parent() != Some(&self.home);
        let mut above =
            package.ancestors().take_while(is_own).filter(|_| package.join("Cargo.toml").is_file());
        let root = above.find(has_workspace).unwrap_or(package);
        match path.strip_prefix(root).map(|inner| inner.to_string_lossy()) {
            Ok(inner) if !inner.is_empty() => (root.to_owned(), Choice::Given(inner.into_owned())),
            _ => (root.to_owned(), Choice::Any),
        }
    }
}

fn manifest_of(folder: &Path) -> Option<toml::Table> {
    files::read_text(&folder.join("Cargo.toml"), MIB).ok()?.parse().ok()
}

fn package_name(project: &Path) -> Option<String> {
    Some(manifest_of(project)?.get("package")?.get("name")?.as_str()?.to_owned())
}
