//! One client cannot take the server from the others.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::helpers::*;

#[test]
fn endless_loops_delay_only_their_own_student() {
    let course = course();
    let case = |at: u32| format!("[[case]]\ninput = '{at} 0'\nanswer = '{at}'\n");
    course.write(
        "problems/sum.toml",
        "time_limit = 1\n".to_owned() + &String::from_iter((0..300).map(case)),
    );
    let server = Server::start(&course, &["-j", "1"]);
    let (looper, other) = (server.signed_in("s1"), server.signed_in("s2"));
    let loops =
        Vec::from_iter((0..10).map(|_| looper.submit("sum", "a.sh", "while :; do :; done")));
    looper.try_submit("sum", "a.sh", RIGHT).unwrap().is(429);
    let id = other.submit("sum", "a.sh", RIGHT);
    assert_eq!(other.result(id)["verdict"], "AC");
    assert_eq!(looper.state(loops[0])["state"], "running");
    assert_eq!(looper.state(loops[3])["ahead"], 3);
    looper.get(&format!("/submissions/{}", loops[3])).says("after 3 others");
}

#[test]
fn large_bodies_are_refused_with_a_reason() {
    let course = course();
    let server = Server::start(&course, &[]);
    let student = server.signed_in("s1");
    student.try_submit("sum", "a.sh", vec![b'#'; 20 << 20]).unwrap().is(413).says("4 MiB");
    student.submit("sum", "a.sh", vec![b'#'; 4 << 20]);
    server.nobody.post("/login", &"x".repeat(1 << 20)).is(413);
    student
        .upload("/api/submissions", &[("problem", "sum")], &[("a.sh", &b"x"[..]); 200])
        .unwrap()
        .is(413);
    student
        .send("POST", "/api/submissions", "application/json", b"{}")
        .unwrap()
        .is(400)
        .says("multipart");
}

#[test]
fn slow_clients_are_cut_off_and_keep_no_one_waiting() {
    let course = course();
    let server = Server::start(&course, &[]);
    let (slow, other) = (server.signed_in("s1"), server.signed_in("s2"));
    let upload = format!(
        "POST /api/submissions HTTP/1.1\r\n{}Content-Length: 4000000\r\n\r\nx",
        slow.headers
    );
    let starts = ["GET / HTTP/1.1\r\nHost:", "", &upload].repeat(40);
    let streams = Vec::from_iter(starts.iter().map(|start| {
        let mut stream = TcpStream::connect(&slow.address).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    }));
    assert_eq!(
        other.result(other.submit("sum", "a.sh", RIGHT.to_owned() + &"#".repeat(1 << 20)))["verdict"],
        "AC"
    );
    for mut stream in streams {
        stream.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
}
