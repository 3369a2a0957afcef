//! Cases with arguments, files and exit codes.

use crate::support::{Course, of_cases};
use crate::{assert_verdicts, verdicts};

/// Does what its arguments say.
const TOOL: &str = r#"use std::{fs, process::exit};
fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match &Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["cat", name] => print!("{}", fs::read_to_string(name).unwrap()),
        ["write", name, text] => fs::write(name, text).unwrap(),
        ["link", name, target] => std::os::unix::fs::symlink(target, name).unwrap(),
        ["take", name] => fs::remove_file(name).unwrap(),
        ["list", name] => println!("{}", fs::read_dir(name).unwrap().count()),
        ["exit", code] => exit(code.parse().unwrap()),
        ["abort"] => std::process::abort(),
        other => println!("{other:?}"),
    }
}"#;

/// Grades `TOOL` on a case for each row. Each must get its verdict.
#[track_caller]
fn assert_cases(
    course: &Course,
    top: &str,
    rows: &[(&str, &str)],
) -> crate::support::CommandOutput {
    let cases: String = rows.iter().map(|(keys, _)| format!("[[case]]\n{keys}\n")).collect();
    course.write("problems/p.toml", format!("{top}\n{cases}"));
    let expected = Vec::from_iter(rows.iter().map(|(_, verdict)| *verdict)).join(" ");
    assert_verdicts(course, "p", &[("tool.rs", TOOL, &expected)])
}

#[test]
fn a_case_gives_arguments_and_fresh_copies_of_its_files() {
    let course = Course::new();
    course
        .write("problems/d/a.txt", "one\n")
        .write("problems/d/b.txt", "two\n")
        .write("problems/d/.c", "");
    course.write("problems/d/.DS_Store", "");
    std::fs::create_dir(course.path("problems/d/empty")).unwrap();
    assert_cases(
        &course,
        "files = { 'a' = 'd/a.txt' }",
        &[
            ("args = ['a b', '', '$x', 'é']\nanswer = '[\"a b\", \"\", \"$x\", \"é\"]'", "AC"),
            ("args = ['take', 'a']\nanswer = ''", "AC"),
            ("args = ['cat', 'a']\nanswer = 'one'", "AC"),
            ("args = ['cat', 'a']\nanswer = 'one'\nfiles = { a = 'd/b.txt' }", "WA"),
            ("args = ['list', 'x/y']\nanswer = '4'\nfiles = { 'x/y' = 'd' }", "AC"),
            ("args = ['list', '.']\nanswer = '1'", "AC"),
        ],
    )
    .says("arguments\n  │ cat a");
    course.write("problems/d/b.txt", "one\n");
    // The fourth case is now the same as the third.
    let again = course.grade(&[]).exits(0).result("tool.rs");
    assert_eq!(of_cases(&again, "cached"), [true, true, true, true, false, true]);
}

#[test]
fn an_exit_code_is_judged_and_a_signal_is_always_a_crash() {
    assert_cases(
        &Course::new(),
        "",
        &[
            ("args = ['exit', '2']\nexit_code = 2", "AC"),
            ("args = ['exit', '0']\nexit_code = 2", "WA"),
            ("args = ['exit', '3']\nexit_code = 2", "RE"),
            ("args = ['exit', '3']\nexit_code = 'nonzero'", "AC"),
            ("args = ['exit', '0']\nexit_code = 'nonzero'", "WA"),
            ("args = ['abort']\nexit_code = 'nonzero'", "RE"),
            ("args = ['exit', '2']\nexit_code = 2\nanswer = 'usage'", "WA"),
            ("args = ['anything']\nexit_code = 0", "AC"),
        ],
    );
}

#[test]
fn an_answer_file_must_be_a_real_file_with_the_right_content() {
    let course = Course::new();
    course
        .write("problems/d/a.json", "\u{feff}{\"a\": [1, 2.0], \"b\": null}\r\n")
        .write("problems/d/a.txt", "one\r\n");
    let (text, json) = (
        "answer_files = { out = 'd/a.txt' }",
        "answer_files = { out = { file = 'd/a.json', compare = 'json' } }",
    );
    assert_cases(
        &course,
        "",
        &[
            (&format!("args = ['write', 'out', 'one']\n{text}"), "AC"),
            (&format!("args = ['write', 'out', 'two']\n{text}"), "WA"),
            (&format!("args = ['write', 'other', 'one']\n{text}"), "WA"),
            (
                &format!("args = ['link', 'out', {:?}]\n{text}", course.path("problems/d/a.txt")),
                "WA",
            ),
            (
                &format!(
                    "args = ['link', 'x', {:?}]\nanswer_files = {{ 'x/a.txt' = 'd/a.txt' }}",
                    course.path("problems/d")
                ),
                "WA",
            ),
            (&format!("args = ['write', 'out', '{{\"b\":null,\"a\":[1,2]}}']\n{json}"), "AC"),
            (&format!("args = ['write', 'out', '{{\"b\":null,\"a\":[2,1]}}']\n{json}"), "WA"),
            (&format!("args = ['write', 'out', '{{\"b\":']\n{json}"), "WA"),
            ("args = ['x']\nanswer = '[ \"x\" ]'\nchecker = { compare = 'json' }", "AC"),
        ],
    )
    .says("the file that was judged\n  │ out");
}

