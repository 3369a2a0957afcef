//! Outputs and case files as they really come.

use crate::support::{SUM, SUM_SPEC, of_cases, program};
use crate::{ECHO, cases, course, utf16};

#[test]
fn a_case_file_means_the_same_however_it_was_saved() {
    let spec = "[checker]\ncompare = \"exact\"\n[[case]]\ndir = \"data\"\n";
    let fussy = |suffix: &str| {
        program(&format!(
            r#"assert_eq!(std::io::read_to_string(std::io::stdin()).unwrap(), "é 1\n2\n"); print!("3{suffix}4{suffix}");"#
        ))
    };
    let course = course(spec, &[("lf.rs", &fussy("\\n")), ("crlf.rs", &fussy("\\r\\n"))]);
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&text.replace('\n', "\r\n")),
        |text| text.trim_end().into(),
    ];
    for (number, save) in ways.iter().enumerate() {
        course.write(format!("problems/data/{number}.in"), save("é 1\n2\n"));
        course.write(format!("problems/data/{number}.ans"), save("3\n4\n"));
    }
    assert_eq!(of_cases(&course.grade(&[]).exits(0).result("crlf.rs"), "verdict"), ["AC"; 5]);
}

#[test]
fn a_binary_problem_is_taken_byte_for_byte() {
    let pairs = cases(&[("a\\r\\nb", "a\\r\\nb"), ("a\\r\\n", "a\\n"), ("a", "a\\n")]);
    let ran = course(
        &format!("binary = true\n[checker]\ncompare = \"exact\"\n{pairs}"),
        &[("echo.rs", ECHO)],
    )
    .grade(&[]);
    assert_eq!(of_cases(&ran.result("echo.rs"), "verdict"), ["AC", "WA", "WA"]);
}

#[test]
fn wild_bytes_are_shown_escaped() {
    let wild = program(
        r#"use std::io::Write; let text = b"\xff\0\x1b[2J\n::error::x\n\x23#[error]y\n";
        std::io::stdout().write_all(text).unwrap(); std::io::stderr().write_all(text).unwrap();"#,
    );
    let ran = course(SUM_SPEC, &[("wild.rs", &wild)])
        .grade(&[])
        .exits(1)
        .says(r"\xff\x00\x1b[2J")
        .never_says("\x1b");
    ran.verdict("wild.rs", "WA");
    assert!(
        ran.stderr
            .lines()
            .all(|line| !line.trim_start().starts_with("::") && !line.contains("##["))
    );
}

#[test]
fn a_difference_in_spaces_is_made_visible() {
    let course = course(&cases(&[("a\\tb  c", "a b c")]), &[("echo.rs", ECHO)]);
    course.gavel(&["grade"]).exits(1).says("- a·b·c").says("+ a→b··c");
}

#[test]
fn a_huge_wrong_output_gives_a_short_diff_at_the_first_mismatch() {
    let course = course("time_limit = 20\n[[case]]\ndir = \"data\"\n", &[("echo.rs", ECHO)]);
    course.write("problems/data/lines.in", format!("ok\nok\n{}", "wrong\n".repeat(1_000_000)));
    course.write("problems/data/lines.ans", "ok\n".repeat(1_000_002));
    let long = |odd: char| format!("{}{odd}{}\n", "x".repeat(1_000_000), "x".repeat(49_000_000));
    course.write("problems/data/long.in", long('a')).write("problems/data/long.ans", long('b'));
    let ran = course.grade(&[]).exits(1).says("line 3, column 1").says("(cut");
    let diff = &ran.result("echo.rs")["cases"][1]["detail"]["diff"];
    assert_eq!(
        (&diff["line"], &diff["column"], &diff["cut"]),
        (&1.into(), &1_000_001.into(), &true.into())
    );
    assert!(diff["lines"][0]["text"].as_str().unwrap().contains("xbx"));
    assert!(ran.stdout.len() + ran.stderr.len() < 20_000);
}

