//! `bench --against` builds the whole tree of a revision.

use std::os::unix::fs::PermissionsExt;

use crate::host_builds::{CARGO, workspace};
use crate::support::{CommandOutput, Course};
use crate::{adding, bench, course, timed, write_spec};

fn against(course: &Course) -> CommandOutput {
    bench(course, &["--against=HEAD", "--threshold=900"])
}

#[test]
#[ignore = "needs git"]
fn a_change_in_shared_code_is_found_and_no_other() {
    let course = workspace(CARGO);
    course.commit();
    course.write("cli/src/bin/other.rs", "fn main() { println!(); }");
    assert_eq!(timed(&against(&course).exits(0), "v")["change"]["kind"], "unchanged");
    course.write("common/src/lib.rs", "pub const VALUE: i32 = 110;");
    let quality =
        timed(&against(&course).exits(1).says("worse in quality"), "v")["quality"].clone();
    assert_eq!([&quality["loss_percent"], &quality["losses"]], [10.0, 2.0]);
    assert_eq!(course.git(&["status", "--short"]).stdout.lines().count(), 2);
    // The build of the earlier commit must not be taken for that of the next.
    course.commit();
    assert_eq!(timed(&against(&course).exits(0), "v")["change"]["kind"], "unchanged");
}

#[test]
#[ignore = "needs git"]
fn the_old_build_is_reused_and_repaired() {
    let course = course("[[variant]]\nname = 'v'\nbuild = ['sh', '../make.sh']\nbinary = '../v'\n");
    let log = course.outside.join("log");
    let make = format!(
        "[ ../v -nt ../v.sh ] || {{ sleep 0.1; cp ../v.sh ../v; echo built >> {}; }}",
        log.display()
    );
    course
        .write("make.sh", make)
        .write("v.sh", "#!/bin/sh\necho 1")
        .write(".gitignore", "v")
        .commit();
    let builds = || {
        against(&course).exits(0).says("unchanged");
        course.read(&log).lines().count()
    };
    assert_eq!([builds(), builds()], [2, 2]);
    let cached =
        walkdir::WalkDir::new(course.outside.join("cache/revisions")).into_iter().flatten();
    let source = cached.map(walkdir::DirEntry::into_path).find(|path| path.ends_with("v.sh"));
    course.write(source.unwrap(), "#!/bin/sh\necho 22");
    assert_eq!(builds(), 3);
    course.gavel(&["cache"]).says("builds for `bench --against`");
    course.gavel(&["cache", "clear"]).exits(0);
    assert_eq!(builds(), 4);
}

#[test]
#[ignore = "needs git"]
fn the_old_arguments_and_the_old_settings_are_used() {
    let course = course(&adding("v", 0));
    course.commit();
    write_spec(&course, &(adding("v", 50) + &adding("fresh", 0)));
    let ran = against(&course).exits(1);
    assert_eq!(timed(&ran, "v")["quality"]["kind"], "worse");
    assert_eq!(timed(&ran, "fresh")["change"]["kind"], "new");
    write_spec(&course, &adding("v", 0));
    course.write("gavel.toml", course.read("gavel.toml") + "env.EXTRA = '50'");
    let ran = bench(&course, &["--against=HEAD", "--threshold=900", "add.sh", "-pp"]).exits(1);
    assert_eq!(timed(&ran, "add.sh")["quality"]["kind"], "worse");
}

#[test]
#[ignore = "needs git"]
fn the_commit_that_adds_the_spec_is_compared_too() {
    let course = workspace(CARGO);
    course.git(&["init"]);
    course.git(&["add", "Cargo.toml", "common", "cli"]);
    course.git(&["commit", "-m", "Save"]);
    course.write("common/src/lib.rs", "pub const VALUE: i32 = 90;");
    assert_eq!(timed(&against(&course).exits(0), "v")["quality"]["kind"], "better");
}

#[test]
#[ignore = "needs git"]
fn a_submodule_is_at_its_old_commit() {
    let library = Course::new();
    library.write("v.sh", "echo 100").commit();
    let course = course("[[variant]]\nname = 'v'\nsource = '../library/v.sh'\n");
    course.git(&["init"]);
    let origin = library.root.to_str().unwrap();
    course.git(&["-c", "protocol.file.allow=always", "submodule", "add", origin, "library"]);
    course.commit();
    let ran = against(course.write("library/v.sh", "echo 200")).exits(1);
    assert_eq!(timed(&ran, "v")["quality"]["loss_percent"], 100.0);
}

#[test]
#[ignore = "needs git"]
fn what_could_not_be_compared_is_named_with_the_reason() {
    let course = course(
        "[[variant]]\nname = 'ignored'\nbinary = '../v'\n[[variant]]\nname = 'outside'\nbinary = '../../v'\n\
         [[variant]]\nname = 'broken'\nbuild = ['sh', '../make.sh']\nbinary = '../v'\n",
    );
    for path in ["v", "../v"] {
        course.write(path, "#!/bin/sh\necho 1");
        std::fs::set_permissions(course.path(path), PermissionsExt::from_mode(0o755)).unwrap();
    }
    course.write(".gitignore", "v").write("make.sh", "echo 'error: no rule'; exit 1").commit();
    let ran = against(course.write("make.sh", "")).exits(0).says("3 had nothing to be compared");
    let ran = ran.says("broken, at the old revision").says("error: no rule");
    for (name, reason) in
        [("ignored", "not in git"), ("outside", "outside the"), ("broken", "was CE")]
    {
        assert!(timed(&ran, name)["change"]["reason"].as_str().unwrap().contains(reason), "{name}");
    }
}

