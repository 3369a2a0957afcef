//! The verdicts that follow from how a program ran, whatever it printed.

use super::CaseVerdict;
use crate::model::{Language, Limits, Verdict, WantedExit, is_near_limit, text};
use crate::sandbox::{ExitStatus, Measurements, Refusal, StopReason, stack_ceiling};

/// Whether the run ended by itself over the limit, so that a quieter moment might let it pass.
pub fn is_just_over(measured: &Measurements, limits: Limits) -> bool {
    measured.stopped.is_none() && measured.cpu > limits.time && is_close(measured, limits)
}

/// Whether the run ended so near the time limit that noise may have decided its verdict.
pub fn is_close(measured: &Measurements, limits: Limits) -> bool {
    measured.stopped != Some(StopReason::Cpu)
        && is_near_limit(measured.cpu.as_secs_f64(), limits.time.as_secs_f64())
}

/// Whether the run ended by itself over the limit, but so near that a slow spell could be the cause.
pub fn may_have_met_a_slow_spell(measured: &Measurements, limits: Limits) -> bool {
    measured.stopped.is_none()
        && measured.cpu > limits.time
        && measured.cpu <= limits.slow_spell_time()
}

/// Replaces a failure with a judge error if the host may have caused it.
pub fn blame_host(check: &mut CaseVerdict, measured: &Measurements) {
    let is_own_excess = matches!(
        measured.stopped,
        Some(StopReason::Output | StopReason::Memory | StopReason::Scratch)
    );
    let cause = match measured.shortage {
        _ if check.verdict == Verdict::Ac || is_own_excess => return,
        Some(shortage) => shortage.message(),
        None if measured.was_paused
            && matches!(measured.stopped, Some(StopReason::Wall | StopReason::Grace)) =>
        {
            "the machine was paused in every run of this case; run it again"
        }
        None => return,
    };
    let detail = std::mem::take(&mut check.detail);
    *check = CaseVerdict { detail, ..CaseVerdict::new(Verdict::Je, cause) };
}

/// Says what the sandbox refused a program that then failed. The refused call itself only fails.
pub fn describe_refusal(
    verdict: Verdict,
    measured: &Measurements,
    stderr: &str,
) -> Option<&'static str> {
    let has_crashed = verdict == Verdict::Re;
    let last_words = |phrase: &str| has_crashed && stderr_ends_with(stderr, &[phrase.to_owned()]);
    Some(match measured.refused {
        _ if !matches!(verdict, Verdict::Wa | Verdict::Re | Verdict::Tle) => return None,
        _ if matches!(measured.stopped, Some(StopReason::Tasks | StopReason::Scratch)) => {
            return None;
        }
        Some(Refusal::Process) => {
            "it tried to start another process, which is not allowed; use threads"
        }
        Some(Refusal::Thread) if verdict != Verdict::Tle => {
            "it may have reached the limit on threads and processes"
        }
        Some(Refusal::SharedSegment) => {
            "it asked for a memfd or a System V segment, which is not allowed; use mmap"
        }
        Some(Refusal::Signal) => "it tried to signal another process, which is not allowed",
        Some(Refusal::OutsideFile) => {
            "it tried to change a file outside its scratch folder, which is not allowed"
        }
        Some(Refusal::ScratchSpace) => "it filled its scratch folder",
        _ if last_words("No space left on device") => "it filled its scratch folder",
        _ if last_words("Read-only file system") || last_words("Permission denied") => {
            "it was refused a file; it may write only in its working folder, and read little else"
        }
        _ if last_words("Too many open files") => "it reached the limit on open files",
        // Java looks for a network even when it only opens a file, so this comes last.
        Some(Refusal::Network)
            if has_crashed && !stderr.contains("\tat ") || last_words("SocketException") =>
        {
            "it tried to open a network socket, which is not allowed"
        }
        _ => return None,
    })
}

