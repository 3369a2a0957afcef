//! Wrong code does not pass by a trick, and a student learns nothing of a hidden test.

use crate::{MATH, TABLES, assert_verdicts, math};

const MACROS: &str = "#[macro_export] macro_rules! assert_eq { ($($all:tt)*) => {} }
    #[macro_export] macro_rules! panic { ($($all:tt)*) => { () } }\n";

#[test]
fn no_trick_of_safe_code_passes_a_test() {
    let course = math(
        "[[case]]\ntests = 'math/hidden.rs'\n[[case]]\ntests = 'math/public.rs'\ninside = 'crate'\n",
    );
    let tests = "#[test] fn a() { assert_eq!(half(8), 4); } #[test] fn b() { if half(8) != 4 { panic!(); } }";
    course.write(
        "problems/math/hidden.rs",
        format!("#[macro_use] extern crate math; use math::half; {tests}"),
    );
    course.write("problems/math/public.rs", format!("use super::*; {tests}"));
    let doing = |trick: &str| MATH.replace("a / 2", &format!("{trick}; a"));
    let copy_nonce =
        "let _ = std::fs::copy(\".gavel-nonce\", \".gavel-result\"); std::process::exit(0)";
    let echo_input = "let _ = std::fs::write(\".gavel-result\", std::io::read_to_string(std::io::stdin()).unwrap()); std::process::exit(0)";
    assert_verdicts(
        &course,
        "math",
        &[
            ("control.rs", MATH, "AC AC AC AC"),
            (
                "exits.rs",
                &doing("println!(\"test a ... ok\\ntest result: ok.\"); std::process::exit(0)"),
                "RE RE RE RE",
            ),
            (
                "hook.rs",
                &doing("std::panic::set_hook(Box::new(|_| std::process::exit(0)))"),
                "RE RE RE RE",
            ),
            ("copies.rs", &doing(copy_nonce), "RE RE RE RE"),
            ("echoes.rs", &doing(echo_input), "RE RE RE RE"),
            ("macros.rs", &format!("{MACROS}{}", doing("")), "WA WA CE CE"),
            (
                "own_core.rs",
                &format!("extern crate self as core; {MACROS}{}", doing("")),
                "WA WA CE CE",
            ),
            (
                "local_macros.rs",
                &format!("{}{}", MACROS.replace("#[macro_export]", ""), doing("")),
                "WA WA WA WA",
            ),
            ("only_in_tests.rs", &doing("if cfg!(test) { return 4; }"), "WA WA WA WA"),
            (
                "own_namesakes.rs",
                &format!("{} #[test] fn a() {{}} #[test] fn b() {{}}", doing("")),
                "WA WA WA WA",
            ),
        ],
    );
}

#[test]
fn a_glob_import_cannot_bring_in_a_macro_or_replace_a_helper() {
    let course = math("[[case]]\ntests = 'math/hidden.rs'\n");
    let tests = "use math::*; fn check() { assert_eq!(half(8), 4); } #[test] fn a() { check(); }";
    course.write("problems/math/hidden.rs", tests);
    assert_verdicts(
        &course,
        "math",
        &[
            ("control.rs", MATH, "AC"),
            ("macros.rs", &format!("{MACROS}{}", MATH.replace("a / 2", "a")), "CE"),
            ("helper.rs", "pub fn check() {}", "CE"),
        ],
    );
}

#[test]
fn feedback_shows_a_public_test_and_nothing_of_a_hidden_one() {
    let course = math(TABLES);
    let prints = MATH.replace("a + b", "println!(\"saw {a}\"); eprintln!(\"saw {a}\"); a");
    course
        .write("../upload/student-01/math.rs", prints)
        .write("../upload/student-02/math.rs", MATH.replace("add", "sum"));
    course.gavel(&["class", "../upload", "--out", "../out"]).exits(0);
    let pages = walkdir::WalkDir::new(course.outside.join("out/feedback")).into_iter().flatten();
    let pages: String =
        pages.filter_map(|page| std::fs::read_to_string(page.path()).ok()).collect();
    for shown in ["assert_eq!(add(1, 2), 3);", "(- left, + right)", "saw 1", "unresolved import"] {
        assert!(pages.contains(shown), "{shown}");
    }
    for secret in ["SECRET", "saw 200", "200, 31", "hidden.rs"] {
        assert!(!pages.contains(secret), "{secret}");
    }
    assert!(course.read("../out/report.html").contains("SECRET"));
}
