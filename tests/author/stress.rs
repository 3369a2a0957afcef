use crate::support::{CommandOutput, Course, program};
use crate::{new_sum, summing};

const SPEC: &str = "problems/sum.toml";
const OVERFLOW: &str = "submissions/sum/overflow.rs";

fn stress(course: &Course, path: &str, more: &[&str]) -> CommandOutput {
    let fixed = ["stress", path, "--seed", "7", "--time", "10m", "--shrink-time", "10m"];
    course.gavel(&[&fixed, more].concat())
}

#[test]
fn it_prints_the_input_the_diff_and_the_cause() {
    let course = new_sum().unoptimised();
    let ran = stress(&course, OVERFLOW, &["--save", "small.in"]).exits(1);
    let small = course.read("small.in");
    let numbers: Vec<u64> = small.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert!(numbers.len() <= 5 && numbers[1..].iter().sum::<u64>() >= 1 << 31, "{small}");
    ran.says("--seed 7")
        .says(&format!("│ {}", small.lines().nth(1).unwrap()))
        .says("first difference at line 1")
        .says("An integer overflows at overflow.rs:7:9");
}

#[test]
fn a_right_solution_passes_and_the_budget_ends_the_search() {
    let course = new_sum().unoptimised();
    let right = "submissions/sum/accepted.rs";
    stress(&course, right, &["--runs", "20", "--save", "none.in"]).exits(0).says("up to size 100");
    assert!(!course.path("none.in").exists());
    course.gavel(&["stress", right, "--time", "100ms"]).exits(0).says("No failure found");
    stress(&course, OVERFLOW, &["--runs", "20", "--max-size", "9"]).exits(0).says("up to size 9");
}

#[test]
fn the_printed_seed_repeats_the_run_whatever_the_jobs() {
    let course = new_sum().unoptimised();
    course.write("sum.rs", summing(r#"println!("{}", sum + u64::from(sum % 7 == 3));"#));
    let first = course.gavel(&["stress", "sum.rs", "-j", "1", "--time", "10m"]).exits(1);
    let seed = first.stdout.split("--seed ").nth(1).unwrap().lines().next().unwrap();
    let again = course.gavel(&["stress", "sum.rs", "-j", "3", "--time", "10m", "--seed", seed]);
    assert_eq!(again.exits(1).stdout, first.stdout);
}

#[test]
fn shrinking_keeps_to_the_failure_that_was_found() {
    let course = new_sum().unoptimised();
    // Only edited inputs have two or three numbers, and they crash at another place.
    let body = "assert!(numbers.len() != 2 && numbers.len() != 3, \"other\");\n\
                assert!(numbers.len() < 4, \"found\");\nprintln!(\"{sum}\");";
    course.write("sum.rs", summing(body));
    stress(&course, "sum.rs", &["--save", "small.in"]).exits(1).says("found").never_says("other");
    assert_eq!(course.read("small.in"), "4\n0 0 0 0\n");
}

#[test]
fn with_no_reference_it_finds_only_crashes_and_says_so() {
    let course = new_sum().unoptimised();
    let case = "[[case]]\ninput = \"1\\n1\"\nanswer = \"1\"";
    course.write(SPEC, format!("generator = \"sum/generate.rs\"\n{case}"));
    stress(&course, OVERFLOW, &["--runs", "10"]).exits(0).says("cannot find wrong answers");
    course.write("sum.rs", summing("assert!(numbers.len() < 9);"));
    stress(&course, "sum.rs", &["--save", "crash.in"]).exits(1).says("RE").says("no validator");
    assert!(course.read("crash.in").starts_with("9\n"));
}

#[test]
fn a_broken_problem_is_a_judge_error() {
    let course = new_sum().unoptimised();
    course.replace("problems/sum/validate.rs", "1..=10_000", "2..=10_000");
    stress(&course, OVERFLOW, &[]).exits(3).says("the generator and the validator disagree");
    let course = new_sum().unoptimised();
    course.write("problems/sum/reference.rs", program("panic!()"));
    stress(&course, OVERFLOW, &[]).exits(3).says("seed 7, size 1, the reference");
}

#[test]
fn mistakes_of_use_name_their_remedy() {
    let course = new_sum().unoptimised();
    stress(&course, "submissions/sum", &[]).exits(2).says("name one of them");
    stress(&course, OVERFLOW, &["--save", OVERFLOW]).exits(2).says("name a new file for it");
    stress(&course, OVERFLOW, &["--save", "no/such/folder"]).exits(2).says("cannot save");
    course.gavel(&["stress", OVERFLOW, "--time", "soon"]).exits(2).says("like 30s");
    course.write("sum.rs", "fn main() { oops }");
    stress(&course, "sum.rs", &[]).exits(1).says("does not compile").says("sum.rs:1");
    course.write(SPEC, crate::support::SUM_SPEC);
    stress(&course, OVERFLOW, &[]).exits(2).says("has no generator");
}

#[test]
fn it_works_with_a_checker_and_with_an_interactor() {
    let course = Course::new();
    course.gavel(&["init"]).exits(0);
    let wraps = "submissions/domination-completion/wraps_around.rs";
    stress(&course, wraps, &[]).exits(1).says("Q your queen");
    let slow = "submissions/hidden-queen/one_step.rs";
    stress(&course, slow, &[]).exits(1).says("transcript").never_says("cannot find wrong");
}
