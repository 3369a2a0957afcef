//! A class in shards, by hand and on Slurm.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::saved::{assert_keeps, fixture, read_fixture, validate};
use crate::slurm::in_cluster;
use crate::support::{CommandOutput, Course};
use crate::{CRASH, HALF_RIGHT, RIGHT, mixed_course, saved, unmeasured};

/// Five students, of whom one sends nothing and one a PDF, and one decision of the teacher's.
fn class_course() -> Course {
    let course = mixed_course();
    course
        .write("roster.csv", "id\nstudent-01\nstudent-02\nstudent-03\nstudent-04\n学生-05\n")
        .write("adjust.csv", "student,late_factor,reason\nstudent-02,0.5,late\n")
        .write("upload/student-01/sum.sh", RIGHT)
        .write("upload/student-01/twice.sh", CRASH)
        .write("upload/student-02/sum.sh", HALF_RIGHT)
        .write("upload/student-03/sum.pdf", "%PDF")
        .write("upload/学生-05/twice.sh", RIGHT);
    course
}

fn class(course: &Course, out: &str, flags: &[&str]) -> CommandOutput {
    let command = ["class", "upload", "--roster=roster.csv", "--adjust=adjust.csv", "--out", out];
    course.gavel(&[&command, flags].concat())
}

/// The run and the marks in a folder, and the names of all that it shows.
fn outcome(course: &Course, out: &str) -> (Value, BTreeMap<String, Option<String>>) {
    let folder = course.path(out);
    let entries = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
    let names =
        entries.map(|entry| entry.path().strip_prefix(&folder).unwrap().display().to_string());
    let files = names.filter(|name| !name.starts_with("kept")).map(|name| {
        let sheet = name.ends_with(".csv").then(|| course.read(folder.join(&name)));
        (name, sheet)
    });
    (unmeasured(saved(course, &format!("{out}/report.json"))), files.collect())
}

/// Grades into `parts/`, and gives the shards' files.
fn split(course: &Course, count: usize) -> Vec<String> {
    let shard = |index| {
        class(course, "parts", &[&format!("--shard={index}/{count}")]).exits(0);
        format!("parts/shard-{index}-of-{count}.json")
    };
    (1..=count).map(shard).collect()
}

fn join(course: &Course, shards: &[String], flags: &[&str]) -> CommandOutput {
    course.command(&["report"]).args(shards).args(flags).output().unwrap().into()
}

#[test]
fn shards_join_to_the_marks_and_the_feedback_of_one_run() {
    let course = class_course();
    class(&course, "whole", &[]).exits(0);
    let whole = outcome(&course, "whole");
    assert_eq!(whole.1.keys().filter(|name| name.starts_with("feedback/")).count(), 5);
    for count in [2, 6] {
        let shards = split(&course, count);
        assert!(!course.path("parts/grades.csv").exists());
        let out = format!("joined-{count}");
        join(&course, &shards[1..], &["--out", &out]).exits(2).says("is missing");
        assert!(!course.path(&out).exists());
        join(&course, &shards, &["--out", &out]).exits(0);
        assert_eq!(outcome(&course, &out), whole);
    }
}

#[test]
fn a_saved_class_gives_the_same_pages_again() {
    let course = class_course();
    class(&course, "first", &[]).exits(0);
    course.gavel(&["report", "first/report.json", "--out=again", "--csv=again/all.csv"]).exits(0);
    for name in outcome(&course, "first").1.keys().filter(|name| name.contains('.')) {
        let bytes = |folder: &str| std::fs::read(course.path(folder).join(name)).unwrap();
        assert!(bytes("again") == bytes("first"), "{name} differs");
    }
}

#[test]
fn a_file_that_is_nobodys_fails_the_join_but_no_shard() {
    let course = class_course();
    course.write("upload/stranger/sum.sh", RIGHT);
    let shards = split(&course, 6);
    join(&course, &shards, &[]).exits(1).says("--out DIR");
    join(&course, &shards, &["--out=joined"]).exits(1).says("stranger");
}

#[test]
fn refuses_shards_with_different_decisions() {
    let course = class_course();
    let shards = split(&course, 2);
    course.write("adjust.csv", "student,late_factor,reason\nstudent-02,0.9,late\n");
    class(&course, "parts", &["--shard=2/2"]).exits(0);
    join(&course, &shards, &["--out=joined"]).exits(2).says("different classes");
}

#[test]
fn compare_follows_a_student_whatever_the_file_is_called() {
    let course = class_course();
    class(&course, "old", &[]).exits(0);
    std::fs::remove_file(course.path("upload/student-02/sum.sh")).unwrap();
    course.write("upload/student-02/second try/sum.sh", RIGHT);
    class(&course, "new", &[]).exits(0);
    let ran = course.gavel(&["compare", "old/report.json", "new/report.json"]).exits(0);
    ran.says("student-02  WA 50/100 → AC 100/100").never_says("vanished");
}

#[test]
fn a_class_shard_of_format_1_still_gives_its_marks() {
    let course = Course::new();
    let ran = course.gavel(&["report", &fixture("class-shard.json"), "--out=marks", "--json=-"]);
    let (joined, shard) = (ran.exits(0).json(), read_fixture("class-shard.json"));
    for field in ["class", "results"] {
        assert_keeps(&joined[field], &shard[field], field);
    }
    let marks = course.read("marks/grades.csv");
    let row = marks.lines().find(|row| row.contains("student-02")).unwrap();
    assert!(row.contains(",50,") && row.contains(",25,"), "{marks}");
}

#[test]
#[ignore = "needs Slurm and check-jsonschema"]
fn on_slurm_a_class_gets_the_marks_of_a_local_run_and_keeps_its_results() {
    in_cluster(|| {
        let course = class_course();
        class(&course, "local", &[]).exits(0);
        class(&course, "cluster", &["--slurm=2", "--no-cache"]).exits(0).says("2/2 shards done");
        assert_eq!(outcome(&course, "cluster"), outcome(&course, "local"));
        validate(&course, "report", &["cluster/report.json"]).exits(0);
        let times = || {
            let results = saved(&course, "cluster/report.json")["results"].clone();
            crate::support::of_cases(&results[0], "wall_ms")
        };
        let first = times();
        class(&course, "cluster", &[]).exits(0);
        assert!(!first.is_empty() && times() == first);
    });
}
