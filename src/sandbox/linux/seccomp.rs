//! seccomp: which system calls a program may make.
//!
//! Installing a filter costs a good part of a short run. So the launcher installs them on itself,
//! once, and its programs inherit them. Calls that need a decision go to `calls.rs`. Where the
//! kernel cannot pass them on, each program adds a short filter that refuses them.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;
use rustix::io::Errno;
use rustix::process::Pid;
use seccompiler::SeccompCmpOp::{self, Eq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::syscalls::{self, arch};
use crate::model::Isolation;
use crate::sandbox::Role;
use crate::sandbox::errors::last_errno;
use crate::sandbox::rlimits::HostLimits;
use crate::sandbox::wire::Setup;

/// The argument of `clone` that carries the launcher's key. The kernel does not use it.
const KEY_ARGUMENT: u8 = 5;

/// A test of one argument: its position, its width, a comparison and a value.
type Condition = (u8, SeccompCmpArgLen, SeccompCmpOp, u64);

/// For each call, the alternatives under which it matches. Each is a list of conditions that must
/// all hold. `None` always matches.
#[derive(Default)]
struct Rules(BTreeMap<c_long, Option<Vec<Vec<Condition>>>>);

impl Rules {
    fn always<'a>(&mut self, calls: impl IntoIterator<Item = &'a c_long>) {
        self.0.extend(calls.into_iter().map(|call| (*call, None)));
    }

    fn when(&mut self, call: c_long, conditions: &[Condition]) {
        if let Some(alternatives) = self.0.entry(call).or_insert(Some(Vec::new())) {
            alternatives.push(conditions.to_vec());
        }
    }

    fn when_one_of(&mut self, call: c_long, argument: u8, values: &[c_int]) {
        values.iter().for_each(|value| self.when(call, &[int(argument, Eq, *value)]));
    }

    fn compile(self, on_match: SeccompAction, otherwise: SeccompAction) -> io::Result<BpfProgram> {
        let condition = |(argument, width, test, value): Condition| {
            SeccompCondition::new(argument, width, test, value)
        };
        let rule = |conditions: Vec<Condition>| {
            SeccompRule::new(conditions.into_iter().map(condition).collect::<Result<_, _>>()?)
        };
        let build = || {
            let mut compiled = BTreeMap::new();
            for (call, alternatives) in self.0 {
                let rules = alternatives.into_iter().flatten().map(rule);
                compiled.insert(call, rules.collect::<Result<_, _>>()?);
            }
            SeccompFilter::new(compiled, otherwise, on_match, std::env::consts::ARCH.try_into()?)?
                .try_into()
        };
        build().map_err(|cause: seccompiler::BackendError| io::Error::other(cause))
    }

    fn failing_with(self, errno: c_int) -> io::Result<BpfProgram> {
        self.compile(SeccompAction::Errno(errno as u32), SeccompAction::Allow)
    }
}

fn int(argument: u8, test: SeccompCmpOp, value: c_int) -> Condition {
    (argument, SeccompCmpArgLen::Dword, test, value as u32 as u64)
}

fn long(argument: u8, test: SeccompCmpOp, value: u64) -> Condition {
    (argument, SeccompCmpArgLen::Qword, test, value)
}

fn masked(argument: u8, mask: c_int, value: c_int) -> Condition {
    int(argument, SeccompCmpOp::MaskedEq(mask as u32 as u64), value)
}

fn has(argument: u8, flags: c_int) -> Condition {
    masked(argument, flags, flags)
}

/// The calls that the problem's `allow` adds.
fn extra_calls(setup: &Setup) -> Vec<c_long> {
    let lists = [
        (setup.allow.loopback, syscalls::NETWORK),
        (setup.allow.processes, syscalls::PROCESS_TREE),
    ];
    lists
        .into_iter()
        .filter(|(is_allowed, _)| *is_allowed)
        .flat_map(|(_, calls)| calls.to_vec())
        .collect()
}

fn known_calls(setup: &Setup) -> Rules {
    let mut known = Rules::default();
    known.always(&extra_calls(setup));
    known.always(
        [syscalls::ALLOWED, arch::ALLOWED, arch::FORKS, syscalls::SHARED_SEGMENTS].concat().iter(),
    );
    known.always(syscalls::changes_to_metadata().chain(syscalls::changes_to_names()));
    known.always(syscalls::SIGNALS.iter().map(|(call, _)| call).chain(&[SYS_socket]));
    let harmless_ioctls = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    known.when_one_of(SYS_ioctl, 1, &harmless_ioctls.map(|request| request as c_int));
    // Not F_SETOWN, which signals any process, nor leases, nor larger pipes.
    known.when_one_of(
        SYS_fcntl,
        1,
        &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ],
    );
    known.when_one_of(
        SYS_fcntl,
        1,
        &[F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW],
    );
    // Not SO_SNDBUF, because a socket is counted as memory with its usual size.
    known.when_one_of(SYS_setsockopt, 2, &[SO_RCVTIMEO, SO_SNDTIMEO]);
    // Only the usual policy. With a lower one, a program could wait for a core on purpose.
    known.when_one_of(SYS_sched_setscheduler, 1, &[SCHED_OTHER]);
    known.when_one_of(SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_NO_NEW_PRIVS]);
    known.when(SYS_prctl, &[int(0, Eq, PR_SET_PDEATHSIG), int(1, Eq, SIGKILL)]);
    known
}