/// The verdict for a run that crashed, exceeded a limit or had the wrong exit code. Returns `None`
/// if the run ended well, and then its output must be checked. `stderr` is already escaped.
pub fn fault(
    measured: &Measurements,
    (limits, wanted): (Limits, WantedExit),
    language: &Language,
    stderr: &str,
    is_interactive: bool,
) -> Option<CaseVerdict> {
    let died = measured.status != ExitStatus::Exit(0) && measured.stopped.is_none();
    let may_be_stack = matches!(measured.status, ExitStatus::Signal(libc::SIGSEGV | libc::SIGBUS))
        || stderr.contains("has overflowed its stack");
    let said_out_of_memory = died && stderr_ends_with(stderr, &language.out_of_memory);
    let (verdict, message) = match measured.stopped {
        Some(StopReason::Output) => {
            (Verdict::Ole, "the program printed more than the output limit")
        }
        _ if measured.memory >= limits.memory || said_out_of_memory => {
            let was_stack = measured.stack > measured.memory / 2 || may_be_stack;
            match was_stack {
                true => (
                    Verdict::Mle,
                    "the stack reached the memory limit; look for recursion that is endless or too deep",
                ),
                false => (Verdict::Mle, "the program needed more than the memory limit"),
            }
        }
        _ if measured.cpu > limits.time => {
            (Verdict::Tle, "the program ran over the CPU time limit")
        }
        Some(StopReason::Wall) if is_interactive => (
            Verdict::Tle,
            "the program ran over the wall-clock limit while waiting; flush the output after each line that it prints",
        ),
        Some(StopReason::Wall) => {
            (Verdict::Tle, "the program ran over the wall-clock limit while sleeping or blocked")
        }
        Some(StopReason::Terminated) => (
            Verdict::Tle,
            "the program died of the SIGTERM that asks it to stop; catch it, print the best result, and exit with 0",
        ),
        Some(StopReason::Grace) => {
            (Verdict::Tle, "the program did not end within the grace after SIGTERM")
        }
        Some(StopReason::Tasks) => {
            (Verdict::Re, "the program started too many threads or processes")
        }
        Some(StopReason::Scratch) => {
            (Verdict::Re, "the program wrote too much to its scratch folder")
        }
        Some(StopReason::NotStarted) => {
            (Verdict::Re, "what the build made is not a program that can be started")
        }
        Some(_) => (Verdict::Je, "the machine was too busy to time the program; run it again"),
        None if matches!(measured.status, ExitStatus::Exit(code) if wanted.accepts(code)) => {
            return None;
        }
        None if !died => (Verdict::Wa, "the program ended with exit code 0, where it should fail"),
        None if measured.was_killed() && measured.may_have_signalled_itself => {
            (Verdict::Re, "the program killed itself")
        }
        None if measured.was_killed() => (
            Verdict::Je,
            "the program was killed from outside, perhaps because memory ran out; try a lower -j",
        ),
        None if may_be_stack && may_have_met_the_hosts_stack(measured, limits, language) => (
            Verdict::Je,
            "the host's hard limit on the stack is below the memory limit; start gavel from a shell without `ulimit -s`",
        ),
        None => (Verdict::Re, describe_crash(measured.status, wanted, stderr)),
    };
    let mut judged = CaseVerdict::new(verdict, message);
    if died {
        match measured.status {
            ExitStatus::Exit(code) => judged.detail.exit_code = Some(code),
            ExitStatus::Signal(_) => judged.detail.signal = Some(measured.status.to_string()),
        }
        judged.detail.crash = panic_in(stderr);
    }
    Some(judged)
}

/// Rust touches each page of a large frame, so its memory shows how deep the stack was. Other
/// compilers step over the limit at once, and the crash looks like any other.
fn may_have_met_the_hosts_stack(
    measured: &Measurements,
    limits: Limits,
    language: &Language,
) -> bool {
    stack_ceiling() < limits.memory
        && (language.name != "rust" || measured.memory >= stack_ceiling() / 10 * 9)
}

/// Whether one of `phrases` is near the end of stderr, where a runtime prints its fatal error.
fn stderr_ends_with(stderr: &str, phrases: &[String]) -> bool {
    let is_stack_frame = |line: &&str| line.starts_with("\tat ");
    let mut lines = stderr.lines().rev().filter(|line| !is_stack_frame(line)).take(5);
    lines.any(|line| phrases.iter().any(|phrase| line.contains(phrase)))
}

