//! The marks on source files in GitHub Actions.

use crate::support::{CommandOutput, Course};
use crate::{CRASH, course, mixed_course};

/// The lines that GitHub's runner would take for commands. The course lies one level down.
pub fn commands(course: &Course, arguments: &[&str]) -> Vec<String> {
    let mut gavel = course.command(arguments);
    gavel.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", &course.outside);
    let CommandOutput { stdout, stderr, .. } = gavel.output().unwrap().into();
    let is_command = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
    (stdout + &stderr).split(['\n', '\r']).filter(is_command).map(String::from).collect()
}

#[test]
fn only_what_was_not_expected_is_marked_and_only_in_github_actions() {
    let course = mixed_course();
    course.gavel(&["grade", "--json", "run.json"]).exits(1).never_says("::error");
    let marks = commands(&course, &["grade"]);
    let start = "::error file=course/submissions/sum/crash.sh,line=1,title=sum%3A RE::RE on case";
    assert!(marks.len() == 1 && marks[0].starts_with(start), "{marks:?}");
    assert_eq!(commands(&course, &["report", "run.json"]), marks);
    let piped = course.command(&["grade", "--json", "-"]).env("GITHUB_ACTIONS", "true").output();
    assert_eq!(CommandOutput::from(piped.unwrap()).says("::error").json()["format"], 1);
}

#[test]
fn the_mark_is_on_the_line_of_the_compile_error_or_the_panic() {
    let course = course(&[
        ("project/main.rs", "mod helper;\nfn main() { helper::go() }\n"),
        ("project/helper.rs", "pub fn go() {\n\n\n    panic!(\"no\");\n}\n"),
        ("typo.rs", "fn main() {\n\n    let number: u8 = \"one\";\n}\n"),
    ]);
    let marks = commands(&course, &["grade"]);
    assert!(marks[0].contains("sum/project/helper.rs,line=4,"), "{marks:?}");
    assert!(marks[1].contains("sum/typo.rs,line=3,"), "{marks:?}");
}

#[test]
fn no_name_and_no_output_becomes_a_command() {
    let source =
        r"printf '::warning::a\n\r::warning::b\n##[warning]c\n100%%0A\n'; echo ::warning::d >&2";
    let course = course(&[("a,line=9::\n::warning::e.sh", source)]);
    let marks = commands(&course, &["grade"]);
    let [mark] = &marks[..] else { panic!("{marks:?}") };
    assert!(mark.starts_with("::error file=course/submissions/sum/a%2Cline=9%3A%3A"), "{mark}");
    assert!(mark.contains("100%250A") && !mark.contains("##["), "{mark}");
}

#[test]
fn failures_past_githubs_ten_are_counted() {
    let course = course(&[]);
    for number in 0..12 {
        course.write(format!("submissions/sum/{number}.sh"), CRASH);
    }
    let marks = commands(&course, &["grade"]);
    assert_eq!(marks.len(), 11);
    assert!(marks[10].starts_with("::notice") && marks[10].contains("2 more"), "{marks:?}");
}
