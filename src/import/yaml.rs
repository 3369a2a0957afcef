//! The YAML files of a package, read by key, with errors that name the file and the key.

use serde_norway::{Mapping, Value};

use super::last_key::LastKeyWins;
use super::package::Package;
use crate::model::{Error, Result, text};

/// The deepest nesting that is parsed. The parser's time grows with the square of it.
const MAX_BRACKETS: usize = 5000;

#[derive(Clone)]
pub struct YamlTable<'a> {
    package: &'a Package,
    pub file: String,
    entries: Mapping,
}

impl<'a> YamlTable<'a> {
    /// A missing file is an empty table.
    pub fn read(package: &'a Package, file: &str) -> Result<YamlTable<'a>> {
        let text = if package.has(file) { package.text(file)? } else { String::new() };
        YamlTable::parse(package, file, &text)
    }

    pub fn parse(package: &'a Package, file: &str, text: &str) -> Result<YamlTable<'a>> {
        if text.matches(['[', '{']).count() > MAX_BRACKETS {
            return Err(package.fault(file, format_args!("it has over {MAX_BRACKETS} brackets")));
        }
        let not_yaml = |cause| package.fault(file, format_args!("this is not valid YAML: {cause}"));
        let LastKeyWins(mut value) = serde_norway::from_str(text).map_err(not_yaml)?;
        value.apply_merge().map_err(not_yaml)?;
        let entries = match value {
            Value::Null => Mapping::new(),
            Value::Mapping(entries) => entries,
            _ => return Err(package.fault(file, "write lines of the form `key: value`")),
        };
        Ok(YamlTable { package, file: file.to_owned(), entries })
    }

    pub fn fault(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        self.package.fault(&self.file, format_args!("`{key}` {cause}"))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().filter_map(Value::as_str)
    }

    /// A note for each key that is not among the words of `known`.
    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let unknown = self.keys().filter(|key| !known.split(' ').any(|known| known == *key));
        let note = |key| {
            let hint = text::suggest(key, known.split(' '));
            let hint = if hint.ends_with('?') { format!("; {hint}") } else { String::new() };
            format!("{}: the key `{key}` is not in the format, and is ignored{hint}", self.file)
        };
        unknown.map(note).collect()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).filter(|value| !value.is_null())
    }

    pub fn table(&self, key: &str) -> Result<YamlTable<'a>> {
        let entries = match self.get(key) {
            None => Mapping::new(),
            Some(Value::Mapping(entries)) => entries.clone(),
            Some(_) => return Err(self.fault(key, "must hold indented lines of `key: value`")),
        };
        Ok(YamlTable { package: self.package, file: self.file.clone(), entries })
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        let text = |value| scalar(value).ok_or_else(|| self.fault(key, "must be a single value"));
        self.get(key).map(text).transpose()
    }

    /// A list, or a string of words.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        let words = |value: &Value| match value {
            Value::Sequence(items) => items.iter().map(scalar).collect(),
            _ => Some(scalar(value)?.split_whitespace().map(str::to_owned).collect()),
        };
        let words = |value| words(value).ok_or_else(|| self.fault(key, "must be a list of words"));
        self.get(key).map(words).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let number = |text: String| {
            text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
                self.fault(key, format_args!("is `{text}`; write a plain number, like 2 or 1.5"))
            })
        };
        self.text(key)?.map(number).transpose()
    }

    pub fn positive(&self, key: &str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(number) if number <= 0.0 => Err(self.fault(key, "must be above 0")),
            number => Ok(number),
        }
    }

    /// One of `choices`, in any letter case.
    pub fn choice(&self, key: &str, choices: &[&'static str]) -> Result<Option<&'static str>> {
        self.text(key)?.map(|word| self.among(key, &word, choices)).transpose()
    }

    pub fn among(&self, key: &str, word: &str, choices: &[&'static str]) -> Result<&'static str> {
        let found = choices.iter().find(|choice| choice.eq_ignore_ascii_case(word.trim()));
        found.copied().ok_or_else(|| {
            let hint = text::suggest(word, choices.iter().copied());
            self.fault(key, format_args!("cannot be `{word}`; {hint}"))
        })
    }

    /// A list of words, each one of `choices`.
    pub fn choices(&self, key: &str, choices: &[&'static str]) -> Result<Vec<&'static str>> {
        self.words(key)?.iter().flatten().map(|word| self.among(key, word, choices)).collect()
    }
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// All the values in a tree, as one line.
pub fn flatten(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::Sequence(items) => items.iter().map(flatten).collect(),
        Value::Mapping(entries) => entries.values().map(flatten).collect(),
        _ => Vec::from_iter(scalar(value)),
    };
    parts.join(", ")
}
