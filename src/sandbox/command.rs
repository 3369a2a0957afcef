//! What to run, and under which limits.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Allow, GIB, Limits, MIB, Stop};

/// Room for a compiler's first errors.
const STDERR_HEAD: usize = 12 << 10;

/// What a sandbox is for. It is fixed when its launcher starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// One process, which may start threads, unless its command allows more.
    Solution,
    /// A compiler, a checker or the like, which may start processes.
    Tool,
}

impl Role {
    /// A compiler's folder holds all the files of a submission, and what it makes of them.
    pub fn max_scratch_files(self) -> u64 {
        if self == Role::Solution { 4096 } else { 32_768 }
    }

    /// Threads and processes together. A program may fairly start a few for each core.
    pub fn max_tasks() -> u64 {
        256 + 2 * std::thread::available_parallelism().map_or(1, usize::from) as u64
    }

    pub fn max_open_files(self) -> u64 {
        if self == Role::Solution { 256 } else { 4096 }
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
    /// Added to the few variables that every program has.
    pub env: Vec<(String, String)>,
    /// The paths that it may read and execute, besides those of the system.
    pub readable: Vec<PathBuf>,
    pub limits: SandboxLimits,
    pub allow: Allow,
    /// Run only while no other program of this grader runs.
    pub alone: bool,
    /// The program's file was built from a submission, with tools that are known to work. If the
    /// kernel cannot execute it, that is a result and not an error.
    pub is_submitted_binary: bool,
}

impl Command {
    pub fn new(argv: Vec<String>, readable: Vec<PathBuf>, limits: SandboxLimits) -> Command {
        let env = Vec::new();
        Command {
            argv,
            env,
            readable,
            limits,
            allow: Allow::default(),
            alone: false,
            is_submitted_binary: false,
        }
    }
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
    /// How much of the start of stderr is kept.
    pub stderr: usize,
    /// Bytes in the scratch folder, at most those of the sandbox's role.
    pub scratch: u64,
    /// It takes the place of `wall`.
    pub stop: Option<Stop>,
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
            stderr: STDERR_HEAD,
            scratch: Role::Solution.scratch_bytes(),
            stop: limits.stop,
        }
    }

    /// For a compiler, a checker or the like.
    pub fn for_tool(time: Duration, memory: u64, output: u64) -> Self {
        let scratch = Role::Tool.scratch_bytes();
        SandboxLimits {
            cpu: time,
            wall: time,
            memory,
            stack: memory,
            output,
            stderr: STDERR_HEAD,
            scratch,
            stop: None,
        }
    }
}
