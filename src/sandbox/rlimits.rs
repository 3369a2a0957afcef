//! The kernel's resource limits: those that programs get, and those that the host imposes.

use std::io;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::measurements::CallRecord;
use super::{ExitStatus, Role, SandboxLimits, Shortage};
use crate::model::{GIB, MIB};

/// Below this, the other processes of the same user may leave a program too few threads.
const MIN_HOST_TASKS: u64 = 1024;
const INHERITED: [Resource; 6] = [
    Resource::As,
    Resource::Data,
    Resource::Stack,
    Resource::Fsize,
    Resource::Cpu,
    Resource::Nproc,
];

/// The kernel's limits for a program. They are a fallback, because the launcher's poll enforces the
/// real limits.
pub fn resource_limits(limits: &SandboxLimits) -> Vec<(Resource, Rlimit)> {
    // Only the soft limit, since programs that raise their own stack limit expect that to work.
    let maximum = getrlimit(Resource::Stack).maximum;
    let stack = Rlimit { current: Some(limits.stack.min(maximum.unwrap_or(u64::MAX))), maximum };
    let file_size = at_most(Resource::Fsize, limits.scratch.min(GIB));
    let mut all = vec![(Resource::Stack, stack), (Resource::Fsize, file_size)];
    if !cfg!(target_os = "linux") {
        // The kernel checks this limit against sampled ticks, which run ahead of the true time on a
        // busy machine.
        all.push((Resource::Cpu, at_most(Resource::Cpu, 2 * limits.cpu.as_secs() + 3)));
    }
    all
}

fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

/// A limit of `value`, or of what the host allows if that is less.
pub fn at_most(resource: Resource, value: u64) -> Rlimit {
    let value = Some(value.min(hard_limit(resource)));
    Rlimit { current: value, maximum: value }
}

/// Sets, in the launcher, the limits that are the same for every program that it will start.
pub fn set_shared_limits(role: Role) -> io::Result<()> {
    setrlimit(Resource::Nofile, at_most(Resource::Nofile, role.max_open_files()))?;
    Ok(setrlimit(Resource::Core, at_most(Resource::Core, 0))?)
}

/// Raises the grader's inherited limits as far as it may. Only root can raise a hard limit.
pub fn lift_inherited_limits() {
    let raise = |resource: Resource, maximum: Option<u64>| {
        let _ = setrlimit(resource, Rlimit { maximum, ..getrlimit(resource) });
        // The soft limit on the stack is also the size of each thread's.
        if resource != Resource::Stack {
            let maximum = getrlimit(resource).maximum;
            let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
        }
    };
    INHERITED.into_iter().for_each(|resource| raise(resource, None));
    raise(Resource::Nofile, Some(hard_limit(Resource::Nofile).max(Role::Tool.max_open_files())));
}

/// The largest stack that this process is allowed to give a program.
pub fn stack_ceiling() -> u64 {
    hard_limit(Resource::Stack)
}

/// The hard limits that the host imposes and that gavel could not lift.
#[derive(Clone, Copy)]
pub struct HostLimits {
    pub address_space: Option<u64>,
    pub has_few_tasks: bool,
    has_few_files: bool,
    file_size: u64,
    cpu: Duration,
}

impl HostLimits {
    pub fn read() -> HostLimits {
        let address_space = hard_limit(Resource::As).min(hard_limit(Resource::Data));
        HostLimits {
            address_space: (address_space < u64::MAX).then_some(address_space),
            has_few_tasks: hard_limit(Resource::Nproc) < MIN_HOST_TASKS,
            has_few_files: hard_limit(Resource::Nofile) < Role::Solution.max_open_files(),
            file_size: hard_limit(Resource::Fsize),
            cpu: Duration::from_secs(hard_limit(Resource::Cpu)),
        }
    }

    /// The limit that may have affected a run. With no record of its calls, any limit may have.
    pub fn shortage(
        &self,
        calls: Option<CallRecord>,
        limits: &SandboxLimits,
        (status, cpu): (ExitStatus, Duration),
        wrote_files: bool,
    ) -> Option<Shortage> {
        let is_segfault = status == ExitStatus::Signal(libc::SIGSEGV);
        let lacked_space = |limit: u64| match calls.map(|calls| calls.address_space) {
            None => true,
            // The kernel had no room for the program's global variables.
            Some(None) => is_segfault,
            // The stack and the heap grow with no call that is recorded.
            Some(Some(needed)) => {
                let growth = 16 * MIB + if is_segfault { limits.stack } else { 0 };
                needed.saturating_add(growth) > limit
            }
        };
        let started_a_task = calls.is_none_or(|calls| calls.started_a_task);
        let was_signalled = matches!(status, ExitStatus::Signal(_));
        let possible = [
            (Shortage::AddressSpace, self.address_space.is_some_and(lacked_space)),
            (Shortage::Tasks, self.has_few_tasks && started_a_task),
            (Shortage::FileSize, self.file_size < limits.scratch.min(GIB) && wrote_files),
            // The kernel's count of CPU time can run well ahead of the true time.
            (Shortage::CpuTime, self.cpu <= limits.cpu && was_signalled && cpu * 2 >= self.cpu),
            (Shortage::OpenFiles, self.has_few_files),
        ];
        possible.into_iter().find(|(_, is_short)| *is_short).map(|(shortage, _)| shortage)
    }
}

/// The host's limits that can turn a verdict into a judge error.
pub fn host_shortages() -> Vec<Shortage> {
    let host = HostLimits::read();
    let all = [
        (Shortage::AddressSpace, host.address_space.is_some()),
        (Shortage::Tasks, host.has_few_tasks),
        (Shortage::FileSize, host.file_size < GIB),
        (Shortage::CpuTime, host.cpu.as_secs() < u64::MAX),
        (Shortage::OpenFiles, host.has_few_files),
    ];
    all.into_iter().filter(|(_, is_short)| *is_short).map(|(shortage, _)| shortage).collect()
}
