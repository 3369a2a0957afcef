//! Watches one running program, stops it at its limits, and measures it.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group};

use super::disk_usage::Usage;
use super::measurements::Sample;
use super::rlimits::HostLimits;
use super::scratch::{FreeSpace, Scratch, ScratchState};
use super::stop_timer::StopTimer;
use super::streams::Streams;
use super::wall_clock::{MIN_PAUSE, WallClock};
use super::wire::{self, Reply, Request, Setup};
use super::{ExitStatus, Measurements, Refusal, Role, SandboxLimits, Shortage, StopReason, os};
use crate::model::{Isolation, MIB};

/// Often enough to stop a program that fills memory within a few percent of its limit.
const TICK: Duration = Duration::from_millis(5);
/// A compiler's tree of processes costs more to measure, and needs less care.
const TOOL_TICK: Duration = Duration::from_millis(25);
/// For the costly measurements: the scratch folder and each thread's wait for a core.
const SLOW_TICK: Duration = Duration::from_millis(50);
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
    pub host_limits: HostLimits,
    pub max_tasks: u64,
}

pub struct Supervisor<'a> {
    launcher: &'a Launcher<'a>,
    scratch: &'a mut Scratch,
    free_at_start: FreeSpace,
    lowest_free_bytes: u64,
    child: Pid,
    may_fork: bool,
    reaped: bool,
    limits: SandboxLimits,
    streams: Streams<'a>,
    monitor: os::ProcessMonitor,
    is_interactor: bool,
    tick: Duration,
    started: Instant,
    last_tick: Instant,
    last_slow_tick: Instant,
    clock: WallClock,
    is_clock_held: bool,
    stop_timer: Option<StopTimer>,
    was_paused: bool,
    /// Since the latest slow tick. Short stops, as from a tool that throttles processes, add up here.
    woken_late: Duration,
    peak: Sample,
    stopped: Option<StopReason>,
    stopped_on_an_estimate: bool,
}

impl<'a> Supervisor<'a> {
    pub fn new(
        launcher: &'a Launcher<'a>,
        scratch: &'a mut Scratch,
        child: Pid,
        (started, free_at_start): (Instant, FreeSpace),
        limits: SandboxLimits,
        streams: Streams<'a>,
        is_interactive: bool,
    ) -> Self {
        let is_tool = launcher.setup.role == Role::Tool;
        let may_fork = launcher.setup.may_fork() || launcher.setup.isolation == Isolation::None;
        Supervisor {
            launcher,
            scratch,
            free_at_start,
            lowest_free_bytes: free_at_start.bytes,
            child,
            may_fork,
            reaped: false,
            limits,
            streams,
            monitor: os::ProcessMonitor::new(&launcher.jail, child, may_fork),
            is_interactor: is_tool && is_interactive,
            tick: if is_tool && !is_interactive { TOOL_TICK } else { TICK },
            started,
            last_tick: started,
            last_slow_tick: started,
            clock: WallClock::default(),
            is_clock_held: false,
            stop_timer: limits.stop.map(StopTimer::new),
            was_paused: false,
            woken_late: Duration::ZERO,
            peak: Sample::default(),
            stopped: None,
            stopped_on_an_estimate: false,
        }
    }

