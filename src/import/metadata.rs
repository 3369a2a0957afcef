//! `problem.yaml`, in either version of the format.

use std::collections::BTreeMap;

use serde_norway::Value;

use super::error::{ImportResult, unsupported};
use super::package::Package;
use super::yaml::{self, YamlTable};
use crate::model::{MIB, Result};

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords \
    languages allow_file_writing constants";
const LIMIT_KEYS: &str = "time_limit time_resolution time_multiplier time_multipliers \
    time_safety_margin memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";
const IGNORED_LIMITS: [&str; 5] =
    ["code", "compilation_time", "compilation_memory", "validation_memory", "validation_output"];
const CREDIT_KEYS: [&str; 6] =
    ["source", "source_url", "author", "credits", "rights_owner", "license"];
const DOMJUDGE: &str = "domjudge-problem.ini";
const MAX_EXPANSION_BYTES: usize = 32 * MIB as usize;

pub struct Metadata {
    pub is_legacy: bool,
    pub title: Option<String>,
    /// Lines of `key: value`.
    pub credits: Vec<String>,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// Only for a multi-pass problem.
    pub passes: Option<u16>,
    /// The lowest score is the best.
    pub minimises: bool,
    /// What legacy packages declare: that there is a checker program, and that it gives scores.
    pub declares_checker: bool,
    pub declares_scores: bool,
    pub checker_flags: Vec<String>,
    /// In seconds, like `time_resolution` and `checker_time`.
    pub time_limit: Option<f64>,
    pub time_multiplier: f64,
    pub time_resolution: f64,
    pub checker_time: f64,
    pub memory_mib: Option<f64>,
    pub output_mib: f64,
    /// By what stands between `{{` and `}}`.
    constants: BTreeMap<String, String>,
}

