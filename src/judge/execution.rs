//! The verdicts that follow from how a program ran, whatever it printed.

use super::CaseVerdict;
use crate::model::{Language, Limits, Verdict, is_near_limit, text};
use crate::sandbox::{ExitStatus, Measurements, StopReason, stack_ceiling};

/// Whether the run ended by itself over the limit, so that a quieter moment might let it pass.
pub fn is_just_over(measured: &Measurements, limits: Limits) -> bool {
    measured.stopped.is_none() && measured.cpu > limits.time && is_close(measured, limits)
}

/// Whether the run ended so near the time limit that noise may have decided its verdict.
pub fn is_close(measured: &Measurements, limits: Limits) -> bool {
    measured.stopped != Some(StopReason::Cpu)
        && is_near_limit(measured.cpu.as_secs_f64(), limits.time.as_secs_f64())
}

/// The verdict for a run that crashed or exceeded a limit. Returns `None` if the run ended well,
/// and then its output must be checked. `stderr` is already escaped.
pub fn fault(
    measured: &Measurements,
    limits: Limits,
    language: &Language,
    stderr: &str,
    is_interactive: bool,
) -> Option<CaseVerdict> {
    let died = measured.status != ExitStatus::Exit(0) && measured.stopped.is_none();
    let segfaulted = matches!(measured.status, ExitStatus::Signal(libc::SIGSEGV | libc::SIGBUS));
    let said_out_of_memory = died && stderr_ends_with(stderr, &language.out_of_memory);
    let (verdict, message) = match measured.stopped {
        Some(StopReason::Output) => {
            (Verdict::Ole, "the program printed more than the output limit")
        }
        _ if measured.memory >= limits.memory || said_out_of_memory => {
            let was_stack = measured.stack > measured.memory / 2
                || segfaulted
                || stderr.contains("has overflowed its stack");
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
        Some(StopReason::Tasks) => (Verdict::Re, "the program started too many threads"),
        Some(StopReason::Scratch) => {
            (Verdict::Re, "the program wrote too much to its scratch folder")
        }
        Some(_) => (Verdict::Je, "the machine was too busy to time the program; run it again"),
        None if !died => return None,
        None if measured.status == ExitStatus::Signal(libc::SIGKILL) => (
            Verdict::Je,
            "the program was killed from outside, perhaps because memory ran out; try a lower -j",
        ),
        None if segfaulted
            && stack_ceiling() < limits.memory
            && measured.memory >= stack_ceiling() / 10 * 9 =>
        {
            (
                Verdict::Je,
                "the host's hard limit on the stack is below the memory limit; start gavel from a shell without `ulimit -s`",
            )
        }
        None => (Verdict::Re, describe_crash(measured.status, stderr)),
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

/// Whether one of `phrases` is near the end of stderr, where a runtime prints its fatal error.
fn stderr_ends_with(stderr: &str, phrases: &[String]) -> bool {
    let is_stack_frame = |line: &&str| line.starts_with("\tat ");
    let mut lines = stderr.lines().rev().filter(|line| !is_stack_frame(line)).take(5);
    lines.any(|line| phrases.iter().any(|phrase| line.contains(phrase)))
}

fn describe_crash(status: ExitStatus, stderr: &str) -> &'static str {
    match status {
        _ if stderr.contains("has overflowed its stack") => "a thread overflowed its stack",
        _ if failed_to_start_a_process(stderr) => {
            "the program tried to start or share memory with another process, which is not allowed; use threads"
        }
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

/// Whether the program died because the sandbox refused it a process. The sandbox only makes the call
/// fail, so this is read from what the language's runtime printed.
fn failed_to_start_a_process(stderr: &str) -> bool {
    const PYTHON_PLACES: [&str; 5] =
        ["/multiprocessing/", "/subprocess.py", "fork", "spawn", "popen"];
    let last_line = stderr.lines().last().unwrap_or("");
    let is_refusal = last_line.contains("Operation not permitted");
    let in_python = stderr.rsplit_once("  File \"").is_some_and(|(_, frame)| {
        // A pool of processes fails sooner, when it makes a lock in shared memory.
        let is_lock = frame.contains("/multiprocessing/") && last_line.contains("[Errno ");
        let starts_one = |place: &&str| frame.contains(place);
        is_lock || is_refusal && PYTHON_PLACES.iter().any(starts_one)
    });
    let in_c = is_refusal && ["fork", "popen", "spawn"].iter().any(|it| last_line.contains(it));
    in_python || in_c || stderr.contains("java.io.IOException: Cannot run program")
}

/// A Rust panic as one line: its place and its message.
fn panic_in(stderr: &str) -> Option<String> {
    let mut lines = stderr.split_once(" panicked at ")?.1.lines();
    let line = format!("panicked at {} {}", lines.next()?, lines.next().unwrap_or(""));
    Some(text::excerpt(line.as_bytes(), 1, 300).replace('\n', " ").trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    use std::time::Duration;

    fn verdict(change: impl FnOnce(&mut Measurements)) -> Option<Verdict> {
        let mut measured = Measurements {
            status: ExitStatus::Exit(0),
            stopped: None,
            cpu: Limits::default().time,
            wall: Duration::ZERO,
            memory: 0,
            stack: 0,
            output: 0,
            stderr: Vec::new(),
        };
        change(&mut measured);
        fault(&measured, Limits::default(), &Language::new("any"), "", false).map(|it| it.verdict)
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
    fn a_refused_process_is_told_from_other_errors() {
        let python = |place: &str, error: &str| format!("  File \"{place}\", line 1\n{error}\n");
        let refusal = "PermissionError: [Errno 1] Operation not permitted";
        for stderr in [
            python("/lib/subprocess.py", refusal),
            python("/lib/multiprocessing/synchronize.py", "OSError: [Errno 30] Read-only"),
            "fork: Operation not permitted\n".to_owned(),
            "java.io.IOException: Cannot run program \"ls\"\n\tat Main\n".to_owned(),
        ] {
            assert!(describe_crash(ExitStatus::Exit(1), &stderr).contains("another process"));
        }
        for stderr in [python("sum.py", refusal), python("/lib/subprocess.py", "TypeError")] {
            assert!(!failed_to_start_a_process(&stderr), "{stderr}");
        }
    }

    #[test]
    fn the_hosts_faults_are_judge_errors() {
        assert_eq!(verdict(|it| it.stopped = Some(StopReason::Starved)), Some(Verdict::Je));
        assert_eq!(verdict(|it| it.status = ExitStatus::Signal(libc::SIGKILL)), Some(Verdict::Je));
    }
}
