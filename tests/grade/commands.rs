//! The command line: paths, the terminal, and the small commands.

use std::process::Stdio;

use serde_json::json;

use crate::course;
use crate::support::{CommandOutput, Course, SUM, SUM_SPEC, program};

#[test]
fn the_bundled_course_gets_every_verdict_that_is_expected_of_it() {
    let course = Course::new();
    course.gavel(&["init", "../demo"]).exits(0);
    let report = course.grade(&["-C", "../demo"]).exits(0).json();
    let verdicts: Vec<_> = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["verdict"].clone())
        .collect();
    for verdict in ["AC", "PA", "WA", "TLE", "MLE", "OLE", "RE", "CE"] {
        assert!(verdicts.contains(&json!(verdict)), "{verdict}");
    }
    course.write("board.txt", "3\n1 1\n2 2\n3 3\n");
    let verify = ["-C", "../demo", "verify", "domination", "--case", "n05", "../course/board.txt"];
    course.gavel(&verify).exits(1).says("uncontrolled").says("Q");
}

#[test]
fn init_never_overwrites() {
    let course = Course::new();
    course.write("problems/n-queens.toml", "mine").gavel(&["init"]).exits(0).says("kept 1 file");
    assert_eq!(course.read("problems/n-queens.toml"), "mine");
    assert!(course.path("problems/domination.toml").is_file());
}

#[test]
fn the_report_has_the_promised_fields() {
    let report =
        course(SUM_SPEC, &[("sum.rs", SUM)]).grade(&["--isolation", "none"]).exits(0).json();
    let promised = [
        (&report, json!({ "format": 1, "shard": null })),
        (
            &report["results"][0],
            json!({ "problem": "p", "submission": "submissions/p/sum.rs", "student": null, "status": "graded", "verdict": "AC",
                "as_expected": true, "complete": true, "score": 100.0, "max_score": 100.0, "isolation": "none", "message": "" }),
        ),
        (
            &report["results"][0]["cases"][1],
            json!({ "name": "hidden", "sample": false, "verdict": "AC", "cached": false, "message": "", "detail": null }),
        ),
    ];
    for (object, fields) in promised {
        for (name, value) in fields.as_object().unwrap() {
            assert_eq!(object.get(name), Some(value), "{name}");
        }
    }
    assert!(
        ["cpu_ms", "wall_ms", "memory_kib"].iter().all(|name| report["results"][0]["cases"][1]
            [name]
            .as_f64()
            .unwrap()
            > 0.0)
    );
    assert!(report["languages"][0]["version"].as_str().unwrap().starts_with("rustc "));
}

#[test]
fn a_path_finds_its_problem() {
    let course =
        course(&format!("aliases = [\"home-work\"]\n{SUM_SPEC}"), &[("a.rs", SUM), ("b.rs", SUM)]);
    course.write("problems/q.toml", SUM_SPEC).write("submissions/q/c.rs", SUM);
    for file in ["work/q/x.rs", "work/Home_Work.rs", "work/x.rs", "work/crate/src/main.rs"] {
        course.write(file, SUM);
    }
    course.write("work/crate/Cargo.toml", "[package]\nname = \"q\"\n");
    for (arguments, problems) in [
        (&["submissions"][..], "ppq"),
        (&["submissions/p/", "submissions/p/a.rs"], "pp"),
        (&["-p", "q"], "q"),
        (&["work/q/x.rs"], "q"),
        (&["work/Home_Work.rs"], "p"),
        (&["work/crate"], "q"),
        (&["work/q/x.rs", "-p", "p"], "p"),
        (&["-C", "work/q", "x.rs"], "q"),
    ] {
        let report = course.grade(arguments).exits(0).json();
        let found: String = report["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["problem"].as_str().unwrap())
            .collect();
        assert_eq!(found, problems, "{arguments:?}");
    }
    course.grade(&["work/x.rs"]).exits(2).says("-p ID");
    course.grade(&["work/none.rs"]).exits(2).says("work/none.rs");
    course.grade(&["-C", "../tmp"]).exits(2).says("gavel init");
}

#[test]
fn a_failure_is_shown_when_it_is_unexpected_or_named() {
    let course = course(
        &format!("{SUM_SPEC}[expect]\n\"wrong.rs\" = \"WA\""),
        &[("wrong.rs", &program("eprintln!(\"hm\"); println!(\"4\");"))],
    );
    course.gavel(&["grade"]).exits(0).never_says("first difference");
    course
        .gavel(&["grade", "submissions/p/wrong.rs"])
        .exits(0)
        .says("│ 1 2")
        .says("- 3")
        .says("+ 4")
        .says("│ hm");
}

#[test]
fn colour_is_for_terminals_and_a_closed_pipe_is_no_error() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM)]);
    course.gavel(&["grade"]).exits(0).never_says("\x1b");
    let mut forced = course.command(&["grade"]);
    CommandOutput::from(forced.env("CLICOLOR_FORCE", "1").output().unwrap()).says("\x1b[");
    CommandOutput::from(forced.env("NO_COLOR", "1").output().unwrap()).never_says("\x1b");
    for arguments in [&["grade"][..], &["show", "p"], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            CommandOutput::from(course.command(arguments).stdout(writer).output().unwrap())
                .exits(0)
                .stderr,
            ""
        );
    }
}

