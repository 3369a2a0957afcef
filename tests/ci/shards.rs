//! `--shard`, and the join that `gavel report` makes.

use serde_json::{Value, json};

use crate::support::{CommandOutput, Course};
use crate::{RIGHT, SHELL, column, course, mixed_course, saved, unmeasured};

/// Saves each shard as `K.json`, and gives their names.
fn split(course: &Course, count: usize) -> Vec<String> {
    let shard = |index: usize| {
        let name = format!("{index}.json");
        let ran = course.gavel(&["grade", "--shard", &format!("{index}/{count}"), "--json", &name]);
        assert!(ran.code <= 1, "{ran:?}");
        name
    };
    (1..=count).map(shard).collect()
}

fn join(course: &Course, names: &[impl AsRef<std::ffi::OsStr>]) -> CommandOutput {
    course.command(&["report", "--json", "-"]).args(names).output().unwrap().into()
}

#[test]
fn shards_in_any_order_join_to_the_whole_run() {
    let course = mixed_course();
    let whole = unmeasured(course.grade(&["--no-cache"]).exits(1).json());
    for count in [1, 3, 9] {
        let mut names = split(&course, count);
        names.reverse();
        assert_eq!(unmeasured(join(&course, &names).exits(1).json()), whole, "{count} shards");
    }
}

#[test]
fn the_split_is_balanced_and_the_same_in_any_folder() {
    let (course, elsewhere) = (mixed_course(), mixed_course());
    split(&elsewhere, 3);
    let share =
        |course: &Course, name: &String| column(&saved(course, name)["results"], "submission");
    let names = split(&course, 3);
    let shares: Vec<Vec<Value>> = names.iter().map(|name| share(&course, name)).collect();
    assert_eq!(Vec::from_iter(shares.iter().map(Vec::len)), [3, 2, 2]);
    assert_eq!(Vec::from_iter(names.iter().map(|name| share(&elsewhere, name))), shares);
    course.write("2.json", elsewhere.read("2.json"));
    join(&course, &names).exits(1).says("1 of 7 submissions");
}

#[test]
fn an_empty_shard_exits_0() {
    let ran = mixed_course().grade(&["--shard", "8/8", "--junit", "run.xml"]).exits(0);
    assert_eq!(ran.json()["results"], json!([]));
    assert_eq!([&ran.json()["shard"]["index"], &ran.json()["shard"]["count"]], [8, 8]);
}

#[test]
fn refuses_a_shard_that_is_missing_doubled_or_damaged() {
    let course = mixed_course();
    split(&course, 3);
    join(&course, &["1.json", "3.json"]).exits(2).says("shard 2/3 is missing");
    join(&course, &["2.json"]).exits(2).says("shards 1/3, 3/3 are missing");
    course.write("copy.json", course.read("1.json"));
    join(&course, &["1.json", "2.json", "3.json", "copy.json"]).exits(2).says("1/3 is given twice");
    course.gavel(&["grade", "--json", "whole.json"]);
    join(&course, &["1.json", "whole.json"]).exits(2).says("whole.json is a whole run");

    let shard = saved(&course, "2.json");
    for (field, value, cause) in [
        ("results", json!([]), "2.json does not hold the results"),
        ("interrupted", json!(true), "run `--shard 2/3` again"),
    ] {
        let mut edited = shard.clone();
        edited[field] = value;
        course.write("2.json", edited.to_string());
        join(&course, &["1.json", "2.json", "3.json"]).exits(2).says(cause);
    }
}

#[test]
fn refuses_shards_of_different_runs() {
    let refused = |edits: &[(&str, &str)], flags: &[&str], cause: &str| {
        let course = mixed_course();
        course.gavel(&["grade", "--shard=1/2", "--json=1.json"]);
        edits.iter().for_each(|(name, content)| _ = course.write(name, content));
        course.gavel(&[&["grade", "--json=2.json"], flags].concat());
        join(&course, &["1.json", "2.json"]).exits(2).says("1.json and 2.json").says(cause);
    };
    let other_answer = [("problems/twice.toml", "[[case]]\ninput = '4 4'\nanswer = '9'\n")];
    let more_time = format!("{SHELL}time_factor = 2");
    refused(&other_answer, &["--shard=2/2"], "different problem sets: `twice` differs");
    refused(&[], &["--shard=2/2", "-p", "sum"], "`twice` is in only one");
    refused(&[("submissions/sum/a.sh", "echo")], &["--shard=2/2"], "different submissions");
    refused(&[("gavel.toml", &more_time)], &["--shard=2/2"], "different time factors");
    refused(&[], &["--shard=2/3"], "different splits");
    refused(&[], &["--shard=2/2", "--time-scale=2"], "--time-scale");
    refused(&[], &["--shard=2/2", "--fail-fast"], "only one had --fail-fast");
}

#[test]
fn says_how_to_write_a_shard() {
    let course = course(&[("a.sh", RIGHT)]);
    for (shard, remedy) in [("0/2", "from 1/2"), ("3/2", "to 2/2"), ("2", "K/N"), ("1/0", "from 1")]
    {
        course.grade(&["--shard", shard]).exits(2).says(remedy);
    }
}
