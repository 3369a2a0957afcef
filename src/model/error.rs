//! The kinds of error, by whose fault they are. Each message is written where the error happens.

use std::fmt::{self, Display};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// The user can fix it by changing an argument or a file.
    Usage(String),
    /// Like `Usage`, but already laid out as compiler-style messages.
    Spec(String),
    /// The grader, the host or the problem is at fault. In a run this becomes JE.
    Judge(String),
    Interrupted,
}

impl Error {
    /// The judge error for a panic that was caught.
    pub fn of_panic(payload: &(dyn std::any::Any + Send)) -> Error {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Error::Judge(format!(
            "gavel itself failed; please report this, with the output under GAVEL_LOG=debug\n{text}"
        ))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Usage(text) | Error::Spec(text) | Error::Judge(text) => {
                formatter.write_str(text)
            }
            Error::Interrupted => formatter.write_str("interrupted"),
        }
    }
}

/// Converts a library's error, and puts a description of the failed action before it.
pub trait Context<T> {
    fn or_usage(self, context: impl Display) -> Result<T>;
    fn or_judge(self, context: impl Display) -> Result<T>;
}

impl<T, E: std::error::Error> Context<T> for std::result::Result<T, E> {
    fn or_usage(self, context: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Usage(format!("{context}: {cause}")))
    }

    fn or_judge(self, context: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Judge(format!("{context}: {cause}")))
    }
}
