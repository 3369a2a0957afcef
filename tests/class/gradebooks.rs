//! The teacher's own sheet comes back with one column filled in.

use crate::helpers::*;
use crate::support::{Course, SUM};

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (71),Week 10 (80),Week 2 (72),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,10.00,10.00,15.00,(read only)
\"01, 学生\",101,0071,a,A,9.50,,<1>,95.00
\"02, student\",102,0072,b,A,EX,,<2>,
\"03, student\",103,0073,c,A,,,<3>,
\"04, student\",104,0074,d,A,,,EX,
";

fn canvas() -> Course {
    with_zip(files!["01学生_101_9001_sum.rs" => SUM, "02student_102_9002_sum.rs" => THREE])
}

/// The sheet with these in place of `<1>`, `<2>` and `<3>`.
fn filled(sheet: &str, marks: [&str; 3]) -> String {
    sheet.replace("<1>", marks[0]).replace("<2>", marks[1]).replace("<3>", marks[2])
}

#[track_caller]
fn comes_back(course: &Course, sheet: &str, arguments: &[&str], marks: [&str; 3]) {
    course.class_of(filled(sheet, [""; 3]), arguments).exits(0);
    let expected = format!("\u{feff}{}", filled(sheet, marks).replace('\n', "\r\n"));
    assert_eq!(course.read("out/gradebook.csv"), expected);
}

#[test]
fn canvas_gets_the_chosen_column_scaled_and_every_other_cell_as_it_was() {
    let course = canvas();
    for column in ["Week 2 (72)", "week 2", "72"] {
        comes_back(&course, CANVAS, &["--column", column, "--out-of", "15"], ["15", "7.5", "0"]);
    }
    assert_eq!(course.row("102")["scaled"], "7.5");
    course.class_of(CANVAS, &["--column", "Week 1"]).exits(0).says("add `--out-of 10`");
    assert_eq!(course.sheet("gradebook.csv")[2]["Week 1 (71)"], "100");
}

#[test]
fn semicolons_and_decimal_commas_are_kept() {
    let sheet = CANVAS.replace(',', ";").replace('.', ",");
    comes_back(&canvas(), &sheet, &["--column", "72", "--out-of", "15"], ["15", "7,5", "0"]);
}

#[test]
fn a_sheet_with_last_names_first_starts_as_canvas_needs_it_to() {
    let course = canvas();
    course
        .class_of(
            "LastName,FirstName,ID,SIS Login ID,Section,A (1)\nx,y,101,a,A,\nx,z,102,b,A,\n",
            &[],
        )
        .exits(0);
    assert!(course.read("out/gradebook.csv").starts_with("LastName,"));
    assert_eq!(course.sheet("gradebook.csv")[1]["A (1)"], "50");
}

#[test]
fn a_column_that_is_ambiguous_unknown_or_no_assignment_is_refused() {
    let course = canvas();
    course.class_of(CANVAS, &[]).exits(2).says("several columns").says("Week 10 (80)");
    course.class_of(CANVAS, &["--column", "Week"]).exits(2).says("several columns");
    course.class_of(CANVAS, &["--column", "Week 3"]).exits(2).says("no column is called");
    course.class_of(CANVAS, &["--column", "ID"]).exits(2).says("who each student is");
    assert!(!course.path("out").exists());
}

fn moodle() -> Course {
    with_zip(files![
        "student 01_7_assignsubmission_file_/sum.rs" => SUM,
        "学生 02_8_assignsubmission_file_/sum.rs" => THREE,
    ])
}

#[test]
fn moodles_worksheet_is_filled_in_whatever_its_language() {
    let german = "\
ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,Zuletzt geändert (Bewertung)
Teilnehmer/in7,student 01,Abgegeben,<1>,\"5,00\",Ja,-
Teilnehmer/in8,学生 02,Abgegeben,<2>,\"5,00\",Ja,-
Teilnehmer/in9,student 03,Keine Abgabe,<3>,\"5,00\",Ja,-
";
    comes_back(&moodle(), german, &["--out-of", "5"], ["5", "\"2,5\"", "0"]);
    let chinese = "\
标识,全名,电子邮件地址,状态,成绩,最高成绩,成绩可以更改,最后修改（成绩）
参与者7,student 01,a@example.org,已提交,<1>,100.00,是,-
参与者8,学生 02,b@example.org,已提交,<2>,100.00,是,-
参与者9,student 03,c@example.org,未提交,<3>,100.00,是,-
";
    comes_back(&moodle(), chinese, &[], ["100", "50", "0"]);
}

#[test]
fn moodles_export_of_all_grades_is_matched_by_name() {
    let sheet = "\
First name,Last name,ID number,Email address,Assignment: Week 1 (Real),Quiz: Intro (Real),Course total (Real)
student,01,8,a@example.org,<1>,-,-
学生,02,,b@example.org,<2>,7.00,7.00
student,03,7,c@example.org,<3>,-,-
";
    comes_back(&moodle(), sheet, &["--column", "Week 1"], ["100", "50", "0"]);
}

#[test]
fn each_member_of_a_moodle_group_gets_its_mark() {
    let course = with_zip(files![
        "Team A_9_assignsubmission_file/sum.rs" => SUM,
        "Default group_assignsubmission_file/sum.rs" => THREE,
    ]);
    let sheet = "\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade)
Participant 7,student 01,Submitted,Team A,<1>,100.00,Yes,-
Participant 8,student 02,Submitted,Team A,<2>,100.00,Yes,-
Participant 9,student 03,Submitted,Default group,<3>,100.00,Yes,-
";
    comes_back(&course, sheet, &[], ["100", "100", "50"]);
}

#[test]
fn a_judge_error_leaves_the_cells_as_they_were_and_the_exit_code_is_3() {
    let course = canvas();
    let spec = course.read("problems/sum.toml") + "[checker]\nprogram = \"check.rs\"\n";
    course.write("problems/sum.toml", &spec).write("problems/check.rs", "fn main() {}");
    course
        .class_of(CANVAS, &["--column", "71"])
        .exits(3)
        .says("2 of 4 students left without a total");
    assert_eq!(course.totals(), "101= 102= 103=0 104=0");
    assert_eq!(course.row("101")["sum"], "");
    assert_eq!(course.sheet("gradebook.csv")[2]["Week 1 (71)"], "9.50");
    assert!(course.read("out/feedback/101.html").contains("no mark yet"));
    assert_eq!(course.path("out/kept").read_dir().unwrap().count(), 0);
}
