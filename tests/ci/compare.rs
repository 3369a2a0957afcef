//! `gavel compare`.

use serde_json::{Value, json};

use crate::support::{CommandOutput, Course, SUM_SPEC};
use crate::{CRASH, HALF_RIGHT, RIGHT, add_judge_error, column, course, mixed_course};

fn save(course: &Course, name: &str, flags: &[&str]) {
    course.write(name, course.grade(flags).json().to_string());
}

fn compare(course: &Course) -> CommandOutput {
    course.gavel(&["compare", "old.json", "new.json", "--json", "-"])
}

/// Compares a passing run with itself, after an edit to the only result on each side.
fn compare_edited(edit_old: impl Fn(&mut Value), edit_new: impl Fn(&mut Value)) -> CommandOutput {
    let course = course(&[("a.sh", RIGHT)]);
    let mut old = course.grade(&[]).exits(0).json();
    let mut new = old.clone();
    edit_old(&mut old["results"][0]);
    edit_new(&mut new["results"][0]);
    compare(course.write("old.json", old.to_string()).write("new.json", new.to_string()))
}

/// The limit is 2000 ms.
fn taking(milliseconds: f64) -> impl Fn(&mut Value) {
    move |result| {
        result["cases"][1]["cpu_ms"] = json!(milliseconds);
        if milliseconds > 2000.0 {
            (result["cases"][1]["verdict"], result["verdict"]) = (json!("TLE"), json!("TLE"));
            (result["cases"][1]["fraction"], result["score"]) = (json!(0), json!(50));
        }
    }
}

fn earning(fraction: f64) -> impl Fn(&mut Value) {
    move |result| {
        (result["cases"][1]["verdict"], result["verdict"]) = (json!("PA"), json!("PA"));
        result["cases"][1]["fraction"] = json!(fraction);
        result["score"] = json!(50.0 + 50.0 * fraction);
    }
}

#[test]
fn lists_what_got_worse_and_better_and_what_appeared_and_vanished() {
    let course = mixed_course();
    save(&course, "old.json", &[]);
    course.write("submissions/sum/a.sh", HALF_RIGHT).write("submissions/sum/crash.sh", RIGHT);
    std::fs::rename(course.path("submissions/sum/z.sh"), course.path("submissions/sum/y.sh"))
        .unwrap();
    course.write("problems/twice.toml", "[[case]]\nname = 'five'\ninput = '5 5'\nanswer = '10'");
    save(&course, "new.json", &[]);
    let ran = compare(&course).exits(1);
    let changes = &ran.json()["changes"];
    assert_eq!(
        column(changes, "direction"),
        ["worse", "better", "appeared", "appeared", "vanished", "vanished"]
    );
    assert_eq!(changes[2]["submission"], "submissions/sum/y.sh");
    assert_eq!(column(&changes[3]["cases"], "name"), ["five"]);
    assert_eq!(changes[4]["submission"], "submissions/sum/z.sh");
    assert_eq!(column(&changes[5]["cases"], "name"), ["1"]);
    ran.says("a.sh  AC 100/100 → WA 50/100")
        .says("case hidden: AC → WA")
        .says("crash.sh  RE 0/100 → AC 100/100")
        .says("the problem twice is not the same");
    course
        .gavel(&["compare", "old.json", "new.json", "--markdown", "-"])
        .says("| Worse | `sum` | `a.sh` | AC 100/100 → WA 50/100 | case `hidden`: AC → WA |");
}

#[test]
fn a_failure_that_was_already_there_is_no_loss_and_neither_are_other_points() {
    let course = course(&[("a.sh", RIGHT), ("crash.sh", CRASH), ("half.sh", HALF_RIGHT)]);
    save(&course, "old.json", &[]);
    save(&course, "new.json", &["--no-cache"]);
    compare(&course).exits(0).says("No change (3 submissions compared)");
    course.write("problems/sum.toml", format!("points = 7\n{SUM_SPEC}"));
    save(&course, "new.json", &[]);
    compare(&course).exits(0).says("AC 100/100 → AC 7/7");
}

#[test]
fn one_case_lost_is_worse_even_if_another_is_won() {
    let course = course(&[("a.sh", HALF_RIGHT)]);
    save(&course, "old.json", &[]);
    course.write("submissions/sum/a.sh", "echo 42");
    save(&course, "new.json", &[]);
    compare(&course).exits(1).says("case sample: AC → WA").says("case hidden: WA → AC (better)");
}

#[test]
fn a_lower_score_under_the_same_verdict_is_worse() {
    compare_edited(earning(0.9), earning(0.8)).exits(1).says("PA 90% → PA 80%");
    compare_edited(earning(0.8), earning(0.9)).exits(0).says("1 better");
}

#[test]
fn one_noisy_timing_is_never_a_regression() {
    let slower = compare_edited(taking(20.0), taking(1500.0)).exits(0).says("bench --against");
    assert_eq!(slower.json()["changes"], json!([]));
    let close = compare_edited(taking(1900.0), taking(2100.0)).exits(0);
    assert_eq!(column(&close.json()["changes"], "direction"), ["too_close"]);
    compare_edited(taking(20.0), taking(2400.0)).exits(1).says("AC → TLE");
}

#[test]
fn passing_only_the_samples_is_not_better() {
    let course = course(&[("half.sh", HALF_RIGHT)]);
    save(&course, "old.json", &[]);
    save(&course, "new.json", &["--samples"]);
    compare(&course).exits(0).says("ran only in part").never_says("better").never_says("vanished");
}

#[test]
fn a_judge_error_is_neither_a_pass_nor_the_solvers_fault() {
    let course = course(&[]);
    add_judge_error(&course);
    save(&course, "new.json", &[]);
    course.write("problems/check.sh", "exit 42");
    save(&course, "old.json", &[]);
    let ran = compare(&course).exits(3).says("could not be judged");
    assert_eq!(column(&ran.json()["changes"], "direction"), ["changed"]);
}

#[test]
fn refuses_less_than_a_whole_run() {
    let course = mixed_course();
    save(&course, "old.json", &[]);
    save(&course, "new.json", &["--shard", "1/2"]);
    compare(&course).exits(2).says("new.json is one shard");
    let stopped = course.read("old.json").replace("\"interrupted\":false", "\"interrupted\":true");
    compare(course.write("new.json", stopped)).exits(2).says("was interrupted");
}