fn refused_calls(setup: &Setup) -> Rules {
    let mut refused = Rules::default();
    let extra = extra_calls(setup);
    refused.always(syscalls::REFUSED.iter().filter(|call| !extra.contains(call)));
    for flag in [
        CLONE_NEWUSER,
        CLONE_NEWNS,
        CLONE_NEWPID,
        CLONE_NEWNET,
        CLONE_NEWIPC,
        CLONE_NEWUTS,
        CLONE_NEWCGROUP,
    ] {
        refused.when(SYS_clone, &[has(0, flag)]);
    }
    // The end of such a child would signal its parent, and that would seem to come from outside.
    for signal in syscalls::killing_or_stopping() {
        refused.when(SYS_clone, &[masked(0, CSIGNAL, signal)]);
    }
    // A thread with descriptors of its own would hide them from the poll.
    refused.when(SYS_clone, &[masked(0, CLONE_THREAD | CLONE_FILES, CLONE_THREAD)]);
    refused.when(SYS_close_range, &[has(2, CLOSE_RANGE_UNSHARE as c_int)]);
    for argument in [0, 1].into_iter().filter(|_| !setup.allow.processes) {
        refused.when(SYS_setpgid, &[int(argument, Ne, 0)]);
    }
    // The C library asks the name service through a local socket, which is not worth a remark.
    refused.when(SYS_socket, &[int(0, Ne, AF_INET), int(0, Ne, AF_INET6)]);
    refused.when(SYS_socketpair, &[int(0, Ne, AF_UNIX)]);
    for (call, flags) in arch::OPENS {
        // Before Linux 6.2, Landlock lets a file be truncated by an open that does not write.
        for mode in [O_RDONLY, O_WRONLY | O_RDWR] {
            refused.when(*call, &[masked(*flags, O_ACCMODE | O_TRUNC, mode | O_TRUNC)]);
        }
    }
    if setup.allow.loopback {
        // Any other protocol would make the kernel load a module.
        refused.when(SYS_socket, &[0, IPPROTO_TCP, IPPROTO_UDP].map(|known| int(2, Ne, known)));
    } else {
        // With an address, one end of a datagram pair can reach any named socket.
        refused.when(SYS_sendto, &[long(4, Ne, 0)]);
    }
    if setup.role == Role::Tool {
        for kind in [SOCK_DGRAM, SOCK_RAW] {
            refused.when(SYS_socketpair, &[masked(1, 0xf, kind)]);
        }
    }
    refused
}

