//! However the grader ends, no program outlives it.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::setup::Setup;
use crate::support::{SUM, SUM_SPEC, program};

/// The running programs whose binary lies in this setup's work folder, and that have taken this name.
pub fn processes(setup: &Setup, name: &str) -> Vec<Pid> {
    let is_ours = |process: &fs::DirEntry| {
        let read = |file: &str| fs::read_to_string(process.path().join(file)).unwrap_or_default();
        read("cmdline").starts_with(&setup.path("../tmp")) && read("comm").trim() == name
    };
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter(is_ours)
        .filter_map(|process| Pid::from_raw(process.file_name().to_str()?.parse().ok()?))
        .collect()
}

#[track_caller]
pub fn wait_until(patience: u64, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(patience);
    while !is_so() {
        assert!(Instant::now() < deadline, "waited in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn no_program_outlives_the_grader(setup: &Setup) {
    // It ignores polite signals, tries to undo its tie to the launcher, and ends by itself after a minute.
    let stubborn = program(
        r#"extern "C" { fn signal(number: i32, action: usize) -> usize; fn prctl(option: i32, value: usize) -> i32; }
        unsafe { signal(1, 1); signal(2, 1); signal(15, 1); prctl(1, 0); prctl(15, b"stubborn\0".as_ptr() as usize); }
        std::thread::sleep(std::time::Duration::from_secs(60));"#,
    );
    setup.course.write("problems/p.toml", format!("time_limit = 100\n{SUM_SPEC}"));
    setup
        .course
        .write("submissions/p/a.rs", SUM)
        .write("submissions/p/b.rs", stubborn)
        .write("submissions/p/c.rs", SUM);
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        setup.course.write("run.json", "the earlier report");
        let mut grader = setup
            .grade_command(&["-j", "1", "--json", "run.json"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(120, || processes(setup, "stubborn").len() == 1);
        kill_process(Pid::from_child(&grader), signal).unwrap();
        wait_until(20, || processes(setup, "stubborn").is_empty());
        let (status, saved) = (grader.wait().unwrap(), setup.course.read("run.json"));
        if signal == Signal::KILL {
            assert_eq!(saved, "the earlier report");
            continue;
        }
        assert_eq!(status.code(), Some(130));
        let report: serde_json::Value = serde_json::from_str(&saved).unwrap();
        let results = report["results"].as_array().unwrap();
        let kept: Vec<_> = results
            .iter()
            .map(|result| (result["complete"].as_bool().unwrap(), result["score"].as_f64()))
            .collect();
        assert_eq!(kept, [(true, Some(100.0)), (false, None), (false, None)]);
    }
}

in_every_setup!(no_program_outlives_the_grader);

#[test]
fn nor_does_one_without_isolation() {
    no_program_outlives_the_grader(&Setup::new("none", crate::setup::User::Current));
}
