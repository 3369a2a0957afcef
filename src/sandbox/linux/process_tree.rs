//! The time and the memory of a solution that has several processes.
//!
//! A plain sum would count a page once for each process that shares it, and would lose the time of
//! a child that nobody waits for.

use std::collections::HashMap;

use super::proc_files::read;
use crate::model::KIB;

#[derive(Default)]
pub struct ProcessTree {
    /// The clock ticks of each process that was ever seen, by its id and its start time.
    ticks: HashMap<(i32, u64), u64>,
    previous_memory: u64,
}

/// A process's share of the pages that it holds.
#[derive(Default)]
pub struct Share {
    pub total: u64,
    /// The part of `total` that is in shared mappings.
    pub shared: u64,
}

impl ProcessTree {
    pub fn note_time(&mut self, process: (i32, u64), ticks: u64) {
        let known = self.ticks.entry(process).or_default();
        *known = ticks.max(*known);
    }

    pub fn ticks(&self) -> u64 {
        self.ticks.values().sum()
    }

    /// The lesser of this sum and the one before it. A sum is too high if processes end while it is
    /// taken, because their shares pass to the others.
    pub fn steady_memory(&mut self, sum: u64) -> u64 {
        std::mem::replace(&mut self.previous_memory, sum).min(sum)
    }
}

impl Share {
    /// `task` is a folder in `/proc`. `None` if the process hides its mappings.
    pub fn of(task: &str) -> Option<Share> {
        let text = read(&format!("{task}/smaps_rollup"));
        let field = |name: &str| -> Option<u64> {
            Some(text.split_once(name)?.1.split_whitespace().next()?.parse::<u64>().ok()? * KIB)
        };
        Some(Share {
            total: field("\nPss:")? + field("\nSwapPss:")?,
            shared: field("\nPss_Shmem:")?,
        })
    }
}

/// Whether two processes have one address space, as they do between `vfork` and `exec`.
pub fn have_the_same_memory(a: i32, b: i32) -> bool {
    const KCMP_VM: libc::c_int = 1;
    // SAFETY: with this kind of comparison, the call reads no memory of ours.
    unsafe { libc::syscall(libc::SYS_kcmp, a, b, KCMP_VM, 0, 0) == 0 }
}