impl Metadata {
    pub fn read(package: &Package, notes: &mut Vec<String>) -> ImportResult<Metadata> {
        let file = YamlTable::read(package, "problem.yaml")?;
        let is_legacy = match file.text("problem_format_version")?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft") => false,
            Some(other) => {
                return unsupported(format!(
                    "its format is `{other}`, and only `legacy` and `2025-09` are known"
                ));
            }
        };
        let kinds = ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"];
        let validation = ["default", "custom", "score", "interactive", "multi-pass"];
        let kinds = [file.choices("type", &kinds)?, file.choices("validation", &validation)?];
        let is = |kind: &str| kinds.iter().any(|words| words.contains(&kind));
        if is("submit-answer") {
            return unsupported("it is a submit-answer problem");
        }
        let mut minimises = false;
        for key in ["grading", "scoring"] {
            minimises |= file.table(key)?.choice("objective", &["min", "max"])? == Some("min");
        }
        if package.has("static_validator") {
            return unsupported("it has a static validator, which judges the source itself");
        }
        let limits = file.table("limits")?;
        notes.extend([file.unknown_keys(KEYS), limits.unknown_keys(LIMIT_KEYS)].concat());
        for key in IGNORED_LIMITS.into_iter().filter(|key| limits.get(key).is_some()) {
            notes.push(format!("the limit `{key}` is not taken over"));
        }
        for key in ["special_compare", "special_run"] {
            let has_validator =
                ["output_validator", "output_validators"].iter().any(|it| package.has(it));
            match domjudge_setting(package, key)?.filter(|name| !name.is_empty()) {
                Some(name) if has_validator => notes.push(format!(
                    "domjudge-problem.ini has {key}={name}; the package's own output validator is used"
                )),
                Some(name) => {
                    return unsupported(format!("it needs {key}={name}, a program that only its DOMjudge has"));
                }
                None => {}
            }
        }
        if let Some(allowed) = file.words("languages")?.filter(|allowed| allowed != &["all"]) {
            let allowed = allowed.join(", ");
            notes.push(format!("the package allows only {allowed}, which is not enforced"));
        }
        let multiplier = limits.table("time_multipliers")?.positive("ac_to_time_limit")?;
        let multiplier = multiplier.or(limits.positive("time_multiplier")?);
        let credit = |key: &&str| Some(format!("{key}: {}", yaml::flatten(file.get(key)?)));
        Ok(Metadata {
            is_legacy,
            title: file.get("name").and_then(|name| match name {
                Value::Mapping(names) => yaml::scalar(names.get("en").or(names.values().next())?),
                _ => yaml::scalar(name),
            }),
            credits: CREDIT_KEYS.iter().filter_map(credit).collect(),
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            passes: Some(limits.positive("validation_passes")?.unwrap_or(2.0) as u16)
                .filter(|_| is("multi-pass")),
            minimises,
            declares_checker: is("custom") || is("interactive") || is("multi-pass"),
            declares_scores: is("score"),
            checker_flags: file.words("validator_flags")?.unwrap_or_default(),
            time_limit: match limits.positive("time_limit")? {
                None => time_limit_beside(package)?,
                stated => stated,
            },
            time_multiplier: multiplier.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
            time_resolution: limits.positive("time_resolution")?.unwrap_or(1.0),
            checker_time: limits.positive("validation_time")?.unwrap_or(60.0),
            memory_mib: limits.positive("memory")?,
            output_mib: limits.positive("output")?.unwrap_or(8.0),
            constants: constants(&file.table("constants")?)?,
        })
    }

    pub fn has_constants(&self) -> bool {
        !self.constants.is_empty()
    }

    /// The text of the file `name`, with each `{{constant}}` replaced.
    pub fn expand(&self, package: &Package, name: &str, text: &str) -> Result<String> {
        let mut pieces = text.split("}}").peekable();
        let mut expanded = String::new();
        while let Some(piece) = pieces.next() {
            let is_closed = pieces.peek().is_some();
            let known = piece
                .rsplit_once("{{")
                .filter(|_| is_closed)
                .and_then(|(before, key)| Some([before, self.constants.get(key)?.as_str()]));
            expanded.extend(known.unwrap_or([piece, if is_closed { "}}" } else { "" }]));
            if expanded.len() > MAX_EXPANSION_BYTES {
                return Err(package.fault(name, "its constants make it larger than 32 MiB"));
            }
        }
        Ok(expanded)
    }
}

fn constants(table: &YamlTable<'_>) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for name in table.keys() {
        let value = if table.get(name).is_some_and(Value::is_mapping) {
            let variants = table.table(name)?;
            for variant in variants.keys() {
                constants
                    .extend(variants.text(variant)?.map(|it| (format!("{name}.{variant}"), it)));
            }
            variants.text("value")?
        } else {
            table.text(name)?
        };
        let value = value.ok_or_else(|| table.fault(name, "needs a value"))?;
        constants.extend([(format!("{name}.value"), value.clone()), (name.to_owned(), value)]);
    }
    Ok(constants)
}

fn domjudge_setting(package: &Package, key: &str) -> Result<Option<String>> {
    let text =
        package.has(DOMJUDGE).then(|| package.text(DOMJUDGE)).transpose()?.unwrap_or_default();
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    Ok(settings.find(|(own, _)| own.trim() == key).map(|(_, value)| unquoted(value)))
}

fn unquoted(value: &str) -> String {
    value.trim().trim_matches(['\'', '"']).to_owned()
}

/// The limit that Kattis's or DOMjudge's tools keep in a file of their own.
fn time_limit_beside(package: &Package) -> Result<Option<f64>> {
    let (name, written) = match package.has(".timelimit") {
        true => (".timelimit", Some(unquoted(&package.text(".timelimit")?))),
        false => (DOMJUDGE, domjudge_setting(package, "timelimit")?),
    };
    let seconds = |written: String| {
        written.parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0).ok_or_else(|| {
            package
                .fault(name, format!("`{written:.40}` is no time limit; write seconds, like 1.5"))
        })
    };
    written.map(seconds).transpose()
}
