//! Packages as juries keep them, on a machine that is not the jury's.

use crate::package::{CURRENT, Package, adder};
use crate::support::program;

const ACCEPTS: &str = "fn main() { std::process::exit(42) }";

#[test]
fn a_link_may_lead_into_the_named_folder_or_the_checkout_but_no_hidden_folder() {
    let linked = |target: &str| {
        let package = Package::new("");
        package.course.write(format!("../{target}"), "499 1\n");
        package.remove("data/secret/2.in").link("data/secret/2.in", &format!("../../../{target}"));
        package
    };
    let package = linked("shared/2.in");
    package.is_refused(2, "leads out of the package");
    package.course.gavel(&["import", ".."]).exits(0);
    package.course.grade(&[]).exits(0);
    for (target, code) in [("shared/2.in", 0), (".git/config", 2), (".secret/2.in", 2)] {
        let package = linked(target);
        package.course.write("../.git/HEAD", "");
        package.import().exits(code).says(if code == 0 { "Imported 1" } else { "hidden folder" });
    }
}

#[test]
fn the_last_of_a_repeated_key_stands() {
    let package = Package::new("limits:\n  memory: 100\n  memory: 300\nname: a\nname: b\n");
    package.import().exits(0);
    let spec = package.spec();
    assert_eq!(
        [&spec["title"], &spec["memory_limit"]].map(|it| it.as_str().unwrap()),
        ["b", "300MiB"]
    );
}

#[test]
fn a_checker_may_lie_beside_a_template_or_in_loose_files() {
    let with_template = [("check/main.rs", ACCEPTS), ("check.cpp.template", "?")];
    let loose = [
        ("main.rs", "mod code; fn main() { code::end() }"),
        ("code.rs", "pub fn end() { std::process::exit(42) }"),
    ];
    let scripts = [("check/build", "echo 'exit 42' > run; chmod +x run"), ("check/notes", "")];
    let runnable = [("check.rs", ACCEPTS), ("template.rs", "fn main() {}")];
    let with_data = [("run", "exit $(cat $(dirname $0)/lib/code)"), ("lib/code", "42")];
    for files in [with_template, loose, scripts, runnable, with_data] {
        let package = Package::new("validation: custom\n");
        for (name, content) in files {
            package.write(&format!("output_validators/{name}"), content);
        }
        package.write("submissions/accepted/other.rs", adder("sum = 0;"));
        package.import_and_grade().exits(0).verdict("other.rs", "AC");
    }
}

#[test]
fn a_solution_gets_its_arguments_the_cases_files_and_the_included_data() {
    let package = Package::bare(CURRENT);
    package.case("secret/1", 3).write("data/secret/1.ans", "fast one two\n");
    package
        .write("data/secret/1.yaml", "args: [fast]\n")
        .write("data/secret/1.files/own.in", "one");
    package.write("include/default/table.txt", "two");
    let body = r#"let read = |name| std::fs::read_to_string(name).unwrap();
        println!("{} {} {}", std::env::args().nth(1).unwrap(), read("own.in"), read("table.txt"));"#;
    package.write("submissions/accepted/right.rs", program(body)).import_and_grade().exits(0);
}

#[test]
fn a_harness_that_starts_processes_is_allowed_to() {
    let package = Package::new("");
    let harness = r#"mod solution;
        fn main() {
            if std::env::args().len() > 1 { return solution::main(); }
            std::process::Command::new(std::env::current_exe().unwrap()).arg("child").status().unwrap();
        }"#;
    package.write("include/rust/main.rs", harness);
    package.write("submissions/accepted/right.rs", format!("pub {}", adder("")));
    package.import().exits(0).says("its harness starts processes");
    package.course.grade(&[]).exits(0).verdict("right.rs", "AC");
}

#[test]
fn a_label_in_the_source_counts_outside_the_standard_folders() {
    let package = Package::new("");
    let source = format!("// @EXPECTED_RESULTS@: WRONG-ANSWER, RUN-ERROR\n{}", adder("sum = 0;"));
    package
        .write("submissions/mixed/zero.rs", &source)
        .write("submissions/run_time_error/odd.rs", &source);
    package.import().exits(0).says("its folder decides");
    let ran = package.course.grade(&[]).exits(1);
    assert_eq!(
        ["zero.rs", "odd.rs"].map(|it| ran.result(it)["as_expected"].clone()),
        [true, false]
    );
}

#[test]
fn what_is_dropped_gets_a_note() {
    let package = Package::new(&format!("{CURRENT}limits:\n  compilation_time: 5\n"));
    package.write("generators/make.py", "").write("data/invalid_input/1.in", "");
    package.write("data/secret/1.yaml", "hint: Add them.\n").write("data/secret/1.files/.conf", "");
    let ran = package.import().exits(0).says("`compilation_time`").says("generators");
    ran.says("data/invalid_input").says("no `hint`").says("hidden and backup files");
}

#[test]
fn a_slow_machine_is_told_from_a_wrong_label() {
    let package = Package::bare("");
    let burn = "while unsafe { clock() } < 600_000 {}";
    let slow = format!("unsafe extern \"C\" {{ fn clock() -> i64; }}\n{}", adder(burn));
    package
        .case("secret/1", 3)
        .write(".timelimit", "0.2")
        .write("submissions/accepted/slow.rs", slow);
    package.import().exits(0);
    let ran = package.course.gavel(&["grade"]).exits(1).says("slower than the jury's: 1 solution");
    let scale = ran.stderr.split("--time-scale ").nth(1).unwrap().split('`').next().unwrap();
    package.course.grade(&["--time-scale", scale]).exits(0).never_says("slower than");
    package.course.write("submissions/sum/slow.rs", program("loop {}"));
    package.course.gavel(&["grade"]).exits(1).never_says("slower than");
}

#[test]
fn a_data_file_of_one_language_is_given_to_all_with_a_note() {
    let package = Package::new("");
    package.write("include/cpp/table.txt", "1\n").write("include/default/words.txt", "a\n");
    let ran = package.import().exits(0);
    ran.says("include/cpp/table.txt is given to every language").never_says("words.txt");
}
