//! The `[[variant]]` tables.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::solver_syntax::{CargoTable, Scalar, VariantTable};
use super::source::{PathKind, SpecSource};
use super::values::{Located, Names};
use crate::files;
use crate::model::{CargoBuild, HostBuild, Language, Problem, Variant, VariantProgram, text};

const MAX_VARIANTS: usize = 1000;

/// A swept parameter and its values.
type Axis<'a> = (&'a Located<String>, Vec<String>);

pub fn add(
    problem: &mut Problem,
    tables: &[Located<VariantTable>],
    allows_host_builds: bool,
    source: &mut SpecSource,
) {
    let mut names = HashSet::new();
    for table in tables {
        check_keys(table, problem, source);
        // `class` builds no variants, and an exported course does not have their files.
        let mut program = None;
        let errors = source.errors_of(|source| {
            program = program_of(table, source);
            let command = table.build.as_ref().map(Located::span);
            let needs_host = table.cargo.as_ref().map(Located::span).or(command);
            if let Some(span) = needs_host.filter(|_| !allows_host_builds) {
                let remedy = "if you trust it, write `host_builds = true` at the top of gavel.toml";
                source.error_at(span, "this build would run outside the sandbox", remedy);
            }
        });
        problem.variant_errors.extend(errors);
        let axes = axes(table, source);
        check_placeholders(table, &axes, !problem.seeds.is_empty(), source);
        let count = axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.1.len()));
        if problem.variants.len().saturating_add(count) > MAX_VARIANTS {
            let title = format!("more than {MAX_VARIANTS} variants");
            return source.error_at(table.span(), title, "sweep fewer values");
        }
        let Some(program) = program else { continue };
        for parameters in combinations(&axes) {
            let variant = at_point(table, parameters, program.clone(), source);
            if !names.insert(variant.name.clone()) {
                let title = format!("two variants are named `{}`", variant.name);
                source.error_at(table.name.span(), title, "give each its own name or values");
            }
            problem.variants.push(Arc::new(variant));
        }
    }
}

fn check_keys(table: &Located<VariantTable>, problem: &Problem, source: &mut SpecSource) {
    let kinds = [table.cargo.is_some(), table.binary.is_some(), table.source.is_some()];
    if kinds.into_iter().filter(|is_given| *is_given).count() != 1 {
        let remedy = "give it exactly one of `cargo`, `binary` and `source`";
        source.error_at(table.name.span(), "this variant does not have one program", remedy);
    } else if table.source.is_none() && problem.has_rust_cases() {
        let title = "tests and lints need the variant's source";
        source.error_at(table.name.span(), title, "give it `source`");
    }
    if let Some(build) = table.build.as_ref().filter(|it| it.is_empty() || table.binary.is_none()) {
        let remedy = "write a command such as [\"make\"], and name what it makes in `binary`";
        source.error_at(build.span(), "this does not say how to make a binary", remedy);
    }
    if table.name.trim().is_empty() || table.name.contains('/') {
        let remedy = "write a name without `/`, such as \"greedy\"";
        source.error_at(table.name.span(), "this cannot be the name of a variant", remedy);
    }
    for name in table.env.keys().filter(|it| it.is_empty() || it.contains(['=', '\0'])) {
        source.error_at(name.span(), "this is not the name of a variable", "write NAME = \"…\"");
    }
}

fn program_of(table: &VariantTable, source: &mut SpecSource) -> Option<VariantProgram> {
    if let Some(written) = &table.source {
        return Some(VariantProgram::Source(source.path(written, PathKind::Program)));
    }
    if let Some(cargo) = &table.cargo {
        return Some(VariantProgram::Host(HostBuild::Cargo(cargo_build(cargo, source))));
    }
    let binary = match &table.build {
        Some(_) => source.future_path(table.binary.as_ref()?),
        None => source.path(table.binary.as_ref()?, PathKind::File),
    };
    let command = table.build.as_deref().cloned().unwrap_or_default();
    let folder = source.folder().to_owned();
    Some(VariantProgram::Host(HostBuild::Command { command, folder, binary, env: BTreeMap::new() }))
}

