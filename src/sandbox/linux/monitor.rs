//! Looks at running programs through `/proc`.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions};

use crate::model::KIB;
use crate::sandbox::command::Sample;

pub struct ProcessMonitor {
    child: i32,
    may_fork: bool,
    /// Nanoseconds by thread, kept after the thread has ended.
    waits: HashMap<String, u64>,
    launcher_wait_at_start: Option<u64>,
}

/// Reads a file in `/proc`. It is empty for a process that has just ended.
fn read(path: String) -> String {
    fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
}

/// The fields of a `stat` file after the name, which the program chooses and could fill with digits.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit_once(')').unwrap_or_default().1.split_whitespace()
}

fn run_queue_wait(task: &str) -> Option<u64> {
    read(format!("{task}/schedstat")).split_whitespace().nth(1)?.parse().ok()
}

fn tasks_of(process: &str) -> impl Iterator<Item = String> + use<> {
    let listing = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    listing.map(|task| task.path().display().to_string())
}

fn children_of(process: &str) -> Vec<i32> {
    let lists: Vec<String> =
        tasks_of(process).map(|task| read(format!("{task}/children"))).collect();
    lists
        .iter()
        .flat_map(|list| list.split_whitespace())
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

impl ProcessMonitor {
    pub fn new(child: Pid, may_fork: bool) -> ProcessMonitor {
        ProcessMonitor {
            child: child.as_raw_pid(),
            may_fork,
            waits: HashMap::new(),
            launcher_wait_at_start: None,
        }
    }

    fn processes(&self) -> Vec<i32> {
        let mut processes = vec![self.child];
        if self.may_fork {
            // Orphans become the launcher's own children.
            processes.extend(children_of("self").into_iter().filter(|pid| *pid != self.child));
            let mut next = 0;
            while let Some(process) = processes.get(next) {
                processes.extend(children_of(&process.to_string()));
                next += 1;
            }
        }
        processes
    }

    fn tasks(&self) -> impl Iterator<Item = String> + use<> {
        self.processes().into_iter().flat_map(|process| tasks_of(&process.to_string()))
    }

    pub fn sample(&mut self) -> Sample {
        let mut sample = Sample::default();
        for process in self.processes() {
            // Its own user and system time, then that of the children it has waited for.
            let stat = read(format!("/proc/{process}/stat"));
            let ticks: u64 = stat_fields(&stat)
                .skip(11)
                .take(4)
                .filter_map(|field| field.parse::<u64>().ok())
                .sum();
            sample.cpu +=
                Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());

            // Once the main thread has exited, only the other threads show the memory.
            let statuses = std::iter::once(format!("/proc/{process}"))
                .chain(std::iter::once(process).flat_map(|process| tasks_of(&process.to_string())))
                .map(|task| read(format!("{task}/status")));
            let status =
                statuses.into_iter().find(|status| status.contains("\nVmRSS:")).unwrap_or_default();
            for (name, value) in status.lines().filter_map(|line| line.split_once(':')) {
                let number = || value.trim().trim_end_matches(" kB").parse::<u64>().unwrap_or(0);
                match name {
                    "VmRSS" | "VmSwap" | "VmPTE" => sample.memory += number() * KIB,
                    "VmStk" => sample.stack += number() * KIB,
                    "Threads" => sample.tasks += number(),
                    _ => {}
                }
            }
        }
        sample
    }

    /// The time spent waiting for a core. It includes the launcher's wait, during which a program
    /// may be blocked on a full pipe.
    pub fn waited_for_a_core(&mut self) -> Duration {
        for task in self.tasks() {
            if let Some(wait) = run_queue_wait(&task) {
                self.waits.insert(task, wait);
            }
        }
        let launcher_wait = run_queue_wait("/proc/self").unwrap_or(0);
        let since_start =
            launcher_wait.saturating_sub(*self.launcher_wait_at_start.get_or_insert(launcher_wait));
        Duration::from_nanos(self.waits.values().sum::<u64>() + since_start)
    }

    /// Whether a thread is ready to run, or is waiting for the disk.
    pub fn wants_a_core(&self) -> bool {
        self.tasks().any(|task| {
            matches!(stat_fields(&read(format!("{task}/stat"))).next(), Some("R" | "D"))
        })
    }

    /// Whether a thread is blocked on a stream, as opposed to working or sleeping.
    pub fn is_listening(&self) -> bool {
        const BLOCKING_CALLS: &[libc::c_long] = &[
            libc::SYS_read,
            libc::SYS_readv,
            libc::SYS_write,
            libc::SYS_writev,
            libc::SYS_ppoll,
            libc::SYS_pselect6,
            libc::SYS_epoll_pwait,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait,
        ];
        self.tasks().any(|task| match read(format!("{task}/syscall")).split_whitespace().next() {
            Some(call) => call.parse().is_ok_and(|number| BLOCKING_CALLS.contains(&number)),
            // A host that forbids tracing hides the call, and then any sleep must count.
            None => stat_fields(&read(format!("{task}/stat"))).next() == Some("S"),
        })
    }

    /// The size of the files that are open but no longer in any folder.
    pub fn unlinked_bytes(&self) -> u64 {
        let listings = self
            .processes()
            .into_iter()
            .flat_map(|process| fs::read_dir(format!("/proc/{process}/fd")));
        let files = listings.flatten().flatten().filter_map(|fd| {
            let is_input = fs::read_link(fd.path()).ok()?.to_string_lossy().starts_with("/memfd:");
            fs::metadata(fd.path()).ok().filter(|_| !is_input)
        });
        files.filter(|file| file.is_file() && file.nlink() == 0).map(|file| file.len()).sum()
    }

    /// Ends the descendants that left the program's process group, which only `none` allows.
    pub fn kill_strays(&self) {
        while self.may_fork
            && let Some(stray) = children_of("self").into_iter().find_map(Pid::from_raw)
            && rustix::process::kill_process(stray, Signal::KILL).is_ok()
        {
            let _ = rustix::process::waitpid(Some(stray), WaitOptions::empty());
        }
    }
}
