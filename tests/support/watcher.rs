//! A gavel that keeps running, such as `grade --watch`.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use super::Course;

const IDLE: &str = "Watching for a save";

pub struct Watcher {
    pub process: Child,
    /// Of stdout and stderr together.
    pub lines: mpsc::Receiver<String>,
}

impl Watcher {
    pub fn start(course: &Course, arguments: &[&str]) -> Watcher {
        Watcher::of(course, &[&["grade", "--watch"], arguments].concat())
    }

    pub fn of(course: &Course, arguments: &[&str]) -> Watcher {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = course.command(arguments);
        let process = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Watcher { process, lines }
    }

    /// All that it prints up to a line with these words.
    #[track_caller]
    pub fn until(&self, words: &str) -> String {
        let mut text = String::new();
        while !text.contains(words) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            text += &line.unwrap_or_else(|_| panic!("no {words:?} in\n{text}"));
            text.push('\n');
        }
        text
    }

    #[track_caller]
    pub fn settles_on(&self, words: &str) -> String {
        self.until(words) + &self.until(IDLE)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
