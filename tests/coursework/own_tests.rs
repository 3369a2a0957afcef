//! A student's own tests pass or fail as under `cargo test`.

use crate::{MATH, assert_verdicts, manifest, math};

const OWN: &str = "[[case]]\nown_tests = true\n";

#[test]
fn they_have_the_files_features_and_crates_of_their_package() {
    let package = manifest("hw")
        + "[features]\ndefault = ['on']\non = []\n[dependencies]\npart.path = 'part'\n";
    let test = r#"#[cfg(feature = "on")] #[test] fn reads() {
        let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap();
        let read = std::fs::read_to_string(folder + "/tests/data/a.txt").unwrap();
        assert_eq!(read, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/a.txt")));
        assert_eq!(hw::add(1, 2), part::half(6));
    }"#;
    let rows = [
        ("nested/hw/Cargo.toml", &*package, "AC"),
        ("nested/hw/src/lib.rs", MATH, ""),
        ("nested/hw/part/Cargo.toml", &manifest("part"), ""),
        ("nested/hw/part/src/lib.rs", MATH, ""),
        ("nested/hw/tests/mine.rs", test, ""),
        ("nested/hw/tests/data/a.txt", "text", ""),
    ];
    assert_verdicts(&math(OWN), "math", &rows);
}

#[test]
fn the_tests_of_every_binary_count_and_a_helper_may_start_one() {
    let helper = r#"pub fn run() -> bool {
        std::process::Command::new(env!("CARGO_BIN_EXE_hw")).status().unwrap().success()
    }"#;
    let passing = "#[test] fn a() {}\nfn main() {}";
    let rows = [
        ("helper/Cargo.toml", &*manifest("hw"), "AC"),
        ("helper/src/main.rs", "fn main() {}", ""),
        ("helper/tests/run.rs", "mod common; #[test] fn a() { assert!(common::run()) }", ""),
        ("helper/tests/common/mod.rs", helper, ""),
        ("second/Cargo.toml", &manifest("hw"), "WA"),
        ("second/src/main.rs", passing, ""),
        ("second/src/bin/tool.rs", "#[test] fn a() { panic!() }\nfn main() {}", ""),
    ];
    assert_verdicts(&math(&format!("allow = ['processes']\n{OWN}")), "math", &rows);
}

#[test]
fn an_editable_file_of_tests_is_run() {
    let rules = "starter = 'math/starter'\n[rust]\neditable = ['tests/mine.rs']\n";
    let course = math(&format!("{rules}{OWN}"));
    course
        .write("problems/math/starter/Cargo.toml", manifest("math"))
        .write("problems/math/starter/src/lib.rs", MATH)
        .write("problems/math/starter/tests/mine.rs", "");
    let rows = [
        ("good/mine.rs", "#[test] fn a() { assert_eq!(math::half(2), 1) }", "AC"),
        ("bad/mine.rs", "#[test] fn a() { assert_eq!(math::half(2), 2) }", "WA"),
    ];
    assert_verdicts(&course, "math", &rows);
}

#[test]
fn a_crate_that_only_the_tests_use_makes_the_failure_doubtful() {
    let package = manifest("math") + "[dev-dependencies]\npart.path = 'part'\n";
    let rows = [
        ("hw/Cargo.toml", &*package, "CE"),
        ("hw/src/lib.rs", "#[test] fn a() { part::half(1); }", ""),
        ("hw/part/Cargo.toml", &manifest("part"), ""),
        ("hw/part/src/lib.rs", MATH, ""),
    ];
    assert!(assert_verdicts(&math(OWN), "math", &rows).result("hw")["doubt"].is_string());
}
