//! The routes for scripts. Their fields never change their meaning.

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::submission::{self, Visible};
use super::submit;
use crate::model::{Outcome, Reveal, text};
use crate::report::{CaseView, StudentView, View, evidence_as_text};
use crate::serve::call::{self, Call, Reply};
use crate::serve::queue::Place;

pub fn submit(call: &Call) -> Reply {
    Ok(call::json(StatusCode::ACCEPTED, &json!({ "id": submit::take(call)? })))
}

pub fn submission(call: &Call) -> Reply {
    let Visible { record, reveal, report, place, penalty } = submission::visible(call)?;
    let (state, ahead) = match (&report, place) {
        (Some(_), _) => ("done", None),
        (None, Some(Place::Running)) => ("running", None),
        (None, Some(Place::Waiting(ahead))) => ("queued", Some(ahead)),
        (None, None) => ("queued", None),
    };
    let student_view =
        report.as_ref().zip(reveal).map(|(it, level)| StudentView::at(level, it, &it.results[0]));
    let staff_view =
        report.as_ref().filter(|_| reveal.is_none()).map(|it| View::for_staff(it, &it.results[0]));
    let view = student_view.as_ref().map(StudentView::view).or(staff_view.as_ref());
    let verdict = view.and_then(|view| match view.outcome {
        Outcome::Verdict(verdict) => Some(verdict),
        _ => None,
    });
    let score = view.and_then(|view| view.score);
    let mark = score.zip(penalty.factor()).filter(|_| reveal != Some(Reveal::Nothing));
    let reply = json!({
        "id": record.sent.id,
        "problem": record.sent.problem,
        "state": state,
        "ahead": ahead,
        "verdict": verdict,
        "message": view.map(|view| view.message),
        "score": score,
        "mark": mark.map(|(score, factor)| text::round_score(score * factor)),
        "detail": view.map(|view| evidence_as_text(&view.evidence)),
        "cases": Vec::from_iter(view.iter().flat_map(|view| &view.cases).map(case)),
    });
    Ok(call::json(StatusCode::OK, &reply))
}

fn case(case: &CaseView) -> Value {
    let measured = case.measured();
    json!({
        "name": measured.name,
        "sample": measured.sample,
        "verdict": measured.verdict,
        "message": measured.message,
        "cpu_ms": measured.cpu_ms,
        "memory_kib": measured.memory_kib,
        "detail": evidence_as_text(case.evidence()),
    })
}
