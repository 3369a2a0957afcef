//! What to run, and what was measured.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{GIB, Limits, MIB};

/// What every program may read. Never all of `/usr`, for a course may lie in `/usr/src`.
pub const SYSTEM_PATHS: &[&str] = &[
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/local/lib",
    "/usr/local/include",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/dev/random",
    "/dev/urandom",
];

/// What a sandbox is for. It is fixed when its launcher starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// One process, which may start threads.
    Solution,
    /// A compiler, a checker or the like, which may start processes.
    Tool,
}

impl Role {
    pub const MAX_SCRATCH_FILES: u64 = 4096;

    /// Threads and processes together. A program may fairly start a few for each core.
    pub fn max_tasks(self) -> u64 {
        let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
        2 * cores + if self == Role::Solution { 64 } else { 256 }
    }

    /// The size of the scratch folder. A checker's holds the input, the answer and the output.
    pub fn scratch_bytes(self) -> u64 {
        match self {
            Role::Solution => 64 * MIB,
            Role::Tool => 4 * GIB,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// The first is the program's path. Nothing searches `PATH` for it.
    pub argv: Vec<String>,
    /// Added to an environment that holds only `PATH`, `LANG`, `HOME` and `TMPDIR`.
    pub env: Vec<(String, String)>,
    /// The paths that it may read and execute, besides `SYSTEM_PATHS`.
    pub readable: Vec<PathBuf>,
    pub limits: SandboxLimits,
    /// Run only while no other program of this grader runs.
    pub alone: bool,
}

/// The limits at which the launcher stops a run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SandboxLimits {
    pub cpu: Duration,
    /// Time spent waiting for a core or for an interactor does not count.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    pub output: u64,
}

impl SandboxLimits {
    /// Lets a run go a little over its time limit, to tell a close result from a clear one.
    pub fn for_solution(limits: Limits) -> Self {
        SandboxLimits {
            cpu: limits.kill_time(),
            wall: limits.time * 2 + Duration::from_secs(1),
            memory: limits.memory,
            stack: limits.memory,
            output: limits.output,
        }
    }

    /// For a compiler, a checker or the like.
    pub fn for_tool(time: Duration, memory: u64, output: u64) -> Self {
        SandboxLimits { cpu: time, wall: time, memory, stack: memory, output }
    }

    /// The real time after which a run that is still within its limits is stopped as starved of
    /// CPU.
    pub fn ceiling(&self) -> Duration {
        self.wall * 20 + Duration::from_secs(60)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExitStatus {
    Exit(i32),
    Signal(i32),
}

/// Why the launcher ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StopReason {
    Cpu,
    Wall,
    Memory,
    Output,
    Tasks,
    Scratch,
    Starved,
    /// The grader asked for it.
    Asked,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurements {
    pub status: ExitStatus,
    pub stopped: Option<StopReason>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The largest that the main stack was seen to be.
    pub stack: u64,
    /// Bytes of stdout that `Sandbox::output` can give.
    pub output: u64,
    /// The start and the end of stderr.
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
}

/// One measurement of the running processes. Its fields are zero on a system that cannot measure
/// them.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub stack: u64,
    pub tasks: u64,
}

impl Measurements {
    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.status == ExitStatus::Exit(0)
    }
}

impl std::fmt::Display for ExitStatus {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            ExitStatus::Exit(code) => write!(formatter, "exit code {code}"),
            ExitStatus::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => formatter.write_str(name),
                None => write!(formatter, "signal {signal}"),
            },
        }
    }
}
