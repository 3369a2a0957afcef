//! Folders of sources with no manifest, as editors and build tools leave them.

use crate::support::SUM;
use crate::*;

const JUNIT: &str =
    "package edu.hw;\nimport org.junit.jupiter.api.Test;\nclass AppTest { @Test void adds() {} }";

#[test]
fn a_rust_module_is_no_rival_whatever_it_says_or_defines() {
    let students = [
        (
            "comment",
            files!["start.rs" => rust("mod util;", "util::add(a, b)"), "util.rs" => format!("// fn main() calls this.\n{RUST_ADD}")],
        ),
        (
            "module",
            files!["main.rs" => "mod sum; mod util; fn main() { sum::main() }", "sum.rs" => rust("", "crate::util::add(a, b)"), "util.rs" => RUST_ADD],
        ),
    ];
    assert_all_accepted(&course("", &students), &students);
}

#[test]
fn a_folder_called_target_is_graded_when_that_is_a_problem() {
    let course = course(
        "",
        &[
            ("student-01", files!["target/main.rs" => SUM]),
            ("student-02", files!["target.rs" => SUM]),
        ],
    );
    course.write("problems/target.toml", course.read("problems/sum.toml"));
    let report = class(&course, &[]).exits(0).json();
    let results = report["results"].as_array().unwrap().iter();
    assert_eq!(results.filter(|it| it["problem"] == "target" && it["verdict"] == "AC").count(), 2);
}

#[test]
fn a_module_keeps_its_name_when_canvas_marks_a_second_upload() {
    let course = course("", &[]);
    course.write("problems/other.toml", course.read("problems/sum.toml"));
    let uuid = "3f2a9c1e-5b7d-4e08-9a61-0c2d4f6b8e13";
    course.write(
        format!("upload/student01_4021_9001_sum-{uuid}.rs"),
        rust("mod util;", "util::add(a, b)"),
    );
    course.write("upload/student01_4021_9002_util-2.rs", RUST_ADD);
    assert_eq!(result_of(&class(&course, &[]), "4021")["verdict"], "AC");
}

#[test]
fn the_courses_root_is_a_submission_without_the_courses_own_files() {
    let course = course("", &[]);
    course.write("main.rs", SUM).write("problems/sum.rs", "fn main() {}");
    let report = course.grade(&[".", "-p", "sum"]).exits(0).json();
    assert_eq!(report["results"][0]["sources"].as_array().unwrap().len(), 1);
}

#[test]
fn a_compiled_program_is_not_decoded_as_text() {
    let course = course("", &[]);
    course.write("gavel.toml", "[languages.prebuilt]\nextensions = ['bin']\nrun = ['{source}']\n");
    course.write("problems/sum.toml", "[[case]]\ninput = '7'\nanswer = '7'\n");
    course.write("sum.bin", std::fs::read("/bin/cat").unwrap());
    course.grade(&["sum.bin"]).exits(0).never_says("UTF-8");
}

#[test]
#[ignore = "needs g++"]
fn c_and_cpp_are_linked_from_what_the_compiler_reports() {
    let (header, probe) = ("int add(int, int);", "int main(void) { return 0; }");
    let user = c("#include \"util.h\"", "add(a, b)");
    let students = [
        (
            "include",
            files!["Makefile" => "", "include/util.h" => header, "src/util.cpp" => format!("#include <util.h>\n{C_ADD}"), "src/main.cpp" => user],
        ),
        (
            "included",
            files!["main.cpp" => c("#include \"util.cpp\"", "add(a, b)"), "util.cpp" => C_ADD],
        ),
        (
            "fragments",
            files!["sum.cpp" => c("", "a + b"), "tempCodeRunnerFile.cpp" => "printf(", "notes.cpp" => "a + b"],
        ),
        (
            "cmake",
            files!["CMakeLists.txt" => "", "src/main.c" => c("", "a + b"), "build/CMakeCache.txt" => "", "build/x/id.c" => probe],
        ),
        (
            "old-copy",
            files!["sum.c" => user, "util.h" => header, "util.c" => C_ADD, "old/util.c" => C_ADD.replace('+', "*")],
        ),
        (
            "declared",
            files!["a.c" => c(header, "add(a, b)"), "b.c" => format!("/* Used by main (in a.c). */ {C_ADD}")],
        ),
    ];
    assert_all_accepted(&course("", &students), &students);
}

#[test]
#[ignore = "needs gcc"]
fn hundreds_of_rival_programs_are_refused_and_the_class_goes_on() {
    let headers = (0..200).map(|n| (format!("d{n}/util.h"), "#include \"util.h\"\n".to_owned()));
    let mains = (0..100).map(|n| (format!("m{n}.c"), format!("int main() {{ return {n}; }}")));
    let students = [
        ("student-01", headers.chain(mains).collect()),
        ("student-02", files!["sum.c" => c("", "a + b")]),
    ];
    let results = grade_both_ways(&course("", &students), &students);
    assert!(results[0]["status"] == "refused" && results[1]["verdict"] == "AC");
}

#[test]
#[ignore = "needs g++"]
fn a_source_is_read_in_the_encoding_that_is_given() {
    let course = course("", &[]);
    // In Big5, the last byte of this comment is that of a backslash.
    let source = c("// 執行成功\n#define ONE 1", "(a + b) * ONE");
    course.write("upload/student-01/sum.cpp", encoding_rs::BIG5.encode(&source).0);
    course.grade(&["upload/student-01/sum.cpp"]).says("--encoding").verdict("sum.cpp", "CE");
    course.grade(&["upload/student-01/sum.cpp", "--encoding", "big5"]).exits(0);
    assert_eq!(result_of(&class(&course, &["--encoding", "big5"]), "student-01")["verdict"], "AC");
}

