//! Starts one program.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, WaitOptions, setrlimit};

use super::errors::{SpawnError, last_errno, step};
use super::rlimits::resource_limits;
use super::wire::Setup;
use super::{Command, os};

const EXECUTE: &str = "execute";
/// What `execve` gives for a file that is no program, or that names a bad loader.
const BAD_BINARY: [Errno; 8] = [
    Errno::NOEXEC,
    Errno::NOENT,
    Errno::ACCESS,
    Errno::INVAL,
    Errno::IO,
    Errno::NOTDIR,
    Errno::NAMETOOLONG,
    Errno::LOOP,
];

/// The inner error is the reason why the kernel could not execute a submitted binary.
pub fn spawn(
    command: &Command,
    setup: &Setup,
    stdio: [BorrowedFd<'_>; 3],
    jail: &mut os::Jail,
) -> io::Result<Result<Pid, Errno>> {
    let scratch = setup.scratch();
    let home = scratch.to_string_lossy();
    let basics = [
        ("PATH", "/usr/bin:/bin"),
        ("LANG", "C.UTF-8"),
        ("HOME", &home),
        ("TMPDIR", &home),
        ("USER", "gavel"),
        // The search for leaks starts a process and traces the program, and both are refused.
        ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"),
        ("UBSAN_OPTIONS", "print_stacktrace=1"),
    ];
    let own = command.env.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let variables: BTreeMap<&str, &str> = basics.into_iter().chain(own).collect();
    let env = c_strings(variables.iter().map(|(name, value)| format!("{name}={value}")))?;
    let argv = c_strings(command.argv.iter().cloned())?;
    let (argv_pointers, env_pointers) = (pointers(&argv), pointers(&env));
    let limits = resource_limits(&command.limits);
    let fork_key = jail.fork_key();
    // Everything is prepared before the fork, because the child must not allocate.
    let mut exec_program = || -> Result<(), SpawnError> {
        rustix::process::setpgid(None, None).map_err(|errno| ("make a process group", errno))?;
        rustix::stdio::dup2_stdin(stdio[0])
            .and_then(|()| rustix::stdio::dup2_stdout(stdio[1]))
            .and_then(|()| rustix::stdio::dup2_stderr(stdio[2]))
            .map_err(|errno| ("connect the streams", errno))?;
        for &(resource, limit) in &limits {
            setrlimit(resource, limit).map_err(|errno| ("set a limit", errno))?;
        }
        // SAFETY: the default action runs none of our code.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        jail.confine(stdio)?;
        // SAFETY: both arrays end with a null pointer, and point into strings that outlive the call.
        unsafe { libc::execve(argv_pointers[0], argv_pointers.as_ptr(), env_pointers.as_ptr()) };
        Err((EXECUTE, last_errno()))
    };
    let mut tries_left = 200;
    loop {
        match fork(fork_key, &mut exec_program)? {
            Ok(child) => return Ok(Ok(child)),
            Err((name, errno))
                if name == EXECUTE
                    && command.is_submitted_binary
                    && (BAD_BINARY.contains(&errno) || os::is_bad_loader(errno)) =>
            {
                return Ok(Err(errno));
            }
            // Another thread of the grader forked while the binary was still open for writing.
            Err((_, Errno::TXTBSY)) if tries_left > 0 => {
                tries_left -= 1;
                std::thread::sleep(Duration::from_millis(10));
            }
            Err((name, Errno::ACCESS)) => {
                return Err(io::Error::other(format!(
                    "cannot start {}: {name}: permission denied; every user must be able to run it, \
                     and TMPDIR must not be mounted noexec",
                    command.argv[0]
                )));
            }
            Err((name, errno)) => {
                return step(format_args!("cannot start {}: {name}", command.argv[0]), Err(errno));
            }
        }
    }
}

/// Runs `body` in a child, and returns once that has executed or failed to.
///
/// `vfork` is quicker, but then the program's peak memory would start from the launcher's.
fn fork(
    fork_key: u64,
    body: &mut dyn FnMut() -> Result<(), SpawnError>,
) -> io::Result<Result<Pid, (String, Errno)>> {
    let (mut reader, mut writer) = io::pipe()?;
    // SAFETY: the child only makes system calls, so it needs no lock that another thread may hold.
    let forked = unsafe { os::fork(fork_key) };
    if forked == 0 {
        if let Err((name, errno)) = body() {
            let _ = writer.write_all(&errno.raw_os_error().to_le_bytes());
            let _ = writer.write_all(name.as_bytes());
        }
        // SAFETY: `_exit` ends the child without running the launcher's clean-up twice.
        unsafe { libc::_exit(127) };
    }
    let child = step("fork", Pid::from_raw(forked.max(0)).ok_or_else(last_errno))?;
    drop(writer);
    // A successful exec closes the pipe with nothing in it.
    let mut failure = Vec::new();
    reader.read_to_end(&mut failure)?;
    let Some((errno, name)) = failure.split_first_chunk() else { return Ok(Ok(child)) };
    rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(child), WaitOptions::empty()))?;
    Ok(Err((
        String::from_utf8_lossy(name).into_owned(),
        Errno::from_raw_os_error(i32::from_le_bytes(*errno)),
    )))
}

fn c_strings(strings: impl Iterator<Item = String>) -> io::Result<Vec<CString>> {
    strings.map(|string| Ok(CString::new(string)?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
