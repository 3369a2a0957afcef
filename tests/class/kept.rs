//! An output folder that is used again: what is trusted in it, and what is saved from it.

use std::fs;
use std::path::Path;

use crate::helpers::{Class, files};
use crate::shell::*;
use crate::support::SUM_SPEC;

#[test]
fn a_result_with_one_digit_changed_is_graded_again() {
    let course = course(files!["student-01/sum.sh" => HALF]);
    course.class(&[]).exits(0);
    let kept = course.path("out/kept").read_dir().unwrap().next().unwrap().unwrap().path();
    course.write(&kept, course.read(&kept).replace("\"score\":50", "\"score\":90"));
    course.class(&[]).exits(0).never_says("kept from before");
    assert_eq!(course.totals(), "student-01=50");
}

#[test]
fn a_change_to_how_the_checker_is_run_grades_again() {
    let course = course(files!["student-01/sum.sh" => RIGHT]);
    course.write("problems/sum.toml", format!("checker.program = 'check.judge'\n{SUM_SPEC}"));
    course.write("problems/check.judge", "exit $VERDICT\n");
    for (code, totals) in [(43, "student-01=0"), (42, "student-01=100")] {
        let language = "[languages.judge]\nextensions = ['judge']\nrun = ['sh', '{source}']";
        course.write("gavel.toml", format!("{SHELL}{language}\nenv.VERDICT = '{code}'\n"));
        course.class(&[]).exits(0);
        assert_eq!(course.totals(), totals);
    }
}

#[test]
fn grading_other_problems_into_the_same_folder_warns_and_saves_the_earlier_run() {
    let course = course(files!["student-01/sum.sh" => RIGHT, "student-01/add.sh" => HALF]);
    course.write("problems/add.toml", SUM_SPEC).class(&["-p", "sum"]).exits(0);
    let earlier = course.read("out/report.json");
    course.class(&["-p", "add"]).exits(0).says("--out held the marks for sum");
    assert_eq!(course.read("out/history/1/report.json"), earlier);
}

#[test]
fn a_folder_of_format_1_opens_with_nothing_lost() {
    let course = course(files!["student-01/sum.sh" => RIGHT, "student-02/sum.sh" => RIGHT]);
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/class/fixtures/format-1");
    let entries = walkdir::WalkDir::new(&fixture).into_iter().map(Result::unwrap);
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let name = Path::new("out").join(entry.path().strip_prefix(&fixture).unwrap());
        course.write(name, fs::read(entry.path()).unwrap());
    }
    let fingerprint = || {
        let report: serde_json::Value =
            serde_json::from_str(&course.read("out/report.json")).unwrap();
        report["problems"][0]["fingerprint"].clone()
    };
    let released = fingerprint();
    let roster = "id,mark\nstudent-01,\nstudent-02,\nstudent-03,\n";
    let ran = course.class_of(roster, &["--column", "mark"]).exits(0);
    ran.says("moved: 1\n  · student-02: sum 50 → 100");
    assert_eq!(fingerprint(), released);
    for name in ["grades.csv", "gradebook.csv"] {
        assert_eq!(course.read(format!("out/history/1/{name}")), course.read(fixture.join(name)));
    }
}
