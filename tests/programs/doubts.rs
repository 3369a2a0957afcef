//! A failure that may be gavel's doing carries a doubt, and a plain failure does not.

use crate::support::SUM;
use crate::*;

#[test]
fn only_a_failure_beside_something_left_out_is_in_doubt() {
    let (wrong, reader) =
        (rust("", "a * b"), "fn main() { std::fs::read(\"table.txt\").expect(\"table.txt\"); }");
    let students = [
        ("rival", files!["sum.rs" => wrong, "fixed.rs" => SUM]),
        (
            "script",
            files!["Cargo.toml" => manifest("hw", ""), "build.rs" => "fn main() {}", "src/main.rs" => SUM],
        ),
        ("data", files!["sum.rs" => reader, "table.txt" => "1"]),
        ("plain", files!["sum.rs" => wrong, "README.md" => "notes"]),
        ("accepted", files!["sum.rs" => SUM, "fixed.rs" => wrong]),
    ];
    let results = grade_both_ways(&course("", &students), &students);
    for (result, words) in
        results.iter().zip(["fixed.rs may be the program", "build script", "table.txt"])
    {
        assert!(result["doubt"].as_str().unwrap().contains(words), "{result}");
    }
    assert!(results[3]["verdict"] == "WA" && results[3]["doubt"].is_null());
    assert!(results[4]["verdict"] == "AC" && results[4]["doubt"].is_null());
}

#[test]
fn a_build_that_lacks_a_linked_file_says_so() {
    let course =
        course("", &[("hw", files!["main.rs" => rust("mod engine;", "engine::add(a, b)")])]);
    course.write("engine.rs", RUST_ADD);
    std::os::unix::fs::symlink("../../engine.rs", course.path("upload/hw/engine.rs")).unwrap();
    course
        .grade(&["upload/hw", "-p", "sum"])
        .exits(1)
        .says("engine.rs was left out, because it is a link");
}

#[test]
fn the_teachers_choice_of_a_file_ends_the_doubt_or_is_explained() {
    let files = files!["sum.rs" => SUM, "first.rs" => rust("", "a * b"), "sum.rs.txt" => SUM];
    let course = course("", &[("student-01", files)]);
    let decide = |file: &str| {
        course.write(
            "adjust.csv",
            format!("student,problem,file,reason\nstudent-01,sum,student-01/{file},Asked\n"),
        );
        class(&course, &["--adjust", "adjust.csv"])
    };
    let result = result_of(&decide("first.rs"), "student-01");
    assert!(result["verdict"] == "WA" && result["doubt"].is_null());
    decide("sum.rs.txt").exits(2).says("rename it");
}

#[test]
fn a_held_mark_is_empty_until_the_teacher_confirms_the_file() {
    let files = files!["sum.rs" => rust("", "a * b"), "fixed.rs" => SUM];
    let course = course("", &[("student-01", files)]);
    class(&course, &[]).exits(0).says("student-01,sum,,,student-01/fixed.rs,");
    assert!(course.read("out/grades.csv").contains("student-01,,,,"));
    course.write(
        "adjust.csv",
        "student,problem,file,reason\nstudent-01,sum,student-01/sum.rs,Asked\n",
    );
    class(&course, &["--adjust", "adjust.csv"]).exits(0);
    assert!(course.read("out/grades.csv").contains("student-01,,0,0,"));
}

#[test]
fn the_main_that_cargo_new_leaves_gives_no_certain_mark() {
    let beside = |name: &str| files!["Cargo.toml" => manifest("hw", ""), "src/main.rs" => "fn main() {}", name => SUM];
    let students = [
        ("binary", beside("src/bin/solution.rs")),
        ("example", beside("examples/sum.rs")),
        ("unused", beside("src/sum.rs")),
    ];
    assert_all_in_doubt(&course("", &students), &students);
}

#[test]
#[ignore = "needs gcc and Python"]
fn a_choice_between_two_files_gives_no_certain_mark() {
    let (wrong, main) = (C_ADD.replace('+', "*"), c("int add(int, int);", "add(a, b)"));
    let generator = "import sys\nsys.stdout.write('1')\n";
    let students = [
        ("sources", files!["main.c" => main, "first.c" => wrong, "second.c" => C_ADD]),
        (
            "headers",
            files!["src/main.c" => c("#include \"u.h\"", "add(a, b)"), "a/u.h" => wrong, "b/u.h" => C_ADD],
        ),
        (
            "checked",
            files!["check.py" => "import answer\nprint()\nprint('done')", "answer.py" => python("", "a + b")],
        ),
        ("called-test", files!["test.c" => main, "u.c" => C_ADD, "gen.py" => generator]),
    ];
    assert_all_in_doubt(&course("", &students), &students);
}
