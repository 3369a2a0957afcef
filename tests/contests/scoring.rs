//! Groups and scores, in both versions of the format.

use crate::package::{CURRENT, Package, adder, files_below, right_below};
use crate::support::{SUM, of_cases};

/// Subtasks as olympiads write them: the second group has the first one's case too.
fn olympiad(settings: &str) -> Package {
    let package = Package::bare(&format!("type: scoring\n{settings}"));
    package.write(
        "data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n",
    );
    package.write("data/sample/testdata.yaml", "range: 0 0\naccept_score: 0\n");
    package
        .write("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
    for (group, points) in [("small", 30), ("wide", 70)] {
        let settings = format!(
            "on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n"
        );
        package.write(&format!("data/secret/{group}/testdata.yaml"), settings);
    }
    package.case("sample/1", 900).case("secret/small/1", 5).case("secret/wide/2", 500);
    package.link("data/secret/wide/1.in", "../small/1.in");
    package.link("data/secret/wide/1.ans", "../small/1.ans");
    package
}

#[test]
fn a_case_that_groups_share_is_stored_and_run_once() {
    let package = olympiad("");
    package.write("submissions/partially_accepted/small.rs", right_below(100));
    package.write("submissions/wrong_answer/large.rs", adder("if sum < 100 { sum = 0; }"));
    let ran = package.import_and_grade().exits(0);
    let names = of_cases(&ran.result("right.rs"), "name");
    assert_eq!(names, ["secret/small/1", "secret/wide/2", "sample/1"]);
    let stored = files_below(&package.course.path("problems"));
    assert_eq!(stored.iter().filter(|name| name.ends_with(".in")).count(), 3);
    let scores = ["right.rs", "small.rs", "large.rs"].map(|name| ran.result(name)["score"].clone());
    assert_eq!(scores, [100.0, 30.0, 0.0]);
}

#[test]
fn samples_that_the_package_ignores_do_not_decide_the_verdict() {
    let package = olympiad("");
    package.case("sample/2", 500);
    let crashes_on_the_sample = "assert!(sum != 900); if sum == 500 { sum = 0; }";
    package.write("submissions/wrong_answer/both.rs", adder(crashes_on_the_sample));
    package.import().exits(0).says("ignores its samples");
    let result = package.course.grade(&[]).exits(0).verdict("both.rs", "WA");
    assert_eq!(of_cases(&result, "name"), ["secret/small/1", "sample/2", "sample/1"]);
    assert_eq!(of_cases(&result, "verdict"), ["AC", "WA", "RE"]);
}

#[test]
fn partially_accepted_means_some_points_but_not_all() {
    let package = olympiad("");
    package.write("submissions/partially_accepted/all.rs", SUM);
    package.write("submissions/partially_accepted/none.rs", right_below(1));
    let ran = package.import_and_grade().exits(1);
    assert_eq!(["all.rs", "none.rs"].map(|it| ran.result(it)["as_expected"].clone()), [false; 2]);

    let package = olympiad("");
    package.write("data/secret/free/testdata.yaml", "accept_score: 0\n").case("secret/free/1", 2);
    package.write("submissions/partially_accepted/free.rs", right_below(3));
    assert_eq!(package.import_and_grade().exits(0).result("free.rs")["score"], 0.0);
}

#[test]
fn partially_accepted_allows_a_failed_case_without_a_warning_but_no_failed_build() {
    let package = olympiad("");
    package.write("data/secret/free/testdata.yaml", "accept_score: 0\n").case("secret/free/1", 2);
    package.write("submissions/partially_accepted/small.rs", right_below(100));
    package.write("submissions/partially_accepted/broken.rs", "fn main() {");
    let ran = package.import_and_grade().exits(1);
    let as_expected = ["small.rs", "broken.rs"].map(|it| ran.result(it)["as_expected"].clone());
    assert_eq!(as_expected, [true, false]);
    ran.never_says("passes only because");
}

#[test]
fn a_legacy_checker_scores_in_the_points_of_the_group() {
    let package = olympiad("validation: custom score\n");
    let checker = r#"fn main() {
        let folder = std::env::args().nth(3).unwrap();
        std::fs::write(folder + "score.txt", "15").unwrap();
        std::process::exit(42);
    }"#;
    package.write("output_validators/flat.rs", checker);
    let result = package.import_and_grade().verdict("right.rs", "PA");
    assert_eq!([&result["groups"][0]["score"], &result["groups"][1]["score"]], [15.0, 15.0]);
}

