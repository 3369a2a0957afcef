use std::path::Path;

use crate::support::{CommandOutput, Course, SUM, program};
use crate::{new_sum, summing};

fn export(course: &Course, more: &[&str]) -> CommandOutput {
    course.gavel(&[&["export", "handout", "../out"], more].concat())
}

fn inside(course: &Course, arguments: &[&str]) -> CommandOutput {
    course.gavel(&[&["-C", "../out"], arguments].concat())
}

/// Each file's path in the handout, and its text.
fn contents(course: &Course) -> Vec<(String, String)> {
    let folder = course.outside.join("out");
    let files = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
    let read = |path: &Path| {
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        (path.strip_prefix(&folder).unwrap().display().to_string(), text)
    };
    files.filter(|file| !file.file_type().is_dir()).map(|file| read(file.path())).collect()
}

#[track_caller]
fn assert_nowhere(course: &Course, secret: &str) {
    for (name, text) in contents(course) {
        assert!(!name.contains(secret) && !text.contains(secret), "{secret:?} is in {name}");
    }
}

#[test]
fn students_can_grade_and_stress_but_get_nothing_hidden() {
    let course = new_sum();
    // Now the reference supplies the sample's answer.
    course.replace("problems/sum.toml", r#"answer = "6\n""#, "# a secret remark");
    let ran = export(&course, &[]).exits(0).never_says("warning");
    for (name, _) in contents(&course) {
        assert!(ran.stdout.contains(&name), "{name} is not listed");
    }
    let spec = course.read("problems/sum.toml");
    let seeds = spec.split("seed = ").skip(1).map(|rest| rest.split(',').next().unwrap());
    let secrets =
        ["secret", "one-number", "[expect]", "overflow", "reference", "known to be right"];
    seeds.chain(secrets).for_each(|secret| assert_nowhere(&course, secret));
    assert_eq!(course.read("../out/problems/sum/samples/1.ans"), "6\n");

    course.write("../right/sum.rs", summing("println!(\"{sum}\");"));
    course.write("../wrong/sum.rs", summing("assert!(numbers.len() < 2);"));
    inside(&course, &["grade", "../right/sum.rs"]).exits(0).says("100/100");
    inside(&course, &["grade", "../wrong/sum.rs"]).exits(1).says("RE on case sample");
    let ran = inside(&course, &["stress", "../wrong/sum.rs", "--time", "10m"]).exits(1);
    ran.says("cannot find wrong answers").says("│ 0 0\n");
}

#[test]
fn with_the_reference_stress_finds_wrong_answers() {
    let course = new_sum();
    course.replace("problems/sum.toml", "sum/reference.rs", "../submissions/sum/accepted.rs");
    export(&course, &["--with-reference"]).exits(0).says("problems/sum/reference/accepted.rs");
    assert!(!course.path("../out/submissions").exists());
    course.write("../sum.rs", summing("println!(\"{}\", sum + 1);"));
    let ran = inside(&course, &["stress", "../sum.rs"]).exits(1);
    ran.says("Found WA").never_says("cannot find wrong answers");
}

/// A problem whose checker's folder is the one that holds everything.
fn all_in_one_folder() -> Course {
    let course = Course::new();
    let spec = r#"
reference = "p/solve.rs"
checker = { program = "p" }
case = [
    { sample = true, input_file = "p/public.in" },
    { input_file = "p/data/first.txt" },
    { input = "7001 7002" },
    { dir = "p/more" },
]"#;
    let same = "let answer = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        std::process::exit(43 - i32::from(std::io::read_to_string(std::io::stdin()).unwrap() == answer))";
    for (name, text) in [
        ("p.toml", spec),
        ("p/main.rs", &program(same)),
        ("p/solve.rs", SUM),
        ("p/solve-copy.txt", SUM),
        ("p/public.in", "1 2"),
        ("p/data/first.txt", "7003 1"),
        ("p/more/1.in", "7004 1"),
        ("p/copy-of-inline.txt", "7001 7002\r\n"),
        ("p/answer-from-reference.txt", "14003\n"),
        ("p/not-used-yet.in", "7005 1"),
        ("p/other-problem.txt", "7006"),
        ("p/.backup", "7007"),
        ("p/table.txt", "needed by the checker"),
        ("q.toml", "[[case]]\ninput_file = \"p/other-problem.txt\"\nanswer = \"1\""),
    ] {
        course.write(format!("problems/{name}"), text);
    }
    std::os::unix::fs::symlink("more/1.in", course.path("problems/p/link.txt")).unwrap();
    course
}

#[test]
fn secrets_in_a_copied_folder_stay_behind() {
    let course = all_in_one_folder();
    export(&course, &[])
        .exits(0)
        .says("Left out")
        .says("`q` is left out, because it has no sample");
    ["700", "14003", "sum::<i64>"].iter().for_each(|secret| assert_nowhere(&course, secret));
    assert_eq!(course.read("../out/problems/p/table.txt"), "needed by the checker");
    course.write("../p.rs", SUM);
    inside(&course, &["grade", "../p.rs"]).exits(0);
}

#[test]
fn a_program_that_needs_a_secret_is_refused() {
    let course = all_in_one_folder();
    course.replace("problems/p/main.rs", "fn main", "mod solve;\nfn main");
    export(&course, &[]).exits(2).says("does not build without").says("problems/p/solve.rs");
    assert_eq!(contents(&course), []);
    course.replace("problems/p.toml", r#"program = "p""#, r#"program = "p/solve.rs""#);
    export(&course, &[]).exits(2).says("because it is also a reference");
}

#[test]
fn limits_settings_harness_and_pictures_go_along() {
    let course = Course::new();
    let spec = r#"
statement = "f/statement.md"
include = "f/harness"
aliases = ["hw1"]
memory_limit = "100.5MiB"
group = [{ name = "easy", points = 3 }, { name = "hard", points = 4, requires = "easy" }]
case = [
    { sample = true, group = "easy", input = "", answer = "0.5", checker = { float_tolerance = 0.1 } },
    { group = "hard", input = "1", answer = "1" },
]"#;
    course
        .write("gavel.toml", "[defaults]\ntime_limit = \"1500ms\"")
        .write("problems/f.toml", spec);
    course.write("problems/f/statement.md", "![a board](img/board.svg)");
    course
        .write("problems/f/img/board.svg", "<svg/>")
        .write("problems/f/img/solution.svg", "<svg/>");
    course.write(
        "problems/f/harness/main.rs",
        "mod solution;\nfn main() { println!(\"{}\", solution::f()); }",
    );
    export(&course, &["-p", "f"]).exits(0).says("gavel.toml").says("img/board.svg");
    assert_nowhere(&course, "solution.svg");
    course.write("../hw1.rs", "pub fn f() -> f64 { 0.52 }");
    let report = inside(&course, &["grade", "../hw1.rs", "--json", "-"]).exits(0).json();
    assert_eq!(report["results"][0]["score"], 7.0);
    assert_eq!(report["problems"][0]["time_limit_ms"], 1500.0);
    assert_eq!(report["problems"][0]["memory_limit_kib"], 102_912);
}

#[test]
fn a_sample_that_is_scored_in_points_keeps_its_worth() {
    let course = Course::new();
    let spec = "checker = { program = \"c.rs\" }\ncase = [{ sample = true, input = \"1\" }, { input = \"2\" }]";
    let full_marks =
        "std::fs::write(std::env::args().nth(3).unwrap() + \"score.txt\", \"50\").unwrap();
        std::process::exit(42)";
    course.write("problems/sum.toml", spec).write("problems/c.rs", program(full_marks));
    course.write("../sum.rs", SUM);
    export(&course, &[]).exits(0);
    inside(&course, &["grade", "../sum.rs"]).exits(0).says("50/50");
}

#[test]
fn the_bundled_course_works_as_a_handout() {
    let course = Course::new();
    course.gavel(&["init"]).exits(0);
    export(&course, &[]).exits(0).says("`domination-completion` have small seeds");
    ["../submissions", "exact.rs", "many.in", "683 342"]
        .iter()
        .for_each(|it| assert_nowhere(&course, it));
    for solution in ["domination-completion/subsets.rs", "hidden-queen/bisect.rs"] {
        let path = format!("../course/submissions/{solution}");
        inside(&course, &["grade", &path]).exits(0);
        inside(&course, &["stress", &path, "--runs", "5", "--max-size", "30"]).exits(0);
    }
}

#[test]
fn a_folder_in_use_is_left_alone() {
    let course = new_sum();
    course.write("../out/mine.txt", "mine");
    export(&course, &[]).exits(2).says("not an empty folder");
    assert_eq!(contents(&course), [("mine.txt".to_owned(), "mine".to_owned())]);
}
