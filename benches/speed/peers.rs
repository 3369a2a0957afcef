//! The same job in gavel, in `oj` and in problemtools, builds included.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Row;
use crate::course::{BenchCourse, SUM, seconds};

const SOLUTIONS: usize = 10;
const CASES: usize = 200;

const INPUT_VALIDATOR: &str = r#"#include <cstdio>
int main() { int a, b; return std::scanf("%d %d", &a, &b) == 2 ? 42 : 43; }
"#;

pub fn against_peers() -> Vec<Row> {
    let tools = install_peers();
    let course = BenchCourse::new();
    course.write_sum_problem(CASES);
    course.write("sum/problem.yaml", "name: Sum\n");
    course.write("sum/problem_statement/problem.en.tex", "\\problemname{Sum}\n");
    course.write("sum/input_validators/valid.cpp", INPUT_VALIDATOR);
    for case in 0..CASES {
        let read = |suffix: &str| {
            std::fs::read(course.path(&format!("problems/sum/{case}.{suffix}"))).expect("a case")
        };
        for (suffix, for_oj) in [("in", "in"), ("ans", "out")] {
            course.write(&format!("test/{case}.{for_oj}"), read(suffix));
            course.write(&format!("sum/data/secret/{case}.{suffix}"), read(suffix));
        }
    }
    for solution in 0..SOLUTIONS {
        let source = format!("// Solution {solution}.\n{SUM}");
        course.write(&format!("submissions/sum/s{solution}.rs"), &source);
        course.write(&format!("sum/submissions/accepted/s{solution}.rs"), &source);
    }

    let ours = seconds(&mut course.grade(&["-j", "2"]));
    let build_and_test = |solution: usize| {
        let mut test = course.command(
            tools.join("oj"),
            &["test", "-c", "./s", "-t", "1", "--mle", "256", "-j", "2"],
        );
        // `oj` asks PyPI for updates unless it has a fresh answer in its cache.
        test.env("XDG_CACHE_HOME", course.path(".oj")).stderr(Stdio::null());
        seconds(&mut course.rustc(&format!("submissions/sum/s{solution}.rs"), "s"))
            + seconds(&mut test)
    };
    let fresh = r#"{"time": 99999999999, "version": "0.0.0"}"#;
    course.write(
        ".oj/online-judge-tools/pypi.json",
        format!(r#"{{"online-judge-tools": {fresh}, "online-judge-api-client": {fresh}}}"#),
    );
    let oj: f64 = (0..SOLUTIONS).map(build_and_test).sum();
    let problemtools = verify_problem(&course, &tools);
    let ratio = oj.min(problemtools) / ours;
    vec![Row {
        work: "10 solutions × 200 trivial cases, empty cache",
        measured: format!(
            "{ratio:.1}× faster ({ours:.1} s; `oj` {oj:.1} s, problemtools {problemtools:.1} s)"
        ),
        target: "≥ 5× the faster peer",
        holds: ratio >= 5.0,
    }]
}

/// It must have accepted every solution, or its time would be that of less work.
fn verify_problem(course: &BenchCourse, tools: &Path) -> f64 {
    let log = std::fs::File::create(course.path("problemtools.log")).expect("a log");
    let mut command = course
        .command(tools.join("verifyproblem"), &["sum", "-p", "submissions", "-t", "1", "-j", "2"]);
    let time = seconds(command.stdout(log));
    let log = std::fs::read_to_string(course.path("problemtools.log")).expect("a log");
    assert_eq!(log.matches("OK: AC").count(), SOLUTIONS, "{log}");
    time
}

/// Returns the folder of their programs.
fn install_peers() -> PathBuf {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    if !home.join("bin/verifyproblem").exists() {
        seconds(Command::new("python3").args(["-m", "venv"]).arg(&home));
        seconds(Command::new(home.join("bin/pip")).args([
            "install",
            "--quiet",
            "online-judge-tools",
            "setuptools",
            "problemtools",
        ]));
    }
    home.join("bin")
}
