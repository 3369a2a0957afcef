//! Hosts that lack something. The lack is real, and is made for the grader's process alone.

use std::os::unix::process::CommandExt;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::runs::{reading_orders, write_orders};
use crate::setup::{Setup, User};
use crate::support::{CommandOutput, GAVEL, SUM, SUM_SPEC};

const NAMESPACES: (i64, i32) = (libc::SYS_unshare, libc::EPERM);
const LANDLOCK: (i64, i32) = (libc::SYS_landlock_create_ruleset, libc::ENOSYS);

fn run_without(calls: &[(i64, i32)], mut command: Command) -> CommandOutput {
    for (call, errno) in calls {
        let arch = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new(
            [(*call, Vec::new())].into(),
            SeccompAction::Allow,
            SeccompAction::Errno(*errno as u32),
            arch,
        );
        let program: BpfProgram = filter.unwrap().try_into().unwrap();
        // SAFETY: the closure only makes system calls, with a program that was built before the fork.
        unsafe {
            command.pre_exec(move || {
                seccompiler::apply_filter(&program).map_err(|_| std::io::Error::last_os_error())
            })
        };
    }
    command.output().unwrap().into()
}

fn spying(layer: &'static str, user: User) -> Setup {
    let setup = Setup::new(layer, user);
    write_orders(
        &setup,
        &reading_orders(&setup)
            .into_iter()
            .filter(|order| !order.ends_with("tmp") && !order.ends_with("home"))
            .collect::<Vec<_>>(),
        "refused",
    );
    setup
}

fn falls_back_to_landlock(user: User) {
    let ran = run_without(&[NAMESPACES], spying("auto", user).grade_command(&["--json", "-"]));
    assert_eq!(
        ran.exits(0).says("programs run under `landlock`").result("intruder.rs")["isolation"],
        "landlock"
    );
    run_without(&[NAMESPACES], spying("namespaces", user).grade_command(&[]))
        .exits(3)
        .says("--isolation landlock");
}

#[test]
fn without_user_namespaces_it_grades_under_landlock_and_says_so() {
    falls_back_to_landlock(User::Current);
}

#[test]
#[ignore = "needs root, to become another user"]
fn so_it_does_for_an_ordinary_user() {
    falls_back_to_landlock(User::Ordinary);
}

#[test]
#[ignore = "needs root and user namespaces"]
fn for_root_the_strongest_layer_is_namespaces() {
    assert!(rustix::process::geteuid().is_root());
    assert_eq!(
        spying("auto", User::Current).grade(&[]).exits(0).result("intruder.rs")["isolation"],
        "namespaces"
    );
}

#[test]
#[ignore = "needs root, to become another user, and user namespaces"]
fn without_landlock_the_namespaces_still_hide_everything() {
    for user in [User::Current, User::Ordinary] {
        run_without(&[LANDLOCK], spying("auto", user).grade_command(&[]))
            .exits(0)
            .says("isolation: namespaces");
        run_without(&[LANDLOCK], spying("landlock", user).grade_command(&[])).exits(3).says("lsm=");
    }
}

#[test]
fn with_neither_it_never_falls_to_none_by_itself() {
    let setup = spying("auto", User::Current);
    let ran = run_without(&[NAMESPACES, LANDLOCK], setup.grade_command(&[]))
        .exits(3)
        .says("--isolation none");
    assert_eq!(ran.stdout, "");
    run_without(&[NAMESPACES, LANDLOCK], setup.course.command(&["doctor"]))
        .exits(3)
        .says("✗ namespaces")
        .says("✓ rust");
}

/// Grades with a file system of this size as the work folder or the cache, in a mount namespace of its own.
fn grade_on_small_disk(setup: &Setup, folder: &str, options: &str) -> CommandOutput {
    let script = format!(
        "mount -t tmpfs -o {options} disk \"$1\" && exec \"$0\" grade --json - --isolation {}",
        setup.layer
    );
    setup
        .command_of("unshare", &["--mount", "sh", "-c", &script, GAVEL, &setup.path(folder)])
        .output()
        .unwrap()
        .into()
}

#[test]
#[ignore = "needs root, to mount a small disk, and user namespaces"]
fn a_full_disk_is_never_the_students_fault() {
    for layer in ["namespaces", "landlock"] {
        let setup = Setup::new(layer, User::Current);
        setup.course.write("problems/p.toml", SUM_SPEC).write("submissions/p/early.rs", SUM);
        grade_on_small_disk(&setup, "../cache", "size=64k")
            .exits(0)
            .says("warning: cannot write to the cache");
        grade_on_small_disk(&setup, "../cache", "ro")
            .exits(0)
            .says("warning: cannot write to the cache");

        setup.grade(&[]).exits(0);
        let bulky = format!(
            "static BULK: [u8; 8 << 20] = [1; 8 << 20];\n{}",
            SUM.replace("let text", "std::hint::black_box(&BULK); let text")
        );
        setup.course.write("submissions/p/late.rs", bulky);
        let ran = grade_on_small_disk(&setup, "../tmp", "size=6m").exits(3);
        ran.verdict("early.rs", "AC");
        ran.verdict("late.rs", "JE");
        setup.grade(&[]).exits(0);
    }
}
