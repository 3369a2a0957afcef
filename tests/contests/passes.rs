//! Problems that run a solution several times on one case.

use crate::package::{CURRENT, Package};
use crate::support::{Course, program};

/// The first pass turns a word into any other word, and the second must turn that back.
const CHECKER: &str = r#"use std::fs::*;
fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let (input, folder) = (read_to_string(&arguments[1]).unwrap(), &arguments[3]);
    let output = std::io::stdin().lines().next().unwrap().unwrap();
    let is_right = match read_to_string(format!("{folder}word")) {
        Ok(word) => word.trim() == output,
        Err(_) => {
            write(format!("{folder}word"), &input).unwrap();
            write(format!("{folder}nextpass.in"), format!("{output}\n")).unwrap();
            input.trim() != output
        }
    };
    std::process::exit(if is_right { 42 } else { 43 });
}"#;

fn printing(expression: &str) -> String {
    let read = "let word = std::io::stdin().lines().next().unwrap().unwrap();";
    program(&format!("{read} println!(\"{{}}\", {expression});"))
}

#[test]
fn each_pass_gets_the_checkers_input_and_nothing_of_the_run_before() {
    let package = Package::bare(&format!("{CURRENT}type: multi-pass\n"));
    package.write("data/secret/1.in", "queen\n").write("output_validator/check.rs", CHECKER);
    package
        .write("submissions/accepted/right.rs", printing("String::from_iter(word.chars().rev())"));
    let smuggle = r#"std::fs::read_to_string("kept").unwrap_or_else(|_| {
        std::fs::write("kept", &word).unwrap(); word + "x" })"#;
    package.write("submissions/wrong_answer/smuggler.rs", printing(smuggle));
    let ran = package.import_and_grade().exits(0);
    ran.verdict("right.rs", "AC");
    let case = &ran.verdict("smuggler.rs", "WA")["cases"][0];
    assert!(case["message"].as_str().unwrap().ends_with("in pass 2"), "{case}");
    package.course.gavel(&["verify", "sum", "--case", "secret/1"]).exits(2).says("several passes");
}

#[test]
fn an_interactor_can_ask_for_another_pass_but_not_for_too_many() {
    let course = Course::new().unoptimised();
    let spec = "[checker]\nprogram = 'check.rs'\ninteractive = true\npasses = 2\n[[case]]\ninput = 'queen'\n";
    let interactor = CHECKER.replace("let output", "print!(\"{input}\"); let output");
    course.write("problems/p.toml", spec).write("problems/check.rs", &interactor);
    course.write("submissions/p/back.rs", printing("String::from_iter(word.chars().rev())"));
    course.write("submissions/p/longer.rs", printing("word + \"x\""));
    let ran = course.grade(&[]).exits(1);
    ran.verdict("back.rs", "AC");
    ran.verdict("longer.rs", "WA");
    course.write("problems/check.rs", interactor.replacen("{folder}word", "{folder}none", 1));
    course.grade(&[]).exits(3).says("more than 2 passes").verdict("back.rs", "JE");
}

#[test]
fn a_next_input_that_is_a_link_is_a_judge_error() {
    let written = r#"write(format!("{folder}nextpass.in"), format!("{output}\n"))"#;
    let linked = r#"std::os::unix::fs::symlink("word", format!("{folder}nextpass.in"))"#;
    let course = Course::new().unoptimised();
    let spec = "[checker]\nprogram = 'check.rs'\npasses = 2\n[[case]]\ninput = 'queen'\n";
    course.write("problems/p.toml", spec);
    course.write("problems/check.rs", CHECKER.replace(written, linked));
    course.write("submissions/p/longer.rs", printing("word + \"x\""));
    course.grade(&[]).exits(3).verdict("longer.rs", "JE");
}
