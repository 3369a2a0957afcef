use crate::support::watcher::Watcher;
use crate::support::{Course, SUM, SUM_SPEC};

fn with_sum() -> Course {
    let course = Course::new();
    course.write("problems/sum.toml", SUM_SPEC).write("sum.rs", SUM);
    course
}

fn three() -> String {
    crate::support::program("println!(\"3\");")
}

#[test]
fn each_way_of_saving_regrades_and_ctrl_c_ends_it() {
    let course = with_sum();
    let mut watcher = Watcher::start(&course, &["sum.rs"]);
    assert!(watcher.settles_on("1 AC").contains("AC  on case sample"));
    for _ in 0..2 {
        course.write(".sum.rs.tmp", three());
        std::fs::rename(course.path(".sum.rs.tmp"), course.path("sum.rs")).unwrap();
        watcher.settles_on("WA on case hidden");
        std::fs::rename(course.path("sum.rs"), course.path("sum.rs~")).unwrap();
        course.write("sum.rs", SUM);
        watcher.settles_on("1 AC");
    }
    course.write("sum.rs", three());
    watcher.settles_on("1 WA");
    let id = rustix::process::Pid::from_child(&watcher.process);
    rustix::process::kill_process(id, rustix::process::Signal::INT).unwrap();
    assert_eq!(watcher.process.wait().unwrap().code(), Some(130));
}

#[test]
fn the_case_that_failed_last_runs_first_even_after_a_compile_error() {
    let course = with_sum();
    course.write("sum.rs", three());
    let watcher = Watcher::start(&course, &["sum.rs", "-j", "1"]);
    watcher.settles_on("1 WA");
    course.write("sum.rs", "fn main() { oops }");
    watcher.settles_on("1 CE");
    course.write("sum.rs", SUM);
    assert!(
        watcher.until("on case sample (sample").contains("AC  on case hidden (failed last time")
    );
}

#[test]
fn a_save_cancels_the_run_in_hand() {
    let course = with_sum();
    course.write("problems/sum.toml", format!("time_limit = \"10m\"\n{SUM_SPEC}"));
    let stall =
        "if text.starts_with(\"40\") { std::thread::sleep(std::time::Duration::from_secs(300)); }";
    course.write("sum.rs", SUM.replace("    println", &format!("{stall}\nprintln")));
    let watcher = Watcher::start(&course, &["sum.rs"]);
    watcher.until("on case sample");
    course.write("sum.rs", SUM);
    assert!(!watcher.until("1 AC").contains("Interrupted"));
}

#[test]
fn a_bad_spec_is_shown_and_waited_out() {
    let course = with_sum();
    course.write("problems/sum.toml", format!("tme_limit = 1\n{SUM_SPEC}"));
    let watcher = Watcher::start(&course, &["sum.rs"]);
    watcher.settles_on("unknown key `tme_limit`");
    course.write("problems/sum.toml", SUM_SPEC);
    watcher.settles_on("1 AC");
    std::fs::remove_file(course.path("sum.rs")).unwrap();
    watcher.settles_on("cannot find the submission");
    course.write("sum.rs", SUM);
    watcher.settles_on("1 AC");
}

#[test]
fn a_project_is_watched_for_its_sources_alone() {
    let course = with_sum();
    course.write("sum/Cargo.toml", "[package]\nname = \"sum\"\nedition = \"2021\"");
    course.write("sum/src/main.rs", SUM).write("sum/target/debug/old.rs", "");
    let watcher = Watcher::start(&course, &["sum/src/main.rs", "--json", "sum/run.json"]);
    watcher.settles_on("1 AC");
    for noise in ["sum/target/debug/new.rs", "sum/src/.main.rs.swp", "sum/src/main.rs~", "notes.rs"]
    {
        course.write(noise, "noise");
    }
    course.write("sum/Cargo.toml", "[package]\nname = \"sum\"\nedition = \"2018\"");
    assert!(watcher.until("changed").contains("sum/Cargo.toml changed"));
    watcher.settles_on("1 AC");
    assert!(course.read("sum/run.json").contains("\"AC\""));
}

#[test]
fn a_new_submission_is_picked_up() {
    let course = with_sum();
    course.write("submissions/sum/a.rs", SUM);
    let watcher = Watcher::start(&course, &[]);
    watcher.settles_on("1 AC");
    course.write("submissions/sum/b.rs", SUM);
    watcher.settles_on("2 AC");
}

#[test]
fn a_mistake_on_the_command_line_ends_it_at_once() {
    let course = with_sum();
    course.gavel(&["grade", "--watch", "nothing.rs"]).exits(2).says("cannot find");
    course.gavel(&["grade", "--watch", "--shard", "1/2"]).exits(2).says("cannot be used with");
}

/// A course whose shell is `tool`, with `sum.sh` beside it.
fn with_shell(tool: &str, more: &str) -> Course {
    let course = with_sum();
    let language = format!("extensions = ['sh']\nrun = ['{tool}', '{{source}}']\n{more}");
    course.write("gavel.toml", format!("[languages.shell]\n{language}"));
    course.write("sum.sh", "read a b; echo $((a + b))\n");
    course
}

#[test]
fn a_tool_that_was_missing_is_looked_for_again() {
    let course = with_shell("tools/sh", "");
    let watcher = Watcher::start(&course, &["sum.sh"]);
    watcher.settles_on("1 JE");
    std::fs::create_dir(course.path("tools")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", course.path("tools/sh")).unwrap();
    course.write("sum.sh", course.read("sum.sh") + "# saved\n");
    watcher.settles_on("1 AC");
}

#[test]
fn cases_and_libraries_outside_the_problems_are_watched() {
    let course = with_shell("sh", "read = ['lib']\n");
    course.write("problems/sum.toml", "[[case]]\ndir = '../test'\n");
    course.write("test/1.in", "1 2\n").write("test/1.out", "3\n").write("test/2.out", "4\n");
    course.write("lib/add.sh", "echo 3\n");
    course.write("sum.sh", format!(". {}\n", course.path("lib/add.sh").display()));
    let watcher = Watcher::start(&course, &["sum.sh"]);
    watcher.settles_on("1 AC");
    course.write("test/2.in", "2 2\n");
    watcher.settles_on("WA on case ../test/2");
    course.write("lib/add.sh", "read a b; echo $((a + b))\n");
    watcher.settles_on("1 AC");
}
