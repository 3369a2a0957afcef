//! Lists the files that a course needs, so that it can be copied to another place.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{Context, Course, Error, Result};
use crate::{files, litter};

const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"];

/// Paths relative to the course.
#[derive(Default)]
pub struct CourseFiles {
    pub files: BTreeSet<PathBuf>,
    /// Those of cases, which may give a program an empty one.
    pub folders: BTreeSet<PathBuf>,
}

/// The chosen specs, the folders beside them, and whatever else they or `gavel.toml` name.
pub fn paths_of(course: &Course, chosen: &[usize]) -> Vec<PathBuf> {
    let root = &course.root;
    let mut paths = files::entries(&root.join("problems")).unwrap_or_default();
    let others = course.problems.iter().enumerate().filter(|(index, _)| !chosen.contains(index));
    others.for_each(|(_, problem)| paths.retain(|path| *path != problem.spec));
    paths.extend(Some(root.join("gavel.toml")).filter(|path| path.is_file()));
    for problem in chosen.iter().map(|index| &course.problems[*index]) {
        paths.extend(problem.files().into_iter().map(|(_, path)| path.to_owned()));
        paths.extend(problem.case_folders.iter().cloned());
        paths.extend(problem.statement.iter().flat_map(|statement| pictures_in(statement)));
    }
    for language in &course.languages.0 {
        let tools = language.build.first().into_iter().chain(language.run.first());
        let named = language.read.iter().chain(tools).map(|it| without_dots(Path::new(it)));
        for path in named.filter(|path| path.starts_with(root)) {
            let name = files::name_of(&path);
            let fits = |it: &PathBuf| match name.strip_suffix('*') {
                Some(start) => files::name_of(it).starts_with(start),
                None => *it == path,
            };
            let siblings = files::entries(files::folder_of(&path)).unwrap_or_default();
            paths.extend(siblings.into_iter().filter(fits));
        }
    }
    paths.iter().map(|path| without_dots(path)).collect()
}

/// Every file in `paths_of`. It fails if one lies outside the course.
pub fn files_of(course: &Course, chosen: &[usize]) -> Result<CourseFiles> {
    let mut found = CourseFiles::default();
    let problems = chosen.iter().map(|index| &course.problems[*index]);
    let of_cases = BTreeSet::from_iter(problems.flat_map(|problem| &problem.case_folders));
    for start in paths_of(course, chosen) {
        if !start.starts_with(&course.root) {
            return Err(Error::Usage(format!(
                "a problem needs {}, which is outside the course; move it under problems/",
                start.display()
            )));
        }
        // A case may give a program any file, even one that looks like litter.
        let is_of_a_case = of_cases.contains(&start);
        let walk = WalkDir::new(&start).follow_links(true).into_iter();
        for entry in
            walk.filter_entry(|it| is_of_a_case || it.depth() == 0 || !litter::is_litter_entry(it))
        {
            let entry = entry.or_usage("cannot read the course")?;
            let name = entry.path().strip_prefix(&course.root).map(Path::to_owned);
            if entry.file_type().is_file() {
                found.files.extend(name);
            } else if is_of_a_case && entry.file_type().is_dir() {
                found.folders.extend(name);
            }
        }
    }
    Ok(found)
}

/// The real paths of the pictures that a statement names, from its folder or below.
pub fn pictures_in(statement: &Path) -> Vec<PathBuf> {
    let text = files::read_text(statement, 16 * crate::model::MIB).unwrap_or_default();
    let folder = files::folder_of(statement);
    let words = text.split(|mark: char| mark.is_whitespace() || "(){}<>\"'".contains(mark));
    // Between these marks, a name may have spaces.
    let words = words.chain(text.split(['<', '>', '"']));
    let is_a_picture = |word: &&str| {
        let extension = Path::new(word).extension().unwrap_or_default();
        PICTURES.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let found = words.filter(is_a_picture).map(|word| folder.join(word.replace("%20", " ")));
    found.filter_map(|path| path.canonicalize().ok()).filter(|it| it.starts_with(folder)).collect()
}

/// Resolves `..` but no link, since a copy of the course has a file in each link's place.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => {
                plain.pop();
            }
            part => plain.push(part),
        }
    }
    plain
}
