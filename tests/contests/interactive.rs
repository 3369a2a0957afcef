//! Interactive runs: whose failure counts, and whose time.

use serde_json::Value;

use crate::support::{Course, of_cases};

const PRELUDE: &str = r#"
use std::{io::Write, process::exit, thread::sleep, time::Duration};
fn hear() -> String { std::io::stdin().lines().next().map_or(String::new(), Result::unwrap) }
fn burn(micros: i64) { extern "C" { fn clock() -> i64; } while unsafe { clock() } < micros {} }
"#;

/// Says a word, and accepts its echo.
const ECHO_TEST: &str = r#"println!("ping"); exit(if hear() == "ping" { 42 } else { 43 });"#;
const ECHO: &str = r#"println!("{}", hear());"#;

struct Talk<'a> {
    interactor: &'a str,
    solution: &'a str,
    cases: usize,
    /// More keys for the problem, and for its `[checker]`.
    keys: [&'a str; 2],
}

const TALK: Talk<'static> =
    Talk { interactor: ECHO_TEST, solution: ECHO, cases: 1, keys: ["", ""] };

impl Talk<'_> {
    /// Asserts the verdict of every case, and returns the first.
    #[track_caller]
    fn is(self, verdict: &str) -> Value {
        let [problem, checker] = self.keys;
        let mut spec =
            format!("{problem}\n[checker]\nprogram = \"talk.rs\"\ninteractive = true\n{checker}\n");
        spec.extend((0..self.cases).map(|case| format!("[[case]]\ninput = \"secret {case}\"\n")));
        let source = |body: &str| format!("{PRELUDE}fn main() {{ {body} }}");
        let course = Course::new().unoptimised();
        course.write("problems/p.toml", spec).write("problems/talk.rs", source(self.interactor));
        let ran = course.write("submissions/p/s.rs", source(self.solution)).grade(&[]);
        let result = ran.verdict("s.rs", verdict);
        assert_eq!(of_cases(&result, "verdict"), vec![verdict; self.cases], "{}", ran.stderr);
        assert!(verdict == "AC" || ran.stderr.contains("transcript"), "{}", ran.stderr);
        result["cases"][0].clone()
    }
}

#[test]
fn a_failure_shows_the_transcript() {
    TALK.is("AC");
    let case = Talk { solution: r#"hear(); println!("pong\x1b");"#, ..TALK }.is("WA");
    assert_eq!(case["detail"]["transcript"], "< ping\n> pong\\x1b\n");
}

#[test]
fn a_program_that_dies_after_its_rejection_is_always_wrong_and_never_crashed() {
    let writes_on = r#"for _ in 0..100_000 { println!("wrong"); } exit(1);"#;
    let reads_on = r#"hear(); println!("wrong"); hear().parse::<i32>().unwrap();"#;
    for solution in [writes_on, reads_on] {
        Talk { solution, cases: 200, ..TALK }.is("WA");
    }
}

#[test]
fn a_wrong_line_counts_before_the_crash_that_follows_it_at_once() {
    Talk { solution: r#"println!("wrong"); exit(1);"#, cases: 50, ..TALK }.is("WA");
}

#[test]
fn an_early_exit_is_wrong_and_an_early_crash_is_a_crash() {
    Talk { solution: "", cases: 50, ..TALK }.is("WA");
    Talk { solution: "panic!()", cases: 50, ..TALK }.is("RE");
}

#[test]
fn a_crash_after_the_right_answer_is_a_crash() {
    Talk { solution: &format!("{ECHO} hear(); exit(3);"), ..TALK }.is("RE");
}

#[test]
fn a_program_that_never_flushes_is_told_so() {
    let solution = r#"let mut out = std::io::BufWriter::new(std::io::stdout());
        writeln!(out, "{}", hear()).unwrap(); hear();"#;
    let case = Talk { solution, keys: ["time_limit = 0.2", ""], ..TALK }.is("TLE");
    assert!(case["message"].as_str().unwrap().contains("flush"), "{case}");
}

#[test]
fn a_slow_interactor_costs_the_program_nothing() {
    // Each is well over the program's wall-clock limit of 1.4 s.
    for delay in ["sleep(Duration::from_secs(3));", "burn(2_000_000);"] {
        let interactor = &format!("{delay} {ECHO_TEST}");
        Talk { interactor, keys: ["time_limit = 0.2", ""], ..TALK }.is("AC");
    }
}

#[test]
fn a_program_keeps_its_own_limits() {
    Talk { solution: "loop {}", keys: ["time_limit = 0.2", ""], ..TALK }.is("TLE");
    let solution = "std::hint::black_box(vec![1u8; 200 << 20]);";
    Talk { solution, keys: ["memory_limit = 32", ""], ..TALK }.is("MLE");
    let interactor = "while !hear().is_empty() {} exit(42);";
    let solution = r#"for _ in 0..10_000 { println!("{:1000}", 1); }"#;
    let case = Talk { interactor, solution, keys: ["output_limit = 1", ""], ..TALK }.is("OLE");
    assert!(case["detail"]["transcript"].as_str().unwrap().contains("(cut)"));
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    for interactor in ["panic!()", "exit(0)", "sleep(Duration::from_secs(60))"] {
        Talk { interactor, keys: ["time_limit = 0.2", "time_limit = 0.5"], ..TALK }.is("JE");
    }
}

#[test]
fn an_interactor_that_breaks_on_a_crashed_program_does_not_hide_the_crash() {
    let interactor = "hear().parse::<i32>().unwrap(); exit(42);";
    Talk { interactor, solution: "panic!()", ..TALK }.is("RE");
}

#[test]
fn the_program_cannot_read_the_interactors_files() {
    let interactor = r#"let input = std::env::args().nth(1).unwrap();
        assert!(std::fs::read_to_string(&input).unwrap().starts_with("secret"));
        println!("{input}"); exit(if hear() == "false" { 42 } else { 43 });"#;
    let solution = r#"println!("{}", std::fs::read(hear()).is_ok());"#;
    Talk { interactor, solution, ..TALK }.is("AC");
}

#[test]
fn an_interactor_may_speak_testlib() {
    let interactor = r#"std::fs::write(std::env::args().nth(2).unwrap(), "log").unwrap();
        println!("ping");
        if hear() == "ping" { eprint!("points 0.5"); exit(7) } else { exit(1) }"#;
    let keys = ["", "protocol = \"testlib\""];
    assert_eq!(Talk { interactor, keys, ..TALK }.is("PA")["fraction"], 0.5);
    Talk { interactor, keys, solution: "", ..TALK }.is("WA");
}
