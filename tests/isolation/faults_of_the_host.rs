//! A pause, a kill or a limit that comes from the host never costs a program its verdict.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::interruption::{processes, wait_until};
use crate::setup::{PLAIN_C, Setup, User};
use crate::support::{CommandOutput, of_cases};

fn start(setup: &Setup) -> Child {
    let mut command = setup.grade_command(&["--json", "-"]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(grader: Child) -> CommandOutput {
    grader.wait_with_output().unwrap().into()
}

/// Waits for a run of the probe that is not `earlier`.
fn next_probe(setup: &Setup, earlier: Option<Pid>) -> Pid {
    next_process(setup, "probing", earlier)
}

fn next_process(setup: &Setup, name: &str, earlier: Option<Pid>) -> Pid {
    let mut found = None;
    wait_until(120, || {
        found = processes(setup, name).into_iter().find(|pid| Some(*pid) != earlier);
        found.is_some()
    });
    found.unwrap()
}

fn parent_of(process: Pid) -> Pid {
    let status = fs::read_to_string(format!("/proc/{}/status", process.as_raw_pid())).unwrap();
    let parent = status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap();
    Pid::from_raw(parent.trim().parse().unwrap()).unwrap()
}

/// For longer than the wall-clock limit of these tests.
fn pause(processes: &[Pid]) {
    pause_for(1800, processes);
}

fn pause_for(milliseconds: u64, processes: &[Pid]) {
    processes.iter().for_each(|pid| kill_process(*pid, Signal::STOP).unwrap());
    std::thread::sleep(Duration::from_millis(milliseconds));
    processes.iter().rev().for_each(|pid| kill_process(*pid, Signal::CONT).unwrap());
}

#[test]
fn a_stop_and_continue_is_not_counted_as_the_programs_time() {
    let paused_with = |with_launcher: bool| {
        let setup = Setup::new("auto", User::Current);
        setup.write_probe("time_limit = '250ms'", &["sleep 600"]);
        let grader = start(&setup);
        let probe = next_probe(&setup, None);
        pause(&[parent_of(probe), probe][usize::from(!with_launcher)..]);
        // A second run would have taken less than the pause.
        let result = finish(grader).exits(0).result("probe.c");
        assert!(result["cases"][0]["wall_ms"].as_f64().unwrap() > 1800.0);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| paused_with(true));
        paused_with(false);
    });
}

/// A case of 40 exchanges, in which the interactor sleeps for most of the time.
fn interactive_setup() -> Setup {
    let setup = Setup::new("auto", User::Current);
    let includes = "#include <stdio.h>\n#include <sys/prctl.h>\n#include <unistd.h>\n";
    let talk = r#"int main() { for (int i = 0, n; i < 40; i++) { puts("1"); fflush(stdout);
        if (scanf("%d", &n) != 1) return 43; usleep(15000); } puts("0"); return 42; }"#;
    let echo = r#"int main() { prctl(PR_SET_NAME, "probing");
        for (int n; scanf("%d", &n) == 1 && n; fflush(stdout)) puts("1"); }"#;
    let spec = "time_limit = '100ms'\n[checker]\nprogram = 'talk.c'\ninteractive = true\n[[case]]\ninput = '1'\n";
    setup.course.write("gavel.toml", PLAIN_C).write("problems/p.toml", spec);
    setup.course.write("problems/talk.c", format!("{includes}{talk}"));
    setup.course.write("submissions/p/echo.c", format!("{includes}{echo}"));
    setup
}

#[test]
fn stopping_the_grader_in_an_interactive_case_costs_nothing() {
    let setup = interactive_setup();
    let grader = start(&setup);
    next_probe(&setup, None);
    pause(&[Pid::from_child(&grader)]);
    finish(grader).exits(0);
}

#[test]
fn many_short_stops_of_the_grader_cost_nothing() {
    let setup = interactive_setup();
    let grader = start(&setup);
    next_probe(&setup, None);
    for _ in 0..10 {
        pause_for(300, &[Pid::from_child(&grader)]);
        std::thread::sleep(Duration::from_millis(10));
    }
    finish(grader).exits(0);
}

