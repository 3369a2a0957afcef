//! The keys of `[assignment.NAME]` in `gavel.toml`.
//!
//! The doc comments become the descriptions in the published JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Amount, Keyword, Located, Names, Word};
use crate::model::Reveal;
use crate::model::assignment::Counts;
use crate::model::time::{self, Moment};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentTable {
    /// The default is all.
    pub problems: Option<Located<Names>>,
    /// Its earlier names, so that the server's work and extensions follow it.
    pub aliases: Option<Names>,
    /// The gradebook's column for the marks.
    pub column: Option<String>,
    pub opens: Option<Located<DateTime>>,
    pub due: Option<Located<DateTime>>,
    /// The default is `due`, plus the time in which late work can earn something.
    pub closes: Option<Located<DateTime>>,
    /// The default is no penalty.
    pub late: Option<Located<LateTable>>,
    /// For each problem, under `gavel serve`. The default is no limit.
    pub attempts: Option<Located<u32>>,
    /// Which attempt gives the mark. The default is the latest.
    pub counts: Option<Word<Counts>>,
    /// What students see of hidden cases. The default is `verdicts`.
    pub reveal: Option<RevealValue>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LateTable {
    /// The cost of each started 24 hours after `due`.
    pub per_day: Option<Percentage>,
    /// The cost of any lateness.
    pub flat: Option<Percentage>,
    /// Work that is no later than this costs nothing.
    pub grace: Option<Grace>,
    /// Later work earns nothing.
    pub max_days: Option<u16>,
}

/// A date and a time with its offset from UTC, such as 2026-09-14T23:59:00+02:00.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(!try_from)]
pub struct DateTime(#[schemars(with = "String")] pub Moment);

impl TryFrom<toml::Value> for DateTime {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<DateTime, String> {
        let text = match value {
            toml::Value::String(text) => text,
            toml::Value::Datetime(written) => written.to_string(),
            other => other.type_str().to_owned(),
        };
        time::with_offset(&text).map(DateTime).ok_or_else(|| {
            format!(
                "`{text}` is not a date and a time with an offset from UTC; write it like \
                 2026-09-14T23:59:00+02:00"
            )
        })
    }
}

/// A share of the earned score, such as "10%".
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Percentage(pub f64);

impl TryFrom<Amount> for Percentage {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Percentage, String> {
        let text = amount.to_text();
        // A bare number could be a share, a percentage or points.
        let number = text.trim().strip_suffix(['%', '％']).or((text == "0").then_some("0"));
        match number.map(|number| number.trim().replace(',', ".").parse::<f64>()) {
            Some(Ok(percent @ 0.0..=100.0)) => Ok(Percentage(percent / 100.0)),
            _ => Err(format!("`{text}` is not a percentage from 0 to 100; write it like \"10%\"")),
        }
    }
}

/// Such as "15m" or "2h".
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Grace(pub u32);

impl TryFrom<Amount> for Grace {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Grace, String> {
        let text = amount.to_text();
        let span = humantime::parse_duration(text.to_lowercase().trim()).ok();
        let seconds = span.and_then(|span| u32::try_from(span.as_secs()).ok());
        seconds.map(Grace).ok_or_else(|| {
            format!("`{text}` is not a length of time; write it with its unit, like \"15m\"")
        })
    }
}

/// One level, or one for each stage.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "RevealSchema")]
pub struct RevealValue(pub RevealTable);

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RevealTable {
    pub open: Option<Word<Reveal>>,
    /// Once it has closed for every student. The default is `verdicts`, or `open` if that shows more.
    pub closed: Option<Word<Reveal>>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes `RevealValue`")]
enum RevealSchema {
    Both(Word<Reveal>),
    Each(RevealTable),
}

/// An untagged enum would hide which word is wrong.
impl TryFrom<toml::Value> for RevealValue {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<RevealValue, String> {
        let table = match value {
            toml::Value::String(word) => {
                let level = Some(Word(Reveal::from_word(&word)?));
                RevealTable { open: level, closed: level }
            }
            other => RevealTable::deserialize(other).map_err(|it| it.message().to_owned())?,
        };
        Ok(RevealValue(table))
    }
}

impl Keyword for Counts {
    const WORDS: &[(&str, Self)] = &[("latest", Counts::Latest), ("best", Counts::Best)];
}

impl Keyword for Reveal {
    const WORDS: &[(&str, Self)] = &[
        ("nothing", Reveal::Nothing),
        ("verdicts", Reveal::Verdicts),
        ("names", Reveal::Names),
        ("first-failed", Reveal::FirstFailed),
        ("all", Reveal::All),
    ];
}
