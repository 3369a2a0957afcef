//! Runs one command under limits and returns measurements. All `unsafe` code is here.
//!
//! The grader never starts a program itself. Each `Sandbox` talks to a launcher: this binary,
//! executed again, small and single-threaded, which keeps the costly namespaces between runs.

mod client;
mod command;
mod host;
mod interactive;
mod launcher;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod os;
mod spawn;
mod streams;
mod supervise;
mod wire;
mod workspace;

pub use client::{RunInput, Sandbox};
pub use command::{Command, ExitStatus, Measurements, Role, SandboxLimits, StopReason};
pub use host::{Host, SYSTEM_PATHS, stack_ceiling};
pub use interactive::run_interactive;
pub use launcher::{LAUNCHER_ARGUMENT, launcher_main};
