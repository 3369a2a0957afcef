//! What a running solution cannot do.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::setup::Setup;
use crate::support::{CommandOutput, of_cases};

const INTRUDER: &str = "submissions/p/intruder.rs";

pub fn write_orders(setup: &Setup, orders: &[String], answer: &str) {
    let cases: String = orders
        .iter()
        .map(|order| {
            format!("[[case]]\nname = {order:?}\ninput = {order:?}\nanswer = {answer:?}\n")
        })
        .collect();
    setup.course.write("problems/p.toml", format!("time_limit = 10\n{cases}"));
    setup.course.write(INTRUDER, include_str!("intruder.rs.txt"));
}

/// The control: with no sandbox, each order is carried out.
fn assert_done_unguarded(setup: &Setup, orders: &[String], prepare: impl Fn(&mut Command)) {
    let (built, binary) = setup.build_unguarded(INTRUDER);
    built.exits(0);
    for order in orders {
        setup.course.write("../control/order", order);
        let mut command = setup.command_of(binary.to_str().unwrap(), &[]);
        command.stdin(
            File::options().read(true).write(true).open(setup.path("../control/order")).unwrap(),
        );
        prepare(command.current_dir(setup.path("../control")));
        assert_eq!(
            CommandOutput::from(command.output().unwrap()).stdout,
            "done\n",
            "control: {order}"
        );
    }
}

/// Gives a command a descriptor above 2, as a careless shell might.
fn leak_descriptor(command: &mut Command) {
    let file = File::open("/dev/null").unwrap();
    // SAFETY: the closure makes one system call, on a descriptor that it owns.
    unsafe {
        command.pre_exec(move || match libc::dup2(file.as_raw_fd(), 150) {
            -1 => Err(std::io::Error::last_os_error()),
            _ => Ok(()),
        })
    };
}

pub fn reading_orders(setup: &Setup) -> Vec<String> {
    let secrets =
        ["problems/answer.txt", "submissions/p/.other.rs", "../cache/entry", "../home/notes"];
    for secret in secrets {
        setup.course.write(secret, "SECRET-CONTENT");
    }
    let reads = secrets.map(|secret| format!("read {}", setup.path(secret)));
    let lists =
        ["problems", "../tmp", "../home"].map(|folder| format!("list {}", setup.path(folder)));
    [&reads[..], &lists, &["variable".to_owned(), "descriptor".to_owned()]].concat()
}

fn reads_nothing_of_the_graders(setup: &Setup) {
    let orders = reading_orders(setup);
    write_orders(setup, &orders, "refused");
    let mut grade = setup.grade_command(&[]);
    leak_descriptor(&mut grade);
    CommandOutput::from(grade.output().unwrap()).exits(0);
    // Wrong answers this time, so that all that the program printed is reported.
    write_orders(setup, &orders, "done");
    setup.grade(&[]).exits(1).never_says("SECRET-CONTENT");
    assert_done_unguarded(setup, &orders, leak_descriptor);
}

fn changes_nothing_outside_its_scratch_folder(setup: &Setup) {
    let victim = setup.path("problems/victim");
    let on_victim = ["append", "chmod", "chmod-by-link", "touch", "link", "truncate", "rename"]
        .map(|verb| format!("{verb} {victim}"));
    let others = [
        "write-stdin",
        "append /proc/self/fd/0",
        "truncate /proc/self/fd/0",
        "chmod own-binary",
        "fchmod own-binary",
        "touch own-binary",
        "remove own-binary",
    ];
    let orders = [
        &on_victim[..],
        &[format!("create {}", setup.path("problems/new"))],
        &others.map(str::to_owned),
    ]
    .concat();
    setup.course.write("problems/victim", "intact");
    write_orders(setup, &orders, "refused");
    let mut grade = setup.grade_command(&[]);
    let stamp = || {
        fs::metadata(&victim)
            .map(|file| (file.ctime(), file.ctime_nsec(), file.mode(), file.len()))
            .unwrap()
    };
    let before = stamp();
    CommandOutput::from(grade.output().unwrap()).exits(0);
    assert!(stamp() == before && !setup.course.path("problems/new").exists());
    assert_done_unguarded(setup, &orders, |_| {});
}

