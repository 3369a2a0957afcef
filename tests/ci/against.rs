//! `gavel bench --against`. How well it tells small changes from noise is for benches/slowdown.

use serde_json::Value;

use crate::bench::{SLOW, bench, variants};
use crate::support::{CommandOutput, Course, SUM, SUM_SPEC};
use crate::{CRASH, RIGHT, annotations, column, course, reports, tool};

fn change(ran: &CommandOutput, name: &str) -> Value {
    let variants = variants(ran);
    let is_named = |variant: &&Value| variant["submission"] == format!("submissions/sum/{name}");
    variants.as_array().unwrap().iter().find(is_named).unwrap()["change"].clone()
}

/// `a.sh` was quick in the only commit, and is slow in the working tree.
fn slowed_course() -> Course {
    let course = course(&[("a.sh", RIGHT)]);
    course.commit();
    course.write("submissions/sum/a.sh", SLOW);
    course
}

#[test]
#[ignore = "needs git, junitparser and cmark-gfm"]
fn a_slowdown_beyond_the_threshold_fails_in_every_report() {
    let course = slowed_course();
    let ran = bench(&course, &["--against=main", "--junit=run.xml", "--markdown=run.md"]).exits(1);
    let change = change(&ran, "a.sh");
    assert_eq!(change["kind"], "slower");
    assert!(change["new_ms"].as_f64() > change["old_ms"].as_f64());
    assert_eq!(column(&reports::junit(&course, "run.xml"), "kind"), ["Failure"]);
    assert!(reports::rendered(&course, "run.md").contains("<td>slower: +"));
    let marks = annotations::commands(&course, &["bench", "--against=main"]);
    assert!(marks[0].contains("sum/a.sh,line=1,title=sum%3A slower::"), "{marks:?}");
    let status = tool(&course, "git", &["status", "--short", "--untracked-files=no"]);
    assert_eq!(status.stdout, " M submissions/sum/a.sh\n");
}

#[test]
#[ignore = "needs git"]
fn a_slowdown_within_the_threshold_passes() {
    let course = course(&[("a.sh", &SLOW.replace("30000", "10000"))]);
    course.commit();
    course.write("submissions/sum/a.sh", SLOW);
    let ran = bench(&course, &["--against=main", "--threshold=900%"]).exits(0);
    assert_eq!(change(&ran, "a.sh")["kind"], "level");
}

#[test]
#[ignore = "needs git"]
fn says_of_each_variant_how_it_changed() {
    let course =
        course(&[("same.sh", RIGHT), ("tuned.sh", SLOW), ("fixed.sh", CRASH), ("old.rs", SUM)]);
    course.commit();
    course.git(&["mv", "submissions/sum/old.rs", "submissions/sum/renamed.rs"]);
    for name in ["tuned.sh", "fixed.sh", "fresh.sh"] {
        course.write(format!("submissions/sum/{name}"), format!("# {name}\n{RIGHT}"));
    }
    course.commit();
    let ran =
        bench(&course, &["--against", "HEAD~1"]).exits(0).says("2 had nothing to be compared");
    for (name, kind) in [
        ("same.sh", "unchanged"),
        ("tuned.sh", "faster"),
        ("fixed.sh", "incomparable"),
        ("fresh.sh", "new"),
    ] {
        assert_eq!(change(&ran, name)["kind"], kind, "{name}");
    }
    assert_ne!(change(&ran, "renamed.rs")["kind"], "new");
}

#[test]
#[ignore = "needs git"]
fn builds_the_old_modules_of_a_project_in_a_course_below_the_top() {
    let main = SUM.replace("fn main() {", "mod work;\nfn main() { work::work();");
    let course = course(&[
        ("project/Cargo.toml", "[package]\nname = 'sum'\nedition = '2021'\n"),
        ("project/src/main.rs", &main),
        ("project/src/work.rs", "pub fn work() {}"),
    ]);
    course.git(&["init", ".."]);
    course.git(&["add", "."]);
    course.git(&["commit", "-m", "Save"]);
    let work = "pub fn work() { for step in 0..100_000_000 { std::hint::black_box(step); } }";
    course.write("submissions/sum/project/src/work.rs", work);
    assert_eq!(change(&bench(&course, &["--against=HEAD"]).exits(1), "project")["kind"], "slower");
}

#[test]
#[ignore = "needs git"]
fn running_out_of_time_is_slower_even_where_it_is_allowed() {
    let course = slowed_course();
    let spec = format!("time_limit = '300ms'\n{SUM_SPEC}[expect]\n'a.sh' = ['AC', 'TLE']");
    course.write("problems/sum.toml", spec).write("submissions/sum/a.sh", "while :; do :; done");
    assert_eq!(change(&bench(&course, &["--against=main"]).exits(1), "a.sh")["kind"], "times_out");
}

#[test]
#[ignore = "needs git"]
fn a_solver_that_became_wrong_fails() {
    let course = slowed_course();
    course.write("submissions/sum/a.sh", CRASH);
    bench(&course, &["--against=main"]).exits(1).says("not as expected");
}

#[test]
#[ignore = "needs git"]
fn a_shallow_clone_gets_a_remedy_that_works() {
    let course = slowed_course();
    bench(&course, &["--against=mian"]).exits(2).says("no commit `mian`").never_says("shallow");
    course.commit();
    let origin = format!("file://{}", course.root.display());
    course.git(&["clone", "--depth=1", &origin, "../clone"]);
    let in_clone = || bench(&course, &["-C", "../clone", "--against=HEAD~1"]);
    let refusal = in_clone().exits(2).says("shallow clone").says("fetch-depth: 0");
    let remedy = refusal.stderr.split('`').find(|part| part.starts_with("git fetch")).unwrap();
    tool(&course, "sh", &["-c", &format!("cd ../clone && {remedy}")]).exits(0);
    in_clone().exits(1).says("slower");
}

#[test]
#[ignore = "needs git"]
fn outside_a_repository_it_says_so() {
    let course = course(&[("a.sh", RIGHT)]);
    let mut gavel = course.command(&["bench", "--against=HEAD"]);
    let ran = CommandOutput::from(
        gavel.env("GIT_CEILING_DIRECTORIES", &course.outside).output().unwrap(),
    );
    ran.exits(2).says("needs the course to be in a git repository");
}
