//! Where packages are found, and the spec that they become.

use std::fs;

use crate::package::{CURRENT, Package, adder, files_below};
use crate::support::{CommandOutput, of_cases, program};

#[test]
fn a_legacy_package_becomes_an_ordinary_problem() {
    let package = Package::new("source: A contest\nlicense: cc0\nlimits:\n  memory: 512\n");
    package.write(
        "problem_statement/problem.en.tex",
        "\\problemname{Two \"numbers\"}\nAdd $a_1$ and \\emph{b}. % no comment\n\\section*{Input}\nOne line.\n",
    );
    package.import().exits(0).says("sum: 3 cases, 1 solution, 2 s");
    assert_eq!(
        package.course.read("problems/sum.toml"),
        r#"# Imported from a Kattis problem package.
# source: A contest
# license: cc0

title = 'Two "numbers"'
statement = "sum/statement.md"
time_limit = "2s"
jury_time_limit = true
memory_limit = "512MiB"
output_limit = "8MiB"

[checker]
compare = "tokens"
ignore_case = true

[[group]]
name = "all"
points = 100

[[case]]
name = "sample"
sample = true
dir = "sum/data/sample"
group = "all"

[[case]]
name = "secret"
dir = "sum/data/secret"
group = "all"
"#
    );
    let statement = package.course.read("problems/sum/statement.md");
    assert_eq!(statement, "Add $a_1$ and *b*.\n\n## Input\n\nOne line.\n");
    fs::remove_dir_all(package.path("")).unwrap();
    let result = package.course.grade(&[]).exits(0).verdict("right.rs", "AC");
    assert_eq!(of_cases(&result, "sample"), [true, false, false]);
}

#[test]
fn cases_keep_the_order_of_the_format() {
    let package = Package::new("");
    package.case("secret/10", 7);
    let result = package.import_and_grade().exits(0).result("right.rs");
    assert_eq!(of_cases(&result, "name"), ["sample/1", "secret/1", "secret/10", "secret/2"]);
}

#[test]
fn a_zip_gives_the_same_problem_with_or_without_a_folder_in_it() {
    let specs =
        [("sum.zip", ""), ("sum.kpp", ""), ("Contest (1).ZIP", "round/sum/")].map(|(zip, top)| {
            let package = Package::new("name: Sum\n");
            package.link("data/secret/3.in", "2.in").link("data/secret/3.ans", "2.ans");
            package.zip(zip, top, &["__MACOSX/sum/._problem.yaml"]);
            let ran = package.course.gavel(&["import", &format!("../{zip}")]);
            ran.exits(0).says("3 cases (1 repeat joined)");
            assert_eq!(files_below(&package.course.outside.join("tmp")), [""; 0]);
            package.spec()
        });
    assert!(specs.iter().all(|spec| *spec == specs[0]));
}

#[test]
fn a_course_is_started_only_if_a_problem_comes_in() {
    let package = Package::new("validation: custom\n");
    fs::remove_dir(package.course.path("problems")).unwrap();
    package.import().exits(2);
    assert_eq!(files_below(&package.course.root), [""; 0]);
    package.write("problem.yaml", "").import().exits(0).says("Started a course");
    package.course.grade(&[]).exits(0);
}

#[test]
fn one_package_of_a_contest_does_not_stop_the_others() {
    let package = Package::new("");
    package.course.write("../twice/problem.yaml", format!("{CURRENT}type: submit-answer\n"));
    let ran = package.course.gavel(&["import", ".."]).exits(1);
    ran.says("twice: not imported: it is a submit-answer problem").says("Imported 1 of 2 packages");
    package.course.grade(&[]).exits(0);
}

#[test]
fn settings_saved_on_windows_give_the_same_spec() {
    let settings = "name: Sum\nvalidator_flags: float_tolerance 1e-6\n";
    let (clean, saved) = (Package::new(settings), Package::new(""));
    saved.write("problem.yaml", format!("\u{feff}{}", settings.replace('\n', "\r\n")));
    saved.write(".timelimit", "\u{feff}2\r\n").write("data/secret/Thumbs.db", "\0");
    clean.import().exits(0);
    saved.import().exits(0);
    assert_eq!(clean.spec(), saved.spec());
}