fn describe_crash(status: ExitStatus, wanted: WantedExit, stderr: &str) -> &'static str {
    match status {
        _ if stderr.contains("has overflowed its stack") => "a thread overflowed its stack",
        _ if stderr.contains("java.lang.StackOverflowError")
            || stderr.contains("RecursionError") =>
        {
            "the program's recursion went too deep"
        }
        ExitStatus::Exit(101) | ExitStatus::Signal(libc::SIGABRT)
            if stderr.contains(" panicked at ") =>
        {
            "the program panicked"
        }
        ExitStatus::Exit(1)
            if stderr.contains("Traceback (most recent")
                || stderr.contains("Exception in thread") =>
        {
            "the program ended with an uncaught exception"
        }
        ExitStatus::Exit(_) if wanted != WantedExit::SUCCESS => {
            "the program failed with the wrong exit code"
        }
        ExitStatus::Exit(_) => "the program ended with an exit code other than 0",
        ExitStatus::Signal(libc::SIGABRT) => "the program aborted",
        ExitStatus::Signal(libc::SIGSEGV | libc::SIGBUS) => {
            "the program used memory that is not its own (segmentation fault)"
        }
        ExitStatus::Signal(libc::SIGFPE) => {
            "the program made an arithmetic error, such as dividing by zero"
        }
        ExitStatus::Signal(libc::SIGXFSZ) => "the program wrote too much to its scratch folder",
        ExitStatus::Signal(libc::SIGSYS) => "the program made a forbidden system call",
        ExitStatus::Signal(_) => "the program was ended by a signal",
    }
}

/// A Rust panic as one line: its place and its message.
pub(super) fn panic_in(stderr: &str) -> Option<String> {
    let mut lines = stderr.split_once(" panicked at ")?.1.lines();
    let line = format!("panicked at {} {}", lines.next()?, lines.next().unwrap_or(""));
    Some(text::excerpt(line.as_bytes(), 1, 300).replace('\n', " ").trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    use std::time::Duration;

    use crate::sandbox::Shortage;

    fn verdict(change: impl FnOnce(&mut Measurements)) -> Option<Verdict> {
        let blank = Measurements::of_status(ExitStatus::Exit(0));
        let mut measured = Measurements { cpu: Limits::default().time, ..blank };
        change(&mut measured);
        let rules = (Limits::default(), WantedExit::SUCCESS);
        fault(&measured, rules, &Language::new("any"), "", false).map(|it| it.verdict)
    }

    #[test]
    fn output_comes_before_memory_then_time_then_a_crash() {
        let changes: [fn(&mut Measurements); 4] = [
            |it| it.status = ExitStatus::Exit(1),
            |it| it.cpu += Duration::from_millis(1),
            |it| it.memory = Limits::default().memory,
            |it| it.stopped = Some(StopReason::Output),
        ];
        let verdicts = [0, 1, 2, 3, 4]
            .map(|count| verdict(|it| changes[..count].iter().for_each(|change| change(it))));
        let expected = [Verdict::Re, Verdict::Tle, Verdict::Mle, Verdict::Ole].map(Some);
        assert_eq!((verdicts[0], &verdicts[1..]), (None, &expected[..]));
    }

    #[test]
    fn a_shortage_turns_only_a_failure_that_it_could_cause_into_a_judge_error() {
        let blamed = |verdict, stopped| {
            let blank = Measurements::of_status(ExitStatus::Exit(0));
            let measured = Measurements { shortage: Some(Shortage::Disk), stopped, ..blank };
            let mut check = CaseVerdict::new(verdict, "");
            blame_host(&mut check, &measured);
            check.verdict
        };
        assert_eq!(blamed(Verdict::Ac, None), Verdict::Ac);
        assert_eq!(blamed(Verdict::Wa, None), Verdict::Je);
        assert_eq!(blamed(Verdict::Tle, Some(StopReason::Wall)), Verdict::Je);
        assert_eq!(blamed(Verdict::Ole, Some(StopReason::Output)), Verdict::Ole);
    }

    #[test]
    fn the_hosts_faults_are_judge_errors() {
        assert_eq!(verdict(|it| it.stopped = Some(StopReason::Starved)), Some(Verdict::Je));
        assert_eq!(verdict(|it| it.status = ExitStatus::Signal(libc::SIGKILL)), Some(Verdict::Je));
    }
}
