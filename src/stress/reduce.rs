//! Looks for smaller inputs that fail in the same way: first with the generator, then by editing.

use std::time::Instant;

use super::shrink::{self, CandidateResult};
use super::target::{self, Failure, InputResult, StressTarget, Workers};
use super::{Search, as_text};
use crate::model::{Error, Result};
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
            let share = if problem.validators.is_empty() { 1 } else { 4 };
            let soon = now + deadline.saturating_duration_since(now) / share;
            for number in (0..EXTRA_INPUTS).take_while(|_| Instant::now() < soon) {
                let smaller = (u64::from(size) * (number + 1)).div_ceil(EXTRA_INPUTS) as u32;
                let seed = search.seed_of(u64::MAX - number);
                let drawn = self.prepared.generate(seed, smaller, workers.generating);
                if !drawn.as_ref().is_ok_and(|input| target::size_of(input) >= failure.size()) {
                    self.offer(drawn, failure, workers)?;
                }
            }
            if problem.validators.is_empty() {
                return Err(ShrinkEnd::NoValidator);
            }
            let input = failure.data.input.content.open().ok().filter(|_| !problem.binary);
            shrink::shrink(input.and_then(as_text).ok_or(ShrinkEnd::NotText)?, &mut |candidate| {
                if Instant::now() >= deadline {
                    return Err(ShrinkEnd::OutOfTime);
                }
                self.offer(Ok(Blob::from_bytes(candidate.as_bytes())), failure, workers)
            })
        });
        halted.err().unwrap_or(ShrinkEnd::Fully)
    }

    /// Replaces the failure with that of `input`, if it fails in the same way.
    fn offer(
        &self,
        input: Result<Blob>,
        failure: &mut Failure,
        workers: &mut Workers<'_>,
    ) -> std::result::Result<CandidateResult, ShrinkEnd> {
        match input.and_then(|input| self.try_input(input, workers)) {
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
