//! Hosts that lack something. The lack is real, and is made for the grader's process alone.

use std::os::unix::process::CommandExt;
use std::process::Command;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::runs::{reading_orders, write_orders};
use crate::setup::{Setup, User};
use crate::support::{CommandOutput, GAVEL, SUM, SUM_SPEC};

pub const NAMESPACES: (i64, i32) = (libc::SYS_unshare, libc::EPERM);
pub const LANDLOCK: (i64, i32) = (libc::SYS_landlock_create_ruleset, libc::ENOSYS);
const LISTENER: (i64, i32) = (libc::SYS_seccomp, libc::EBUSY);
const MOUNT_SETATTR: (i64, i32) = (libc::SYS_mount_setattr, libc::ENOSYS);

pub fn run_without(calls: &[(i64, i32)], mut command: Command) -> CommandOutput {
    for (call, errno) in calls {
        let arch = std::env::consts::ARCH.try_into().unwrap();
        // Of `seccomp`, only the request for a listener fails.
        let flag = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        let wants_listener =
            SeccompCondition::new(1, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(flag), flag);
        let rule = SeccompRule::new(vec![wants_listener.unwrap()]).unwrap();
        let filter = SeccompFilter::new(
            [(*call, Vec::from_iter((*call == LISTENER.0).then_some(rule)))].into(),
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
    run_without(&[NAMESPACES, LANDLOCK], setup.course.doctor())
        .exits(3)
        .says("✗ namespaces")
        .says("✓ rust");
}

/// One order for each guard that depends on the mounts or on the listener.
fn attacking(layer: &'static str, user: User) -> Setup {
    let setup = Setup::new(layer, user);
    let orders = [
        "chmod own-binary",
        "touch own-binary",
        "remove own-binary",
        "fork",
        "signal-parent",
        "memfd x",
    ];
    write_orders(&setup, &orders.map(str::to_owned), "refused");
    setup
}

#[test]
#[ignore = "needs root, to become another user, and user namespaces"]
fn the_guards_hold_on_a_kernel_as_old_as_that_of_rhel_8() {
    for user in [User::Current, User::Ordinary] {
        let setup = attacking("namespaces", user);
        run_without(&[LANDLOCK, MOUNT_SETATTR, LISTENER], setup.grade_command(&[])).exits(0);
    }
}

#[test]
fn the_guards_hold_where_a_container_has_taken_the_listener() {
    let setup = attacking("landlock", User::Current);
    run_without(&[LISTENER], setup.grade_command(&[])).exits(0);
}

#[test]
#[ignore = "needs strace and user namespaces"]
fn a_library_builds_with_the_first_abi_of_landlock() {
    for layer in ["namespaces", "landlock"] {
        let mut setup = Setup::new(layer, User::Current);
        setup.course = setup.course.unshared();
        setup.course.write("problems/p.toml", SUM_SPEC);
        let main = SUM.replace("let text", "p::start(); let text");
        for (name, text) in [
            ("Cargo.toml", "[package]\nname = 'p'\nedition = '2021'"),
            ("src/lib.rs", "pub fn start() {}"),
            ("src/main.rs", &main),
        ] {
            setup.course.write(format!("submissions/p/project/{name}"), text);
        }
        // Each ruleset takes two calls, and the first asks for the ABI.
        let strace = "-f -o /dev/null --seccomp-bpf -e trace=landlock_create_ruleset \
                      -e inject=landlock_create_ruleset:retval=1:when=1+2";
        let arguments =
            Vec::from_iter(strace.split_whitespace().chain([GAVEL, "grade", "--isolation", layer]));
        CommandOutput::from(setup.command_of("strace", &arguments).output().unwrap()).exits(0);
    }
}

#[test]
#[ignore = "needs root and user namespaces, to lay folders over the system's"]
fn compilers_find_their_parts_where_alpine_nixos_and_fedora_keep_them() {
    let parts = [
        "/usr/x86_64-alpine-linux-musl/bin",
        "/nix/store/abc-gcc/lib",
        "/usr/share/java",
        "/etc/crypto-policies",
    ];
    for layer in ["namespaces", "landlock"] {
        let setup = Setup::new(layer, User::Current);
        let includes = parts.map(|folder| format!("#include \"{folder}/part.h\"\n")).concat();
        setup.write_probe("", &["sleep 0"]);
        setup.course.write("submissions/p/probe.c", includes + include_str!("probe.c.txt"));
        // The new root is in a mount namespace of its own, so the machine's folders do not change.
        let script = format!(
            r#"set -e; new=$(mktemp -d); mount -t tmpfs new "$new"; cd "$new"; mkdir -p old nix
            for top in usr etc; do mkdir $top $top.up $top.work
                mount -t overlay -o lowerdir=/$top,upperdir=$top.up,workdir=$top.work overlay $top; done
            for path in /*; do name=${{path#/}}
                if [ -L "$path" ]; then cp -P "$path" .
                elif [ -d "$path" ] && [ ! -e "$name" ]; then mkdir "$name"; mount --rbind "$path" "$name"; fi; done
            pivot_root . old; cd "$OLDPWD"
            for folder in {}; do mkdir -p $folder; : > $folder/part.h; done
            exec "$0" grade --isolation {layer}"#,
            parts.join(" ")
        );
        let mut command = setup.command_of("unshare", &["--mount", "sh", "-c", &script, GAVEL]);
        CommandOutput::from(command.output().unwrap()).exits(0);
    }
}

#[test]
#[ignore = "needs root, to lay a folder over /proc"]
fn a_missing_proc_is_named_as_the_cause() {
    let setup = Setup::new("auto", User::Current);
    setup.write_probe("", &["sleep 0"]);
    let script = "mount -t tmpfs empty /proc && exec \"$0\" grade";
    let mut command = setup.command_of("unshare", &["--mount", "sh", "-c", script, GAVEL]);
    CommandOutput::from(command.output().unwrap()).exits(3).says("/proc is not mounted");
}

/// Grades with a file system of this size as the work folder or the cache, in a mount namespace of its own.
pub fn grade_on_small_disk(setup: &Setup, folder: &str, options: &str) -> CommandOutput {
    // With a second worker, a case that runs while another has filled the disk would be JE too.
    let script = format!(
        "mount -t tmpfs -o {options} disk \"$1\" && exec \"$0\" grade -j 1 --json - --isolation {}",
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
