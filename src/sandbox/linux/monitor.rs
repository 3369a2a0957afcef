//! Looks at running programs through `/proc`.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions};

use super::jail::Jail;
use super::proc_files::{
    self, HostMemory, children_of, read, scheduling_times, stat_fields, tasks_of,
};
use super::process::{Stat, Status};
use super::process_tree::{ProcessTree, Share, have_the_same_memory};
use super::shared_memory::{Growth, SharedMemory, unnamed_mappings};
use super::{loopback, user};
use crate::model::{Isolation, KIB};
use crate::sandbox::measurements::{CallRecord, Sample, UnnamedFiles};
use crate::sandbox::wall_clock::Activity;

/// About what the kernel lets one socket hold. It does not say how much one does hold.
const SOCKET_BYTES: u64 = 256 * KIB;

pub struct ProcessMonitor {
    child: i32,
    may_fork: bool,
    /// Under `user`, the id that the program has.
    user: Option<u32>,
    /// How long each thread had waited for a core at the latest look.
    waits: HashMap<String, Duration>,
    launcher_wait: Option<Duration>,
    shared: SharedMemory,
    host_memory: Arc<HostMemory>,
    host_growth: Growth,
    /// As of the latest thorough sample.
    sockets: HashSet<u64>,
    queued_bytes: u64,
    has_private_network: bool,
    /// Set for a solution that may start processes.
    tree: Option<ProcessTree>,
    /// The launcher is the first process of a PID namespace, and all others are the program's.
    owns_all_processes: bool,
    unnamed: UnnamedFiles,
}