#[test]
fn an_ordinary_timer_does_not_make_a_stop_the_programs_own() {
    let setup = Setup::new("auto", User::Current);
    setup.write_probe("time_limit = '250ms'", &["sleep-with-timer 600"]);
    let grader = start(&setup);
    wait_until(120, || !processes(&setup, "timing").is_empty());
    pause(&processes(&setup, "timing"));
    let result = finish(grader).exits(0).result("probe.c");
    assert!(result["cases"][0]["wall_ms"].as_f64().unwrap() > 1800.0);
}

/// Grades one order, which must pass, and writes more than a program may while its first run waits.
/// Returns how many runs were stopped for their files.
fn stops_beside_a_download(layer: &'static str, user: User, order: &str) -> usize {
    let mut setup = Setup::new(layer, user);
    setup.has_own_disk = true;
    setup.write_probe("time_limit = 10", &[order]);
    let mut command = setup.grade_command(&[]);
    let log = fs::File::create(setup.path("../log")).unwrap();
    let grader =
        command.env("GAVEL_LOG", "debug").stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    next_process(&setup, "waiting", None);
    let download = format!("/proc/{}/root{}", grader.id(), setup.path("../tmp/download"));
    fs::write(download, vec![1; 100 << 20]).unwrap();
    finish(grader).exits(0);
    setup.course.read("../log").matches("stopped Some(Scratch)").count()
}

#[test]
#[ignore = "needs root, to become another user and to mount a disk"]
fn what_others_write_to_the_disk_is_not_counted_as_semaphores() {
    assert_eq!(stops_beside_a_download("user", User::Current, "semaphores 3000"), 0);
}

#[test]
#[ignore = "needs root, to become another user and to mount a disk"]
fn what_others_write_to_the_disk_is_not_counted_as_deep_or_closed_folders() {
    for (layer, user) in [("user", User::Current), ("landlock", User::Ordinary)] {
        assert_eq!(stops_beside_a_download(layer, user, "deep-and-waiting 3000"), 0, "{layer}");
    }
}

#[test]
#[ignore = "needs root, to become another user and to mount a disk"]
fn a_run_that_an_estimate_of_its_files_has_stopped_runs_again() {
    assert_eq!(stops_beside_a_download("landlock", User::Ordinary, "mapped-and-waiting 3000"), 1);
}

#[test]
fn a_program_that_the_host_kills_runs_again_and_is_then_a_judge_error() {
    let setup = Setup::new("auto", User::Current);
    setup.write_probe("time_limit = 100", &["sleep 30000"]);
    let grader = start(&setup);
    let first = next_probe(&setup, None);
    kill_process(first, Signal::TERM).unwrap();
    kill_process(next_probe(&setup, Some(first)), Signal::KILL).unwrap();
    finish(grader).exits(3).says("killed from outside");
}

/// Gives C a compiler that first runs `script`, unless it is building the self-test.
fn write_troubled_compiler(setup: &Setup, script: &str) {
    setup.write_probe("", &["sleep 0"]);
    let build = format!("if grep -q probing $2; then {script}; fi; cc -pthread -o $1 $2");
    let build = ["bash", "-c", &build, "bash", "{binary}", "{source}"];
    setup.course.write("gavel.toml", format!("[languages.c]\nbuild = {build:?}\n"));
}

#[test]
fn a_compiler_that_the_host_ends_runs_again_and_is_then_a_judge_error() {
    let setup = Setup::new("auto", User::Current);
    let wait = format!("exec -a {} ./waiting 30", setup.path("../tmp"));
    write_troubled_compiler(&setup, &format!("ln -s $(command -v sleep) waiting; {wait}"));
    let grader = start(&setup);
    let first = next_process(&setup, "waiting", None);
    kill_process(first, Signal::TERM).unwrap();
    kill_process(next_process(&setup, "waiting", Some(first)), Signal::TERM).unwrap();
    finish(grader).exits(3).says("killed from outside");
}