#[test]
fn a_bad_destination_is_found_before_the_run() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM)]);
    course.gavel(&["grade", "--json", "none/run.json"]).exits(2).says("none/run.json");
    course.gavel(&["grade", "--json", "problems"]).exits(2).says("folder");
    assert!(course.has_no_results());
}

#[test]
fn verify_judges_a_file_or_stdin() {
    let course = course(SUM_SPEC, &[]);
    course.write("right.txt", crate::utf16("42\r\n")).write("wrong.txt", "41\n");
    course.gavel(&["verify", "p", "--case", "hidden", "right.txt"]).exits(0).says("AC");
    let mut piped = course.command(&["verify", "p", "--case", "hidden"]);
    piped.stdin(Stdio::from(std::fs::File::open(course.path("wrong.txt")).unwrap()));
    CommandOutput::from(piped.output().unwrap()).exits(1).says("+ 41");
    course
        .gavel(&["verify", "p", "--case", "hiden", "right.txt"])
        .exits(2)
        .says("did you mean `hidden`?");
}

#[test]
fn show_prints_the_samples_and_no_hidden_case() {
    let course = course(&format!("title = \"Sum\"\nstatement = \"p.md\"\n{SUM_SPEC}"), &[]);
    course.write("problems/p.md", "\u{feff}Add them.\r\n");
    course.gavel(&["show"]).exits(0).says("2 cases").says("Sum");
    course
        .gavel(&["show", "p"])
        .exits(0)
        .says("# Sum\n\nAdd them.\n")
        .says("│ 1 2")
        .never_says("40");
}

#[test]
fn completions_and_the_doctor_know_their_subjects() {
    let course = Course::new();
    course.gavel(&["completions", "zsh"]).exits(0).says("--time-scale");
    CommandOutput::from(course.doctor().output().unwrap()).says("✓ rust").says("landlock");
}

#[test]
fn the_log_traces_commands_limits_and_the_cache_only_when_asked() {
    let course = course(SUM_SPEC, &[("\u{1b}[2J.rs", SUM)]).unshared();
    let logged = || {
        let mut command = course.command(&["grade"]);
        CommandOutput::from(command.env("GAVEL_LOG", "debug").output().unwrap()).exits(0)
    };
    let first = logged()
        .says("-Copt-level=3")
        .says(".program\"] as Solution with SandboxLimits { cpu: 4s")
        .says("miss results/");
    assert!(!first.stderr.contains('\u{1b}') && !first.stdout.contains("miss "));
    logged().says("hit results/").says("is a submission to p").never_says(".program");
    assert_eq!(course.gavel(&["grade"]).exits(0).stderr, "");
}
