//! Nothing that was acknowledged is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::helpers::*;
use crate::support::{GAVEL, SUM_SPEC};

/// `.ci/run` sets `GAVEL_TEST_KILLS` to 200.
#[test]
fn no_acknowledged_submission_is_lost_or_counted_twice_when_the_server_is_killed() {
    let kills: usize = std::env::var("GAVEL_TEST_KILLS").map_or(10, |count| count.parse().unwrap());
    let course = course();
    let ids = Vec::from_iter((0..12).map(|at| format!("s{at}")));
    course.write("roster.csv", format!("id\n{}\n", ids.join("\n")));
    let (mut random, mut acknowledged) = (fastrand::Rng::with_seed(1), BTreeMap::new());
    for round in 0..kills {
        let mut server = Server::start(&course, &[]);
        let submit_until_killed = |client: Client, id: &str| {
            let mut receipts = Vec::new();
            for count in 0..1000 {
                let source = format!("{RIGHT}# {round} {id} {count}");
                let Ok(reply) = client.try_submit("sum", "a.sh", &source) else { break };
                let receipt = serde_json::from_slice::<serde_json::Value>(&reply.body).ok();
                receipts.extend(receipt.and_then(|it| it["id"].as_u64()).map(|id| (id, source)));
                assert!([202, 429].contains(&reply.status), "{reply:?}");
            }
            receipts
        };
        std::thread::scope(|scope| {
            let threads = [0, 1, 2].map(|at| {
                let id = &ids[(round * 3 + at) % ids.len()];
                let client =
                    server.nobody.with(&format!("Authorization: Bearer {}", login(&course, id)[2]));
                scope.spawn(move || submit_until_killed(client, id))
            });
            std::thread::sleep(Duration::from_millis(random.u64(0..250)));
            server.process.kill().unwrap();
            for (id, source) in threads.into_iter().flat_map(|thread| thread.join().unwrap()) {
                assert_eq!(acknowledged.insert(id, source), None, "{id} was given twice");
            }
        });
    }
    let server = Server::start(&course, &[]);
    let (staff, mut stored) = (server.signed_in("staff"), BTreeSet::new());
    // One that was stored just before a kill has no receipt, and is graded too.
    let last = staff.submit("sum", "a.sh", RIGHT);
    for id in 1..last {
        assert_eq!(staff.result(id)["verdict"], "AC");
        let source = staff.get(&format!("/submissions/{id}/files/a.sh")).is(200).text();
        assert!(acknowledged.get(&id).is_none_or(|sent| *sent == source) && stored.insert(source));
    }
    assert!(acknowledged.len() > kills && acknowledged.keys().all(|id| *id < last));
    println!("{kills} kills: {} acknowledged, {} stored", acknowledged.len(), stored.len());
}

#[test]
fn work_that_arrived_in_time_is_on_time_whenever_it_is_graded() {
    let course = course();
    let slow = format!("time_limit = 60\n{SUM_SPEC}");
    course.write("problems/sum.toml", slow);
    let server = Server::start(&course, &[]);
    let student = server.signed_in("s1");
    student.submit("sum", "a.sh", "while :; do :; done");
    let id = student.submit("sum", "a.sh", RIGHT);
    assert_eq!(student.state(id)["state"], "queued");
    drop(server);
    set_assignment(&course, &format!("due = {}Z\nlate = {{ max_days = 0 }}", in_minutes(0)));
    course.write("problems/sum.toml", format!("time_limit = 0.5\n{SUM_SPEC}"));
    let server = Server::start(&course, &[]);
    let student = server.signed_in("s1");
    student.waits_for("/", "Closed");
    assert_eq!(student.result(id)["mark"], 100.0);
    assert_eq!(totals(&course, &[]), "s1=100 s2=0 s3=0");
}

#[test]
#[ignore = "needs util-linux, to mount a small disk"]
fn a_full_disk_is_a_clear_refusal() {
    let course = course();
    let script = "mkdir dir && mount -t tmpfs -o size=2m,mode=700 disk dir && exec \"$0\" \"$@\"";
    let arguments =
        [&["--map-root-user", "--mount", "sh", "-c", script, GAVEL], &ARGUMENTS[..]].concat();
    let server = Server::of(&course, course.command_of("unshare", &arguments));
    let folder = format!("/proc/{}/cwd/dir", server.process.id());
    let sheet = std::fs::read_to_string(format!("{folder}/logins.csv")).unwrap();
    let [student, staff] = [1, 4].map(|row| {
        server.nobody.signed_in(sheet.lines().nth(row).unwrap().split(',').nth(2).unwrap())
    });
    let first = student.submit("sum", "a.sh", RIGHT);
    student.result(first);
    assert!(std::fs::write(format!("{folder}/filler"), vec![1; 2 << 20]).is_err());
    student.try_submit("sum", "a.sh", HALF).unwrap().is(507).says("disk may be full");
    assert_eq!(student.state(first)["verdict"], "AC");
    staff.get("/staff").says("disk is full");
    std::fs::remove_file(format!("{folder}/filler")).unwrap();
    assert_eq!(student.result(student.submit("sum", "a.sh", HALF))["score"], 50.0);
}
