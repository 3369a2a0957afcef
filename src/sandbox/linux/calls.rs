//! Answers the system calls that the filter passes on, and records what they show.
//!
//! This runs in a second thread of the launcher, which starts before the filters and so has none.
//! Another thread of the program can change its memory while a call waits here. So a call is let
//! through only for what its registers say, or if Landlock will still check it.

use std::io;
use std::mem::offset_of;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use libc::{c_int, c_long, seccomp_notif, seccomp_notif_addfd, seccomp_notif_resp};
use rustix::io::Errno;

use super::file_calls::{self, Answer, Caller};
use super::proc_files::{self, HostMemory};
use super::seccomp::{self, ListeningFilter};
use super::syscalls::{self, arch, killing_or_stopping};
use super::user;
use crate::memo::lock;
use crate::sandbox::Refusal;
use crate::sandbox::errors::{last_errno, step};
use crate::sandbox::measurements::CallRecord;
use crate::sandbox::rlimits::HostLimits;
use crate::sandbox::wire::Setup;

/// Each semaphore holds a page of memory.
const MAX_UNNAMED_FILES: u64 = 10_000;

/// The record of the current run.
pub type SharedRecord = Arc<Mutex<CallRecord>>;

struct Listener {
    may_fork: bool,
    /// Its PID namespace keeps a signal among the program's own processes.
    may_signal_others: bool,
    scratch: PathBuf,
    has_little_address_space: bool,
    host_memory: Arc<HostMemory>,
    record: SharedRecord,
}

