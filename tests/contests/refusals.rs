//! Packages that are not imported: each is named with its cause, and leaves nothing behind.

use crate::package::{CURRENT, Package};

#[test]
fn a_rule_that_gavel_lacks_is_named() {
    for (settings, words) in [
        (format!("{CURRENT}type: submit-answer\n"), "submit-answer"),
        ("type: scoring\ngrading:\n  objective: min\n".to_owned(), "lowest score"),
        ("problem_format_version: 2099-01\n".to_owned(), "`2099-01`"),
    ] {
        Package::new(&settings).is_refused(1, words);
    }
    for (file, content, words) in [
        ("domjudge-problem.ini", "special_compare=float\n", "only its DOMjudge has"),
        ("static_validator/check.rs", "", "static validator"),
        ("output_validator/check.hs", "main = 1", "no language for .hs"),
    ] {
        Package::new(CURRENT).write(file, content).is_refused(1, words);
    }
    let package = Package::new("");
    package.write("include/c/table.txt", "1").write("include/rust/table.txt", "2");
    package.is_refused(1, "differs from one language to another");
}

#[test]
fn a_bad_setting_is_named_with_its_file() {
    for (settings, words) in [
        ("name: [oops\n", "sum/problem.yaml: this is not valid YAML"),
        ("type: scorring\n", "did you mean `scoring`?"),
        ("limits:\n  memory: lots\n", "`memory` is `lots`"),
        ("limits:\n  memory: 1\n", "not valid"),
        ("validator_flags: float_tolerance\n", "needs a number"),
        ("validator_flags: sloppy\n", "no flag `sloppy`"),
        ("validation: custom\n", "needs an output validator"),
    ] {
        Package::new(settings).is_refused(2, words);
    }
    Package::new("").write(".timelimit", "soon").is_refused(2, "`soon` is no time limit");
}

#[test]
fn an_unknown_key_is_noted() {
    let ran = Package::new("validator_flag: case_sensitive\n").import().exits(0);
    ran.says("did you mean `validator_flags`?");
}

#[test]
fn half_a_case_is_never_overlooked() {
    Package::new("").remove("data/secret/2.ans").is_refused(2, "secret/2.in: it has no answer");
    let package = Package::bare("");
    package.is_refused(2, "no *.in file");
    package.case("sample/1", 3).write("data/make.sh", "").is_refused(2, "run it first");
    package.remove("data/make.sh").import().exits(0).says("only its samples are judged");
    let package = Package::new("");
    package.remove("data/secret/2.in").import().exits(0).says("data/secret/2.ans has no input");
}

#[test]
fn links_stay_inside_the_package() {
    let package = Package::new("");
    package.course.write("../private", "1 1\n");
    package.remove("data/secret/2.in").link("data/secret/2.in", "../../../private");
    package.is_refused(2, "leads out of the package");
    package.remove("data/secret/2.in").link("data/secret/2.in", "gone.in");
    package.is_refused(2, "restore what it leads to");
    Package::new("").link("data/secret/again", ".").is_refused(2, "link in a circle");
}

#[test]
fn what_is_no_package_is_refused() {
    let package = Package::new("");
    let import = |path: &str| package.course.gavel(&["import", path]).exits(2);
    package.zip("bad.zip", "sum/", &["../escaped"]);
    import("../bad.zip").says("leads out of the archive");
    let private = package.course.write("../private", "1 1\n").path("../private");
    package.link("data/secret/3.in", private.to_str().unwrap()).zip("linked.zip", "", &[]);
    import("../linked.zip").says("data/secret/3.in, as it is a link to nothing inside");
    import("../sum/data/secret/1.in").says("not a zip file");
    import("../sum/submissions").says("no problem package");
    import("../nowhere").says("cannot read ../nowhere");
}

#[test]
fn nothing_in_the_course_is_replaced() {
    let package = Package::new("");
    package.course.write("submissions/sum/right.rs", "mine");
    package.import().exits(2).says("submissions/sum is already there");
    assert_eq!(package.course.read("submissions/sum/right.rs"), "mine");
}

#[test]
fn yaml_that_swells_or_nests_without_end_is_refused() {
    let mut swelling = "k0: &k0 [x, x, x, x]\n".to_owned();
    for level in 1..10 {
        let below = format!("*k{}", level - 1);
        swelling += &format!("k{level}: &k{level} [{below}, {below}, {below}, {below}]\n");
    }
    Package::new(&swelling).is_refused(2, "problem.yaml");
    Package::new(&"[".repeat(100_000)).is_refused(2, "brackets");
}

#[test]
fn a_packages_text_cannot_steer_the_terminal_or_the_spec() {
    let package = Package::new("source: \"a\\npoints = 1\"\n\"\\e[2J##[x\": 1\n");
    package.import().exits(0).never_says("\x1b").never_says("##[");
    assert!(!package.spec().contains_key("points"));
}
