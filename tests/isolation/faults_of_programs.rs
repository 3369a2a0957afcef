//! A program's own faults give it a verdict in words. They never give a judge error, and they never
//! reach the next run.

use serde_json::Value;

use crate::setup::{PLAIN_C, Setup, User};
use crate::support::{SUM, SUM_SPEC, of_cases};

/// Asserts each order's verdict, and some words of its message.
#[track_caller]
fn check(setup: &Setup, limits: &str, expected: &[(&str, &str, &str)]) -> Value {
    setup.write_probe(limits, &Vec::from_iter(expected.iter().map(|(order, ..)| *order)));
    let result = setup.grade(&["-j", "1"]).result("probe.c");
    for (case, (order, verdict, words)) in result["cases"].as_array().unwrap().iter().zip(expected)
    {
        let says_it = case["message"].as_str().unwrap().contains(words);
        assert!(case["verdict"] == *verdict && says_it, "{order}: {case:#}");
    }
    assert_eq!(of_cases(&result, "verdict").len(), expected.len());
    result
}

fn a_signal_to_itself_or_a_refused_call_is_explained(setup: &Setup) {
    let expected = [
        ("kill", "RE", "killed itself"),
        ("kill-by-timer", "RE", "killed itself"),
        ("kill-by-limit", "RE", "killed itself"),
        ("fork", "WA", "another process"),
        ("socket", "RE", "network"),
    ];
    check(setup, "time_limit = 10", &expected);
}

fn shared_memory_counts_once_it_is_touched(setup: &Setup) {
    let expected = [
        ("shared-untouched 500", "AC", ""),
        ("shared-in-turn 100", "AC", ""),
        ("shared-dropped 8", "AC", ""),
        ("shared-dropped 100", "MLE", ""),
        ("shared-trimmed 100", "MLE", ""),
        ("zeros-trimmed 8", "AC", ""),
        ("zeros-trimmed 100", "MLE", ""),
        ("sockets 2", "AC", ""),
        ("sockets 100", "MLE", ""),
    ];
    check(setup, "time_limit = 10\nmemory_limit = 32", &expected);
}

fn nothing_of_a_scratch_folder_reaches_the_next_run(setup: &Setup) {
    let leaving = [
        "leave-mode",
        "leave-time",
        "leave-disguised",
        "leave-in-tmp",
        "closed-folder",
        "deep 3000",
    ];
    let orders =
        leaving.into_iter().flat_map(|order| [(order, "AC", ""), ("find-nothing", "AC", "")]);
    check(setup, "time_limit = 10", &Vec::from_iter(orders));
}

fn files_with_no_name_count_against_the_scratch_folder(setup: &Setup) {
    check(
        setup,
        "time_limit = 10",
        &[("mapped-files 10", "RE", "scratch folder"), ("write 60", "AC", "")],
    );
}

fn files_in_deep_and_closed_folders_count(setup: &Setup) {
    let expected = [("deep-files 40", "RE", "scratch folder"), ("deep-files 10", "AC", "")];
    check(setup, "time_limit = 10", &expected);
}

in_every_setup!(
    files_in_deep_and_closed_folders_count,
    a_signal_to_itself_or_a_refused_call_is_explained,
    shared_memory_counts_once_it_is_touched,
    nothing_of_a_scratch_folder_reaches_the_next_run,
    files_with_no_name_count_against_the_scratch_folder,
);

#[test]
#[ignore = "needs user namespaces"]
fn no_counter_carries_a_hidden_input_into_a_sample() {
    let setup = Setup::new("namespaces", User::Current);
    let orders =
        [("raise-inodes 500", "AC", ""), ("inodes-below 100", "AC", ""), ("threads 500", "AC", "")];
    check(&setup, "", &orders);
    let sample = "[[case]]\nsample = true\ninput = 'pid-below 100'\nanswer = 'ok'\n";
    setup
        .course
        .write("problems/p.toml", setup.course.read("problems/p.toml") + sample)
        .forget_results();
    setup.grade(&["-j", "1"]).exits(0);
}

