//! What goes back to students: the zip, the comments, and what `reveal` allows.

use serde_json::Value;

use crate::helpers::*;
use crate::shell::{HALF, RIGHT};
use crate::support::Course;

#[test]
fn the_zip_is_named_for_the_sites_bulk_upload() {
    let course = with_assignment(
        "",
        files![
            "student01_LATE_101_7_sum.sh" => RIGHT,
            "student01_LATE_101_8_notes.txt" => "",
            "student02_102_9_sum.sh" => RIGHT,
        ],
    );
    course.write("mailed/103/sum.sh", RIGHT);
    course.class(&["-a", "week", "mailed"]).exits(0).says("feedback.zip has no page");
    assert_eq!(
        feedback_names(&course),
        ["student01_101_8_feedback.html", "student02_102_9_feedback.html"]
    );
    course.gavel(&["class", "mailed", "-a", "week", "--out", "out"]).exits(0);
    assert_eq!(feedback_names(&course), ["103.html"]);
}

#[test]
fn a_moodle_worksheet_gets_comments_and_each_member_of_a_group_a_page() {
    let course = with_assignment("", files!["Pair A_2_assignsubmission_file/sum.sh" => HALF]);
    let sheet = "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade),Feedback comments\n\
        Participant 1,Student_01,Submitted for grading,Pair A,,100.00,-,<p>Seen in the lab.</p>\n\
        Participant 2,Student 02,No submission,Pair B,80,100.00,-,Kept\n\
        Participant 3,Student 03,Submitted for grading,Pair A,,100.00,-,\n";
    course.write(
        "adjust.csv",
        "student,comment,reason\n1,\"Use a < b,\nnot a <= b, here, too\",Private\n2,,\n",
    );
    let flags = ["-a", "week", "--adjust", "adjust.csv"];
    course.class_of(sheet, &flags).exits(0);
    assert_eq!(
        feedback_names(&course),
        [
            "Student 01_1_assignsubmission_file_/feedback.html",
            "Student 03_3_assignsubmission_file_/feedback.html"
        ]
    );
    let expected = "<p>Seen in the lab.</p><p>From the grader:<br>sum: WA, 50 of 100.\
        <br>Use a &#60; b,<br>not a &#60;= b, here, too</p>";
    assert_eq!(course.sheet("upload.csv")[0]["Feedback comments"], expected);
    // A fresh export holds the first run's comments.
    course.class_of(course.read("out/gradebook.csv"), &flags).exits(0);
    assert_eq!(course.sheet("upload.csv")[0]["Feedback comments"], expected);
    assert_eq!(course.sheet("gradebook.csv")[1]["Feedback comments"], "Kept");
}

fn with_hidden_cases(reveal: &str) -> Course {
    let course = with_assignment(reveal, files!["s1/sum.sh" => HALF]);
    let case = |at| format!("[[case]]\nname = 'secret-{at}'\ninput = '7700{at} 1'\nanswer = '0'\n");
    let sample = "[[case]]\nsample = true\ninput = '1 2'\nanswer = '3'\n";
    course.write("problems/sum.toml", sample.to_owned() + &String::from_iter((1..=7).map(case)));
    course
}

/// Which of these are there: the score, a hidden verdict, a name, the first input and the last.
fn shown(text: &str) -> [bool; 5] {
    ["12.5", "hidden case 7|secret-7", "secret-7", "77001", "77007"]
        .map(|words| words.split('|').any(|word| text.contains(word)))
}

#[test]
fn each_level_of_reveal_adds_to_the_one_before() {
    for (level, count) in
        [("nothing", 0), ("verdicts", 2), ("names", 3), ("first-failed", 4), ("all", 5)]
    {
        let course = with_hidden_cases(&format!("reveal = '{level}'"));
        course.class(&["-a", "week", "--gradescope", "results.json"]).exits(0);
        let expected: [bool; 5] = std::array::from_fn(|at| at < count);
        assert_eq!(shown(&course.read("out/feedback/s1.html")), expected, "{level}");
        let results: Value = serde_json::from_str(&course.read("results.json")).unwrap();
        let tests = results["tests"].as_array().unwrap().iter();
        let visible = tests.filter(|test| test["visibility"] == "visible").map(Value::to_string);
        let text = results["output"].to_string() + &String::from_iter(visible);
        assert_eq!((shown(&text), &results["score"]), (expected, &12.5.into()), "{level}");
    }
}

#[test]
fn the_closed_level_waits_for_the_last_extension() {
    let course = with_hidden_cases("reveal = { open = 'verdicts', closed = 'first-failed' }");
    let config = course.read("gavel.toml").replace("2026-", "2020-");
    course.write("gavel.toml", config).write("adjust.csv", "student,due\ns1,2999-01-01\n");
    course.class(&["-a", "week", "--adjust", "adjust.csv"]).exits(0);
    assert!(!course.read("out/feedback/s1.html").contains("secret-1"));
    course.class(&["-a", "week", "--gradescope", "results.json"]).exits(0);
    assert!(course.read("out/feedback/s1.html").contains("77001"));
    let results: Value = serde_json::from_str(&course.read("results.json")).unwrap();
    let tests = results["tests"].as_array().unwrap();
    let named = Vec::from_iter(tests.iter().filter(|test| test.to_string().contains("secret-")));
    assert!(named.len() == 7 && named.iter().all(|test| test["visibility"] == "after_published"));
    assert_eq!(tests.iter().filter_map(|test| test["score"].as_f64()).sum::<f64>(), 12.5);
}

#[test]
fn a_failed_sample_is_explained_as_grade_explains_it() {
    let source = "fn main() {\n    let all = vec![1];\n    println!(\"{}\", all[std::env::args().count()]);\n}\n";
    let course = with_assignment("", files!["s1/sum.rs" => source]);
    course.write("sum.rs", source).gavel(&["grade", "sum.rs", "--json", "own.json"]).exits(1);
    let explanation = |path: &str| {
        let report: Value = serde_json::from_str(&course.read(path)).unwrap();
        report["results"][0]["cases"][0]["detail"]["explanation"].as_str().unwrap().to_owned()
    };
    for plan in ["1 submission to grade", "1 kept from before"] {
        course.class(&["-a", "week"]).exits(0).says(plan);
        assert_eq!(explanation("out/report.json"), explanation("own.json"));
        assert!(course.read("out/feedback/s1.html").contains("What probably went wrong"));
    }
}
