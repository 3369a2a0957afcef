//! What staff do to the whole class: announce, and regrade.

use super::problem;
use crate::model::assignment::Counts;
use crate::model::{Assignment, text};
use crate::serve::call::{self, Call, Refusal, Reply};
use crate::serve::schedule::Schedule;
use crate::serve::store::Record;

fn back(call: &Call) -> Reply {
    let assignment = call::encoded(call.field("assignment").unwrap_or(""));
    Ok(call::redirect(&format!("/staff?assignment={assignment}")))
}

pub fn announce(call: &Call) -> Reply {
    let words = call.field("text").ok_or(Refusal::bad_request("The announcement is empty."))?;
    call.server.store.announce(&text::escape(words.trim().replace("\r\n", "\n").as_bytes()))?;
    back(call)
}

pub fn withdraw(call: &Call) -> Reply {
    call.server.store.withdraw(call.number("id")?)?;
    back(call)
}

pub fn regrade(call: &Call) -> Reply {
    let ((index, terms), schedule) = (problem::readable(call)?, call.schedule());
    let mut records = call.server.store.records()?;
    records.sort_by(|a, b| a.sent.student.cmp(&b.sent.student));
    let by_student = records.chunk_by(|a, b| a.sent.student == b.sent.student);
    let all = by_student.flat_map(|own| to_regrade(&schedule, own, terms.assignment, index));
    call.server.store.set_pending(&Vec::from_iter(all.map(|record| record.sent.id)))?;
    // A compiler may have been fixed too.
    call.edition.renew_engine_soon();
    call.server.enqueue_unfinished(true)?;
    back(call)
}

/// Those of one student's attempts that could give the mark.
pub fn to_regrade<'r>(
    schedule: &Schedule,
    own: &'r [Record],
    assignment: &Assignment,
    problem: usize,
) -> Vec<&'r Record> {
    let mut attempts = schedule.attempts(own, assignment, problem);
    if assignment.counts == Counts::Latest {
        attempts.drain(..attempts.iter().rposition(|record| record.has_a_program()).unwrap_or(0));
    }
    attempts
}
