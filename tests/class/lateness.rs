//! A download and a sheet that were not taken together, and deadlines that differ between students.

use crate::helpers::*;
use crate::shell::{HALF, RIGHT};

const WEEK: [&str; 2] = ["-a", "week"];
const LATE: &str = "late = { per_day = '10%', max_days = 3 }";

fn moodle(student: u32) -> String {
    format!("Student 0{student}_{student}_assignsubmission_file/sum.sh")
}

/// Each row is a status, the student's own deadline and the time of submission.
fn worksheet(rows: &[[&str; 3]]) -> String {
    let headings =
        "Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission)\n";
    let row = |(at, [status, due, time]): (u32, &[&str; 3])| {
        format!("Participant {at},Student 0{at},\"{status}\",{due},,100,{time}\n")
    };
    headings.to_owned() + &String::from_iter((1..).zip(rows).map(row))
}

#[test]
fn a_mark_is_held_where_the_sheet_and_the_download_disagree_or_an_extension_still_runs() {
    let course = with_assignment(LATE, files![moodle(2) => RIGHT, moodle(3) => RIGHT]);
    let sheet = worksheet(&[
        ["Submitted for grading", "-", "14 September 2026 10:00"],
        ["No submission - Assignment is overdue by: 9 hours", "-", "-"],
        ["Submitted for grading", "20 September 2026 23:59", "19 September 2026 10:00"],
        ["No submission", "20 January 2999 23:59", "-"],
        ["No submission", "-", "-"],
    ]);
    course.class_of(sheet, &WEEK).exits(0).says("download it again").says("extension runs until");
    assert_eq!(course.totals(), "1= 2= 3=100 4= 5=0");
    assert_eq!(feedback_names(&course).len(), 2);

    let course = with_assignment("", files![blackboard("s1", "14-10-00", "sum.sh") => RIGHT]);
    let sheet =
        "Username,Week 1 [Total Pts: 100 Score] |7\ns1,Needs Grading\ns2,Needs Grading\ns3,\n";
    course.class_of(sheet, &WEEK).exits(0);
    assert_eq!(course.totals(), "s1=100 s2= s3=0");
}

#[test]
fn two_downloads_with_one_worksheet_and_an_old_download_get_a_warning() {
    let course = with_assignment(
        &format!("{LATE}\nopens = 2026-09-10T00:00:00Z"),
        files![moodle(1) => RIGHT],
    );
    course.write("older.zip", zip(files![moodle(1) => HALF]));
    let sheet = worksheet(&[["Submitted for grading", "-", "7 September 2026 10:00"]]);
    let run = course.class_of(sheet, &["-a", "week", "older.zip"]);
    run.exits(0).says("the last one named counts").says("before the assignment opened");
}

#[test]
fn an_extension_in_another_section_keeps_hidden_cases_hidden() {
    let course = with_assignment("reveal = { closed = 'all' }", files!["s1/sum.sh" => HALF]);
    course.write("gavel.toml", course.read("gavel.toml").replace("2026-", "2020-"));
    for (due, is_shown) in [("2999-01-01", false), ("2021-01-01", true)] {
        course.write("adjust.csv", format!("student,due\ns2,{due}\n"));
        let flags = ["-a", "week", "--section", "A", "--adjust", "adjust.csv"];
        course.class_of("id,section\ns1,A\ns2,B\n", &flags).exits(0);
        assert_eq!(course.read("out/feedback/s1.html").contains("40 2"), is_shown);
    }
}

#[test]
fn a_late_factor_is_for_its_own_student_and_its_own_problem() {
    let sent = files![blackboard("s1", "14-10-00", "sum.sh") => HALF, blackboard("s2", "25-10-00", "sum.sh") => RIGHT];
    let course = with_assignment(LATE, sent);
    course.write("teams.csv", "team,student\na,s1\na,s2\n");
    for (student, totals) in [("s1", "s1=100 s2=50"), ("s2", "s1=50 s2=100")] {
        course.write("adjust.csv", format!("student,late_factor,reason\n{student},1,Ill\n"));
        course.class(&["-a", "week", "--teams", "teams.csv", "--adjust", "adjust.csv"]).exits(0);
        assert_eq!(course.totals(), totals);
    }

    let course = with_assignment(LATE, files!["student01_101_1_sum.sh" => RIGHT]);
    course.write(
        "gavel.toml",
        course.read("gavel.toml").replace("[\"sum\"]", "['sum', 'max-value']"),
    );
    course.write("more.zip", zip(files!["student01_LATE_101_2_max-value.sh" => "echo 2"]));
    course.class(&["-a", "week", "more.zip"]).exits(0).says("101,max-value,,100%,,");
}
