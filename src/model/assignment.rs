//! An assignment: its problems, its deadline, what lateness costs, and what students may see.

use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::time::Moment;

const SECONDS_A_DAY: u64 = 86_400;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Assignment {
    pub name: String,
    /// Earlier names, under which the server may hold work and extensions.
    #[serde(skip)]
    pub aliases: Vec<String>,
    /// Ids, in the course's order.
    pub problems: Vec<String>,
    /// The gradebook's column for its marks.
    pub column: Option<String>,
    pub opens: Option<Moment>,
    pub due: Option<Moment>,
    /// Null unless `gavel.toml` gives it.
    pub closes: Option<Moment>,
    pub late: Option<LateRule>,
    pub attempts: Option<u32>,
    pub counts: Counts,
    pub reveal_while_open: Reveal,
    pub reveal_when_closed: Reveal,
}

/// The costs are shares of the earned score, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LateRule {
    pub per_day: f64,
    pub flat: f64,
    pub grace_seconds: u32,
    pub max_days: Option<u32>,
}

/// Which of a student's attempts gives the mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Counts {
    #[default]
    Latest,
    Best,
}

/// What students see of hidden cases. Each level includes those before it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Reveal {
    Nothing,
    #[default]
    Verdicts,
    Names,
    FirstFailed,
    All,
}

/// What a download says about when some work came in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Arrival {
    At(Moment),
    /// The course site calls it late, and gives no time.
    Late,
    /// It gives a time that could not be read.
    Unreadable,
}

/// What the late rule does to some work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Penalty {
    None,
    /// It loses this share of its score.
    Share(f64),
    /// It came after the last of the rule's days, and earns nothing.
    TooLate,
    /// The cost depends on a time that is not known.
    Unknown,
}

impl Assignment {
    /// What students call it. A column may be given by its id, which tells a reader nothing.
    pub fn title(&self) -> &str {
        let column = self.column.as_deref().filter(|it| !it.chars().all(|it| it.is_ascii_digit()));
        column.unwrap_or(&self.name)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }

    /// Whether an attempt at this time gives way to an earlier one.
    pub fn is_after_the_end(&self, time: Moment, extension: Option<Moment>) -> bool {
        self.penalty(Some(Arrival::At(time)), extension) == Penalty::TooLate
            || self.closes.and(self.closes_with(extension)).is_some_and(|closes| time > closes)
    }

    /// The deadline for a student with this extension.
    pub fn due_with(&self, extension: Option<Moment>) -> Option<Moment> {
        extension.max(self.due)
    }

    /// When it stops taking a student's work. `None` is never.
    pub fn closes_with(&self, extension: Option<Moment>) -> Option<Moment> {
        let window = self.late.map_or(Some(TimeDelta::zero()), |rule| rule.window());
        let after = |due: Option<Moment>| due?.checked_add_signed(window?);
        match self.closes {
            Some(closes) => Some(closes).max(after(extension)).max(extension),
            None => after(self.due_with(extension)),
        }
    }

    /// `closed` applies once the assignment has closed for every student.
    pub fn reveal_at(&self, now: Moment, latest_extension: Option<Moment>) -> Reveal {
        let has_closed = |extension| self.closes_with(extension).is_some_and(|end| end < now);
        match has_closed(None) && has_closed(latest_extension) {
            true => self.reveal_when_closed,
            false => self.reveal_while_open,
        }
    }

    pub fn may_reveal_all(&self) -> bool {
        self.reveal_while_open.max(self.reveal_when_closed) == Reveal::All
    }

    /// How long after its deadline the work came, if it did.
    pub fn lateness(&self, arrival: Moment, extension: Option<Moment>) -> Option<TimeDelta> {
        Some(arrival - self.due_with(extension)?).filter(|late| late.num_seconds() > 0)
    }

    pub fn penalty(&self, arrival: Option<Arrival>, extension: Option<Moment>) -> Penalty {
        let (Some(rule), Some(arrival)) = (self.late, arrival) else { return Penalty::None };
        let is_same_for_all = rule.per_day == 0.0 && rule.max_days.is_none();
        match arrival {
            Arrival::At(time) => {
                self.lateness(time, extension).map_or(Penalty::None, |late| rule.penalty(late))
            }
            _ if is_same_for_all && rule.flat == 0.0 => Penalty::None,
            Arrival::Late if is_same_for_all && rule.grace_seconds == 0 && extension.is_none() => {
                Penalty::Share(rule.flat)
            }
            Arrival::Late | Arrival::Unreadable => Penalty::Unknown,
        }
    }
}

