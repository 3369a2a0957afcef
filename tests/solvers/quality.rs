//! The gate for quality in `gavel compare`, and `gavel history`.

use serde_json::Value;

use crate::support::{CommandOutput, Course};
use crate::{CASES, adding, course, write_spec};

const VARIANT: &str = "[[variant]]\nname = 'v'\nsource = '../v.sh'\n";

/// Its value is its input times `factor`, with up to 2% of noise that `stream` and the seed decide.
fn noisy(factor: u32, stream: u32) -> String {
    format!(
        "read n; x=$(((GAVEL_SEED * 7919 + n + {stream}) * (GAVEL_SEED + {stream}) % 41 - 20)); echo $((n * ({factor} + x)))"
    )
}

fn save(course: &Course, source: &str, name: &str) {
    course.write("v.sh", source).gavel(&[
        "grade",
        "--json",
        name,
        "--label",
        &name.replace(".json", ""),
    ]);
}

fn compare(course: &Course, arguments: &[&str]) -> CommandOutput {
    course.gavel(&[&["compare", "old.json", "new.json", "--json=-"], arguments].concat())
}

fn quality(ran: &CommandOutput) -> Value {
    ran.json()["quality"][0].clone()
}

#[test]
fn a_loss_fails_and_noise_does_not() {
    let course = course(&format!("seeds = 10\n{VARIANT}"));
    save(&course, &noisy(1000, 1), "old.json");
    for stream in 2..6 {
        save(&course, &noisy(1000, stream), "new.json");
        let found = quality(&compare(&course, &[]).exits(0));
        assert!(found["wins"].as_u64() > Some(0) && found["losses"].as_u64() > Some(0), "{found}");
        save(&course, &noisy(1030, stream), "new.json");
        let ran = compare(&course, &[]).exits(1);
        assert_eq!(ran.json()["changes"][0]["direction"], "worse");
        let figure = |name: &str| quality(&ran)[name].as_f64().unwrap();
        assert!(
            (figure("low_percent")..figure("high_percent")).contains(&3.0),
            "{}",
            quality(&ran)
        );
        compare(&course, &["--max-loss=5%"]).exits(0);
    }
}

#[test]
fn runs_are_paired_by_seed_and_other_seeds_are_no_regression() {
    let course = course(&format!("seeds = [1, 2, 3, 4]\n{VARIANT}"));
    save(&course, &noisy(1000, 1), "old.json");
    write_spec(&course, &format!("seeds = [4, 9, 2, 1]\n{VARIANT}"));
    save(&course, &noisy(1000, 1), "new.json");
    let found = quality(&compare(&course, &[]).exits(0));
    assert_eq!(found["ties"], 6);
    write_spec(&course, &format!("seeds = [5, 6, 7, 8]\n{VARIANT}"));
    save(&course, &noisy(1200, 1), "new.json");
    assert_eq!(quality(&compare(&course, &[]).exits(1))["losses"], 8);
}

#[test]
fn new_best_values_are_no_regression() {
    let course = course(VARIANT);
    save(&course, "echo 100", "old.json");
    course.write("problems/best.toml", "a = 50");
    save(&course, "echo 100", "new.json");
    assert_eq!(compare(&course, &[]).exits(0).json()["changes"], serde_json::json!([]));
}

#[test]
fn a_solver_without_seeds_has_no_noise_to_explain_a_loss() {
    let course = course(VARIANT);
    save(&course, "read n; echo $n", "old.json");
    for (source, exit) in [("echo $((n * 101 / 100))", 0), ("echo $((n == 100 ? 110 : n))", 1)] {
        save(&course, &format!("read n; {source}"), "new.json");
        compare(&course, &[]).exits(exit);
    }
}