impl ProcessMonitor {
    pub fn new(jail: &Jail, child: Pid, may_fork: bool) -> ProcessMonitor {
        let has_namespaces = jail.isolation == Isolation::Namespaces;
        ProcessMonitor {
            child: child.as_raw_pid(),
            may_fork,
            user: jail.own_user,
            waits: HashMap::new(),
            launcher_wait: None,
            shared: SharedMemory::default(),
            host_memory: Arc::clone(&jail.host_memory),
            host_growth: Growth::default(),
            sockets: HashSet::new(),
            queued_bytes: 0,
            has_private_network: jail.allow.loopback && has_namespaces,
            tree: jail.allow.processes.then(ProcessTree::default),
            owns_all_processes: jail.allow.processes
                && has_namespaces
                && rustix::process::getpid().is_init(),
            unnamed: UnnamedFiles::default(),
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

    /// A thorough sample also looks at the open files and the mappings, which costs more.
    pub fn sample(&mut self, calls: CallRecord, is_thorough: bool) -> Sample {
        let (mut sample, mut ticks, mut shared_in_tree) = (Sample::default(), 0, 0);
        if is_thorough {
            (self.sockets, self.unnamed) = Default::default();
            self.queued_bytes = if self.has_private_network { loopback::queued_bytes() } else { 0 };
        }
        let processes = self.processes();
        let has_several = self.tree.is_some() && processes.len() > 1;
        for process in processes {
            let stat = Stat::of(process);
            ticks += stat.own_ticks + stat.ticks_of_children;
            sample.is_stopped |= stat.is_stopped;
            self.tree
                .iter_mut()
                .for_each(|tree| tree.note_time((process, stat.start), stat.own_ticks));
            let is_in_parent = has_several && have_the_same_memory(process, stat.parent);
            let Some((task, status)) = Status::of(process) else { continue };
            user::look_as(self.user, || {
                let open_inodes = is_thorough.then(|| self.look_at_open_files(&task));
                if process == self.child && (is_thorough || calls.shared_bytes > 0) {
                    self.look_at_mappings(&task, calls.shared_bytes, open_inodes);
                }
            });
            if process == self.child && self.tree.is_none() {
                // Shared memory that was never touched is free. Each touch was a page fault, and
                // it added to the shared memory of the machine.
                let faults = stat.faults * rustix::param::page_size() as u64;
                let touched =
                    faults.saturating_sub(status.anonymous).min(self.growth_on_host(calls));
                let shared = self.shared.bytes().min(touched);
                sample.memory += shared.saturating_sub(status.shared);
            }
            if !is_in_parent {
                let share = has_several.then(|| Share::of(&task)).flatten();
                let share = share.unwrap_or(Share { total: status.total, shared: status.shared });
                sample.memory += share.total;
                shared_in_tree += share.shared;
                sample.stack += status.stack;
            }
            sample.tasks += status.threads;
        }
        // A child may fill a shared mapping and end, and then no process shows those pages.
        let hidden =
            self.tree.is_some().then(|| calls.shared_bytes.min(self.growth_on_host(calls)));
        if let (Some(tree), Some(hidden)) = (&mut self.tree, hidden) {
            sample.memory =
                tree.steady_memory(sample.memory + hidden.saturating_sub(shared_in_tree));
            ticks = ticks.max(tree.ticks());
        }
        sample.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        sample.memory += self.sockets.len() as u64 * SOCKET_BYTES + self.queued_bytes;
        sample
    }

    fn growth_on_host(&mut self, calls: CallRecord) -> u64 {
        let sizes =
            calls.shared_on_host.and_then(|first| Some((first, self.host_memory.shared_bytes()?)));
        sizes.map_or(u64::MAX, |(first, now)| self.host_growth.add(first, now))
    }

    /// Counts the sockets and the removed files. Returns the inodes of those files.
    fn look_at_open_files(&mut self, task: &str) -> HashSet<u64> {
        let mut inodes = HashSet::new();
        for fd in fs::read_dir(format!("{task}/fd")).into_iter().flatten().flatten() {
            let Ok(file) = fs::metadata(fd.path()) else { continue };
            self.sockets.extend(file.file_type().is_socket().then(|| file.ino()));
            let is_input = || {
                fs::read_link(fd.path())
                    .is_ok_and(|name| name.to_string_lossy().starts_with("/memfd:"))
            };
            if file.is_file() && file.nlink() == 0 && !is_input() && inodes.insert(file.ino()) {
                self.unnamed.open_bytes += file.len().min(file.blocks() * 512);
            }
        }
        inodes
    }

    fn look_at_mappings(&mut self, task: &str, requested: u64, open_inodes: Option<HashSet<u64>>) {
        let maps = read(&format!("{task}/maps"));
        let is_cut = maps.len() as u64 >= proc_files::MAX_BYTES;
        if is_cut {
            self.shared.assume_all_is_held(requested);
        } else {
            self.shared.update(&maps, requested);
        }
        if let Some(mut known) = open_inodes {
            let removed = unnamed_mappings(&maps).filter(|mapping| mapping.is_of_a_removed_file());
            let (in_memory, on_disk): (Vec<_>, Vec<_>) = removed
                .filter(|mapping| known.insert(mapping.inode))
                .partition(|mapping| mapping.is_in_memory());
            let count = |found: usize| if is_cut { u64::MAX } else { found as u64 };
            self.unnamed.mapped = count(on_disk.len());
            self.unnamed.mapped_in_memory = count(in_memory.len());
        }
    }

    /// The time spent waiting for a core since the last call. It includes the launcher's wait,
    /// during which a program may be blocked on a full pipe. That is at least `woken_late`.
    ///
    /// Of the threads only the longest wait counts, because they also wait for each other.
    pub fn new_wait_for_a_core(&mut self, woken_late: Duration) -> Duration {
        let wait_of = |task: &str| scheduling_times(task).map(|[_, wait]| wait);
        let waits: HashMap<String, Duration> =
            self.tasks().filter_map(|task| wait_of(&task).map(|wait| (task, wait))).collect();
        let earlier = std::mem::replace(&mut self.waits, waits);
        let new_waits = self.waits.iter().map(|(task, wait)| {
            wait.saturating_sub(earlier.get(task).copied().unwrap_or_default())
        });
        let launcher_wait = wait_of("/proc/self").unwrap_or_default();
        let launcher_before = self.launcher_wait.replace(launcher_wait).unwrap_or(launcher_wait);
        new_waits.max().unwrap_or_default()
            + launcher_wait.saturating_sub(launcher_before).max(woken_late)
    }

    /// What the busiest thread is doing.
    pub fn activity(&self) -> Activity {
        let of_task = |task: String| match stat_fields(&read(&format!("{task}/stat"))).next() {
            Some("R") => Activity::ReadyToRun,
            Some("D") => Activity::WaitingForTheDisk,
            _ => Activity::Sleeping,
        };
        self.tasks().map(of_task).max().unwrap_or(Activity::Sleeping)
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
        let call_of = |task: &str| user::look_as(self.user, || read(&format!("{task}/syscall")));
        self.tasks().any(|task| match call_of(&task).split_whitespace().next() {
            Some(call) => call.parse().is_ok_and(|number| BLOCKING_CALLS.contains(&number)),
            // A host that forbids tracing hides the call, and then any sleep must count.
            None => stat_fields(&read(&format!("{task}/stat"))).next() == Some("S"),
        })
    }

    /// As of the latest thorough sample.
    pub fn unnamed_files(&self) -> UnnamedFiles {
        self.unnamed
    }

    /// Ends the descendants that left the program's process group, if it may have any.
    pub fn kill_strays(&self) {
        if self.owns_all_processes {
            // SAFETY: the call touches no memory. In a PID namespace it reaches nothing outside.
            unsafe { libc::kill(-1, libc::SIGKILL) };
        }
        while self.may_fork
            && let Some(stray) = children_of("self").into_iter().find_map(Pid::from_raw)
            && rustix::process::kill_process(stray, Signal::KILL).is_ok()
        {
            let _ = rustix::process::waitpid(Some(stray), WaitOptions::empty());
        }
    }
}
