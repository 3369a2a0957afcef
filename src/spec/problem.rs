//! One `problems/<id>.toml`.

use std::path::Path;

use super::config::{self, Config};
use super::source::{PathKind, SpecSource};
use super::syntax::ProblemFile;
use super::values::{Located, Right};
use super::{cases, checker, expect, groups, rust_rules, solvers, variants, working_folder};
use crate::files;
use crate::model::{Allow, Checker, Problem, text};

/// Loads one problem. It may not use a name of the `earlier` problems.
pub fn load(
    root: &Path,
    spec: &Path,
    config: &Config,
    earlier: &[Problem],
    errors: &mut Vec<String>,
) -> Option<Problem> {
    let (mut source, file) = SpecSource::parse::<ProblemFile>(root, spec);
    let problem = file.map(|file| validate(root, spec, &file, config, earlier, &mut source));
    errors.append(&mut source.errors);
    problem
}

fn validate(
    root: &Path,
    spec: &Path,
    file: &ProblemFile,
    config: &Config,
    earlier: &[Problem],
    source: &mut SpecSource,
) -> Problem {
    let id = files::stem_of(spec);
    let owner = |name: &str| earlier.iter().find(|other| other.has_name(name));
    if let Some(other) = owner(&id) {
        source.error_in_file(
            format_args!("the name `{id}` is already the name of `{}`", other.id),
            "rename one of them",
        );
    }
    let aliases: Vec<Located<String>> = file.aliases.iter().flat_map(Located::each).collect();
    for alias in &aliases {
        if let Some(other) = owner(alias) {
            let title = format!("the name `{}` is already the name of `{}`", **alias, other.id);
            source.error_at(alias.span(), title, "an alias must name one problem only");
        }
    }
    let mut problem = Problem {
        title: file.title.clone().unwrap_or_else(|| id.clone()),
        statement: file.statement.as_ref().map(|path| source.path(path, PathKind::File)),
        aliases: aliases.iter().map(|alias| alias.to_string()).collect(),
        languages: languages(file, config, source),
        allow: allow(file),
        limits: config::limits(
            config.limits,
            file.time_limit,
            &file.memory_limit,
            &file.output_limit,
            source,
        ),
        points: file.points.as_ref().map_or(100.0, |points| points.0),
        binary: file.binary,
        reference: file.reference.as_ref().map(|path| source.path(path, PathKind::Program)),
        validators: file
            .validator
            .iter()
            .flat_map(Located::each)
            .map(|path| source.path(&path, PathKind::Program))
            .collect(),
        generator: file.generator.as_ref().map(|path| source.path(path, PathKind::Program)),
        include: file.include.as_ref().map(|path| source.path(path, PathKind::Folder)),
        starter: file.starter.as_ref().map(|path| source.path(path, PathKind::FileOrFolder)),
        checker: std::sync::Arc::new(match &file.checker {
            Some(table) => checker::validate(table, source),
            None => Checker::default(),
        }),
        groups: groups::declare(&file.group, source),
        ..Problem::blank(&id, spec, config.limits)
    };
    problem.io = working_folder::io(file.io.as_ref(), &problem, source);
    cases::add(&mut problem, file, source);
    solvers::add(&mut problem, file, source);
    solvers::check_shared_best(&problem, earlier, source);
    variants::add(&mut problem, &file.variant, config.host_builds, source);
    rust_rules::finish(&mut problem, file, config, source);
    groups::finish(&mut problem, file, source);
    problem.grading = super::grading::steps(&problem, file, source);
    problem.has_jury_time_limit = file.jury_time_limit;
    expect::resolve(&mut problem, &file.expect, root, source);
    problem
}

fn allow(file: &ProblemFile) -> Allow {
    let has = |right: Right| file.allow.iter().any(|word| word.0 == right);
    Allow { processes: has(Right::Processes), loopback: has(Right::Loopback) }
}

/// The names in `languages`, as the course spells them.
fn languages(file: &ProblemFile, config: &Config, source: &mut SpecSource) -> Vec<String> {
    let Some(written) = &file.languages else { return Vec::new() };
    if written.all().is_empty() {
        source.error_at(written.span(), "this allows no language", "name one, or remove this key");
    }
    let known = || config.languages.0.iter().map(|language| language.name.as_str());
    let mut names = Vec::new();
    for name in written.all() {
        let spelling = name.trim().replace("++", "pp");
        match known().find(|known| *known == name || known.eq_ignore_ascii_case(&spelling)) {
            Some(known) => names.push(known.to_owned()),
            None => {
                let remedy = text::suggest(name, known());
                source.error_at(written.span(), format_args!("unknown language `{name}`"), remedy);
            }
        }
    }
    names
}
