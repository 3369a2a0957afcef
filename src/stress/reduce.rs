//! Looks for smaller inputs that fail in the same way: first with the generator, then by editing.

use std::time::Instant;

use super::shrink::{self, CandidateResult};
use super::target::{self, Failure, InputResult, StressTarget, Workers};
use super::{Search, as_text};
use crate::model::{Error, Result, WantedExit};
use crate::run::Blob;

/// How many more inputs are generated, at the same size or less, to find a shorter one to edit.
const EXTRA_INPUTS: u64 = 60;

/// Why shrinking ended.
#[derive(Clone, Copy, PartialEq)]
pub enum ShrinkEnd {
    /// No edit gives a smaller input that fails.
    Fully,
    OutOfTime,
    Interrupted,
    /// Nothing can say whether an edited input is valid.
    NoValidator,
    /// The input is binary, or too large to edit.
    NotText,
}

impl StressTarget<'_> {
    /// Shrinks the failure's input. `size` is the generator size at which `search` found it.
    pub fn shrink(
        &self,
        failure: &mut Failure,
        (search, size): (&Search, u32),
        deadline: Instant,
    ) -> ShrinkEnd {
        let problem = self.prepared.problem;
        let halted = self.with_workers(|workers| {
            // Edits usually gain more, so they keep most of the time.
            let now = Instant::now();
            let share = if self.can_edit() { 4 } else { 1 };
            let soon = now + deadline.saturating_duration_since(now) / share;
            for number in (0..EXTRA_INPUTS).take_while(|_| Instant::now() < soon) {
                let smaller = (u64::from(size) * (number + 1)).div_ceil(EXTRA_INPUTS) as u32;
                let seed = search.seed_of(u64::MAX - number);
                let drawn = self.prepared.generate(seed, smaller, workers.generating);
                if !drawn.as_ref().is_ok_and(|input| target::size_of(input) >= failure.size()) {
                    self.offer((drawn, false), failure, workers)?;
                }
            }
            if !self.can_edit() {
                return Err(ShrinkEnd::NoValidator);
            }
            let input = failure.data.input.content.open().ok().filter(|_| !problem.binary);
            let input = input.and_then(as_text).ok_or(ShrinkEnd::NotText)?;
            let is_unchecked = problem.validators.is_empty();
            let has_a_clear_end = is_unchecked && self.reference_stops_at_the_end(&input, workers);
            shrink::shrink(input, &mut |candidate| {
                if Instant::now() >= deadline {
                    return Err(ShrinkEnd::OutOfTime);
                }
                let is_cut_short = is_unchecked && candidate.trim().is_empty()
                    || has_a_clear_end && !self.reference_stops_at_the_end(candidate, workers);
                if is_cut_short {
                    return Ok(CandidateResult::Invalid);
                }
                self.offer(
                    (Ok(Blob::from_bytes(candidate.as_bytes())), is_unchecked),
                    failure,
                    workers,
                )
            })
        });
        halted.err().unwrap_or(ShrinkEnd::Fully)
    }

    /// Without a validator, a contestant's own reference decides: an input counts if that runs cleanly.
    pub fn can_edit(&self) -> bool {
        let problem = self.prepared.problem;
        !problem.validators.is_empty()
            || problem.is_informal && problem.answering_reference().is_some()
    }

    /// C and C++ read past the end of an input without any error. The reference has done so if more
    /// numbers there change its answer.
    fn reference_stops_at_the_end(&self, input: &str, workers: &mut Workers<'_>) -> bool {
        let mut answer = |text: &str| {
            let (prepared, worker) = (self.prepared, &mut *workers.generating);
            let input =
                prepared.input_like_the_cases(Blob::from_bytes(text.as_bytes()), worker).ok()?;
            let time = prepared.problem.limits.time;
            prepared.answer_within(time, &input, WantedExit::SUCCESS, worker).ok().map(|it| it.key)
        };
        let Some(own) = answer(input) else { return false };
        ["1\n", "9\n"].iter().all(|line| answer(&format!("{input}{}", line.repeat(8))) == Some(own))
    }

    /// Replaces the failure with that of `input`, if it fails in the same way.
    fn offer(
        &self,
        (input, is_unchecked): (Result<Blob>, bool),
        failure: &mut Failure,
        workers: &mut Workers<'_>,
    ) -> std::result::Result<CandidateResult, ShrinkEnd> {
        match input.and_then(|input| self.try_input(input, is_unchecked, workers)) {
            Ok(InputResult::Invalid(_)) => Ok(CandidateResult::Invalid),
            Ok(InputResult::Failed(smaller)) if smaller.is_like(failure) => {
                *failure = *smaller;
                Ok(CandidateResult::Fails)
            }
            Err(Error::Interrupted) => Err(ShrinkEnd::Interrupted),
            // An input that the reference cannot answer shows nothing about the submission.
            Ok(_) | Err(_) => Ok(CandidateResult::Passes),
        }
    }
}
