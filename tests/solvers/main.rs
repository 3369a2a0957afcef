//! Variants, objectives and seeds, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod against;
mod anytime;
mod host_builds;
mod objectives;
mod pages;
mod quality;
mod records;
mod variants;

use serde_json::Value;
use support::{CommandOutput, Course};

const SETTINGS: &str =
    "host_builds = true\n[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\n";
/// Accepts a whole number, which is then the objective.
const VERIFIER: &str = "read value < \"$1\"\n\
    case $value in '' | *[!0-9-]* | ??????????*) echo 'not a number'; exit 1;; esac\n\
    echo \"case 7 is valid: cost = $value\"\n";
const CHECKER: &str =
    "checker = { program = 'verify.sh', protocol = 'exit-code', args = ['{output}'] }\n";
const OBJECTIVE: &str = "objective = { goal = 'min', after = 'cost', best = 'best.toml' }\n";
const CASES: &str =
    "case = [{ name = 'a', input = '100', sample = true }, { name = 'b', input = '200' }]\n";
/// Prints its input plus its first argument.
const ADD: &str = "read n; echo $((n + ${1:-0} + ${EXTRA:-0}))\n";

/// A course whose problem `p` has an objective, the cases `a` and `b`, and these further keys.
fn course(keys: &str) -> Course {
    let course = Course::new();
    course.write("gavel.toml", SETTINGS).write("problems/verify.sh", VERIFIER).write("add.sh", ADD);
    write_spec(&course, keys);
    course
}

fn write_spec(course: &Course, keys: &str) {
    course.write("problems/p.toml", [CHECKER, OBJECTIVE, CASES, keys].concat());
}

/// A `[[variant]]` that runs `ADD`.
fn adding(name: &str, amount: i32) -> String {
    format!("[[variant]]\nname = '{name}'\nsource = '../add.sh'\nargs = [{amount}]\n")
}

fn objectives(result: &Value) -> Vec<f64> {
    support::of_cases(result, "objective").iter().map(|value| value.as_f64().unwrap()).collect()
}

fn bench(course: &Course, arguments: &[&str]) -> CommandOutput {
    course.gavel(&[&["bench", "--json", "-"], arguments].concat())
}

/// What a benchmark says of this variant.
fn timed(ran: &CommandOutput, name: &str) -> Value {
    let variants = ran.json()["problems"][0]["variants"].as_array().unwrap().clone();
    variants.into_iter().find(|variant| variant["submission"] == name).unwrap()
}
