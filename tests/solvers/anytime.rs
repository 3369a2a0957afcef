//! Solvers that `stop` ends with SIGTERM.

use crate::support::of_cases;
use crate::{bench, course, objectives, timed};

const STOP: &str = "stop = { after = '300ms', grace = '1s' }\n";
const POLITE: &str = "trap 'echo 5; exit 0' TERM; while :; do :; done";

#[test]
fn a_solver_must_answer_the_signal_within_its_grace() {
    let course = course(STOP);
    course
        .write("submissions/p/polite.sh", POLITE)
        .write("submissions/p/early.sh", "echo 6")
        .write("submissions/p/dies.sh", "echo 5; while :; do :; done")
        .write("submissions/p/deaf.sh", "trap '' TERM; echo 5; while :; do :; done");
    let ran = course.grade(&["--case=a"]).exits(1);
    let polite = ran.verdict("polite.sh", "AC");
    assert_eq!(objectives(&polite), [5.0]);
    assert!(polite["cases"][0]["wall_ms"].as_f64() >= Some(300.0));
    ran.verdict("early.sh", "AC");
    ran.verdict("deaf.sh", "TLE");
    ran.says("died of the SIGTERM").verdict("dies.sh", "TLE");
    let again = course.grade(&["submissions/p/early.sh", "--case=a"]);
    assert_eq!(of_cases(&again.result("early.sh"), "cached"), [false]);
}

#[test]
#[ignore = "needs git"]
fn a_run_that_the_clock_stops_is_compared_by_quality_and_not_repeated() {
    let course = course(&format!("seeds = 2\n{STOP}[[variant]]\nname = 'v'\nsource = '../v.sh'\n"));
    course.write("v.sh", POLITE).commit();
    course.write("v.sh", POLITE.replace('5', "6"));
    let ran = bench(&course, &["--against=HEAD"]).exits(1).says("1 round of 4 cases");
    assert_eq!(timed(&ran, "v")["change"]["kind"], "stopped");
    assert_eq!(timed(&ran, "v")["quality"]["kind"], "worse");
}

#[test]
#[ignore = "needs git"]
fn a_solver_that_used_to_end_early_can_still_be_slower() {
    let course = course(&format!("{STOP}[[variant]]\nname = 'v'\nsource = '../v.sh'\n"));
    course.write("v.sh", "echo 5").commit();
    let ran = bench(course.write("v.sh", POLITE), &["--against=HEAD"]).exits(1);
    assert_eq!(timed(&ran, "v")["change"]["kind"], "slower");
}
