//! Prints for the user. Colour is used only on a terminal, and a closed pipe is ignored.

use std::io::Write;
use std::time::Instant;

use crate::model::{Error, text};
use crate::report::{BAD, WARN, safe_line};

#[derive(Clone, Copy)]
pub enum Console {
    Stdout,
    /// For when a report takes stdout.
    Stderr,
}

impl Console {
    pub fn print(self, text: &str) {
        let _ = match self {
            Console::Stdout => anstream::stdout().write_all(text.as_bytes()),
            Console::Stderr => anstream::stderr().write_all(text.as_bytes()),
        };
    }
}

/// Sends the log to stderr, at the level that `GAVEL_LOG` names.
pub fn start_log() {
    let started = Instant::now();
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("GAVEL_LOG", "off"))
        .format(move |out, record| {
            let (seconds, thread) = (started.elapsed().as_secs_f64(), std::thread::current());
            // A message may hold a student's file names.
            let message = safe_line(&record.args().to_string());
            let thread = thread.name().unwrap_or_default();
            writeln!(out, "[{seconds:8.3} {thread} {}] {message}", record.target())
        })
        .init();
}

pub fn print(text: &str) {
    Console::Stdout.print(text);
}

pub fn warn(warning: &str) {
    Console::Stderr.print(&format!(
        "{style}warning{style:#}: {}\n",
        text::escape(warning.as_bytes()),
        style = WARN.bold()
    ));
}

pub fn error(error: &Error) {
    Console::Stderr.print(&match error {
        Error::Spec(messages) => format!("{messages}\n"),
        other => format!(
            "{style}error{style:#}: {}\n",
            text::escape(other.to_string().as_bytes()),
            style = BAD.bold()
        ),
    });
}
