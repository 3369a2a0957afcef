//! `gavel bench`. Variants here differ many times over, so that no noise can reorder them.

use serde_json::Value;

use crate::support::{CommandOutput, Course, SUM_SPEC};
use crate::{CRASH, HALF_RIGHT, RIGHT, add_judge_error, column, course};

/// Right, after some tens of milliseconds of work.
pub const SLOW: &str =
    "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done; read a b; echo $((a + b))\n";

pub fn bench(course: &Course, arguments: &[&str]) -> CommandOutput {
    course.gavel(&[&["bench", "--json", "-"], arguments].concat())
}

pub fn variants(ran: &CommandOutput) -> Value {
    ran.json()["problems"][0]["variants"].clone()
}

#[test]
fn ranks_by_the_median_of_uncached_repeats() {
    let course = course(&[("a.sh", SLOW), ("b.sh", RIGHT), ("half.sh", HALF_RIGHT)]);
    course.write("problems/sum.toml", format!("{SUM_SPEC}[expect]\n'half.sh' = 'WA'"));
    course.gavel(&["grade"]).exits(0);
    let ran = bench(&course, &["--repeats", "5"]).exits(0).says("5 rounds of 2 cases");
    let variants = variants(&ran);
    let names = ["b.sh", "a.sh", "half.sh"].map(|name| format!("submissions/sum/{name}"));
    assert_eq!(column(&variants, "submission"), names);
    assert_eq!(variants[2]["pace"], Value::Null);

    let times: Vec<Vec<f64>> =
        serde_json::from_value(column(&variants[1]["cases"], "times_ms").into()).unwrap();
    assert!(times[0].iter().any(|time| *time != times[0][0]), "one time, repeated: {times:?}");
    let mut totals: Vec<f64> = (0..5).map(|round| times[0][round] + times[1][round]).collect();
    totals.sort_by(f64::total_cmp);
    let mut distances: Vec<f64> = totals.iter().map(|total| (total - totals[2]).abs()).collect();
    distances.sort_by(f64::total_cmp);
    let figure = |variant: usize, field: &str| variants[variant]["pace"][field].as_f64().unwrap();
    assert!((figure(1, "median_ms") - totals[2]).abs() < 0.01);
    assert!((figure(1, "spread_ms") - distances[2]).abs() < 0.01);
    assert!((figure(1, "ratio") - totals[2] / figure(0, "median_ms")).abs() < 0.01);
    assert_eq!([figure(0, "rank"), figure(0, "ratio"), figure(1, "rank")], [1.0, 1.0, 2.0]);
    assert!(figure(1, "memory_kib") > 0.0);
}

#[test]
fn checks_the_output_of_every_repeat() {
    // Right half the time. Once a right run is in the cache, only the repeats can find it out.
    let coin = "fn main() {
        use std::hash::BuildHasher;
        println!(\"{}\", std::hash::RandomState::new().hash_one(0) % 2);
    }";
    let course = course(&[("coin.rs", coin)]);
    course.write("problems/sum.toml", "[[case]]\ninput = ''\nanswer = '1'\n");
    let is_right_at_first = |_: &usize| {
        course.forget_results();
        course.gavel(&["grade"]).code == 0
    };
    (0..60).find(is_right_at_first).unwrap();
    let ran = bench(&course, &["--repeats", "60"]).exits(1).says("failed it in a repeat");
    assert_eq!(variants(&ran)[0]["verdict"], "WA");
    assert_eq!(variants(&ran)[0]["pace"], Value::Null);
}

#[test]
fn the_page_plots_each_case_of_each_variant() {
    let course = course(&[("<b>.sh", RIGHT), ("half.sh", HALF_RIGHT), ("slow.sh", SLOW)]);
    let ran = course.gavel(&["bench", "--repeats=2", "--html=page.html", "--csv=-"]).exits(1);
    assert!(
        ran.stdout.lines().nth(2).unwrap().starts_with("sum,submissions/sum/slow.sh,AC,true,2,")
    );
    let page = course.read("page.html");
    let plot = page.split_once("aria-label=\"Time by case\"").unwrap().1;
    assert_eq!(plot.matches("<g class=\"variant").count(), 3);
    assert_eq!(plot.matches("<path class=\"range").count(), 5);
    assert!(page.contains("half.sh, case hidden: WA") && !page.contains("<b>"), "{page}");
    let height_of = |point: &str| -> f64 {
        let before = plot.split(&format!("<title>{point}")).next().unwrap();
        before.rsplit("d=\"M").next().unwrap().split([' ', 'm']).nth(1).unwrap().parse().unwrap()
    };
    assert!(height_of("slow.sh, case sample") < height_of("half.sh, case sample"));
}

#[test]
fn times_only_the_chosen_case_and_variant() {
    let course = course(&[("a.sh", RIGHT), ("crash.sh", CRASH)]);
    let variants = variants(&bench(&course, &["submissions/sum/a.sh", "--case=hidden"]).exits(0));
    assert_eq!(column(&variants, "verdict"), ["AC"]);
    assert_eq!(column(&variants[0]["cases"], "name"), ["hidden"]);
}

#[test]
fn nothing_to_time_is_no_success() {
    let course = course(&[("crash.sh", CRASH), ("typo.rs", "fn main() {")]);
    bench(&course, &["--html=page.html", "--markdown=run.md"]).exits(1).says("2 of 2 variants");
    add_judge_error(&course);
    bench(&course, &["-p", "broken"]).exits(3);
}

#[test]
fn refuses_settings_that_would_guard_nothing() {
    let course = course(&[("a.sh", RIGHT)]);
    bench(&course, &["--against=HEAD", "--repeats=3"]).exits(2).says("at least 10");
    bench(&course, &["--against=HEAD", "--threshold=0.1"]).exits(2).says("like 0.5%");
    bench(&course, &["--threshold=5"]).exits(2).says("--against");
}
