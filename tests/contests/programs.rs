//! A package's own programs: checkers of several files, interactors, validators and harnesses.

use crate::package::{CURRENT, Package, adder, right_below};
use crate::support::of_cases;

/// Accepts an output that is as near to the answer as its first flag says.
const NEAR: &str = r#"
mod read;
fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let answer = read::number(std::fs::File::open(&arguments[2]).unwrap());
    let is_near = (answer - read::number(std::io::stdin())).abs() <= arguments[4].parse().unwrap();
    std::process::exit(if is_near { 42 } else { 43 });
}"#;

const READ: &str = "pub fn number(from: impl std::io::Read) -> i64 {
    std::io::read_to_string(from).unwrap().trim().parse().unwrap()
}";

#[test]
fn a_checker_of_several_files_gets_its_flags() {
    for (settings, folder) in [
        ("validation: custom\nvalidator_flags: 1\n", "output_validators/near"),
        (CURRENT, "output_validator"),
    ] {
        let package = Package::new(settings);
        package.write(&format!("{folder}/near.rs"), NEAR).write(&format!("{folder}/read.rs"), READ);
        if settings == CURRENT {
            for top in ["sample", "secret"] {
                package
                    .write(&format!("data/{top}/test_group.yaml"), "output_validator_args: [1]\n");
            }
        }
        package.write("submissions/accepted/near.rs", adder("sum += 1;"));
        package.write("submissions/wrong_answer/far.rs", adder("sum += 2;"));
        package.import_and_grade().exits(0).verdict("near.rs", "AC");
    }
}

#[test]
fn a_checker_may_have_build_and_run_scripts() {
    let package = Package::new(CURRENT);
    package.write("output_validator/build", "#!/bin/sh\necho 42 > accept\n");
    let run =
        "#!/bin/sh\ncmp -s - \"$2\" || exit 43\nexit \"$(cat \"$(dirname \"$0\")/accept\")\"\n";
    package.write("output_validator/run", run);
    package.write("submissions/wrong_answer/small.rs", right_below(100));
    package.import_and_grade().exits(0).verdict("small.rs", "WA");
    package.course.write("problems/sum/checker/build", "#!/bin/sh\necho no luck; exit 1\n");
    package.course.grade(&[]).exits(3).says("no luck");
}

#[test]
fn scripts_saved_on_windows_or_with_no_first_line_still_run() {
    let package = Package::new(CURRENT);
    package.write("output_validator/build", "\u{feff}#!/bin/sh\r\ntrue\r\n");
    package.write("output_validator/run", "cmp -s - \"$2\" || exit 43\r\nexit 42\r\n");
    package.write("submissions/wrong_answer/small.rs", right_below(100));
    package.import_and_grade().exits(0).verdict("small.rs", "WA");
}

#[test]
#[ignore = "needs g++"]
fn a_build_script_may_call_a_compiler() {
    let package = Package::new(CURRENT);
    package.write("output_validator/build", "#!/bin/sh\ng++ -DCODE=42 -o run check.cpp\n");
    package.write("output_validator/check.cpp", "int main() { return CODE; }\n");
    package.write("submissions/accepted/anything.rs", right_below(0));
    package.import_and_grade().exits(0).verdict("anything.rs", "AC");
}

#[test]
fn an_interactive_package_keeps_its_inputs_secret() {
    let package = Package::new(&format!("{CURRENT}type: interactive\n"));
    let interactor = "#!/bin/sh\ncat \"$1\"\nread -r sum\n[ \"$sum\" = \"$(cat \"$2\")\" ] && exit 42\nexit 43\n";
    package.write("output_validator/run", interactor);
    package
        .write("statement/problem.en.md", "Add.\n")
        .write("data/sample/1.interaction", "<2 1\n>3\n");
    let by_line = |source: String| {
        source.replace("read_to_string(std::io::stdin())", "stdin().lines().next().unwrap()")
    };
    package.write("submissions/accepted/right.rs", by_line(adder("")));
    package.write("submissions/wrong_answer/small.rs", by_line(right_below(100)));
    let result = package.import_and_grade().exits(0).verdict("small.rs", "WA");
    assert_eq!(of_cases(&result, "sample"), [false; 3]);
    assert_eq!(result["cases"][2]["detail"]["transcript"], "< 499 1\n> -1\n");
    package.course.gavel(&["show", "sum"]).exits(0).says("<2 1");
}

#[test]
fn validators_get_the_flags_of_each_group_and_the_constants() {
    let package = Package::new(&format!("{CURRENT}constants:\n  valid: 42\n"));
    let validator = "#!/bin/sh\nread -r a b\n[ \"$a\" -le \"${1:-9}\" ] && exit {{valid}}\necho \"$a is too large\"\n";
    package.write("input_validators/bounds/run", validator).write("input_validators/a.ctd", "EOF");
    package.write("data/secret/test_group.yaml", "input_validator_args: [100]\n");
    package.import().exits(0).says("input_validators/a.ctd");
    let ran = package.course.gavel(&["check"]).exits(1);
    ran.says("499 is too large").never_says("41 is too large");
}

#[test]
fn a_harness_is_laid_over_the_solutions_in_its_language() {
    let package = Package::new("");
    let main = adder("sum = right::keep(sum);");
    package.write("include/rust/main.rs", format!("mod right;\n{main}"));
    package.write("include/python3/main.py", "import os, subprocess\n");
    package.write("submissions/accepted/right.rs", "pub fn keep(sum: i64) -> i64 { sum }");
    package.write("submissions/wrong_answer/right.rs", "pub fn keep(_: i64) -> i64 { 0 }");
    package.import().exits(0).says("its harness starts processes");
    package.course.grade(&[]).exits(0).verdict("wrong_answer-right.rs", "WA");
}
