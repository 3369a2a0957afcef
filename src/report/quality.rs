//! How a solver's objective changed between two runs, and how to show that.

use schemars::JsonSchema;
use serde::Serialize;

use super::grid::Column;
use crate::model::text;

/// Runs are paired by case and seed, and each case counts equally.
#[derive(Serialize, JsonSchema)]
pub struct QualityChange {
    pub kind: QualityKind,
    /// The mean loss, as a percentage of the old value. A gain is negative.
    pub loss_percent: f64,
    /// The ends of that mean's 99% confidence interval. They are null if there is only one pair.
    pub low_percent: Option<f64>,
    pub high_percent: Option<f64>,
    /// The pairs in which the new value is better, the same and worse.
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    /// The new runs that gave no valid output.
    pub invalid: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum QualityKind {
    /// A run gave no valid output. This fails.
    Invalid,
    /// The loss is over --max-loss, and noise does not explain it. This fails.
    Worse,
    Better,
    /// The loss is within --max-loss.
    Level,
    /// The noise left it open on which side of --max-loss the loss lies.
    Unsettled,
}

impl QualityKind {
    pub(super) fn label(self) -> &'static str {
        match self {
            QualityKind::Invalid => "invalid",
            QualityKind::Worse => "worse",
            QualityKind::Better => "better",
            QualityKind::Level => "level",
            QualityKind::Unsettled => "unsettled",
        }
    }
}

pub(super) const UNSETTLED_REMEDY: &str = "More seeds would settle whether the quality fell.";

/// With its sign, and with a decimal only where that matters.
pub(super) fn percent(value: f64) -> String {
    match value.abs() {
        ..0.005 => "0%".to_owned(),
        ..0.1 => format!("{value:+.2}%"),
        ..100.0 => format!("{value:+.1}%"),
        _ => format!("{value:+.0}%"),
    }
}

impl QualityChange {
    pub fn fails(&self) -> bool {
        matches!(self.kind, QualityKind::Invalid | QualityKind::Worse)
    }

    pub(super) fn columns() -> [Column; 4] {
        let [wins, ties, losses] = ["Wins", "Ties", "Losses"].map(Column::figures);
        [Column::words("Quality (loss, 99% interval)"), wins, ties, losses]
    }

    pub(super) fn cells(&self) -> [String; 4] {
        [self.words(), self.wins.to_string(), self.ties.to_string(), self.losses.to_string()]
    }

    fn words(&self) -> String {
        if self.kind == QualityKind::Invalid {
            return text::count(self.invalid, "invalid output");
        }
        let mut words = format!("{}: {}", self.kind.label(), percent(self.loss_percent));
        let interval = self.low_percent.zip(self.high_percent).filter(|(low, high)| low < high);
        words.extend(
            interval.map(|(low, high)| format!(" ({} to {})", percent(low), percent(high))),
        );
        words
    }

    /// For a place that has no columns.
    pub(super) fn sentence(&self) -> String {
        let QualityChange { wins, ties, losses, .. } = self;
        format!("quality: {}; wins {wins}, ties {ties}, losses {losses}", self.words())
    }
}
