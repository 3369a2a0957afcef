//! Checker programs, by the Kattis protocol.

use serde_json::{Value, json};

use crate::support::{of_cases, program};
use crate::{ECHO, cases, course};

/// Does what the output tells it to.
const OBEDIENT: &str = r#"
fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let order = std::io::read_to_string(std::io::stdin()).unwrap();
    let write = |name: &str, text: &str| std::fs::write(format!("{}{name}", arguments[3]), text).unwrap();
    let read = |index: usize| std::fs::read_to_string(&arguments[index]).unwrap();
    write("teammessage.txt", &format!("saw {} {} {:?}", read(1).trim(), read(2).trim(), &arguments[4..]));
    write("judgemessage.txt", "staff only");
    let (verb, value) = order.trim().split_once(' ').unwrap();
    match verb {
        "exit" => std::process::exit(value.parse().unwrap()),
        "panic" => panic!("the checker has a bug"),
        "abort" => std::process::abort(),
        "sleep" => std::thread::sleep(std::time::Duration::from_secs(60)),
        file => write(file, value),
    }
    std::process::exit(42);
}
"#;

fn judged(orders: &[&str], checker_keys: &str) -> crate::support::CommandOutput {
    let pairs: Vec<(&str, &str)> = orders.iter().map(|order| (*order, "key")).collect();
    let spec = format!("[checker]\nprogram = \"check.rs\"\n{checker_keys}\n{}", cases(&pairs));
    course(&spec, &[("echo.rs", ECHO)]).write("problems/check.rs", OBEDIENT).grade(&[])
}

#[test]
fn a_checker_accepts_rejects_and_gives_partial_credit() {
    let ran = judged(
        &["exit 42", "score_multiplier.txt 0.5", "score.txt 5", "exit 43"],
        "args = [\"--flag\"]",
    )
    .exits(1);
    let result = ran.verdict("echo.rs", "WA");
    assert_eq!(of_cases(&result, "verdict"), ["AC", "PA", "PA", "WA"]);
    assert_eq!(result["score"], 25.0 + 12.5 + 5.0);
    let detail = &result["cases"][3]["detail"];
    assert_eq!(
        (&detail["checker_message"], &detail["judge_message"]),
        (&json!("saw exit 43 key [\"--flag\"]"), &json!("staff only"))
    );
}

#[test]
fn a_broken_checker_is_a_judge_error_with_no_score() {
    let orders = [
        "exit 43",
        "exit 0",
        "panic now",
        "abort now",
        "sleep now",
        "score_multiplier.txt 2",
        "score_multiplier.txt nan",
        "score.txt -1",
    ];
    let result = judged(&orders, "time_limit = 1")
        .exits(3)
        .says("the checker has a bug")
        .verdict("echo.rs", "JE");
    assert_eq!(of_cases(&result, "verdict")[1..], ["JE"; 7]);
    assert_eq!(result["score"], Value::Null);
}

#[test]
fn a_checker_that_does_not_build_is_a_judge_error() {
    let spec = format!("[checker]\nprogram = \"check.rs\"\n{}", cases(&[("1", "1")]));
    let course = course(&spec, &[("echo.rs", ECHO)]);
    let ran = course
        .write("problems/check.rs", program("oops"))
        .grade(&[])
        .exits(3)
        .says("problems/check.rs")
        .says("oops");
    assert_eq!(ran.verdict("echo.rs", "JE")["score"], Value::Null);
}

#[test]
fn cases_come_from_the_generator_and_answers_from_the_reference() {
    let spec = "generator = \"gen.rs\"\nreference = \"sum.rs\"\n[[case]]\nsample = true\ngenerate = { seed = 40, size = 2 }\n";
    let course = course(spec, &[("constant.rs", &program("println!(\"42\");"))]);
    course.write(
        "problems/gen.rs",
        program("for word in std::env::args().skip(1) { println!(\"{word}\"); }"),
    );
    course.write("problems/sum.rs", crate::support::SUM);
    course.grade(&[]).exits(0);
    course.gavel(&["show", "p"]).exits(0).says("│ 40\n  │ 2\n").says("│ 42");
    course.write("problems/sum.rs", program("panic!()"));
    course.grade(&[]).exits(3).says("the reference problems/sum.rs gave no answer");
}

#[test]
fn a_case_may_have_a_checker_of_its_own() {
    let spec = cases(&[("A", "a"), ("A", "a")]) + "checker = { ignore_case = true }\n";
    assert_eq!(
        of_cases(&course(&spec, &[("echo.rs", ECHO)]).grade(&[]).result("echo.rs"), "verdict"),
        ["WA", "AC"]
    );
}