#[test]
#[ignore = "needs git"]
fn faster_but_worse_fails_in_every_report() {
    let course = course("[[variant]]\nname = 'v'\nsource = '../v.sh'\n");
    course.write("v.sh", "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done; echo 100").commit();
    course.write("v.sh", "echo 103");
    let mut gavel =
        course.command(&["bench", "--against=HEAD", "--markdown=../md", "--junit=../xml"]);
    let ran = CommandOutput::from(gavel.env("GITHUB_ACTIONS", "true").output().unwrap()).exits(1);
    ran.says("::error file=v.sh,line=1,title=p%2C v%3A worse::");
    assert!(course.read("../md").contains("| ❌ | `v` | worse: +3.0% | 0 | 0 | 2 | faster: -"));
    assert!(course.read("../xml").contains("type=\"worse\""));
    bench(&course, &["--against=HEAD", "--max-loss=3"]).exits(0);
}

#[track_caller]
fn assert_worse(ran: CommandOutput, name: &str) {
    assert_eq!(timed(&ran.exits(1), name)["quality"]["kind"], "worse");
}

fn lone_crate(course: &Course, folder: &str, value: &str) {
    course.write(format!("{folder}/Cargo.toml"), "[package]\nname = 's'\nedition = '2021'\n");
    course.write(
        format!("{folder}/src/main.rs"),
        format!("fn main() {{ println!(\"{{}}\", {value}); }}"),
    );
}

#[test]
#[ignore = "needs git"]
fn packages_of_the_same_name_are_kept_apart() {
    let course = course(
        "variant = [{ name = 'a', cargo.path = '../a' }, { name = 'b', cargo.path = '../b' }]",
    );
    lone_crate(&course, "a", "100");
    lone_crate(&course, "b", "200");
    course.commit();
    let mut gavel = course.command(&["bench", "--against=HEAD", "--json=-"]);
    gavel.env("CARGO_TARGET_DIR", course.outside.join("shared"));
    let ran = CommandOutput::from(gavel.output().unwrap()).exits(0);
    assert_eq!(
        [&timed(&ran, "b")["mean_objective"], &timed(&ran, "a")["mean_objective"]],
        [200.0, 100.0]
    );
    assert_eq!(timed(&ran, "b")["change"]["kind"], "unchanged");
}

#[test]
#[ignore = "needs git"]
fn the_old_build_gets_only_those_settings_of_today_that_git_ignores() {
    let course = course("variant = [{ name = 'v', cargo.path = '../s' }]");
    lone_crate(&course, "s", "if cfg!(bad) { 200 } else { 100 }");
    course.write(".gitignore", "target\n.cache\n").commit();
    course.write(".cargo/config.toml", "build.rustflags = ['--cfg=bad']");
    let mut gavel = course.command(&["bench", "--against=HEAD", "--json=-"]);
    assert_worse(gavel.env("GAVEL_CACHE_DIR", ".cache").output().unwrap().into(), "v");
    against(course.write(".gitignore", ".cargo")).exits(0).says("unchanged");
}

#[test]
#[ignore = "needs git and make"]
fn a_makefile_can_use_pwd_git_and_a_folder_beside_the_repository() {
    let course = course("variant = [{ name = 'v', build = ['make', '-C..'], binary = '../v' }]");
    let rule = "all:\n\tgit rev-parse HEAD\n\tcat ../library/start $(PWD)/v.sh > v\n";
    course
        .write("../library/start", "#!/bin/sh\n")
        .write("Makefile", rule)
        .write("v.sh", "echo 100")
        .commit();
    let mut gavel =
        course.write("v.sh", "echo 200").command(&["bench", "--against=HEAD", "--json=-"]);
    assert_worse(gavel.env("PWD", &course.root).output().unwrap().into(), "v");
}

#[test]
#[ignore = "needs git"]
fn a_renamed_spec_or_folder_is_followed_and_a_lost_variant_is_named() {
    let course = course(&(adding("v", 0) + &adding("lost", 0)));
    let padding = "# This line stays the same.\n".repeat(10);
    course.write("submissions/p/a/main.sh", format!("{padding}echo 100")).commit();
    course.git(&["mv", "submissions/p/a", "submissions/p/b"]);
    course.git(&["mv", "submissions/p", "submissions/q"]);
    course.write("submissions/q/b/main.sh", format!("{padding}echo 200"));
    write_spec(&course, &adding("v", 50));
    course.git(&["mv", "problems/p.toml", "problems/q.toml"]);
    assert_worse(against(&course).says("Only the old revision of q has lost."), "v");
    assert_worse(against(&course), "submissions/q/b");
}

#[test]
#[ignore = "needs git"]
fn a_new_course_below_the_project_is_compared_in_a_hook_too() {
    let course = workspace(CARGO);
    course.git(&["init"]);
    course.git(&["add", "Cargo.toml", "common", "cli"]);
    course.git(&["commit", "-m", "Save"]);
    course.write("guard/gavel.toml", course.read("gavel.toml"));
    std::fs::rename(course.path("problems"), course.path("guard/problems")).unwrap();
    course.write("common/src/lib.rs", "pub const VALUE: i32 = 200;");
    let mut gavel = course.command(&["-Cguard", "bench", "--against=HEAD", "--json=-"]);
    assert_worse(gavel.env("GIT_DIR", course.path(".git")).output().unwrap().into(), "v");
}

#[test]
#[ignore = "needs git"]
fn a_changed_file_in_the_working_folder_is_not_called_unchanged() {
    let course = course(&format!("files.'k.cfg' = '../k.cfg'\n{}", adding("v", 0)));
    course.write("k.cfg", "1").commit();
    against(course.write("k.cfg", "2")).says("only k.cfg changed").never_says("unchanged");
}
