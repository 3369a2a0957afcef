//! The `[expect]` table, matched against the variants and the entries of `submissions/<id>/`.

use std::collections::BTreeMap;
use std::path::Path;

use super::misplaced;
use super::source::SpecSource;
use super::syntax::{ExpectValue, ProblemFile, ScoreValue};
use super::values::{Keyword, Located, Names};
use crate::files;
use crate::model::{Expectation, Problem, Verdict, text};

pub fn resolve(
    problem: &mut Problem,
    table: &BTreeMap<Located<String>, Located<ExpectValue>>,
    root: &Path,
    source: &mut SpecSource,
) {
    if table.is_empty() {
        return;
    }
    let expectations: Vec<Expectation> =
        table.iter().map(|(key, value)| expectation(key, value, problem.points, source)).collect();
    // The errors below depend on the submissions. They are kept apart, so that they do not stop
    // commands that read no submissions.
    let spec_errors = std::mem::take(&mut source.errors);
    let entries = files::entries(&root.join("submissions").join(&problem.id)).unwrap_or_default();
    let mut names: Vec<String> = entries.iter().map(|entry| files::name_of(entry)).collect();
    names.extend(problem.variants.iter().map(|variant| variant.name.clone()));
    let families: BTreeMap<String, String> =
        problem.variants.iter().map(|it| (it.name.clone(), it.family.clone())).collect();
    let named: std::collections::BTreeSet<&str> =
        table.keys().map(|key| key.trim_end_matches('/')).collect();
    let mut globbed_by: BTreeMap<&str, &str> = BTreeMap::new();
    for (key, expectation) in table.keys().zip(expectations) {
        let pattern = key.trim_end_matches('/');
        if names.iter().any(|name| name == pattern) {
            problem.expectations.insert(pattern.to_owned(), expectation);
            continue;
        }
        let fits = |name: &&String| {
            text::matches_glob(pattern, name) || families.get(*name).is_some_and(|it| it == pattern)
        };
        let matches: Vec<&String> = names.iter().filter(fits).collect();
        if matches.is_empty() {
            let variant = if families.is_empty() { "" } else { "no variant, and " };
            let title =
                format!("`{pattern}` matches {variant}nothing in submissions/{}/", problem.id);
            let hint = text::suggest(pattern, names.iter().map(String::as_str));
            source.error_at(
                key.span(),
                title,
                format_args!("remove this key, or name a submission; {hint}"),
            );
        }
        for name in matches.into_iter().filter(|name| !named.contains(name.as_str())) {
            if let Some(other) = globbed_by.insert(name, pattern) {
                let title = format!("`{name}` matches both `{other}` and `{pattern}`");
                source.error_at(
                    key.span(),
                    title,
                    "give it a key of its own, because a name takes priority over a glob",
                );
            }
            problem.expectations.insert(name.clone(), expectation.clone());
        }
    }
    problem.expect_errors = std::mem::replace(&mut source.errors, spec_errors);
}

fn expectation(
    key: &str,
    value: &Located<ExpectValue>,
    points: f64,
    source: &mut SpecSource,
) -> Expectation {
    let (words, score) = match &**value {
        ExpectValue::Verdicts(words) => (words.all(), None),
        ExpectValue::Table { verdict, score } => {
            (verdict.as_ref().map_or(&[][..], Names::all), score.as_ref())
        }
    };
    let score = score.map(|score| match *score {
        ScoreValue::Exactly(score) => (score, score),
        ScoreValue::Between([low, high]) => (low, high),
    });
    if words.is_empty() && score.is_none() {
        source.error_at(value.span(), "this expects nothing", "give a verdict, a score or both");
    }
    if score.is_some_and(|(low, high)| !(0.0 <= low && low <= high && low <= points)) {
        source.error_at(
            value.span(),
            "no result can have this score",
            format_args!("write [lowest, highest], in points from 0 to {points}"),
        );
    }
    let mut verdicts = Vec::new();
    for word in words {
        match Verdict::from_word(word) {
            Ok(verdict) => verdicts.push(verdict),
            Err(message) => {
                let (title, remedy) = message.rsplit_once("; ").unwrap_or((&message, ""));
                let moved = misplaced::remedy::<ProblemFile>(key);
                source.error_at(value.span(), title, moved.as_deref().unwrap_or(remedy));
            }
        }
    }
    Expectation { verdicts, score }
}
