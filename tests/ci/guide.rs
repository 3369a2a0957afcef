//! The examples in docs/ci.md: linted, and their gavel commands run.

use std::path::Path;

use serde_json::Value;

use crate::bench::SLOW;
use crate::support::{CommandOutput, Course, GAVEL};
use crate::{CRASH, RIGHT, commit, course, in_project, tool};

/// The YAML block that starts with a comment naming this file.
fn example(file: &str) -> String {
    let guide = std::fs::read_to_string(in_project("docs/ci.md")).unwrap();
    let start = guide.split_once(&format!("```yaml\n# {file}\n")).unwrap().1;
    start.split_once("```").unwrap().0.to_owned()
}

const GITHUB: &str = ".github/workflows/solvers.yml";
const GITLAB: &str = ".gitlab-ci.yml";

#[test]
#[ignore = "needs actionlint and check-jsonschema"]
fn the_examples_pass_their_linters() {
    let course = Course::new();
    course.write(GITHUB, example(GITHUB)).write(GITLAB, example(GITLAB));
    tool(&course, "actionlint", &[GITHUB]).exits(0);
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
        commit(&course);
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
