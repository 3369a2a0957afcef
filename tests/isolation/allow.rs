//! The guards of a problem that allows processes or sockets.

use std::net::TcpListener;

use crate::setup::{PLAIN_C, Setup, User};
use crate::support::{CommandOutput, of_cases};

/// Grades `family.c.txt` on each order. It must get the verdict beside it.
#[track_caller]
fn assert_orders(setup: &Setup, top: &str, orders: &[(&str, &str)]) -> CommandOutput {
    let case = |(order, _): &(&str, &str)| {
        format!("[[case]]\nargs = {:?}\nanswer = 'ok'\n", Vec::from_iter(order.split(' ')))
    };
    let spec = format!("{top}\n{}", String::from_iter(orders.iter().map(case)));
    setup
        .course
        .write("gavel.toml", PLAIN_C)
        .write("problems/p.toml", spec)
        .write("submissions/p/family.c", include_str!("family.c.txt"));
    let graded = setup.grade(&["-j", "1"]);
    let expected = Vec::from_iter(orders.iter().map(|(_, verdict)| *verdict));
    assert_eq!(of_cases(&graded.result("family.c"), "verdict"), expected, "{}", graded.stderr);
    graded
}

fn processes_named(name: &str) -> usize {
    let names = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|it| std::fs::read_to_string(it.path().join("comm")).ok());
    names.filter(|found| found.trim() == name).count()
}

fn processes_are_capped_summed_and_ended(setup: &Setup) {
    let (id, over_cap) =
        (std::process::id(), 300 + 2 * usize::from(std::thread::available_parallelism().unwrap()));
    assert_orders(
        setup,
        "allow = ['processes']\ntime_limit = 10\nmemory_limit = 128",
        &[
            ("shell", "AC"),
            ("job", "AC"),
            ("many 100", "AC"),
            (&format!("many {over_cap}"), "WA"),
            ("launcher", "AC"),
            ("own 10", "AC"),
            ("own 60", "MLE"),
            ("share 80", "AC"),
            ("vfork 80", "AC"),
            ("mapping 32", "AC"),
            ("mapping 256", "MLE"),
            (&format!("daemon {id}"), "AC"),
            ("serve 7000", "WA"),
        ],
    );
    assert_eq!(processes_named(&format!("left{id}")), 0);
    assert_orders(
        setup,
        "allow = ['processes']\ntime_limit = 0.4",
        &[("burn 1", "AC"), ("burn 20", "TLE"), ("unwaited 12", "TLE")],
    );
}

fn the_network_is_private_and_new_for_each_case(setup: &Setup) {
    let outside = TcpListener::bind("127.0.0.1:0").unwrap();
    outside.set_nonblocking(true).unwrap();
    let port = outside.local_addr().unwrap().port();
    let (serve, reach) = (format!("serve {port}"), format!("reach {port}"));
    let orders = [
        (&*serve, "AC"),
        (&serve, "AC"),
        (&reach, "WA"),
        ("shell", "WA"),
        ("queue 1", "AC"),
        ("queue 90", "MLE"),
    ];
    assert_orders(setup, "allow = ['loopback']\nmemory_limit = 24", &orders);
    assert!(outside.accept().is_err());
    // The control: with no sandbox, the listener can be reached.
    assert_orders(&Setup::new("none", User::Current), "allow = ['loopback']", &[(&reach, "AC")]);
    assert!(outside.accept().is_ok());
}

#[test]
#[ignore = "needs user namespaces"]
fn processes_under_namespaces() {
    processes_are_capped_summed_and_ended(&Setup::new("namespaces", User::Current));
}

#[test]
#[ignore = "needs root, to become another user, and user namespaces"]
fn processes_as_an_ordinary_user() {
    processes_are_capped_summed_and_ended(&Setup::new("namespaces", User::Ordinary));
}

#[test]
#[ignore = "needs user namespaces"]
fn loopback_under_namespaces() {
    the_network_is_private_and_new_for_each_case(&Setup::new("namespaces", User::Current));
}

#[test]
#[ignore = "needs root, to become another user, and user namespaces"]
fn loopback_as_an_ordinary_user() {
    the_network_is_private_and_new_for_each_case(&Setup::new("namespaces", User::Ordinary));
}

#[test]
fn a_layer_that_cannot_allow_it_gives_a_judge_error() {
    let setup = Setup::new("landlock", User::Current);
    for right in ["processes", "loopback"] {
        assert_orders(&setup, &format!("allow = ['{right}']"), &[("shell", "JE")])
            .exits(3)
            .says("grade it under `namespaces`");
    }
}
