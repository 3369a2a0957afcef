//! From a submission to its verdict, as a student sees it.

use std::io::{Cursor, Write};

use serde_json::json;

use crate::helpers::*;
use crate::support::SUM_SPEC;

#[test]
fn a_file_several_files_and_a_zip_are_graded_as_class_grades_them() {
    let course = course();
    course.write("problems/other.toml", SUM_SPEC);
    let server = Server::start(&course, &[]);
    let [first, second, third] = ["s1", "s2", "s3"].map(|id| server.signed_in(id));
    let named_for_another = first.submit("sum", "C:\\work\\other.sh", HALF);
    let sources: [(&str, &[u8]); 2] = [
        ("main.rs", b"mod calc;\nfn main() { calc::run() }"),
        ("calc.rs", b"pub fn run() { println!(\"42\") }"),
    ];
    let several =
        second.upload("/api/submissions", &[("problem", "SUM")], &sources).unwrap().is(202).json();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("work/a.sh", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(RIGHT.as_bytes()).unwrap();
    let zipped = third.submit("sum", "work.zip", zip.finish().unwrap().into_inner());
    let document = third.submit("sum", "essay.pdf", "%PDF");

    let result = first.result(named_for_another);
    assert_eq!(
        json!([result["problem"], result["verdict"], result["score"]]),
        json!(["sum", "WA", 50.0])
    );
    assert_eq!(
        json!([result["cases"][1]["name"], result["cases"][1]["detail"]]),
        json!(["hidden case 1", ""])
    );
    assert_eq!(second.result(several["id"].as_u64().unwrap())["score"], 50.0);
    assert_eq!(third.result(zipped)["verdict"], "AC");
    assert!(third.result(document)["message"].to_string().contains("not a source file"));
    assert_eq!(totals(&course, &[]), "s1=50 s2=50 s3=100");
}

#[test]
fn attempts_are_counted_exactly_and_work_with_no_program_uses_none() {
    let course = course();
    set_assignment(&course, "attempts = 2");
    let server = Server::start(&course, &[]);
    let student = server.signed_in("s1");
    student.result(student.submit("sum", "essay.pdf", "%PDF"));
    student.get("/").says("2 attempts left");
    let statuses = std::thread::scope(|scope| {
        let all = [(); 3]
            .map(|()| scope.spawn(|| student.try_submit("sum", "a.sh", RIGHT).unwrap().status));
        all.map(|thread| thread.join().unwrap())
    });
    assert_eq!(statuses.iter().filter(|status| **status == 202).count(), 2, "{statuses:?}");
    let pasted = [("text", "echo '</textarea>'"), ("language", "shell")];
    let refused = student.upload("/problems/sum/", &pasted, &[]).unwrap();
    refused.is(403).says("no attempt left").says("echo &#39;&#60;/textarea&#62;&#39;");
}

#[test]
fn nothing_of_a_hidden_case_shows_until_reveal_allows_it() {
    let course = course();
    let reveal = "counts = 'best'\nreveal = { open = 'nothing', closed = 'first-failed' }";
    set_assignment(&course, &format!("due = {}Z\n{reveal}", in_minutes(60)));
    let server = Server::start(&course, &[]);
    let (student, staff) = (server.signed_in("s1"), server.signed_in("staff"));
    let result = student.result(student.submit("sum", "sum.sh", HALF));
    assert_eq!(
        json!([result["verdict"], result["score"], result["mark"]]),
        json!(["AC", 100.0, null])
    );
    assert_eq!(result["cases"].as_array().unwrap().len(), 1);
    for path in ["/", "/problems/sum/", "/submissions/1/result"] {
        student.get(path).says(">AC<").never_says(">WA<").never_says("50 <");
    }
    staff.get("/submissions/1").says("40 2");

    staff
        .post("/staff/extension", &format!("id=s2&assignment=week&due={}", in_minutes(90)))
        .is(303);
    set_assignment(&course, &format!("due = {}Z\n{reveal}", in_minutes(-1)));
    student.waits_for("/", "Closed");
    assert_eq!(student.state(1)["verdict"], "AC");
    server.signed_in("s2").submit("sum", "sum.sh", RIGHT);
    staff.post("/staff/extension", "id=s2&assignment=week&due=").is(303);
    assert_eq!(student.state(1)["score"], 50.0);
    student.get("/submissions/1").says("40 2");
}

#[test]
fn a_students_text_stays_text() {
    let course = course();
    course.write("roster.csv", "id,name\ns1,=1+1 <img src=x>\n");
    let server = Server::start(&course, &[]);
    let (student, staff) = (server.signed_in("s1"), server.signed_in("staff"));
    student.result(student.submit("sum", "<img src=x>.sh", "echo '<img src=x>'"));
    for path in ["/submissions/1", "/staff", "/staff/student?id=s1"] {
        staff.get(path).says("img src=x").never_says("<img");
    }
    let file = staff.get("/submissions/1/files/%3Cimg%20src%3Dx%3E.sh").is(200);
    assert!(file.header("content-disposition").starts_with("attachment"));
    assert!(login(&course, "s1")[1].starts_with("'="));
    for name in ["..", ".", "a/", &"n".repeat(300)] {
        student.try_submit("sum", name, RIGHT).unwrap().is(400);
    }
}

#[test]
fn the_handout_is_a_course_with_nothing_hidden() {
    let course = course();
    let server = Server::start(&course, &[]);
    let zip = server.signed_in("s1").get("/handouts/sum").is(200).body;
    zip::ZipArchive::new(Cursor::new(zip)).unwrap().extract(&course.outside).unwrap();
    assert!(!course.read("../sum/problems/sum.toml").contains("40 2"));
    course.write("../sum/sum.sh", HALF).gavel(&["-C", "../sum", "grade", "sum.sh"]).exits(0);
}
