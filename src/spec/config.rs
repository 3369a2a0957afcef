//! Reads `gavel.toml`, which overrides the built-in languages and limits.

use std::collections::BTreeMap;
use std::path::Path;

use super::assignments::WrittenAssignments;
use super::source::SpecSource;
use super::syntax::{ConfigFile, CrateValue, LanguageTable};
use super::values::{Amount, Located, Size, Time};
use crate::model::{CrateSpec, GIB, Language, Languages, Limits, MIB, text};

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

pub struct Config {
    pub limits: Limits,
    pub languages: Languages,
    pub host_builds: bool,
    /// They are checked once the problems are loaded.
    pub assignments: Option<WrittenAssignments>,
}

pub fn built_in() -> Config {
    let built_in: ConfigFile =
        toml::from_str(include_str!("languages.toml")).expect("languages.toml is valid");
    let mut config = Config {
        limits: Limits::default(),
        languages: Languages::default(),
        host_builds: false,
        assignments: None,
    };
    for (name, table) in built_in.languages {
        change(config.language(&name), table, Path::new("/"));
    }
    config
}

pub fn load(root: &Path, errors: &mut Vec<String>) -> Config {
    let mut config = built_in();
    let path = root.join("gavel.toml");
    if !path.exists() {
        return config;
    }
    let (mut source, file) = SpecSource::parse::<ConfigFile>(root, &path);
    let file = file.unwrap_or_default();
    config.host_builds = file.host_builds;
    if let Some(table) = file.defaults {
        config.limits = limits(
            config.limits,
            table.time_limit,
            &table.memory_limit,
            &table.output_limit,
            &mut source,
        );
    }
    for (name, table) in file.languages {
        let known: Vec<String> =
            config.languages.0.iter().map(|language| language.name.clone()).collect();
        let own_name = name.to_lowercase().replace("c++", "cpp");
        check(&own_name, &table, &mut source);
        let language = config.language(&own_name);
        change(language, table, root);
        let is_known = known.contains(&own_name);
        if is_known && language.extensions.is_empty() {
            config.languages.0.retain(|language| language.name != own_name);
        } else if language.extensions.is_empty() || language.run.is_empty() {
            let hint = text::suggest(&own_name, known.iter().map(String::as_str));
            let remedy = match is_known {
                true => {
                    "give `run` a command, or write `extensions = []` to turn it off".to_owned()
                }
                false => format!(
                    "a language of your own needs `extensions` and `run`; to change a built-in one, {hint}"
                ),
            };
            source.error_at(
                name.span(),
                format_args!("the language `{}` is not complete", *name),
                remedy,
            );
        }
    }
    errors.append(&mut source.errors);
    Config { assignments: Some(WrittenAssignments { source, tables: file.assignment }), ..config }
}

impl Config {
    /// Finds or creates a language. It is moved to the front, so that it wins if two languages
    /// share an extension.
    fn language(&mut self, name: &str) -> &mut Language {
        let languages = &mut self.languages.0;
        let language = match languages.iter().position(|language| language.name == name) {
            Some(index) => languages.remove(index),
            None => Language::new(name),
        };
        languages.insert(0, language);
        &mut languages[0]
    }
}

/// Returns `base` with the limits that a file sets.
pub fn limits(
    base: Limits,
    time: Option<Time>,
    memory: &Option<Located<Size>>,
    output: &Option<Located<Size>>,
    source: &mut SpecSource,
) -> Limits {
    if let Some(memory) = memory.as_ref().filter(|memory| memory.0 < 8 * MIB) {
        source.error_at(
            memory.span(),
            "this memory limit is too small for most programs",
            "allow at least \"8MiB\"",
        );
    }
    if let Some(output) = output.as_ref().filter(|output| output.0 > GIB) {
        source.error_at(output.span(), "this output limit is too large", "allow at most \"1GiB\"");
    }
    Limits {
        time: time.map_or(base.time, |time| time.0),
        memory: memory.as_ref().map_or(base.memory, |size| size.0),
        output: output.as_ref().map_or(base.output, |size| size.0),
        ..base
    }
}

