//! Mistakes that must get a message with the real cause.

use crate::support::{Course, SUM_SPEC, of_cases};

const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\n";
const RIGHT: &str = "read a b; echo $((a + b))\n";

/// A course with the problem `sum`, and `sum.sh` beside it.
fn course(spec: &str, solution: &str) -> Course {
    let course = Course::new();
    course.write("gavel.toml", SHELL).write("problems/sum.toml", spec).write("sum.sh", solution);
    course
}

#[test]
fn check_warns_of_a_tolerance_that_accepts_wrong_numbers() {
    let check = |key: &str| course(&format!("checker.{key}\n{SUM_SPEC}"), "").gavel(&["check"]);
    check("float_tolerance = 1e6").exits(0).says("! tolerance").says("wrong by 1000000");
    check("float_relative_tolerance = 0.5").says("wrong by 50%");
    check("float_tolerance = 1e-2").never_says("tolerance");
}

#[test]
fn an_answer_over_the_output_limit_is_the_problems_fault() {
    let spec = "output_limit = '8B'\n[[case]]\ninput = '1'\nanswer = '123456789'\n";
    let course = course(spec, "echo 123456789");
    course.grade(&["sum.sh"]).exits(3).says("raise `output_limit`").verdict("sum.sh", "JE");
    course.gavel(&["check"]).says("larger than the output limit of 8 B");
    course.write("problems/sum.toml", spec.replace("123456789", "1234"));
    course.grade(&["sum.sh"]).exits(1).verdict("sum.sh", "OLE");
}

#[test]
fn a_key_in_the_wrong_table_is_sent_to_the_right_one() {
    for table in ["", "[checker]\n", "[expect]\n"] {
        let course = course(&format!("{SUM_SPEC}{table}time_limit = '1s'\n"), "");
        course.gavel(&["show", "sum"]).exits(2).says("`time_limit` belongs at the top");
    }
}

#[test]
fn a_missing_path_is_looked_for_in_nearby_folders() {
    for (written, file, meant) in [
        ("gen.sh", "gen.sh", "../gen.sh"),
        ("gen.sh", "problems/sum/gen.sh", "sum/gen.sh"),
        ("problems/gen.sh", "problems/gen.sh", "gen.sh"),
    ] {
        let course = course(&format!("generator = '{written}'\n{SUM_SPEC}"), "");
        course.write(file, "").gavel(&["show", "sum"]).exits(2).says(&format!("mean `{meant}`?"));
    }
}

#[test]
fn a_language_with_no_extensions_is_turned_off() {
    let course = course(SUM_SPEC, RIGHT);
    course.write("gavel.toml", format!("{SHELL}[languages.python]\nextensions = []\n"));
    course.grade(&["sum.sh"]).exits(0);
    let ran = course.write("sum.py", "print(3)").grade(&["sum.py"]).exits(1);
    assert_eq!(ran.result("sum.py")["status"], "refused");
    course.write("gavel.toml", "[languages.python]\nrun = []\n");
    course.grade(&["sum.py"]).exits(2).says("give `run` a command").never_says("did you mean");
}

#[test]
fn init_names_the_current_folder_in_full() {
    let course = Course::new();
    course.gavel(&["init"]).exits(0).says(&format!("to {}.\n", course.root.display()));
}

#[test]
fn the_root_of_the_course_has_a_name() {
    let ran = course(SUM_SPEC, RIGHT).grade(&[".", "-p", "sum"]).exits(0);
    assert_eq!(ran.json()["results"][0]["submission"], ".");
}

#[test]
fn a_no_break_space_is_drawn_and_named() {
    let course = course("[[case]]\ninput = '0'\nanswer = '1 2'\n", "echo '1\u{a0}2'");
    course.grade(&["sum.sh"]).exits(1).says("+ 1\\u{a0}2").says("no-break space");
}

#[test]
#[ignore = "needs gcc"]
fn files_that_are_opened_unless_online_judge_is_defined_get_a_hint() {
    let source = "#include <stdio.h>\nint main(void) {\n#ifndef ONLINE_JUDGE\n\
                  freopen(\"out.txt\", \"w\", stdout);\n#endif\nputs(\"3\");\n}\n";
    course(SUM_SPEC, "").write("sum.c", source).grade(&["sum.c"]).says("depends on ONLINE_JUDGE");
}

