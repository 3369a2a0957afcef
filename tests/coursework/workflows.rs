//! The other commands, on problems with tests.

use crate::support::Course;
use crate::{MATH, TABLES, math, verdicts};

#[test]
#[ignore = "needs clippy"]
fn a_new_problem_with_tests_is_sound() {
    let course = Course::new();
    course.gavel(&["new", "two-sum", "--tests"]).exits(0);
    course.gavel(&["check"]).exits(0).never_says("warning");
    assert_eq!(course.grade(&[]).exits(0).result("overflow.rs")["score"], 67.5);
    course.gavel(&["export", "handout", "../out"]).exits(0);
    course
        .gavel(&["-C", "../out", "show", "two-sum"])
        .exits(0)
        .says("clippy finds nothing of clippy::all");
}

#[test]
fn show_prints_the_public_tests_only() {
    let shown = math(TABLES).gavel(&["show", "math"]).exits(0);
    shown.says("3 cases judged by Rust tests").says("assert_eq!(half(8), 4);").never_says("SECRET");
}

#[test]
fn shards_reports_and_timing_know_each_test() {
    let course = math(&format!("{TABLES}[expect]\n'b.rs' = 'CE'\n"));
    course
        .write("submissions/math/a.rs", MATH)
        .write("submissions/math/b.rs", MATH.replace("half", "other"));
    for shard in ["1", "2"] {
        course
            .gavel(&["grade", "--shard", &format!("{shard}/2"), "--json", &format!("{shard}.json")])
            .exits(0);
    }
    let joined = course
        .gavel(&[
            "report",
            "1.json",
            "2.json",
            "--json",
            "-",
            "--junit",
            "r.xml",
            "--markdown",
            "r.md",
        ])
        .exits(0);
    assert_eq!(
        [verdicts(&joined.result("a.rs")), verdicts(&joined.result("b.rs"))],
        ["AC AC AC", "AC CE AC"]
    );
    assert!(course.read("r.xml").contains("tests=\"2\" ") && course.read("r.md").contains("66.67"));
    let timed = course
        .gavel(&["bench", "submissions/math/a.rs", "--repeats", "2", "--json", "-"])
        .exits(0)
        .json();
    assert_eq!(
        timed["problems"][0]["variants"][0]["cases"][2]["times_ms"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn gradescope_gets_a_result_for_each_test_and_no_hidden_text() {
    let course = math(TABLES);
    course.write("submissions/math/a.rs", MATH.replace("a + b", "a"));
    let results = course
        .gavel(&["grade", "--gradescope", "-"])
        .says("public::adds")
        .says("(- left, + right)");
    assert_eq!(results.json()["score"], 33.33);
    assert!(!results.stdout.contains("SECRET"));
}
