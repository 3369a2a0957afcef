//! Each `#[test]` is a case.

use std::collections::BTreeMap;
use std::process::Command;

use crate::support::{CommandOutput, of_cases};
use crate::{MATH, TABLES, assert_verdicts, manifest, math, verdicts};

#[test]
fn a_hang_a_crash_or_a_missing_function_costs_only_its_own_tests() {
    let course = math(&format!("time_limit = 0.3\n{TABLES}"));
    let with_half = |body: &str| MATH.replace("a / 2", body);
    let graded = assert_verdicts(
        &course,
        "math",
        &[
            ("right.rs", MATH, "AC AC AC"),
            ("wrong.rs", &with_half("a / 4"), "AC WA AC"),
            ("hangs.rs", &with_half("loop {}"), "AC TLE AC"),
            ("aborts.rs", &with_half("std::process::abort()"), "AC RE AC"),
            ("overflows.rs", &with_half("a * 64 + 4"), "AC WA AC"),
            ("lacks.rs", &MATH.replace("half", "other"), "AC CE AC"),
            ("private.rs", &MATH.replace("pub fn add", "fn add"), "CE AC CE"),
            ("broken.rs", &with_half("a /"), ""),
        ],
    );
    let right = graded.result("right.rs");
    assert_eq!(of_cases(&right, "name"), ["public::adds", "public::halves", "hidden::large"]);
    assert_eq!(graded.result("lacks.rs")["score"], 66.67);
    assert_eq!(graded.verdict("broken.rs", "CE")["score"], 0.0);
    graded
        .says("panicked at public.rs:10:5: assertion `left == right` failed")
        .says("│     assert_eq!(half(8), 4);")
        .says("(- left, + right)\n  │ 1 - 2\n  │ 1 + 4")
        .says("unresolved import `math::half`");
}

const KINDS: &str = r#"//! Every kind of test that Cargo knows.
#![allow(unused)]
mod common;
use math::*;

