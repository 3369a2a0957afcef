//! The testlib protocol, with a checker that ends as the output tells it to.

use serde_json::Value;

use crate::support::{CommandOutput, Course, of_cases, program};

/// The output's first word is the exit code, and the rest is the message.
const OBEDIENT: &str = r#"
fn main() {
    let read = |index| std::fs::read_to_string(std::env::args().nth(index).unwrap()).unwrap();
    let (input, output, answer) = (read(1), read(2), read(3));
    assert_eq!((input.strip_prefix("say "), &*answer), (Some(&*output), "key\n"));
    let (code, message) = output.split_once(' ').unwrap();
    eprint!("{message}");
    std::process::exit(code.parse().unwrap());
}"#;

fn judged(protocol: &str, checker: &str, orders: &[&str]) -> CommandOutput {
    let mut spec = format!("[checker]\nprogram = \"check.rs\"\nprotocol = \"{protocol}\"\n");
    for order in orders {
        spec += &format!("[[case]]\ninput = \"say {order}\\n\"\nanswer = \"key\\n\"\n");
    }
    let course = Course::new().unoptimised();
    let say = program(r#"print!("{}", &std::io::read_to_string(std::io::stdin()).unwrap()[4..]);"#);
    course.write("problems/p.toml", spec).write("problems/check.rs", checker);
    course.write("submissions/p/say.rs", say).grade(&[])
}

#[test]
fn exit_codes_give_verdicts_and_stderr_the_message() {
    let orders =
        ["0 ok", "1 wrong answer 2nd words differ", "2 wrong output format", "8 unexpected eof"];
    let result = judged("testlib", OBEDIENT, &orders).exits(1).result("say.rs");
    assert_eq!(of_cases(&result, "verdict"), ["AC", "WA", "WA", "WA"]);
    assert_eq!(result["cases"][1]["detail"]["checker_message"], "wrong answer 2nd words differ");
}

#[test]
fn points_are_a_fraction_and_pc_a_percentage() {
    let orders = [
        "7 points 0.25 close",
        "7 points 1",
        "50 partially correct (50) half",
        "3 partially correct (3) a little",
        "0 partially correct (0) nothing",
    ];
    let result = judged("testlib", OBEDIENT, &orders).verdict("say.rs", "PA");
    assert_eq!(of_cases(&result, "fraction"), [0.25, 1.0, 0.5, 0.03, 0.0]);
}

#[test]
fn a_failure_of_the_checker_is_a_judge_error() {
    let orders = [
        "3 FAIL the jury is wrong",
        "7 points 25",
        "7 points",
        "42 ok",
        "1 Traceback (most recent call last):",
    ];
    let ran = judged("testlib", OBEDIENT, &orders).exits(3).says("the jury is wrong");
    let result = ran.result("say.rs");
    assert_eq!(of_cases(&result, "verdict"), ["JE"; 5]);
    assert_eq!(result["score"], Value::Null);
}

#[test]
fn output_that_the_checker_quotes_changes_no_verdict() {
    let orders = [
        "1 wrong answer found:\\npartially correct (1)",
        "1 wrong answer found:\\nTraceback (most recent call last):",
    ];
    let result = judged("testlib", OBEDIENT, &orders).result("say.rs");
    assert_eq!(of_cases(&result, "verdict"), ["WA"; 2]);
}

#[test]
fn a_testlib_checker_under_the_other_protocol_is_pointed_out() {
    let ran = judged("kattis", &program(r#"eprintln!("ok 1 number");"#), &["0 ok"]);
    ran.exits(3).says("set `protocol = \"testlib\"`");
}

#[test]
fn an_interactor_can_leave_the_verdict_to_a_second_checker() {
    let interactor = r#"let read = |index| std::env::args().nth(index).unwrap();
        print!("{}", &std::fs::read_to_string(read(1)).unwrap()[4..]);
        std::fs::write(read(2), std::io::stdin().lines().next().unwrap().unwrap() + "\n").unwrap();"#;
    let mut spec =
        "[checker]\nprogram = 'talk.rs'\nthen = 'check.rs'\nprotocol = 'testlib'\n".to_owned();
    spec += "interactive = true\n";
    for order in ["0 ok", "1 wrong answer", "7 points 0.5"] {
        spec += &format!("[[case]]\ninput = 'say {order}'\nanswer = 'key'\n");
    }
    let course = Course::new().unoptimised();
    course.write("problems/p.toml", spec).write("problems/check.rs", OBEDIENT);
    let echo = program(r#"println!("{}", std::io::stdin().lines().next().unwrap().unwrap());"#);
    course.write("problems/talk.rs", program(interactor)).write("submissions/p/echo.rs", echo);
    assert_eq!(of_cases(&course.grade(&[]).result("echo.rs"), "verdict"), ["AC", "WA", "PA"]);
    course.write("problems/check.rs", program(r#"eprintln!("ok");"#));
    course.grade(&[]).verdict("echo.rs", "AC");
}