#[test]
#[ignore = "needs Java"]
fn java_starts_in_the_class_that_is_meant() {
    let adder = "public class Adder { static int add(int a, int b) { return a + b; }\n\
                 public static void main(String[] x) { System.out.println(add(5, 5)); } }";
    let students = [
        ("main", files!["Main.java" => java("", "Main", "Adder.add(a, b)"), "Adder.java" => adder]),
        ("named", files!["Sum.java" => java("", "Sum", "Adder.add(a, b)"), "Adder.java" => adder]),
        ("user", files!["Work.java" => java("", "Work", "Adder.add(a, b)"), "Adder.java" => adder]),
        (
            "maven",
            files!["pom.xml" => "", "src/main/java/edu/hw/App.java" => java("package edu.hw;", "App", "a + b"), "src/test/java/edu/hw/AppTest.java" => JUNIT],
        ),
        (
            "two-mains",
            files!["max.java" => java("", "Main", "a * b"), "sum.java" => java("", "Main", "a + b")],
        ),
    ];
    assert_all_accepted(&course("", &students), &students);
}

#[test]
#[ignore = "needs Python"]
fn python_has_all_its_modules_and_data() {
    let offset = "from pathlib import Path\noffset = int((Path(__file__).parent / 'offset.txt').read_text())";
    let students = [
        ("data", files!["main.py" => python(offset, "a + b + offset"), "offset.txt" => "0"]),
        (
            "token",
            files!["main.py" => python("from token import add", "add(a, b)"), "token.py" => PYTHON_ADD],
        ),
        (
            "lines",
            files!["run.py" => python("from pkg import (\n    calc,\n)", "calc.add(a, b)"), "pkg/__init__.py" => "", "pkg/calc.py" => PYTHON_ADD],
        ),
        (
            "relative",
            files!["pkg/__main__.py" => python("from .calc import add", "add(a, b)"), "pkg/calc.py" => PYTHON_ADD],
        ),
        (
            "from-root",
            files!["app/main.py" => python("from common.calc import add", "add(a, b)"), "common/calc.py" => PYTHON_ADD],
        ),
        (
            "module",
            files!["main.py" => python("import sum", "sum.add(a, b)"), "sum.py" => PYTHON_ADD],
        ),
    ];
    assert_all_accepted(&course("", &students), &students);
}

#[test]
#[ignore = "needs gcc"]
fn c_prefers_its_own_files_to_stubs_old_copies_and_another_problems() {
    let (wrong, main) = (C_ADD.replace('+', "*"), c("int add(int, int);", "add(a, b)"));
    let with_header = c("#include \"u.h\"", "add(a, b)");
    let students = [
        ("stub", files!["main.c" => main, "src/util.c" => C_ADD, "test_stub.c" => wrong]),
        ("old", files!["src/main.c" => main, "lib/util.c" => C_ADD, "src/old/util.c" => wrong]),
        (
            "backup",
            files!["src/main.c" => with_header, "include/u.h" => C_ADD, "backup/u.h" => wrong],
        ),
        ("shared", files!["sum/main.c" => with_header, "shared/u.h" => C_ADD, "max/u.h" => wrong]),
        (
            "flat",
            files!["sum.c" => main, "sum_impl.c" => C_ADD, "max.c" => main, "max_impl.c" => wrong],
        ),
    ];
    let course = course("", &students);
    course.write("problems/max.toml", course.read("problems/sum.toml"));
    assert_all_accepted(&course, &students);
    course
        .write("broken/main.c", &main)
        .write("broken/util.c", "int add(")
        .write("broken/old/util.c", C_ADD);
    assert_eq!(course.grade(&["broken", "-p", "sum"]).result("broken")["verdict"], "CE");
}

#[test]
#[ignore = "needs Python and Java"]
fn a_program_is_found_however_it_starts_and_whatever_it_shares() {
    let function = "def main():\n    print(sum(map(int, input().split())))\n";
    let fallback = "try:\n    from .u import add\nexcept ImportError:\n    from u import add";
    let helper =
        "package max; public class U { public static int add(int a, int b) { return a + b; } }";
    let students = [
        (
            "exit",
            files!["sum.py" => format!("{function}raise SystemExit(main())"), "gen.py" => "print(1)"],
        ),
        (
            "fallback",
            files!["code/main.py" => python(fallback, "add(a, b)"), "code/u.py" => PYTHON_ADD, "notes.txt" => ""],
        ),
        (
            "dynamic",
            files!["sum.py" => python("import importlib", "importlib.import_module('max').add(a, b)"), "max.py" => PYTHON_ADD],
        ),
        (
            "packages",
            files!["src/sum/Main.java" => java("package sum;", "Main", "max.U.add(a, b)"), "src/max/U.java" => helper],
        ),
        (
            "module",
            files!["src/hw/App.java" => java("package hw;", "App", "a + b"), "src/module-info.java" => "module hw {}"],
        ),
    ];
    let course = course("", &students);
    course.write("problems/max.toml", course.read("problems/sum.toml"));
    assert_all_accepted(&course, &students);
}
