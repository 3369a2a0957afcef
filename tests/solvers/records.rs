//! `--update-best`, `--keep-outputs`, and what `check` says of records.

use crate::{adding, course};

#[test]
fn records_are_saved_with_their_outputs_even_from_the_cache() {
    let course = course(&[adding("good", -5), adding("fair", -1)].concat());
    course.write("problems/best.toml", "# From the paper\r\na = 100 # page 3\r\nb = 1\r\n");
    course.grade(&[]).says("Add --update-best");
    course.grade(&["--update-best"]).exits(0).says("p, case a: 95 (was 100), by good");
    assert_eq!(course.read("problems/best.toml"), "# From the paper\na = 95 # page 3\nb = 1\n");
    assert_eq!(course.read("problems/best/a.out"), "95\n");
    assert!(!course.path("problems/best/b.out").exists());
    course.grade(&["--update-best"]).says("Saved 0 new best values");
}

#[test]
fn the_first_values_come_from_the_best_valid_seed() {
    let course = course("seeds = 3\n[[variant]]\nname = 'v'\nsource = '../v.sh'\n");
    course.write(
        "v.sh",
        "read n; case $GAVEL_SEED in 1) echo $n;; 2) echo 7;; 3) echo 1; exit 9;; esac",
    );
    course.grade(&["--update-best"]).exits(1);
    assert_eq!(course.read("problems/best.toml"), "a = 7\nb = 7\n");
}

#[test]
fn check_judges_each_kept_output_again() {
    let course = course(&adding("v", 0));
    course.grade(&["--update-best"]).exits(0);
    course.gavel(&["check"]).exits(0).says("2 values, 2 with a kept output");
    course
        .write("problems/best.toml", "a = 99")
        .gavel(&["check"])
        .exits(1)
        .says("has the value 100");
    course.write("problems/best/a.out", "junk").gavel(&["check"]).exits(1).says("gets WA");
}

#[test]
fn every_output_is_kept_even_an_invalid_or_a_cached_one() {
    let course = course(&format!("seeds = 2\n{}", adding("v", 1)));
    course.write("submissions/p/junk.sh", "echo junk").grade(&[]);
    course.grade(&["--keep-outputs=../kept"]).exits(1).says("Kept 8 outputs");
    assert_eq!(course.read("../kept/p/v/b@2.out"), "201\n");
    assert_eq!(course.read("../kept/p/junk.sh/a@1.out"), "junk\n");
}

#[test]
fn a_record_that_could_be_lost_is_refused_before_the_run() {
    let course = course(&adding("v", 0));
    course.grade(&["--update-best", "--shard=1/2"]).exits(2);
    course.grade(&["--keep-outputs=add.sh/kept"]).exits(2).says("cannot keep outputs");
    let spec = course.read("problems/p.toml").replace(", best = 'best.toml'", "");
    course.write("problems/p.toml", spec).grade(&["--update-best"]).exits(2).says("add `best");
    assert!(course.has_no_results());
}

#[test]
fn records_replace_no_case_file_and_become_no_cases() {
    let course = course("");
    let spec = |cases: &str, best: &str| {
        let objective = crate::OBJECTIVE.replace("best.toml", best);
        course.write(
            "problems/p.toml",
            [crate::CHECKER, &objective, cases, &adding("v", 1)].concat(),
        );
    };
    course.write("data/a.txt", "5").write("optimal/a.out", "5");
    spec(
        "case = [{ inputs = '../data/*', answers = '../optimal/{name}.out' }]\n",
        "../optimal.toml",
    );
    course.grade(&["--update-best"]).exits(2).says("optimal/a.out");
    spec("case = [{ inputs = '../data/**/*' }]\n", "../data/best.toml");
    course.grade(&["--update-best"]).exits(0);
    course.grade(&[]).exits(0).says("1 case in");
    course.write("problems/q.toml", course.read("problems/p.toml").replace("min", "max"));
    course.grade(&[]).exits(2).says("the same `best` file");
}
