//! Which program a folder is graded as. `grade` and `class` must agree, and Cargo defines what is right
//! for its projects.

#[path = "../support/mod.rs"]
mod support;

mod cargo;
mod cargo_differential;
mod doubts;
mod folders;
mod folders_differential;
mod harnesses;

use serde_json::Value;
use support::{CommandOutput, Course, SUM_SPEC};

type Files = Vec<(String, String)>;

/// `files!["sum.rs" => SUM]`.
macro_rules! files {
    ($($name:expr => $content:expr),* $(,)?) => {
        vec![$(($name.to_string(), $content.to_string())),*]
    };
}
use files;

const RUST_ADD: &str = "pub fn add(a: i64, b: i64) -> i64 { a + b }\n";
const C_ADD: &str = "int add(int a, int b) { return a + b; }\n";
const PYTHON_ADD: &str = "def add(a, b):\n    return a + b\n";

/// A Rust program that starts with `top`, reads `a` and `b`, and prints `result`.
fn rust(top: &str, result: &str) -> String {
    format!(
        "{top}
pub fn main() {{
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let numbers: Vec<i64> = line.split(' ').map(|word| word.parse().unwrap()).collect();
    let (a, b) = (numbers[0], numbers[1]);
    println!(\"{{}}\", {result});
}}
"
    )
}

/// The same in C or C++.
fn c(top: &str, result: &str) -> String {
    format!(
        "{top}
#include <stdio.h>
int main(void) {{ int a, b; return scanf(\"%d %d\", &a, &b) != 2 || printf(\"%d\\n\", {result}) < 0; }}
"
    )
}

fn java(top: &str, class: &str, result: &str) -> String {
    format!(
        "{top}
public class {class} {{ public static void main(String[] x) {{
    java.util.Scanner in = new java.util.Scanner(System.in);
    int a = in.nextInt(), b = in.nextInt();
    System.out.println({result});
}} }}
"
    )
}

fn python(top: &str, result: &str) -> String {
    format!("{top}\na, b = map(int, input().split())\nprint({result})\n")
}

fn manifest(name: &str, more: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{more}\n")
}

/// A course with the problem `sum`, whose spec starts with `top`, and a folder for each student.
fn course(top: &str, students: &[(&str, Files)]) -> Course {
    let course = Course::new().unoptimised();
    course.write("problems/sum.toml", format!("time_limit = 20\n{top}\n{SUM_SPEC}"));
    for (student, files) in students {
        for (name, content) in files {
            course.write(format!("upload/{student}/{name}"), content);
        }
    }
    course
}

fn class(course: &Course, arguments: &[&str]) -> CommandOutput {
    course.gavel(&[&["class", "upload", "--out", "out", "--json", "-"], arguments].concat())
}

#[track_caller]
fn result_of(class: &CommandOutput, student: &str) -> Value {
    let results = class.json()["results"].as_array().unwrap().clone();
    let is_wanted = |result: &Value| result["student"] == student && result["problem"] == "sum";
    results.into_iter().find(is_wanted).unwrap_or_else(|| panic!("no {student}: {}", class.stderr))
}

/// Grades each student's folder with both commands, and returns the results on which they agree.
#[track_caller]
fn grade_both_ways(course: &Course, students: &[(&str, Files)]) -> Vec<Value> {
    let paths = Vec::from_iter(students.iter().map(|(student, _)| format!("upload/{student}")));
    let paths = Vec::from_iter(paths.iter().map(String::as_str));
    let graded = course.grade(&[&["-p", "sum", "--all-cases"], &paths[..]].concat());
    course.forget_results();
    let class = class(course, &["-p", "sum"]);
    let agreed = |(student, files): &(&str, Files)| {
        let (by_grade, by_class) = (graded.result(student), result_of(&class, student));
        for field in ["status", "verdict", "score"] {
            assert_eq!(
                by_grade[field], by_class[field],
                "{student}: {files:#?}\n{by_grade}\n{by_class}"
            );
        }
        assert_eq!(by_grade["doubt"].is_null(), by_class["doubt"].is_null(), "{student}");
        by_class
    };
    students.iter().map(agreed).collect()
}

#[track_caller]
fn assert_all_accepted(course: &Course, students: &[(&str, Files)]) {
    for (result, (student, files)) in grade_both_ways(course, students).iter().zip(students) {
        assert_eq!(
            result["verdict"], "AC",
            "{student}: {files:#?}\n{}\n{result}",
            result["detail"]
        );
    }
}

#[track_caller]
fn assert_all_in_doubt(course: &Course, students: &[(&str, Files)]) {
    for (result, (student, _)) in grade_both_ways(course, students).iter().zip(students) {
        assert!(result["doubt"].is_string(), "{student}: {result}");
    }
}
