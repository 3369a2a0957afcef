//! Downloads and gradebooks from Blackboard and Brightspace.

use crate::helpers::*;
use crate::shell::{HALF, RIGHT};

#[test]
fn a_blackboard_download_fills_in_its_sheet() {
    let course = with_assignment(
        "column = 'Week 1'",
        files![
            blackboard("s_1", "14-10-00", "main.rs") => "mod calc;\nfn main() { calc::run() }\n",
            blackboard("s_1", "14-10-00", "calc.rs") => "pub fn run() { println!(\"3\") }\n",
            "Week_1_s_1_attempt_2026-09-14-10-00-00.txt" => "Name: Student 01 (s_1)",
            blackboard("1", "14-10-00", "sum.sh") => RIGHT,
            "Week_1_s3_attempt_2026-09-14-10-00-00.txt" => "Submission Field:\necho 3",
        ],
    );
    let sheet = "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\t\
        Total [Total Pts: up to 30 Score] |70\tWeek 1 [Total Pts: 10 Score] |71\t\
        Week 10 [Total Pts: 20 Score] |72\r\n\
        01\tStudent\ts_1\t\t\t0\tNeeds Grading\t\r\n02\tStudent\t1\t\t\t0\tNeeds Grading\t7\r\n\
        03\tStudent\ts3\t\t\t0\tNeeds Grading\t\r\n04\tStudent\ts4\t\t\t0\t\t\r\n";
    let utf16 =
        Vec::from_iter(format!("\u{feff}{sheet}").encode_utf16().flat_map(u16::to_le_bytes));
    course.class_of(&utf16, &["-a", "week"]).exits(0).says("add `--out-of 10`");
    course.class_of(&utf16, &["-a", "week", "--out-of", "10"]).exits(0).never_says("are replaced");
    assert_eq!(course.totals(), "s_1=50 1=100 s3= s4=0");
    assert_eq!(
        course.read("out/upload.csv"),
        "\u{feff}Last Name\tFirst Name\tUsername\tStudent ID\tWeek 1 [Total Pts: 10 Score] |71\r\n\
         01\tStudent\ts_1\t\t5\r\n02\tStudent\t1\t\t10\r\n04\tStudent\ts4\t\t0\r\n"
    );
    course.class(&["-a", "week"]).exits(0);
    assert_eq!(course.totals(), "1=100 s3= s_1=50");
    course.class_of(&utf16, &[]).exits(0).says("name a column with --column");
}

#[test]
fn a_brightspace_download_fills_in_its_sheet() {
    let course = with_assignment(
        "late = { per_day = '10%' }",
        files![
            "31001-88001 - Student One - Sep 14, 2026 926 AM/sum.sh" => HALF,
            "31001-88001 - Student One - Sep 14, 2026 1130 PM/sum.sh" => RIGHT,
            "31002-88001 - s2 Student Two - Sep 15, 2026 1205 AM - sum.sh" => RIGHT,
            "31003-88001 - 004 - Student Same- 1 September 2026 100 PM/sum.sh" => HALF,
            "31005-88001 - Student Five - 1 wrz 2026 1300/sum.sh" => RIGHT,
            "index.html" => "<p></p>",
        ],
    );
    let sheet = "OrgDefinedId,Username,Last Name,First Name,Sections,\
        Week 1 Points Grade <Numeric MaxPoints:100 Weight:5>,Labs Subtotal Numerator,End-of-Line Indicator\n\
        #001,#s1,One,Student,A,,,#\n#002,#s2,Two,Student,A,,,#\n#003,#s3,Same,Student,A,,,#\n\
        #004,#s4,Same,Student,A,,,#\n#005,#s5,Five,Student,A,,,#\n";
    course.class_of(sheet, &["-a", "week"]).exits(0);
    assert_eq!(course.totals(), "001=100 002=90 003=0 004=50 005=");
    assert_eq!(
        course.read("out/upload.csv"),
        "OrgDefinedId,Username,Week 1 Points Grade <Numeric MaxPoints:100 Weight:5>,End-of-Line Indicator\r\n\
         #001,#s1,100,#\r\n#002,#s2,90,#\r\n#003,#s3,0,#\r\n#004,#s4,50,#\r\n"
    );
    assert_eq!(
        feedback_names(&course)[..2],
        [
            "31001-88001 - Student One - Sep 14, 2026 1130 PM - feedback.html",
            "31002-88001 - s2 Student Two - Sep 15, 2026 1205 AM - feedback.html"
        ]
    );
}

#[test]
fn a_brightspace_name_that_two_students_have_is_given_to_neither() {
    let course = with_assignment(
        "",
        files![
            "31001-88001 - Student Same - Sep 14, 2026 926 AM/sum.sh" => RIGHT,
            "31009-88001 - Other Student Two - Sep 14, 2026 926 AM/sum.sh" => RIGHT,
        ],
    );
    let roster = "id,name\n31001,Student Two\n2,Student Same\n3,Student Same\n";
    course.class_of(roster, &[]).exits(1);
    assert_eq!(course.totals(), "31001= 2= 3=");
}

#[test]
fn a_blackboard_name_that_ends_in_two_logins_is_given_to_neither() {
    let course = with_assignment("", files![blackboard("a_s1", "14-10-00", "sum.sh") => RIGHT]);
    course.class_of("username\na_s1\ns1\n", &[]).exits(1).says("`a_s1 or s1`");
    assert_eq!(course.totals(), "a_s1= s1=");
}
