//! The kinds of value in a spec. Each accepts all spellings that are not ambiguous.
//!
//! An error here is a title and a remedy, joined by a semicolon.

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::{
    Compare, Goal, LintTool, MIB, Profile, Protocol, Scoring, Verdict, WantedExit, text,
};

// A value and its place in the file. A doc comment would be copied into the schema of every key.
#[derive(Clone, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, bound = "T: JsonSchema")]
pub struct Located<T> {
    #[schemars(with = "T")]
    spanned: toml::Spanned<T>,
}

impl<T> Located<T> {
    pub fn span(&self) -> Range<usize> {
        self.spanned.span()
    }

    /// Another value, with the location of this one.
    pub fn with<U>(&self, value: U) -> Located<U> {
        Located { spanned: toml::Spanned::new(self.span(), value) }
    }
}

/// Wraps a value that is to be written, and so has no place yet.
impl<T> From<T> for Located<T> {
    fn from(value: T) -> Self {
        Located { spanned: toml::Spanned::new(0..0, value) }
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.spanned.get_ref()
    }
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "this is not text; write it in quotes, or write a list of such")]
pub enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    /// The shortest way to write these names, or `None` if there are none.
    pub fn of(names: Vec<String>) -> Option<Located<Names>> {
        match &names[..] {
            [] => None,
            [only] => Some(Names::One(only.clone()).into()),
            _ => Some(Names::Many(names).into()),
        }
    }

    pub fn all(&self) -> &[String] {
        match self {
            Names::One(name) => std::slice::from_ref(name),
            Names::Many(names) => names,
        }
    }
}

impl Located<Names> {
    /// Each name, with the location of the whole list.
    pub fn each(&self) -> impl Iterator<Item = Located<String>> {
        self.all().iter().map(|name| self.with(name.clone()))
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "this is not an amount; write a number, or text with a unit")]
pub enum Amount {
    Number(f64),
    WithUnit(String),
}

impl Amount {
    pub fn to_text(&self) -> String {
        match self {
            Amount::Number(number) => number.to_string(),
            Amount::WithUnit(text) => text.clone(),
        }
    }
}

/// Such as "1s" or "500ms", or a number of seconds.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Time(pub Duration);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}s", self.0.as_secs_f64()))
    }
}

impl TryFrom<Amount> for Time {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Time, String> {
        let text = amount.to_text();
        let duration = match text.trim().parse::<f64>() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => humantime::parse_duration(text.to_lowercase().trim()).ok(),
        };
        match duration {
            Some(time)
                if (Duration::from_millis(1)..=Duration::from_secs(86_400)).contains(&time) =>
            {
                Ok(Time(time))
            }
            _ => Err(format!(
                "`{text}` is not a time from 1 ms to a day; write it like \"1.5s\" or \"500ms\""
            )),
        }
    }
}

/// Such as "256MiB", "256 MB" or "256m", which all mean MiB, or a number of MiB.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Size(pub u64);

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % MIB {
            0 => serializer.collect_str(&format_args!("{}MiB", self.0 / MIB)),
            _ => serializer.collect_str(&format_args!("{}B", self.0)),
        }
    }
}

impl TryFrom<Amount> for Size {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Size, String> {
        let text = amount.to_text();
        match text::parse_size(&text)? {
            bytes if bytes <= 1 << 40 => Ok(Size(bytes)),
            _ => {
                Err(format!("`{text}` is more than 1024 GiB; a bare number counts MiB, not bytes"))
            }
        }
    }
}

/// A number that is not negative.
#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Quantity(pub f64);

impl TryFrom<Amount> for Quantity {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Quantity, String> {
        let text = amount.to_text();
        match text.trim().parse() {
            Ok(number) if (0.0..=1e12).contains(&number) => Ok(Quantity(number)),
            _ => Err(format!(
                "`{text}` is not valid here; write a number from 0 to 1e12, like 10 or 0.5"
            )),
        }
    }
}