impl LateRule {
    fn penalty(&self, late: TimeDelta) -> Penalty {
        let seconds = late.num_seconds().unsigned_abs();
        let days = seconds.div_ceil(SECONDS_A_DAY);
        match (self.flat + self.per_day * days as f64).min(1.0) {
            _ if seconds <= self.grace_seconds.into() => Penalty::None,
            _ if self.max_days.is_some_and(|most| days > most.into()) => Penalty::TooLate,
            0.0 => Penalty::None,
            share => Penalty::Share(share),
        }
    }

    /// How long after the deadline work can still earn something. `None` is for ever.
    fn window(&self) -> Option<TimeDelta> {
        let days = match self.max_days {
            Some(days) => days.into(),
            None if self.per_day > 0.0 => ((1.0 / self.per_day - 1e-9).ceil() - 1.0) as i64,
            None if self.flat > 0.0 => return None,
            None => 0,
        };
        Some(TimeDelta::try_days(days)?.max(TimeDelta::seconds(self.grace_seconds.into())))
    }
}

impl Penalty {
    /// The share of the score that is kept.
    pub fn factor(self) -> Option<f64> {
        match self {
            Penalty::None => Some(1.0),
            Penalty::Share(share) => Some(1.0 - share),
            Penalty::TooLate => Some(0.0),
            Penalty::Unknown => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: i64 = SECONDS_A_DAY as i64;

    fn after_due(seconds: i64) -> Moment {
        "2026-09-14T23:59:00+02:00".parse::<Moment>().unwrap() + TimeDelta::seconds(seconds)
    }

    fn with_rule(late: LateRule) -> Assignment {
        Assignment { due: Some(after_due(0)), late: Some(late), ..Assignment::default() }
    }

    #[test]
    fn each_started_day_after_the_deadline_costs_once_the_grace_is_over() {
        let rule = LateRule { per_day: 0.25, flat: 0.0, grace_seconds: 900, max_days: Some(3) };
        let penalty = |late| with_rule(rule).penalty(Some(Arrival::At(after_due(late))), None);
        for (late, expected) in [
            (-DAY, Penalty::None),
            (900, Penalty::None),
            (901, Penalty::Share(0.25)),
            (DAY, Penalty::Share(0.25)),
            (DAY + 1, Penalty::Share(0.5)),
            (3 * DAY, Penalty::Share(0.75)),
            (3 * DAY + 1, Penalty::TooLate),
        ] {
            assert_eq!(penalty(late), expected, "{late}");
        }
        let extended = Some(after_due(4 * DAY));
        let arrival = Some(Arrival::At(after_due(4 * DAY + 901)));
        assert_eq!(with_rule(rule).penalty(arrival, extended), Penalty::Share(0.25));
    }

    #[test]
    fn work_that_is_only_called_late_has_a_penalty_if_every_time_would_give_the_same() {
        let flat = LateRule { flat: 0.2, ..LateRule::default() };
        let penalty = |rule, extension| with_rule(rule).penalty(Some(Arrival::Late), extension);
        assert_eq!(penalty(flat, None), Penalty::Share(0.2));
        assert_eq!(penalty(flat, Some(after_due(DAY))), Penalty::Unknown);
        assert_eq!(penalty(LateRule { grace_seconds: 60, ..flat }, None), Penalty::Unknown);
        assert_eq!(penalty(LateRule { max_days: Some(2), ..flat }, None), Penalty::Unknown);
        assert_eq!(penalty(LateRule { per_day: 0.1, flat: 0.0, ..flat }, None), Penalty::Unknown);
    }

    #[test]
    fn it_closes_when_no_student_can_earn_anything_more() {
        let open = Assignment {
            reveal_when_closed: Reveal::All,
            ..with_rule(LateRule { per_day: 0.1, ..LateRule::default() })
        };
        assert_eq!(open.closes_with(None), Some(after_due(9 * DAY)));
        let now = after_due(9 * DAY + 1);
        assert_eq!(open.reveal_at(now, None), Reveal::All);
        assert_eq!(open.reveal_at(now, Some(after_due(60))), Reveal::Verdicts);
        let closed = Assignment { closes: Some(after_due(DAY)), late: None, ..open };
        assert_eq!(closed.closes_with(Some(after_due(2 * DAY))), Some(after_due(2 * DAY)));
        assert_eq!(
            with_rule(LateRule { flat: 0.2, ..LateRule::default() }).closes_with(None),
            None
        );
    }
}
