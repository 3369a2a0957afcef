//! Time and memory. Work is counted in CPU time, so a busy machine changes no expected verdict.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::busy::Busy;
use crate::support::{CommandOutput, Course, GAVEL, of_cases};
use crate::{cases, course};

pub fn worker_course(limits: &str, orders: &[&str]) -> Course {
    let pairs: Vec<(&str, &str)> = orders.iter().map(|order| (*order, "ok")).collect();
    course(&format!("{limits}\n{}", cases(&pairs)), &[("worker.rs", include_str!("worker.rs.txt"))])
}

/// Asserts each order's verdict, and returns the cases.
#[track_caller]
fn check(limits: &str, orders: &[(&str, &str)]) -> Vec<Value> {
    let (orders, verdicts): (Vec<&str>, Vec<&str>) = orders.iter().copied().unzip();
    let result = worker_course(limits, &orders).grade(&[]).result("worker.rs");
    assert_eq!(of_cases(&result, "verdict"), verdicts, "{result:#}");
    result["cases"].as_array().unwrap().clone()
}

fn figure(case: &Value, name: &str) -> f64 {
    case[name].as_f64().unwrap()
}

#[track_caller]
fn assert_mentions(text: &Value, words: &str) {
    assert!(text.as_str().unwrap().contains(words), "{text}");
}

/// Runs `gavel grade` from a shell that has first done `setup`.
fn grade_after(course: &Course, setup: &str) -> CommandOutput {
    let mut shell: Command =
        course.command_of("sh", &["-c", &format!("{setup} && exec \"$0\" grade --json -"), GAVEL]);
    shell.output().unwrap().into()
}

#[test]
fn the_stack_is_as_large_as_the_memory_limit() {
    let course = worker_course(
        "time_limit = 10",
        &["recurse 100", "recurse-in-thread 100", "recurse-in-large-thread 100"],
    );
    grade_after(&course, "ulimit -S -s 8192").exits(0);
}

#[test]
fn a_stack_that_the_host_caps_is_not_the_students_fault() {
    let course = worker_course("time_limit = 10", &["recurse 100", "recurse 1", "null 0"]);
    let can_lift_it = Command::new("sh")
        .args(["-c", "ulimit -s 16384 && ulimit -s unlimited 2>&-"])
        .status()
        .unwrap()
        .success();
    let result = grade_after(&course, "ulimit -s 16384").result("worker.rs");
    assert_eq!(of_cases(&result, "verdict"), [if can_lift_it { "AC" } else { "JE" }, "AC", "RE"]);
}

#[test]
fn too_much_memory_is_mle_however_it_is_asked_for() {
    let orders = [
        ("grow 256", "MLE"),
        ("fill 256", "MLE"),
        ("reserve 100000000000", "MLE"),
        ("fill 128", "MLE"),
        ("null 0", "RE"),
        ("fill 40", "AC"),
    ];
    let cases = check("time_limit = 10\nmemory_limit = 64", &orders);
    assert!((40.0..55.0).contains(&(figure(&cases[5], "memory_kib") / 1024.0)));
    assert_mentions(&cases[4]["message"], "segmentation fault");
}

#[test]
fn memory_that_is_only_reserved_is_free() {
    check("", &[("reserve 1024", "AC")]);
}

#[test]
fn the_peak_is_the_programs_own() {
    let course = worker_course("time_limit = 20\nmemory_limit = 512", &["fill 300", "spin 0"]);
    // The linker leaves the huge debug build in 2 MiB pieces of the page cache, which Linux maps
    // whole, and a few of those would stand in every peak.
    let copy = course.outside.join("gavel");
    assert!(Command::new("cp").arg(GAVEL).arg(&copy).status().unwrap().success());
    for layer in ["auto", "landlock", "none"] {
        let mut gavel =
            course.command_of(&copy, &["grade", "-j1", "--json=-", "--isolation", layer]);
        let ran = CommandOutput::from(gavel.output().unwrap());
        let peaks = of_cases(&ran.exits(0).result("worker.rs"), "memory_kib");
        // A debug build's launcher can add 10 MiB. The grader's own peak is about 40.
        assert!(
            peaks[0].as_u64().unwrap() > 300 << 10 && peaks[1].as_u64().unwrap() < 20 << 10,
            "{layer}: {peaks:?}"
        );
    }
}

