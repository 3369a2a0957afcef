//! Turns the paths that a user gives into submissions, each with its problem.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;
use crate::model::{Choice, Context, Course, Error, MIB, Result, Submission, paths, text};

/// Finds the submissions that `paths` name. With no paths, it finds all in `submissions/` and all
/// variants. `chosen` are the problems that `-p` names.
pub fn find_submissions(
    course: &Course,
    paths: &[PathBuf],
    chosen: &[usize],
) -> Result<Vec<Submission>> {
    find_with_variants(course, paths, chosen, &[])
}

/// If there are `globs`, they choose by name among the variants and the entries of `submissions/`.
pub fn find_with_variants(
    course: &Course,
    paths: &[PathBuf],
    chosen: &[usize],
    globs: &[String],
) -> Result<Vec<Submission>> {
    course.require_problems()?;
    let mut finder = SubmissionFinder {
        course,
        chosen,
        home: course.root.join("submissions"),
        found: Vec::new(),
        expecting: BTreeSet::new(),
    };
    if paths.is_empty() || !globs.is_empty() {
        finder.add_all()?;
        let problems = finder.expecting.iter();
        finder.found.extend(problems.flat_map(|problem| variants_of(course, *problem)));
        keep_matching(&mut finder.found, globs)?;
    }
    for path in paths {
        finder.add(program_named_by(&absolute(path)?))?;
    }
    let with_variants = finder.found.iter().filter(|it| it.variant.is_some());
    let with_variants = BTreeSet::from_iter(with_variants.map(|it| it.problem));
    let errors: Vec<&str> = (finder.expecting.iter())
        .flat_map(|index| &course.problems[*index].expect_errors)
        .chain(with_variants.iter().flat_map(|index| &course.problems[*index].variant_errors))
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

/// The problem's variants, as submissions. Its `variant_errors` are not looked at.
pub fn variants_of(course: &Course, index: usize) -> impl Iterator<Item = Submission> {
    let problem = &course.problems[index];
    problem.variants.iter().map(move |variant| {
        let (path, choice) = match variant.host_build() {
            Some(_) => (variant.path().to_owned(), Choice::Any),
            None => root_of(variant.path(), &course.root.join("submissions")),
        };
        let expectation = problem.expectations.get(&variant.name).cloned();
        Submission {
            problem: index,
            path,
            choice,
            label: variant.name.clone(),
            expectation: expectation.or_else(|| Some(problem.default_expectation())),
            variant: Some(Arc::clone(variant)),
            ..Submission::default()
        }
    })
}

/// The name of a sweep means all its variants. A glob that matches nothing is an error.
fn keep_matching(submissions: &mut Vec<Submission>, globs: &[String]) -> Result<()> {
    fn name_of(submission: &Submission) -> &str {
        submission.variant.as_ref().map_or(paths::name(&submission.label), |it| &it.name)
    }
    let fits = |glob: &String, it: &Submission| {
        name_of(it) == glob
            || text::matches_glob(glob, name_of(it))
            || it.variant.as_ref().is_some_and(|variant| variant.family == *glob)
    };
    if let Some(glob) = globs.iter().find(|glob| !submissions.iter().any(|it| fits(glob, it))) {
        let hint = text::suggest(glob, submissions.iter().map(name_of));
        return Err(Error::Usage(format!("no variant matches `{glob}`; {hint}")));
    }
    submissions.retain(|it| globs.is_empty() || globs.iter().any(|glob| fits(glob, it)));
    Ok(())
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
        let only = (self.course.problems.len() == 1).then_some(0);
        problem_named_by(self.course, path).or(only).ok_or_else(|| {
            let path = name_for(path);
            let hint = text::suggest(
                &files::stem_of(path),
                self.course.problems.iter().map(|problem| problem.id.as_str()),
            );
            Error::Usage(format!(
                "cannot tell which problem {} is for; give it samples of its own with `--data DIR`, or name it with `-p ID`: {hint}",
                self.course.label(path)
            ))
        })
    }

    fn push(&mut self, path: &Path, index: usize) {
        let problem = &self.course.problems[index];
        log::debug!("{} is a submission to {}", path.display(), problem.id);
        let (root, choice) = root_of(path, &self.home);
        let path = name_for(path);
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
            expectation: expectation.or_else(|| Some(problem.default_expectation())),
            ..Submission::default()
        });
    }
}

/// The problem that the folder above, the file or the package is named after.
pub fn problem_named_by(course: &Course, path: &Path) -> Option<usize> {
    let path = name_for(path);
    let names = [
        Some(files::name_of(files::folder_of(path))),
        Some(files::stem_of(path)),
        package_name(package_of(path).unwrap_or(path)),
    ];
    names.iter().flatten().find_map(|name| course.find_problem(name))
}

/// A Cargo project's `src/main.rs` goes by the name of the project.
pub fn name_for(path: &Path) -> &Path {
    package_of(path).filter(|_| path.ends_with("src/main.rs")).unwrap_or(path)
}

/// A manifest stands for its project. `path` is absolute.
pub fn program_named_by(path: &Path) -> &Path {
    if path.ends_with("Cargo.toml") { files::folder_of(path) } else { path }
}

/// The folder of the Cargo package that `path` is a binary of, by Cargo's usual layout.
pub fn package_of(path: &Path) -> Option<&Path> {
    let is_binary = |package: &&Path| {
        let inner = path.strip_prefix(package).map(|inner| inner.to_string_lossy());
        let layouts = ["src/main.rs", "src/bin/*.rs", "src/bin/*/main.rs"];
        inner.is_ok_and(|inner| layouts.iter().any(|glob| text::matches_glob(glob, &inner)))
    };
    path.ancestors().take(5).filter(is_binary).find(|package| package.join("Cargo.toml").is_file())
}

/// The file or folder to read for `path`, and which program in it is meant. A binary needs its
/// package, and a package needs its workspace. `home` is the course's `submissions/`.
fn root_of(path: &Path, home: &Path) -> (PathBuf, Choice) {
    let package = package_of(path).unwrap_or(path);
    let has_workspace =
        |folder: &&Path| manifest_of(folder).is_some_and(|it| it.contains_key("workspace"));
    // Each entry of `submissions/` is on its own, and the course is no part of any project.
    let is_own = |folder: &&Path| !home.starts_with(folder) && folder.parent() != Some(home);
    let mut above =
        package.ancestors().take_while(is_own).filter(|_| package.join("Cargo.toml").is_file());
    let root = above.find(has_workspace).unwrap_or(package);
    match path.strip_prefix(root).map(|inner| inner.to_string_lossy()) {
        Ok(inner) if !inner.is_empty() => (root.to_owned(), Choice::Given(inner.into_owned())),
        _ => (root.to_owned(), Choice::Any),
    }
}

pub fn manifest_of(folder: &Path) -> Option<toml::Table> {
    files::read_text(&folder.join("Cargo.toml"), MIB).ok()?.parse().ok()
}

fn package_name(project: &Path) -> Option<String> {
    Some(manifest_of(project)?.get("package")?.get("name")?.as_str()?.to_owned())
}
