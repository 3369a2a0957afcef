//! Reads what the kernel says of itself and of processes.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use crate::model::{KIB, MIB};

/// A program can make its list of mappings far longer than any real one.
pub const MAX_BYTES: u64 = 8 * MIB;

/// Reads a file in `/proc`. It is empty for a process that has just ended.
pub fn read(path: &str) -> String {
    let mut bytes = Vec::with_capacity(4096);
    let _ = File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The fields of a `stat` file after the name, which the program chooses and could fill with digits.
pub fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit_once(')').unwrap_or_default().1.split_whitespace()
}

/// The time that a thread has run, and the time that it has waited for a core.
pub fn scheduling_times(task: &str) -> Option<[Duration; 2]> {
    let text = read(&format!("{task}/schedstat"));
    let mut times = text.split_whitespace().map(|field| field.parse().map(Duration::from_nanos));
    Some([times.next()?.ok()?, times.next()?.ok()?])
}

/// The time that the calling thread has run or waited for a core.
pub fn own_busy_time() -> Duration {
    scheduling_times("/proc/thread-self").into_iter().flatten().sum()
}

/// The folder of each of a process's threads.
pub fn tasks_of(process: &str) -> impl Iterator<Item = String> + use<> {
    let listing = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    listing.map(|task| task.path().display().to_string())
}

pub fn children_of(process: &str) -> Vec<i32> {
    let lists: String = tasks_of(process).map(|task| read(&format!("{task}/children"))).collect();
    lists.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

/// `/proc/meminfo`, kept open because a new namespace hides it.
pub struct HostMemory(Option<File>);

impl HostMemory {
    pub fn open() -> HostMemory {
        HostMemory(File::open("/proc/meminfo").ok())
    }

    /// The shared memory of all processes, with the files in memory.
    pub fn shared_bytes(&self) -> Option<u64> {
        let mut buffer = [0; 4096];
        let length = self.0.as_ref()?.read_at(&mut buffer, 0).ok()?;
        let after = str::from_utf8(&buffer[..length]).ok()?.split_once("\nShmem:")?.1;
        Some(after.split_whitespace().next()?.parse::<u64>().ok()? * KIB)
    }
}

/// How many processes the kernel has killed for lack of memory since it started.
pub fn out_of_memory_kills() -> u64 {
    let counters = read("/proc/vmstat");
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}

pub fn is_kernel_at_least(major: u32, minor: u32) -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let numbers = release.split(|letter: char| !letter.is_ascii_digit());
    numbers.take(2).map(|number| number.parse().unwrap_or(0)).ge([major, minor])
}