#[test]
fn legacy_cases_are_worth_a_point_each_by_default() {
    let package = Package::new("type: scoring\n");
    package.write("data/testdata.yaml", "on_reject: continue\ngrader_flags: always_accept\n");
    package.write("submissions/partially_accepted/small.rs", right_below(100));
    let result = package.import_and_grade().exits(0).result("small.rs");
    assert_eq!([&result["score"], &result["max_score"]], [2.0, 3.0]);
}

#[test]
fn current_groups_keep_their_aggregation_and_requirements() {
    let package = Package::bare(&format!("{CURRENT}type: scoring\n"));
    package.write("data/secret/a/test_group.yaml", "max_score: 20\n");
    package.write("data/secret/b/test_group.yaml", "max_score: 50\nscore_aggregation: sum\n");
    package.write("data/secret/c/test_group.yaml", "max_score: 30\nrequire_pass: secret/b\n");
    package.case("sample/1", 2).case("secret/a/1", 3).case("secret/c/1", 4);
    package.case("secret/b/1", 5).case("secret/b/2", 500);
    package.write("submissions/rejected/small.rs", right_below(100));
    package.write("submissions/submissions.yaml", "rejected/small.rs:\n  score: 45\n");
    let result = package.import_and_grade().exits(0).result("small.rs");
    assert_eq!(result["score"], 45.0);
    assert_eq!(of_cases(&result, "verdict"), ["AC", "AC", "AC", "WA", "SKIP"]);
}

#[test]
fn a_repeated_case_still_weighs_double_in_a_sum() {
    let package = Package::bare(&format!("{CURRENT}type: scoring\n"));
    package.case("secret/1", 5).case("secret/2", 5).case("secret/3", 5).case("secret/4", 500);
    package.write("submissions/rejected/small.rs", right_below(100));
    assert_eq!(package.import_and_grade().exits(0).result("small.rs")["score"], 75.0);
}

#[test]
fn legacy_rules_that_groups_cannot_express_become_steps() {
    for (folder, settings, score) in [
        ("secret/wide", "accept_score: 70\ngrader_flags: max accept_if_any_accepted\n", 100.0),
        (
            "secret/wide",
            "on_reject: continue\nreject_score: 4\ngrader_flags: always_accept\n",
            35.0,
        ),
        ("secret", "grader_flags: max accept_if_any_accepted\n", 30.0),
    ] {
        let package = olympiad("");
        package.write(&format!("data/{folder}/testdata.yaml"), settings);
        package.write("submissions/partially_accepted/small.rs", right_below(100));
        assert_eq!(package.import_and_grade().result("small.rs")["score"], score, "{settings}");
        assert!(package.spec().contains_key("grading"));
    }
}

/// Gives its argument for each accepted case.
const GRADER: &str = r#"fn main() {
    let each: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let results = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("AC {}", each * results.matches("AC").count());
}"#;

#[test]
fn a_custom_grader_scores_its_group_and_an_edit_of_it_is_noticed() {
    let package = olympiad("");
    let settings = "grading: custom\non_reject: continue\ngrader_flags: '35'\nrange: 0 70\n";
    package.write("data/secret/wide/testdata.yaml", settings).is_refused(1, "has none in graders/");
    package.write("graders/count.rs", GRADER);
    package.write("submissions/partially_accepted/small.rs", right_below(100));
    let ran = package.import_and_grade().exits(0);
    assert_eq!(ran.verdict("right.rs", "AC")["score"], 100.0);
    let result = ran.result("small.rs");
    assert_eq!([&result["score"], &result["groups"][1]["score"]], [65.0, 35.0]);
    let (course, grader) = (&package.course, "problems/sum/grader/count.rs");
    course.write(grader, GRADER.replace("each *", "each / 7 *"));
    assert_eq!(course.grade(&[]).verdict("right.rs", "PA")["score"], 40.0);
    for broken in [GRADER.replace("AC {}", "{}"), GRADER.replace("each *", "each * 2 *")] {
        course.write(grader, broken);
        assert!(course.grade(&[]).exits(3).verdict("right.rs", "JE")["score"].is_null());
    }
    course.write(grader, GRADER);
    let extra = "\n[[case]]\nname = 'added'\ninput = '1 1'\nanswer = '3'\n";
    course.write("problems/sum.toml", course.read("problems/sum.toml") + extra);
    course.grade(&[]).verdict("right.rs", "WA");
}