fn verify(package: &Package, case: &str, output: &str) -> CommandOutput {
    package.course.write("../output", output).gavel(&["verify", "sum", "--case", case, "../output"])
}

#[test]
fn the_flags_of_the_default_validator_carry_over_by_group() {
    let package = Package::bare("");
    let groups = [
        ("plain", "", "yes\n 1.0", "Yes 1.00"),
        ("case", "case_sensitive", "Yes  1.0", "yes 1.0"),
        ("space", "space_change_sensitive", "YES 1.0\n", "Yes  1.0\n"),
        ("absolute", "float_absolute_tolerance 0.5", "yes 1.4", "yes 1.6"),
        ("relative", "float_relative_tolerance 0.1", "yes 1.05e0", "yes 1.2"),
    ];
    for (group, flags, ..) in groups {
        let file = |name: &str| format!("data/secret/{group}/{name}");
        package.write(&file("testdata.yaml"), format!("output_validator_flags: {flags}\n"));
        package.write(&file("1.in"), "0\n").write(&file("1.ans"), "Yes 1.0\n");
    }
    package.import().exits(0);
    for (group, _, right, wrong) in groups {
        verify(&package, &format!("secret/{group}/1"), right).exits(0);
        verify(&package, &format!("secret/{group}/1"), wrong).exits(1);
    }
}

#[test]
fn a_stated_time_limit_is_kept() {
    let package = Package::new(&format!("{CURRENT}limits:\n  time_limit: 1.5\n"));
    package.import().exits(0);
    assert_eq!(package.spec()["time_limit"].as_str(), Some("1.5s"));
    let package = Package::new("");
    package.remove(".timelimit").write("domjudge-problem.ini", "probid='A'\ntimelimit='7'\n");
    package.import().exits(0);
    assert_eq!(package.spec()["time_limit"].as_str(), Some("7s"));
}

#[test]
fn a_missing_time_limit_comes_from_the_slowest_accepted_solution() {
    let package = Package::new("limits:\n  time_multiplier: 100\n");
    let burn = r#"extern "C" { fn clock() -> i64; } while unsafe { clock() } < 100_000 {}"#;
    package.remove(".timelimit").write("submissions/accepted/slow.rs", adder(burn));
    package.write("submissions/accepted/mislabelled.rs", program(""));
    package.write("submissions/time_limit_exceeded/endless.rs", program("loop {}"));
    package.import().exits(0).says("of slow.rs, rounded up").says("mislabelled.rs is WA");
    let limit = package.spec()["time_limit"].as_str().unwrap().to_owned();
    let seconds: u32 = limit.trim_end_matches('s').parse().unwrap();
    assert!((10..60).contains(&seconds), "{limit}");
}

#[test]
fn a_derived_limit_is_a_multiple_of_the_resolution() {
    let package = Package::new(&format!("{CURRENT}limits:\n  time_resolution: 2.5\n"));
    package.remove(".timelimit").import().exits(0).says("2.5 s (2 × the");
}

#[test]
#[ignore = "needs Python"]
fn no_limit_is_derived_from_cpython() {
    let package = Package::new("");
    package.remove(".timelimit").remove("submissions/accepted/right.rs");
    package.write("submissions/accepted/right.py", "print(sum(map(int, input().split())))\n");
    package.import().exits(0).says("no solution could be timed").says("PyPy");
    assert!(!package.spec().contains_key("time_limit"));
}

#[test]
#[ignore = "needs PyPy"]
fn a_new_course_runs_python_with_pypy() {
    let package = Package::new("");
    fs::remove_dir(package.course.path("problems")).unwrap();
    package.remove(".timelimit").remove("submissions/accepted/right.rs");
    let source = "import __pypy__\nprint(sum(map(int, input().split())))\n";
    package.write("submissions/accepted/right.py", source);
    package.import().exits(0).says("of right.py, rounded up");
    package.course.grade(&[]).exits(0).never_says("cpuinfo");
}
