//! Each fault that `check` looks for, planted in a problem that passes without it.

use crate::support::{CommandOutput, Course, program};
use crate::{new_sum, summing};

const SPEC: &str = "problems/sum.toml";

/// Asserts that `topic` is at fault, and no other.
#[track_caller]
fn caught(course: &Course, topic: &str) -> CommandOutput {
    let ran = course.gavel(&["check"]).exits(1);
    let faults: Vec<&str> = ran.stdout.lines().filter_map(|it| it.strip_prefix("  ✗ ")).collect();
    assert!(matches!(faults[..], [only] if only.starts_with(topic)), "{}", ran.stdout);
    ran
}

fn with_checker(body: &str) -> Course {
    let course = new_sum().unoptimised();
    let main = format!(
        "let answer = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        let mut output = Vec::new();
        std::io::Read::read_to_end(&mut std::io::stdin(), &mut output).unwrap();
        let output = String::from_utf8_lossy(&output);
        std::process::exit(if {body} {{ 42 }} else {{ 43 }})"
    );
    course.write("problems/sum/check.rs", program(&main));
    course.replace(SPEC, "[expect]", "[checker]\nprogram = \"sum/check.rs\"\n[expect]");
    course
}

/// A right solution that first spends this much CPU time.
fn burning(milliseconds: u64) -> String {
    summing(&format!(
        "unsafe extern \"C\" {{ fn clock() -> i64; }}
        while numbers.len() == 3 && unsafe {{ clock() }} < {milliseconds}000 {{}}
        println!(\"{{sum}}\");"
    ))
}

#[test]
fn an_invalid_input() {
    let course = new_sum().unoptimised();
    course.replace(SPEC, "1\n0\n", "2\n0\n");
    caught(&course, "inputs").says("case one-number is not valid").says("expected 2 numbers");
}

#[test]
fn a_validator_gets_its_cases_arguments() {
    let course = new_sum().unoptimised();
    let strict = "std::process::exit(if std::env::args().len() > 1 { 43 } else { 42 })";
    course.write("problems/sum/validate.rs", program(strict));
    course.gavel(&["check"]).exits(0).says("the validator accepts even junk");
    course.replace(SPEC, "name = \"small\"", "name = \"small\"\nvalidator_args = [\"x\"]");
    caught(&course, "inputs").says("case small is not valid");
}

#[test]
fn a_reference_without_full_marks() {
    let course = new_sum().unoptimised();
    course.replace(SPEC, r#"answer = "6\n""#, r#"answer = "7\n""#);
    let ran = course.gavel(&["check"]).exits(1).says("✗ reference");
    ran.says("reference.rs gets WA on case sample").says("1 - 7");
}

#[test]
fn a_program_that_crashes_or_does_not_build() {
    let course = new_sum().unoptimised();
    course.write("problems/sum/reference.rs", program("panic!()"));
    caught(&course, "cases").says("gave no answer");
    course.write("problems/sum/generate.rs", "fn main() { oops }");
    caught(&course, "programs").says("problems/sum/generate.rs: it does not compile");
}

#[test]
fn a_generator_that_reads_the_clock_in_whole_seconds() {
    let course = new_sum().unoptimised();
    let now = "std::time::UNIX_EPOCH.elapsed().unwrap().as_secs()";
    course.replace("problems/sum/generate.rs", "arguments[0]", now);
    caught(&course, "generator").says("gave two different inputs");
}

#[test]
fn a_generator_that_is_wrong_at_a_size_that_no_case_uses() {
    let course = new_sum().unoptimised();
    course.replace("problems/sum/generate.rs", "(size * size,", "(size * size - 1,");
    caught(&course, "generator").says("size 1 gave an input that is not valid");
}

#[test]
fn a_checker_that_accepts_empty_output() {
    with_checker("output == answer").gavel(&["check"]).exits(0);
    let course = with_checker("output.lines().zip(answer.lines()).all(|(a, b)| a == b)");
    caught(&course, "checker").says("it accepts empty output");
}

#[test]
fn a_checker_that_accepts_junk() {
    let body =
        "!output.is_empty() && output.trim().parse::<i64>().map_or(true, |_| output == answer)";
    caught(&with_checker(body), "checker").says("it accepts junk words");
}

#[test]
fn a_checker_that_crashes_on_junk() {
    let body =
        "!output.is_empty() && output.trim().parse::<i64>().unwrap().to_string() == answer.trim()";
    caught(&with_checker(body), "checker").says("it breaks on junk words").says("InvalidDigit");
}

#[test]
fn an_interactor_that_crashes_on_silence() {
    let course = Course::new();
    let spec = "[checker]\nprogram = \"talk.rs\"\ninteractive = true\n[[case]]\ninput = \"1\"";
    let talk = "let line = std::io::stdin().lines().next().unwrap().unwrap_or_default();
        std::process::exit(if line == \"hello\" { 42 } else { 43 })";
    course.write("problems/talk.toml", spec).write("problems/talk.rs", program(talk));
    caught(&course, "checker").says("it breaks on empty output");
    course.replace("problems/talk.rs", ".next().unwrap()", ".flatten().next()");
    course.gavel(&["check"]).exits(0).says("3 warnings");
}

#[test]
fn a_doubled_case_however_it_was_saved() {
    let course = new_sum().unoptimised();
    course.write("problems/sum/again.in", "\u{feff}3\r\n1 2 3");
    course.replace(
        SPEC,
        "[expect]",
        "[[case]]\nname = \"again\"\ninput_file = \"sum/again.in\"\n[expect]",
    );
    caught(&course, "duplicates").says("cases sample and again have the same input");
}

#[test]
fn a_time_limit_that_is_too_tight() {
    let course = new_sum().unoptimised();
    course.write("submissions/sum/steady.rs", burning(750));
    caught(&course, "time limit").says("1 s is too tight; suggested: 3 s").says("steady.rs");
    course.replace(SPEC, r#""1s""#, r#""3s""#);
    course.gavel(&["check"]).exits(0);
}

#[test]
fn a_time_limit_that_is_too_loose() {
    let course = new_sum().unoptimised();
    course.write("submissions/sum/slow.rs", burning(330)).replace(SPEC, r#""1s""#, r#""300ms""#);
    course.replace(SPEC, "[expect]", "[expect]\n\"slow.rs\" = \"TLE\"");
    caught(&course, "time limit").says("300 ms is too loose; suggested: 200 ms").says("slow.rs");
    course.replace(SPEC, r#""300ms""#, r#""200ms""#);
    course.gavel(&["check", "sum"]).exits(0);
}

#[test]
#[ignore = "needs a minute, to time the solutions that must be too slow"]
fn the_bundled_problems_pass() {
    let course = Course::new();
    course.gavel(&["init"]).exits(0);
    course.gavel(&["check"]).exits(0).says("No fault in 9 problems").never_says("warning");
}
