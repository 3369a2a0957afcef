//! The verdict on an output: from a comparison, or from what a checker program says.

use std::io::{self, Read};
use std::path::Path;

use super::CaseVerdict;
use crate::files;
use crate::matcher::{self, JsonMismatch, MismatchKind};
use crate::model::{CheckerProgram, Compare, Comparison, KIB, Protocol, Verdict, text};
use crate::sandbox::{ExitStatus, Measurements, StopReason};

const MAX_MESSAGE_BYTES: u64 = 4 * KIB;
const MAX_IMAGE_BYTES: u64 = 256 * KIB;

/// Opens a stream from its start. A wrong output is read twice: to find the mismatch, and to show
/// it.
type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read>>;

pub fn by_comparison(
    comparison: Comparison,
    answer: Open<'_>,
    output: Open<'_>,
) -> io::Result<CaseVerdict> {
    if comparison.by == Compare::Json {
        return matcher::compare_json(comparison, &mut answer()?, &mut output()?).map(of_json);
    }
    let Some(mismatch) = matcher::compare(comparison, &mut answer()?, &mut output()?)? else {
        return Ok(CaseVerdict::new(Verdict::Ac, ""));
    };
    let message = match mismatch.kind {
        MismatchKind::Differs => "the output differs from the answer",
        MismatchKind::EndsEarly => "the output ends before the answer does",
        MismatchKind::GoesOn => "the output goes on after the answer ends",
        MismatchKind::OutsideTolerance => "a number is outside the tolerance",
    };
    let mut judged = CaseVerdict::new(Verdict::Wa, message);
    judged.detail.diff = Some(matcher::diff(comparison, mismatch, &mut answer()?, &mut output()?)?);
    Ok(judged)
}

fn of_json(mismatch: Option<JsonMismatch>) -> CaseVerdict {
    let (message, words) = match mismatch {
        None => return CaseVerdict::new(Verdict::Ac, ""),
        Some(JsonMismatch::NotJson(words)) => ("the output is not valid JSON", words),
        Some(JsonMismatch::Differs(words)) => ("the output differs from the answer", words),
    };
    let mut judged = CaseVerdict::new(Verdict::Wa, message);
    judged.detail.checker_message = Some(words);
    judged
}

/// The exit codes with which an interactor lets the program run on to its end.
pub fn accepting_codes(protocol: Protocol) -> &'static [i32] {
    match protocol {
        Protocol::Kattis => &[42],
        Protocol::Testlib => &[0, 7],
        Protocol::ExitCode => &[0],
    }
}

/// Reads a checker program's verdict. `feedback` is the folder that it wrote in. What it printed
/// is already escaped.
pub fn by_program(
    checker: &CheckerProgram,
    measured: &Measurements,
    (stdout, stderr): (&str, &str),
    feedback: &Path,
) -> CaseVerdict {
    let protocol = checker.protocol;
    let read = |name: &str, max_bytes: u64| {
        let mut bytes = Vec::new();
        files::open_regular(&feedback.join(name))
            .ok()?
            .take(max_bytes + 1)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes)
    };
    let message = |bytes: &[u8]| {
        Some(text::excerpt(bytes.trim_ascii_end(), 60, MAX_MESSAGE_BYTES as usize))
            .filter(|text| !text.is_empty())
    };
    let number = |name: &str| {
        read(name, 100)
            .map(|bytes| String::from_utf8_lossy(&bytes).trim().parse().unwrap_or(f64::NAN))
    };
    let broken = |message: &'static str| CaseVerdict::new(Verdict::Je, message);
    let mut check = match (measured.stopped, measured.status, protocol) {
        (Some(StopReason::Cpu | StopReason::Wall | StopReason::Starved), ..) => {
            broken("the checker ran over its time limit")
        }
        (Some(_), ..) => broken("the checker exceeded its limit on memory, output or files"),
        (None, ExitStatus::Signal(_), _) => broken("the checker crashed"),
        (None, ExitStatus::Exit(42), Protocol::Kattis) => {
            match (number("score_multiplier.txt"), number("score.txt")) {
                (Some(share), _) => CaseVerdict::for_share(share),
                (None, Some(points)) if points.is_finite() => {
                    CaseVerdict { points: Some(points), ..CaseVerdict::for_share(1.0) }
                }
                (None, other) => CaseVerdict::for_share(other.unwrap_or(1.0)),
            }
        }
        (None, ExitStatus::Exit(43), Protocol::Kattis) => rejected(),
        (None, ExitStatus::Exit(_), Protocol::Kattis) if testlib_verdict(stderr).is_some() => {
            broken("the checker answers as testlib does; set `protocol = \"testlib\"` for it")
        }
        (None, ExitStatus::Exit(_), Protocol::Kattis) => {
            broken("the checker ended with a code other than 42 (accept) or 43 (reject)")
        }
        (None, ExitStatus::Exit(code), Protocol::Testlib) => testlib(code, stderr),
        (None, ExitStatus::Exit(code), Protocol::ExitCode) => match code {
            0 => CaseVerdict::for_share(1.0),
            _ if has_crashed(code, stderr.lines()) => broken("the checker crashed"),
            _ if checker.reject.contains(&code) => rejected(),
            _ => broken("the checker ended with a code that is neither 0 nor in `reject`"),
        },
    };
    let is_broken = check.verdict == Verdict::Je;
    let detail = &mut check.detail;
    detail.checker_message =
        read("teammessage.txt", MAX_MESSAGE_BYTES).and_then(|bytes| message(&bytes));
    detail.judge_message =
        read("judgemessage.txt", MAX_MESSAGE_BYTES).and_then(|bytes| message(&bytes));
    let image = read("teamimage.svg", MAX_IMAGE_BYTES)
        .filter(|image| image.len() as u64 <= MAX_IMAGE_BYTES);
    detail.image = image.and_then(|image| String::from_utf8(image).ok());
    if is_broken {
        let said = detail.judge_message.take().unwrap_or_default();
        detail.judge_message = message(
            format!("the checker ended with {}\n{said}\n{stderr}\n{stdout}", measured.status)
                .replace("\n\n", "\n")
                .as_bytes(),
        );
    } else if protocol == Protocol::Testlib {
        detail.checker_message = message(stderr.as_bytes());
    } else if protocol == Protocol::ExitCode && detail.checker_message.is_none() {
        detail.checker_message = message(format!("{stdout}\n{stderr}").trim_start().as_bytes());
    }
    check
}