fn check(name: &str, table: &LanguageTable, source: &mut SpecSource) {
    if let Some(factor) =
        table.time_factor.as_ref().filter(|factor| !(0.01..=100.0).contains(&factor.0))
    {
        source.error_at(
            factor.span(),
            "this time factor is out of range",
            "write a number from 0.01 to 100",
        );
    }
    check_edition(&table.edition, source);
    if let Some(crates) = table.crates.as_ref().filter(|_| name != "rust") {
        source.error_at(crates.span(), "only Rust has crates", "move this to [languages.rust]");
    }
    for command in table.build.iter().chain(&table.run) {
        for name in command.iter().flat_map(|word| Language::placeholders_in(word)) {
            if !Language::PLACEHOLDERS.contains(&name) {
                let remedy = text::suggest(name, Language::PLACEHOLDERS.iter().copied());
                source.error_at(
                    command.span(),
                    format_args!("unknown placeholder `{{{name}}}`"),
                    remedy,
                );
            }
        }
    }
}

fn change(language: &mut Language, table: LanguageTable, root: &Path) {
    fn set<T>(field: &mut T, value: Option<T>) {
        if let Some(value) = value {
            *field = value;
        }
    }
    // A tool of the course's own, such as "tools/cc", is relative to the course.
    let command = |words: Located<Vec<String>>| {
        let mut words = words.to_vec();
        if let Some(tool) =
            words.first_mut().filter(|tool| tool.contains('/') && !tool.starts_with('{'))
        {
            *tool = root.join(&tool).to_string_lossy().into_owned();
        }
        words
    };
    let extension = |written: &String| written.trim_start_matches(['*', '.']).to_lowercase();
    set(
        &mut language.extensions,
        table.extensions.map(|names| names.all().iter().map(extension).collect()),
    );
    set(&mut language.build, table.build.map(command));
    set(&mut language.run, table.run.map(command));
    set(&mut language.version, table.version);
    language.env.extend(table.env.into_iter().flatten());
    language.read.extend(
        table.read.iter().flatten().map(|path| root.join(path).to_string_lossy().into_owned()),
    );
    set(&mut language.out_of_memory, table.out_of_memory);
    set(
        &mut language.self_test,
        table.self_test.map(|source| Some(source).filter(|source| !source.is_empty())),
    );
    set(&mut language.time_factor, table.time_factor.map(|factor| factor.0));
    set(&mut language.extra_memory, table.extra_memory.map(|size| size.0));
    set(&mut language.build_time_limit, table.build_time_limit.map(|time| time.0));
    set(&mut language.build_memory_limit, table.build_memory_limit.map(|size| size.0));
    set(&mut language.edition, table.edition.map(|edition| edition.to_text()));
    language.crates.extend(crate_specs(table.crates.as_deref()));
}

pub fn check_edition(edition: &Option<Located<Amount>>, source: &mut SpecSource) {
    if let Some(edition) = edition.as_ref().filter(|it| !EDITIONS.contains(&&*it.to_text())) {
        let remedy = format!("use one of {}", EDITIONS.join(", "));
        source.error_at(edition.span(), "unknown edition", remedy);
    }
}

pub fn crate_specs(table: Option<&BTreeMap<String, CrateValue>>) -> BTreeMap<String, CrateSpec> {
    let spec = |(name, value): (&String, &CrateValue)| {
        let (version, features, default_features) = match value {
            CrateValue::Version(version) => (version.clone(), Vec::new(), true),
            CrateValue::Table { version, features, default_features } => {
                (version.clone(), features.clone(), default_features.unwrap_or(true))
            }
        };
        (name.clone(), CrateSpec { version, features, default_features })
    };
    table.into_iter().flatten().map(spec).collect()
}