#[test]
fn a_build_that_may_have_been_killed_is_held_and_not_kept() {
    let says_so = "echo cc: fatal error: Killed signal terminated program cc1 >&2; exit 1";
    for script in [says_so, "kill -9 $$"] {
        let setup = Setup::new("auto", User::Current);
        write_troubled_compiler(&setup, script);
        setup.course.write("up/student-01/p.c", include_str!("probe.c.txt"));
        setup.grade(&[]).exits(1).verdict("probe.c", "CE");
        let class = || setup.course.gavel(&["class", "up", "--out", "out"]);
        class().says("the machine may be the cause");
        class().never_says("1 kept from before");
    }
}

#[test]
#[ignore = "needs root, to mount a small disk"]
fn a_disk_that_fills_during_a_build_is_a_judge_error() {
    let setup = Setup::new("landlock", User::Current);
    write_troubled_compiler(
        &setup,
        "head -c 100M /dev/zero > large; s=$?; rm large; [ $s = 0 ] || exit 1",
    );
    crate::hosts::grade_on_small_disk(&setup, "../tmp", "size=80m").exits(3).says("is full");
    setup.grade(&[]).exits(0);
}

/// Grades from a shell that has run `ulimit`.
fn grade_with_limit(setup: &Setup, limit: &str) -> CommandOutput {
    let script =
        format!("ulimit {limit} && exec \"$0\" grade --json - --isolation {}", setup.layer);
    setup.command_of("bash", &["-c", &script, &setup.gavel_path()]).output().unwrap().into()
}

#[test]
#[ignore = "needs root, to become a user who cannot lift a hard limit, and user namespaces"]
fn an_inherited_limit_gives_a_judge_error_only_to_a_program_that_meets_it() {
    for layer in ["namespaces", "landlock"] {
        let setup = Setup::new(layer, User::Ordinary);
        for (limit, order, remedy) in [
            ("-v 4000000", "reserve 5000", "ulimit -v"),
            ("-f 4000", "write 8", "ulimit -f"),
            ("-s 8192", "large-frame 50", "ulimit -s"),
        ] {
            setup.write_probe("", &[order, "sleep 0", "wrong"]);
            let ran = grade_with_limit(&setup, limit).exits(3).says(remedy);
            assert_eq!(of_cases(&ran.result("probe.c"), "verdict"), ["JE", "AC", "WA"]);
            // A soft limit is lifted, and the judge error was not cached.
            let ran = grade_with_limit(&setup, &format!("-S {limit}")).exits(1);
            assert_eq!(of_cases(&ran.result("probe.c"), "verdict"), ["AC", "AC", "WA"]);
        }
    }
}

#[test]
#[ignore = "needs root, to become a user who cannot lift a hard limit"]
fn global_variables_that_do_not_fit_an_inherited_limit_give_a_judge_error() {
    let setup = Setup::new("landlock", User::Ordinary);
    setup.write_probe("", &["sleep 0"]);
    let source = "int puts(const char *);\nchar table[1900L << 20];\nint main() { puts(\"ok\"); }";
    setup.course.write("submissions/p/probe.c", source);
    grade_with_limit(&setup, "-v 1800000").exits(3).says("ulimit -v");
    setup.grade(&[]).exits(0);
}

#[test]
#[ignore = "needs root, to mount a small disk"]
fn a_disk_that_fills_during_a_run_is_a_judge_error() {
    let setup = Setup::new("landlock", User::Current);
    setup.write_probe("", &["write 8", "sleep 0", "wrong"]);
    let ran =
        crate::hosts::grade_on_small_disk(&setup, "../tmp", "size=6m").exits(3).says("is full");
    assert_eq!(of_cases(&ran.result("probe.c"), "verdict"), ["JE", "AC", "WA"]);
    assert_eq!(of_cases(&setup.grade(&[]).result("probe.c"), "verdict"), ["AC", "AC", "WA"]);
}
