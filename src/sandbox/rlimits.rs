//! The kernel's resource limits.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Role, SandboxLimits};
use crate::model::GIB;

/// The kernel's limits for a program. They are a fallback, because the launcher's poll enforces the
/// real limits.
pub fn resource_limits(limits: &SandboxLimits, role: Role) -> [(Resource, Rlimit); 3] {
    // Only the soft limit, since programs that raise their own stack limit expect that to work.
    let ceiling = getrlimit(Resource::Stack).maximum;
    let stack =
        Rlimit { current: Some(limits.stack.min(ceiling.unwrap_or(u64::MAX))), maximum: ceiling };
    let file_size = at_most(Resource::Fsize, role.scratch_bytes().min(GIB));
    // The kernel checks this limit against sampled ticks, which run ahead of the true time on a
    // busy machine.
    let cpu = at_most(Resource::Cpu, 2 * limits.cpu.as_secs() + 3);
    [(Resource::Stack, stack), (Resource::Fsize, file_size), (Resource::Cpu, cpu)]
}

/// A limit of `value`, or of what the host allows if that is less.
pub fn at_most(resource: Resource, value: u64) -> Rlimit {
    let value = Some(value.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Rlimit { current: value, maximum: value }
}

/// Sets, in the launcher, the limits that are the same for every program that it will start.
pub fn set_shared_limits(role: Role) -> io::Result<()> {
    for resource in [Resource::As, Resource::Data] {
        let maximum = getrlimit(resource).maximum;
        // macOS refuses some of its own hard limits, and has none of these by default.
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    let open_files = if role == Role::Solution { 256 } else { 4096 };
    setrlimit(Resource::Nofile, at_most(Resource::Nofile, open_files))?;
    Ok(setrlimit(Resource::Core, at_most(Resource::Core, 0))?)
}

/// Removes the hard limit on the stack. Only root can; `stack_ceiling` says what others have.
pub fn lift_stack_ceiling() {
    let _ = setrlimit(Resource::Stack, Rlimit { maximum: None, ..getrlimit(Resource::Stack) });
}

/// The largest stack that this process is allowed to give a program.
pub fn stack_ceiling() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}
