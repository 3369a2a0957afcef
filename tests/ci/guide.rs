//! The examples in docs/ci.md: linted, and their gavel commands run.

use std::path::Path;

use serde_json::Value;

use crate::bench::SLOW;
use crate::support::{CommandOutput, Course, GAVEL, tours};
use crate::{CRASH, RIGHT, course, in_project, tool};

/// The block that starts with a comment naming this file.
fn example(file: &str) -> String {
    let guide = std::fs::read_to_string(in_project("docs/ci.md")).unwrap();
    let start = guide.split_once(&format!("\n# {file}\n")).unwrap().1;
    start.split_once("```").unwrap().0.to_owned()
}

const WORKSPACE: &str = ".github/workflows/guard.yml";
const GITHUB: &str = ".github/workflows/solvers.yml";
const GITLAB: &str = ".gitlab-ci.yml";

#[test]
#[ignore = "needs actionlint and check-jsonschema"]
fn the_examples_pass_their_linters() {
    let course = Course::new();
    for file in [WORKSPACE, GITHUB, GITLAB] {
        course.write(file, example(file));
        // A pull request from a fork gets neither.
        assert!(!example(file).contains("vars.") && !example(file).contains("secrets."), "{file}");
    }
    tool(&course, "actionlint", &[WORKSPACE, GITHUB]).exits(0);
    tool(&course, "check-jsonschema", &["--builtin-schema=vendor.gitlab-ci", GITLAB]).exits(0);
}

/// Runs a job's gavel commands with the variables that either service would set.
fn run_job(course: &Course, commands: &[Value], shard: &str) -> CommandOutput {
    let commands = commands.iter().filter_map(Value::as_str);
    let script = Vec::from_iter(commands.filter(|command| command.contains("gavel ")));
    let folder = Path::new(GAVEL).parent().unwrap();
    let mut shell = course.command_of("bash", &["-ec", &script.join("\n")]);
    shell.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    shell.envs([
        ("SHARD", shard),
        ("CI_NODE_INDEX", shard),
        ("SHARDS", "3"),
        ("CI_NODE_TOTAL", "3"),
    ]);
    shell.envs([("BASE", "main"), ("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main")]);
    shell.env("GITHUB_STEP_SUMMARY", "summary.md").output().unwrap().into()
}

#[test]
#[ignore = "needs git"]
fn the_examples_fail_a_solver_that_became_wrong_or_slower() {
    let [github, gitlab] =
        [GITHUB, GITLAB].map(|file| serde_norway::from_str::<Value>(&example(file)).unwrap());
    let jobs = ["grade", "report", "bench"];
    let github = jobs.map(|job| crate::column(&github["jobs"][job]["steps"], "run"));
    let gitlab = jobs.map(|job| gitlab[job]["script"].as_array().unwrap().clone());
    for [grade, report, bench] in [github, gitlab] {
        let course = course(&[("a.sh", RIGHT), ("b.sh", RIGHT)]);
        course.commit();
        for (source, report_exit, bench_exit) in [(RIGHT, 0, 0), (CRASH, 1, 1), (SLOW, 0, 1)] {
            course.write("submissions/sum/a.sh", source);
            for shard in ["1", "2", "3"] {
                run_job(&course, &grade, shard).exits(0);
            }
            run_job(&course, &report, "").exits(report_exit).says("2 submissions");
            run_job(&course, &bench, "").exits(bench_exit).says("2 variants");
        }
    }
}

#[test]
#[ignore = "needs git"]
fn the_first_example_guards_a_workspace() {
    let course = Course::new();
    tours::write(&course, 2, 60);
    course.write("gavel.toml", example("gavel.toml"));
    course.write("problems/tsp.toml", example("problems/tsp.toml")).commit();
    let workflow: Value = serde_norway::from_str(&example(WORKSPACE)).unwrap();
    let steps = crate::column(&workflow["jobs"]["guard"]["steps"], "run");
    run_job(&course, &steps, "").exits(0).says("unchanged");
    course.write(tours::LIBRARY_PATH, tours::library_with("DETOUR", "1.1"));
    run_job(&course, &steps, "").exits(1);
    assert!(course.read("summary.md").contains("## ✗ 2 of 2 variants worse in quality"));
}
