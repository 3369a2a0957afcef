//! Watches one running program, stops it at its limits, and measures it.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group};

use super::command::Sample;
use super::streams::Streams;
use super::wire::{self, Reply, Request, Setup};
use super::{ExitStatus, Measurements, Role, SandboxLimits, StopReason, os};
use crate::model::Isolation;

/// Often enough to stop a program that fills memory within a few percent of its limit.
const TICK: Duration = Duration::from_millis(5);
/// A compiler's tree of processes costs more to measure, and needs less care.
const TOOL_TICK: Duration = Duration::from_millis(25);
/// For the costly measurements: the scratch folder and each thread's wait for a core.
const SLOW_TICK: Duration = Duration::from_millis(50);
/// How long one `Request::PauseWallClock` pauses the wall clock.
const PAUSE_LENGTH: Duration = Duration::from_millis(25);
/// The wait between reads. Waking the reader for every line would cost the program CPU time.
const READ_DELAY: Duration = Duration::from_millis(1);
/// After a read of this size there is no wait, so that the pipe does not fill.
const BUSY_READ: usize = 16 << 10;

/// What a launcher keeps from one run to the next.
pub(super) struct Launcher<'a> {
    pub socket: &'a UnixStream,
    pub setup: Setup,
    pub spool: File,
    /// Readable whenever a child may have ended.
    pub exits: UnixStream,
    pub jail: os::Jail,
    pub max_tasks: u64,
}

pub struct Supervisor<'a> {
    launcher: &'a Launcher<'a>,
    child: Pid,
    reaped: bool,
    limits: SandboxLimits,
    streams: Streams<'a>,
    monitor: os::ProcessMonitor,
    is_interactor: bool,
    tick: Duration,
    started: Instant,
    last_tick: Instant,
    last_slow_tick: Instant,
    paused_until: Instant,
    paused: Duration,
    peak: Sample,
    stopped: Option<StopReason>,
}

impl<'a> Supervisor<'a> {
    pub fn new(
        launcher: &'a Launcher<'a>,
        child: Pid,
        started: Instant,
        limits: SandboxLimits,
        streams: Streams<'a>,
        is_interactive: bool,
    ) -> Self {
        let is_tool = launcher.setup.role == Role::Tool;
        Supervisor {
            launcher,
            child,
            reaped: false,
            limits,
            streams,
            monitor: os::ProcessMonitor::new(
                child,
                is_tool || launcher.setup.isolation == Isolation::None,
            ),
            is_interactor: is_tool && is_interactive,
            tick: if is_tool && !is_interactive { TOOL_TICK } else { TICK },
            started,
            last_tick: started,
            last_slow_tick: started,
            paused_until: started,
            paused: Duration::ZERO,
            peak: Sample::default(),
            stopped: None,
        }
    }

