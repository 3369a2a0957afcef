//! Derives a time limit from the jury's solutions, as the format prescribes.

use super::context::Import;
use super::solutions::Solution;
use crate::model::{Course, Error, Result, Verdict, text};

/// The seconds that a solution gets while it is being timed.
pub const TIMING_LIMIT_SECONDS: f64 = 60.0;

pub struct TimeLimit {
    pub seconds: f64,
    /// How it was derived, if the package did not state it.
    pub derivation: Option<String>,
}

impl Import<'_> {
    /// Whether this solution would run under CPython. Juries use PyPy, which can be fifty times
    /// faster.
    pub(super) fn is_slow_python(&self, solution: &Solution) -> bool {
        let python =
            self.course.languages.named("python").filter(|it| it.name == solution.language);
        let toolchain = python.and_then(|it| self.engine.builder.toolchain(self.course, it).ok());
        toolchain.is_some_and(|it| !it.language.run.iter().any(|word| word.contains("pypy")))
    }

    pub(super) fn note_slow_python(&mut self, solutions: &[Solution]) {
        if solutions.iter().any(|solution| self.is_slow_python(solution)) {
            self.notes.push(
                "juries time Python with PyPy, so its solutions may be too slow here; in gavel.toml, \
                 set `run = [\"pypy3\", \"-B\", \"{source}\"]` under [languages.python]"
                    .to_owned(),
            );
        }
    }

    /// Derives the time limit. `staged` holds only this problem, with a generous time limit.
    pub(super) fn derive_time_limit(
        &mut self,
        staged: &Course,
        solutions: &[Solution],
    ) -> Result<Option<TimeLimit>> {
        let timed = solutions.iter().filter(|it| it.bounds_time_limit && !self.is_slow_python(it));
        let results = self.grade_staged(staged, timed)?;
        let mut slowest: Option<(f64, &str)> = None;
        for result in &results {
            if result.verdict == Some(Verdict::Je) {
                let detail = result.deciding_case().map_or(&result.detail, |case| &case.detail);
                let said = detail.as_ref().and_then(|it| it.judge_message.as_deref());
                return Err(Error::Judge(format!(
                    "{}: cannot time {} to derive the time limit: {}\n{}",
                    self.package.label,
                    result.submission,
                    result.message,
                    said.unwrap_or_default()
                )));
            }
            if !result.as_expected {
                self.notes.push(format!(
                    "{} is {} and not as labelled, so it has no part in the time limit",
                    result.submission,
                    result.outcome()
                ));
                continue;
            }
            // The time scale and the language's factor will be applied to the limit again.
            let stretch = result.time_limit_ms.map_or(1.0, |ms| ms / 1000.0 / TIMING_LIMIT_SECONDS);
            let time = result.cases.iter().map(|case| case.cpu_ms / stretch).fold(0.0, f64::max);
            if slowest.is_none_or(|(most, _)| time > most) {
                slowest = Some((time, &result.submission));
            }
        }
        let Some((milliseconds, name)) = slowest else {
            self.notes.push(
                "the package states no time limit, and no solution could be timed to derive one; \
                 the course's default applies until you set `time_limit`"
                    .to_owned(),
            );
            return Ok(None);
        };
        let (multiplier, step) = (self.metadata.time_multiplier, self.metadata.time_resolution);
        let steps = (milliseconds / 1000.0 * multiplier / step).ceil().max(1.0);
        Ok(Some(TimeLimit {
            seconds: (steps * step * 1e6).round() / 1e6,
            derivation: Some(format!(
                "{multiplier} × the {} of {name}, rounded up",
                text::time(milliseconds)
            )),
        }))
    }
}
