//! What `/proc` says of one process.

use super::proc_files::{read, stat_fields, tasks_of};
use crate::model::KIB;

/// The fields of its `stat` file. They are zero if it has just ended.
pub struct Stat {
    pub is_stopped: bool,
    pub parent: i32,
    pub faults: u64,
    pub own_ticks: u64,
    /// Of those that it has waited for.
    pub ticks_of_children: u64,
    pub start: u64,
}

impl Stat {
    pub fn of(process: i32) -> Stat {
        let text = read(&format!("/proc/{process}/stat"));
        let fields: Vec<&str> = stat_fields(&text).take(20).collect();
        let sum = |places: &[usize]| -> u64 {
            places.iter().filter_map(|place| fields.get(*place)?.parse::<u64>().ok()).sum()
        };
        Stat {
            is_stopped: fields.first() == Some(&"T"),
            parent: sum(&[1]) as i32,
            faults: sum(&[7, 9]),
            own_ticks: sum(&[11, 12]),
            ticks_of_children: sum(&[13, 14]),
            start: sum(&[19]),
        }
    }
}

/// The memory of one process, from its `status` file.
#[derive(Default)]
pub struct Status {
    pub total: u64,
    pub anonymous: u64,
    pub shared: u64,
    pub stack: u64,
    pub threads: u64,
}

impl Status {
    /// Also returns the folder that it was read from. Once the main thread has exited, only the
    /// other threads show the memory.
    pub fn of(process: i32) -> Option<(String, Status)> {
        let others = std::iter::once(process).flat_map(|process| tasks_of(&process.to_string()));
        let (task, text) = std::iter::once(format!("/proc/{process}"))
            .chain(others)
            .map(|task| (read(&format!("{task}/status")), task))
            .find_map(|(text, task)| text.contains("\nVmRSS:").then_some((task, text)))?;
        let mut status = Status::default();
        for (name, value) in text.lines().filter_map(|line| line.split_once(':')) {
            let number = || value.trim().trim_end_matches(" kB").parse::<u64>().unwrap_or(0);
            match name {
                "VmRSS" | "VmSwap" | "VmPTE" => status.total += number() * KIB,
                "RssAnon" => status.anonymous = number() * KIB,
                "RssShmem" => status.shared = number() * KIB,
                "VmStk" => status.stack = number() * KIB,
                "Threads" => status.threads = number(),
                _ => {}
            }
        }
        Some((task, status))
    }
}
