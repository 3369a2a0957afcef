//! Work goes to the student whom its layout names, and to no other.

use crate::helpers::{Class, files};
use crate::shell::*;

#[test]
fn a_canvas_quiz_names_the_student_before_the_question() {
    let course = course(files![
        "01_student4021_question_777_9001_sum.sh" => RIGHT,
        "student_024022_question_777_9002_sum.sh" => HALF,
    ]);
    course.class_of(canvas(&["", "", ""]), &[]).exits(0);
    assert_eq!(course.totals(), "4021=100 4022=50 4023=0");
    course.class(&[]).exits(0);
    assert_eq!(course.totals(), "4021=100 24022=50");
}

#[test]
fn a_time_of_day_or_the_id_of_a_file_is_not_a_student() {
    let course = course(files![
        "11111-22222 - Student 01 - Sep 1, 2026 1015 AM/sum.sh" => RIGHT,
        "Lab_1015_2_stranger_attempt_2026-09-01-10-15-00_sum.sh" => RIGHT,
        "stranger_9999_1015_1_sum.sh" => RIGHT,
    ]);
    course.class_of("id,name\n1014,Student 01\n1015,Student 02\n", &[]).exits(1);
    assert_eq!(course.totals(), "1014=100 1015=");
    assert_eq!(course.sheet("unmatched.csv").len(), 2);
}

#[test]
fn a_short_login_is_found_after_the_prefix_that_all_share() {
    let course = course(files!["hw1-abc/sum.sh" => RIGHT, "hw1-abcd/sum.sh" => HALF]);
    course.class_of("id,github_username\nstudent-01,abc\nstudent-02,abcd\n", &[]).exits(0);
    assert_eq!(course.totals(), "student-01=100 student-02=50");
}

#[test]
fn the_only_folder_of_an_upload_is_a_student_unless_it_is_named_for_the_work() {
    for path in ["student-01/lab1.sh", "week 1/student-01/lab1/a.sh", "week 1/student-01.sh"] {
        let course = course(files![path => RIGHT]);
        course.class(&[]).exits(0);
        assert_eq!(course.totals(), "student-01=100", "{path}");
    }
}

#[test]
fn a_file_that_is_given_to_a_partner_is_still_its_senders() {
    let course = course(files!["student-01.sh" => RIGHT]);
    course.write("roster.csv", "id\nstudent-01\nstudent-02\n");
    decided(&course, "student-02,sum,,,student-01.sh,Pair").exits(0);
    assert_eq!(course.totals(), "student-01=100 student-02=100");
    course.class(&["--adjust", "adjust.csv"]).exits(0);
    assert_eq!(course.totals(), "student-01=100 student-02=100");
}

#[test]
fn a_name_that_also_fits_another_student_is_given_to_neither() {
    for (folder, first, second) in [
        ("Red Green", "red,Red Blue", "login2,Red Pink Green"),
        ("Pink Blue", "blue,Red Blue", "login2,Green Blue"),
        ("login1_login2", "login1,", "login2,"),
        ("2023001 Student 01 and Student 02", "2023001,Student 01", "2023002,Student 02"),
        ("2023001学生乙作业", "2023001,学生甲", "2023002,学生乙"),
    ] {
        let course = course(files![format!("{folder}/sum.sh") => RIGHT]);
        course.class_of(format!("id,name\n{first}\n{second}\n"), &[]).exits(1);
        assert!(course.sheet("grades.csv").iter().all(|row| row["total"].is_empty()), "{folder}");
    }
}

#[test]
fn a_problem_with_no_program_is_held_beside_a_source_under_another_extension() {
    let course = course(files!["student-01/sum.sh" => RIGHT, "student-01/q2.sh.txt" => RIGHT]);
    course.write("problems/other.toml", course.read("problems/sum.toml"));
    course.gavel(&["class", "upload", "--out", "out"]).exits(0).says("q2.sh.txt could be the work");
    assert_eq!(course.totals(), "student-01=");
}

#[test]
fn a_mark_for_one_problem_does_not_lower_the_cell_of_a_student_with_no_files() {
    let course = course(files!["student02_4022_9002_sum.sh" => RIGHT]);
    course.write("problems/other.toml", course.read("problems/sum.toml"));
    course.write("roster.csv", canvas(&["190", "", "0"]));
    course.write("adjust.csv", "student,problem,mark,reason\n4021,sum,90,Typo\n4023,sum,90,Typo\n");
    let sheets = ["--roster", "roster.csv", "--adjust", "adjust.csv"];
    course.gavel(&[&["class", "upload", "--out", "out"], &sheets[..]].concat()).exits(0);
    let uploaded = course.read("out/upload.csv");
    assert!(!uploaded.contains("4021") && uploaded.contains("4023"), "{uploaded}");
}
