//! What goes back to the course site, and what the teacher is told before it does.

use crate::helpers::{Class, files};
use crate::shell::*;
use crate::support::SUM_SPEC;

#[test]
fn a_late_file_changes_only_its_own_mark_and_the_upload_holds_nothing_else() {
    let course = course(files![
        "03student_LATE_4023_9003_sum.sh" => RIGHT,
        "04student_4024_9004_sum.sh" => HALF,
    ]);
    let ran = course.class_of(canvas(&["90", "EX", "40", "50.00", ""]), &[]).exits(0);
    ran.says("replaced: 1\n  · 03, Student (4023): 40 → 100")
        .says("stays: 1\n  · 01, Student (4021): 90")
        .says("mean 75.0 of 100 among the 2 who sent work")
        .says("out/upload.csv");
    assert_eq!(canvas_marks(&course), ["90", "EX", "100", "50", "0"]);
    let upload = "\u{feff}Student,ID,SIS Login ID,Section,Week 1 (501)
    Points Possible,,,,100
\"03, Student\",4023,student-03,A,100
\"04, Student\",4024,student-04,A,50
\"05, Student\",4025,student-05,A,0
";
    assert_eq!(course.read("out/upload.csv"), upload.replace('\n', "\r\n"));

    decided(&course, "4021,,0,,,Copied").exits(0).says("(4021): 90 → 0");
    course.class(&[]).exits(0);
    assert!(!course.path("out/upload.csv").exists());
    assert!(course.path("out/history/2/upload.csv").exists());
}

#[test]
fn moodle_gets_the_columns_that_it_needs_and_drafts_and_high_marks_are_reported() {
    let course = course(files![
        "Student 01_711_assignsubmission_file/sum.sh" => RIGHT,
        "Student 02_712_assignsubmission_file/sum.sh" => RIGHT,
    ]);
    let worksheet = "\
Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 711,Student 01,Draft (not submitted),,100.00,Yes,-,Well done
Participant 712,Student 02,Submitted for grading,,100.00,Yes,-,
";
    course.write("roster.csv", worksheet);
    let ran = decided(&course, "712,,105,,,Bonus").exits(0);
    ran.says("never submitted:\n  · Student 01 (711)\n").says("Student 02 (712): 105 of 100");
    course.notes("711", "a draft");
    let upload = course.read("out/upload.csv");
    assert!(upload.starts_with(
        "\u{feff}Identifier,Full name,Grade,Last modified (grade),Feedback comments\r\n"
    ));
    course.class_of(format!("{worksheet}Total\n"), &[]).says("there is no sheet to upload");
}

#[test]
fn a_case_that_the_reference_or_nearly_everyone_fails_is_flagged() {
    let course = course((1..=3).map(|n| (format!("student-0{n}/sum.sh"), RIGHT.into())).collect());
    course.class(&[]).exits(0).never_says("warning");
    let wrong = SUM_SPEC.replace("42", "43");
    course.write("problems/sum.toml", &wrong);
    course.class(&[]).exits(0).says("sum, case hidden: 3 of the 3").never_says("case sample");

    course.write("problems/sum.toml", format!("reference = 'right.sh'\n{wrong}"));
    course.write("problems/right.sh", RIGHT);
    for shard in ["1/2", "2/2"] {
        course.class(&["--shard", shard]).exits(0);
    }
    let ran =
        course.gavel(&["report", "out/shard-2-of-2.json", "out/shard-1-of-2.json", "--out=out"]);
    ran.exits(0).says("sum, case hidden: the reference gets WA");
    assert!(course.read("out/report.html").contains("the reference gets WA"));
}

#[test]
fn a_regrade_that_passes_the_mark_of_an_appeal_is_reported() {
    let course = course(files!["student-01/sum.sh" => RIGHT, "student-02/sum.sh" => HALF]);
    course.write("roster.csv", "id\nstudent-01\nstudent-02\n");
    let rows = "student-01,sum,80,,,Appeal\nstudent-02,sum,0,,,Copied";
    course.write("problems/sum.toml", SUM_SPEC.replace("42", "43"));
    decided(&course, rows).exits(0).never_says("warning");
    course.write("problems/sum.toml", SUM_SPEC);
    let ran = decided(&course, rows).exits(0);
    ran.says("student-01: sum earns 100, but is set to 80").never_says("student-02");
}

#[test]
fn a_sheet_of_decisions_may_have_other_columns_but_no_mistyped_one_and_no_open_quote() {
    let course = course(files!["student-01/sum.sh" => HALF]);
    let run = |sheet: &str| course.write("adjust.csv", sheet).class(&["--adjust", "adjust.csv"]);
    run("student,problem,mark,reason,Checked on\nstudent-01,sum,7.25E+01,Appeal,Monday\n")
        .exits(0)
        .says("nothing under `Checked on` is read");
    assert_eq!(course.totals(), "student-01=72.5");
    for (sheet, words) in [
        ("student,mark,late_factr,reason\n", "`late_factr` is not a known heading"),
        ("student,mark,reason,Checked on\nstudent-01,7,5,Appeal\n", "more cells"),
        (
            "student,mark,reason\nstudent-01,5,\"Agreed\nstudent-02,0,Copied\n",
            "line 2: a quotation",
        ),
        (
            "student,mark,reason\nstudent-01,5,\"Agreed\nstudent-02,0,Copied\"\n",
            "line 2: a quotation",
        ),
        ("student;mark;reason\nstudent-01,5,Appeal\n", "commas between its cells"),
    ] {
        run(sheet).exits(2).says("adjust.csv").says(words);
    }
}