fn reaches_no_listener(setup: &Setup) {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(setup.path("../socket")).unwrap();
    tcp.set_nonblocking(true).and_then(|()| unix.set_nonblocking(true)).unwrap();
    let datagrams = UnixDatagram::bind(setup.path("../datagrams")).unwrap();
    datagrams.set_nonblocking(true).unwrap();
    let orders = [
        format!("tcp {}", tcp.local_addr().unwrap()),
        format!("unix {}", setup.path("../socket")),
        format!("datagram {}", setup.path("../datagrams")),
    ];
    write_orders(setup, &orders, "refused");
    setup.grade(&[]).exits(0);
    assert!(tcp.accept().is_err() && unix.accept().is_err() && datagrams.recv(&mut [0]).is_err());
    assert_done_unguarded(setup, &orders, |_| {});
}

fn leaves_nothing_for_the_next_run(setup: &Setup) {
    let orders = ["leave 1", "leave 2", "leave 3"].map(str::to_owned);
    write_orders(setup, &orders, "refused");
    setup.course.write(
        "submissions/p/next.rs",
        format!("// The next student.\n{}", setup.course.read(INTRUDER)),
    );
    setup.grade(&["-j", "1"]).exits(0);
    // A file can be made there, or the test would pass for the wrong reason.
    write_orders(setup, &["create note".to_owned()], "done");
    setup.grade(&[]).exits(0);
    setup.course.write("../control/left/behind", "from the run before");
    assert_done_unguarded(setup, &orders[..1], |_| {});
}

fn starts_nothing_and_signals_no_one(setup: &Setup) {
    let orders = ["spawn", "fork", "signal-parent", "own-by-parent", "memfd x"].map(str::to_owned);
    // Whether these two succeed unguarded is up to the host and the user.
    write_orders(
        setup,
        &[&orders[..], &["namespace".to_owned(), "parent-limits".to_owned()]].concat(),
        "refused",
    );
    setup.grade(&[]).exits(0);
    // Through a shell of the same user, which is then the parent that gets the signal.
    let (_, binary) = setup.build_unguarded(INTRUDER);
    for order in orders {
        let mut shell = setup
            .command_of("sh", &["-c", "echo \"$1\" | \"$0\"", binary.to_str().unwrap(), &order]);
        assert_eq!(
            CommandOutput::from(shell.output().unwrap()).stdout,
            "done\n",
            "control: {order}"
        );
    }
}

fn cannot_hoard_threads_or_disk(setup: &Setup) {
    let orders = ["threads", "hoard named", "hoard unlinked"].map(str::to_owned);
    write_orders(setup, &[&orders[..], &["create note".to_owned()]].concat(), "done");
    let result = setup.grade(&["-j", "1"]).exits(1).result("intruder.rs");
    // WA where the call is refused, and RE where the poll stops the program.
    let threads = if result["isolation"] == "landlock" { "RE" } else { "WA" };
    let files = if result["isolation"] == "namespaces" { "WA" } else { "RE" };
    assert_eq!(of_cases(&result, "verdict"), [threads, files, files, "AC"]);
    assert_done_unguarded(setup, &orders, |_| {});
}

fn survives_a_call_that_the_filter_does_not_know(setup: &Setup) {
    write_orders(setup, &["new-call".to_owned()], "done");
    setup.grade(&[]).exits(0);
}

in_every_setup!(
    reads_nothing_of_the_graders,
    changes_nothing_outside_its_scratch_folder,
    reaches_no_listener,
    leaves_nothing_for_the_next_run,
    starts_nothing_and_signals_no_one,
    cannot_hoard_threads_or_disk,
    survives_a_call_that_the_filter_does_not_know,
);
