//! A roster gives the same marks however it was saved.

use crate::helpers::*;
use crate::support::{Course, SUM, SUM_SPEC};

const CLEAN: &str = "id,name\n007,学生-01\n012,élève-02\n013,student-03\n";

fn class() -> Course {
    with_folder(files!["007/sum.rs" => SUM, "012/sum.rs" => THREE])
}

#[test]
fn the_usual_ways_of_saving_one_give_the_same_marks() {
    let course = class();
    course.class_of(CLEAN, &[]).exits(0);
    assert_eq!(course.totals(), "007=100 012=50 013=0");
    course.notes("013", "nothing was sent");
    let clean = course.read("out/grades.csv");
    assert!(
        clean.starts_with("\u{feff}student,name,sum,total,late,notes\r\n007,学生-01,100,100,,\r\n")
    );

    let headed = |headings: &str| CLEAN.replace("id,name", headings);
    let texts = [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n,,,\n\n"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("Programming 1, autumn\n\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        headed("ID,NAME"),
        headed("Student ID,Full Name"),
        headed("学号,姓名"),
        headed("Matrikelnummer,Name"),
        headed("Opiskelijanumero,Nimi"),
        "\"name\",\"id\"\n\"学生-01\",\"007\"\n\"élève-02\",\"012\"\n\"student-03\",\"013\"\n"
            .to_owned(),
    ];
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for roster in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        course.class_of(&roster, &[]).exits(0);
        assert_eq!(course.read("out/grades.csv"), clean, "{}", roster.escape_ascii());
    }
}

#[test]
fn ids_still_match_after_a_spreadsheet_has_stripped_their_zeros() {
    let course = class();
    course.class_of("id\n7\n12\n", &[]).exits(0);
    assert_eq!(course.totals(), "7=100 12=50");
}

#[test]
fn another_encoding_is_refused_until_it_is_named() {
    let course = class();
    for (encoding, name) in
        [(encoding_rs::GB18030, "学生-01"), (encoding_rs::WINDOWS_1252, "élève-01")]
    {
        let roster = encoding.encode(&format!("id,name\n007,{name}\n012,b\n")).0.into_owned();
        course.class_of(&roster, &[]).exits(2).says("roster.csv, line 2").says("--encoding");
        course.class_of(&roster, &["--encoding", encoding.name()]).exits(0);
        assert_eq!(course.row("007")["name"], name);
    }
}

#[test]
fn a_roster_that_cannot_be_used_is_refused_with_the_place_and_the_remedy() {
    let course = class();
    course.class_of(zip(files!["xl/workbook.xml" => ""]), &[]).exits(2).says("save it as CSV");
    for (roster, words) in [
        ("", "is empty"),
        ("id,name\n", "lists 0 students"),
        ("id,name\n1,a\n\n1,b\n", "line 4: `1` is also on line 2"),
        ("id,name\n1,a\n,b\n", "line 3: this row has no id"),
        ("007,a\n012,b\n", "put the heading `id`"),
        ("id,name\n007,\"a\n012,b\n", "line 2: a quotation mark"),
    ] {
        course.class_of(roster, &[]).exits(2).says(words);
    }
    assert!(!course.path("out/grades.csv").exists());
}

#[test]
fn a_spec_saved_on_windows_gives_the_same_marks() {
    let course = class();
    course.write("problems/sum.toml", format!("\u{feff}{}", SUM_SPEC.replace('\n', "\r\n")));
    course.class_of(CLEAN, &[]).exits(0);
    assert_eq!(course.totals(), "007=100 012=50 013=0");
}

#[test]
fn names_stay_text_in_the_sheets_the_terminal_and_the_pages_names() {
    let course = with_folder(files!["=1+1/sum.rs" => SUM, "::error::x/@SUM(A1).pdf" => ""]);
    let roster = "id,name\n=1+1,=SUM(A1)\n::error::x,\x1b[2J\n../up,a\n";
    let ran = course.class_of(roster, &[]).exits(0).never_says("\x1b");
    assert!(!ran.stdout.lines().any(|line| line.trim_start().starts_with("::")));
    assert_eq!(course.row("'=1+1")["name"], "'=SUM(A1)");
    assert_eq!(course.path("out/feedback").read_dir().unwrap().count(), 3);
    assert!(!course.path("out/up.html").exists());
}