fn cargo_build(table: &CargoTable, source: &mut SpecSource) -> CargoBuild {
    let path = match &table.path {
        Some(written) => source.path(written, PathKind::FileOrFolder),
        None => source.future_path(".."),
    };
    let all = |names: &Option<Names>| names.iter().flat_map(Names::all).cloned().collect();
    CargoBuild {
        path: if path.is_file() { files::folder_of(&path).to_owned() } else { path },
        package: table.package.clone(),
        bin: table.bin.clone(),
        extra_bins: all(&table.extra_bins),
        features: all(&table.features),
        profile: table.profile.clone().unwrap_or("release".to_owned()),
        ..CargoBuild::default()
    }
}

/// A fraction stays as it was typed, so that `1.0` and `1e-3` reach the solver in that form.
fn word_of(value: &Located<Scalar>, source: &SpecSource) -> String {
    match &**value {
        Scalar::Text(text) => text.clone(),
        Scalar::Flag(flag) => flag.to_string(),
        Scalar::Whole(number) => number.to_string(),
        Scalar::Fraction(_) => source.text_at(value.span()).replace('_', ""),
    }
}

/// In the order of the spec.
fn axes<'a>(table: &'a VariantTable, source: &mut SpecSource) -> Vec<Axis<'a>> {
    let mut axes: Vec<Axis<'a>> = Vec::new();
    for (name, values) in &table.sweep {
        if **name == "seed" {
            let remedy = "write `seeds = [1, 2]` at the top of the spec";
            source.error_at(name.span(), "seeds belong to the problem", remedy);
        } else if values.is_empty() {
            source.error_at(name.span(), "this sweeps no values", "write a list such as [1, 2]");
        }
        axes.push((name, values.iter().map(|value| word_of(value, source)).collect()));
    }
    axes.sort_by_key(|(name, _)| name.span().start);
    axes
}

fn check_placeholders(
    table: &VariantTable,
    axes: &[Axis<'_>],
    has_seeds: bool,
    source: &mut SpecSource,
) {
    let values = table.args.iter().chain(table.env.values());
    let words = Vec::from_iter(values.map(|value| (value.span(), word_of(value, source))));
    let swept = || axes.iter().map(|(name, _)| name.as_str());
    for (span, word) in &words {
        if word.contains('\0') {
            source.error_at(span.clone(), "this has a NUL character", "remove that character");
        }
        for name in Language::placeholders_in(word).filter(|name| swept().all(|it| it != *name)) {
            let remedy = match name {
                "seed" if has_seeds => continue,
                "seed" => "write `seeds = 5` at the top of the spec".to_owned(),
                "input" => "give the problem `io.input = \"FILE\"`, and write that name".to_owned(),
                _ => format!("add it to `sweep`; {}", text::suggest(name, swept().chain(["seed"]))),
            };
            source.error_at(span.clone(), format_args!("nothing fills in `{{{name}}}`"), remedy);
        }
    }
    for (name, _) in axes {
        let placeholder = format!("{{{}}}", ***name);
        if !words.iter().any(|(_, word)| word.contains(&placeholder)) {
            let remedy = format!("use {placeholder} in `args` or `env`");
            source.error_at(name.span(), "the solver never gets this parameter", remedy);
        }
    }
}

/// The last axis changes fastest. With no axes there is one combination.
fn combinations(axes: &[Axis<'_>]) -> Vec<Vec<(String, String)>> {
    axes.iter().fold(vec![Vec::new()], |points, (name, values)| {
        let longer = |point: &Vec<(String, String)>| {
            let with = |value: &String| [&point[..], &[(name.to_string(), value.clone())]].concat();
            Vec::from_iter(values.iter().map(with))
        };
        points.iter().flat_map(longer).collect()
    })
}

fn at_point(
    table: &VariantTable,
    parameters: Vec<(String, String)>,
    program: VariantProgram,
    source: &SpecSource,
) -> Variant {
    let fill = |value: &Located<Scalar>| {
        let with = |word: String, (name, value): &(String, String)| {
            word.replace(&format!("{{{name}}}"), value)
        };
        parameters.iter().fold(word_of(value, source), with)
    };
    let family = text::one_line(table.name.trim());
    let point =
        String::from_iter(parameters.iter().map(|(name, value)| format!(",{name}={value}")));
    let env: BTreeMap<String, String> =
        table.env.iter().map(|(name, value)| (name.to_string(), fill(value))).collect();
    Variant {
        name: text::one_line(&format!("{family}{point}")),
        args: table.args.iter().map(fill).collect(),
        family,
        parameters,
        program,
        env,
    }
}
