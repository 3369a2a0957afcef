//! The verdict on a Rust test, from what the runner of tests reports.

use super::CaseVerdict;
use super::execution::panic_in;
use crate::matcher;
use crate::model::{Compare, Comparison, Diff, Verdict};

/// The message for a run in which the program had no test to run.
pub const NO_SUCH_TEST: &str = "the submission has no test of its own";
/// A longer value is split into lines, so that a diff shows only the part that differs.
const MAX_ONE_LINE: usize = 70;

/// Judges a run that ended with exit code 0. `stderr` is already escaped.
pub fn by_test_report(report: &[u8], nonce: &[u8], stderr: &str) -> CaseVerdict {
    if report == nonce {
        return CaseVerdict::new(Verdict::Ac, "");
    }
    let report = String::from_utf8_lossy(report);
    let [kind, name, text] = report.splitn(3, '\n').collect::<Vec<_>>()[..] else {
        return exited();
    };
    let message = match kind {
        "panic" if text.starts_with("assertion") => "an assertion of the test failed",
        "panic"
            if text.starts_with("not yet implemented") || text.starts_with("not implemented") =>
        {
            "the test reached code that is not written yet"
        }
        "panic" => "the test panicked",
        "error" => "the test returned an error",
        "no-panic" => "the test should panic, and it did not",
        "other-panic" => "the test should panic with another message",
        "none" => NO_SUCH_TEST,
        _ => return exited(),
    };
    let mut judged = CaseVerdict::new(Verdict::Wa, message);
    judged.detail.crash = last_panic(stderr, name).and_then(|at| panic_in(&stderr[at..]));
    judged.detail.assertion = assertion(text);
    judged
}

fn exited() -> CaseVerdict {
    CaseVerdict::new(Verdict::Re, "the program exited before the test had ended")
}

/// Where the last panic of the thread with this name starts. Each test has such a thread.
fn last_panic(stderr: &str, name: &str) -> Option<usize> {
    stderr.rfind(&format!("thread '{name}'"))
}

/// What a test printed on stderr, without a panic that `judged` already shows in full.
pub fn without_panic<'a>(stderr: &'a str, judged: &CaseVerdict) -> &'a str {
    let Some(at) = stderr.rfind("thread '").filter(|_| judged.detail.crash.is_some()) else {
        return stderr;
    };
    let lines = stderr[at..].lines().filter(|line| !line.starts_with("note: run with")).count();
    if judged.detail.assertion.is_some() || lines <= 2 { stderr[..at].trim_end() } else { stderr }
}

/// The two sides in the message of a failed `assert_eq!`.
fn assertion(message: &str) -> Option<Diff> {
    let sides =
        message.strip_prefix("assertion `left == right` failed")?.split_once("\n  left: ")?.1;
    let (left, right) = sides.split_once("\n right: ")?;
    let is_long = left.len().max(right.len()) > MAX_ONE_LINE;
    let [left, right] = [left, right].map(|side| match is_long {
        true => side.replace(", ", ",\n").replace("\\n", "\\n\n") + "\n",
        false => format!("{side}\n"),
    });
    let exact = Comparison { by: Compare::Exact, ..Comparison::default() };
    let mismatch = matcher::compare(exact, &mut left.as_bytes(), &mut right.as_bytes()).ok()??;
    matcher::diff(exact, mismatch, &mut left.as_bytes(), &mut right.as_bytes()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_nonce_is_a_pass() {
        let reports =
            ["secret", "", "secre", "secret\n", "ok\na\n", "panic\na\nsecret", "no-panic\na\n"];
        let verdicts =
            reports.map(|report| by_test_report(report.as_bytes(), b"secret", "").verdict.code());
        assert_eq!(verdicts, ["AC", "RE", "RE", "RE", "RE", "WA", "WA"]);
    }

    #[test]
    fn a_long_value_is_compared_entry_by_entry() {
        let list = |odd: u32| {
            format!("{:?}", Vec::from_iter((0..100).map(|n| if n == 50 { odd } else { n })))
        };
        let message = format!(
            "assertion `left == right` failed: why\n  left: {}\n right: {}",
            list(7),
            list(50)
        );
        assert_eq!(assertion(&message).unwrap().line, 51);
    }
}
