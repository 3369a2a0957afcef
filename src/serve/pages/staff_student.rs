//! The staff's page for one student: their attempts, their extensions and their code.

use askama::Template;

use super::attempts::AttemptList;
use super::terms::TermsLine;
use crate::model::class::Student;
use crate::model::time;
use crate::serve::call::{self, Call, Refusal, Reply};
use crate::serve::codes::LostStaffCode;
use crate::serve::store::Person;

#[derive(Template)]
#[template(path = "serve/staff_student.html")]
struct Page<'a> {
    student: &'a Student,
    /// A code that was just made, and its link.
    new_code: Option<(String, String)>,
    /// Each with the titles and the attempts of the problems that the student has tried.
    assignments: Vec<(TermsLine<'a>, Vec<(&'a str, AttemptList<'a>)>)>,
    token: &'a str,
}

fn named(call: &Call) -> Result<Person, Refusal> {
    call.server.store.person(call.field("id").unwrap_or(""))?.ok_or_else(Refusal::not_found)
}

pub fn page(call: &Call) -> Reply {
    page_with(call, None)
}

fn page_with(call: &Call, new_code: Option<String>) -> Reply {
    let (person, schedule, course) = (named(call)?, call.schedule(), &call.edition.course);
    let records = call.server.store.records_of(person.id())?;
    let assignments = schedule.all_terms(person.id()).into_iter().map(|terms| {
        let indices = terms.assignment.problems.iter().filter_map(|id| course.find_problem(id));
        let tried = indices.filter_map(|index| {
            let attempts = schedule.attempts(&records, terms.assignment, index);
            (!attempts.is_empty())
                .then(|| (&*course.problems[index].title, AttemptList::of(&attempts, &terms, None)))
        });
        (TermsLine { terms, now: call.now }, tried.collect())
    });
    let page = Page {
        student: &person.student,
        new_code: new_code.map(|code| (call.server.logins.link(&code), code)),
        assignments: assignments.collect(),
        token: &call.visitor()?.form_token,
    };
    super::page(call, &person.student.label(), &page.render()?)
}

pub fn new_code(call: &Call) -> Reply {
    let server = &call.server;
    page_with(
        call,
        server.logins.update(&server.store, Some(named(call)?.id()), LostStaffCode::Keep)?,
    )
}

/// An empty `due` takes the extension back.
pub fn extend(call: &Call) -> Reply {
    let person = named(call)?;
    let assignment = call.edition.course.assignment(call.field("assignment").unwrap_or(""));
    let assignment = assignment.map_err(|_| Refusal::not_found())?;
    let due =
        assignment.due.ok_or(Refusal::bad_request("This assignment has no `due` to extend."))?;
    let extension = call.field("due").map(|typed| {
        let extension =
            time::with_offset(&format!("{typed}{}", due.offset())).filter(|it| *it >= due);
        extension.ok_or(Refusal::bad_request(format!(
            "Give a date and a time after {}.",
            time::show(due)
        )))
    });
    call.server.store.extend(person.id(), &assignment.name, extension.transpose()?)?;
    Ok(call::redirect(&format!("/staff/student?id={}", call::encoded(person.id()))))
}
