//! An assignment's deadline and rules, as one student reads them.

use askama::Template;
use chrono::TimeDelta;

use super::Time;
use crate::model::assignment::Counts;
use crate::model::text;
use crate::model::time::{self, Moment};
use crate::serve::schedule::{Stage, Terms};

#[derive(Template)]
#[template(path = "serve/terms.html")]
pub struct TermsLine<'a> {
    pub terms: Terms<'a>,
    pub now: Moment,
}

impl TermsLine<'_> {
    /// What happens next, or what happened last, and when.
    fn next(&self) -> Option<(&'static str, Moment)> {
        let Terms { assignment, extension, stage } = self.terms;
        let closes = assignment.closes_with(extension);
        match (stage, self.terms.due()) {
            (Stage::NotYetOpen, _) => Some(("Opens", assignment.opens?)),
            (Stage::OnTime, Some(due)) if extension.is_some() => Some(("Extended to", due)),
            (Stage::OnTime, Some(due)) => Some(("Due", due)),
            (Stage::OnTime, None) => Some(("Closes", closes?)),
            (Stage::Late, due) => closes
                .map(|it| ("Past its deadline. Late work is taken until", it))
                .or(due.map(|it| ("Late work is taken. It was due", it))),
            (Stage::Closed, _) => Some(("Closed", closes?)),
        }
    }

    fn left_until(&self, time: &Moment) -> Option<TimeDelta> {
        Some(*time - self.now).filter(|left| left.num_seconds() > 0)
    }

    fn rules(&self) -> Vec<String> {
        let (assignment, mut rules) = (self.terms.assignment, Vec::new());
        let percent = |share: f64| text::round_score(share * 100.0);
        if let Some(late) = assignment.late {
            rules.extend((late.per_day > 0.0).then(|| {
                format!("Each started day of lateness costs {}%.", percent(late.per_day))
            }));
            rules.extend(
                (late.flat > 0.0).then(|| format!("Late work loses {}%.", percent(late.flat))),
            );
            let grace = time::show_span(TimeDelta::seconds(late.grace_seconds.into()));
            rules.extend(
                (late.grace_seconds > 0).then(|| format!("Up to {grace} late costs nothing.")),
            );
            rules.extend(late.max_days.map(|days| {
                format!("After {} it earns nothing.", text::count(days as usize, "day"))
            }));
        }
        let which = if assignment.counts == Counts::Best { "best" } else { "latest" };
        rules.push(format!("Your {which} attempt at each problem counts."));
        rules
    }
}
