//! Errors that name the step of the set-up that failed.

use std::io;

use rustix::io::Errno;

/// A step that failed in the child.
pub type SpawnError = (&'static str, Errno);

pub fn last_errno() -> Errno {
    Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::INVAL)
}

/// Puts the name of a step before its error.
pub fn step<T>(
    name: impl std::fmt::Display,
    result: Result<T, impl Into<io::Error>>,
) -> io::Result<T> {
    result.map_err(|cause| io::Error::other(format!("{name}: {}", cause.into())))
}
