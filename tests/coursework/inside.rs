//! Tests that stand in the reference's own project, and what a student's code can do to them.

use crate::support::Course;
use crate::{MATH, assert_verdicts, manifest};

/// The problem `math`, whose reference is a project with these files.
fn project(spec: &str, files: &[(&str, &str)]) -> Course {
    let course = Course::new();
    course
        .write("problems/math.toml", format!("reference = 'math'\n{spec}\nsample = true\n"))
        .write("problems/math/Cargo.toml", manifest("math"));
    for (name, text) in files {
        course.write(format!("problems/math/{name}"), text);
    }
    course
}

#[test]
fn test_modules_find_their_helpers_their_files_and_the_modules_above() {
    let list = "pub fn one() -> u8 { 1 }
        #[cfg(test)] use std::cmp::max;
        #[cfg(test)] fn two() -> u8 { max(one(), 2) }
        #[cfg(test)] mod here { #[test] fn a() { assert_eq!(super::super::half(super::two()), 1) } }
        #[cfg(test)] mod apart;
        #[test] fn bare() { assert_eq!(one(), 1) }";
    let course = project(
        "[[case]]\ntests = 'math/src/list.rs'\ninside = 'crate::list'",
        &[
            ("src/lib.rs", &format!("{MATH}pub mod list;")),
            ("src/list.rs", list),
            ("src/list/apart.rs", "#[test] fn b() { assert_eq!(super::one(), 1) }"),
        ],
    );
    let with = |list: &str| format!("{MATH}pub mod list {{ {list} }}");
    let rows = [
        ("right.rs", &*with("pub fn one() -> u8 { 1 }"), "AC AC AC"),
        ("empty.rs", &with(""), "CE CE CE"),
    ];
    assert_verdicts(&course, "math", &rows);
}

#[test]
fn tests_that_bring_in_the_references_code_are_refused() {
    let test =
        "#[path = \"../src/part.rs\"] mod part; #[test] fn a() { math::f(); part::add(1, 2); }";
    let course = project(
        "[[case]]\ntests = 'math/tests/all.rs'",
        &[("src/lib.rs", "mod part; pub fn f() {}"), ("src/part.rs", MATH), ("tests/all.rs", test)],
    );
    course.gavel(&["export", "handout", "../out"]).exits(2).says("they bring in part.rs");
}

#[test]
fn an_include_reads_the_teachers_file_and_never_the_students() {
    let test = r#"#[test] fn a() {
        let sum = math::add(1, 2).to_string();
        assert_eq!(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sum.txt")), sum);
        assert_eq!(include_str!("../tests/sum.txt"), sum);
    }"#;
    let course = project(
        "[[case]]\ntests = 'math/tests/all.rs'",
        &[("src/lib.rs", MATH), ("tests/all.rs", test), ("tests/sum.txt", "3")],
    );
    let rows = [
        ("right.rs", MATH, "AC"),
        ("own/Cargo.toml", &*manifest("hw"), "WA"),
        ("own/src/lib.rs", "pub fn add(_: u8, _: u8) -> u8 { 0 }", ""),
        ("own/tests/sum.txt", "0", ""),
    ];
    assert_verdicts(&course, "math", &rows);
}

#[test]
fn a_students_macros_and_hidden_unsafe_code_pass_nothing() {
    let tests = "use std::{panic, vec};
        #[test] fn a() { if super::add(1, 2) != 3 { panic!() } }
        #[test] fn b() { assert_eq!(vec![super::add(1, 2)], vec![3]) }";
    let course = project(
        "[rust]\nforbid = ['unsafe_code']\n[[case]]\ntests = 'math/all.rs'\ninside = 'crate'",
        &[("src/lib.rs", MATH), ("all.rs", tests)],
    );
    let macros = "macro_rules! panic { () => {()} } macro_rules! vec { ($a:expr) => { 0 } }
        pub fn add(_: u8, _: u8) -> u8 { 0 }";
    let hidden = "macro_rules! m { ($a:meta) => { #[cfg($a)] unsafe fn f() {} } } m!(test);";
    let exported = "#[macro_export] macro_rules! m { () => { unsafe {} } }";
    let derives = "#![cfg_attr(not(test), no_std)] #[cfg_attr(test, derive(Debug, PartialEq))]
        pub struct Sum(u8); pub fn add(a: u8, b: u8) -> u8 { a + b }";
    let rows = [
        ("macros.rs", macros, "WA WA"),
        ("hidden.rs", &format!("{MATH}{hidden}"), "CE CE"),
        ("exported.rs", &format!("{MATH}{exported}"), ""),
        ("derives.rs", derives, "AC AC"),
    ];
    assert_verdicts(&course, "math", &rows).verdict("exported.rs", "CE");
}

#[test]
fn the_library_and_the_binary_are_found_whatever_the_student_calls_them() {
    let test = r#"#[test] fn a() { assert_eq!(sums::add(1, 2), 3) }"#;
    let course = project(
        "[rust]\ncrate = 'sums'\n[[case]]\ntests = 'math/all.rs'",
        &[("src/lib.rs", MATH), ("all.rs", test)],
    );
    let rows = [
        ("space/Cargo.toml", "[workspace]\nmembers = ['main', 'sums']", "AC"),
        (
            "space/main/Cargo.toml",
            &(manifest("main") + "[dependencies]\nsums.path = '../sums'"),
            "",
        ),
        ("space/main/src/main.rs", "fn main() {}", ""),
        ("space/sums/Cargo.toml", &manifest("sums"), ""),
        ("space/sums/src/lib.rs", MATH, ""),
    ];
    assert_verdicts(&course, "math", &rows);

    let test = r#"#[test] fn a() {
        assert!(std::process::Command::new(env!("CARGO_BIN_EXE_greet")).status().unwrap().success())
    }"#;
    let course = project(
        "allow = ['processes']\n[[case]]\ntests = 'math/all.rs'",
        &[("src/bin/greet.rs", "fn main() {}"), ("all.rs", test)],
    );
    assert_verdicts(&course, "math", &[("one.rs", "fn main() {}", "AC")]);
}

#[test]
fn a_handout_warns_of_a_starter_whose_crate_has_another_name() {
    let course = project(
        "starter = 'start'\n[[case]]\ntests = 'math/all.rs'",
        &[("src/lib.rs", MATH), ("all.rs", "#[test] fn a() { math::add(1, 2); }")],
    );
    course
        .write("problems/start/Cargo.toml", manifest("hw"))
        .write("problems/start/src/lib.rs", "");
    course.gavel(&["export", "handout", "../out"]).exits(0).says("is the crate `hw`");
}
