//! `--slurm`, against a real Slurm that each test starts in namespaces of its own.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{CommandOutput, Course, SUM, SUM_SPEC};
use crate::{RIGHT, column, course, in_project, mixed_course, saved, tool, unmeasured};

const INSIDE: &str = "GAVEL_TEST_IS_IN_CLUSTER";

/// Runs the calling test again beside a cluster, where `test` sees no other network or process.
pub fn in_cluster(test: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let home = tempfile::tempdir().unwrap();
    let output = Command::new("bash")
        .args([&in_project("tests/ci/slurm.sh"), home.path(), &std::env::current_exe().unwrap()])
        .args(["--exact", "--include-ignored", std::thread::current().name().unwrap()])
        .env(INSIDE, "1")
        .output();
    CommandOutput::from(output.unwrap()).exits(0).says("1 passed");
}

fn start(course: &Course, arguments: &[&str]) -> Child {
    course.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(gavel: Child) -> CommandOutput {
    gavel.wait_with_output().unwrap().into()
}

#[track_caller]
fn wait_for<T>(mut find: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// The gavel that grades this shard.
fn grader_of(shard: &str) -> Option<Pid> {
    let flag = format!("\0--shard={shard}\0");
    let mut processes = fs::read_dir("/proc").unwrap().flatten();
    let grader = processes.find(|process| {
        fs::read_to_string(process.path().join("cmdline")).is_ok_and(|line| line.contains(&flag))
    })?;
    Pid::from_raw(grader.file_name().to_str()?.parse().ok()?)
}

/// The tasks that are waiting or running, a line each.
fn queue(course: &Course, format: &str) -> String {
    tool(course, "squeue", &["--noheader", "--array", "--format", format]).exits(0).stdout
}

fn shared_folders(course: &Course) -> usize {
    let names = fs::read_dir(&course.root).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with(".gavel-slurm")).count()
}

/// Right, after a sleep that leaves the test time to step in.
fn sleeper(seconds: u32) -> String {
    let sleep = format!("std::thread::sleep(std::time::Duration::from_secs({seconds}));");
    SUM.replace("fn main() {", &format!("fn main() {{ {sleep}"))
}

#[test]
#[ignore = "needs Slurm"]
fn a_killed_shard_is_submitted_again_and_the_result_is_that_of_a_local_run() {
    in_cluster(|| {
        let course = mixed_course();
        // The second in order, and so in the second shard.
        course.write("submissions/sum/asleep.rs", sleeper(2));
        course.write("problems/sum.toml", format!("time_limit = 30\n{SUM_SPEC}"));
        let gavel = start(&course, &["grade", "--slurm", "3", "--json", "cluster.json"]);
        kill_process(wait_for(|| grader_of("2/3")), Signal::KILL).unwrap();
        finish(gavel)
            .exits(1)
            .says("submitted 3 shards as Slurm job")
            .says("shard 2 was lost (FAILED)")
            .says("submitted 1 shard as Slurm job")
            .says("3/3 shards done")
            .says("exit code 7");
        let local = course.grade(&["--no-cache"]).exits(1).json();
        assert_eq!(unmeasured(saved(&course, "cluster.json")), unmeasured(local));
        assert_eq!(shared_folders(&course), 0);
    });
}

#[test]
#[ignore = "needs Slurm"]
fn a_shard_that_slurm_cancels_leaves_no_half_result() {
    in_cluster(|| {
        let course = course(&[("a.sh", RIGHT), ("asleep.rs", &sleeper(2))]);
        let gavel = start(&course, &["grade", "--slurm=2", "--time-scale=15", "--json=-"]);
        wait_for(|| grader_of("2/2"));
        tool(&course, "scancel", &["1_2"]).exits(0);
        let ran = finish(gavel).exits(0).says("shard 2 was lost (CANCELLED)");
        assert_eq!(column(&ran.json()["results"], "score"), [100.0, 100.0]);
    });
}

#[test]
#[ignore = "needs Slurm"]
fn passes_on_sbatch_options_and_cancels_the_array_on_ctrl_c() {
    in_cluster(|| {
        let course = course(&[]);
        for number in 1..=3 {
            course.write(format!("submissions/sum/{number}.rs"), sleeper(100));
        }
        let sbatch = ["--sbatch", "--job-name='week 2' -t 7", "--sbatch=--cpus-per-task=2"];
        let gavel =
            start(&course, &[&["grade", "--slurm=3", "--time-scale=99"], &sbatch[..]].concat());
        wait_for(|| grader_of("1/3"));
        assert_eq!(queue(&course, "%j,%l,%c"), "week 2,7:00,2\n".repeat(3));
        kill_process(Pid::from_child(&gavel), Signal::INT).unwrap();
        finish(gavel).exits(130);
        let states = queue(&course, "%T");
        assert!(states.lines().all(|state| state == "COMPLETING"), "{states}");
        wait_for(|| grader_of("1/3").is_none().then_some(()));
        assert_eq!(shared_folders(&course), 0);
    });
}

#[test]
#[ignore = "needs Slurm"]
fn the_nodes_get_the_same_arguments_whatever_they_hold() {
    in_cluster(|| {
        let course = course(&[]);
        let name = "-it's $(a) `b` \"c\" %a.sh";
        course.write(format!("work here/{name}"), RIGHT).write("common 100%j/.keep", "");
        let common = ["-C", "work here", "grade", "-psum", "--case=hidden", "-j1", "--json=-"];
        let grade =
            |flags: &[&str]| course.gavel(&[&common, flags, &["--", name]].concat()).exits(0);
        let spread = grade(&["--slurm=5", "--slurm-dir=../common 100%j"]).says("submitted 1 shard");
        assert_eq!(unmeasured(spread.json()), unmeasured(grade(&[]).json()));
    });
}

#[test]
#[ignore = "needs Slurm"]
fn what_slurm_refuses_or_keeps_losing_is_explained() {
    in_cluster(|| {
        let course = course(&[("a.sh", RIGHT)]);
        let with = |options: &str| course.gavel(&["grade", "--slurm=1", "--sbatch", options]);
        with("--partition=absent").exits(2).says("nvalid partition");
        with("--array=1-9").exits(2).says("gavel makes the array");
        with("--comment='open").exits(2).says("open quotation");
        assert_eq!(shared_folders(&course), 0);

        let gavel = start(&course, &["grade", "--slurm=1", "--sbatch=--hold"]);
        for _ in 0..3 {
            let held = wait_for(|| {
                Some(queue(&course, "%r %F").trim().strip_prefix("JobHeldUser ")?.to_owned())
            });
            course.write("problems/sum.toml", "time_limt = 1");
            tool(&course, "scontrol", &["release", &held]).exits(0);
        }
        finish(gavel)
            .exits(3)
            .says("shard 1 was lost 3 times")
            .says("time_limt")
            .says(".gavel-slurm");
        assert_eq!(shared_folders(&course), 1);
    });
}

#[test]
fn without_slurm_it_says_what_is_missing() {
    let course = course(&[("a.sh", RIGHT)]);
    let mut gavel = course.command(&["grade", "--slurm=2"]);
    let ran = CommandOutput::from(gavel.env("PATH", course.path("problems")).output().unwrap());
    ran.exits(2).says("sbatch could not be run");
    assert_eq!(shared_folders(&course), 0);
}
