//! Running again: after a fix, after a crash, and with no change.

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::helpers::*;
use crate::support::{Course, SUM, of_cases, program};

fn results(course: &Course) -> Vec<Value> {
    let report: Value = serde_json::from_str(&course.read("out/report.json")).unwrap();
    report["results"].as_array().unwrap().clone()
}

#[test]
fn a_fix_redoes_its_own_problem_says_whose_marks_moved_and_keeps_the_old_ones() {
    let course = with_folder(
        files!["s-01/sum.rs" => SUM, "s-01/max-value.rs" => MAX, "s-02/sum.rs" => THREE],
    );
    let right = course.read("problems/sum.toml");
    course.write("problems/sum.toml", right.replace("\"42", "\"43")).class(&[]).exits(0);
    let before = course.read("out/grades.csv");

    let ran = course.write("problems/sum.toml", right).class(&[]).exits(0);
    ran.says("1 kept from before, 2 to grade")
        .says("s-01: sum 50 → 100, total 150 → 200")
        .never_says("s-02:");
    assert_eq!(course.read("out/history/1/grades.csv"), before);
    assert_eq!(course.sheet("history/1/changes.csv")[0]["after"], "100");

    course.class(&[]).exits(0).says("3 kept from before, 0 to grade").says("No mark moved");
    assert!(!course.path("out/history/2").exists());

    course
        .write("upload/s-02/sum.rs", SUM)
        .class(&[])
        .exits(0)
        .says("1 to grade")
        .says("s-02: sum 50 → 100");
}

#[test]
fn a_repeated_run_has_the_same_timings_even_with_no_cache() {
    let course = with_folder(files!["s-01/sum.rs" => SUM]);
    let timings = || {
        course.class(&["-p", "sum", "--no-cache"]).exits(0);
        ["cpu_ms", "wall_ms"].map(|field| of_cases(&results(&course)[0], field))
    };
    assert_eq!(timings(), timings());
    course.class(&["-p", "sum", "--time-scale", "2"]).exits(0).never_says("kept from before");
}

#[test]
fn what_the_teacher_typed_into_the_marks_is_saved_and_a_damaged_result_is_redone() {
    let course = with_folder(files!["s-01/sum.rs" => SUM]);
    course.class(&[]).exits(0);
    for entry in course.path("out/kept").read_dir().unwrap() {
        std::fs::write(entry.unwrap().path(), "{").unwrap();
    }
    course.write("out/grades.csv", "typed by hand").class(&[]).exits(0);
    assert_eq!(course.read("out/history/1/grades.csv"), "typed by hand");
    assert_eq!(course.totals(), "s-01=100");
    course.class(&["--roster", "out/grades.csv"]).exits(2).says("would be replaced");
}

#[test]
fn a_run_that_is_killed_goes_on_from_where_it_was() {
    let slow = |number| {
        let pause = "std::thread::sleep(std::time::Duration::from_millis(300));";
        (
            format!("s-{number}/sum.rs"),
            program(&format!("{pause} println!(\"3\"); /* {number} */")).into(),
        )
    };
    let course = with_folder((1..=5).map(slow).collect());
    let arguments =
        ["class", "upload", "--out", "out", "-p", "sum", "--no-cache", "--time-scale", "9"];
    let mut grader = course.command(&arguments).arg("-j1").stdout(Stdio::null()).spawn().unwrap();
    let kept = || {
        let entries = course.path("out/kept").read_dir().into_iter().flatten().flatten();
        entries.filter(|entry| entry.path().extension().is_some()).count()
    };
    while kept() < 2 {
        assert!(grader.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    grader.kill().unwrap();
    grader.wait().unwrap();
    assert!(!course.path("out/grades.csv").exists());

    let done = kept();
    course
        .gavel(&arguments)
        .exits(0)
        .says(&format!("{done} kept from before, {} to grade", 5 - done));
    assert_eq!(course.totals(), "s-1=50 s-2=50 s-3=50 s-4=50 s-5=50");
    assert_eq!(
        results(&course).iter().filter(|result| result["cases"][0]["cached"] == true).count(),
        done
    );
}