#[test]
fn no_tolerance_forgives_what_is_not_a_number_or_is_missing() {
    let pairs = cases(&[
        ("nan", "1"),
        ("0", "inf"),
        ("5", "5 1 0"),
        ("inf", "1"),
        ("0x1", "1"),
        ("7", "1.5"),
        ("inf", "inf"),
    ]);
    let ran = course(&format!("[checker]\nfloat_tolerance = 1e9\n{pairs}"), &[("echo.rs", ECHO)])
        .grade(&[]);
    assert_eq!(
        of_cases(&ran.result("echo.rs"), "verdict"),
        ["WA", "WA", "WA", "WA", "WA", "AC", "AC"]
    );
}

#[test]
fn each_comparison_forgives_only_what_it_says() {
    let pairs = cases(&[
        ("a b \\n\\n", "a b"),
        ("a\\nb", "a b"),
        ("A b", "a b"),
        ("100.5", "100"),
        ("9007199254740993", "9007199254740992"),
    ]);
    let course = course("", &[("echo.rs", ECHO)]);
    for (checker, verdicts) in [
        ("", ["AC", "WA", "WA", "WA", "WA"]),
        ("compare = \"exact\"", ["WA"; 5]),
        ("compare = \"tokens\"", ["AC", "AC", "WA", "WA", "WA"]),
        ("ignore_case = true", ["AC", "WA", "AC", "WA", "WA"]),
        ("float_absolute_tolerance = 0.01", ["AC", "AC", "WA", "WA", "AC"]),
        ("float_relative_tolerance = 0.01", ["AC", "AC", "WA", "AC", "AC"]),
    ] {
        course.write("problems/p.toml", format!("[checker]\n{checker}\n{pairs}"));
        assert_eq!(
            of_cases(&course.grade(&[]).result("echo.rs"), "verdict"),
            verdicts,
            "{checker}"
        );
    }
}

#[test]
fn stderr_does_not_count() {
    let chatty =
        SUM.replace("let text", "eprintln!(\"memory allocation of 1 bytes failed\"); let text");
    course(SUM_SPEC, &[("chatty.rs", &chatty)]).grade(&[]).exits(0).verdict("chatty.rs", "AC");
}

#[test]
fn a_large_input_may_be_ignored_read_to_its_end_or_echoed() {
    let noisy_echo =
        ECHO.replace("std::io::copy", "eprint!(\"{}\", \"e\".repeat(1 << 20)); std::io::copy");
    let by_path = program(r#"print!("{}", std::fs::read_to_string("/dev/stdin").unwrap());"#);
    let deaf = program(r#"print!("{}", "123456789\n".repeat(2_000_000));"#);
    let spec = "time_limit = 20\n[[case]]\ninput_file = \"large\"\nanswer_file = \"large\"\n";
    let course =
        course(spec, &[("echo.rs", &noisy_echo), ("by_path.rs", &by_path), ("deaf.rs", &deaf)]);
    course.write("problems/large", "123456789\n".repeat(2_000_000));
    course.grade(&[]).exits(0).says("3 AC");
}

#[test]
fn a_flood_is_stopped_on_stdout_and_dropped_on_stderr() {
    let flood = |stream: &str, blocks: u32| {
        format!(
            "use std::io::Write; for _ in 0..{blocks} {{ std::io::{stream}().write_all(&[b'x'; 65536]).unwrap(); }}"
        )
    };
    let (stdout, stderr) = (
        program(&flood("stdout", 16_000)),
        program(&(flood("stderr", 3_000) + "println!(\"3\");")),
    );
    let spec =
        format!("time_limit = 20\noutput_limit = 1\n{}sample = true\n", cases(&[("1 2", "3")]));
    let ran = course(&spec, &[("stdout.rs", &stdout), ("stderr.rs", &stderr)]).grade(&[]);
    assert!(ran.verdict("stdout.rs", "OLE")["cases"][0]["cpu_ms"].as_f64().unwrap() < 200.0);
    assert!(
        ran.verdict("stderr.rs", "AC")["cases"][0]["detail"]["stderr"].as_str().unwrap().len()
            < 5000
    );
}

#[test]
fn output_of_exactly_the_limit_is_allowed() {
    let spec = format!("output_limit = \"4B\"\n{}", cases(&[("abc", "abc"), ("abcd", "abcd")]));
    assert_eq!(
        of_cases(&course(&spec, &[("echo.rs", ECHO)]).grade(&[]).result("echo.rs"), "verdict"),
        ["AC", "OLE"]
    );
}
