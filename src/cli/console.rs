//! Prints for the user. Colour is used only on a terminal, and a closed pipe is ignored.

use std::io::Write;

use crate::model::{Error, text};
use crate::report::{BAD, WARN};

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
