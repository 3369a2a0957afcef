//! Turns the TOML files of a course folder into a validated `Course`.

mod add_case;
mod assignment_syntax;
mod assignments;
pub mod best;
mod case_folder;
mod case_glob;
mod cases;
mod checker;
mod config;
mod course_files;
pub mod earlier;
mod effects;
mod expect;
mod grading;
mod groups;
mod misplaced;
mod problem;
mod project_tests;
mod rust_cases;
mod rust_rules;
mod solver_syntax;
mod solvers;
mod source;
mod statement;
mod submissions;
pub mod syntax;
mod test_file;
pub mod values;
mod variants;
mod working_folder;
mod write;

use std::path::{Path, PathBuf};

pub use add_case::with_case;
pub use course_files::{CourseFiles, files_of, paths_of, pictures_in};
use encoding_rs::UTF_8;
pub use solver_syntax::{ObjectiveTable, Seeds, StopTable};
pub use statement::statement_of;
pub use submissions::{
    find_submissions, find_with_variants, manifest_of, name_for, package_of, problem_named_by,
    program_named_by, variants_of,
};

use crate::files;
use crate::model::{Context, Course, Error, Result};

/// The nearest folder, from `start` upwards, that has `problems/`.
pub fn find_root(start: &Path) -> Result<PathBuf> {
    let start = start.canonicalize().or_usage(start.display())?;
    let root = start.ancestors().find(|folder| folder.join("problems").is_dir());
    root.map(Path::to_owned).ok_or_else(|| {
        Error::Usage(format!(
            "there is no problems/ folder in {} or above it; check one file on its samples with `gavel grade FILE`, go to a course, or start one with `gavel init`",
            start.display()
        ))
    })
}

/// Loads the course at `root`. The error holds the messages for every bad spec.
pub fn load(root: &Path) -> Result<Course> {
    let mut errors = Vec::new();
    let mut config = config::load(root, &mut errors);
    let written = config.assignments.take();
    let mut specs = files::entries(&root.join("problems")).or_usage("cannot list problems/")?;
    specs.retain(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    });
    specs.sort_by(|a, b| natord::compare(&files::stem_of(a), &files::stem_of(b)));
    let (mut problems, mut faults) = (Vec::new(), Vec::new());
    for spec in &specs {
        let mut own = Vec::new();
        problems.extend(problem::load(root, spec, &config, &problems, &mut own));
        faults.extend((!own.is_empty()).then(|| (files::resolved(spec), own)));
    }
    // A file of best known values may lie beside the specs.
    let best: Vec<PathBuf> =
        problems.iter().flat_map(|it| it.best_file()).map(Into::into).collect();
    faults.retain(|(path, _)| !best.contains(path));
    problems.retain(|problem| !best.iter().any(|path| *path == files::resolved(&problem.spec)));
    errors.extend(faults.into_iter().flat_map(|(_, own)| own));
    let mut course = Course { problems, ..empty_course(root, config) };
    // A problem with a bad spec would be reported as missing too.
    if let Some(written) = written.filter(|_| errors.is_empty()) {
        course.assignments = written.check(&course, &mut errors);
    }
    if !errors.is_empty() {
        return Err(Error::Spec(errors.join("\n\n")));
    }
    Ok(course)
}

fn empty_course(root: &Path, config: config::Config) -> Course {
    let config::Config { languages, host_builds, limits, .. } = config;
    Course {
        root: root.to_owned(),
        languages,
        encoding: UTF_8,
        problems: Vec::new(),
        assignments: Vec::new(),
        host_builds,
        limits,
        is_local: false,
    }
}

/// A course with no problems, for a folder that has at most a `gavel.toml`.
pub fn load_local(folder: &Path) -> Result<Course> {
    let (root, mut errors) = (folder.canonicalize().or_usage(folder.display())?, Vec::new());
    let config = config::load(&root, &mut errors);
    if !errors.is_empty() {
        return Err(Error::Spec(errors.join("\n\n")));
    }
    Ok(Course { is_local: true, ..empty_course(&root, config) })
}

/// A course that has only the built-in languages, for work outside any course folder.
pub fn without_problems() -> Course {
    empty_course(Path::new("/"), config::built_in())
}

/// The JSON Schema of `problems/<id>.toml`.
pub fn problem_schema() -> schemars::Schema {
    schemars::schema_for!(syntax::ProblemFile)
}

/// The JSON Schema of `gavel.toml`.
pub fn config_schema() -> schemars::Schema {
    schemars::schema_for!(syntax::ConfigFile)
}