/// Installs, in the calling thread, the filters that need no decision.
pub fn install_shared(setup: &Setup) -> io::Result<()> {
    let mut unsupported = Rules::default();
    unsupported.always(syscalls::EXTENDED_ATTRIBUTES);
    if setup.isolation != Isolation::Namespaces {
        // It could take the whole disk between two polls. The C library then writes zeros instead.
        unsupported.always(&[SYS_fallocate]);
    }
    // Of two filters that both answer with an errno, the later one wins.
    let filters = [
        known_calls(setup).compile(SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?,
        refused_calls(setup).failing_with(EPERM)?,
        unsupported.failing_with(EOPNOTSUPP)?,
    ];
    filters
        .iter()
        .try_for_each(|filter| seccompiler::apply_filter(filter).map_err(io::Error::other))
}

/// The calls that are refused unless `calls.rs` decides otherwise. Calls with a target are not among them.
fn guarded_calls(setup: &Setup) -> Rules {
    let mut guarded = Rules::default();
    guarded.always(syscalls::SHARED_SEGMENTS);
    if !setup.allow.loopback {
        guarded.always(&[SYS_socket]);
    }
    if !setup.may_fork() {
        guarded.always(arch::FORKS);
    }
    // It keeps its address where a filter cannot look, and it can hide open files inside a socket.
    if setup.role == Role::Solution && setup.isolation != Isolation::Namespaces {
        guarded.always(&[SYS_sendmsg]);
    }
    if setup.isolation == Isolation::Landlock {
        guarded.always(syscalls::changes_to_metadata());
    }
    guarded
}

/// A filter that passes calls to a listener.
pub struct ListeningFilter(BpfProgram);

impl ListeningFilter {
    /// A fork that carries `fork_key` is the launcher's own, and is let through.
    pub fn compile(setup: &Setup, host: HostLimits, fork_key: u64) -> io::Result<ListeningFilter> {
        let mut passed = guarded_calls(setup);
        passed.always(syscalls::SIGNALS.iter().map(|(call, _)| call).chain(&[SYS_timer_create]));
        syscalls::SETTINGS.iter().for_each(|call| passed.when(*call, &[int(0, Ne, 0)]));
        for (call, resource) in arch::LIMIT_SETTERS {
            passed
                .when(*call, &[int(*resource, Eq, RLIMIT_CPU as c_int), long(resource + 1, Ne, 0)]);
        }
        let is_not_ours = long(KEY_ARGUMENT, Ne, fork_key);
        if host.has_few_tasks {
            passed.when(SYS_clone, std::slice::from_ref(&is_not_ours));
            passed.always(arch::FORKS);
        }
        if !setup.may_fork() {
            passed.when(SYS_clone, &[masked(0, CLONE_THREAD, 0), is_not_ours]);
        }
        if setup.role == Role::Solution {
            passed.when(SYS_mmap, &[has(3, MAP_SHARED)]);
        }
        if host.address_space.is_some() {
            passed.always(&[SYS_mmap]);
        }
        if setup.isolation == Isolation::Landlock {
            passed.always(syscalls::changes_to_names());
            for (call, flags) in arch::OPENS {
                passed.when(*call, &[has(*flags, O_TMPFILE)]);
                passed.when(*call, &[has(*flags, O_CREAT | O_EXCL)]);
            }
        }
        // The crate has no action for a listener, so another one stands in for it.
        let stand_in = SeccompAction::Trace(0);
        let mut program = passed.compile(stand_in.clone(), SeccompAction::Allow)?;
        let returns = program.iter_mut().filter(|step| u32::from(step.code) == BPF_RET | BPF_K);
        for step in returns.filter(|step| step.k == u32::from(stand_in.clone())) {
            step.k = SECCOMP_RET_USER_NOTIF;
        }
        Ok(ListeningFilter(program))
    }

    /// Installs it in the calling thread. `None` if the kernel refuses, as it does when a container
    /// already has a listener.
    pub fn install(&self) -> Option<OwnedFd> {
        let program =
            sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut().cast() };
        // With this flag, from Linux 5.19, a signal cannot interrupt a call that is being answered.
        [SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0].into_iter().find_map(|flag| {
            let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | flag;
            // SAFETY: the kernel only reads the program, whose steps have the layout of `sock_filter`.
            let fd = unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) };
            // SAFETY: the descriptor is new, and nothing else owns it.
            (fd >= 0).then(|| unsafe { OwnedFd::from_raw_fd(fd as c_int) })
        })
    }
}

/// Forks with the key that the filter lets through. A program cannot learn the key, because it can
/// read neither the filter nor the launcher's memory.
///
/// # Safety
///
/// The child must only make system calls, because the C library does not know of the fork.
pub unsafe fn fork(key: u64) -> pid_t {
    let none: c_long = 0;
    // SAFETY: with these flags the kernel reads no pointer, and the caller restricts the child.
    unsafe { syscall(SYS_clone, SIGCHLD as c_long, none, none, none, none, key) as pid_t }
}

/// The filter that each program adds when there is no listener.
pub struct RunFilter {
    program: BpfProgram,
    /// The instructions that compare with the program's own pid.
    pid_slots: Vec<usize>,
}

impl RunFilter {
    pub fn compile(setup: &Setup) -> io::Result<RunFilter> {
        const OWN_PID: c_int = 0x7ea5_1d00;
        let mut refused = guarded_calls(setup);
        for (call, _) in syscalls::SIGNALS.iter().filter(|_| !setup.allow.processes) {
            refused.when(*call, &[int(0, Ne, OWN_PID)]);
        }
        for call in syscalls::SETTINGS {
            refused.when(*call, &[int(0, Ne, 0), int(0, Ne, OWN_PID)]);
        }
        if !setup.may_fork() {
            refused.when(SYS_clone, &[masked(0, CLONE_THREAD, 0)]);
        }
        let program = refused.failing_with(EPERM)?;
        let pid_slots =
            (0..program.len()).filter(|slot| program[*slot].k == OWN_PID as u32).collect();
        Ok(RunFilter { program, pid_slots })
    }

    pub fn install(&mut self, pid: Pid) -> Result<(), Errno> {
        for slot in &self.pid_slots {
            self.program[*slot].k = pid.as_raw_pid() as u32;
        }
        seccompiler::apply_filter(&self.program).map_err(|_| last_errno())
    }
}
