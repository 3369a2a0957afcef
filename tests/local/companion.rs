//! Problems from Competitive Companion.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::watcher::Watcher;
use crate::{RIGHT, folder};

fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": url, "interactive": false, "memoryLimit": 64, "timeLimit": 1500,
        "tests": [{ "input": "1 2\n", "output": "3\n" }, { "input": "2 2", "output": "4" }],
        "input": { "type": "stdin" }, "output": { "type": "stdout" },
    })
}

#[test]
fn a_saved_task_becomes_a_problem_with_its_samples_and_limits() {
    let folder = folder(&[("a.sh", RIGHT)]);
    let import =
        |task: Value| folder.write("task.json", task.to_string()).gavel(&["import", "task.json"]);
    import(task("A. Two Sum", "https://example.com/1")).exits(0).says("a-two-sum: 2 samples");
    import(task("A. Two Sum", "https://example.com/1")).exits(1).says("already there");
    import(task("A. Two Sum", "https://example.com/2")).exits(0).says("a-two-sum-2");
    import(task("../../x", "\nreference = 'x'")).exits(0).says("x: 2 samples");
    let problem = folder.grade(&["a.sh"]).exits(0).json()["problems"][0].clone();
    assert_eq!(
        [&problem["id"], &problem["time_limit_ms"], &problem["memory_limit_kib"]],
        [&json!("a-two-sum"), &json!(1500.0), &json!(65536)]
    );

    folder.write("round-2/task.json", task("A. Other", "https://example.com/4").to_string());
    folder.gavel(&["-Cround-2", "import", "task.json"]).exits(0).says("gavel grade a.rs");
    assert!(folder.path("round-2/problems/a-other.toml").exists());

    let with = |key: &str, value: Value| {
        let mut task = task("B", "https://example.com/3");
        task[key] = value;
        import(task)
    };
    with("interactive", true.into()).exits(1).says("interactive");
    with("tests", json!(7)).exits(2).says("task.json is not a problem from");
    with("input", json!({ "type": "file", "fileName": "../b.in" })).exits(2);
    with("input", json!({ "type": "file", "fileName": "b.in" })).exits(0).says("reads b.in");
}

#[test]
fn the_extension_is_heard_and_a_web_page_is_not() {
    let folder = folder(&[]);
    let gavel = Watcher::of(&folder, &["import", "--companion", "--port=0"]);
    let address = gavel.until("Listening").trim().rsplit('/').next().unwrap().to_owned();
    assert!(address.starts_with("127.0.0.1:"));
    let _silent = TcpStream::connect(&address).unwrap();
    let post = |headers: &str, body: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(&address).unwrap(), String::new());
        write!(
            stream,
            "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply[9..12].to_owned()
    };
    let body = task("Sum", "https://example.com/1").to_string();
    for headers in ["Origin: https://example.com", "Origin: null", "Host: example.com"] {
        assert_eq!(post(headers, &body), "403");
    }
    assert_eq!(post("Host: localhost:1", "{"), "400");
    assert!(!folder.path("problems").exists());
    assert_eq!(post("Host: localhost:1\r\nOrigin: moz-extension://1", &body), "200");
    gavel.until("sum: 2 samples");
    folder.write("sum.sh", RIGHT).grade(&["sum.sh"]).exits(0);
}
