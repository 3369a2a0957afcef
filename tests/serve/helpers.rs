//! A server on loopback for a course of shell scripts, which need no build.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use chrono::{DateTime, TimeDelta, Utc};

use crate::support::Course;
pub use crate::support::client::{Client, eventually};

pub const RIGHT: &str = "read a b; echo $((a + b))\n";
/// Passes only the sample.
pub const HALF: &str = "echo 3\n";
pub const ARGUMENTS: [&str; 6] =
    ["serve", "dir", "--roster", "roster.csv", "--listen", "127.0.0.1:0"];
const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\n";

/// The problem `sum`, and the students `s1` to `s3`.
pub fn course() -> Course {
    let course = Course::with_sum();
    course
        .write("gavel.toml", SHELL)
        .write("roster.csv", "id,name\ns1,Student 01\ns2,Student 02\ns3,Student 03\n");
    course
}

/// Gives the course the assignment `week`, with `sum` and these keys.
pub fn set_assignment(course: &Course, keys: &str) {
    course.write("gavel.toml", format!("{SHELL}[assignment.week]\nproblems = 'sum'\n{keys}\n"));
}

/// The time this many minutes from now, in UTC and without its offset.
pub fn in_minutes(minutes: i64) -> String {
    let time = DateTime::<Utc>::from(std::time::SystemTime::now()) + TimeDelta::minutes(minutes);
    time.format("%Y-%m-%dT%H:%M:%S").to_string()
}

pub struct Server<'a> {
    course: &'a Course,
    pub process: Child,
    /// Has not signed in.
    pub nobody: Client,
}

impl<'a> Server<'a> {
    pub fn start(course: &'a Course, flags: &[&str]) -> Server<'a> {
        Server::of(course, course.command(&[&ARGUMENTS[..], flags].concat()))
    }

    /// Its stderr goes to `../log`.
    pub fn of(course: &'a Course, mut command: Command) -> Server<'a> {
        let log = std::fs::File::create(course.outside.join("log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let server = Server { course, process, nobody: Client::new(&url) };
        assert!(url.starts_with("http://127.0.0.1:"), "{}", course.read("../log"));
        server
    }

    pub fn signed_in(&self, id: &str) -> Client {
        self.nobody.signed_in(&login(self.course, id)[2])
    }
}

/// A row of `dir/logins.csv`.
pub fn login(course: &Course, id: &str) -> Vec<String> {
    let mut sheet = csv::Reader::from_path(course.path("dir/logins.csv")).unwrap();
    assert_eq!(sheet.headers().unwrap(), vec!["student", "name", "code", "link"]);
    sheet.deserialize::<Vec<String>>().map(Result::unwrap).find(|row| row[0] == id).unwrap()
}

/// Grades `dir`, and gives `student=total` for each row.
#[track_caller]
pub fn totals(course: &Course, flags: &[&str]) -> String {
    course.gavel(&[&["class", "dir", "--out", "out"], flags].concat()).exits(0);
    let mut sheet = csv::Reader::from_path(course.path("out/grades.csv")).unwrap();
    let total = sheet.headers().unwrap().iter().position(|it| it == "total").unwrap();
    let rows =
        sheet.records().map(Result::unwrap).map(|row| format!("{}={}", &row[0], &row[total]));
    Vec::from_iter(rows).join(" ")
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
