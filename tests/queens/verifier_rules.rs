//! One example for each rule of the verifier, mostly on a 5×5 board, which needs three queens.

use crate::programs::verifier::outcome::Verdict::{self, Accepted, JudgeError, Partial, Wrong};
use crate::programs::verifier::rules::{Mode, judge};

/// A mode, an input, and as much of the answer as the verifier reads.
struct Case(Mode, &'static str, &'static str);

const PLAIN: Case = Case(Mode::Plain, "5", "3");
const INDEPENDENT: Case = Case(Mode::Independent, "5", "3");
const CLASSES: Case = Case(Mode::Classes, "5", "2 3");
const COMPLETION: Case = Case(Mode::Completion, "5 1  1 1", "2");

impl Case {
    #[track_caller]
    fn rules(&self, output: impl AsRef<[u8]>, verdict: Verdict, reason: &str) {
        let outcome = judge(self.0, self.1.as_bytes(), self.2.as_bytes(), output.as_ref());
        assert_eq!(outcome.verdict, verdict, "{}", outcome.reason);
        assert!(outcome.reason.contains(reason), "{}", outcome.reason);
    }
}

#[test]
fn any_optimal_placement_is_accepted_in_any_order() {
    for case in [PLAIN, INDEPENDENT] {
        case.rules("3\n1 1\n2 4\n4 3\n", Accepted, "fewest");
        case.rules("3\r\n4 3\r\n1 1\r\n2 4", Accepted, "fewest");
        case.rules("3  1 1  3 4  5 3", Accepted, "fewest");
    }
}

#[test]
fn more_queens_earn_the_optimum_over_their_number() {
    PLAIN.rules("4  1 1  2 4  4 3  5 5", Partial(0.75), "4 queens where 3");
    INDEPENDENT.rules("5  1 1  2 3  3 5  4 2  5 4", Partial(0.6), "5 queens where 3");
}

#[test]
fn beating_the_answer_is_the_judges_fault() {
    Case(Mode::Plain, "5", "4").rules("3  1 1  2 4  4 3", JudgeError, "the answer is wrong");
    Case(Mode::Classes, "5", "2 4").rules("1 3  1 1 2 4 4 3", JudgeError, "needs 4 queens");
    Case(Mode::Classes, "5", "1 3").rules("2 3  1 1 2 4 4 3  1 1 3 4 5 3", JudgeError, "1 classes");
}

#[test]
fn an_unreadable_case_is_the_judges_fault() {
    Case(Mode::Plain, "", "1").rules("1  1 1", JudgeError, "the input's n");
    Case(Mode::Plain, "1", "one").rules("1  1 1", JudgeError, "the answer's k");
}

#[test]
fn an_uncontrolled_square_is_named() {
    PLAIN.rules("1  3 3", Wrong, "no queen controls square (1, 2)");
    PLAIN.rules("0", Wrong, "no queen controls square (1, 1)");
}

#[test]
fn attacking_queens_are_named_only_in_the_independent_form() {
    PLAIN.rules("3  1 1  3 3  5 5", Accepted, "fewest");
    INDEPENDENT.rules("3  1 1  3 3  5 5", Wrong, "(1, 1) and (3, 3) attack");
}

#[test]
fn a_malformed_output_is_told_what_is_wrong() {
    for (output, reason) in [
        ("3  0 1  2 4  4 3", "(0, 1) is off the board"),
        ("3  1 1  2 6  4 3", "(2, 6) is off the board"),
        ("4  1 1  2 4  4 3  2 4", "(2, 4) is given twice"),
        ("3  1 1  2 4  4", "too few numbers: the column of queen 3"),
        ("3  1 1  2 4  4 3  5", "too many numbers"),
        ("three", "not a whole number: \"three\""),
        ("3.0", "not a whole number"),
        ("3  1 1  -2 4  4 3", "the row of queen 2 of 3 is negative"),
        ("3  18446744073709551615 1", "too large"),
        ("99999999999999999999999999999999", "too large"),
        ("1000000000  1 1", "do not fit"),
        ("", "no output"),
        (" \n\n", "no output"),
    ] {
        PLAIN.rules(output, Wrong, reason);
    }
}

#[test]
fn junk_is_quoted_escaped_and_cut_short() {
    PLAIN.rules(b"\xff\0\x1b[2J", Wrong, r#""\xff\x00\x1b[2J""#);
    PLAIN.rules("x".repeat(100_000), Wrong, &format!("\"{}...\"", "x".repeat(24)));
}

#[test]
fn any_member_may_stand_for_its_class() {
    CLASSES.rules("2 3\n1 1 2 4 4 3\n1 1 3 4 5 3\n", Accepted, "every class");
    CLASSES.rules("2 3\n5 5 3 2 1 3\n3 4 4 2 1 1\n", Accepted, "every class");
}

#[test]
fn a_faulty_list_of_classes_is_told_what_is_wrong() {
    for (output, reason) in [
        ("2 3  1 1 2 4 4 3  1 1 4 2 3 4", "placements 1 and 2 are of the same class"),
        ("1 3  1 1 2 4 4 3", "a class is missing: 1 listed, of 2"),
        ("0 3", "a class is missing"),
        ("1 5  1 1 2 3 3 5 4 2 5 4", "placement 1 is not minimal"),
        ("2 3  1 1 2 4 4 3  1 1 3 3 5 5", "placement 2: queens (1, 1) and (3, 3)"),
        ("1 1  3 3", "placement 1: no queen controls"),
        ("1000000000 0", "placement 1: no queen controls"),
        ("1000000000 3  1 1 2 4 4 3", "placement 2: too few numbers"),
        ("1 3  1 1 2 4 4 3  1 1 3 4 5 3", "too many numbers"),
    ] {
        CLASSES.rules(output, Wrong, reason);
    }
}

#[test]
fn a_completion_counts_only_the_added_queens() {
    COMPLETION.rules("2  2 4  4 3", Accepted, "fewest");
    COMPLETION.rules("2  3 3  5 5", Accepted, "fewest");
    COMPLETION.rules("4  2 2  3 3  4 4  5 5", Partial(0.5), "4 queens where 2");
    COMPLETION.rules("3  1 1  2 4  4 3", Wrong, "already stands on (1, 1)");
    COMPLETION.rules("0", Wrong, "no queen controls square (2, 3)");
}