    pub fn watch(mut self) -> io::Result<Measurements> {
        let mut next_read = self.started + 2 * READ_DELAY;
        let (status, resources) = loop {
            let now = Instant::now();
            let mut wake = self.last_tick + self.tick;
            let mut fds = vec![
                PollFd::new(self.launcher.socket, PollFlags::IN),
                PollFd::new(&self.launcher.exits, PollFlags::IN),
            ];
            if now < next_read {
                wake = wake.min(next_read);
            } else {
                fds.extend(self.streams.open_pipes().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
            }
            wire::wait(&mut fds, wake.saturating_duration_since(now))?;
            let is_ready = |fd: &PollFd<'_>| !fd.revents().is_empty();
            let (has_request, may_have_ended) = (is_ready(&fds[0]), is_ready(&fds[1]));
            let has_output = fds[2..].iter().any(is_ready);

            if may_have_ended && let Some(ended) = self.reap()? {
                break ended;
            }
            if has_request {
                match wire::receive(self.launcher.socket)?.0 {
                    Request::PauseWallClock => self.paused_until = Instant::now() + PAUSE_LENGTH,
                    _ => self.stop(StopReason::Asked),
                }
            }
            if has_output && self.streams.pump()? < BUSY_READ {
                next_read = Instant::now() + READ_DELAY;
            }
            if self.streams.overflowed() {
                self.stop(StopReason::Output);
            }
            if self.last_tick.elapsed() >= self.tick {
                self.measure()?;
            }
        };
        self.finish(status, &resources)
    }

    fn measure(&mut self) -> io::Result<()> {
        let now = Instant::now();
        self.paused += self.paused_until.min(now).saturating_duration_since(self.last_tick);
        self.last_tick = now;
        let sample = self.monitor.sample();
        self.peak.memory = self.peak.memory.max(sample.memory);
        self.peak.stack = self.peak.stack.max(sample.stack);
        self.peak.cpu = self.peak.cpu.max(sample.cpu);
        if sample.memory >= self.limits.memory {
            self.stop(StopReason::Memory);
        } else if sample.cpu >= self.limits.cpu {
            self.stop(StopReason::Cpu);
        } else if sample.tasks > self.launcher.max_tasks {
            self.stop(StopReason::Tasks);
        }
        if self.is_interactor {
            let is_listening = self.monitor.is_listening();
            if is_listening {
                self.paused_until = now + PAUSE_LENGTH;
            }
            wire::send(self.launcher.socket, &Reply::Listening(is_listening), &[])?;
        }
        if now - self.last_slow_tick >= SLOW_TICK {
            self.last_slow_tick = now;
            self.check_wall_and_scratch(now - self.started);
        }
        Ok(())
    }

    fn check_wall_and_scratch(&mut self, elapsed: Duration) {
        let charged = elapsed.saturating_sub(self.paused + self.monitor.waited_for_a_core());
        // The kernel records a wait for a core only when the wait ends, so a thread that is ready
        // to run is not stopped.
        if charged > self.limits.wall && !self.monitor.wants_a_core() {
            self.stop(StopReason::Wall);
        } else if elapsed > self.limits.ceiling() {
            self.stop(StopReason::Starved);
        } else if self.launcher.setup.isolation != Isolation::Namespaces && self.scratch_is_full() {
            self.stop(StopReason::Scratch);
        }
    }

    fn scratch_is_full(&self) -> bool {
        let setup = &self.launcher.setup;
        let mut bytes = self.monitor.unlinked_bytes();
        for (files, entry) in (0..).zip(walkdir::WalkDir::new(&setup.scratch)) {
            match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) => bytes += metadata.len(),
                Err(cause)
                    if cause.io_error().is_some_and(|io| io.kind() == io::ErrorKind::NotFound) => {}
                // A folder that cannot be looked into could hide any amount.
                Err(_) => return true,
            }
            if files > Role::MAX_SCRATCH_FILES || bytes > setup.role.scratch_bytes() + (1 << 20) {
                return true;
            }
        }
        false
    }

    fn stop(&mut self, reason: StopReason) {
        self.stopped.get_or_insert(reason);
        let _ = kill_process(self.child, Signal::KILL);
        let _ = kill_process_group(self.child, Signal::KILL);
    }

    fn reap(&mut self) -> io::Result<Option<(i32, libc::rusage)>> {
        let _ = (&self.launcher.exits).read(&mut [0; 64]);
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, for which zero is valid.
        let mut resources: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are to locals that outlive the call.
        match unsafe {
            libc::wait4(self.child.as_raw_pid(), &mut status, libc::WNOHANG, &mut resources)
        } {
            -1 => Err(io::Error::last_os_error()),
            0 => Ok(None),
            _ => {
                self.reaped = true;
                Ok(Some((status, resources)))
            }
        }
    }

    fn finish(&mut self, status: i32, resources: &libc::rusage) -> io::Result<Measurements> {
        let wall = self.started.elapsed();
        self.kill_remaining();
        // Bounded, since without a sandbox some stray process may still be writing.
        for _ in 0..64 {
            if self.streams.pump()? == 0 {
                break;
            }
        }
        if self.streams.overflowed() {
            self.stopped = Some(StopReason::Output);
        }
        let (output, stderr) = self.streams.finish();
        let duration =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Ok(Measurements {
            status: match libc::WIFEXITED(status) {
                true => ExitStatus::Exit(libc::WEXITSTATUS(status)),
                false => ExitStatus::Signal(libc::WTERMSIG(status)),
            },
            stopped: self.stopped,
            cpu: self.peak.cpu.max(duration(resources.ru_utime) + duration(resources.ru_stime)),
            wall,
            memory: self.peak.memory.max(resources.ru_maxrss as u64 * os::MAXRSS_UNIT),
            stack: self.peak.stack,
            output,
            stderr,
        })
    }

    /// Ends whatever the program left running.
    fn kill_remaining(&mut self) {
        if kill_process_group(self.child, Signal::KILL).is_ok() {
            let wait_for_group = || rustix::process::waitpgid(self.child, WaitOptions::empty());
            while rustix::io::retry_on_intr(wait_for_group).is_ok() {}
        }
        self.monitor.kill_strays();
    }
}

impl Drop for Supervisor<'_> {
    fn drop(&mut self) {
        if !self.reaped {
            self.stop(StopReason::Asked);
            self.kill_remaining();
        }
    }
}
