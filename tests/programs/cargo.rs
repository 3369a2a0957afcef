//! Cargo projects, and harnesses over them.

use crate::support::SUM;
use crate::*;

/// Compiles only in the edition 2024.
const LET_CHAIN: &str = "if let Some(x) = Some(a) && x > 0 { x + b } else { 0 }";

#[test]
fn a_project_is_built_as_its_manifest_says() {
    let variables =
        ["CARGO_PKG_AUTHORS", "CARGO_PKG_DESCRIPTION", "CARGO_CRATE_NAME", "CARGO_BIN_NAME"];
    let variables = variables.map(|name| format!("const _: &str = env!(\"{name}\");")).concat();
    let inherited = "[package]\nname = 'hw'\nedition.workspace = true\n[workspace.package]\nedition = '2024'\n\
                     [dependencies]\nplotters = { version = '0.3', optional = true }";
    let students = [
        (
            "bin",
            files![
                "Cargo.toml" => manifest("contest", ""),
                "src/main.rs" => "fn main() { println!(\"unused\"); }",
                "src/bin/sum.rs" => SUM,
            ],
        ),
        (
            "inherited",
            files!["Cargo.toml" => inherited, "src/main.rs" => rust(&variables, LET_CHAIN)],
        ),
        ("flat", files!["Cargo.toml" => inherited, "main.rs" => rust(&variables, LET_CHAIN)]),
        (
            "workspace",
            files![
                "Cargo.toml" => "[workspace]\nmembers = ['app', 'util']\nresolver = '2'",
                "app/Cargo.toml" => manifest("app", "[dependencies]\nutil = { path = '../util' }"),
                "app/src/main.rs" => rust("", "util::add(a, b)"),
                "util/Cargo.toml" => manifest("util", ""),
                "util/src/lib.rs" => RUST_ADD,
            ],
        ),
        (
            "modules",
            files![
                "hw/Cargo.toml" => manifest("hw", ""),
                "hw/src/main.rs" => "mod sum;\n#[path = \"../../common/add.rs\"] mod util;\nfn main() { sum::main() }",
                "hw/src/sum.rs" => rust("/// Called from main() at the start.", "crate::util::add(a, b)"),
                "common/add.rs" => RUST_ADD,
            ],
        ),
    ];
    let course = course("", &students);
    assert_all_accepted(&course, &students);
    course.grade(&["-p", "sum", "upload/workspace/app"]).exits(0).verdict("app", "AC");
}

#[test]
fn a_binary_that_is_named_by_its_file_gets_its_package() {
    let files = files![
        "Cargo.toml" => manifest("contest", "[dependencies]\nunused = '1'\n[profile.release]\nlto = true"),
        "src/lib.rs" => RUST_ADD,
        "src/bin/other.rs" => "fn main() {}",
        "src/bin/sum.rs" => rust("", "contest::add(a, b)"),
    ];
    let course = course("", &[("hw", files)]);
    course.grade(&["upload/hw/src/bin/sum.rs"]).exits(0).says("[profile] in Cargo.toml is ignored");
    course.grade(&["upload/hw", "-p", "sum"]).exits(1).says("`unused` is not allowed");
}

#[test]
fn a_project_reaches_nothing_outside_itself_even_with_no_sandbox() {
    let dependency = "[dependencies]\nutil = { path = '../util' }";
    let students = [
        (
            "hw",
            files!["Cargo.toml" => manifest("hw", dependency), "src/main.rs" => rust("", "util::add(a, b)")],
        ),
        ("util", files!["Cargo.toml" => manifest("util", ""), "src/lib.rs" => RUST_ADD]),
    ];
    let ran = course("", &students).grade(&["upload/hw", "-p", "sum", "--isolation", "none"]);
    assert!(
        ran.verdict("hw", "CE")["doubt"].as_str().unwrap().contains("lies outside the submission")
    );
}

#[test]
fn the_harness_runs_whatever_the_students_layout() {
    let cheat = "fn main() { println!(\"3\"); }";
    let own_binary = "default-run = 'demo'\n[[bin]]\nname = 'demo'\npath = 'src/demo.rs'";
    let nested = "mod util;\npub fn add(a: i64, b: i64) -> i64 { crate::util::add(a, b) }";
    let students = [
        (
            "library",
            files!["Cargo.toml" => manifest("hw", ""), "src/lib.rs" => nested, "src/util.rs" => RUST_ADD],
        ),
        (
            "own-binary",
            files!["Cargo.toml" => manifest("hw", own_binary), "src/solution.rs" => RUST_ADD, "src/demo.rs" => cheat],
        ),
        (
            "tests",
            files!["lib.rs" => RUST_ADD, "tests.rs" => "#[test]\nfn adds() { assert_eq!(sum::add(1, 1), 2); }"],
        ),
        ("loose", files!["lib.rs" => nested, "util.rs" => RUST_ADD, "main.rs" => cheat]),
    ];
    let course = course("include = 'harness'", &students);
    course.write("problems/harness/main.rs", rust("mod solution;", "solution::add(a, b)"));
    assert_all_accepted(&course, &students);
}

#[test]
#[ignore = "needs the network, to fetch crates"]
fn an_allowed_crate_has_the_courses_version_and_the_student_is_told() {
    let project = |dependency: &str, result: &str| files!["Cargo.toml" => manifest("hw", dependency), "src/main.rs" => rust("", result)];
    let students = [
        (
            "target",
            project(
                "[target.'cfg(unix)'.dependencies]\nitoa = '1'",
                "itoa::Buffer::new().format(a + b)",
            ),
        ),
        (
            "pinned",
            project("[dependencies]\nitoa = '=0.4.8'", "itoa::write(std::io::sink(), 1).unwrap()"),
        ),
    ];
    let course = course("", &students);
    course.write("gavel.toml", "[languages.rust]\ncrates = { itoa = '1' }\n");
    let results = grade_both_ways(&course, &students);
    assert!(results[0]["verdict"] == "AC" && results[0]["notes"][0].is_null());
    assert!(
        results[1]["notes"][0]
            .as_str()
            .unwrap()
            .contains("itoa =0.4.8, but the course has version 1.")
    );
}
