//! `gavel class` on the server's folder.

use crate::helpers::*;
use crate::support::SUM_SPEC;

#[test]
fn the_final_marks_follow_the_assignment_the_extensions_and_the_staffs_table() {
    let course = course();
    let keys = format!("due = {}Z\nlate = {{ per_day = '10%' }}", in_minutes(-25 * 60));
    set_assignment(&course, &keys);
    let server = Server::start(&course, &[]);
    let [first, second, staff] = ["s1", "s2", "staff"].map(|id| server.signed_in(id));
    staff
        .post("/staff/extension", &format!("id=s2&assignment=week&due={}", in_minutes(60)))
        .is(303);
    staff.post("/staff/extension", "id=s1&assignment=week&due=2001-01-01T10:00").is(400);
    for (client, source) in [(&first, RIGHT), (&first, HALF), (&second, RIGHT), (&staff, RIGHT)] {
        client.result(client.submit("sum", "a.sh", source));
    }
    assert_eq!(first.state(2)["mark"], 40.0);
    staff.get("/staff/table").says("total\">40<").says("total\">100<");
    assert_eq!(totals(&course, &[]), "s1=40 s2=100 s3=0");
    assert!(course.read("out/similarity.csv").contains("sum,s1,s2,"));

    set_assignment(&course, &format!("{keys}\ncounts = 'best'\ncolumn = 'Week 1'"));
    staff.waits_for("/staff/table", "total\">80<");
    course.write(
        "canvas.csv",
        "Student,ID,SIS Login ID,Week 1 (5)\n\"01, Student\",41,s1,\n\"02, Student\",42,s2,\n",
    );
    assert_eq!(totals(&course, &["-a", "week", "--roster", "canvas.csv"]), "41=80 42=100");
    assert!(course.read("out/upload.csv").contains("41,s1,80"));
    course.write("mailed/s3/sum.sh", HALF);
    assert_eq!(totals(&course, &["mailed", "-a", "week"]), "s1=80 s2=100 s3=50");
}

#[test]
fn work_is_kept_apart_by_assignment_and_survives_a_new_name() {
    let course = course();
    set_assignment(&course, "[assignment.exam]\nproblems = 'sum'\nattempts = 1");
    let server = Server::start(&course, &[]);
    let student = server.signed_in("s1");
    for (assignment, source) in [("week", RIGHT), ("exam", HALF)] {
        let fields = [("problem", "sum"), ("assignment", assignment)];
        student
            .upload("/api/submissions", &fields, &[("a.sh", source.as_bytes())])
            .unwrap()
            .is(202);
    }
    drop(server);
    assert_eq!(totals(&course, &["-a", "week"]), "s1=100 s2=0 s3=0");
    assert_eq!(totals(&course, &["-a", "exam"]), "s1=50 s2=0 s3=0");

    std::fs::remove_file(course.path("problems/sum.toml")).unwrap();
    course
        .write("problems/add.toml", SUM_SPEC)
        .write("gavel.toml", course.read("gavel.toml").replace("'sum'", "'add'"));
    course.gavel(&["class", "dir", "--out", "out", "-a", "week"]).exits(2).says("`aliases`");
    course.write("problems/add.toml", format!("aliases = 'sum'\n{SUM_SPEC}"));
    course.write("gavel.toml", course.read("gavel.toml").replace("week", "first"));
    for name in ["first", "exam"] {
        course.gavel(&["class", "dir", "--out", "out", "-a", name]).exits(2).says("add \"week\"");
    }
    course.write(
        "gavel.toml",
        course.read("gavel.toml").replace("first]", "first]\naliases = 'week'"),
    );
    assert_eq!(totals(&course, &["-a", "first"]), "s1=100 s2=0 s3=0");
    assert_eq!(totals(&course, &["-a", "exam"]), "s1=50 s2=0 s3=0");
}

#[test]
fn an_edit_that_would_lose_an_extension_or_open_every_problem_is_not_taken() {
    let course = course();
    let without_assignments = course.read("gavel.toml");
    set_assignment(&course, &format!("due = {}Z\nlate = {{ flat = '50%' }}", in_minutes(-60)));
    let (server, config) = (Server::start(&course, &[]), course.read("gavel.toml"));
    let [student, staff] = ["s1", "staff"].map(|id| server.signed_in(id));
    course.write("gavel.toml", without_assignments);
    staff.waits_for("/staff/table", "would open every problem");
    staff
        .post("/staff/extension", &format!("id=s1&assignment=week&due={}", in_minutes(60)))
        .is(303);
    course.write("gavel.toml", config.replace("week]", "lab]"));
    staff.waits_for("/staff/table", "has an extension for `week`");
    student.result(student.submit("sum", "a.sh", RIGHT));
    course.write("gavel.toml", config.replace("week]", "lab]\naliases = 'week'"));
    staff.waits_for("/staff", "assignment=lab");
    staff.get("/staff/table").says("total\">100<");
    assert_eq!(totals(&course, &[]), "s1=100 s2=0 s3=0");
}

#[test]
fn the_server_and_class_pass_over_the_same_attempts() {
    let course = course();
    course.write("problems/sum.toml", format!("languages = ['shell']\n{SUM_SPEC}"));
    set_assignment(&course, "");
    let server = Server::start(&course, &[]);
    let [student, staff] = ["s1", "staff"].map(|id| server.signed_in(id));
    student.result(student.submit("sum", "a.sh", RIGHT));
    student.result(student.submit("sum", "sum.rs", "fn main() {}"));
    assert_eq!(totals(&course, &[]), "s1=100 s2=0 s3=0");

    std::thread::sleep(std::time::Duration::from_secs(1));
    let closes = in_minutes(0);
    std::thread::sleep(std::time::Duration::from_secs(1));
    student.result(student.submit("sum", "a.sh", HALF));
    staff.get("/staff/table").says("total\">50<");
    set_assignment(&course, &format!("closes = {closes}Z"));
    staff.waits_for("/staff/table", "total\">100<");
    assert_eq!(totals(&course, &[]), "s1=100 s2=0 s3=0");
}

#[test]
fn the_work_of_a_student_who_left_goes_to_no_namesake() {
    let course = course();
    course.write("roster.csv", "id,name\ns1,Student One\ns2,Student One\n");
    let server = Server::start(&course, &[]);
    let student = server.signed_in("s1");
    student.result(student.submit("sum", "a.sh", RIGHT));
    course.write("roster.csv", "id,name\ns2,Student One\n");
    course.gavel(&["class", "dir", "--out", "out", "--roster", "roster.csv"]);
    assert!(course.read("out/unmatched.csv").contains("submission-1/a.sh"));
    assert!(!course.read("out/grades.csv").contains("100"));
}

#[test]
fn class_warns_if_its_feedback_shows_what_another_assignment_hides() {
    let course = course();
    set_assignment(&course, "reveal = 'all'\n[assignment.exam]\nreveal = 'nothing'");
    course.write("mailed/s1/sum.sh", HALF);
    course.gavel(&["class", "mailed", "--out", "out", "-a", "week"]).says("`exam` keeps secret");
}
