//! Decides whether a variant became slower.

use std::collections::BTreeSet;

use super::old_versions::OldVersion;
use super::ranking::hundredths;
use super::statistics::median;
use super::timing::Revisions;
use crate::model::{Outcome, SubmissionResult, Verdict};
use crate::report::bench::{Paired, Trend};

pub fn of(variant: &Revisions<'_>, old_version: &OldVersion, threshold_ratio: f64) -> Trend {
    let Some(old) = &variant.old else {
        return match old_version {
            OldVersion::Same => Trend::Unchanged,
            OldVersion::Unavailable(reason) => {
                Trend::Incomparable { old_outcome: Outcome::Missing, reason: reason.clone() }
            }
            _ => Trend::New,
        };
    };
    // A case that no longer ends has no time to pair, and `[expect]` may already allow a TLE.
    let limit = old.result.time_limit_ms.unwrap_or(0.0);
    let was_quick: BTreeSet<&str> = (old.result.cases.iter())
        .filter(|case| matches!(case.verdict, Verdict::Ac | Verdict::Pa))
        .filter(|case| case.cpu_ms * threshold_ratio.max(2.0) < limit)
        .map(|case| &*case.name)
        .collect();
    let mut too_slow = variant.new.result.cases.iter().filter(|case| case.verdict == Verdict::Tle);
    if let Some(case) = too_slow.find(|case| was_quick.contains(&*case.name)) {
        return Trend::TimesOut { case: case.name.clone() };
    }
    let pairs = variant.pairs();
    let Some((ratio, pairs)) = pairs.and_then(|pairs| Some((pairs.ratio()?, pairs))) else {
        if variant.new.is_always_stopped() && old.is_always_stopped() {
            return Trend::Stopped;
        }
        let reason = why_incomparable(&old.result, &variant.new.result);
        return Trend::Incomparable { old_outcome: old.result.outcome(), reason };
    };
    let paired = Paired {
        ratio: ratio.middle,
        low: ratio.low,
        high: ratio.high,
        old_ms: hundredths(median(&pairs.old)),
        new_ms: hundredths(median(&pairs.new)),
        rounds: pairs.new.len(),
    };
    if pairs.is_negligible() {
        Trend::Level(paired)
    } else if ratio.is_above(threshold_ratio) {
        Trend::Slower(paired)
    } else if ratio.inverse().is_above(threshold_ratio) {
        Trend::Faster(paired)
    } else if ratio.is_clear_of(threshold_ratio) {
        Trend::Level(paired)
    } else {
        Trend::Unsettled(paired)
    }
}

fn why_incomparable(old: &SubmissionResult, new: &SubmissionResult) -> String {
    let passes = |result: &SubmissionResult| {
        result.cases.iter().any(|case| matches!(case.verdict, Verdict::Ac | Verdict::Pa))
    };
    match (passes(old), passes(new)) {
        (false, _) if old.cases.is_empty() => format!("was {} ({})", old.outcome(), old.message),
        (false, _) => format!("was {}", old.outcome()),
        (true, false) => format!("was {}, and is {}", old.outcome(), new.outcome()),
        (true, true) => "no case could be timed in both".to_owned(),
    }
}
