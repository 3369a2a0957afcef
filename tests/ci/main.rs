//! Reports for CI, `compare`, `bench`, shards and Slurm, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod against;
mod annotations;
mod bench;
mod bench_scope;
mod class;
mod compare;
mod guide;
mod reports;
mod saved;
mod shards;
mod slurm;

use std::path::{Path, PathBuf};

use serde_json::Value;
use support::{CommandOutput, Course, SUM_SPEC};

/// Most submissions here are shell scripts, which need no build.
const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\n";
const RIGHT: &str = "read a b; echo $((a + b))\n";
/// Passes only the sample.
const HALF_RIGHT: &str = "echo 3\n";
const CRASH: &str = "exit 7\n";

/// A course with the problem `sum`, and these submissions to it.
fn course(submissions: &[(&str, &str)]) -> Course {
    let course = Course::with_sum();
    course.write("gavel.toml", SHELL);
    for (name, source) in submissions {
        course.write(format!("submissions/sum/{name}"), source);
    }
    course
}

/// Seven submissions to two problems: `half.sh` fails as expected, and `crash.sh` does not.
fn mixed_course() -> Course {
    let course = course(&[
        ("a.sh", RIGHT),
        ("b.sh", RIGHT),
        ("crash.sh", CRASH),
        ("half.sh", HALF_RIGHT),
        ("z.sh", RIGHT),
    ]);
    course
        .write("problems/sum.toml", format!("{SUM_SPEC}[expect]\n'half.sh' = 'WA'\n"))
        .write("problems/twice.toml", "[[case]]\ninput = '4 4'\nanswer = '8'\n")
        .write("submissions/twice/add.sh", RIGHT)
        .write("submissions/twice/double.sh", "read a b; echo $((a * 2))\n");
    course
}

/// Gives the course a problem whose checker crashes, and a submission to it.
fn add_judge_error(course: &Course) {
    course
        .write("problems/broken.toml", format!("checker.program = 'check.sh'\n{SUM_SPEC}"))
        .write("problems/check.sh", CRASH)
        .write("submissions/broken/victim.sh", RIGHT);
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a program other than gavel in the course.
#[track_caller]
fn tool(course: &Course, program: &str, arguments: &[&str]) -> CommandOutput {
    let output = course.command_of(program, arguments).output();
    output.unwrap_or_else(|cause| panic!("{program}: {cause}; see .ci/setup/ci.sh")).into()
}

fn saved(course: &Course, name: &str) -> Value {
    serde_json::from_str(&course.read(name)).unwrap()
}

/// One field of each item of a list.
fn column(items: &Value, field: &str) -> Vec<Value> {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// A report without all that may differ between two runs of the same work.
fn unmeasured(mut report: Value) -> Value {
    report.as_object_mut().unwrap().remove("date");
    for result in report["results"].as_array_mut().unwrap() {
        for case in result["cases"].as_array_mut().unwrap() {
            for field in ["cpu_ms", "wall_ms", "memory_kib", "cached"] {
                case.as_object_mut().unwrap().remove(field).unwrap();
            }
        }
    }
    report
}
