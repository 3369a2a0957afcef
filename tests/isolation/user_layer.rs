//! The layer `user`, which depends on the permissions of the teacher's files.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::hosts::{LANDLOCK, NAMESPACES, run_without};
use crate::setup::{Setup, User};
use crate::support::CommandOutput;

fn set_mode(setup: &Setup, name: &str, mode: u32) {
    fs::set_permissions(setup.path(name), PermissionsExt::from_mode(mode)).unwrap();
}

#[test]
#[ignore = "needs root, to become another user"]
fn root_gets_it_where_neither_other_layer_works() {
    let setup = Setup::new("user", User::Current);
    setup.write_probe("", &["sleep 0"]);
    let command = setup.command_of(&setup.gavel_path(), &["grade", "--json", "-"]);
    let ran = run_without(&[NAMESPACES, LANDLOCK], command).exits(0).says("run under `user`");
    assert_eq!(ran.result("probe.c")["isolation"], "user");
    let ordinary = Setup::new("user", User::Ordinary);
    ordinary.write_probe("", &["sleep 0"]);
    ordinary.grade(&[]).exits(3).says("only for root");
}

#[test]
#[ignore = "needs root, to become another user"]
fn it_refuses_whatever_permissions_leave_open() {
    let setup = Setup::new("user", User::Current);
    setup.write_probe("", &["sleep 0"]);
    setup
        .course
        .write("../upload/student-01/p.c", include_str!("probe.c.txt"))
        .write("../open/note", "")
        .write("../cache/note", "");
    let refusal = |arguments: &[&str], (name, mode): (&str, u32), remedy: &str| {
        let mut command =
            setup.command_of(&setup.gavel_path(), &[arguments, &["--isolation=user"]].concat());
        set_mode(&setup, "../upload", 0o700);
        set_mode(&setup, name, mode);
        CommandOutput::from(command.output().unwrap())
            .exits(3)
            .says(&format!("chmod {remedy} {}", setup.path(name).trim_end_matches('/')));
    };
    refusal(&["grade"], ("", 0o711), "o-rwx");
    refusal(&["grade"], ("../cache", 0o777), "o-rwx");
    refusal(&["grade", "--json=../open/report.json"], ("../open", 0o777), "o-w");
    refusal(&["class", "../upload", "--out=out"], ("../upload", 0o755), "o-rwx");
    refusal(&["class", "../upload", "--out=../open"], ("../open", 0o755), "o-rwx");
    refusal(&["grade"], ("../tmp", 0o700), "o+x");
}
