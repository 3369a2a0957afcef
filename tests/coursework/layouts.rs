//! The forms in which a library arrives, and tests that stand inside it.

use crate::support::Course;
use crate::{MATH, TABLES, assert_verdicts, manifest, math};

#[test]
fn a_file_a_folder_and_a_project_under_any_name_are_one_library() {
    let course = math(TABLES);
    let (all, reexport) = ("AC AC AC", "mod numbers; pub use numbers::*;");
    assert_verdicts(
        &course,
        "math",
        &[
            (
                "with main.rs",
                &format!("#![deny(dead_code)]\n{MATH}fn main() {{ helper() }} fn helper() {{}}"),
                all,
            ),
            ("folder/lib.rs", reexport, all),
            ("folder/numbers.rs", MATH, ""),
            ("folder/main.rs", "fn main() { does not compile }", ""),
            (
                "project/Cargo.toml",
                &(manifest("my-homework") + "[dev-dependencies]\nrand = '0.8'\n"),
                all,
            ),
            ("project/src/lib.rs", reexport, ""),
            ("project/src/numbers.rs", MATH, ""),
            ("project/src/main.rs", "fn main() { does not compile }", ""),
            ("project/tests/public.rs", "#[test] fn adds() { panic!() }", ""),
            ("binary/Cargo.toml", &manifest("hw"), all),
            ("binary/src/main.rs", &format!("{MATH}fn main() {{}}"), ""),
            (
                "two_crates/Cargo.toml",
                &(manifest("hw") + "[dependencies]\npart = { path = 'part' }\n"),
                all,
            ),
            ("two_crates/src/lib.rs", "pub use part::*;", ""),
            ("two_crates/part/Cargo.toml", &manifest("part"), ""),
            ("two_crates/part/src/lib.rs", MATH, ""),
            ("flat/Cargo.toml", &manifest("hw"), all),
            ("flat/lib.rs", MATH, ""),
            ("other.py", "print(1)", ""),
        ],
    )
    .says("it is written in python, and `math` accepts only rust");
}

#[test]
fn tests_inside_a_module_see_its_private_items() {
    let course = math("[[case]]\ntests = 'math/public.rs'\ninside = 'crate::list'\n");
    let list = "fn len() -> u8 { 1 }\n#[cfg(test)] mod tests { does not compile }"
        .replace("does not compile", "fn a() { absent() }");
    course.write("problems/math/reference.rs", format!("mod list {{ {list} }}")).write(
        "problems/math/public.rs",
        "#[cfg(test)]\nmod test { use super::*; #[test] fn a() { assert_eq!(len(), 1); } }",
    );
    assert_verdicts(
        &course,
        "math",
        &[
            (
                "inline.rs",
                &format!("#![deny(warnings)] #[allow(unused)] pub mod list {{ {list} }} // end"),
                "AC",
            ),
            ("file/main.rs", "mod list; fn main() {}", "AC"),
            ("file/list.rs", &format!("{list} #[test] fn own() {{ absent() }} // no line end"), ""),
            ("folder/Cargo.toml", &manifest("hw"), "WA"),
            ("folder/src/lib.rs", "pub mod list;", ""),
            ("folder/src/list/mod.rs", &list.replace('1', "2"), ""),
            ("absent.rs", MATH, "CE"),
        ],
    )
    .says("the submission has no module `crate::list`");
}

#[test]
fn a_problem_may_have_tests_and_runs_of_the_program() {
    let course = math("[[case]]\ntests = 'math/hidden.rs'\n[[case]]\nargs = ['8']\n");
    let main =
        "fn main() { println!(\"{}\", half(std::env::args().nth(1).unwrap().parse().unwrap())); }";
    course.write("problems/math/reference.rs", format!("{MATH}{main}"));
    assert_verdicts(
        &course,
        "math",
        &[
            ("whole.rs", &format!("{MATH}{main}"), "AC AC"),
            ("no_main.rs", MATH, "AC CE"),
            ("loose/lib.rs", MATH, "AC AC"),
            ("loose/main.rs", &format!("use math::*; {main}"), ""),
            ("project/Cargo.toml", &manifest("hw"), "AC WA"),
            ("project/src/lib.rs", &MATH.replace("/ 2", "/ 4"), ""),
            ("project/src/main.rs", &format!("use hw::*; {main}"), ""),
        ],
    );
}

#[test]
fn tests_find_the_binaries_where_cargo_puts_them() {
    let course = math("allow = ['processes']\n[[case]]\ntests = 'math/hidden.rs'\n");
    let tests = r#"use std::process::Command;
        #[test] fn by_name() {
            assert_eq!(Command::new(env!("CARGO_BIN_EXE_math")).current_dir("/").output().unwrap().stdout, b"hi");
        }
        #[test] fn by_place() {
            let path = std::env::current_exe().unwrap().parent().unwrap().with_file_name("math");
            assert_eq!(Command::new(path).output().unwrap().stdout, b"hi");
        }"#;
    let main = "fn main() { print!(\"hi\") }";
    course.write("problems/math/hidden.rs", tests).write("problems/math/reference.rs", main);
    assert_verdicts(
        &course,
        "math",
        &[
            ("wrong.rs", &main.replace("hi", "ho"), "WA WA"),
            ("project/Cargo.toml", &manifest("hw"), "AC AC"),
            ("project/src/main.rs", main, ""),
        ],
    );
}

