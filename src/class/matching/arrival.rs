//! Finds when an attempt came in, from the names in a download or from a Moodle worksheet.

use chrono::{NaiveDateTime, TimeDelta};

use super::attempts::{SentAttempt, renamed_download};
use super::request::Request;
use crate::class::roster::read::RosterEntry;
use crate::class::roster::sender::Site;
use crate::class::roster::worksheet_times::WorksheetTimes;
use crate::class::upload::layout::SentFile;
use crate::model::assignment::{Arrival, Penalty};
use crate::model::class::{Adjustment, Student};
use crate::model::time::{self, Moment};

impl Request<'_> {
    fn due(&self) -> Option<Moment> {
        self.assignment?.due
    }

    /// A download's times have no zone, so they are read in the offset of the deadline.
    fn in_offset_of_due(&self, time: NaiveDateTime) -> Option<Moment> {
        time.and_local_timezone(*self.due()?.offset()).single()
    }

    /// `None` if nothing says that the work is late, or if there is no deadline.
    pub(super) fn arrival(
        &self,
        items: &[&SentFile],
        sender: &RosterEntry,
        of_worksheet: Option<usize>,
    ) -> Option<Arrival> {
        let (first, deadline) =
            (items[0], self.due().or(self.assignment.and_then(|it| it.closes))?);
        let known = first.receipt.map(|it| it.arrival).or(self.known_times.map(|it| it.arrival));
        let known = known.map(|time| time.with_timezone(deadline.offset()));
        if let Some(time) = known.or_else(|| self.in_offset_of_due(first.stamp.time?)) {
            return Some(Arrival::At(time));
        }
        let due = self.due()?;
        if items.iter().any(|item| item.stamp.is_late) {
            return Some(Arrival::Late);
        }
        if first.is_from(Site::Brightspace) {
            return Some(Arrival::Unreadable);
        }
        let times = sender
            .times
            .filter(|_| of_worksheet == Some(first.upload) || first.is_from(Site::Moodle))?;
        match (times.submitted.and_then(|time| self.in_offset_of_due(time)), times.late_by) {
            (Some(time), _) => Some(Arrival::At(time)),
            (None, Some(late)) if late.is_zero() => None,
            (None, Some(late)) => {
                let due = self.site_extension(sender).unwrap_or(due);
                Some(due.checked_add_signed(late).map_or(Arrival::Late, Arrival::At))
            }
            (None, None) => Some(Arrival::Unreadable),
        }
    }

    fn site_extension(&self, member: &RosterEntry) -> Option<Moment> {
        let of_worksheet = || self.in_offset_of_due(member.times?.extension?);
        let extension = self.known_times.and_then(|known| known.due).or_else(of_worksheet);
        extension.filter(|extension| self.due().is_some_and(|due| *extension > due))
    }

    /// The extension that the course site granted, as a decision.
    pub(super) fn granted_extension(&self, member: &RosterEntry) -> Option<Adjustment> {
        let (due, reason) = (Some(self.site_extension(member)?), "from the course site".to_owned());
        Some(Adjustment { due, reason, ..Adjustment::default() })
    }

    /// A warning if Moodle's own deadline gives another penalty than the assignment's.
    pub(super) fn disagreement(
        &self,
        attempt: &SentAttempt,
        sender: &RosterEntry,
        student: &Student,
    ) -> Option<String> {
        let (rules, WorksheetTimes { submitted, late_by, .. }) = (self.assignment?, sender.times?);
        let (arrival, late_by) = (self.in_offset_of_due(submitted?)?, late_by?);
        let is_decided = |one: &Adjustment| one.due.is_some() || one.late_factor.is_some();
        if attempt.arrival != Some(Arrival::At(arrival))
            || student.adjustments.iter().any(is_decided)
        {
            return None;
        }
        // Moodle rounds its figure down to two units.
        let moodles = [TimeDelta::zero(), TimeDelta::seconds((!late_by.is_zero()).into())]
            .map(|more| Some(Arrival::At(rules.due?.checked_add_signed(late_by + more)?)));
        let own = rules.penalty(attempt.arrival, None);
        let status = match late_by.is_zero() {
            true => "on time".to_owned(),
            false => format!("{} late", time::show_span(late_by)),
        };
        let cost = if own == Penalty::None { "no penalty" } else { "a penalty" };
        moodles.iter().all(|arrival| rules.penalty(*arrival, None) != own).then(|| {
            format!(
                "Moodle says that the work is {status}, but it came on {} and gets {cost} by the \
                 assignment's `due`; check that deadline and its offset, or give a `due` in --adjust",
                time::show(arrival)
            )
        })
    }

    /// A warning for work that may be from another assignment's download.
    pub(super) fn before_opening(&self, attempt: &SentAttempt) -> Option<String> {
        let Some(Arrival::At(time)) = attempt.arrival else { return None };
        (time < self.assignment?.opens?).then(|| {
            format!("the work came on {}, before the assignment opened; check that it is the right download", time::show(time))
        })
    }

    /// A warning if a late rule has no times to work with.
    pub(super) fn missing_times(
        &self,
        items: &[SentFile],
        members: &[RosterEntry],
    ) -> Option<String> {
        self.assignment?.late.filter(|_| self.known_times.is_none())?;
        let has_worksheet = members.iter().any(|member| member.times.is_some());
        let says_nothing = |item: &&SentFile| match item.sender.as_ref().map(|sender| sender.site) {
            Some(Site::Moodle) => !has_worksheet,
            Some(Site::None) => !has_worksheet || renamed_download(items) != Some(item.upload),
            // The name of a file from a quiz has no `LATE`.
            Some(Site::Canvas) => item.stamp.file_id.is_none() && item.top().contains("_question_"),
            _ => false,
        };
        let item = items.iter().find(says_nothing)?;
        let remedy = match item.is_from(Site::Moodle) {
            true => {
                "give Moodle's grading worksheet as --roster, with no row added and no column moved"
            }
            false => "give a `late_factor` in --adjust for work that is late",
        };
        let upload = self.uploads[item.upload].display();
        Some(format!(
            "{upload} does not say when work came in, so it gets no late penalty; {remedy}"
        ))
    }
}
