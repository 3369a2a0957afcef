//! Tries generated inputs, from small sizes up, until one fails.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::target::{Failure, InputResult, StressTarget, Workers};
use crate::cache::Key;
use crate::memo::lock;
use crate::model::{Error, Result};

/// The number of inputs in one pass from size 1 to the largest size.
const SWEEP: u64 = 300;

/// The generator's two arguments.
#[derive(Clone, Copy)]
pub struct GeneratorArgs {
    pub seed: u64,
    pub size: u32,
}

pub struct FoundFailure {
    /// How many inputs were tried before it.
    pub number: u64,
    pub generator_args: GeneratorArgs,
    pub failure: Failure,
}

/// A search for a failing input. The inputs depend only on the seed, not on the jobs or the clock.
pub struct Search {
    seed: u64,
    max_size: u32,
    max_inputs: u64,
    next: AtomicU64,
    state: Mutex<SearchState>,
}

#[derive(Default)]
struct SearchState {
    passed: HashSet<Key>,
    max_size_passed: u32,
    /// The earliest input that did not pass.
    earliest: Option<(u64, Result<FoundFailure>)>,
}

impl Search {
    pub fn new(seed: u64, max_size: u32, max_inputs: u64) -> Search {
        Search { seed, max_size, max_inputs, next: AtomicU64::new(0), state: Mutex::default() }
    }

    /// How many different inputs have passed, and the largest size among them.
    pub fn passed(&self) -> (usize, u32) {
        let state = lock(&self.state);
        (state.passed.len(), state.max_size_passed)
    }

    /// The arguments for this input. Sizes grow slowly at first, because small inputs are quick and
    /// easy to read.
    fn generator_args(&self, number: u64) -> GeneratorArgs {
        let sweep = SWEEP.min(self.max_inputs);
        let step = number % sweep + 1;
        let size = (u64::from(self.max_size) * step * step).div_ceil(sweep * sweep) as u32;
        GeneratorArgs { seed: self.seed_of(number), size }
    }

    /// The seed for this input. It fits in 31 bits, which a generator in any language can read.
    pub(super) fn seed_of(&self, number: u64) -> u64 {
        self.seed.wrapping_add(number) % (1 << 31)
    }

    /// Finds the first input that fails. No input starts after `deadline`.
    pub fn run(
        &self,
        target: &StressTarget<'_>,
        deadline: Instant,
    ) -> Result<Option<FoundFailure>> {
        std::thread::scope(|scope| {
            for _ in 0..target.prepared.engine.options.jobs {
                scope.spawn(|| target.with_workers(|workers| self.work(target, deadline, workers)));
            }
        });
        lock(&self.state).earliest.take().map(|(_, found)| found).transpose()
    }

    fn work(&self, target: &StressTarget<'_>, deadline: Instant, workers: &mut Workers<'_>) {
        while lock(&self.state).earliest.is_none() {
            let number = self.next.fetch_add(1, Ordering::Relaxed);
            if number >= self.max_inputs || number > 0 && Instant::now() >= deadline {
                return;
            }
            if let Some(found) = self.try_number(target, number, workers).transpose() {
                let earliest = &mut lock(&self.state).earliest;
                if earliest.as_ref().is_none_or(|(other, _)| number < *other) {
                    *earliest = Some((number, found));
                }
            }
        }
    }

    fn try_number(
        &self,
        target: &StressTarget<'_>,
        number: u64,
        workers: &mut Workers<'_>,
    ) -> Result<Option<FoundFailure>> {
        let generator_args = self.generator_args(number);
        let input = target.prepared.generate(
            generator_args.seed,
            generator_args.size,
            workers.generating,
        )?;
        let key = input.key;
        let is_new = !lock(&self.state).passed.contains(&key);
        let at_fault =
            |cause: &str| Error::Judge(format!("on the input from {generator_args}, {cause}"));
        match if is_new { target.try_input(input, false, workers) } else { Ok(InputResult::Passed) }
        {
            Ok(InputResult::Passed) => {
                let state = &mut *lock(&self.state);
                state.passed.insert(key);
                state.max_size_passed = state.max_size_passed.max(generator_args.size);
                Ok(None)
            }
            Ok(InputResult::Failed(failure)) => {
                Ok(Some(FoundFailure { number, generator_args, failure: *failure }))
            }
            Ok(InputResult::Invalid(validation_error)) => Err(at_fault(&format!(
                "the generator and the validator disagree; fix one of them\n{validation_error}"
            ))),
            Err(Error::Judge(cause)) => Err(at_fault(&cause)),
            Err(other) => Err(other),
        }
    }
}

impl std::fmt::Display for GeneratorArgs {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "seed {}, size {}", self.seed, self.size)
    }
}
