//! Assignments as courses set them: arguments and files, Rust tests, and lints.

#[path = "../support/mod.rs"]
mod support;

mod cheats;
mod files;
mod handouts;
mod inside;
mod layouts;
mod lints;
mod own_tests;
mod pruning;
mod rust_specs;
mod rust_tests;
mod workflows;

use serde_json::Value;
use support::{Course, of_cases};

const MATH: &str = "pub fn add(a: u8, b: u8) -> u8 { a + b }\npub fn half(a: u8) -> u8 { a / 2 }\n";
const PUBLIC: &str = "use math::{add, half};

#[test]
fn adds() {
    assert_eq!(add(1, 2), 3);
}

#[test]
fn halves() {
    assert_eq!(half(8), 4);
}
";
const HIDDEN: &str = "#[test]\nfn large() { assert_eq!(math::add(200, 31), 231, \"SECRET\"); }\n";
const TABLES: &str =
    "[[case]]\ntests = 'math/public.rs'\nsample = true\n[[case]]\ntests = 'math/hidden.rs'\n";

/// The problem `math`, with a reference, two files of tests, and `spec` after its first line.
fn math(spec: &str) -> Course {
    let course = Course::new();
    course
        .write("problems/math.toml", format!("reference = 'math/reference.rs'\n{spec}"))
        .write("problems/math/reference.rs", MATH)
        .write("problems/math/public.rs", PUBLIC)
        .write("problems/math/hidden.rs", HIDDEN);
    course
}

fn manifest(name: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n")
}

/// The verdict of each case, with spaces between them.
fn verdicts(result: &Value) -> String {
    Vec::from_iter(of_cases(result, "verdict").iter().map(|it| it.as_str().unwrap())).join(" ")
}

/// Grades these files of `submissions/<problem>/`. Each must get its verdicts.
#[track_caller]
fn assert_verdicts(
    course: &Course,
    problem: &str,
    rows: &[(&str, &str, &str)],
) -> support::CommandOutput {
    for (name, source, _) in rows {
        course.write(format!("submissions/{problem}/{name}"), source);
    }
    let graded = course.grade(&["--all-cases"]);
    for (name, _, expected) in rows.iter().filter(|(_, _, expected)| !expected.is_empty()) {
        let result = graded.result(name.split('/').next().unwrap());
        assert_eq!(verdicts(&result), *expected, "{name}\n{result:#}");
    }
    graded
}
