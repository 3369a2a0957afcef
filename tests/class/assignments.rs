//! Deadlines, late rules, extensions and sections.

use crate::helpers::*;
use crate::shell::RIGHT;

const WEEK: [&str; 2] = ["-a", "week"];
const PER_DAY: &str = r#"late = { per_day = "10%", grace = "15m", max_days = 3 }"#;
const CANVAS: &str = "Student,ID,SIS Login ID,Section,Week 1 (5),Week 2 (6)\n\
    Points Possible,,,,100,100\n\
    \"01, Student\",101,s01,Lab 1,,\n\"02, Student\",102,s02,Lab 10 and Lab 2,,\n\"03, Student\",103,s03,Lab 2,,\n";

#[test]
fn each_started_day_costs_its_share_and_an_extension_moves_the_deadline() {
    let times = ["14-23-59", "15-00-14", "15-00-15", "16-00-00", "17-23-59", "18-00-00"];
    let sent =
        times.iter().zip(1..).map(|(time, at)| blackboard(&format!("s{at}"), time, "sum.sh"));
    let course = with_assignment(PER_DAY, sent.map(|name| (name, RIGHT.into())).collect());
    course.class(&WEEK).exits(0).says("s6: sum: the attempt of 18 Sep 2026, 00:00 +02:00");
    assert_eq!(course.totals(), "s1=100 s2=100 s3=90 s4=80 s5=70 s6=0");
    assert_eq!([&*course.row("s1")["late"], &course.row("s4")["late"]], ["", "1 day 1 minute"]);
    course.notes("s4", "which costs 20%");

    course.write(
        "adjust.csv",
        "student,problem,mark,late_factor,bonus,due,reason\n\
         s3,,,95%,,,Agreed\ns4,sum,,,5,,\ns4,,,,-1.5,,\ns5,sum,60,,,,By hand\n\
         s6,,,,,2026-09-17 12:00,Ill\ns2,,,,,2026-09-14T22:30:00Z,\n",
    );
    course.class(&["-a", "week", "--adjust", "adjust.csv"]).exits(0).says("6 kept from before");
    assert_eq!(course.totals(), "s1=100 s2=100 s3=95 s4=83.5 s5=60 s6=90");
    assert_eq!(course.row("s2")["late"], "");
    let grades = course.read("out/grades.csv");
    course.gavel(&["report", "out/report.json", "--out", "again"]).exits(0);
    assert_eq!(course.read("again/grades.csv"), grades);
    course.class(&["-p", "sum"]).exits(0).says("is -a missing?");
}

#[test]
fn work_that_is_late_by_an_unknown_time_is_held_unless_the_cost_is_flat() {
    let files = || {
        files![
            "student01_101_7_sum.sh" => RIGHT,
            "student02_LATE_102_8_sum.sh" => RIGHT,
            "student03_LATE_103_9_sum.sh" => "echo 0",
        ]
    };
    let course = with_assignment(&format!("column = 'Week 2'\n{PER_DAY}"), files());
    course.class_of(CANVAS, &WEEK).exits(0).says("102,,,100%,,Lateness decided by hand");
    assert_eq!(course.totals(), "101=100 102= 103=0");
    let uploaded = course.sheet("upload.csv");
    assert_eq!(Vec::from_iter(uploaded.iter().map(|row| &row["Week 2 (6)"])), ["100", "100", "0"]);
    course.write("adjust.csv", "student,late_factor,reason\n102,0.8,Two days\n");
    course.class_of(CANVAS, &["-a", "week", "--adjust", "adjust.csv"]).exits(0);
    assert_eq!(course.totals(), "101=100 102=80 103=0");

    let course = with_assignment("late = { flat = '25%' }", files());
    course.class(&WEEK).exits(0);
    assert_eq!(course.totals(), "101=100 102=75 103=0");
}

