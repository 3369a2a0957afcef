//! Compares JSON by its values. Spaces, escapes and the order of keys do not count.
//!
//! Each level is split into the texts of its members, and no more members are read than the answer
//! has. So long numbers keep all their digits, and a large output cannot fill the memory.

use std::collections::BTreeMap;
use std::io::{self, Read};

use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::compare::number;
use crate::model::{Comparison, MIB, text};

const MAX_ANSWER_BYTES: u64 = 16 * MIB;
/// Room for an indented form of the largest answer.
const MAX_OUTPUT_BYTES: u64 = 128 * MIB;
const MAX_DEPTH: usize = 200;

#[derive(Debug, PartialEq)]
pub enum JsonMismatch {
    /// Holds the parser's message.
    NotJson(String),
    /// Holds the place and the two values, in words.
    Differs(String),
}

/// Each side may be several values, as in JSON Lines. An answer that is not JSON is an error.
pub fn compare_json(
    comparison: Comparison,
    answer: &mut dyn Read,
    output: &mut dyn Read,
) -> io::Result<Option<JsonMismatch>> {
    let (answer, output) = (read(answer, MAX_ANSWER_BYTES)?, read(output, MAX_OUTPUT_BYTES)?);
    let expected = top_values(&answer, MAX_ANSWER_BYTES, usize::MAX).map_err(bad_answer)?;
    let got = match top_values(&output, MAX_OUTPUT_BYTES, expected.len() + 1) {
        Ok(values) => values,
        Err(cause) => return Ok(Some(JsonMismatch::NotJson(cause))),
    };
    let mut walk = Walk { comparison, path: Vec::new() };
    let difference = match (&expected[..], &got[..]) {
        ([expected], [got]) => walk.values(expected.get(), got.get())?,
        ([_], []) => Some("there is no JSON value".to_owned()),
        ([_], _) => Some("more follows the JSON value".to_owned()),
        _ => walk.lists(&expected, &got)?,
    };
    Ok(difference.map(JsonMismatch::Differs))
}

