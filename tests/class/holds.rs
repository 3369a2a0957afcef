//! A doubtful mark is left empty until the teacher decides it.

use serde_json::Value;

use crate::helpers::{Class, files};
use crate::shell::*;
use crate::support::{CommandOutput, SUM_SPEC};

/// The line of the terminal that has these words, as the teacher would copy it.
#[track_caller]
fn line_with(ran: &CommandOutput, words: &str) -> String {
    let found = ran.stdout.lines().find(|line| line.contains(words));
    found.unwrap_or_else(|| panic!("no {words:?} in\n{}", ran.stdout)).to_owned()
}

#[test]
fn each_kind_of_doubt_holds_the_mark_and_its_pasted_line_releases_it() {
    let course = course(files![
        "student-01/sum.sh" => RIGHT,
        "student-01/sum (1).sh" => HALF,
        "student-02/sum.pdf" => "%PDF",
        "student-03/sum.sh" => "",
        "student-04/a, b.sh" => RIGHT,
        "student 5/sum.sh" => HALF,
    ]);
    course.write("problems/add.toml", SUM_SPEC);
    course.write("roster.csv", canvas(&["", "70", "", "", "", ""]).replace(",100,", ",200,"));
    let ran = decided(&course, "").exits(1).says("1 of 6 students marked, 5 held");
    assert_eq!(course.totals(), "4021= 4022= 4023=0 4024= 4025= 4026=");
    assert_eq!([&course.row("4021")["add"], &course.row("4021")["sum"]], ["0", ""]);
    assert_eq!(canvas_marks(&course), ["", "70", "0", "", "", ""]);
    assert!(course.read("out/report.html").contains("<code>4022,sum,0,,,Marked by hand</code>"));
    let page = course.read("out/feedback/4025.html");
    assert!(page.contains("Your teacher will decide") && !page.contains("student 5"));

    let lines = ["4021,sum,,,student-01/sum.sh", "4022,sum,0", "4024,add,,,", "4025,,,,student 5"];
    let pasted = lines.map(|start| line_with(&ran, start)).join("\n");
    decided(&course, &pasted).exits(0).never_says("held");
    assert_eq!(course.totals(), "4021=100 4022=0 4023=0 4024=100 4025=50 4026=0");
}

#[test]
fn a_pasted_line_works_for_an_id_that_must_be_quoted_or_guarded() {
    let ids = ["01, student", "=student-02", "::student-03"];
    let course = course(ids.map(|id| (format!("{id}/sum.pdf"), Vec::new())).to_vec());
    course.write("roster.csv", format!("id\n\"{}\"\n", ids.join("\"\n\"")));
    let ran = decided(&course, "").exits(0);
    let lines: Vec<&str> = ran.stdout.lines().filter(|line| line.contains(",sum,0,")).collect();
    assert!(!lines.iter().any(|line| line.trim_start().starts_with(['=', ':'])));
    decided(&course, &lines.join("\n")).exits(0).says("3 students marked");
}

#[test]
fn the_other_members_of_a_canvas_group_get_no_zero() {
    let course = course(files!["teamred_4021_9001_sum.sh" => RIGHT]);
    course.write("roster.csv", canvas(&["", "", ""]));
    let ran = decided(&course, "").exits(0).says("a group's work");
    assert_eq!(canvas_marks(&course), ["100", "", ""]);
    let pasted = ["4022,,,,teamred", "4023,,0,"].map(|start| line_with(&ran, start));
    decided(&course, &pasted.join("\n")).exits(0);
    assert_eq!(canvas_marks(&course), ["100", "100", "0"]);
}

#[test]
fn only_those_who_could_own_a_file_are_held_for_it() {
    let namesakes = course(files!["student 01/sum.sh" => RIGHT, "README.md" => ""]);
    namesakes.class_of("id,name\na,student 01\nb,student 01\nc,student 02\n", &[]).exits(1);
    assert_eq!(namesakes.totals(), "a= b= c=0");

    let outsider = course(files!["09student_4029_9001_sum.sh" => RIGHT]);
    outsider.class_of(canvas(&[""]), &[]).exits(1);
    assert_eq!(outsider.totals(), "4021=0");
    outsider.class_of(canvas(&["", ""]).replace("02, ", "09, "), &[]).exits(1);
    assert_eq!(outsider.totals(), "4021=0 4022=");
}

#[test]
fn a_doubt_in_a_saved_result_holds_the_mark_and_the_student_is_told() {
    let course = course(files!["student-01/sum.sh" => HALF]);
    course.class(&[]).exits(0);
    assert!(course.read("out/feedback/student-01.html").contains("50 <small>of 100"));
    let mut report: Value = serde_json::from_str(&course.read("out/report.json")).unwrap();
    report["results"][0]["doubt"] = "a file was left out".into();
    course.write("run.json", report.to_string());
    let ran = course.gavel(&["report", "run.json", "--out", "out", "--gradescope", "results.json"]);
    ran.exits(0).says("student-01, sum: a file was left out").says("student-01,sum,50,,,");
    assert_eq!(course.totals(), "student-01=");
    assert!(!course.read("out/feedback/student-01.html").contains("<small>of 100"));
    let results = course.read("results.json");
    assert!(
        results.contains("a file was left out") && results.contains("not your mark"),
        "{results}"
    );
}
