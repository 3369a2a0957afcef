//! The lists of system calls from which the filters are made.

use libc::*;

use crate::sandbox::measurements::KILLING_SIGNALS;

#[rustfmt::skip]
pub const ALLOWED: &[c_long] = &[
    // Streams and files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_openat, SYS_close, SYS_close_range, SYS_lseek, SYS_dup, SYS_dup3,
    SYS_pipe2, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
    SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat,
    SYS_mknodat, SYS_symlinkat, SYS_ftruncate, SYS_fallocate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_umask, SYS_copy_file_range, SYS_splice, SYS_readahead, arch::SENDFILE, arch::FADVISE,
    // Socket pairs.
    SYS_socketpair, SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockopt,
    SYS_getsockname, SYS_getpeername,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_membarrier,
    // Threads and processes.
    SYS_clone, SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_setaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getpriority, SYS_prlimit64, SYS_setpgid,
    // Signals and time.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_epoll_pwait2, SYS_eventfd2,
    // Queries about the process itself.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getrusage,
    SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo,
    // Calls that the launcher needs. They are harmless in a program, which lacks the capability
    // or only restricts itself.
    SYS_mount, SYS_umount2, SYS_mount_setattr, SYS_chroot, SYS_setresuid, SYS_setresgid,
    SYS_setfsuid, SYS_setfsgid, SYS_setgroups, SYS_capset, SYS_seccomp, SYS_landlock_create_ruleset,
    SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// Allowed under `allow = ["loopback"]`.
pub const NETWORK: &[c_long] = &[
    SYS_connect,
    SYS_bind,
    SYS_listen,
    SYS_accept,
    SYS_accept4,
    SYS_setsockopt,
    SYS_sendmmsg,
    SYS_recvmmsg,
];

/// Allowed under `allow = ["processes"]`. The launcher needs `kcmp` to count their memory.
pub const PROCESS_TREE: &[c_long] = &[SYS_setsid, SYS_kcmp];

/// Answered with EPERM, unless they are allowed above. Any call on no list gets ENOSYS, so that a newer libc falls back.
#[rustfmt::skip]
pub const REFUSED: &[c_long] = &[
    SYS_connect, SYS_bind, SYS_io_uring_setup, SYS_ptrace, SYS_keyctl, SYS_add_key, SYS_request_key,
    SYS_unshare, SYS_setns, SYS_setsid, SYS_setpriority,
];

/// Answered as by a file system that has no extended attributes. Programs that copy files expect that.
#[rustfmt::skip]
pub const EXTENDED_ATTRIBUTES: &[c_long] = &[
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// Each with the position of its signal. The first argument is the target.
pub const SIGNALS: &[(c_long, u8)] =
    &[(SYS_kill, 1), (SYS_tkill, 1), (SYS_tgkill, 2), (SYS_rt_sigqueueinfo, 1)];

pub fn killing_or_stopping() -> impl Iterator<Item = c_int> {
    KILLING_SIGNALS.into_iter().chain([SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU])
}

/// They change the process or thread that their first argument names, where 0 is the caller.
pub const SETTINGS: &[c_long] = &[SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler];

/// They make memory that no process's resident count shows.
pub const SHARED_SEGMENTS: &[c_long] = &[SYS_memfd_create, SYS_shmget];

/// They change a file in ways that Landlock does not guard, or not on every kernel.
pub fn changes_to_metadata() -> impl Iterator<Item = &'static c_long> {
    const ALL: &[c_long] =
        &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_truncate];
    ALL.iter().chain(arch::CHANGES_TO_METADATA)
}

/// They add, move or remove a file's name.
pub fn changes_to_names() -> impl Iterator<Item = &'static c_long> {
    const ALL: &[c_long] = &[SYS_renameat2, arch::RENAMEAT, SYS_linkat, SYS_unlinkat];
    ALL.iter().chain(arch::CHANGES_TO_NAMES)
}

#[cfg(target_arch = "x86_64")]
pub mod arch {
    use libc::*;

    pub const RENAMEAT: c_long = SYS_renameat;
    pub const SENDFILE: c_long = SYS_sendfile;
    pub const FADVISE: c_long = SYS_fadvise64;
    #[rustfmt::skip]
    pub const ALLOWED: &[c_long] = &[
        SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
        SYS_mknod, SYS_rmdir, SYS_symlink, SYS_pipe, SYS_dup2, SYS_poll, SYS_select, SYS_epoll_create,
        SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time, SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit,
        SYS_setrlimit,
    ];
    pub const CHANGES_TO_METADATA: &[c_long] =
        &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes];
    pub const CHANGES_TO_NAMES: &[c_long] = &[SYS_rename, SYS_link, SYS_unlink];
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    /// Each with the position of its flags.
    pub const OPENS: &[(c_long, u8)] = &[(SYS_openat, 2), (SYS_open, 1)];
    /// Each with the position of its resource.
    pub const LIMIT_SETTERS: &[(c_long, u8)] = &[(SYS_prlimit64, 1), (SYS_setrlimit, 0)];
}

/// The generic table of aarch64 and riscv64. The `libc` crate does not name its first three calls.
#[cfg(not(target_arch = "x86_64"))]
pub mod arch {
    use libc::{SYS_openat, SYS_prlimit64, c_long};

    pub const RENAMEAT: c_long = 38;
    pub const SENDFILE: c_long = 71;
    pub const FADVISE: c_long = 223;
    pub const ALLOWED: &[c_long] = &[];
    pub const CHANGES_TO_METADATA: &[c_long] = &[];
    pub const CHANGES_TO_NAMES: &[c_long] = &[];
    pub const FORKS: &[c_long] = &[];
    pub const OPENS: &[(c_long, u8)] = &[(SYS_openat, 2)];
    pub const LIMIT_SETTERS: &[(c_long, u8)] = &[(SYS_prlimit64, 1)];
}
