//! The generator makes valid inputs, and the same one each time for one seed and size.

use std::time::{Duration, Instant};

use super::{Finding, Severity, catch_judge_error};
use crate::model::{Data, Result, text};
use crate::run::{Blob, PreparedProblem};

/// The sizes at which it is tried besides the cases' own, since `stress` uses them all.
const SIZES: [u32; 7] = [1, 2, 5, 10, 30, 60, 100];
const SEEDS: [u64; 3] = [0, 1, (1 << 31) - 1];
/// A generator that is seeded from the clock repeats itself within one second.
const CLOCK_TICK: Duration = Duration::from_millis(1020);

pub struct FirstRound {
    made: Vec<((u64, u32), std::result::Result<Blob, String>)>,
    ended: Instant,
}

/// Generates each input once. Returns `None` if the problem has no generator.
pub fn first_round(prepared: &PreparedProblem<'_>) -> Result<Option<FirstRound>> {
    if prepared.problem.generator.is_none() {
        return Ok(None);
    }
    let own = prepared.problem.cases.iter().filter_map(|case| match case.input.content {
        Data::Generated { seed, size } => Some((seed, size)),
        _ => None,
    });
    let samples = SIZES.into_iter().flat_map(|size| SEEDS.map(|seed| (seed, size)));
    let arguments_list: Vec<(u64, u32)> = own.chain(samples).collect();
    let made = prepared.engine.map_on_workers(&arguments_list, |&(seed, size), worker| {
        Ok(((seed, size), catch_judge_error(prepared.generate(seed, size, worker))?))
    })?;
    Ok(Some(FirstRound { made, ended: Instant::now() }))
}

pub fn second_round(prepared: &PreparedProblem<'_>, first: FirstRound) -> Result<Finding> {
    std::thread::sleep(CLOCK_TICK.saturating_sub(first.ended.elapsed()));
    let faults = prepared.engine.map_on_workers(&first.made, |&((seed, size), ref input), worker| {
        let again = catch_judge_error(prepared.generate(seed, size, worker))?;
        let (input, again) = match (input, &again) {
            (Ok(input), Ok(again)) => (input, again),
            (Err(cause), _) | (_, Err(cause)) => return Ok(Some(cause.clone())),
        };
        if input.key != again.key {
            return Ok(Some(format!(
                "seed {seed}, size {size} gave two different inputs; take all randomness from SEED, and none from the clock or a hash table's order"
            )));
        }
        let arguments = prepared.shared_validator_args();
        Ok(prepared.validation_error(input, arguments, &mut worker.tool)?.map(|validation_error| {
            format!(
                "seed {seed}, size {size} gave an input that is not valid; fix the generator, or the validator\n{validation_error}"
            )
        }))
    })?;
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    let samples = &first.made[first.made.len() - SIZES.len() * SEEDS.len()..];
    let key = |index: usize| samples[index].1.as_ref().map(|input| input.key);
    if faults.is_empty() && (0..samples.len()).all(|at| key(at) == key(at - at % SEEDS.len())) {
        let words = "it ignores its seed, so `stress` has few inputs to try";
        return Ok(Finding::new("generator", Severity::Warning, words));
    }
    let sound =
        format!("it gives the same output twice for {}", text::count(first.made.len(), "input"));
    Ok(Finding::of_faults("generator", &faults, sound))
}
