//! How a student's page explains their mark, and what it keeps back.

use serde_json::{Value, json};

use crate::helpers::{Class, files};
use crate::patching::patched;
use crate::shell::{HALF, RIGHT, course};
use crate::support::Course;

const PAGE: &str = "out/feedback/s-01.html";

/// The words of a page, without its tags and with single spaces.
fn words(course: &Course, path: &str) -> String {
    let page = course.read(path);
    let pieces = page.split_once("<body>").unwrap().1.split('<');
    let texts = pieces.filter_map(|piece| Some(piece.split_once('>')?.1));
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

/// Two attempts, of which the second came a day after an extension, and a bonus.
fn with_late_work(report: &mut Value) {
    let class = &mut report["class"];
    class["out_of"] = json!(10);
    class["assignment"] = json!({
        "name": "week-1", "problems": ["sum"], "due": "2026-09-14T23:59:00+02:00",
        "late": {"per_day": 0.1},
    });
    let student = &mut class["students"][0];
    (student["team"], student["warnings"]) = (json!("team-a"), json!(["PRIVATE"]));
    student["attempts"] = json!([
        {"problem": "sum", "arrival": {"at": "2026-09-13T10:00:00Z"}, "score": 12.5},
        {"problem": "sum", "arrival": {"at": "2026-09-16T21:59:00Z"}, "counts": true},
    ]);
    student["adjustments"] = json!([
        {"due": "2026-09-15T23:59:00+02:00", "bonus": 5, "comment": "Well done.", "reason": "PRIVATE"},
        {"problem": "sum", "comment": "One line.\r\nAnother.", "reason": "PRIVATE"},
    ]);
}

fn graded(source: &str) -> Course {
    let course = course(files!["s-01/sum.sh" => source]);
    course.class(&[]).exits(0);
    course
}

#[test]
fn the_student_and_the_staff_see_each_step_from_the_score_to_the_gradebook() {
    let course = graded(HALF);
    patched(&course, with_late_work);
    for page in [PAGE, "out/report.html"] {
        assert_has(
            &words(&course, page),
            &[
                "50 of 100 1 day late, which costs 10% 45 Sum of the problems 45 of 100 \
                 +5 from your teacher 50 Total 50 of 100 Scaled for the gradebook 5 of 10",
                "Deadline 14 Sep 2026, 23:59 +02:00 Extension Until 15 Sep 2026, 23:59 +02:00",
                "Team team-a",
                "Attempt 1 13 Sep 2026, 12:00 +02:00; score 12.5",
                "Attempt 2 (counts) 16 Sep 2026, 23:59 +02:00, 1 day late",
                "Well done.",
            ],
        );
    }
    let page = course.read(PAGE);
    assert!(page.contains("One line.\nAnother.") && !page.contains("PRIVATE"));
}

#[test]
fn a_mark_that_is_held_for_lateness_has_a_sentence_of_its_own() {
    let course = graded(HALF);
    patched(&course, |report| {
        with_late_work(report);
        report["class"]["students"][0]["attempts"][1]["arrival"] = json!("late");
    });
    let page = words(&course, PAGE);
    assert_has(&page, &["cannot tell when your work came in", "Total no mark yet"]);
    assert!(["program that you meant", "of 100", "12.5"].iter().all(|it| !page.contains(it)));
}

#[test]
fn a_page_that_reveals_nothing_is_the_same_whatever_the_hidden_cases_gave() {
    let (right, wrong) = (graded(RIGHT), graded(HALF));
    let read = |course: &Course| serde_json::from_str(&course.read("out/report.json")).unwrap();
    let (saved, failed): (Value, Value) = (read(&right), read(&wrong));
    let page = |counts: &str, change: &dyn Fn(&mut Value)| {
        patched(&right, |report| {
            *report = saved.clone();
            with_late_work(report);
            report["class"]["assignment"]["counts"] = json!(counts);
            report["class"]["reveal"] = json!("nothing");
            change(report);
        });
        right.read(PAGE)
    };
    let fail = |report: &mut Value| {
        let (result, other) = (&mut report["results"][0], &failed["results"][0]);
        for field in ["verdict", "score", "message", "groups"] {
            result[field] = other[field].clone();
        }
        result["cases"][1] = other["cases"][1].clone();
        result["doubt"] = json!("a file was left out");
        report["class"]["students"][0]["attempts"][0]["score"] = json!(99);
    };
    assert_eq!(page("latest", &|_| ()), page("latest", &fail));
    let shown = words(&right, PAGE);
    assert_has(&shown, &["100 of 100 on the samples only", "Attempt 2 (counts)", "Well done."]);
    assert!(
        ["Total", "costs", "+5", "no mark yet"].iter().all(|it| !shown.contains(it)),
        "{shown}"
    );

    let choose_the_first = |report: &mut Value| {
        let attempts = &mut report["class"]["students"][0]["attempts"];
        (attempts[0]["counts"], attempts[1]["counts"]) = (json!(true), json!(false));
        report["results"] = failed["results"].clone();
    };
    assert_eq!(page("best", &|_| ()), page("best", &choose_the_first));
}

#[test]
fn the_footer_and_a_closed_case_say_what_is_revealed() {
    let course = graded(HALF);
    for (level, footer, is_closed, is_open) in [
        ("nothing", "Hidden cases are not shown", false, false),
        ("verdicts", "only its verdict, time and memory", true, false),
        ("names", "only its name, verdict, time and memory", true, false),
        ("first-failed", "open the first hidden case that failed", false, true),
        ("all", "Hidden cases are shown too", false, true),
    ] {
        patched(&course, |report| report["class"]["reveal"] = json!(level));
        let page = words(&course, PAGE);
        assert_has(&page, &[footer]);
        let shown = (page.contains("A hidden case cannot be opened"), page.contains("Input 40 2"));
        assert_eq!(shown, (is_closed, is_open), "{level}");
    }
}

#[test]
fn the_summary_gives_the_limit_that_was_exceeded() {
    let course = graded(HALF);
    for (verdict, message, figure) in [
        ("TLE", "the program ran over the CPU time limit", "of 1.5 s"),
        ("MLE", "the program needed more than the memory limit", "of 64 MiB"),
        ("MLE", "look for recursion", "(the memory limit is 64 MiB)"),
        ("OLE", "the program printed more than the output limit", "of 2 KiB"),
    ] {
        patched(&course, |report| {
            let problem = &mut report["problems"][0];
            (problem["memory_limit_kib"], problem["output_limit_kib"]) = (json!(65536), json!(2));
            let result = &mut report["results"][0];
            (result["verdict"], result["message"]) = (json!(verdict), json!(message));
            result["time_limit_ms"] = json!(1500);
        });
        assert_has(
            &words(&course, PAGE),
            &[&format!("Summary sum {verdict} {message} {figure} 50")],
        );
    }
}
