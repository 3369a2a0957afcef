//! Specs: what is accepted, and how the rest is refused.

use crate::support::{Course, SUM, SUM_SPEC, of_cases};
use crate::{ECHO, course, utf16};

const CASE: &str = "[[case]]\ninput = \"1\"\nanswer = \"1\"\n";

#[test]
fn a_course_in_format_1_opens_whole() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/grade/fixtures/format-1");
    let result = Course::new().grade(&["-C", fixture]).exits(0).verdict("sum.sh", "WA");
    assert_eq!(
        of_cases(&result, "name"),
        ["sample", "2", "3", "every-key/data/2", "every-key/data/10"]
    );
    assert_eq!(of_cases(&result, "verdict"), ["AC", "AC", "AC", "AC", "WA"]);
    assert_eq!(
        (result["score"].as_f64(), result["time_limit_ms"].as_f64()),
        (Some(8.0), Some(1500.0))
    );
}

#[test]
fn every_bad_spec_is_reported_at_once_with_its_place_and_a_remedy() {
    let faults = [
        ("title = \"x\"\ntime_limt = 1", "2:1", "did you mean `time_limit`?"),
        ("Time_Limit = 1", "1:1", "did you mean `time_limit`?"),
        ("time_limit = \"fast\"", "1:14", "like \"1.5s\""),
        ("time_limit = -1", "1:14", "like \"1.5s\""),
        ("memory_limit = 268435456", "1:16", "counts MiB"),
        ("memory_limit = \"1 kb\"", "1:16", "at least"),
        ("points = nan", "1:10", "from 0"),
        ("title = “x”", "1:9", "curly quotes"),
        ("points\u{a0}= 1", "1:7", "no-break"),
        ("```toml", "1:8", "Markdown"),
        ("points = 1\rtitle = \"x\"", "1:12", "CR alone"),
        ("title = Sum", "1:9", "in quotes"),
        ("format = 2\nnovelty = 1", "1:10", "newer gavel"),
        ("statement = \"none.md\"", "1:13", "relative to"),
        ("[checker]\ncompare = \"token\"", "2:11", "did you mean `tokens`?"),
        ("[checker]\nargs = []", "2:8", "add `program"),
        ("[checker]\ncompare = \"lines\"\nfloat_tolerance = 1", "2:11", "write \"tokens\""),
        ("[[case]]\ninput = \"1\"", "1:1", "add `answer`"),
        ("[[case]]\nanswer = \"1\"", "1:1", "exactly one of"),
        ("[[case]]\nname = \"2\"\ninput = \"\"\nanswer = \"\"", "5:1", "its own `name`"),
        ("[[case]]\ninput = \"\"\nanswer = \"\"\ngroup = \"a\"", "4:9", "declare it"),
        ("[[case]]\ngenerate = { seed = 1, size = 1 }\nanswer = \"\"", "2:12", "a `generator`"),
        ("[[case]]\ndir = \".\"", "2:7", "like `01.in`"),
        ("[[group]]\nname = \"a\"\npoints = 1", "2:8", "or remove the group"),
        ("[[group]]\nname = \"a\"\npoints = 1\nrequires = \"a\"", "4:12", "cycle"),
        ("[expect]\nx = \"JE\"", "2:5", "use one of AC"),
        ("[expect]\nx = { score = [9, 1] }", "2:5", "lowest, highest"),
    ];
    let course = Course::new();
    for (number, (text, ..)) in faults.iter().enumerate() {
        course.write(format!("problems/p{number}.toml"), format!("{text}\n{CASE}"));
    }
    course.write("gavel.toml", "[languages.pyhton]\ntime_factor = 3\n");
    let ran =
        course.gavel(&["grade"]).exits(2).says("gavel.toml:1:12").says("did you mean `python`?");
    for (number, (text, place, remedy)) in faults.iter().enumerate() {
        let place = format!("problems/p{number}.toml:{place}\n");
        let is_told = ran
            .stderr
            .split("\n\n")
            .any(|message| message.contains(&place) && message.contains(remedy));
        assert!(is_told, "{text}\n{}", ran.stderr);
    }
    assert!(ran.stdout.is_empty() && course.has_no_results());
}

#[test]
fn nothing_to_grade_is_never_a_green_run() {
    Course::new().gavel(&["grade"]).exits(2).says("no *.toml");
    course("", &[("echo.rs", ECHO)]).gavel(&["grade"]).exits(2).says("no cases");
    course(CASE, &[(".hidden.rs", ECHO)]).gavel(&["grade"]).exits(2).says("no submissions");
    let stale = course(&format!("{CASE}[expect]\n\"ecoh.rs\" = \"WA\""), &[("echo.rs", ECHO)]);
    stale.gavel(&["grade"]).exits(2).says("p.toml:5:1").says("did you mean `echo.rs`?");
    let course = course(CASE, &[("echo.rs", ECHO)]);
    course.gavel(&["grade", "--samples"]).exits(2).says("no samples");
    course.gavel(&["grade", "--case", "9"]).exits(2).says("no case `9`");
    course
        .write("submissions/q/echo.rs", ECHO)
        .gavel(&["grade"])
        .exits(2)
        .says("submissions/q must be named after a problem");
}

#[test]
fn a_spec_means_the_same_however_it_was_saved() {
    let spec = format!(
        "time_limit = \"500 MS\"\nmemory_limit = \"64 mb\"\n[checker]\ncompare = \"Exact\"\n{}",
        SUM_SPEC.replace("\"3\\n\"", "\"\"\"\n3\n\"\"\"")
    );
    let course = course(&spec, &[("sum.rs", SUM)]);
    let clean = course.grade(&[]).exits(0).json()["problems"].clone();
    assert_eq!(
        (&clean[0]["time_limit_ms"], &clean[0]["memory_limit_kib"]),
        (&500.0.into(), &65536.into())
    );
    let windows = spec.replace('\n', "\r\n");
    for saved in
        [windows.clone().into_bytes(), format!("\u{feff}{spec}").into_bytes(), utf16(&windows)]
    {
        assert_eq!(
            course.write("problems/p.toml", saved).grade(&[]).exits(0).json()["problems"],
            clean
        );
    }
    course
        .write("problems/p.toml", b"\ntitle = \"\xb0\xcb\"")
        .grade(&[])
        .exits(2)
        .says("line 2 is not UTF-8");
}

#[test]
fn a_spec_past_the_limits_is_refused() {
    let course = course(&format!("title = {}", "[".repeat(100_000)), &[]);
    course.gavel(&["show"]).exits(2).says("problems/p.toml");
    std::fs::File::create(course.path("problems/p.toml")).unwrap().set_len(1 << 32).unwrap();
    course.gavel(&["show"]).exits(2).says("at most 16 MiB");
}

#[test]
fn the_problem_beats_the_courses_defaults() {
    let course = course(&format!("time_limit = 3\n{CASE}"), &[]);
    course.write("gavel.toml", "[defaults]\ntime_limit = 1\nmemory_limit = \"1GiB\"\n");
    course
        .gavel(&["show", "p"])
        .exits(0)
        .says("3 s of CPU time, 1 GiB of memory, 64 MiB of output");
}