#[test]
fn sidecars_belong_to_their_case_however_they_are_saved() {
    let course = Course::new();
    for (name, args) in [("1", "cat\nf\n"), ("2", "\u{feff}cat\r\nf\r\n\r\n"), ("3", "cat\nf")] {
        course
            .write(format!("problems/d/{name}.args"), args)
            .write(format!("problems/d/{name}.files/f"), name);
        course.write(format!("problems/d/{name}.ans"), name);
    }
    course.write("problems/d/1.in", "").write("submissions/p/tool.rs", TOOL);
    course.write("problems/p.toml", "[[case]]\ndir = 'd'\nsidecars = true");
    assert_eq!(verdicts(&course.grade(&[]).result("tool.rs")), "AC AC AC");
    course.write("problems/p.toml", "[[case]]\ndir = 'd'");
    course.gavel(&["check"]).says("problems/d/1.args is not used; add `sidecars = true`");
}

#[test]
fn a_handout_keeps_all_that_a_sample_gives_and_expects() {
    let course = Course::new();
    course.write("problems/d/a.txt", "one").write("problems/d/secret.txt", "SECRET");
    assert_cases(
        &course,
        "languages = 'rust'\nfiles = { 'x/a' = 'd/a.txt' }",
        &[
            ("sample = true\nargs = ['cat', 'x/a']\nanswer = 'one'", "AC"),
            (
                "sample = true\nargs = ['write', 'o', 'ONE']\nanswer_files = { o = { file = 'd/a.txt', ignore_case = true } }",
                "AC",
            ),
            ("sample = true\nargs = ['exit', '0']\nexit_code = 'nonzero'", "WA"),
            ("args = ['cat', 's']\nfiles = { s = 'd/secret.txt' }\nanswer = 'SECRET'", "AC"),
        ],
    );
    course.gavel(&["export", "handout", "../out"]).exits(0).never_says("secret");
    course.write("../out/submissions/p/tool.rs", TOOL);
    assert_eq!(
        verdicts(&course.gavel(&["-C", "../out", "grade", "--json", "-"]).result("tool.rs")),
        "AC AC WA"
    );
    course
        .gavel(&["-C", "../out", "show", "p"])
        .says("given file x/a")
        .says("exit code: any but 0")
        .says("Write it in rust.");
}

const IO_SPEC: &str = "[io]\ninput = 'sum.in'\noutput = 'sum.out'\n[[case]]\ninput = '40 2'\nargs = ['1']\nanswer = '43'\n";

#[test]
fn files_take_the_place_of_stdin_and_stdout() {
    let course = Course::new();
    course.write("problems/p.toml", IO_SPEC);
    let sum = "let text = std::fs::read_to_string(\"sum.in\").unwrap(); let sum = text.split_whitespace().map(|it| it.parse::<i32>().unwrap()).sum::<i32>() + 1;";
    assert_verdicts(&course, "p", &[
        ("writes.rs", &format!("fn main() {{ {sum} println!(\"log\"); std::fs::write(\"sum.out\", sum.to_string()).unwrap(); }}"), "AC"),
        ("prints.rs", &format!("fn main() {{ {sum} println!(\"{{sum}}\"); }}"), "WA"),
    ])
    .says("the program printed on stdout, and did not write its output file");
}

#[test]
#[ignore = "needs gcc, g++, Python and Java"]
fn every_language_gets_arguments_and_files() {
    let course = Course::new();
    course.write("problems/p.toml", IO_SPEC);
    let c = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int n, char **words) { int a, b; fscanf(fopen("sum.in", "r"), "%d %d", &a, &b);
            fprintf(fopen("sum.out", "w"), "%d\n", a + b + atoi(words[1])); }"#;
    let java = r#"import java.io.*; public class Main { public static void main(String[] words) throws Exception {
        var in = new java.util.Scanner(new File("sum.in"));
        try (var out = new PrintWriter("sum.out")) { out.println(in.nextInt() + in.nextInt() + Integer.parseInt(words[0])); } } }"#;
    let python = "import sys\nprint(sum(map(int, open('sum.in').read().split() + sys.argv[1:])), file=open('sum.out', 'w'))";
    assert_verdicts(
        &course,
        "p",
        &[("a.c", c, "AC"), ("a.cpp", c, "AC"), ("Main.java", java, "AC"), ("a.py", python, "AC")],
    );
}

#[test]
fn a_wrong_key_gets_its_place_and_a_remedy() {
    for (keys, words) in [
        ("files = { '../a' = 'p.toml' }\nanswer = ''", "not a path in the working folder"),
        ("files = { a = 'absent' }\nanswer = ''", "there is no file or folder `absent`"),
        ("args = ['a']", "has no answer"),
        ("args = ['a']\nexit_code = 256", "not an exit code"),
        ("args = [\"\\u0000\"]\nanswer = ''", "NUL"),
        ("input = ''\nanswer = ''\nsidecars = true", "for a folder of cases"),
    ] {
        let course = Course::new();
        course.write("problems/p.toml", format!("[[case]]\n{keys}"));
        course.gavel(&["show"]).exits(2).says("problems/p.toml:").says(words);
    }
}
