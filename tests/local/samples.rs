//! Which files are taken as samples, and how they are judged.

use std::io::Write;

use crate::support::{Course, SUM, of_cases};
use crate::{RIGHT, folder, lone};

const LAYOUTS: [(&str, &str); 9] = [
    ("x.in", "x.out"),
    ("X.IN", "X.ANS"),
    ("01", "01.a"),
    ("in/x.txt", "out/x.txt"),
    ("input/input00.txt", "output/output00.txt"),
    ("input.txt", "output.txt"),
    ("input2.txt", "output2.txt"),
    ("I.1", "O.1"),
    ("sample-1.in.txt", "sample-1.out.txt"),
];

fn names(folder: &Course, source: &str) -> Vec<serde_json::Value> {
    of_cases(&folder.grade(&[source]).result(source), "name")
}

fn listing(folder: &Course) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(&folder.root).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().into_path()).collect()
}

#[test]
fn each_layout_is_found_in_each_place_and_nothing_is_written() {
    for place in ["", "test/", "tests/", "Samples/", "a/", "tests/a/", "zip"] {
        for (input, answer) in LAYOUTS {
            let folder = folder(&[("a.sh", RIGHT)]);
            // The answer is wrong, so a pass would mean that it was not found.
            let files = [(input, "1 2\r\n"), (answer, "4\r\n")];
            if place == "zip" {
                let mut zip =
                    zip::ZipWriter::new(std::fs::File::create(folder.path("data.zip")).unwrap());
                for (name, text) in files {
                    zip.start_file(
                        format!("inner/{name}"),
                        zip::write::SimpleFileOptions::default(),
                    )
                    .unwrap();
                    zip.write_all(text.as_bytes()).unwrap();
                }
                zip.finish().unwrap();
            } else {
                files
                    .iter()
                    .for_each(|(name, text)| _ = folder.write(format!("{place}{name}"), text));
            }
            let before = listing(&folder);
            folder.grade(&["a.sh"]).exits(1).says("Took 1 sample").says(input).says("1 - 4");
            assert_eq!(listing(&folder), before);
        }
    }
}

#[test]
fn a_lone_rust_file_needs_no_other_file() {
    lone("a.rs", SUM).grade(&["a.rs"]).exits(0).verdict("a.rs", "AC");
}

#[test]
#[ignore = "needs gcc, g++, Python and Java"]
fn nor_does_one_in_any_other_language() {
    for (name, source) in [
        ("a.c", "int puts(const char *); int main() { puts(\"3\"); }"),
        ("a.cpp", "#include <cstdio>\nint main() { puts(\"3\"); }"),
        ("a.py", "print(3)"),
        (
            "a.java",
            "public class Main { public static void main(String[] a) { System.out.println(3); } }",
        ),
    ] {
        lone(name, source).grade(&[name]).exits(0).verdict(name, "AC");
    }
}

#[test]
fn the_samples_of_other_programs_are_left_out_and_named() {
    let folder = folder(&[("a.sh", RIGHT), ("a2.sh", RIGHT), ("b.sh", RIGHT)]);
    for name in ["a1", "a2", "b", "big", "tests/b/1"] {
        folder.write(format!("{name}.in"), "1 2").write(format!("{name}.ans"), "3");
    }
    assert_eq!(names(&folder, "a.sh"), ["a1", "big"]);
    assert_eq!(names(&folder, "b.sh"), ["b", "big", "tests/b/1"]);
    folder.grade(&["a.sh"]).says("for other programs: a2.in, b.in, tests/b/1.in");
    folder.grade(&["a.sh", "b.sh"]).exits(0).says("2 submissions");
}

#[test]
fn an_input_without_an_answer_is_run_and_shown() {
    let folder =
        folder(&[("a.sh", RIGHT), ("a.in", "40 2"), ("a.out", "\x7fELF"), ("Makefile.in", "")]);
    folder
        .grade(&["a.sh"])
        .exits(0)
        .says("Took 1 sample")
        .says("│ 42")
        .says("1 output had no answer");
    folder.write("a.sh", "exit 3").grade(&["a.sh"]).exits(1).verdict("a.sh", "RE");
}

