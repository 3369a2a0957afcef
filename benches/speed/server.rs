//! A lab exam on loopback: 500 students poll, and 200 of them submit within a minute.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::Row;
use crate::builds::typical_solution;
use crate::client::{Client, Reply};
use crate::course::{BenchCourse, peak_mib, seconds};

const STUDENTS: usize = 500;
const SUBMITTERS: usize = 200;
/// Shorter than a minute, so that the queue is never empty and its time can be compared.
const SUBMITTING: Duration = Duration::from_secs(30);
const MAX_TIME: Duration = Duration::from_secs(900);
const GAVEL: &str = env!("CARGO_BIN_EXE_gavel");

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// What one student met.
#[derive(Default)]
struct Visit {
    milliseconds: Vec<f64>,
    failures: usize,
    accepted_after: Option<Duration>,
}

/// Asks as often as the pages' script does, and also loads a whole page every ten seconds.
fn visit(client: &Client, number: usize, started: Instant, unfinished: &AtomicUsize) -> Visit {
    let (mut visit, mut waiting_at) = (Visit::default(), None::<String>);
    let mut submits_at =
        (number < SUBMITTERS).then(|| SUBMITTING.mul_f64(number as f64 / SUBMITTERS as f64));
    let mut timed = |request: &dyn Fn() -> std::io::Result<Reply>| {
        let before = Instant::now();
        let reply = request().ok().filter(|reply| reply.status < 400);
        visit.milliseconds.push(before.elapsed().as_secs_f64() * 1000.0);
        visit.failures += usize::from(reply.is_none());
        reply
    };
    let mut accepted_after = None;
    std::thread::sleep(Duration::from_millis(number as u64 * 397 % 1000));
    for tick in number.. {
        if unfinished.load(Ordering::Relaxed) == 0 || started.elapsed() > MAX_TIME {
            break;
        }
        let get = |path: &str| client.send("GET", path, "text/plain", &[]);
        if submits_at.take_if(|time| *time <= started.elapsed()).is_some() {
            let source = typical_solution(number);
            let reply =
                timed(&|| client.upload("/problems/sum/", &[], &[("sum.rs", source.as_bytes())]));
            waiting_at = reply.map(|reply| format!("{}/result", reply.header("location")));
        } else if let Some(path) = &waiting_at
            && let Some(reply) = timed(&|| get(path)).filter(|it| it.text().contains("data-final"))
        {
            accepted_after = reply.text().contains("100 <small>of 100").then(|| started.elapsed());
            unfinished.fetch_sub(1, Ordering::Relaxed);
            waiting_at = None;
        }
        match tick % 20 {
            0 | 10 => timed(&|| get("/announcements")),
            5 => timed(&|| get("/")),
            15 => timed(&|| get("/problems/sum/")),
            _ => None,
        };
        std::thread::sleep(Duration::from_secs(1));
    }
    Visit { accepted_after, ..visit }
}

pub fn lab_exam() -> Vec<Row> {
    let course = BenchCourse::new();
    course.write_sum_problem(20);
    course.write(
        "roster.csv",
        String::from_iter(
            ["id\n".to_owned()].into_iter().chain((0..STUDENTS).map(|at| format!("s{at}\n"))),
        ),
    );
    let flags = ["-j", "2", "--isolation", "namespaces"];
    let arguments = ["serve", "dir", "--roster", "roster.csv", "--listen", "127.0.0.1:0"];
    let mut command = course.command(GAVEL, &[&arguments[..], &flags].concat());
    let mut server =
        Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("a server"));
    let mut url = String::new();
    BufReader::new(server.0.stdout.take().expect("a pipe")).read_line(&mut url).expect("a URL");
    let logins = std::fs::read_to_string(course.path("dir/logins.csv")).expect("the codes");
    let codes = logins.lines().skip(1).take(STUDENTS).filter_map(|row| row.split(',').nth(2));
    let clients = Vec::from_iter(codes.map(|code| Client::new(&url).signed_in(code)));

    let (started, unfinished) = (Instant::now(), &AtomicUsize::new(SUBMITTERS));
    let visits: Vec<Visit> = std::thread::scope(|scope| {
        let all = clients.iter().enumerate();
        let threads = Vec::from_iter(
            all.map(|(at, it)| scope.spawn(move || visit(it, at, started, unfinished))),
        );
        threads.into_iter().map(|thread| thread.join().expect("a visit")).collect()
    });
    let mib = peak_mib(server.0.id());
    drop(server);
    course.clear_cache("");
    let class = seconds(
        &mut course.command(GAVEL, &[&["class", "dir", "--out", "out"][..], &flags].concat()),
    );

    let mut times = Vec::from_iter(visits.iter().flat_map(|visit| &visit.milliseconds).copied());
    times.sort_by(f64::total_cmp);
    let (slow, failures) =
        (times[times.len() * 99 / 100], visits.iter().map(|it| it.failures).sum::<usize>());
    let accepted = Vec::from_iter(visits.iter().filter_map(|visit| visit.accepted_after));
    let drained = accepted.iter().max().map_or(f64::INFINITY, Duration::as_secs_f64);
    vec![
        Row {
            work: "500 students poll a server, and 200 submit",
            measured: format!(
                "{failures} of {} requests fail, and 99% take at most {slow:.0} ms, in {mib:.0} MiB",
                times.len()
            ),
            target: "none, under 200 ms, under 256 MiB",
            holds: failures == 0 && slow < 200.0 && mib < 256.0,
        },
        Row {
            work: "Its queue, against `class` on the same files",
            measured: format!(
                "{:.2}× the time ({drained:.1} s against {class:.1} s)",
                drained / class
            ),
            target: "≤ 1.2×",
            holds: accepted.len() == SUBMITTERS && drained / class <= 1.2,
        },
    ]
}