fn read(source: &mut dyn Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(max_bytes + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn bad_answer(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the answer cannot be read as JSON: {cause}; fix it, or `compare`"))
}

fn top_values(bytes: &[u8], max_bytes: u64, max_count: usize) -> Result<Vec<&RawValue>, String> {
    if bytes.len() as u64 > max_bytes {
        return Err(format!("it is larger than {}", text::size(max_bytes)));
    }
    let values = serde_json::Deserializer::from_slice(bytes).into_iter().take(max_count);
    values.collect::<Result<_, _>>().map_err(|cause| cause.to_string())
}

/// The first members of a list or an object. Those of a list have no keys.
#[derive(Default)]
struct Members<'a> {
    keys: Vec<String>,
    values: Vec<&'a RawValue>,
    max_count: usize,
}

impl<'a> Members<'a> {
    fn of(json: &'a str, max_count: usize) -> serde_json::Result<Members<'a>> {
        let empty = Members { max_count, ..Members::default() };
        serde_json::Deserializer::from_str(json).deserialize_any(empty)
    }

    /// The error is a key that is there twice.
    fn by_key(&self) -> Result<BTreeMap<&str, &'a RawValue>, &str> {
        let mut map = BTreeMap::new();
        for (key, value) in self.keys.iter().zip(&self.values) {
            if map.insert(key.as_str(), *value).is_some() {
                return Err(key);
            }
        }
        Ok(map)
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Members<'a>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(value) = list.next_element()? {
            self.values.extend((self.values.len() < self.max_count).then_some::<&RawValue>(value));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(key) = object.next_key()? {
            if self.keys.len() < self.max_count {
                self.keys.push(key);
                self.values.push(object.next_value()?);
            } else {
                object.next_value::<IgnoredAny>()?;
            }
        }
        Ok(self)
    }
}

/// The first difference in words, if there is one.
type Difference = io::Result<Option<String>>;

struct Walk {
    comparison: Comparison,
    /// The steps from the top to the current value, such as `.name` and `[2]`.
    path: Vec<String>,
}

impl Walk {
    fn values(&mut self, expected: &str, got: &str) -> Difference {
        let is_object = expected.starts_with('{') && got.starts_with('{');
        let is_list = expected.starts_with('[') && got.starts_with('[');
        if expected == got || !is_object && !is_list && self.is_same_scalar(expected, got) {
            return Ok(None);
        }
        if is_object || is_list {
            let expected = Members::of(expected, usize::MAX).map_err(bad_answer)?;
            return match Members::of(got, expected.values.len() + 1) {
                Ok(got) if is_object => self.objects(&expected, &got),
                Ok(got) => self.lists(&expected.values, &got.values),
                Err(_) => self.here("a key is not valid text".to_owned()),
            };
        }
        self.here(format!("the answer has {}, and the output has {}", start(expected), start(got)))
    }

    fn lists(&mut self, expected: &[&RawValue], got: &[&RawValue]) -> Difference {
        for (index, (expected, got)) in expected.iter().zip(got).enumerate() {
            if let Some(found) = self.step(format!("[{index}]"), expected, got)? {
                return Ok(Some(found));
            }
        }
        let own = match got.len().cmp(&expected.len()) {
            std::cmp::Ordering::Equal => return Ok(None),
            std::cmp::Ordering::Less => got.len().to_string(),
            std::cmp::Ordering::Greater => "more".to_owned(),
        };
        let count = text::count(expected.len(), "value");
        self.here(format!("the answer has {count}, and the output has {own}"))
    }

    fn objects(&mut self, expected: &Members<'_>, got: &Members<'_>) -> Difference {
        let twice = |key: &str| format!("the key `{}` is there twice", start(key));
        let expected_by_key = expected.by_key().map_err(|key| bad_answer(twice(key)))?;
        let got_by_key = match got.by_key() {
            Ok(map) => map,
            Err(key) => return self.here(twice(key)),
        };
        if let Some(key) = got.keys.iter().find(|key| !expected_by_key.contains_key(key.as_str())) {
            return self.here(format!("the answer has no key `{}`", start(key)));
        }
        for (key, expected) in expected.keys.iter().zip(&expected.values) {
            let Some(got) = got_by_key.get(key.as_str()) else {
                return self.here(format!("the output lacks the key `{}`", start(key)));
            };
            if let Some(found) = self.step(format!(".{}", start(key)), expected, got)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn step(&mut self, step: String, expected: &RawValue, got: &RawValue) -> Difference {
        if self.path.len() == MAX_DEPTH {
            return Err(bad_answer(format_args!("it is more than {MAX_DEPTH} levels deep")));
        }
        self.path.push(step);
        let difference = self.values(expected.get(), got.get());
        self.path.pop();
        difference
    }

    fn here(&self, words: String) -> Difference {
        Ok(Some(match self.path.is_empty() {
            true => words,
            false => format!("at {}: {words}", self.path.concat()),
        }))
    }

    fn is_same_scalar(&self, expected: &str, got: &str) -> bool {
        let string = |json: &str| serde_json::from_str::<String>(json).ok();
        if let Some((expected, got)) = string(expected).zip(string(got)) {
            let ignores_case = self.comparison.ignore_case;
            return expected == got || ignores_case && expected.eq_ignore_ascii_case(&got);
        }
        let Some((wanted, own)) = number(expected.as_bytes()).zip(number(got.as_bytes())) else {
            return false;
        };
        // A float cannot tell long whole numbers apart. Two that are written differently are equal
        // only if they are 0 and -0.
        let are_whole = ![expected, got].iter().any(|it| it.contains(['.', 'e', 'E']));
        match self.comparison.tolerance {
            Some(tolerance) => tolerance.accepts(wanted, own),
            None => wanted == own && (!are_whole || wanted == 0.0),
        }
    }
}

/// The start of a value, on one line.
fn start(json: &str) -> String {
    let kept: String = json.chars().take(60).collect();
    text::one_line(&kept) + if kept.len() < json.len() { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Tolerance;

    fn difference(comparison: Comparison, answer: &str, output: &str) -> Option<String> {
        let found = compare_json(comparison, &mut answer.as_bytes(), &mut output.as_bytes());
        found.unwrap().map(|(JsonMismatch::NotJson(words) | JsonMismatch::Differs(words))| words)
    }

    #[test]
    fn the_form_of_a_value_does_not_count() {
        for (answer, output) in [
            (r#"{"a":1,"b":[true,null]}"#, "{ \"b\": [ true, null ],\n \"a\": 1 }\n"),
            (r#"["é/",{"é":0}]"#, r#"["\u00e9\/",{"\u00e9":-0}]"#),
            ("[100, 0.5]", "[1e2, 0.50]"),
            ("{}\n[1]\n", "{ } [1.0]"),
        ] {
            assert_eq!(difference(Comparison::default(), answer, output), None, "{answer}");
        }
    }

    #[test]
    fn a_difference_is_named_with_its_place() {
        for (answer, output, words) in [
            (r#"{"a":[1,{"b":2}]}"#, r#"{"a":[1,{"b":3}]}"#, "at .a[1].b: the answer has 2, and"),
            ("[1,2]", "[2,1]", "at [0]"),
            ("[1,2]", "[1]", "2 values, and the output has 1"),
            ("[1]", "[1,2,3]", "the output has more"),
            ("1", "\"1\"", "the output has \"1\""),
            ("0", "false", "the output has false"),
            ("[]", "{}", "the output has {}"),
            ("100000000000000000000001", "100000000000000000000002", "the answer has"),
            ("1e999", "2e999", "the answer has"),
            (r#"{"a":null}"#, "{}", "lacks the key `a`"),
            (r#"{"a":1}"#, r#"{"b":1,"c":1,"a":1}"#, "no key `b`"),
            (r#"{"a":1}"#, r#"{"a":2,"a":1}"#, "twice"),
            (r#"{"a":1}"#, r#"{"\ud800":1}"#, "not valid text"),
            ("1", "", "no JSON value"),
            ("1", "1 1", "more follows"),
            ("1", "1 done", "line 1 column 3"),
            ("[1]", &"[".repeat(1 << 20), "EOF"),
        ] {
            let found = difference(Comparison::default(), answer, output).unwrap_or_default();
            assert!(found.contains(words), "{answer}: {found}");
        }
    }

    #[test]
    fn a_tolerance_is_for_numbers_and_letter_case_for_strings() {
        let tolerance = Some(Tolerance { absolute: 0.01, relative: 0.0 });
        let loose = Comparison { tolerance, ignore_case: true, ..Comparison::default() };
        let is_same = |output| difference(loose, r#"{"a":[1,"Yes"]}"#, output).is_none();
        assert!(is_same(r#"{"a":[1.005,"YES"]}"#));
        assert!(!is_same(r#"{"a":[1.02,"Yes"]}"#) && !is_same(r#"{"A":[1,"Yes"]}"#));
    }

    #[test]
    fn a_bad_answer_is_an_error() {
        let deep = |inner: &str| "[".repeat(300) + inner + &"]".repeat(300);
        for (answer, output) in [("{a}", "1"), (r#"{"a":1,"a":2}"#, "{}"), (&deep("1"), &deep("2"))]
        {
            let (mut answer, mut output) = (answer.as_bytes(), output.as_bytes());
            assert!(compare_json(Comparison::default(), &mut answer, &mut output).is_err());
        }
    }
}