/// Whether a checker ended with an uncaught exception or a panic.
fn has_crashed<'a>(code: i32, mut stderr: impl Iterator<Item = &'a str>) -> bool {
    stderr.any(|line| match code {
        1 => line.starts_with("Traceback (most recent") || line.starts_with("Exception in thread"),
        101 => line.starts_with("thread '") && line.contains(" panicked at "),
        _ => false,
    })
}

fn rejected() -> CaseVerdict {
    CaseVerdict::new(Verdict::Wa, "the checker rejected the output")
}

/// The line in which testlib gives its verdict. What follows it may be quoted from the program.
fn testlib_verdict(stderr: &str) -> Option<&str> {
    const STARTS: [&str; 7] = [
        "ok ",
        "wrong answer ",
        "wrong output format ",
        "unexpected eof ",
        "FAIL ",
        "points ",
        "partially correct (",
    ];
    stderr.lines().find(|line| STARTS.iter().any(|start| line.starts_with(start)))
}

fn testlib(code: i32, stderr: &str) -> CaseVerdict {
    let verdict = testlib_verdict(stderr);
    let number_after = |words: &str| -> Option<f64> {
        let rest = verdict?.strip_prefix(words)?;
        rest.split([' ', ')']).next()?.parse().ok()
    };
    // `_pc(n)` exits with n, which may be any of the other codes.
    if let Some(percent) =
        number_after("partially correct (").filter(|percent| *percent == f64::from(code))
    {
        return CaseVerdict::for_share(percent / 100.0);
    }
    let crashed = has_crashed(code, stderr.lines().take_while(|line| Some(*line) != verdict));
    match code {
        0 => CaseVerdict::for_share(1.0),
        1 if crashed => CaseVerdict::new(Verdict::Je, "the checker crashed"),
        1 | 2 | 4 | 8 => rejected(),
        7 => CaseVerdict::for_share(number_after("points ").unwrap_or(f64::NAN)),
        _ => CaseVerdict::new(Verdict::Je, "the checker reported a failure of its own"),
    }
}

impl CaseVerdict {
    /// The verdict for an output that a checker accepted with this share of the case's points.
    pub fn for_share(share: f64) -> CaseVerdict {
        // A checker that prints a score rounds it.
        const ROUNDING_ERROR: f64 = 1e-6;
        if (share - 1.0).abs() <= ROUNDING_ERROR {
            CaseVerdict::new(Verdict::Ac, "")
        } else if (0.0..1.0).contains(&share) {
            CaseVerdict {
                fraction: share,
                ..CaseVerdict::new(Verdict::Pa, "the checker gave partial credit")
            }
        } else {
            CaseVerdict::new(
                Verdict::Je,
                "the checker's score is not a number between 0 and the case's full points",
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_accepted_partial_or_out_of_range() {
        let verdicts = [1.0, 0.9999999, 0.5, 0.0, 1.1, -0.1, f64::NAN]
            .map(|share| CaseVerdict::for_share(share).verdict.code());
        assert_eq!(verdicts, ["AC", "AC", "PA", "PA", "JE", "JE", "JE"]);
    }

    #[test]
    fn testlibs_message_tells_partial_credit_from_the_same_exit_code() {
        assert_eq!(testlib(1, "wrong answer 1st differs").verdict, Verdict::Wa);
        assert_eq!(testlib(1, "partially correct (1) close").fraction, 0.01);
        assert_eq!(testlib(7, "points 0.25 close").fraction, 0.25);
        assert_eq!(testlib(1, "Traceback (most recent call last):").verdict, Verdict::Je);
    }
}