#[test]
fn input_does_not_count_as_memory() {
    let course = worker_course(
        "time_limit = 20\nmemory_limit = 32\n[[case]]\ninput_file = \"large\"\nanswer = \"ok\"",
        &[],
    );
    course.write(
        "problems/large",
        format!("stream 200000\n{}", format!("{}\n", "x".repeat(999)).repeat(200_000)),
    );
    course.grade(&[]).exits(0);
}

#[test]
fn sleeping_is_tle_by_the_wall_clock() {
    let cases = check("time_limit = \"200ms\"", &[("sleep 60", "TLE")]);
    assert_mentions(&cases[0]["message"], "wall-clock");
    assert!(figure(&cases[0], "wall_ms") >= 1400.0 && figure(&cases[0], "cpu_ms") < 100.0);
}

#[test]
fn a_limit_holds_to_the_millisecond() {
    for (order, verdict, times) in [
        ("spin 100", "AC", 100.0..130.0),
        ("spin 600", "TLE", 240.0..400.0),
        ("spin 60000", "TLE", 240.0..400.0),
    ] {
        // The best of three, since a virtual machine that is paused charges the pause as CPU time.
        let result =
            worker_course("time_limit = 0.2", &[order; 3]).grade(&["-j1"]).result("worker.rs");
        let cases = result["cases"].as_array().unwrap().iter();
        let best = cases.min_by_key(|case| figure(case, "cpu_ms") as u64).unwrap();
        assert!(best["verdict"] == verdict && times.contains(&figure(best, "cpu_ms")), "{result}");
    }
}

#[test]
fn cpu_time_is_summed_over_threads() {
    check("time_limit = \"400ms\"", &[("spin-in-four 300", "TLE"), ("spin-in-four 50", "AC")]);
}

#[test]
fn a_close_result_is_run_again_alone_and_never_cached() {
    let course = worker_course("time_limit = 0.2", &["spin 212", "spin 170", "spin 10"]);
    course.grade(&[]).says("timed again");
    let result = course.grade(&[]).result("worker.rs");
    assert_eq!(of_cases(&result, "verdict"), ["TLE", "AC", "AC"]);
    assert_eq!(of_cases(&result, "rerun"), [true, false, false]);
    assert_eq!(of_cases(&result, "cached"), [false, false, true]);
}

#[test]
fn a_tle_in_a_slow_spell_is_tried_again_later_with_the_cases_that_it_skipped() {
    let course = worker_course("", &[]);
    let spell = course.outside.join("machine/spell");
    course.write(&spell, "");
    course
        .write("gavel.toml", format!("[languages.rust]\nread = [{:?}]\n", spell.parent().unwrap()));
    let case = |order: &str| format!("[[case]]\ninput = {order:?}\nanswer = 'ok'\ngroup = 'all'\n");
    let cases = case(&format!("spin-while-there 450\n{}", spell.display())) + &case("spin 0");
    course.write(
        "problems/p.toml",
        format!("time_limit = 0.3\n[[group]]\nname = 'all'\npoints = 100\n{cases}"),
    );
    let mut command = course.command(&["grade", "-j1", "--json=-"]);
    command.env("GAVEL_LOG", "debug").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut grader = command.spawn().unwrap();
    for line in BufReader::new(grader.stderr.take().unwrap()).lines() {
        if line.unwrap().contains("is not cached") {
            std::fs::remove_file(&spell).unwrap();
        }
    }
    let result =
        CommandOutput::from(grader.wait_with_output().unwrap()).exits(0).verdict("worker.rs", "AC");
    assert_eq!(
        (of_cases(&result, "rerun"), &result["score"]),
        (vec![true.into(), false.into()], &100.0.into())
    );
}

