//! seccomp: which system calls a program may make.
//!
//! Installing a long filter costs as much as a short run. So the launcher installs the long ones
//! on itself, once, and each program adds only a short one for what the launcher still needs.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use rustix::io::Errno;
use rustix::process::Pid;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::sandbox::Role;
use crate::sandbox::errors::last_errno;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Streams and files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_openat, SYS_close, SYS_close_range, SYS_lseek, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat,
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_umask, SYS_copy_file_range, SYS_splice, SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom,
    SYS_shutdown, SYS_getsockopt,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
    // Threads and processes.
    SYS_clone, SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getpriority, SYS_prlimit64,
    // Signals and time.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_kill, SYS_tkill, SYS_tgkill,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_delete, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_eventfd2,
    // Queries about the process itself.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getrusage,
    SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo,
    // Calls that the launcher needs. They are harmless in a program: it lacks the capability, or
    // only restricts itself, or `RunFilter` refuses them.
    SYS_mount, SYS_umount2, SYS_mount_setattr, SYS_chroot, SYS_setresuid, SYS_setresgid, SYS_capset,
    SYS_seccomp, SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
    SYS_setpgid, SYS_fchmod,
];

/// Answered with EPERM. Any call on no list gets ENOSYS, so that a newer libc falls back.
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup, SYS_ptrace, SYS_keyctl, SYS_add_key,
    SYS_request_key, SYS_unshare, SYS_setns, SYS_setsid, SYS_fchmodat, SYS_fchown, SYS_fchownat,
    SYS_utimensat, SYS_truncate, SYS_memfd_create, SYS_shmget,
];

#[cfg(target_arch = "x86_64")]
mod legacy {
    use libc::*;
    #[rustfmt::skip]
    pub const ALLOWED: &[c_long] = &[
        SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_pipe, SYS_dup2,
        SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time,
        SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
    ];
    pub const REFUSED: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown];
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    /// Each with the position of its flags.
    pub const OPENS: &[(c_long, u8)] = &[(SYS_open, 1)];
}

#[cfg(not(target_arch = "x86_64"))]
mod legacy {
    use libc::c_long;
    /// `renameat` and `sendfile`, which the `libc` crate does not name everywhere.
    pub const ALLOWED: &[c_long] = &[38, 71];
    pub const REFUSED: &[c_long] = &[];
    pub const FORKS: &[c_long] = &[];
    pub const OPENS: &[(c_long, u8)] = &[];
}

/// For each call, the alternatives under which it matches. With none, it always does.
type Rules = BTreeMap<c_long, Vec<Condition>>;

/// An argument's position, a test and a value.
type Condition = (u8, SeccompCmpOp, c_int);

fn always<'a>(calls: impl IntoIterator<Item = &'a c_long>) -> Rules {
    calls.into_iter().map(|call| (*call, Vec::new())).collect()
}

fn one_of(argument: u8, values: &[c_int]) -> Vec<Condition> {
    values.iter().map(|value| (argument, SeccompCmpOp::Eq, *value)).collect()
}

fn masked(argument: u8, mask: c_int, value: c_int) -> Condition {
    (argument, SeccompCmpOp::MaskedEq(mask as u32 as u64), value)
}

fn compile(
    rules: Rules,
    on_match: SeccompAction,
    otherwise: SeccompAction,
) -> io::Result<BpfProgram> {
    let rule = |(argument, test, value): Condition| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            value as u32 as u64,
        )?])
    };
    let build = || {
        let mut compiled = BTreeMap::new();
        for (call, conditions) in rules {
            compiled.insert(call, conditions.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        SeccompFilter::new(compiled, otherwise, on_match, std::env::consts::ARCH.try_into()?)?
            .try_into()
    };
    build().map_err(|cause: seccompiler::BackendError| io::Error::other(cause))
}

fn refusing(rules: Rules) -> io::Result<BpfProgram> {
    compile(rules, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)
}

/// Installs, in the launcher, the filters that all its programs inherit.
pub fn install_shared(role: Role) -> io::Result<()> {
    let mut allowed = always(ALLOWED.iter().chain(legacy::ALLOWED));
    let harmless_ioctls = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    allowed.insert(SYS_ioctl, one_of(1, &harmless_ioctls.map(|request| request as c_int)));
    // Not F_SETOWN, which signals any process, nor leases, nor larger pipes.
    let harmless_fcntls =
        [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW];
    allowed.insert(SYS_fcntl, one_of(1, &harmless_fcntls));
    allowed.insert(
        SYS_prctl,
        one_of(0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS]),
    );

    let mut refused = always(REFUSED.iter().chain(legacy::REFUSED));
    let new_namespaces = [
        CLONE_NEWUSER,
        CLONE_NEWNS,
        CLONE_NEWPID,
        CLONE_NEWNET,
        CLONE_NEWIPC,
        CLONE_NEWUTS,
        CLONE_NEWCGROUP,
    ];
    refused.insert(SYS_clone, new_namespaces.map(|flag| masked(0, flag, flag)).to_vec());
    refused.insert(SYS_prlimit64, vec![(0, SeccompCmpOp::Ne, 0)]);
    for (call, flags) in [(SYS_openat, 2)].iter().chain(legacy::OPENS) {
        // Before Linux 6.2, Landlock lets a file be truncated by an open that does not write.
        let modes = [O_RDONLY, O_WRONLY | O_RDWR];
        refused.insert(
            *call,
            modes.map(|mode| masked(*flags, O_ACCMODE | O_TRUNC, mode | O_TRUNC)).to_vec(),
        );
    }
    if role == Role::Tool {
        allowed.extend(always(legacy::FORKS));
        // Linkers are started through such a pair. A datagram pair could reach any named socket.
        allowed.insert(
            SYS_socketpair,
            [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| masked(1, 0xf, kind)).to_vec(),
        );
    } else {
        refused.extend(always(legacy::FORKS.iter().chain(&[SYS_socketpair])));
        // Shared memory can be filled and then dropped from the resident count.
        let shared = MAP_SHARED | MAP_ANONYMOUS;
        refused.insert(SYS_mmap, vec![masked(3, shared, shared)]);
    }
    // Of two filters that both answer with an errno, the later one wins.
    let known = compile(allowed, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?;
    for filter in [known, refusing(refused)?] {
        seccompiler::apply_filter(&filter).map_err(io::Error::other)?;
    }
    Ok(())
}

/// A filter that refuses the calls that only the launcher needs, and signals to other processes.
pub struct RunFilter {
    program: BpfProgram,
    /// The instructions that compare with the program's own pid.
    pid_slots: Vec<usize>,
}

impl RunFilter {
    pub fn compile(role: Role) -> io::Result<RunFilter> {
        const OWN_PID: c_int = 0x7ea5_1d00;
        let mut refused = always(&[SYS_setpgid, SYS_fchmod]);
        for (call, signal) in [(SYS_kill, 1), (SYS_tkill, 1), (SYS_tgkill, 2)] {
            // SIGKILL is refused too, so a death by SIGKILL must have been caused by the host.
            refused.insert(
                call,
                vec![(0, SeccompCmpOp::Ne, OWN_PID), (signal, SeccompCmpOp::Eq, SIGKILL)],
            );
        }
        refused.insert(SYS_prctl, one_of(0, &[PR_SET_PDEATHSIG]));
        if role == Role::Solution {
            refused.insert(SYS_clone, vec![masked(0, CLONE_THREAD, 0)]);
        }
        let program = refusing(refused)?;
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
