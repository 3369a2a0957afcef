//! `--cargo`: the user's own Cargo builds the user's own project.

use std::path::Path;
use std::sync::Arc;

use crate::model::{
    BuildMode, CargoBuild, Course, Error, HostBuild, Result, Submission, Variant, VariantProgram,
};

/// `path` is absolute, and is what the user named.
pub fn with_own_cargo(course: &Course, path: &Path, submission: Submission) -> Result<Submission> {
    let refuse = |why: &str| {
        Err(Error::Usage(format!("--cargo cannot build {}, {why}", course.label(path))))
    };
    let is_of_a_course = |folder: &Path| {
        folder.ends_with("submissions")
            && (folder.with_file_name("problems").is_dir() || folder.parent() == Some(&course.root))
    };
    let problem = &course.problems[submission.problem];
    let Some(project) = path.ancestors().find(|folder| folder.join("Cargo.toml").is_file()) else {
        return refuse("because there is no Cargo.toml beside it or above it");
    };
    if path.ancestors().any(is_of_a_course) {
        return refuse("because it would run a submission's build scripts outside the sandbox");
    } else if problem.has_rust_cases() || problem.include.is_some() {
        return refuse("because the problem's own tests or harness must be built with it");
    }
    let build = CargoBuild {
        path: project.to_owned(),
        source: (path != project).then(|| path.to_owned()),
        profile: if submission.build_mode == BuildMode::Debug { "dev" } else { "release" }
            .to_owned(),
        ..CargoBuild::default()
    };
    let variant = Variant {
        name: submission.label.clone(),
        family: submission.label.clone(),
        parameters: Vec::new(),
        program: VariantProgram::Host(HostBuild::Cargo(build)),
        args: Vec::new(),
        env: Default::default(),
    };
    Ok(Submission { path: project.to_owned(), variant: Some(Arc::new(variant)), ..submission })
}
