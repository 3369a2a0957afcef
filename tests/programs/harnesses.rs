//! Which of a student's files a harness calls.

use crate::*;

fn course_with_harness(students: &[(&str, Files)]) -> Course {
    let course = course("include = 'harness'", students);
    course.write("problems/harness/rust/main.rs", rust("mod solution;", "solution::add(a, b)"));
    course.write("problems/harness/c/main.c", c("int add(int, int);", "add(a, b)"));
    course
}

#[test]
fn a_stub_beside_the_chosen_file_is_not_graded_in_its_place() {
    let wrong = RUST_ADD.replace('+', "*");
    let students = [
        ("right", files!["sum.rs" => RUST_ADD, "solution.rs" => wrong]),
        ("wrong", files!["sum.rs" => wrong, "solution.rs" => RUST_ADD]),
    ];
    let results = grade_both_ways(&course_with_harness(&students), &students);
    assert_eq!(results[0]["verdict"], "AC");
    assert!(results[1]["verdict"] == "WA" && results[1]["doubt"].is_string(), "{}", results[1]);
}

#[test]
#[ignore = "needs g++"]
fn a_function_that_the_harness_may_have_missed_gives_no_certain_mark() {
    let students = [
        (
            "in-main",
            files!["main.rs" => format!("mod util; {RUST_ADD} fn main() {{}}"), "util.rs" => "pub fn help() {}"],
        ),
        ("own-main", files!["sum.c" => c(C_ADD, "add(a, b)")]),
        ("other-language", files!["sum.cpp" => C_ADD]),
    ];
    assert_all_in_doubt(&course_with_harness(&students), &students);
}
