//! Turns the TOML files of a course folder into a validated `Course`.

mod case_folder;
mod cases;
mod checker;
mod config;
mod effects;
mod expect;
mod groups;
mod misplaced;
mod problem;
mod project_tests;
mod rust_cases;
mod rust_rules;
mod source;
mod submissions;
pub mod syntax;
mod test_file;
pub mod values;
mod working_folder;
mod write;

use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
pub use submissions::find_submissions;

use crate::files;
use crate::model::{Context, Course, Error, Result};

/// The nearest folder, from `start` upwards, that has `problems/`.
pub fn find_root(start: &Path) -> Result<PathBuf> {
    let start = start.canonicalize().or_usage(start.display())?;
    let root = start.ancestors().find(|folder| folder.join("problems").is_dir());
    root.map(Path::to_owned).ok_or_else(|| {
        Error::Usage(format!(
            "there is no problems/ folder in {} or above it; go to a course, or start one with `gavel init`",
            start.display()
        ))
    })
}

/// Loads the course at `root`. The error holds the messages for every bad spec.
pub fn load(root: &Path) -> Result<Course> {
    let mut errors = Vec::new();
    let config = config::load(root, &mut errors);
    let mut specs = files::entries(&root.join("problems")).or_usage("cannot list problems/")?;
    specs.retain(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    });
    specs.sort_by(|a, b| natord::compare(&files::stem_of(a), &files::stem_of(b)));
    let mut problems = Vec::new();
    for spec in &specs {
        problems.extend(problem::load(root, spec, &config, &problems, &mut errors));
    }
    if !errors.is_empty() {
        return Err(Error::Spec(errors.join("\n\n")));
    }
    Ok(Course { root: root.to_owned(), languages: config.languages, encoding: UTF_8, problems })
}

/// A course that has only the built-in languages, for work outside any course folder.
pub fn without_problems() -> Course {
    Course {
        root: PathBuf::from("/"),
        languages: config::built_in().languages,
        encoding: UTF_8,
        problems: Vec::new(),
    }
}

/// The JSON Schema of `problems/<id>.toml`.
pub fn problem_schema() -> schemars::Schema {
    schemars::schema_for!(syntax::ProblemFile)
}

/// The JSON Schema of `gavel.toml`.
pub fn config_schema() -> schemars::Schema {
    schemars::schema_for!(syntax::ConfigFile)
}