#[test]
#[ignore = "needs python3"]
fn a_program_that_may_not_start_a_process_is_told_so() {
    let course = course(SUM_SPEC, "");
    for source in [
        "import multiprocessing\nmultiprocessing.Pool(2)\n",
        "import subprocess\nsubprocess.run(['true'])\n",
        "import os\nos.fork()\n",
    ] {
        course.write("sum.py", source).grade(&["sum.py"]).exits(1).says("another process");
    }
}

#[test]
fn a_pass_on_some_cases_says_that_others_were_not_run() {
    let course = course(SUM_SPEC, RIGHT);
    course.grade(&["sum.sh", "--samples"]).exits(0).says("Only the samples were run");
    course.grade(&["sum.sh", "--case", "hidden"]).exits(0).says("Only the chosen cases");
    course.grade(&["sum.sh"]).exits(0).never_says("Only the");
}

#[test]
fn a_failure_that_meets_only_a_range_of_scores_gets_a_warning() {
    let grade = |expected: &str| {
        let course = course(&format!("{SUM_SPEC}[expect]\n'near.sh' = {expected}\n"), "");
        course.write("submissions/sum/near.sh", "echo 3").grade(&[]).exits(0)
    };
    grade("{ score = [40, 100] }").says("near.sh gets WA, and passes only because");
    grade("{ score = [40, 100], verdict = 'WA' }").never_says("passes only because");
}

#[test]
#[ignore = "needs unshare, and the right to make user namespaces"]
fn a_full_temporary_folder_is_not_blamed_on_the_kernel() {
    let script = r#"mount -t tmpfs -o size=4k small "$TMPDIR" && exec "$@""#;
    let course = course(SUM_SPEC, RIGHT);
    for command in [&["grade", "sum.sh"][..], &["doctor"]] {
        let under = ["-rm", "sh", "-c", script, "sh", crate::support::GAVEL];
        let output = course.command_of("unshare", &[&under, command].concat()).output().unwrap();
        let ran = crate::support::CommandOutput::from(output).exits(3).says("free space");
        ran.never_says("Linux 5").never_says("--isolation none");
    }
}

#[test]
fn a_change_in_a_read_path_makes_results_stale() {
    let course = course(SUM_SPEC, "");
    let library = course.path("lib/inner/add.sh");
    course.write("gavel.toml", format!("{SHELL}read = ['lib']\n"));
    course.write("sum.sh", format!(". {}\n", library.display()));
    let cached = |code: i32| {
        of_cases(&course.grade(&["sum.sh"]).exits(code).result("sum.sh"), "cached")[0].clone()
    };
    course.write(&library, RIGHT.replace('+', "*"));
    assert_eq!([cached(1), cached(1)], [false, true]);
    let modified = library.metadata().unwrap().modified().unwrap();
    course.write(&library, RIGHT);
    std::fs::File::open(&library).unwrap().set_modified(modified).unwrap();
    assert_eq!(cached(0), false);
    // Only the contents count, so a fresh copy of the course keeps its results.
    course.write(&library, RIGHT);
    assert_eq!(cached(0), true);
}

#[test]
#[ignore = "takes several seconds without the optimiser"]
fn a_thousand_groups_may_each_require_all_earlier_ones() {
    let spec = |first_requires: &str| {
        let earlier = |n| String::from_iter((0..n).map(|earlier| format!("'{earlier}',")));
        let requires = |n| if n == 0 { first_requires.to_owned() } else { earlier(n) };
        let group =
            |n| format!("[[group]]\nname = '{n}'\npoints = 1\nrequires = [{}]\n", requires(n));
        let case = |n| format!("[[case]]\ninput = '1 2'\nanswer = '3'\ngroup = '{n}'\n");
        String::from_iter((0..1000).map(|n| group(n) + &case(n)))
    };
    course(&spec(""), RIGHT).gavel(&["show", "sum"]).exits(0);
    course(&spec("'999'"), RIGHT).gavel(&["show", "sum"]).exits(2).says("cycle");
}