#[test] fn passes() { assert!(add(1, 1) == common::TWO); }
#[test] fn fails() { assert_ne!(add(1, 1), 2); }
#[test] fn returns_ok() -> Result<(), String> { Ok(()) }
#[test] fn returns_an_error() -> Result<(), String> { Err("no".to_owned()) }
#[test] fn returns_a_code() -> std::process::ExitCode { 3.into() }
#[test] #[should_panic] fn panics() { add(255, 1); }
#[test] #[should_panic] fn does_not_panic() {}
#[test] #[should_panic(expected = "overflow")] fn panics_so() { add(255, 1); }
#[test] #[should_panic(expected = "other")] fn panics_otherwise() { add(255, 1); }
#[test] #[should_panic] fn panics_with_a_number() { std::panic::panic_any(1); }
#[test] #[ignore] fn ignored() { assert!(matches!(half(2), 1)); }
#[test] fn r#match() { debug_assert!(false); }
#[test] fn leaves_a_thread() { std::thread::spawn(|| loop { std::thread::park() }); }
#[test] fn survives_a_thread() { assert!(std::thread::spawn(|| panic!()).join().is_err()); }
#[test] fn reads_a_file() { assert_eq!(std::fs::read_to_string("words.txt").unwrap(), common::WORDS); }
#[test] fn moves_away() { std::env::set_current_dir("/").unwrap(); }
macro_rules! make { ($name:ident, $n:expr) => { #[test] fn $name() { assert_eq!(half($n), 1); } } }
mod made { use super::*; make!(two, 2); make!(four, 4); }
"#;

#[test]
fn each_kind_of_test_ends_as_it_does_under_cargo() {
    let course = math(
        "[[case]]\ntests = 'math/tests/kinds.rs'\ninclude_ignored = true\nfiles = { 'words.txt' = 'math/words.txt' }\n",
    );
    let common =
        "pub const TWO: u8 = 2;\npub const WORDS: &str = include_str!(\"../../words.txt\");";
    course
        .write("problems/math/tests/kinds.rs", KINDS)
        .write("problems/math/tests/common/mod.rs", common)
        .write("problems/math/words.txt", "a b\r\n")
        .write("problems/math/src/lib.rs", MATH)
        .write("problems/math/Cargo.toml", manifest("math"))
        .write("submissions/math/a.rs", MATH);
    let mut cargo = Command::new("cargo");
    cargo.args([
        "test",
        "--offline",
        "--test=kinds",
        "--",
        "--include-ignored",
        "--test-threads=1",
        "--skip=moves_away",
    ]);
    cargo
        .current_dir(course.path("problems/math"))
        .env("CARGO_TARGET_DIR", course.outside.join("target"));
    let printed = CommandOutput::from(cargo.output().unwrap()).says("test result").stdout;
    let rows = printed.lines().filter_map(|line| line.strip_prefix("test ")?.split_once(" ... "));
    let by_cargo = rows.map(|(name, end)| (name.split(' ').next().unwrap(), end == "ok"));
    let by_cargo = BTreeMap::from_iter(
        by_cargo.chain([("moves_away", true)]).map(|(name, ok)| (format!("kinds::{name}"), ok)),
    );
    let result = course.grade(&[]).result("a.rs");
    let cases = result["cases"].as_array().unwrap().iter();
    let by_gavel = cases.map(|it| (it["name"].as_str().unwrap().to_owned(), it["verdict"] == "AC"));
    assert_eq!(BTreeMap::from_iter(by_gavel), by_cargo);
    assert_eq!(by_cargo.len(), 18);
}

#[test]
fn a_compile_error_costs_the_users_of_the_item_and_no_others() {
    let course = math("[[case]]\ntests = 'math/public.rs'\n");
    let tests = "use math::{self, add, half as halve, shapes::{Circle, Vec}};
        fn quarter(a: u8) -> u8 { halve(halve(a)) }
        macro_rules! check { ($value:expr) => { assert_eq!($value, 2) } }
        #[test] fn a_adds() { let halve = 1; check!(add(halve, 1)); }
        #[test] fn b_through_a_helper() { check!(quarter(8)); }
        mod inner {
            use super::*;
            #[test] fn c_in_a_macro() { check!(math::half(4)); }
            #[test] fn d_circle() { let circle = Circle; let _ = (&circle, circle); }
            #[test] fn e_own_vec() { let _: Vec<u8> = Vec::new(); }
        }";
    let shapes = "pub mod shapes { #[derive(Clone, Copy)] pub struct Circle; pub type Vec<T> = std::vec::Vec<T>; }";
    let whole = format!("{MATH}{shapes}");
    course.write("problems/math/public.rs", tests).write("problems/math/reference.rs", &whole);
    assert_verdicts(
        &course,
        "math",
        &[
            ("no_half.rs", &whole.replace("half", "other"), "AC CE CE AC AC"),
            ("no_module.rs", MATH, "AC AC AC CE CE"),
            // With its import gone, `Vec` would be the standard one.
            ("no_vec.rs", &whole.replace("type Vec", "type List"), "AC AC AC AC CE"),
            (
                "late_error.rs",
                &whole.replace("#[derive(Clone, Copy)]", "").replace("add", "sum"),
                "CE AC AC CE AC",
            ),
            ("empty.rs", "//! Nothing yet.", "CE CE CE CE CE"),
        ],
    );
}

#[test]
fn filters_and_groups_choose_tests_and_a_shared_one_runs_once() {
    let groups = "[[group]]\nname = 'a'\npoints = 30\n[[group]]\nname = 'all'\npoints = 70\nscoring = 'mean'\n";
    let table = |keys: &str| format!("[[case]]\ntests = 'math/public.rs'\n{keys}\n");
    let course =
        math(&[groups, &table("filter = ['a*']\ngroup = 'a'"), &table("group = 'all'")].concat());
    course.write(
        "problems/math/public.rs",
        format!("{}#[test] #[ignore] fn slow() {{}}", crate::PUBLIC),
    );
    let graded =
        assert_verdicts(&course, "math", &[("a.rs", &MATH.replace("/ 2", "/ 4"), "AC WA")]);
    assert_eq!(graded.result("a.rs")["score"], 65.0);
    assert_eq!(verdicts(&course.grade(&["--case", "adds"]).exits(0).result("a.rs")), "AC");
}

#[test]
fn the_profile_and_forbidden_lints_apply_to_tests_and_to_programs() {
    let wraps = MATH.replace("a / 2", "a * 64 + 4");
    let hidden_unsafe =
        format!("#![allow(unsafe_code)]\n{}", MATH.replace("a / 2", "unsafe { a / 2 }"));
    let course = math(&format!("[rust]\nprofile = 'release'\nforbid = ['unsafe-code']\n{TABLES}"));
    let graded = assert_verdicts(
        &course,
        "math",
        &[("wraps.rs", &wraps, "AC AC AC"), ("unsafe.rs", &hidden_unsafe, "")],
    );
    assert_eq!(graded.verdict("unsafe.rs", "CE")["score"], 0.0);

    course.write(
        "problems/math.toml",
        "[rust]\nprofile = 'test'\nforbid = 'unsafe_code'\n[[case]]\ninput = ''\nanswer = '4'",
    );
    let main = "fn main() { println!(\"{}\", half(8)); }";
    let graded = assert_verdicts(
        &course,
        "math",
        &[("wraps.rs", &(wraps + main), "RE"), ("unsafe.rs", &(hidden_unsafe + main), "")],
    );
    graded.verdict("unsafe.rs", "CE");
}

#[test]
fn a_changed_test_or_helper_is_run_again() {
    let course = math("[[case]]\ntests = 'math/public.rs'\n");
    course.write(
        "problems/math/public.rs",
        "mod data; #[test] fn a() { assert_eq!(math::half(8), data::N); }",
    );
    course.write("problems/math/data.rs", "pub const N: u8 = 4;");
    assert_verdicts(&course, "math", &[("a.rs", MATH, "AC")]);
    assert_eq!(of_cases(&course.grade(&[]).result("a.rs"), "cached"), [true]);
    course.write("problems/math/data.rs", "pub const N: u8 = 5;");
    course.grade(&[]).verdict("a.rs", "WA");
}

#[test]
fn own_tests_must_exist_and_pass() {
    let course = math("[[case]]\nown_tests = true\n");
    let with = |tests: &str| format!("{MATH}#[cfg(test)] mod tests {{ use super::*; {tests} }}");
    let passing = "#[test] fn a() { assert_eq!(half(2), 1); }";
    assert_verdicts(
        &course,
        "math",
        &[
            ("passes.rs", &with(passing), "AC"),
            ("none.rs", MATH, "WA"),
            ("ignored.rs", &with("#[test] #[ignore] fn a() {}"), "WA"),
            ("one_fails.rs", &with(&format!("{passing} #[test] fn b() {{ panic!() }}")), "WA"),
            ("exits.rs", &with("#[test] fn a() { std::process::exit(0) }"), "RE"),
            ("broken.rs", &with("#[test] fn a() { absent() }"), "CE"),
            ("outside/Cargo.toml", &manifest("mine"), "AC"),
            ("outside/src/lib.rs", MATH, ""),
            ("outside/tests/a.rs", &format!("use mine::*; {passing}"), ""),
            ("in_binary/Cargo.toml", &manifest("mine"), "WA"),
            ("in_binary/src/lib.rs", &with(passing), ""),
            (
                "in_binary/src/main.rs",
                "fn main() {} #[test] fn b() { assert_eq!(mine::half(2), 0); }",
                "",
            ),
        ],
    );
}

#[test]
#[ignore = "needs a registry, from which Cargo downloads two crates"]
fn only_tests_may_use_the_dev_crates() {
    let course = math(&format!(
        "[rust]\ncrates = {{ itoa = '1' }}\ndev_crates = {{ either = '1' }}\n{TABLES}"
    ));
    course.write(
        "problems/math/hidden.rs",
        "#[test] fn a() { assert!(either::Left::<u8, u8>(math::half(2)).is_left()); }",
    );
    let graded = assert_verdicts(
        &course,
        "math",
        &[
            ("allowed.rs", &format!("{MATH}pub use itoa::Buffer;"), "AC AC AC"),
            ("refused.rs", &format!("{MATH}pub use either::Left;"), ""),
        ],
    );
    assert_eq!(graded.verdict("refused.rs", "CE")["score"], 0.0);
}
