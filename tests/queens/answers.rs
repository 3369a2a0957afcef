//! Each bundled domination answer is a valid output, with the published optimum.

use crate::optima::{CLASSES, MIN_INDEPENDENT_QUEENS, MIN_QUEENS};
use crate::programs::completion_reference;
use crate::programs::verifier::outcome::Verdict;
use crate::programs::verifier::rules::{Mode, judge};
use crate::specs;

fn assert_accepted(mode: Mode, input: &str, answer: &str, output: &str) {
    let outcome = judge(mode, input.as_bytes(), answer.as_bytes(), output.as_bytes());
    assert_eq!(outcome.verdict, Verdict::Accepted, "{input}{}", outcome.reason);
}

/// There is a case for every odd n, whose answer is valid and has the given first line.
fn assert_answers(id: &str, mode: Mode, first_lines: Vec<String>) {
    let cases = specs::cases(id);
    assert_eq!(cases.len(), first_lines.len());
    for ((case, first_line), n) in cases.into_iter().zip(first_lines).zip((1..).step_by(2)) {
        assert_eq!(case.name, format!("n{n:02}"));
        assert_eq!(case.input, format!("{n}\n"));
        let answer = case.answer.unwrap();
        assert_eq!(answer.lines().next().unwrap(), first_line);
        assert_accepted(mode, &case.input, &answer, &answer);
    }
}

#[test]
fn domination() {
    assert_answers("domination", Mode::Plain, MIN_QUEENS.map(|k| k.to_string()).into());
}

#[test]
fn independent_domination() {
    let first_lines = MIN_INDEPENDENT_QUEENS.map(|k| k.to_string()).into();
    assert_answers("independent-domination", Mode::Independent, first_lines);
}

#[test]
fn domination_classes() {
    let first_lines = CLASSES.iter().zip(MIN_INDEPENDENT_QUEENS).map(|(c, k)| format!("{c} {k}"));
    assert_answers("domination-classes", Mode::Classes, first_lines.collect());
}

#[test]
fn domination_completion() {
    for case in specs::cases("domination-completion") {
        let (n, given) = (specs::numbers(&case.input)[0], specs::squares(&case.input, 2));
        let reference = specs::output(&completion_reference::solve(n, &given));
        let answer = case.answer.as_ref().unwrap_or(&reference);
        assert_accepted(Mode::Completion, &case.input, &reference, answer);
    }
}
