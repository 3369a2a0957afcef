//! What a student is shown, and what they are not.

use crate::helpers::*;
use crate::support::{Course, SUM, program};

const SPEC: &str = r#"
[[case]]
sample = true
input = "public-input\n"
answer = "public-answer\n"

[[case]]
name = "unseen"
input = "SECRET-input\n"
answer = "SECRET-answer\n"
"#;

const TALKATIVE_CHECKER: &str = r#"
fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let answer = std::fs::read_to_string(&arguments[2]).unwrap();
    let write = |name: &str, text: String| std::fs::write(format!("{}{name}", arguments[3]), text).unwrap();
    write("teammessage.txt", format!("wanted {answer}"));
    write("judgemessage.txt", "SECRET of the staff".to_owned());
    write("teamimage.svg", format!("<svg xmlns='http://www.w3.org/2000/svg'><text>{answer}</text></svg>"));
    std::process::exit(43);
}
"#;

fn echoing(how: &str) -> String {
    program(&format!("let text = std::io::read_to_string(std::io::stdin()).unwrap(); {how}"))
}

/// The feedback page and Gradescope's results, for one student who sent this.
fn shown(course: &Course, source: &str) -> [String; 2] {
    course
        .write("upload/s-01/sum.rs", source)
        .class(&["-p", "sum", "--gradescope", "results.json"])
        .exits(0);
    [course.read("out/feedback/s-01.html"), course.read("results.json")]
}

#[test]
fn nothing_that_a_program_prints_on_a_hidden_case_reaches_the_student() {
    let course = course();
    course.write("problems/sum.toml", SPEC);
    for how in [
        "print!(\"got {text}\")",
        "eprint!(\"got {text}\"); std::process::exit(70 + text.starts_with('S') as i32)",
        "panic!(\"got {text}\")",
    ] {
        for text in shown(&course, &echoing(how)) {
            assert!(
                ["got public-input", "public-answer", "hidden case 1"]
                    .iter()
                    .all(|words| text.contains(words)),
                "{text}"
            );
            assert!(!text.contains("SECRET") && !text.contains("code 71"), "{text}");
        }
        assert!(course.read("out/report.html").contains("got SECRET-input"));
    }
}

#[test]
fn nor_does_what_a_checker_says_or_draws() {
    let course = course();
    course.write("problems/sum.toml", format!("{SPEC}[checker]\nprogram = \"check.rs\"\n"));
    let [page, results] = shown(course.write("problems/check.rs", TALKATIVE_CHECKER), THREE);
    assert_eq!(page.matches("<img").count(), 1);
    for text in [page, results] {
        assert!(text.contains("wanted public-answer") && !text.contains("SECRET"), "{text}");
    }
    let staff = course.read("out/report.html");
    assert_eq!((staff.matches("<img").count(), staff.matches("<svg").count()), (2, 0));
    assert!(staff.contains("SECRET of the staff"));
}

#[test]
fn nor_does_a_line_of_the_teachers_harness_that_the_compiler_quotes() {
    let course = course();
    course.write("problems/sum.toml", format!("include = \"harness\"\n{SPEC}"));
    course
        .write("problems/harness/main.rs", "mod sum;\nfn main() {\n    sum::add(\"SECRET\");\n}\n");
    for text in shown(&course, "pub fn add(own_line: u8) {}\n") {
        assert!(text.contains("mismatched types") && !text.contains("SECRET"), "{text}");
    }
    assert!(course.read("out/report.html").contains("SECRET"));
}

#[test]
fn a_page_holds_one_students_results_and_whole_samples() {
    let course = with_folder(files!["s-01/sum.rs" => SUM, "s-02/sum.rs" => THREE]);
    let long = format!("{}987654321 -987654321\\n1 2", "0\\n".repeat(500));
    course.write("problems/sum.toml", course.read("problems/sum.toml").replace("1 2", &long));
    course.class(&["-p", "sum"]).exits(0);
    let page = course.read("out/feedback/s-02.html");
    assert!(page.contains("s-02") && page.contains("987654321") && page.contains("MiB"));
    assert!(!page.contains("s-01") && !page.contains("split_whitespace"));

    std::fs::remove_dir_all(course.path("upload/s-02")).unwrap();
    course.class(&["-p", "sum"]).exits(0).says("s-02: total 50 → none");
    assert!(!course.path("out/feedback/s-02.html").exists());
}
