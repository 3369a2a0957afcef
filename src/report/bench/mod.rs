//! What `gavel bench` found, and how to show it. Released fields never change their meaning.

mod by_case;
mod exports;
mod page;
mod plots;
mod profiles;
mod sweeps;
mod table;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

pub use exports::{annotations, write_csv, write_junit, write_markdown};
pub use page::write_html;

use super::quality::QualityChange;
use crate::model::{Goal, Outcome, SubmissionResult, Variant, Verdict};

pub const BENCH_FORMAT: u32 = 1;

/// A run of `gavel bench`. All times are CPU time.
#[derive(Serialize, JsonSchema)]
pub struct Benchmark {
    pub format: u32,
    pub gavel: String,
    pub cpu: String,
    pub against: Option<Against>,
    pub problems: Vec<Ranking>,
}

#[derive(Serialize, JsonSchema)]
pub struct Against {
    /// As it was given to --against.
    pub revision: String,
    pub commit: String,
    pub threshold_percent: f64,
    #[serde(default)]
    pub max_loss_percent: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct Ranking {
    pub id: String,
    pub title: String,
    /// Only for a problem with an objective.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// The rounds in which every variant ran.
    pub rounds: usize,
    /// The variants that only the revision named by --against has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vanished: Vec<String>,
    /// The best first.
    pub variants: Vec<TimedVariant>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Timed")]
pub struct TimedVariant {
    pub submission: String,
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    /// Of the verdict and the score, not of the time.
    pub as_expected: bool,
    /// Null unless it passed every case in every round.
    pub pace: Option<Speed>,
    /// Only if every run has an objective.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean_objective: Option<f64>,
    /// How far a run is from the best value that is known or was found for its case, on average.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap_percent: Option<f64>,
    /// Of the time. Null without --against.
    pub change: Option<Trend>,
    /// How the objective changed. Only with --against, for a program that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<QualityChange>,
    pub cases: Vec<CaseTimes>,
    #[serde(skip)]
    pub result: SubmissionResult,
    /// The result of the old revision, if that passed no case.
    #[serde(skip)]
    pub old_failure: Option<SubmissionResult>,
    #[serde(skip)]
    pub variant: Option<Arc<Variant>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Pace")]
pub struct Speed {
    /// From 1.
    pub rank: usize,
    /// Of the rounds' sums over all cases.
    pub median_ms: f64,
    /// The median distance of those sums from their median.
    pub spread_ms: f64,
    /// The peak of any run.
    pub memory_kib: u64,
    /// Its median divided by that of the best variant.
    pub ratio: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct CaseTimes {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<f64>,
    /// The best value that was known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<f64>,
    /// Null for a case that was not timed.
    pub median_ms: Option<f64>,
    /// One for each round.
    pub times_ms: Vec<f64>,
    /// This and the next are of the revision that --against names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_objective: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_median_ms: Option<f64>,
}

/// How a variant compares with itself at the other revision.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Trend {
    /// It did not exist then.
    New,
    /// It is the same program, with the same arguments and variables.
    Unchanged,
    /// Both run until `stop` on every case, so the clock sets their time.
    Stopped,
    /// The old one cannot be built, or there is no case that both pass.
    Incomparable {
        #[schemars(with = "String")]
        old_outcome: Outcome,
        #[serde(default)]
        reason: String,
    },
    /// It runs over the time limit on a case that took less than half of it. This fails.
    TimesOut {
        case: String,
    },
    /// By more than the threshold. This fails.
    Slower(Paired),
    Faster(Paired),
    /// Within the threshold.
    Level(Paired),
    /// The noise left it open on which side of the threshold it lies.
    Unsettled(Paired),
}

/// Over the cases that both revisions pass.
#[derive(Serialize, JsonSchema)]
pub struct Paired {
    /// The median over the rounds of the new time divided by the old.
    pub ratio: f64,
    /// The ends of that median's 99.8% confidence interval.
    pub low: f64,
    pub high: f64,
    pub old_ms: f64,
    pub new_ms: f64,
    pub rounds: usize,
}

impl Benchmark {
    pub fn variants(&self) -> impl Iterator<Item = &TimedVariant> {
        self.problems.iter().flat_map(|problem| &problem.variants)
    }
}

impl TimedVariant {
    pub fn is_slower(&self) -> bool {
        matches!(self.change, Some(Trend::Slower(_) | Trend::TimesOut { .. }))
    }

    pub fn is_worse(&self) -> bool {
        self.quality.as_ref().is_some_and(QualityChange::fails)
    }

    /// The results that a reader needs to see in full.
    fn failures(&self) -> Vec<SubmissionResult> {
        let is_wrong = !self.as_expected || self.quality.as_ref().is_some_and(|it| it.invalid > 0);
        let old = self.old_failure.iter().filter(|old| old.verdict != self.verdict).map(|old| {
            let submission = format!("{}, at the old revision", old.submission);
            SubmissionResult { submission, ..old.clone() }
        });
        is_wrong.then(|| self.result.clone()).into_iter().chain(old).collect()
    }

    pub fn fails(&self) -> bool {
        !self.as_expected || self.is_slower() || self.is_worse()
    }
}

impl Trend {
    fn paired(&self) -> Option<&Paired> {
        match self {
            Trend::Slower(paired)
            | Trend::Faster(paired)
            | Trend::Level(paired)
            | Trend::Unsettled(paired) => Some(paired),
            _ => None,
        }
    }

    fn label(&self) -> &'static str {
        match self {
            Trend::New => "new",
            Trend::Unchanged => "unchanged",
            Trend::Stopped => "stopped",
            Trend::Incomparable { .. } => "incomparable",
            Trend::TimesOut { .. } => "times out",
            Trend::Slower(_) => "slower",
            Trend::Faster(_) => "faster",
            Trend::Level(_) => "level",
            Trend::Unsettled(_) => "unsettled",
        }
    }
}
