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
    course.write("shared/src/lib.rs", "pub const VALUE: i32 = 110;");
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
    course.git(&["add", "Cargo.toml", "shared", "cli"]);
    course.git(&["commit", "-m", "Save"]);
    course.write("shared/src/lib.rs", "pub const VALUE: i32 = 90;");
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
    course.write(".gitignore", "v").write("make.sh", "exit 1").commit();
    let ran = against(course.write("make.sh", "")).exits(0).says("3 had nothing to be compared");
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
