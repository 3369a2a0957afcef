//! `include`: the teacher supplies `main`, and the student a function.

use crate::support::{Course, SUM_SPEC};

const MAIN: &str = r#"
mod solution;
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!("{}", solution::add(numbers[0], numbers[1]));
}"#;
const RIGHT: &str = "pub fn add(a: i64, b: i64) -> i64 { a + b }\n";
const WRONG: &str = "pub fn add(a: i64, b: i64) -> i64 { a * b }\n";

fn course(harness: &[(&str, &str)], submissions: &[(&str, &str)]) -> Course {
    let course = Course::new().unoptimised();
    course.write("problems/sum.toml", format!("include = \"harness\"\n{SUM_SPEC}"));
    for (folder, files) in [("problems/harness", harness), ("submissions/sum", submissions)] {
        for (name, content) in files {
            course.write(format!("{folder}/{name}"), content);
        }
    }
    course
}

#[test]
fn a_single_file_of_any_name_is_the_module_solution() {
    let with_main = format!("{RIGHT}fn main() {{ println!(\"my own test\"); }}");
    let files =
        [("hw 1 (2).rs", RIGHT), ("main.rs", &with_main), ("wrong.rs", WRONG), ("empty.rs", "")];
    let ran = course(&[("main.rs", MAIN)], &files).grade(&[]);
    for ((name, _), verdict) in files.iter().zip(["AC", "AC", "WA", "CE"]) {
        ran.verdict(name, verdict);
    }
}

#[test]
fn the_harness_replaces_a_students_main_in_a_folder_and_in_a_cargo_project() {
    let files = [
        ("folder/main.rs", "fn main() {}"),
        ("folder/solution.rs", RIGHT),
        ("project/Cargo.toml", "[package]\nname = \"sum\"\nedition = \"2021\"\n"),
        ("project/src/main.rs", "fn main() {}"),
        ("project/src/solution.rs", RIGHT),
    ];
    course(&[("main.rs", MAIN)], &files).grade(&[]).exits(0).verdict("project", "AC");
}

#[test]
fn a_stub_in_the_harness_never_stands_in_for_the_students_work() {
    let files = [("wrong.rs", WRONG), ("folder/solution.rs", WRONG), ("other/notes.rs", "")];
    let ran = course(&[("main.rs", MAIN), ("solution.rs", RIGHT)], &files).grade(&[]);
    ran.verdict("wrong.rs", "WA");
    ran.verdict("folder", "WA");
    ran.verdict("other", "CE");
}

#[test]
fn a_changed_harness_gives_no_stale_result() {
    let course = course(&[("main.rs", MAIN)], &[("right.rs", RIGHT)]);
    course.grade(&[]).exits(0);
    course.write("problems/harness/main.rs", MAIN.replace("[1]", "[0]"));
    course.grade(&[]).verdict("right.rs", "WA");
}

#[test]
#[ignore = "needs g++, Python and Java"]
fn each_language_takes_the_harness_in_its_own_folder() {
    let driver = "#include <cstdio>\nint add(int, int);\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    let java = "public class Main { public static void main(String[] x) {\
        var in = new java.util.Scanner(System.in);\
        System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }";
    let harness = [
        ("rust/main.rs", MAIN),
        // It has the name that a student's single file is given.
        ("cpp/solution.cpp", driver),
        ("python/main.py", "from solution import add\nprint(add(*map(int, input().split())))\n"),
        ("java/Main.java", java),
    ];
    let files = [
        ("a.rs", RIGHT),
        ("b.cpp", "int add(int a, int b) { return a + b; }"),
        ("c.py", "def add(a, b):\n    return a + b\n"),
        ("d.java", "public class Adder { static int add(int a, int b) { return a + b; } }"),
    ];
    course(&harness, &files).grade(&[]).exits(0).verdict("b.cpp", "AC");
}