    /// Also says whether the scratch folder is as it was.
    pub fn watch(mut self) -> io::Result<(Measurements, bool)> {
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
            let timeout = wake.saturating_duration_since(now);
            wire::wait(&mut fds, timeout)?;
            let asleep = now.elapsed();
            if asleep >= MIN_PAUSE {
                self.clock.suspended += asleep;
                self.was_paused = true;
            } else {
                self.woken_late += asleep.saturating_sub(timeout);
            }
            let is_ready = |fd: &PollFd<'_>| !fd.revents().is_empty();
            let (has_request, may_have_ended) = (is_ready(&fds[0]), is_ready(&fds[1]));
            let has_output = fds[2..].iter().any(is_ready);

            if may_have_ended && let Some(ended) = self.reap()? {
                break ended;
            }
            if has_request {
                match wire::receive(self.launcher.socket)?.0 {
                    Request::PauseWallClock(time) => {
                        self.clock.for_interactor =
                            (self.clock.for_interactor + time).min(self.started.elapsed());
                    }
                    Request::HoldWallClock(is_held) => self.is_clock_held = is_held,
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
        let (interval, calls) = (now - self.last_tick, self.launcher.jail.calls());
        let is_slow_tick = now - self.last_slow_tick >= SLOW_TICK;
        self.last_tick = now;
        let sample = self.monitor.sample(calls.unwrap_or_default(), is_slow_tick);
        self.peak.memory = self.peak.memory.max(sample.memory);
        self.peak.stack = self.peak.stack.max(sample.stack);
        self.peak.cpu = self.peak.cpu.max(sample.cpu);
        self.peak.tasks = self.peak.tasks.max(sample.tasks);
        if sample.memory >= self.limits.memory {
            self.stop(StopReason::Memory);
        } else if sample.cpu >= self.limits.cpu {
            self.stop(StopReason::Cpu);
        } else if sample.tasks > self.launcher.max_tasks {
            self.stop(StopReason::Tasks);
        }
        if sample.is_stopped && calls.is_some_and(|calls| !calls.prepared_a_signal) {
            self.clock.kept_waiting += interval;
            self.was_paused = true;
        }
        if self.is_clock_held {
            self.clock.suspended += interval;
        }
        if self.is_interactor {
            let is_listening = self.monitor.is_listening();
            if is_listening {
                self.clock.suspended += interval;
            }
            wire::send(self.launcher.socket, &Reply::Listening(is_listening), &[])?;
        }
        let elapsed = now - self.started;
        if self.stop_timer.as_mut().is_some_and(|timer| timer.is_due(elapsed, &self.clock)) {
            let _ = kill_process(self.child, Signal::TERM);
        }
        if is_slow_tick {
            self.last_slow_tick = now;
            self.clock.kept_waiting += self.monitor.new_wait_for_a_core(self.woken_late);
            self.woken_late = Duration::ZERO;
            let activity = || self.monitor.activity();
            let reason = match &self.stop_timer {
                Some(timer) => timer.check(elapsed, &self.clock),
                None => self.clock.check(elapsed, self.limits.wall, activity),
            };
            if let Some(reason) = reason {
                self.stop(reason);
            } else if self.check_scratch().1 {
                self.stop(StopReason::Scratch);
            }
        }
        Ok(())
    }

    /// How much the program may have written, and whether that is over its limit.
    fn check_scratch(&mut self) -> (Usage, bool) {
        self.lowest_free_bytes = self.lowest_free_bytes.min(self.scratch.free_space().bytes);
        let unnamed = if self.reaped { Default::default() } else { self.monitor.unnamed_files() };
        let elsewhere = self.launcher.jail.files_elsewhere();
        let is_too_much =
            |usage: Usage| usage.exceeds(self.limits.scratch, self.launcher.setup.role);
        let may_open = |lost: Usage| self.reaped || is_too_much(lost);
        let usage = self.scratch.usage((&elsewhere, unnamed), self.free_at_start, may_open);
        let is_over = is_too_much(usage.estimated);
        if is_over && self.stopped.is_none() {
            self.stopped_on_an_estimate = !is_too_much(usage.measured);
        }
        (usage.estimated, is_over)
    }

    /// Whether the host's disk may have had too little room for this run.
    fn lacked_disk(&self, measured: &Measurements, usage: Option<&Usage>) -> bool {
        let needed = Role::Solution.scratch_bytes();
        // A tool may write far more, and a linker removes what it could not finish.
        let says_so = self.launcher.setup.role == Role::Tool
            && self.lowest_free_bytes < self.limits.scratch
            && measured.says_no_space();
        let has_little_left = |usage: &Usage| {
            let room = self
                .free_at_start
                .bytes
                .min(self.scratch.free_space().bytes.saturating_add(usage.bytes));
            room < needed || !self.scratch.can_write()
        };
        !self.scratch.has_own_file_system()
            && (self.lowest_free_bytes < MIB || says_so || usage.is_some_and(has_little_left))
    }

    /// A limit that the program may have met. Where the kernel enforces it, the launcher sees only
    /// how near the program came.
    fn refusal_by_the_kernel(&self) -> Option<Refusal> {
        let is_near_task_limit = self.peak.tasks * 4 >= self.launcher.max_tasks * 3;
        let is_full = self.scratch.has_own_file_system() && self.lowest_free_bytes < MIB;
        is_near_task_limit.then_some(Refusal::Thread).or(is_full.then_some(Refusal::ScratchSpace))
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

    fn finish(
        &mut self,
        status: i32,
        resources: &libc::rusage,
    ) -> io::Result<(Measurements, bool)> {
        let wall = self.started.elapsed();
        // A signal goes through the filter's listener, which costs much in a short run.
        if self.may_fork {
            self.kill_remaining();
        }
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
        let (state, calls) = (self.scratch.inspect(), self.launcher.jail.calls());
        let wrote_files = state == ScratchState::Written
            || calls.is_some_and(|calls| calls.unnamed_files > 0)
            || !self.launcher.jail.files_elsewhere().is_empty();
        let (usage, is_over) = wrote_files.then(|| self.check_scratch()).unzip();
        if is_over == Some(true) {
            self.stopped.get_or_insert(StopReason::Scratch);
        }
        let duration =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        // Such a launcher has run nothing else, and has now waited for every process.
        let of_all = self.launcher.setup.allow.processes.then(usage_of_children);
        let resources = of_all.as_ref().unwrap_or(resources);
        let cpu = self.peak.cpu.max(duration(resources.ru_utime) + duration(resources.ru_stime));
        let status = match libc::WIFEXITED(status) {
            true => ExitStatus::Exit(libc::WEXITSTATUS(status)),
            false => ExitStatus::Signal(libc::WTERMSIG(status)),
        };
        if self.stop_timer.as_ref().is_some_and(|timer| timer.has_ended(status)) {
            self.stopped.get_or_insert(StopReason::Terminated);
        }
        let host_limit =
            self.launcher.host_limits.shortage(calls, &self.limits, (status, cpu), wrote_files);
        let mut measured = Measurements {
            status,
            stopped: self.stopped,
            stopped_on_an_estimate: self.stopped_on_an_estimate,
            cpu,
            wall,
            memory: self.peak.memory.max(resources.ru_maxrss as u64 * os::MAXRSS_UNIT),
            stack: self.peak.stack,
            output,
            stderr,
            refused: calls.and_then(|calls| calls.refused).max(self.refusal_by_the_kernel()),
            shortage: host_limit,
            was_paused: self.was_paused,
            may_have_signalled_itself: calls.is_none_or(|calls| calls.prepared_a_signal),
        };
        if self.lacked_disk(&measured, usage.as_ref()) {
            measured.shortage = Some(Shortage::Disk);
        }
        Ok((measured, state == ScratchState::Untouched))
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

fn usage_of_children() -> libc::rusage {
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut resources: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a local that outlives the call.
    unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut resources) };
    resources
}

impl Drop for Supervisor<'_> {
    fn drop(&mut self) {
        if !self.reaped {
            self.stop(StopReason::Asked);
            self.kill_remaining();
        }
    }
}
