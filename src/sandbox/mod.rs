//! Runs one command under limits and returns measurements. All `unsafe` code is here.
//!
//! The grader never starts a program itself. Each `Sandbox` talks to a launcher: this binary,
//! executed again and kept small, which keeps the costly namespaces and filters between runs.

mod attached;
mod choose_layer;
mod client;
mod command;
mod disk_usage;
mod errors;
mod host;
mod interactive;
mod launcher;
mod launcher_process;
mod measurements;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod os;
mod output;
mod relay_delays;
mod rlimits;
mod scratch;
mod spawn;
mod stop_timer;
mod streams;
mod supervise;
mod system_paths;
mod wall_clock;
mod wire;
mod workspace;

pub use attached::{Attachment, LiveInput, Stream};
pub use client::{RunInput, Sandbox};
pub use command::{Command, Role, SandboxLimits};
pub use host::Host;
pub use interactive::run_interactive;
pub use launcher::launcher_main;
pub use measurements::{ExitStatus, Measurements, Refusal, Shortage, StopReason};
pub use os::out_of_memory_kills;
pub use output::Output;
pub use rlimits::{host_shortages, stack_ceiling};
pub use system_paths::{OVERCOMMIT_SETTING, is_system_path};
pub use wire::LAUNCHER_ARGUMENT;
