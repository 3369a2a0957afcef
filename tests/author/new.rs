use crate::new_sum;
use crate::support::Course;

#[test]
fn a_new_problem_passes_grade_and_check() {
    let course = new_sum();
    let ran = course.grade(&[]).exits(0);
    ran.verdict("accepted.rs", "AC");
    ran.verdict("overflow.rs", "WA");
    course.gavel(&["check"]).exits(0).says("No fault in 1 problem").never_says("warning");
}

#[test]
fn it_starts_a_course_where_there_is_none() {
    let course = Course::new();
    std::fs::remove_dir(course.path("problems")).unwrap();
    course.gavel(&["new", "八皇后"]).exits(0).says("now a course");
    course.gavel(&["show", "八皇后"]).exits(0).says("Add up a list");
}

#[test]
fn it_replaces_nothing() {
    let course = new_sum();
    let spec = course.read("problems/sum.toml");
    course.gavel(&["new", "SUM"]).exits(2).says("problems/sum.toml");
    assert_eq!(course.read("problems/sum.toml"), spec);
    course.write("submissions/other/accepted.rs", "mine");
    course.gavel(&["new", "other"]).exits(2).says("submissions/other/accepted.rs already exists");
    assert!(!course.path("problems/other").exists());
}

#[test]
fn an_id_is_a_plain_name() {
    let course = Course::new();
    for id in ["", "../up", "a b", "a\"b", ".hidden", "sum.toml", &"a".repeat(300)] {
        course.gavel(&["new", id]).exits(2).says("is not a valid id");
    }
    assert_eq!(std::fs::read_dir(course.path("problems")).unwrap().count(), 0);
}
