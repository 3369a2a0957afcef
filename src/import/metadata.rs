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
const CREDIT_KEYS: [&str; 6] =
    ["source", "source_url", "author", "credits", "rights_owner", "license"];
const MAX_EXPANSION_BYTES: usize = 32 * MIB as usize;

pub struct Metadata {
    pub is_legacy: bool,
    pub title: Option<String>,
    /// Lines of `key: value`.
    pub credits: Vec<String>,
    pub is_scoring: bool,
    pub is_interactive: bool,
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
        if let Some(kind) = ["multi-pass", "submit-answer"].into_iter().find(|kind| is(kind)) {
            return unsupported(format!("it is a {kind} problem"));
        }
        for key in ["grading", "scoring"] {
            if file.table(key)?.choice("objective", &["min", "max"])? == Some("min") {
                return unsupported("its objective is the lowest score");
            }
        }
        if package.has("static_validator") {
            return unsupported("it has a static validator, which judges the source itself");
        }
        let limits = file.table("limits")?;
        notes.extend([file.unknown_keys(KEYS), limits.unknown_keys(LIMIT_KEYS)].concat());
        if limits.get("code").is_some() {
            notes.push("the limit on the size of a source is not enforced".to_owned());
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
            declares_checker: is("custom") || is("interactive"),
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

/// The limit that Kattis's or DOMjudge's tools keep in a file of their own.
fn time_limit_beside(package: &Package) -> Result<Option<f64>> {
    for name in [".timelimit", "domjudge-problem.ini"].into_iter().filter(|it| package.has(it)) {
        let text = package.text(name)?;
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        let written = match name {
            ".timelimit" => Some(text.as_str()),
            _ => settings.find(|(key, _)| key.trim() == "timelimit").map(|(_, value)| value),
        };
        if let Some(written) = written.map(|written| written.trim().trim_matches(['\'', '"'])) {
            let seconds = written.parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0);
            return seconds.map(Some).ok_or_else(|| {
                let cause = format!("`{written:.40}` is no time limit; write seconds, like 1.5");
                package.fault(name, cause)
            });
        }
    }
    Ok(None)
}
