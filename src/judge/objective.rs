//! Reads the objective's value from a checker, and scores it against the best known one.

use std::path::Path;

use super::CaseVerdict;
use crate::files;
use crate::model::{CaseResult, Goal, Objective, Verdict, paths, text};

const NO_FILE: &str = "the checker accepted the output, but wrote no number to objective.txt or to `file`; see `after` in [objective]";
const NO_NUMBER: &str =
    "the checker accepted the output, but printed no number where `after` in [objective] says";
const SEVERAL: &str = "the checker printed different numbers after the words in `after`; give more of the words before the objective";
const HAS_COMMA: &str =
    "the checker printed the objective with a comma, which has two meanings; print it like 1234.5";

/// Adds the value to the verdict on a valid output. If there is none, the verdict becomes JE.
pub fn read_objective(
    check: &mut CaseVerdict,
    objective: &Objective,
    (stdout, stderr): (&str, &str),
    feedback: &Path,
) {
    if !matches!(check.verdict, Verdict::Ac | Verdict::Pa) {
        return;
    }
    let found = match objective.after.as_deref() {
        None => {
            let name = paths::name(objective.file.as_deref().unwrap_or("objective.txt"));
            let written = files::read_regular(&feedback.join(name), 100).ok();
            check.points = check.points.filter(|_| name != "score.txt");
            let number = written.and_then(|it| str::from_utf8(&it).ok()?.trim().parse().ok());
            number.filter(|number: &f64| number.is_finite()).ok_or(NO_FILE)
        }
        // A warning on stderr may have numbers of its own.
        Some("") if !stdout.trim().is_empty() => first_number(stdout),
        Some("") => first_number(stderr),
        Some(words) => {
            let mut found = [stdout, stderr].into_iter().map(|text| number_after(words, text));
            found.find(|found| *found != Err(NO_NUMBER)).unwrap_or(Err(NO_NUMBER))
        }
    };
    match found {
        Ok(value) => check.objective = Some(value),
        Err(cause) => {
            *check = CaseVerdict::new(Verdict::Je, cause);
            let printed = format!("the checker printed:\n{stdout}{stderr}");
            check.detail.judge_message = Some(text::excerpt(printed.as_bytes(), 20, 2000));
        }
    }
}

pub fn lacks_its_objective(check: &CaseVerdict) -> bool {
    check.message == NO_FILE
}

/// If the words also start a line, their other places do not count, as in `optimal length = 42`.
fn number_after(words: &str, text: &str) -> Result<f64, &'static str> {
    let at = |(start, _): (usize, &str)| {
        let rest = text[start + words.len()..].trim_start_matches([' ', '\t', '\n', ':', '=']);
        let before = text[..start].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n'), number_at(rest))
    };
    let mut found = Vec::from_iter(text.match_indices(words).map(at));
    found.retain(|(_, number)| *number != Err(NO_NUMBER));
    let any_starts_a_line = found.iter().any(|(starts_a_line, _)| *starts_a_line);
    found.retain(|(starts_a_line, _)| *starts_a_line == any_starts_a_line);
    found.dedup();
    match found[..] {
        [] => Err(NO_NUMBER),
        [(_, number)] => number,
        _ => Err(SEVERAL),
    }
}

/// The first number that is not part of a word, such as `n27` or `case-3`.
fn first_number(text: &str) -> Result<f64, &'static str> {
    let is_gap = |letter: char| letter.is_whitespace() || ":=([{\"'".contains(letter);
    let mut numbers = text.split(is_gap).map(number_at);
    numbers.find(|found| *found != Err(NO_NUMBER)).unwrap_or(Err(NO_NUMBER))
}

/// The number that `text` starts with.
fn number_at(text: &str) -> Result<f64, &'static str> {
    let is_part = |letter: &u8| letter.is_ascii_digit() || b"+-.eE".contains(letter);
    let longest = text.bytes().take(400).take_while(is_part).count();
    let parse = |length: usize| Some((text[..length].parse::<f64>().ok()?, length));
    let found = (1..=longest).rev().find_map(parse).filter(|(number, _)| number.is_finite());
    match found.map(|(number, length)| (number, &text.as_bytes()[length..])) {
        Some((_, [b',', next, ..])) if next.is_ascii_digit() => Err(HAS_COMMA),
        Some((number, _)) => Ok(number),
        None => Err(NO_NUMBER),
    }
}

/// Scores a valid output. This comes after the cache, so new best values need no new runs.
pub fn against_best(result: &mut CaseResult, goal: Goal, best: Option<f64>) {
    result.best = best;
    let Some((value, best)) = result.objective.zip(best) else { return };
    result.record = result.verdict == Verdict::Ac && goal.is_better(value, best);
    if goal.is_better(best, value) {
        result.verdict = Verdict::Pa;
        result.fraction *= goal.share(value, best);
        result.message = "the output is valid, but not as good as the best known".to_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_after_the_words_must_be_clear() {
        let texts = [
            "best cost 1\ncost 2",
            "ok, cost: 3 (cost 3)",
            "cost 1\ncost 2",
            "a cost 1, b cost 2",
            "costly",
        ];
        let expected = [Ok(2.0), Ok(3.0), Err(SEVERAL), Err(SEVERAL), Err(NO_NUMBER)];
        assert_eq!(texts.map(|text| number_after("cost", text)), expected);
    }

    #[test]
    fn the_first_number_stands_by_itself() {
        let texts = ["n27: size=14.", "case-3 (-1.5e2 km)", "7 edges", "inf nan", "cost 1,234"];
        let expected = [Ok(14.0), Ok(-150.0), Ok(7.0), Err(NO_NUMBER), Err(HAS_COMMA)];
        assert_eq!(texts.map(first_number), expected);
    }
}
