//! Groups, skipping and expectations.

use serde_json::Value;

use crate::support::{Course, of_cases};
use crate::{ECHO, cases, course};

/// Each case passes or not, and is in the groups given as TOML.
fn grouped(groups: &str, outcomes: &[(bool, &str)]) -> Course {
    let case = |(index, (passes, groups)): (usize, &(bool, &str))| {
        format!(
            "[[case]]\ninput = \"{index}\"\nanswer = \"{index}{}\"\ngroup = {groups}\n",
            if *passes { "" } else { "!" }
        )
    };
    let cases: String = outcomes.iter().enumerate().map(case).collect();
    course(&format!("group = [{groups}]\n{cases}"), &[("echo.rs", ECHO)])
}

#[track_caller]
fn assert_result(
    course: &Course,
    arguments: &[&str],
    verdicts: &[&str],
    score: Option<f64>,
) -> Value {
    let results = ["1", "8"].map(|jobs| {
        course.forget_results();
        course.grade(&[arguments, &["-j", jobs]].concat()).result("echo.rs")
    });
    for result in &results {
        assert!(of_cases(result, "cached").iter().all(|cached| cached == false));
        assert_eq!(of_cases(result, "verdict"), verdicts);
        assert_eq!(
            (result["score"].as_f64(), &result["complete"]),
            (score, &score.is_some().into())
        );
    }
    results[0].clone()
}

#[test]
fn without_groups_all_cases_share_the_points() {
    let course = course(
        &format!("points = 10\n{}", cases(&[("1", "1"), ("2", "x"), ("3", "3")])),
        &[("echo.rs", ECHO)],
    );
    assert_result(&course, &[], &["AC", "WA", "AC"], Some(6.67));
    assert_result(&course, &["--fail-fast"], &["AC", "WA", "SKIP"], None);
    assert_result(&course, &["--case", "3", "--case", "1"], &["AC", "AC"], None);
}

#[test]
fn a_group_at_zero_skips_its_other_cases_unless_another_group_needs_them() {
    let groups = r#"{ name = "a", points = 30 }, { name = "b", points = 60, scoring = "mean" }, { name = "c", points = 10 }"#;
    let outcomes = [
        (false, r#""a""#),
        (true, r#""a""#),
        (false, r#""b""#),
        (true, r#"["a", "b"]"#),
        (true, r#""c""#),
    ];
    let course = grouped(groups, &outcomes);
    assert_result(&course, &[], &["WA", "SKIP", "WA", "AC", "AC"], Some(40.0));
    assert_result(&course, &["--all-cases"], &["WA", "AC", "WA", "AC", "AC"], Some(40.0));
}

#[test]
fn a_group_needs_full_marks_in_all_that_it_requires_wherever_their_cases_stand() {
    let groups = r#"{ name = "a", points = 20, scoring = "mean" }, { name = "b", points = 30, requires = "a" },
        { name = "c", points = 50, requires = ["b"] }"#;
    let course = grouped(
        groups,
        &[
            (false, r#""c""#),
            (true, r#""a""#),
            (false, r#""a""#),
            (true, r#""b""#),
            (true, r#""c""#),
        ],
    );
    assert_result(&course, &[], &["SKIP", "AC", "WA", "SKIP", "SKIP"], Some(10.0));
    assert_result(&course, &["--all-cases"], &["SKIP", "AC", "WA", "SKIP", "SKIP"], Some(10.0));
    assert_result(&course, &["--case", "5"], &["AC"], None);
}

#[test]
fn a_case_in_no_group_earns_nothing_but_must_pass() {
    let course = grouped(r#"{ name = "a", points = 7 }"#, &[(false, "[]"), (true, r#""a""#)]);
    let result = assert_result(&course, &[], &["WA", "AC"], Some(7.0));
    assert!(result["verdict"] == "WA" && result["max_score"] == 7.0);
}

#[test]
fn expectations_decide_the_exit_code() {
    let course = course("", &[("half_1.rs", ECHO), ("half_2.rs", ECHO)]);
    for (expect, code) in [
        ("", 1),
        (r#""half_*" = "WA""#, 0),
        (r#""half_*" = ["re", "wa"]"#, 0),
        ("\"half_*\" = \"WA\"\n\"half_2.rs\" = \"AC\"", 1),
        (r#""*" = { score = [40, 50] }"#, 0),
        (r#""*" = { verdict = "WA", score = [51, 100] }"#, 1),
        (r#""*" = { verdict = "PA", score = 50 }"#, 1),
        ("\"half_*\" = \"WA\"\n\"*_2.rs\" = \"WA\"", 2),
        (r#""half_3.rs" = "WA""#, 2),
    ] {
        let samples = "[[case]]\nsample = true\ninput = \"1\"\nanswer = \"1\"\n";
        course.write(
            "problems/p.toml",
            format!("{samples}{}[expect]\n{expect}\n", cases(&[("2", "x")])),
        );
        assert_eq!(course.grade(&[]).code, code, "{expect}");
        if code != 2 {
            course.grade(&["--samples"]).exits(0);
            course.grade(&["--case", "2"]).exits(1);
        }
    }
}
