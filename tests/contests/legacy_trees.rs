//! Legacy trees of groups that flat groups would score wrongly.

use crate::package::{Package, adder, right_below};
use crate::scoring::SCORER;

#[test]
fn a_checkers_scores_are_averaged_or_added_as_they_are() {
    for (mode, score) in [("avg", 45.0), ("sum", 90.0)] {
        let package = Package::bare("type: scoring\nvalidation: custom score\n");
        package.write("output_validators/score.rs", SCORER);
        package.write("data/testdata.yaml", "range: 0 100\ngrader_flags: ignore_sample\n");
        package.write("data/secret/testdata.yaml", format!("grader_flags: {mode}\n"));
        package.case("sample/1", 7).case("secret/1", 70).case("secret/2", 20);
        assert_eq!(package.import_and_grade().result("right.rs")["score"], score, "{mode}");
    }
}

#[test]
fn a_failed_sample_that_rejects_the_solution_leaves_no_points() {
    for (root, sample) in [("break", "accept_if_any_accepted"), ("continue", "sum")] {
        let package = Package::bare("type: scoring\n");
        package.write("data/testdata.yaml", format!("range: 0 100\non_reject: {root}\n"));
        let settings = format!("accept_score: 0\ngrader_flags: {sample}\n");
        package.write("data/sample/testdata.yaml", settings);
        let settings = "on_reject: continue\naccept_score: 50\ngrader_flags: always_accept\n";
        package.write("data/secret/testdata.yaml", settings);
        package.case("sample/1", 900).case("secret/1", 5).case("secret/2", 6);
        package.write("submissions/wrong_answer/small.rs", right_below(100));
        let ran = package.import_and_grade().exits(0);
        assert_eq!(
            ["right.rs", "small.rs"].map(|it| ran.result(it)["score"].clone()),
            [100.0, 0.0]
        );
    }
}

#[test]
fn the_lowest_of_groups_counts_a_group_that_forgives_a_failure() {
    let package = Package::bare("type: scoring\n");
    package.write("data/testdata.yaml", "range: 0 1\ngrader_flags: ignore_sample\n");
    let settings = "on_reject: continue\ngrader_flags: min accept_if_any_accepted\n";
    package.write("data/secret/testdata.yaml", settings);
    package.write("data/secret/a/testdata.yaml", "grader_flags: min\n");
    package.write("data/secret/b/testdata.yaml", "on_reject: break\ngrader_flags: sum\n");
    package.case("sample/1", 2).case("secret/a/1", 3).case("secret/b/1", 4).case("secret/b/2", 500);
    package.write("submissions/accepted/small.rs", right_below(100));
    assert_eq!(package.import_and_grade().result("small.rs")["score"], 1.0);
}

#[test]
fn full_marks_stay_full_whichever_way_they_round() {
    for points in ["6.666667", "3.333333"] {
        let package = Package::bare("type: scoring\n");
        let settings = format!("range: 0 {points}\ngrader_flags: max\naccept_score: {points}\n");
        package.write("data/testdata.yaml", settings);
        package.case("sample/1", 2).case("secret/1", 3).case("secret/2", 4);
        let result = package.import_and_grade().exits(0).verdict("right.rs", "AC");
        assert_eq!(result["score"], result["max_score"]);
    }
}

#[test]
fn what_was_earned_before_a_stop_counts_if_a_group_above_forgives() {
    let scored = |kind: &str| {
        let package = Package::bare(&format!("type: scoring\n{kind}"));
        let settings = "range: 0 3\non_reject: continue\ngrader_flags: always_accept\n";
        package.write("data/testdata.yaml", settings);
        package.write("data/secret/testdata.yaml", "on_reject: break\ngrader_flags: sum\n");
        package
    };
    let package = scored("");
    package.case("secret/1", 3).case("secret/2", 500).case("secret/3", 4);
    package.write("submissions/partially_accepted/small.rs", right_below(100));
    assert_eq!(package.import_and_grade().result("small.rs")["score"], 1.0);

    let package = scored("validation: custom score\n");
    for (group, sum) in [("a", 1), ("b", 2)] {
        package.write(&format!("data/secret/{group}/testdata.yaml"), format!("range: 0 {sum}\n"));
        package.case(&format!("secret/{group}/1"), sum);
    }
    package.write("output_validators/score.rs", SCORER);
    package.write("submissions/rejected/first.rs", adder("assert!(sum != 1);"));
    assert_eq!(package.import_and_grade().result("first.rs")["score"], 0.0);
}

#[test]
fn a_solution_with_no_accepted_group_has_no_points_where_one_is_needed() {
    let package = Package::bare("type: scoring\n");
    package.write("data/testdata.yaml", "range: 0 2\non_reject: continue\n");
    package.write("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted\n");
    package.write("data/secret/a/testdata.yaml", "grader_flags: sum\n");
    package.case("secret/a/1", 3).case("secret/a/2", 500);
    package.write("submissions/wrong_answer/small.rs", right_below(100));
    assert_eq!(package.import_and_grade().result("small.rs")["score"], 0.0);
}
