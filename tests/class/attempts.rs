//! Several attempts by one student, and several uploads in one run.

use crate::helpers::*;
use crate::shell::{HALF, RIGHT, SHELL};

const WEEK: [&str; 2] = ["-a", "week"];
const MAIN: &str = "mod calc;\nfn main() { calc::run() }\n";

fn attempts() -> Files {
    files![
        blackboard("s1", "14-10-00", "sum.sh") => RIGHT,
        blackboard("s1", "14-11-00", "sum.sh") => HALF,
        blackboard("s2", "14-10-00", "sum.sh") => HALF,
        blackboard("s2", "15-10-00", "sum.sh") => RIGHT,
        blackboard("s3", "14-10-00", "sum.sh") => HALF,
        blackboard("s3", "16-10-00", "sum.sh") => RIGHT,
        blackboard("s4", "14-10-00", "sum.sh") => HALF,
        blackboard("s4", "25-10-00", "sum.sh") => RIGHT,
    ]
}

#[test]
fn the_latest_attempt_counts_unless_it_came_too_late_or_the_teacher_names_another() {
    let course = with_assignment("late = { per_day = '30%', max_days = 2 }", attempts());
    course.class(&WEEK).exits(0).says("4 submissions").says("so an earlier one counts");
    assert_eq!(course.totals(), "s1=50 s2=70 s3=40 s4=50");
    course.notes("s1", "sum: attempt 2 of 2 counts | sum: passes only the samples");
    let first = blackboard("s1", "14-10-00", "sum.sh");
    course.lists(&first, "from another attempt");
    course.write("adjust.csv", format!("student,problem,file,reason\ns1,sum,{first},Asked\n"));
    course.class(&["-a", "week", "--adjust", "adjust.csv"]).exits(0);
    assert_eq!(course.row("s1")["total"], "100");
}

#[test]
fn the_best_attempt_is_chosen_after_its_penalty_in_a_whole_run_and_in_shards() {
    let keys = "counts = 'best'\nlate = { per_day = '30%', max_days = 2 }";
    let course = with_assignment(keys, attempts());
    course.class(&WEEK).exits(0);
    assert_eq!(course.totals(), "s1=100 s2=70 s3=50 s4=50");
    course.notes("s3", "attempt 1 of 2 counts");
    assert_eq!([&*course.row("s2")["late"], &course.row("s3")["late"]], ["10 hours 1 minute", ""]);
    let whole = course.read("out/grades.csv");
    for shard in ["1/2", "2/2"] {
        course.class(&["-a", "week", "--shard", shard]).exits(0);
    }
    let shards = ["out/shard-1-of-2.json", "out/shard-2-of-2.json"];
    course.gavel(&["report", shards[0], shards[1], "--out", "joined"]).exits(0);
    assert_eq!(course.read("joined/grades.csv"), whole);
    let report: serde_json::Value =
        serde_json::from_str(&course.read("joined/report.json")).unwrap();
    assert_eq!(report["results"].as_array().unwrap().len(), 4);
}

#[test]
fn each_problem_comes_from_the_last_attempt_that_has_it() {
    let course = with_zip(files![
        blackboard("s1", "14-10-00", "sum.sh") => RIGHT,
        blackboard("s1", "14-10-00", "max-value.sh") => "echo 0",
        blackboard("s1", "14-11-00", "max-value.sh") => "echo 2",
        blackboard("s1", "14-12-00", "report.pdf") => "%PDF",
    ]);
    course.write("gavel.toml", SHELL).class(&[]).exits(0);
    assert_eq!(course.totals(), "s1=150");
}

#[test]
fn a_failure_is_held_if_the_attempts_may_be_parts_of_one_program() {
    let calc = "pub fn run() { println!(\"3\") }\n";
    let course = with_assignment(
        "",
        files![
            blackboard("s1", "14-10-00", "main.rs") => MAIN,
            blackboard("s1", "14-10-00", "calc.rs") => "broken",
            blackboard("s1", "14-11-00", "calc.rs") => calc,
            blackboard("s2", "14-10-00", "calc.rs") => calc,
            blackboard("s2", "14-11-00", "sum.rs") => MAIN,
            blackboard("s3", "14-10-00", "sum.sh") => HALF,
            blackboard("s3", "14-11-00", "sum.zip") => "not a zip",
            blackboard("s4", "14-10-00", "sum.sh") => RIGHT,
            blackboard("s4", "14-11-00", "report.pdf") => "%PDF",
            blackboard("s5", "14-10-00", "sum.sh") => RIGHT,
            blackboard("s5", "14-11-00", "sum (1).sh") => HALF,
        ],
    );
    course.class(&WEEK).exits(0);
    assert_eq!(course.totals(), "s1= s2= s3= s4=100 s5=50");
    course.notes("s2", "an earlier attempt has calc.rs");
    course.notes("s3", "another attempt could not be graded");
}

#[test]
fn several_uploads_are_one_class() {
    let course = with_assignment(
        "",
        files!["student01_101_9_sum.sh" => RIGHT, "student02_102_8_sum.sh" => HALF],
    );
    let older = files!["student01_101_3_sum.sh" => HALF, "student03_103_4_sum.sh" => RIGHT];
    course.write("older.zip", zip(older)).write("mailed/102/sum.sh", RIGHT);
    let run = course.class(&["-a", "week", "older.zip", "mailed"]);
    run.exits(0).says("(102): sum: several uploads have different work").never_says("(101): sum");
    assert_eq!(course.totals(), "101=100 102=100 103=100");
    course.lists("older.zip/student01_101_3_sum.sh", "from another attempt");
}

#[test]
fn an_upload_that_is_named_for_a_problem_holds_that_problem() {
    let course = course();
    course.write("gavel.toml", SHELL);
    course.write("sum.zip", zip(files!["student01_101_1_main.sh" => RIGHT]));
    course.write("max-value.zip", zip(files!["student01_101_2_main.sh" => "echo 2"]));
    course.gavel(&["class", "sum.zip", "max-value.zip", "--out", "out"]).exits(0);
    assert_eq!(course.totals(), "101=150");
}

#[test]
fn a_run_that_must_stop_holds_what_is_unfinished() {
    let course = with_assignment("", files!["s1/sum.sh" => RIGHT]);
    course.class(&["-a", "week", "--stop-after", "0s"]).exits(0).says("time for grading was over");
    assert_eq!(course.totals(), "s1=");
    course.class(&["-a", "week", "--stop-after", "1h"]).exits(0);
    assert_eq!(course.totals(), "s1=100");
}