/// Installs the filters in the calling thread. Returns `None` if this host allows no listener.
pub fn install_filters(
    setup: &Setup,
    host: HostLimits,
    fork_key: u64,
    host_memory: Arc<HostMemory>,
    own_user: Option<u32>,
) -> io::Result<Option<SharedRecord>> {
    let record = SharedRecord::default();
    let listener = Listener {
        may_fork: setup.may_fork(),
        may_signal_others: setup.allow.processes,
        scratch: setup.scratch(),
        has_little_address_space: host.address_space.is_some(),
        host_memory,
        record: Arc::clone(&record),
    };
    let handed_over: Arc<OnceLock<Option<OwnedFd>>> = Arc::default();
    let received = Arc::clone(&handed_over);
    let serve = move || {
        if let Some(fd) = received.wait() {
            user::look_as(own_user, || listener.serve(fd));
            // With no one to answer, the launcher's own calls would wait for ever.
            std::process::exit(1);
        }
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(serve);
    step("start a thread", thread)?;
    step("install the seccomp filter", seccomp::install_shared(setup))?;
    let filter = ListeningFilter::compile(setup, host, fork_key)?;
    // Before Linux 5.9, a listener cannot both let a call through and hand over a file.
    let fd = proc_files::is_kernel_at_least(5, 9).then(|| filter.install()).flatten();
    Ok(handed_over.get_or_init(|| fd).is_some().then_some(record))
}

/// Reads a struct that a call points to. It is `None` if the program has a second thread, which
/// could change the struct after this look.
fn read_struct<const SIZE: usize>(caller: &Caller<'_>, address: u64) -> Option<[u8; SIZE]> {
    let mut bytes = [0; SIZE];
    let is_alone = proc_files::tasks_of(&caller.thread.to_string()).count() == 1;
    (is_alone && caller.read_memory(address, &mut bytes) == Ok(SIZE)).then_some(bytes)
}

/// Whether a `msghdr` surely has no address and carries no descriptors.
fn is_plain_message(caller: &Caller<'_>, address: u64) -> bool {
    let fields = [offset_of!(libc::msghdr, msg_name), offset_of!(libc::msghdr, msg_control)];
    read_struct::<{ size_of::<libc::msghdr>() }>(caller, address).is_some_and(|header| {
        fields.into_iter().all(|offset| header[offset..].starts_with(&0_usize.to_ne_bytes()))
    })
}

/// Whether a timer with this `sigevent` surely cannot kill or stop the program.
fn is_harmless_timer(caller: &Caller<'_>, address: u64) -> bool {
    let is_harmless = |event: [u8; size_of::<libc::sigevent>()]| {
        let signal = &event[offset_of!(libc::sigevent, sigev_signo)..];
        !killing_or_stopping().any(|known| signal.starts_with(&known.to_ne_bytes()))
    };
    address == 0 || read_struct(caller, address).is_some_and(is_harmless)
}

impl Listener {
    /// Returns only if the descriptor stops working.
    fn serve(&self, fd: &OwnedFd) {
        let launcher = std::process::id();
        loop {
            // SAFETY: the struct is plain integers, and the kernel requires it to be zero.
            let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: this request writes one `seccomp_notif`.
            if unsafe { libc::ioctl(fd.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) } < 0
            {
                // These mean a signal, or a caller that has died.
                if [Errno::INTR, Errno::NOENT].contains(&last_errno()) {
                    continue;
                }
                return;
            }
            let answer = if call.pid == launcher { Answer::Proceed } else { self.decide(&call) };
            self.send(fd, call.id, answer);
        }
    }

    fn note(&self, change: impl FnOnce(&mut CallRecord)) {
        change(&mut lock(&self.record));
    }

    fn decide(&self, call: &seccomp_notif) -> Answer {
        let (number, arguments) = (c_long::from(call.data.nr), call.data.args);
        let caller = Caller { thread: call.pid, scratch: &self.scratch };
        let target = arguments[0] as c_int;
        let is_own_target = || Path::new(&format!("/proc/{}/task/{target}", call.pid)).exists();
        if let Some((_, signal)) = syscalls::SIGNALS.iter().find(|(known, _)| *known == number) {
            let signal = arguments[usize::from(*signal)] as c_int;
            if !self.may_signal_others && !is_own_target() {
                return Answer::Refuse(Refusal::Signal);
            }
            self.note(|record| {
                record.prepared_a_signal |= killing_or_stopping().any(|known| known == signal)
            });
        } else if syscalls::SETTINGS.contains(&number) && target != 0 && !is_own_target() {
            return Answer::Done(Err(Errno::PERM));
        } else if let Some((_, at)) = arch::LIMIT_SETTERS.iter().find(|(known, _)| *known == number)
        {
            let (resource, new) = (arguments[usize::from(*at)], arguments[usize::from(*at) + 1]);
            let sets_cpu_limit = resource as c_int == libc::RLIMIT_CPU as c_int && new != 0;
            self.note(|record| record.prepared_a_signal |= sets_cpu_limit);
        } else if syscalls::SETTINGS.contains(&number) {
            // Its target is one of the program's own threads.
        } else if number == libc::SYS_timer_create {
            let is_harmless = is_harmless_timer(&caller, arguments[1]);
            self.note(|record| record.prepared_a_signal |= !is_harmless);
        } else if number == libc::SYS_clone || arch::FORKS.contains(&number) {
            let is_thread =
                number == libc::SYS_clone && arguments[0] as c_int & libc::CLONE_THREAD != 0;
            if !self.may_fork && !is_thread {
                return Answer::Refuse(Refusal::Process);
            }
            self.note(|record| record.started_a_task = true);
        } else if number == libc::SYS_mmap {
            self.note_mapping(call.pid, arguments[1], arguments[3] as c_int);
        } else if number == libc::SYS_sendmsg {
            if !is_plain_message(&caller, arguments[1]) {
                return Answer::Refuse(Refusal::Network);
            }
        } else if number == libc::SYS_socket {
            return Answer::Refuse(Refusal::Network);
        } else if syscalls::SHARED_SEGMENTS.contains(&number) {
            return Answer::Refuse(Refusal::SharedSegment);
        } else {
            return file_calls::answer(&caller, number, arguments);
        }
        Answer::Proceed
    }

    fn note_mapping(&self, thread: u32, length: u64, flags: c_int) {
        let needed = self.has_little_address_space.then(|| {
            let sizes = proc_files::read(&format!("/proc/{thread}/statm"));
            let pages: u64 = sizes.split(' ').next().and_then(|it| it.parse().ok()).unwrap_or(0);
            (pages * rustix::param::page_size() as u64).saturating_add(length)
        });
        self.note(|record| {
            record.address_space = record.address_space.max(needed);
            // A mapping of /dev/zero is anonymous too, and the flags do not show that.
            if flags & libc::MAP_SHARED != 0 {
                record.shared_bytes = record.shared_bytes.saturating_add(length);
                record.shared_on_host =
                    record.shared_on_host.or_else(|| self.host_memory.shared_bytes());
            }
        });
    }

    fn send(&self, fd: &OwnedFd, id: u64, answer: Answer) {
        let mut response = seccomp_notif_resp { id, val: 0, error: 0, flags: 0 };
        let outcome = match answer {
            Answer::Proceed => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                Ok(0)
            }
            Answer::Refuse(refusal) => {
                self.note(|record| record.refused = record.refused.max(Some(refusal)));
                Err(Errno::PERM)
            }
            Answer::Done(outcome) => outcome.map(|()| 0),
            Answer::Opened(file) => file.and_then(|file| self.hand_over(fd, id, &file)),
        };
        match outcome {
            Ok(value) => response.val = value.into(),
            Err(errno) => response.error = -errno.raw_os_error(),
        }
        // SAFETY: this request reads one `seccomp_notif_resp`. It fails if the caller has died.
        unsafe { libc::ioctl(fd.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Gives the caller a copy of `file`, and returns its descriptor there.
    fn hand_over(&self, fd: &OwnedFd, id: u64, file: &OwnedFd) -> Result<c_int, Errno> {
        self.note(|record| record.unnamed_files += 1);
        if lock(&self.record).unnamed_files > MAX_UNNAMED_FILES {
            return Err(Errno::NOSPC);
        }
        let (srcfd, newfd_flags) = (file.as_raw_fd() as u32, libc::O_CLOEXEC as u32);
        let request = seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags };
        // SAFETY: this request reads one `seccomp_notif_addfd`.
        match unsafe { libc::ioctl(fd.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) } {
            ..0 => Err(last_errno()),
            added => Ok(added),
        }
    }
}
