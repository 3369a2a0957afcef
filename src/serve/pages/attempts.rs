//! A submission in a line, as its student or the staff may see it.

use askama::Template;

use super::Time;
use crate::model::assignment::Penalty;
use crate::model::{Outcome, Reveal};
use crate::report::html::tone;
use crate::serve::schedule::Terms;
use crate::serve::store::Record;

#[derive(Template)]
#[template(path = "serve/result_link.html")]
pub struct ResultLink<'a> {
    record: &'a Record,
    /// `None` until it is graded.
    outcome: Option<Outcome>,
    /// After the late penalty, unless it covers only the samples.
    score: Option<f64>,
    only_samples: bool,
    penalty: Penalty,
    has_doubt: bool,
}

#[derive(Template)]
#[template(path = "serve/attempts.html")]
pub struct AttemptList<'a> {
    /// The newest first, each with whether it counts.
    rows: Vec<(ResultLink<'a>, bool)>,
}

impl<'a> ResultLink<'a> {
    /// `reveal` is `None` for staff.
    pub fn of(record: &'a Record, terms: &Terms, reveal: Option<Reveal>) -> Self {
        let only_samples = reveal == Some(Reveal::Nothing);
        let shown = record.summary.as_ref().map(|summary| summary.outcome_and_score(only_samples));
        ResultLink {
            record,
            outcome: shown.map(|(outcome, _)| outcome),
            score: if only_samples {
                shown.and_then(|(_, score)| score)
            } else {
                terms.mark(record)
            },
            only_samples,
            penalty: terms.penalty(record),
            has_doubt: reveal.is_none() && record.summary.as_ref().is_some_and(|it| it.has_doubt),
        }
    }

    /// The attempt that counts. Which is the best depends on hidden cases, so it may be the latest instead.
    pub fn of_counted(
        attempts: &[&'a Record],
        terms: &Terms,
        reveal: Option<Reveal>,
    ) -> Option<Self> {
        let shown = match reveal {
            Some(Reveal::Nothing) => attempts.last().copied(),
            _ => terms.counted(attempts),
        };
        Some(ResultLink::of(shown?, terms, reveal))
    }
}

impl<'a> AttemptList<'a> {
    pub fn of(attempts: &[&'a Record], terms: &Terms, reveal: Option<Reveal>) -> Self {
        let counted = terms
            .counted(attempts)
            .filter(|it| it.has_a_program() && reveal != Some(Reveal::Nothing));
        let row = |record: &&'a Record| {
            (
                ResultLink::of(record, terms, reveal),
                counted.is_some_and(|it| it.sent.id == record.sent.id),
            )
        };
        AttemptList { rows: attempts.iter().rev().map(row).collect() }
    }
}