#[test]
fn a_moodle_worksheet_gives_the_times_and_the_extensions() {
    let folder = |at| (format!("Student 0{at}_{at}_assignsubmission_file/sum.sh"), RIGHT.into());
    let course =
        with_assignment(&format!("column = 'Week 1'\n{PER_DAY}"), (1..=5).map(folder).collect());
    let rows = [
        ("Submitted for grading", "Monday, 14 September 2026, 11:59 PM"),
        ("Submitted for grading - 1 day 2 hours late", "Wednesday, 16 September 2026, 2:00 AM"),
        ("Submitted for grading - 2 hours 5 mins late", "9/15/26 2:04"),
        (
            "Submitted for grading - Extension granted until: Friday, 18 September 2026, 9:00 AM",
            "Thursday, 17 September 2026, 8:00 PM",
        ),
        ("Submitted for grading", "Tuesday, 15 September 2026, 8:00 AM"),
    ];
    let mut sheet = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),\
        Last modified (grade)\n"
        .to_owned();
    for (at, (status, time)) in (1..).zip(rows) {
        sheet += &format!("Participant {at},Student 0{at},\"{status}\",,100.00,\"{time}\",-\n");
    }
    let run = course.class_of(sheet, &WEEK);
    run.exits(0)
        .says("Student 05 (5): Moodle says that the work is on time")
        .never_says("(2): Moodle");
    assert_eq!(course.totals(), "1=100 2=80 3=90 4=100 5=90");
    course.class(&WEEK).exits(0).says("give Moodle's grading worksheet as --roster");

    let translated = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert\n\
        Teilnehmer/in1,Student 01,Abgegeben,,\"100,00\",Ja,\"Dienstag, 15. September 2026, 08:00\",-\n\
        Teilnehmer/in2,Student 02,Abgegeben,,\"100,00\",Ja,15/9/26 8:00,-\n";
    course.class_of(translated, &WEEK);
    assert_eq!(course.totals(), "1=90 2=");
}

#[test]
fn a_section_leaves_out_the_other_students_and_their_rows() {
    let sent = (1..=3).map(|at| (format!("student0{at}_10{at}_{at}_sum.sh"), RIGHT.into()));
    let course = with_assignment("column = 'Week 1'", sent.collect());
    course.class_of(CANVAS, &["-a", "week", "--section", "lab 2"]).exits(0);
    assert_eq!(course.totals(), "102=100 103=100");
    assert_eq!(
        Vec::from_iter(course.sheet("upload.csv").iter().map(|row| row["ID"].clone())),
        ["", "102", "103"]
    );
    course.class_of(CANVAS, &["-a", "week", "--section", "Lab 1"]).exits(0);
    assert_eq!(course.totals(), "101=100");
    course.class_of(CANVAS, &["--section", "Lab 3"]).exits(2).says("no student is in the section");
}

#[test]
fn a_mistake_in_an_assignment_names_its_place_and_the_remedy() {
    for (keys, words) in [
        ("closes = 2026-09-18T00:00:00", "write it like 2026-09-14T23:59:00+02:00"),
        ("closes = 2026-09-01T00:00:00Z", "`closes` is before `due`"),
        ("late = { per_day = 0.1 }", "write it like \"10%\""),
        ("late = { per_day = '10%', flat = '5%' }", "keep `per_day` or `flat`"),
        ("late = { per_day = '10%', grace = 15 }", "with its unit"),
        ("reveal = 'name'", "did you mean `names`"),
        ("reveal = { open = 'nothing', close = 'all' }", "did you mean `closed`"),
        ("attempts = 0", "delete this line"),
        ("[assignment.next]\nproblems = 'summ'", "did you mean `sum`"),
        ("[assignment.next]\nlate = { flat = '5%' }", "needs a deadline"),
    ] {
        let course = with_assignment(keys, files!["s1/sum.sh" => RIGHT]);
        course.class(&WEEK).exits(2).says("gavel.toml:").says(words);
    }
    let course = with_assignment("closes = '2026-09-18 00:00+02:00'", files!["s1/sum.sh" => RIGHT]);
    course.class(&["-a", "weak"]).exits(2).says("did you mean `week`");
    course.class(&["-a", "week", "-p", "max-value"]).exits(2).says("is not a problem of `week`");
    for (due, words) in [("9/10/2026", "write the year first"), ("2025-09-20", "is before the")] {
        course.write("adjust.csv", format!("student,due\ns1,{due}\n"));
        course.class(&["-a", "week", "--adjust", "adjust.csv"]).exits(2).says("line 2").says(words);
    }
    course.class(&["--adjust", "adjust.csv"]).exits(2).says("name it with -a");
}

#[test]
fn a_handout_has_no_assignments() {
    let course = with_assignment("[assignment.exam]\nproblems = 'max-value'", files![]);
    course.gavel(&["export", "handout", "../handout", "-p", "sum"]).exits(0);
    assert!(!course.read("../handout/gavel.toml").contains("exam"));
    course.gavel(&["-C", "../handout", "show", "sum"]).exits(0);
}