/// Two problems whose starters each have a fixed `lib.rs` and one file for the student.
pub fn with_starters() -> Course {
    let course = Course::new();
    for (id, file) in [("math", "numbers"), ("more", "extra")] {
        let spec = format!(
            "reference = '{id}/right.rs'\nstarter = '{id}/starter'\n[rust]\ncrate = 'math'\neditable = 'src/{file}.rs'\n{}",
            TABLES.replace("math/", &format!("{id}/"))
        );
        course
            .write(format!("problems/{id}.toml"), spec)
            .write(format!("problems/{id}/right.rs"), MATH)
            .write(format!("problems/{id}/public.rs"), crate::PUBLIC)
            .write(format!("problems/{id}/hidden.rs"), crate::HIDDEN)
            .write(format!("problems/{id}/starter/Cargo.toml"), manifest("math"))
            .write(
                format!("problems/{id}/starter/src/lib.rs"),
                format!("mod {file}; pub use {file}::*;"),
            )
            .write(
                format!("problems/{id}/starter/src/{file}.rs"),
                MATH.replace("a + b", "todo!()").replace("a / 2", "todo!()"),
            );
    }
    course
}

#[test]
fn only_the_editable_files_come_from_the_student() {
    let (course, all) = (with_starters(), "AC AC AC");
    let graded = assert_verdicts(
        &course,
        "math",
        &[
            ("any name.rs", MATH, all),
            ("by_name/Numbers.rs", MATH, all),
            ("by_name/notes.rs", "not Rust", ""),
            ("by_path/hw/src/numbers.rs", MATH, all),
            ("by_path/hw/src/lib.rs", "not Rust", ""),
            ("by_path/hw/Cargo.toml", "not TOML", ""),
            ("elsewhere/Cargo.toml", &manifest("math"), "WA WA WA"),
            ("elsewhere/src/lib.rs", MATH, ""),
            ("two/a/src/numbers.rs", MATH, ""),
            ("two/b/src/numbers.rs", "", ""),
        ],
    );
    assert_eq!(
        graded.result("elsewhere")["notes"][0],
        "src/numbers.rs is not in the submission, so the starter's is used"
    );
    assert_eq!(graded.result("two")["status"], "refused");
}

#[test]
fn a_class_matches_editable_files_to_their_problems() {
    let course = with_starters();
    let wrong = MATH.replace("/ 2", "/ 4");
    course
        .write("../upload/student-01/numbers.rs", MATH)
        .write("../upload/student-01/extra.rs", &wrong)
        .write("../upload/student-02/math/src/numbers.rs", &wrong)
        .write("../upload/student-02/math/src/lib.rs", "mod numbers;")
        .write("../upload/student-02/more.rs", MATH);
    let report =
        course.gavel(&["class", "../upload", "--out", "../out", "--json", "-"]).exits(0).json();
    let scores =
        Vec::from_iter(report["results"].as_array().unwrap().iter().map(|it| {
            format!("{} {} {}", it["student"], it["problem"], it["score"]).replace('"', "")
        }));
    let expected = [
        "student-01 math 100.0",
        "student-01 more 66.67",
        "student-02 math 66.67",
        "student-02 more 100.0",
    ];
    assert_eq!(std::collections::BTreeSet::from_iter(scores), expected.map(str::to_owned).into());
}

#[test]
fn tests_may_stay_in_the_source_that_they_test() {
    let course = math("[[case]]\ntests = 'math/reference.rs'\ninside = 'crate'\nsample = true\n");
    let tests =
        "#[cfg(test)]\nmod tests { use super::*; #[test] fn a() { assert_eq!(half(8), 4); } }";
    course.write("problems/math/reference.rs", format!("{MATH}{tests}"));
    let changed = format!("{MATH}{tests}").replace("/ 2", "/ 1").replace(", 4", ", 8");
    assert_verdicts(&course, "math", &[("right.rs", MATH, "AC"), ("changed.rs", &changed, "WA")])
        .says("reference.rs:4:");
    course.gavel(&["export", "handout", "../out"]).exits(0);
    assert_eq!(course.read("../out/problems/math/tests/1/reference.rs").trim(), tests);
}

#[test]
fn a_project_with_a_library_may_have_several_binaries() {
    let tests = "#[test] fn a() { assert_eq!(super::half(8), 4); }";
    let project = |second: &'static str, verdicts: &'static str| {
        [
            ("project/Cargo.toml", "[package]\nname = 'hw'\nedition = '2021'\n", verdicts),
            ("project/src/lib.rs", MATH, ""),
            ("project/src/bin/demo.rs", "fn main() {}", ""),
            (second, "fn main() { print!(\"{}\", hw::half(8)) }", ""),
        ]
    };
    let course = math("[[case]]\ntests = 'math/public.rs'\ninside = 'crate'\n");
    course.write("problems/math/public.rs", tests);
    assert_verdicts(&course, "math", &project("project/src/bin/other.rs", "AC"));

    let course = math("[[case]]\ntests = 'math/hidden.rs'\n[[case]]\ninput = ''\nanswer = '4'\n");
    assert_verdicts(&course, "math", &project("project/src/bin/math.rs", "AC AC"));
}