#[test]
fn a_tle_near_the_limit_has_no_score_if_its_later_attempts_are_interrupted() {
    let course = worker_course("time_limit = 0.5", &["spin 0", "spin 700"]);
    let mut command = course.command(&["grade", "-j1", "--json=-"]);
    command.env("GAVEL_LOG", "debug").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut grader = command.spawn().unwrap();
    for line in BufReader::new(grader.stderr.take().unwrap()).lines() {
        if line.unwrap().contains("is not cached") {
            kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
        }
    }
    let ran = CommandOutput::from(grader.wait_with_output().unwrap()).exits(130);
    let result = ran.result("worker.rs");
    assert_eq!(of_cases(&result, "verdict"), ["AC", "SKIP"]);
    assert!(result["complete"] == false && result["score"].is_null(), "{result}");
}

#[test]
fn a_tle_that_stays_near_the_limit_is_listed_and_not_kept() {
    let course = worker_course("time_limit = 0.1", &["spin 140"]);
    let worker = include_str!("worker.rs.txt");
    course.write("up/student-01/p.rs", worker);
    course.write("up/student-02/p.rs", worker.replace("spin(amount as u64),", "spin(60_000),"));
    let class = || course.gavel(&["class", "up", "--out", "out"]).exits(0);
    class()
        .says("near the time limit")
        .says("student-01, p: case 1 took")
        .never_says("student-02, p");
    assert!(course.read("out/report.html").contains("near the time limit"));
    class().says("1 kept from before, 1 to grade");
    let report: Value = serde_json::from_str(&course.read("out/report.json")).unwrap();
    let case = &report["results"][0]["cases"][0];
    assert!(case["near_limit"] == true && case["cached"] == false, "{case}");
}

#[test]
fn the_scale_and_the_languages_factor_multiply_the_limit() {
    let course = worker_course("time_limit = \"20ms\"", &["spin 200"]);
    course.grade(&["--time-scale", "4"]).verdict("worker.rs", "TLE");
    course
        .write("gavel.toml", "[languages.rust]\ntime_factor = 4\n")
        .grade(&[])
        .verdict("worker.rs", "TLE");
    assert_eq!(
        course.grade(&["--time-scale", "4"]).verdict("worker.rs", "AC")["time_limit_ms"],
        320.0
    );
}

#[test]
fn a_busy_machine_costs_no_one_a_mark() {
    let course = worker_course("time_limit = \"400ms\"", &["spin 280"; 20]);
    course.grade(&["--case", "1"]).exits(0);
    let _rivals = Busy::start(4 * std::thread::available_parallelism().unwrap().get());
    // All at once, so that each waits for a core for longer than its wall limit.
    course.forget_results();
    let ran = course.grade(&["-j", "20"]);
    assert_eq!(of_cases(&ran.exits(0).result("worker.rs"), "verdict"), ["AC"; 20]);
}

#[test]
fn a_crash_says_which_kind_it_was() {
    let orders = [
        ("abort 0", "RE"),
        ("panic 0", "RE"),
        ("exit 3", "RE"),
        ("recurse-in-small-thread 8", "RE"),
        ("recurse 1024", "MLE"),
    ];
    let cases = check("time_limit = 10\nmemory_limit = 64", &orders);
    for (case, words) in
        cases.iter().zip(["aborted", "panicked", "exit code", "overflowed its stack", "recursion"])
    {
        assert_mentions(&case["message"], words);
    }
    assert_mentions(&cases[1]["detail"]["crash"], "worker.rs:59:14");
    assert_eq!(cases[2]["detail"]["exit_code"], 3);
}
