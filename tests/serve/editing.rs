//! Edits to a course that is being served.

use crate::helpers::*;
use crate::support::SUM_SPEC;

#[test]
fn a_fix_is_picked_up_and_a_regrade_covers_the_attempts_that_can_count() {
    let course = course();
    course.write("problems/sum.toml", SUM_SPEC.replace("42", "43"));
    let server = Server::start(&course, &[]);
    let (student, staff) = (server.signed_in("s1"), server.signed_in("staff"));
    let ids = [1, 2].map(|_| student.submit("sum", "a.sh", RIGHT));
    assert_eq!(ids.map(|id| student.result(id)["score"].clone()), [50.0, 50.0]);
    course.write("problems/sum.toml", SUM_SPEC);
    for (keys, regraded, scores) in [("", 2, [50.0, 100.0]), ("counts = 'best'", 1, [100.0, 100.0])]
    {
        set_assignment(&course, keys);
        staff.waits_for("/staff/table?assignment=week", "(1 outdated)");
        staff.post("/staff/regrade", "assignment=week&problem=sum").is(303);
        eventually(|| (student.state(regraded)["score"] == 100.0).then_some(()));
        assert_eq!(ids.map(|id| student.state(id)["score"].clone()), scores);
    }
}

#[test]
fn a_broken_edit_leaves_the_last_good_course_in_force() {
    let course = course();
    let spec = "[checker]\nprogram = 'sum/check.sh'\n[[case]]\ndir = 'sum/cases'\n";
    course
        .write("problems/sum.toml", spec)
        .write("problems/sum/check.sh", "read a; [ $a = 3 ] && exit 42; exit 43");
    course.write("problems/sum/cases/1.in", "1 2\n").write("problems/sum/cases/1.ans", "3\n");
    let server = Server::start(&course, &[]);
    let (student, staff) = (server.signed_in("s1"), server.signed_in("staff"));
    let still_works = |cause: &str| {
        staff.waits_for("/staff", cause).says("last good version stays in force");
        student.get("/").never_says("last good");
        assert_eq!(
            student.result(student.submit("sum", "a.sh", format!("{RIGHT}# {cause}")))["verdict"],
            "AC"
        );
    };
    std::fs::remove_dir_all(course.path("problems/sum/cases")).unwrap();
    still_works("there is no folder");
    course
        .write("problems/sum/check.rs", "fn main() { broken }")
        .write("problems/sum/cases/1.in", "5 5\n");
    course
        .write("problems/sum/cases/1.ans", "10\n")
        .write("problems/sum.toml", spec.replace(".sh", ".rs"));
    still_works("cannot find value");
    course.write("roster.csv", "id\ns1\ns1\n");
    still_works("The roster has a fault");
    assert!(course.read("../log").contains("the last good course stays in force"));
    course.write("problems/sum.toml", SUM_SPEC).write("roster.csv", "id\ns1\n");
    eventually(|| (!staff.get("/staff").text().contains("last good")).then_some(()));
}

#[test]
fn a_judge_error_is_shown_to_staff_uses_no_attempt_and_is_tried_again() {
    let course = course();
    set_assignment(&course, "attempts = 1");
    course.write("problems/sum.toml", format!("[checker]\nprogram = 'sum/check.sh'\n{SUM_SPEC}"));
    course.write("problems/sum/check.sh", "echo private >&2; exit 1");
    let server = Server::start(&course, &[]);
    let (student, staff) = (server.signed_in("s1"), server.signed_in("staff"));
    let result = student.result(student.submit("sum", "a.sh", RIGHT));
    assert!(
        result["verdict"] == "JE"
            && result["score"].is_null()
            && !result.to_string().contains("private")
    );
    student.get("/").says("1 attempt left");
    staff.get("/staff").says("1 submission could not be judged");
    course.write("problems/sum/check.sh", "exit 42");
    eventually(|| (student.state(1)["verdict"] == "AC").then_some(()));
    student.get("/").says("0 attempts left");
}
