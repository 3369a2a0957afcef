//! Runs one command under limits and returns measurements. All `unsafe` code is here.
//!
//! The grader never starts a program itself. Each `Sandbox` talks to a launcher: this binary,
//! executed again, small and single-threaded, which keeps the costly namespaces between runs.

mod choose_layer;
mod client;
mod command;
mod errors;
mod host;
mod interactive;
mod launcher;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod os;
mod rlimits;
mod spawn;
mod streams;
mod supervise;
mod wire;
mod workspace;

pub use client::{RunInput, Sandbox, Stdout};
pub use command::{
    Command, ExitStatus, Measurements, Role, SYSTEM_PATHS, SandboxLimits, StopReason,
};
pub use host::Host;
pub use interactive::run_interactive;
pub use launcher::launcher_main;
pub use rlimits::stack_ceiling;
pub use wire::LAUNCHER_ARGUMENT;