#[test]
fn with_no_samples_it_says_where_it_looked() {
    let folder = folder(&[("a.sh", RIGHT), ("other/1.in", "1 2"), ("other/1.out", "3")]);
    folder.grade(&["a.sh"]).exits(2).says("test/, tests/, samples/").says("a/").says("--data");
    folder.grade(&["a.sh", "--data=other"]).exits(0);
    folder.grade(&[]).exits(2).says("gavel grade FILE");
}

#[test]
fn flags_set_the_limits_and_the_checker() {
    let folder = folder(&[("a.sh", "echo 3.001"), ("1.in", ""), ("1.out", "3")]);
    folder
        .write("check.sh", "grep -q 3.001 && exit 42; exit 43")
        .write("slow.sh", "while :; do :; done");
    for (flag, exit) in [
        ("--tolerance=1e-6", 1),
        ("--tolerance=0.01", 0),
        ("--checker=check.sh", 0),
        ("--checker=lost", 2),
    ] {
        folder.grade(&["a.sh", flag]).exits(exit);
    }
    let report =
        folder.grade(&["slow.sh", "--time-limit=50ms", "--memory-limit=64"]).exits(1).json();
    assert_eq!(report["results"][0]["time_limit_ms"], 50.0);
    assert_eq!(report["problems"][0]["memory_limit_kib"], 65536);
}

#[test]
fn in_a_course_one_problem_needs_no_name_and_data_keeps_its_checker() {
    let spec = "checker.float_tolerance = 1\n[[case]]\ninput = '1 2'\nanswer = '3'";
    let folder = folder(&[
        ("problems/sum.toml", spec),
        ("a.sh", RIGHT),
        ("own/1.in", "1 1"),
        ("own/1.out", "3"),
    ]);
    assert_eq!(folder.grade(&["a.sh"]).exits(0).result("a.sh")["problem"], "sum");
    folder.grade(&["a.sh", "--data=own"]).exits(1);
    folder.grade(&["a.sh", "--data=own", "-p", "sum"]).exits(0);
}

#[test]
fn verbose_shows_each_case_and_the_stderr_even_of_a_cached_hidden_one() {
    let spec = "case = [{ name = 'first', input = '1 2', answer = '3' }, { name = 'next', input = '2 2', answer = '4' }]";
    let folder = folder(&[
        ("problems/sum.toml", spec),
        ("a.sh", "read a b; echo log-$a >&2; echo $((a + b))"),
    ]);
    folder.gavel(&["grade", "a.sh"]).exits(0).never_says("log-1");
    folder
        .gavel(&["grade", "a.sh", "-v"])
        .exits(0)
        .says("✓ next   AC")
        .says("│ log-1")
        .says("│ log-2");
}

#[test]
fn samples_for_sources_that_are_not_written_yet_are_left_out_too() {
    let folder = folder(&[("a.sh", RIGHT), ("a_v2.sh", RIGHT), ("empty.in", "")]);
    for name in ["a1", "b1", "tests/c/1", "tests/sample-1", "data/invalid_input/1"] {
        folder.write(format!("{name}.in"), "1 2").write(format!("{name}.ans"), "3");
    }
    assert_eq!(names(&folder, "a.sh"), ["a1", "tests/sample-1"]);
    assert!(names(&folder, "a_v2.sh").contains(&"a1".into()));
}

#[test]
fn the_programs_own_output_is_not_preferred_as_the_answer() {
    let folder = folder(&[
        ("a.sh", "echo 4"),
        ("input.txt", "1 2"),
        ("output.txt", "4"),
        ("expected_output.txt", "3"),
    ]);
    folder.grade(&["a.sh"]).exits(1).says("input.txt with expected_output.txt");
}