/// Accepts any number, and gives it as the score.
pub const SCORER: &str = r#"fn main() {
    let output = std::io::read_to_string(std::io::stdin()).unwrap();
    std::fs::write(std::env::args().nth(3).unwrap() + "score.txt", output).unwrap();
    std::process::exit(42);
}"#;

#[test]
fn a_score_with_no_best_value_is_measured_against_the_jurys_solutions() {
    let lowest = "type: scoring\nvalidation: custom score\ngrading:\n  objective: min\n";
    let unbounded = &format!("{CURRENT}type: scoring\n");
    for (settings, folder, scores) in [
        (lowest, "output_validators", [100.0, 50.0]),
        (unbounded, "output_validator", [50.0, 100.0]),
    ] {
        let package = Package::new(settings);
        if settings == unbounded {
            package.write("data/secret/test_group.yaml", "max_score: unbounded\n");
        }
        package.write(&format!("{folder}/score.rs"), SCORER);
        package.write("submissions/accepted/double.rs", adder("sum *= 2;"));
        let ran = package.import_and_grade().exits(0);
        assert_eq!(["right.rs", "double.rs"].map(|it| ran.result(it)["score"].clone()), scores);
    }
}

#[test]
fn require_pass_asks_for_an_accepted_verdict_and_not_for_full_marks() {
    let package = Package::bare(&format!("{CURRENT}type: scoring\n"));
    package.write("data/secret/a/test_group.yaml", "max_score: 20\nscore_aggregation: min\n");
    let settings = "max_score: 80\nscore_aggregation: min\nrequire_pass: secret/a\n";
    package.write("data/secret/b/test_group.yaml", settings);
    package.case("secret/a/1", 5).case("secret/b/1", 80).write("output_validator/score.rs", SCORER);
    assert_eq!(package.import_and_grade().result("right.rs")["score"], 85.0);
}

#[test]
fn a_grader_or_the_ranges_of_subtasks_keep_a_checkers_scores_as_they_are() {
    let scored = || {
        let package = Package::bare("type: scoring\nvalidation: custom score\n");
        package.write("output_validators/score.rs", SCORER).case("sample/1", 7);
        package.write("data/testdata.yaml", "grader_flags: ignore_sample\n");
        package.case("secret/a/1", 4).case("secret/a/2", 8).case("secret/b/1", 50);
        package
    };
    let package = scored();
    package.write("data/secret/a/testdata.yaml", "range: 0 10\ngrader_flags: max\n");
    package.write("data/secret/b/testdata.yaml", "range: 0 90\ngrader_flags: max\n");
    package.write("data/secret/testdata.yaml", "grader_flags: sum\n");
    let result = package.import_and_grade().result("right.rs");
    assert_eq!([&result["score"], &result["max_score"]], [58.0, 100.0]);
    package.course.gavel(&["export", "handout", "../handout"]).exits(0);
    package.course.write("../handout/submissions/sum/right.rs", SUM);
    let mut in_handout = package.course.command(&["grade"]);
    assert!(
        in_handout
            .current_dir(package.course.path("../handout"))
            .output()
            .unwrap()
            .status
            .success()
    );

    let package = scored();
    package.write("data/secret/testdata.yaml", "grading: custom\ngrader_flags: '3'\n");
    package.write("graders/count.rs", GRADER);
    assert_eq!(package.import_and_grade().verdict("right.rs", "AC")["score"], 6.0);
}

#[test]
fn a_pass_fail_package_may_forgive_a_failed_case() {
    let package = Package::new("");
    let settings = "on_reject: continue\ngrader_flags: accept_if_any_accepted\n";
    package.write("data/secret/testdata.yaml", settings);
    package.write("submissions/accepted/small.rs", right_below(100));
    package.write("submissions/wrong_answer/tiny.rs", right_below(10));
    let ran = package.import_and_grade().exits(0);
    assert_eq!(["small.rs", "tiny.rs"].map(|it| ran.result(it)["score"].clone()), [100.0, 0.0]);
}
