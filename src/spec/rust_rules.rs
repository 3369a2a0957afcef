//! The `[rust]` table of a problem, and what its Rust cases need of the rest of the spec.

use std::path::Path;

use super::config::{self, Config};
use super::source::SpecSource;
use super::syntax::{ProblemFile, RustTable};
use super::values::{Located, Names};
use crate::files;
use crate::model::{MIB, Problem, RustRules, paths, text};

/// Runs after the cases are read.
pub fn finish(problem: &mut Problem, file: &ProblemFile, config: &Config, source: &mut SpecSource) {
    if let Some(table) = &file.rust {
        problem.rust = rules(table, problem, source);
    }
    if !problem.has_rust_cases() && problem.rust.editable.is_empty() {
        return;
    }
    let mut projects = problem.starter.iter().chain(&problem.reference);
    problem.rust.edition =
        problem.rust.edition.take().or_else(|| projects.find_map(|it| edition_of(it)));
    let why = "tests, lints and `editable` are only for Rust";
    if config.languages.named("rust").is_none() {
        source.error_in_file(why, "gavel.toml turns Rust off; turn it on again");
    }
    if let Some(key) = file.languages.as_ref().filter(|_| problem.languages != ["rust"]) {
        source.error_at(key.span(), why, "write `languages = [\"rust\"]`");
    }
    problem.languages = vec!["rust".to_owned()];
    if let Some(include) = &file.include {
        let remedy = "put these files in `starter`, and list the student's own in `editable`";
        source.error_at(
            include.span(),
            "a harness cannot be used with tests, lints or `editable`",
            remedy,
        );
    }
    if let Some(checker) =
        file.checker.as_ref().filter(|_| problem.is_interactive() && problem.has_rust_cases())
    {
        let remedy = "move the tests and lints to a problem of their own";
        source.error_at(checker.span(), "either all cases are interactive or none is", remedy);
    }
}

fn rules(table: &RustTable, problem: &Problem, source: &mut SpecSource) -> RustRules {
    config::check_edition(&table.edition, source);
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    if let Some(name) =
        table.crate_name.as_ref().filter(|it| it.is_empty() || !it.chars().all(is_plain))
    {
        source.error_at(name.span(), "this is not a crate's name", "use letters, digits and _");
    }
    let forbid = lint_names(&table.forbid, source);
    if let Some(key) = table.forbid.as_ref().filter(|_| forbid.iter().any(|it| it.contains("::"))) {
        let remedy = "put clippy's lints in a [[case]] with `lint = \"clippy\"` and `deny`";
        source.error_at(key.span(), "only rustc's own lints can be forbidden", remedy);
    }
    let editable = table.editable.iter().flat_map(Located::each);
    RustRules {
        crate_name: table.crate_name.as_deref().cloned(),
        profile: table.profile.map(|profile| profile.0),
        forbid,
        edition: table.edition.as_ref().map(|edition| edition.to_text()),
        crates: config::crate_specs(table.crates.as_ref()),
        dev_crates: config::crate_specs(table.dev_crates.as_ref()),
        editable: editable.filter_map(|path| editable_path(&path, problem, source)).collect(),
    }
}

/// The names of lints, as rustc takes them.
pub fn lint_names(key: &Option<Located<Names>>, source: &mut SpecSource) -> Vec<String> {
    let name = |written: Located<String>| {
        let name = written.trim().to_lowercase().replace('-', "_");
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ":_".contains(letter);
        if name == "warnings" || name.is_empty() || !name.chars().all(is_plain) {
            let title = format!("`{}` is not a lint or a group of lints", text::one_line(&written));
            let remedy =
                "name each, as in [\"unused\", \"unsafe_code\"]; `rustc -W help` lists them";
            source.error_at(written.span(), title, remedy);
        }
        name
    };
    key.iter().flat_map(Located::each).map(name).collect()
}

fn editable_path(
    written: &Located<String>,
    problem: &Problem,
    source: &mut SpecSource,
) -> Option<String> {
    let Some(starter) = problem.starter.as_ref().filter(|starter| !starter.is_file()) else {
        let remedy = "add `starter = \"…\"` at the top, with the folder that students start from";
        source.error_at(written.span(), "`editable` needs a starter that is a folder", remedy);
        return None;
    };
    let path = paths::normalise(&written.replace('\\', "/"));
    let path = path.filter(|path| path.ends_with(".rs") && starter.join(path).is_file());
    if path.is_none() && starter.exists() {
        let title = format!("the starter has no Rust file `{}`", text::one_line(written));
        source.error_at(
            written.span(),
            title,
            "write a path within the starter, such as \"src/list.rs\"",
        );
    }
    path
}

/// The edition in the manifest of the project at `folder`.
fn edition_of(folder: &Path) -> Option<String> {
    let manifest: toml::Table =
        files::read_text(&folder.join("Cargo.toml"), MIB).ok()?.parse().ok()?;
    Some(manifest.get("package")?.get("edition")?.as_str()?.to_owned())
}
