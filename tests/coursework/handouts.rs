//! What students get of a problem with tests.

use std::process::Command;

use crate::support::{CommandOutput, Course};
use crate::{HIDDEN, MATH, layouts, math, verdicts};

fn cargo_test(course: &Course, project: &str) -> CommandOutput {
    let mut cargo = Command::new("cargo");
    cargo
        .args(["test", "--offline", "--tests", "--no-fail-fast"])
        .current_dir(course.outside.join(project));
    cargo.env("CARGO_TARGET_DIR", course.outside.join("target")).output().unwrap().into()
}

fn all_text(course: &Course) -> String {
    let files = walkdir::WalkDir::new(course.outside.join("out")).into_iter().flatten();
    files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
}

#[test]
fn a_starter_runs_the_public_tests_under_cargo_and_under_gavel() {
    let course = layouts::with_starters();
    course
        .write("problems/math/starter/tests/copy.rs", HIDDEN)
        .write("problems/math/starter/tests/hidden.rs", "// An older SECRET.");
    course.gavel(&["export", "handout", "../out", "-p", "math"]).exits(0).says("Left out");
    assert!(!all_text(&course).contains("SECRET") && !all_text(&course).contains("a / 2"));
    cargo_test(&course, "out/math").says("0 passed; 2 failed");
    course.write("../out/math/src/numbers.rs", MATH);
    cargo_test(&course, "out/math").exits(0).says("2 passed");
    let graded = course.gavel(&["-C", "../out", "grade", "math", "--json", "-"]).exits(0);
    assert_eq!(verdicts(&graded.result("math")), "AC AC");
}

#[test]
fn a_starter_of_one_file_becomes_a_project_with_the_tests_inside() {
    let spec = "starter = 'math/start.rs'\n[[case]]\ntests = 'math/public.rs'\ninside = 'crate'\nsample = true\nfiles = { 'n.txt' = 'math/n.txt' }\n";
    let course = math(spec);
    let tests = "use super::*; #[test] fn a() { assert_eq!(half(8).to_string(), std::fs::read_to_string(\"n.txt\").unwrap()); }";
    course.write("problems/math/public.rs", tests).write("problems/math/n.txt", "4");
    course.write("problems/math/start.rs", "fn half(a: u8) -> u8 { a }");
    course.gavel(&["export", "handout", "../out"]).exits(0);
    cargo_test(&course, "out/math").says("0 passed; 1 failed");
    course.write(
        "../out/math/src/lib.rs",
        course.read("../out/math/src/lib.rs").replace("{ a }", "{ a / 2 }"),
    );
    cargo_test(&course, "out/math").exits(0).says("1 passed");
    course.gavel(&["-C", "../out", "grade", "math"]).exits(0);
    course.gavel(&["grade", "../out/math"]).exits(0);
}

#[test]
fn check_notices_a_starter_that_holds_the_solution() {
    let course = layouts::with_starters();
    course
        .gavel(&["check", "math"])
        .exits(0)
        .says("it builds, and earns 0 of 100 points")
        .never_says("warning");
    course.write("problems/math/starter/src/numbers.rs", MATH);
    course.gavel(&["check", "math"]).exits(1).says("it earns full marks; take the solution out");
    course.gavel(&["export", "handout", "../out"]).exits(2);
    assert_eq!(all_text(&course), "");
}
