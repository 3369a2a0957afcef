//! Variants that the user's own Cargo, or any command, builds.

use crate::support::{Course, of_cases};
use crate::{course, objectives, write_spec};

pub const MAIN: &str =
    "fn main() { println!(\"{}\", common::VALUE + i32::from(cfg!(feature = \"hot\"))); }";
pub const CARGO: &str = "[[variant]]\nname = 'v'\ncargo = { package = 'cli', bin = 'solve' }\n";

/// Its binary `solve` prints the library's `VALUE`, which is 100.
pub fn workspace(keys: &str) -> Course {
    let course = course(keys);
    let package = |name: &str| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    course
        .write(".gitignore", "target\nCargo.lock\n")
        .write("Cargo.toml", "[workspace]\nmembers = ['common', 'cli']\nresolver = '2'\n")
        .write("common/Cargo.toml", package("common"))
        .write("common/src/lib.rs", "pub const VALUE: i32 = 100;")
        .write(
            "cli/Cargo.toml",
            package("cli") + "[dependencies]\ncommon.path = '../common'\n[features]\nhot = []\n",
        )
        .write("cli/src/bin/solve.rs", MAIN)
        .write("cli/src/bin/other.rs", "fn main() {}");
    course
}

#[test]
fn each_variant_gets_its_own_features_and_results_last_as_long_as_the_binary() {
    let hot = CARGO.replace("'v'", "'hot'").replace(" }", ", features = ['hot'] }");
    let course = workspace(&(hot + CARGO));
    let ran = course.grade(&["--case=a"]).exits(0);
    assert_eq!(["v", "hot"].map(|name| objectives(&ran.result(name))), [[100.0], [101.0]]);
    course.write("cli/src/bin/other.rs", "This is no part of the variant.");
    assert_eq!(of_cases(&course.grade(&["--case=a", "--variant=v"]).result("v"), "cached"), [true]);
    course.write("common/src/lib.rs", "pub const VALUE: i32 = 200;");
    assert_eq!(objectives(&course.grade(&["--case=a", "--variant=v"]).result("v")), [200.0]);
}

#[test]
fn an_error_in_the_code_is_ce_and_one_in_the_spec_is_not() {
    let course = workspace(CARGO);
    course.write("common/src/lib.rs", "pub const VALUE: i32 = \"\";");
    course.grade(&[]).exits(1).says("mismatched types").verdict("v", "CE");
    write_spec(&course, &CARGO.replace("solve", "slove"));
    course.grade(&[]).exits(3).says("`solve`").verdict("v", "JE");
}

#[test]
fn nothing_is_built_outside_the_sandbox_without_consent() {
    let course = course("[[variant]]\nname = 'v'\nbuild = ['touch', '../built']\nbinary = 'b'\n");
    course.write("gavel.toml", course.read("gavel.toml").replace("true", "false"));
    course.grade(&[]).exits(2).says("host_builds = true");
    assert!(!course.path("built").exists());
}

#[test]
fn a_binary_from_any_command_runs_in_the_sandbox() {
    let course = course(
        "[[variant]]\nname = 'v'\nbuild = ['rustc', '../v.rs', '-o../v']\nbinary = '../v'\n",
    );
    let spec = course.path("problems/p.toml");
    course.write(
        "v.rs",
        format!("fn main() {{ println!(\"{{}}\", u8::from(std::fs::read({spec:?}).is_ok())); }}"),
    );
    assert_eq!(objectives(&course.grade(&["--case=a"]).exits(0).result("v")), [0.0]);
    assert_eq!(
        objectives(&course.grade(&["--case=a", "--isolation=none", "--no-cache"]).result("v")),
        [1.0]
    );
    // The binary from before is still there, and must not be graded.
    course.write("v.rs", "fn main() {").grade(&[]).exits(1).verdict("v", "CE");
}