#[test]
fn a_loss_that_too_few_seeds_cannot_prove_is_reported_as_unsettled() {
    let course = course(&format!("seeds = 2\n{VARIANT}"));
    save(&course, "echo 100", "old.json");
    save(&course, "echo $((GAVEL_SEED == 1 ? 95 : 115))", "new.json");
    compare(&course, &[]).exits(0).says("1 left unsettled by noise").says("More seeds");
}

#[test]
fn one_invalid_output_fails_whatever_was_gained() {
    let course = course(&format!("seeds = 3\n{VARIANT}"));
    save(&course, "echo 100", "old.json");
    save(&course, "read n; [ $n$GAVEL_SEED = 2003 ] && echo junk || echo 1", "new.json");
    assert_eq!(quality(&compare(&course, &["--max-loss=99"]).exits(1))["invalid"], 1);
}

#[test]
fn history_follows_the_dates_and_the_cases_that_all_runs_share() {
    let course = course(VARIANT);
    save(&course, "read n; echo $n", "old.json");
    let mut old: Value = serde_json::from_str(&course.read("old.json")).unwrap();
    old["date"] = "2001-02-03T04:05:06Z".into();
    course.write("old.json", old.to_string());
    let more_cases = CASES.replace("}]", "}, { name = 'c', input = '9000' }]");
    course.write(
        "problems/p.toml",
        course.read("problems/p.toml").replace(CASES, &more_cases) + &adding("<w>", 0),
    );
    save(&course, "read n; echo $((n - 10))", "new.json");
    let ran = course.gavel(&["history", "new.json", "old.json", "--csv=-", "--html=page"]).exits(0);
    let column = |index: usize| {
        Vec::from_iter(ran.stdout.lines().map(|row| row.split(',').nth(index).unwrap()))
    };
    assert_eq!(column(3), ["label", "old", "new", "new"]);
    assert_eq!(column(9), ["objective", "150", "140", "150"]);
    assert!(course.read("page").contains("v, new: 140") && !course.read("page").contains("<w>"));
    ran.says("without 1 that some runs lack").says("2001-02-03");
}

#[test]
#[ignore = "needs git"]
fn a_run_records_its_commit() {
    let course = course(&adding("v", 0));
    course.commit();
    assert_eq!(
        course.grade(&[]).json()["commit"],
        course.git(&["rev-parse", "HEAD"]).stdout.trim()
    );
}

#[test]
fn a_large_loss_is_not_taken_for_noise_or_hidden_by_a_zero() {
    let course = course("");
    let spec = course.read("problems/p.toml").replace("}]", "}, { input = '1' }]");
    for (keys, source) in [
        ("seeds = 5", "echo $((GAVEL_SEED == 1 ? n * 100 : n))"),
        ("seeds = 5", "echo $((n == 1 ? 0 : n * 2))"),
        ("repeatable = false", "echo $((n * 2 + 1))"),
        ("", "echo $((n == 200 ? 199 : n * 10))"),
    ] {
        course.write("problems/p.toml", format!("{spec}{keys}\n{VARIANT}"));
        save(&course, "read n; echo $n", "old.json");
        save(&course, &format!("read n; {source}"), "new.json");
        assert_eq!(quality(&compare(&course, &[]).exits(1))["kind"], "worse", "{source}");
    }
}

#[test]
fn a_value_below_the_best_known_hides_no_later_case() {
    let course = course(
        "group = [{ name = 'x', points = 1 }, { name = 'y', points = 1, requires = ['x'] }]\n",
    );
    let spec = course
        .read("problems/p.toml")
        .replace("'100'", "'100', group = 'x'")
        .replace("'200'", "'200', group = 'y'");
    course.write("problems/p.toml", spec + VARIANT).write("problems/best.toml", "a = 50");
    save(&course, "echo 100", "old.json");
    assert_eq!(course.grade(&[]).verdict("v", "PA")["score"], 0.5);
    save(&course, "read n; [ $n = 100 ] && echo 100", "new.json");
    assert_eq!(quality(&compare(&course, &[]).exits(1))["invalid"], 1);
}