#[test]
fn a_zip_counts_beside_other_samples_but_not_twice() {
    let folder = folder(&[("a.sh", RIGHT), ("1.in", "1 2"), ("1.out", "3")]);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("tests.zip")).unwrap());
    for (name, text) in [("1.in", "1 2"), ("1.out", "3"), ("2.in", "2 2"), ("2.out", "5")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    folder.grade(&["a.sh"]).exits(1).says("Took 2 samples: 1.in, tests.zip/2.in");
    folder.grade(&["a.sh", "--case=1.in"]).exits(0);

    std::fs::rename(folder.path("tests.zip"), folder.path("download.zip")).unwrap();
    folder.grade(&["a.sh"]).exits(0).says("These zips were not read: download.zip");
    for (old, new) in [("1.in", "a-stress-1.in"), ("1.out", "a-stress-1.ans")] {
        std::fs::rename(folder.path(old), folder.path(new)).unwrap();
    }
    folder.grade(&["a.sh"]).exits(1).says("download.zip/2.in").never_says("not read");
}

#[test]
fn an_answer_without_an_input_is_named() {
    let folder = folder(&[("a.sh", RIGHT), ("1.in", "1 2"), ("1.ans", "3"), ("1.out", "old")]);
    folder.write("a.out", "\x7fELF").grade(&["a.sh"]).exits(0).never_says("no input");
    folder.write("tests/2.txt", "2 2").write("tests/2.ans", "4").write("3.OUT", "");
    folder.grade(&["a.sh"]).exits(0).says("These answers have no input: 3.OUT, tests/2.ans");
}

#[test]
fn a_report_replaces_no_source_and_no_sample() {
    let folder = folder(&[("a.sh", RIGHT), ("b.sh", RIGHT), ("c.py", "x"), ("1.in", "1 2")]);
    folder.write("1.out", "3");
    for file in ["a.sh", "b.sh", "c.py", "1.in", "1.out"] {
        let before = folder.read(file);
        for mode in ["-v", "--watch"] {
            folder.gavel(&["grade", "--json", file, "a.sh", mode]).exits(2).says("would replace");
        }
        assert_eq!(folder.read(file), before);
    }
    folder.gavel(&["grade", "a.sh", "--json=run.json"]).exits(0);
    folder.gavel(&["report", "run.json", "--csv=c.py"]).exits(2).says("would replace");
}

#[test]
fn in_a_course_it_warns_of_samples_that_it_does_not_use() {
    let spec = "[[case]]\ndir = '../tests'";
    let folder = folder(&[
        ("problems/sum.toml", spec),
        ("b.sh", RIGHT),
        ("tests/1.in", "1 2"),
        ("tests/1.out", "3"),
    ]);
    folder.grade(&["b.sh"]).exits(0).never_says("warning");
    folder.write("b1.in", "1 2").write("b1.out", "2").grade(&["b.sh"]).says("b1.in is not used");
}

#[test]
fn a_program_that_writes_its_answer_to_a_file_is_told_that_only_stdout_is_judged() {
    let writes = r#"use std::io::Write;
        fn main() { std::fs::File::create("a.out").unwrap().write_all(b"3").unwrap(); }"#;
    lone("a.rs", writes).grade(&["a.rs"]).exits(1).says("opens a file").says("`[io]`");
    let silent = lone("a.rs", "fn main() {} // File::create").grade(&["a.rs"]);
    silent.exits(1).says("printed nothing").never_says("opens a file");
}

#[test]
fn a_source_that_is_a_link_is_called_one() {
    let folder = folder(&[("elsewhere/real.sh", RIGHT), ("1.in", "1 2\n"), ("1.out", "3\n")]);
    std::os::unix::fs::symlink("elsewhere/real.sh", folder.path("a.sh")).unwrap();
    folder.gavel(&["grade", "a.sh"]).exits(2).says("a.sh is a link");
    folder.gavel(&["run", "a.sh", "--case", "1"]).exits(2).says("a.sh is a link");
    folder.gavel(&["grade", "elsewhere/real.sh", "--data", "."]).exits(0);
}