#[test]
fn untouched_shared_memory_is_free_in_a_program_with_many_page_faults() {
    let setup = Setup::new("auto", User::Current);
    setup.write_probe("time_limit = 10\nmemory_limit = 64", &["shared-beside-heap 500"; 5]);
    // Other tests make shared memory too, and the launcher cannot tell whose it is.
    let verdicts = of_cases(&setup.grade(&["-j", "1"]).result("probe.c"), "verdict");
    assert!(verdicts.contains(&"AC".into()), "{verdicts:?}");
}

#[test]
fn a_program_that_only_blocks_gets_tle() {
    let setup = Setup::new("auto", User::Current);
    setup.write_probe("time_limit = '10ms'", &["block", "stop"]);
    let result = setup.grade(&["-j", "2"]).exits(1).result("probe.c");
    assert_eq!(of_cases(&result, "verdict"), ["TLE", "TLE"]);
}

#[test]
fn a_byte_now_and_then_does_not_stop_the_wall_clock() {
    let setup = Setup::new("auto", User::Current);
    let spec = "time_limit = '50ms'\n[checker]\nprogram = 'talk.c'\ninteractive = true\n[[case]]\ninput = '1'\n";
    let includes = "#include <stdio.h>\n#include <unistd.h>\n";
    let dribble = "int main() { for (int i = 0; i < 1500; i++) { write(1, \" \", 1); usleep(20000); } puts(\"1\"); }";
    setup.course.write("gavel.toml", PLAIN_C).write("problems/p.toml", spec);
    setup.course.write(
        "problems/talk.c",
        format!("{includes}int main() {{ int n; return scanf(\"%d\", &n) == 1 ? 42 : 43; }}"),
    );
    setup.course.write("submissions/p/dribble.c", format!("{includes}{dribble}"));
    setup.grade(&[]).exits(1).verdict("dribble.c", "TLE");
}

#[test]
fn no_source_gives_a_judge_error() {
    let setup = Setup::new("auto", User::Current);
    let long_path = vec!["d".repeat(200); 19].join("/");
    let loader =
        "const char loader[] __attribute__((section(\".interp\"))) = \"/missing\";\nint main() {}";
    setup.course.write("gavel.toml", PLAIN_C).write("problems/p.toml", SUM_SPEC);
    for (name, source) in [
        ("words.c", "#error Killed signal terminated program cc1\n"),
        ("loader.c", loader),
        ("long/main.rs", SUM),
        (&format!("long/{long_path}/data.txt"), ""),
    ] {
        setup.course.write(format!("submissions/p/{name}"), source);
    }
    let ran = setup.grade(&[]).exits(1);
    ran.verdict("words.c", "CE");
    ran.verdict("long", "AC");
    assert_ne!(ran.result("loader.c")["verdict"], "JE");
}

#[test]
fn nothing_that_a_macro_leaves_or_does_gives_a_judge_error() {
    let setup = Setup::new("auto", User::Current);
    let litter = r#"let name = "d".repeat(200);
        for _ in 0..30 { fs::create_dir(&name).unwrap(); env::set_current_dir(&name).unwrap(); fs::write("f".repeat(200), "").unwrap(); }
        env::set_current_dir(env::var("HOME").unwrap()).unwrap();"#;
    let kill = r#"extern "C" { fn raise(signal: i32) -> i32; } unsafe { raise(9) };"#;
    setup.course.write("problems/p.toml", SUM_SPEC);
    for (name, body) in [("litter", litter), ("kill", kill)] {
        let package = |name: &str| format!("[package]\nname = '{name}'\nedition = '2021'\n");
        let source = format!(
            "use proc_macro::TokenStream; use std::{{env, fs}};
            #[proc_macro] pub fn act(input: TokenStream) -> TokenStream {{ {body} input }}"
        );
        for (file, text) in [
            ("Cargo.toml", package("sum") + "[dependencies]\nacts.path = 'acts'"),
            ("acts/Cargo.toml", package("acts") + "[lib]\nproc-macro = true"),
            ("acts/src/lib.rs", source),
            ("src/lib.rs", "acts::act!();".to_owned()),
            ("src/main.rs", SUM.to_owned()),
        ] {
            setup.course.write(format!("submissions/p/{name}/{file}"), text);
        }
    }
    let ran = setup.grade(&[]).exits(1);
    ran.verdict("litter", "AC");
    ran.verdict("kill", "CE");
}
