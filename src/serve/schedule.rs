//! What a person may see and submit at one moment.

use super::edition::Edition;
use super::store::{Person, Record};
use crate::model::assignment::{Arrival, Counts, Penalty};
use crate::model::class::Extension;
use crate::model::time::Moment;
use crate::model::{Assignment, Reveal, text};

pub struct Schedule<'a> {
    pub edition: &'a Edition,
    pub extensions: &'a [Extension],
    pub now: Moment,
}

/// An assignment as it stands for one student.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub assignment: &'a Assignment,
    pub extension: Option<Moment>,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    OnTime,
    Late,
    Closed,
    NotYetOpen,
}

impl<'a> Schedule<'a> {
    pub fn terms(&self, assignment: &'a Assignment, student: &str) -> Terms<'a> {
        let is_theirs =
            |it: &&Extension| it.student == student && assignment.is_called(&it.assignment);
        let extension =
            self.extensions.iter().filter(is_theirs).max_by_key(|it| it.due).zip(assignment.due);
        // The deadline itself may have been moved past the extension.
        let extension = extension.map(|(own, due)| own.due.with_timezone(due.offset()).max(due));
        let has_passed =
            |it: Option<Moment>| it.is_some_and(|it| (self.now - it).num_seconds() > 0);
        let stage = match assignment.opens {
            Some(opens) if self.now < opens => Stage::NotYetOpen,
            _ if has_passed(assignment.closes_with(extension)) => Stage::Closed,
            _ if has_passed(assignment.due_with(extension)) => Stage::Late,
            _ => Stage::OnTime,
        };
        Terms { assignment, extension, stage }
    }

    pub fn all_terms(&self, student: &str) -> Vec<Terms<'a>> {
        self.edition.assignments.iter().map(|it| self.terms(it, student)).collect()
    }

    /// The terms under which a person may read a problem. Of several assignments, it takes the one
    /// that is `named`, or else the one that is most open and due first.
    pub fn terms_for(
        &self,
        person: &Person,
        problem: &str,
        named: Option<&str>,
    ) -> Option<Terms<'a>> {
        let mut all = self.all_terms(person.id());
        all.retain(|terms| {
            terms.assignment.problems.iter().any(|id| id == problem)
                && (terms.stage != Stage::NotYetOpen || person.is_staff())
                && named.is_none_or(|name| name == terms.assignment.name)
        });
        all.into_iter().min_by_key(|terms| (terms.stage, terms.due().is_none(), terms.due()))
    }

    /// What a student sees of hidden cases. It is `None` for staff.
    pub fn reveal_to(&self, person: &Person, problem: &str) -> Option<Reveal> {
        (!person.is_staff()).then(|| self.reveal(problem))
    }

    /// The terms that a submission came under. `None` if no assignment has its problem any more.
    pub fn terms_of(&self, record: &Record) -> Option<Terms<'a>> {
        let (course, sent) = (&self.edition.course, &record.sent);
        let id = &course.problems[course.find_problem(&sent.problem)?].id;
        let mut own = self.edition.assignments.iter().filter(|it| it.problems.contains(id));
        Some(self.terms(own.find(|it| is_for(record, it))?, &sent.student))
    }

    /// A problem that is in several assignments reveals only what all of them allow.
    fn reveal(&self, problem: &str) -> Reveal {
        let course = &self.edition.course;
        let id = course.find_problem(problem).map(|index| &course.problems[index].id);
        let own = self
            .edition
            .assignments
            .iter()
            .filter(|it| id.is_some_and(|id| it.problems.contains(id)));
        let level = |assignment: &Assignment| {
            let granted = self.extensions.iter().filter(|it| assignment.is_called(&it.assignment));
            assignment.reveal_at(self.now, granted.map(|it| it.due).max())
        };
        own.map(level).min().unwrap_or(Reveal::Nothing)
    }

    /// Those of one student's records that are attempts at this problem of this assignment.
    pub fn attempts<'r>(
        &self,
        own: &'r [Record],
        assignment: &Assignment,
        problem: usize,
    ) -> Vec<&'r Record> {
        let course = &self.edition.course;
        let is_at_it = |record: &&Record| {
            is_for(record, assignment) && course.find_problem(&record.sent.problem) == Some(problem)
        };
        own.iter().filter(is_at_it).collect()
    }
}

/// A course with no assignments has one without a name, which takes all work.
fn is_for(record: &Record, assignment: &Assignment) -> bool {
    assignment.name.is_empty() || record.sent.is_for(assignment)
}

impl Terms<'_> {
    pub fn due(&self) -> Option<Moment> {
        self.assignment.due_with(self.extension)
    }

    pub fn is_open(&self) -> bool {
        self.stage <= Stage::Late
    }

    pub fn attempts_left(&self, attempts: &[&Record]) -> Option<usize> {
        let used = attempts.iter().filter(|record| record.uses_an_attempt()).count();
        Some((self.assignment.attempts? as usize).saturating_sub(used))
    }

    pub fn penalty(&self, record: &Record) -> Penalty {
        self.assignment.penalty(Some(Arrival::At(record.sent.arrival)), self.extension)
    }

    /// The score after the late penalty.
    pub fn mark(&self, record: &Record) -> Option<f64> {
        Some(text::round_score(record.summary.as_ref()?.score? * self.penalty(record).factor()?))
    }

    /// The attempt that gives the mark so far.
    pub fn counted<'r>(&self, attempts: &[&'r Record]) -> Option<&'r Record> {
        let all = || attempts.iter().copied().filter(|record| record.has_a_program());
        let is_in_time =
            |it: &Record| !self.assignment.is_after_the_end(it.sent.arrival, self.extension);
        let has_one_in_time = all().any(is_in_time);
        let programs = || all().filter(|record| is_in_time(record) || !has_one_in_time);
        let is_marked = |record: &&Record| {
            self.assignment.counts == Counts::Best && self.mark(record).is_some()
        };
        let by_mark = |a: &&Record, b: &&Record| {
            self.mark(a).unwrap_or(0.0).total_cmp(&self.mark(b).unwrap_or(0.0))
        };
        programs()
            .filter(is_marked)
            .max_by(by_mark)
            .or(programs().next_back())
            .or(attempts.last().copied())
    }
}
