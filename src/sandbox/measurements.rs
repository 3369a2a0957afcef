//! What the launcher saw of one run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The signals with which a person or a host ends a process.
pub const KILLING_SIGNALS: [i32; 4] = [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP];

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
    /// The kernel could not execute a submitted binary.
    NotStarted,
    /// The program died of the SIGTERM that `stop` sends.
    Terminated,
    /// It was still running when the grace after that signal was over.
    Grace,
}

/// Something that a program asked for and did not get. The most telling kind is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Refusal {
    Network,
    /// A change to the mode, the owner, the times or the size of a file outside the scratch folder.
    OutsideFile,
    Signal,
    /// A `memfd`, or System V shared memory.
    SharedSegment,
    ScratchSpace,
    Thread,
    Process,
}

/// Something that the host has less of than a program is promised.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shortage {
    AddressSpace,
    Tasks,
    OpenFiles,
    FileSize,
    CpuTime,
    Disk,
}

impl Shortage {
    /// The cause and the remedy.
    pub fn message(self) -> &'static str {
        match self {
            Shortage::AddressSpace => {
                "the host limits the address space; start gavel from a shell without `ulimit -v` or `ulimit -d`"
            }
            Shortage::Tasks => {
                "the host allows too few threads; start gavel from a shell with a higher `ulimit -u`"
            }
            Shortage::OpenFiles => {
                "the host allows too few open files; start gavel from a shell with a higher `ulimit -n`"
            }
            Shortage::FileSize => {
                "the host limits the size of files; start gavel from a shell without `ulimit -f`"
            }
            Shortage::CpuTime => {
                "the host limits CPU time; start gavel from a shell without `ulimit -t`"
            }
            Shortage::Disk => {
                "the disk that holds the temporary folder is full; free some space, or set TMPDIR"
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurements {
    pub status: ExitStatus,
    pub stopped: Option<StopReason>,
    /// The limit on files was exceeded only by a figure that other processes can raise.
    pub stopped_on_an_estimate: bool,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes, with shared memory and socket buffers.
    pub memory: u64,
    /// The largest that the main stack was seen to be.
    pub stack: u64,
    /// Bytes of stdout that `Sandbox::output` can give.
    pub output: u64,
    /// The start and the end of stderr.
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    pub refused: Option<Refusal>,
    /// Set only if it may have affected this run.
    pub shortage: Option<Shortage>,
    /// The program, its launcher or the grader was stopped for a while from outside.
    pub was_paused: bool,
    /// False if a signal that kills or stops it is known to have come from outside.
    pub may_have_signalled_itself: bool,
}

/// One measurement of the running processes. Its fields are zero on a system that cannot measure
/// them.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub stack: u64,
    pub tasks: u64,
    /// A signal has stopped one of them.
    pub is_stopped: bool,
}

/// The files that a program holds after it has removed their names.
#[derive(Clone, Copy, Default)]
pub struct UnnamedFiles {
    pub open_bytes: u64,
    /// The number that are only mapped, on the disk and in `/dev/shm`. Their size cannot be read.
    pub mapped: u64,
    pub mapped_in_memory: u64,
}

/// What a program's system calls have shown in this run.
#[derive(Clone, Copy, Default)]
pub struct CallRecord {
    pub refused: Option<Refusal>,
    /// It sent itself a signal that kills or stops it, or set up something that can.
    pub prepared_a_signal: bool,
    /// The total size of the shared mappings that it has asked for.
    pub shared_bytes: u64,
    /// The files with no name that the launcher has made for it.
    pub unnamed_files: u64,
    /// All the shared memory of the machine, when the program first asked for some.
    pub shared_on_host: Option<u64>,
    /// The most address space that a mapping needed. Like the next field, it is recorded only on a
    /// host that has a limit on it.
    pub address_space: Option<u64>,
    pub started_a_task: bool,
}

impl Measurements {
    /// A run that ended with `status`, with nothing else measured.
    pub fn of_status(status: ExitStatus) -> Measurements {
        Measurements {
            status,
            stopped: None,
            stopped_on_an_estimate: false,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 0,
            stack: 0,
            output: 0,
            stderr: Vec::new(),
            refused: None,
            shortage: None,
            was_paused: false,
            may_have_signalled_itself: false,
        }
    }

    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.status == ExitStatus::Exit(0)
    }

    /// Whether it died of one of `KILLING_SIGNALS` that the launcher did not send.
    pub fn was_killed(&self) -> bool {
        self.stopped.is_none() && KILLING_SIGNALS.map(ExitStatus::Signal).contains(&self.status)
    }

    /// Whether it has the exit code with which Java and shells report such a signal.
    pub fn may_have_been_terminated(&self) -> bool {
        let codes = KILLING_SIGNALS.map(|signal| ExitStatus::Exit(128 + signal));
        self.stopped.is_none() && codes.contains(&self.status)
    }

    /// A linker that writes through a mapping gets SIGBUS on a full disk.
    pub fn says_no_space(&self) -> bool {
        self.says_one_of(&["No space left on device", "quota exceeded", "Bus error", "SIGBUS"])
    }

    pub fn says_one_of(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|words| memchr::memmem::find(&self.stderr, words.as_bytes()).is_some())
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