/// A number from 0 to 255, or "nonzero".
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct ExitCode(#[schemars(with = "Amount")] pub WantedExit);

impl Serialize for ExitCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            WantedExit::Code(code) => code.serialize(serializer),
            WantedExit::Nonzero => "nonzero".serialize(serializer),
        }
    }
}

impl TryFrom<Amount> for ExitCode {
    type Error = String;

    fn try_from(amount: Amount) -> Result<ExitCode, String> {
        let text = amount.to_text();
        match text.trim().to_lowercase().as_str() {
            "nonzero" | "non-zero" => Ok(ExitCode(WantedExit::Nonzero)),
            number => number.parse().map(|code| ExitCode(WantedExit::Code(code))).map_err(|_| {
                format!(
                    "`{text}` is not an exit code; write a number from 0 to 255, or \"nonzero\""
                )
            }),
        }
    }
}

/// A value that is written as one of a few words, in any letter case.
pub trait Keyword: Copy + PartialEq + 'static {
    const WORDS: &[(&str, Self)];

    fn from_word(word: &str) -> Result<Self, String> {
        let found = Self::WORDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word.trim()));
        found.map(|(_, value)| *value).ok_or_else(|| {
            format!(
                "unknown value `{word}`; {}",
                text::suggest(word, Self::WORDS.iter().map(|(known, _)| *known))
            )
        })
    }
}

#[derive(Clone, Copy)]
pub struct Word<T>(pub T);

impl<'de, T: Keyword> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::from_word(&String::deserialize(deserializer)?)
            .map(Word)
            .map_err(serde::de::Error::custom)
    }
}

impl<T: Keyword> Serialize for Word<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let found = T::WORDS.iter().find(|(_, value)| *value == self.0);
        found.map(|(word, _)| word).serialize(serializer)
    }
}

impl<T: Keyword> JsonSchema for Word<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::WORDS[0].0.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let words: Vec<&str> = T::WORDS.iter().map(|(word, _)| *word).collect();
        schemars::json_schema!({ "type": "string", "enum": words })
    }
}

impl Keyword for Compare {
    const WORDS: &[(&str, Self)] = &[
        ("lines", Compare::Lines),
        ("tokens", Compare::Tokens),
        ("exact", Compare::Exact),
        ("json", Compare::Json),
    ];
}

/// An entry of `allow`.
#[derive(Clone, Copy, PartialEq)]
pub enum Right {
    Processes,
    Loopback,
}

impl Keyword for Right {
    const WORDS: &[(&str, Self)] =
        &[("processes", Right::Processes), ("loopback", Right::Loopback)];
}

impl Keyword for Profile {
    const WORDS: &[(&str, Self)] = &[("test", Profile::Test), ("release", Profile::Release)];
}

impl Keyword for LintTool {
    const WORDS: &[(&str, Self)] = &[("clippy", LintTool::Clippy), ("rustfmt", LintTool::Rustfmt)];
}

impl Keyword for Protocol {
    const WORDS: &[(&str, Self)] = &[
        ("kattis", Protocol::Kattis),
        ("testlib", Protocol::Testlib),
        ("exit-code", Protocol::ExitCode),
    ];
}

impl Keyword for Goal {
    const WORDS: &[(&str, Self)] = &[("min", Goal::Min), ("max", Goal::Max)];
}

impl Keyword for Scoring {
    const WORDS: &[(&str, Self)] = &[("min", Scoring::Min), ("mean", Scoring::Mean)];
}

/// The verdicts that can be expected. A judge error never can.
impl Keyword for Verdict {
    const WORDS: &[(&str, Self)] = &[
        ("AC", Verdict::Ac),
        ("PA", Verdict::Pa),
        ("WA", Verdict::Wa),
        ("TLE", Verdict::Tle),
        ("MLE", Verdict::Mle),
        ("OLE", Verdict::Ole),
        ("RE", Verdict::Re),
        ("CE", Verdict::Ce),
    ];
}
