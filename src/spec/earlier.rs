//! Reads how programs were built at an earlier revision of a course.
//!
//! Only `gavel.toml`, the harness and the variants are read. The cases of that revision are not
//! used, and their files need not be in git.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::solver_syntax::VariantTable;
use super::source::SpecSource;
use super::values::Located;
use super::{config, variants};
use crate::model::{Course, Languages, Problem};

#[derive(Deserialize, JsonSchema)]
struct BuildKeys {
    include: Option<String>,
    #[serde(default)]
    variant: Vec<Located<VariantTable>>,
}

/// `None` if there was no course at `root` yet, or if its `gavel.toml` is not valid.
pub fn languages(root: &Path) -> Option<Languages> {
    let mut errors = Vec::new();
    let config = config::load(root, &mut errors);
    (root.join("problems").is_dir() && errors.is_empty()).then_some(config.languages)
}

/// Today's problem, with the harness and the variants of the revision at `root`. `None` if that
/// has no such spec, or one that cannot be read.
pub fn problem(course: &Course, today: &Problem, root: &Path, spec: &Path) -> Option<Problem> {
    let (mut source, keys) = SpecSource::parse::<BuildKeys>(root, spec);
    let keys = keys?;
    let include = keys.include.map(|written| source.future_path(&written));
    let mut problem = Problem { include, variants: Vec::new(), ..today.clone() };
    variants::add(&mut problem, &keys.variant, course.host_builds, &mut source);
    Some(problem)
}
