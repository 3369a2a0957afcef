//! Clippy and rustfmt as cases.

use std::process::Command;

use crate::{MATH, assert_verdicts, manifest, math};

const UNTIDY: &str = "pub fn a() -> u8 { return 1; }\n";

#[test]
#[ignore = "needs clippy"]
fn clippy_ignores_the_submissions_own_settings() {
    let course = math("[[case]]\nlint = 'clippy'\n");
    let many = "pub fn a(_: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8) {}";
    let old_style = "pub fn a(x: Option<u8>) -> bool { match x { Some(1) => true, _ => false } }";
    assert_verdicts(
        &course,
        "math",
        &[
            (
                "clean.rs",
                &format!("#![deny(clippy::pedantic)] #![allow(clippy::no_such_lint)]\n{MATH}"),
                "AC",
            ),
            ("untidy.rs", UNTIDY, "WA"),
            (
                "allows.rs",
                &format!(
                    "#![allow(warnings, clippy::all)] #[expect(clippy::needless_return)] {UNTIDY}"
                ),
                "WA",
            ),
            ("hides.rs", &format!("#[cfg(not(clippy))] {UNTIDY}"), "WA"),
            ("old.rs", &format!("#[clippy::msrv = \"1.20\"] {old_style}"), "WA"),
            (
                "old_project/Cargo.toml",
                &(manifest("hw") + "rust-version = '1.30'\n").replace("2021", "2015"),
                "WA",
            ),
            ("old_project/src/lib.rs", old_style, ""),
            ("configured/lib.rs", many, "WA"),
            ("configured/clippy.toml", "too-many-arguments-threshold = 99", ""),
            ("in_binary/Cargo.toml", &manifest("hw"), "WA"),
            ("in_binary/src/lib.rs", MATH, ""),
            ("in_binary/src/main.rs", &format!("{UNTIDY}fn main() {{ hw::half(a()); }}"), ""),
        ],
    )
    .says("unneeded `return` statement")
    .says("--> untidy.rs:1:");

    course.write(
        "problems/math.toml",
        "[[case]]\nlint = 'clippy'\ndeny = 'clippy::too-many-arguments'\nconfig = 'math/c.toml'",
    );
    course.write("problems/math/c.toml", "\u{feff}too-many-arguments-threshold = 1\r\n");
    assert_verdicts(&course, "math", &[("two.rs", MATH, "WA"), ("untidy.rs", UNTIDY, "AC")]);
}

#[test]
#[ignore = "needs rustfmt"]
fn rustfmt_ignores_line_ends_and_the_submissions_own_settings() {
    let course = math("[[case]]\nlint = 'rustfmt'\n");
    let tidy = "pub fn a() -> u8 {\n    1\n}\n";
    assert_verdicts(
        &course,
        "math",
        &[
            ("tidy.rs", tidy, "AC"),
            ("windows.rs", &format!("\u{feff}{}", tidy.replace('\n', "\r\n")), "AC"),
            ("absent_tests.rs", &format!("{tidy}\n#[cfg(test)]\nmod tests;\n"), "AC"),
            ("untidy.rs", UNTIDY, "WA"),
            ("skips.rs", &format!("#[rustfmt::skip]\n{UNTIDY}"), "WA"),
            ("module/lib.rs", "pub mod a;\n", "WA"),
            ("module/a.rs", &tidy.replace("    ", "\t"), ""),
            ("module/rustfmt.toml", "hard_tabs = true", ""),
        ],
    )
    .says("rustfmt would change untidy.rs");
}

#[test]
#[ignore = "needs clippy and rustfmt"]
fn a_lint_or_a_setting_that_the_tool_does_not_know_is_a_spec_error() {
    for (keys, words) in [
        ("lint = 'clippy'\ndeny = ['clippy::needles_return']", "unknown lint"),
        ("lint = 'clippy'\nconfig = 'math/c.toml'", "clippy does not accept"),
        ("lint = 'rustfmt'\nconfig = 'math/c.toml'", "rustfmt does not accept"),
    ] {
        let course = math(&format!("[[case]]\n{keys}\n"));
        course
            .write("problems/math/c.toml", "max_width = 'wide'")
            .write("submissions/math/a.rs", MATH);
        course.grade(&[]).exits(2).says("problems/math.toml").says(words);
    }
}

#[test]
#[ignore = "needs clippy"]
fn a_module_in_a_file_of_another_name_hides_nothing_from_clippy() {
    let module = "#[cfg(not(clippy))] pub fn add(a: u8, b: u8) -> u8 { return a + b; }";
    let rows = [("a/lib.rs", "#[path = \"x.txt\"] pub mod m;", "WA"), ("a/x.txt", module, "")];
    assert_verdicts(&math("[[case]]\nlint = 'clippy'\n"), "math", &rows);
}

#[test]
fn a_missing_tool_is_a_judge_error_with_the_remedy() {
    let course = math("[[case]]\nlint = 'clippy'\n[[case]]\nlint = 'rustfmt'\n");
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
    let rustc = course.outside.join("tools/bin/rustc");
    std::fs::create_dir_all(rustc.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(
        format!("{}/bin/rustc", str::from_utf8(&sysroot).unwrap().trim()),
        &rustc,
    )
    .unwrap();
    course.write("gavel.toml", format!("[languages.rust]\nbuild = [{rustc:?}, '--edition=2021', '-o', '{{binary}}', '{{source}}']"));
    let graded = assert_verdicts(&course, "math", &[("a.rs", MATH, "JE JE")]).exits(3);
    assert!(graded.result("a.rs")["score"].is_null());
    graded.says("rustup component add clippy").says("rustup component add rustfmt");
}
