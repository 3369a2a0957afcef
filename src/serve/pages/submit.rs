//! Takes a submission, from a page or from the API.

use std::collections::HashSet;

use axum::body::Bytes;
use axum::http::StatusCode;

use super::problem;
use crate::model::{MIB, paths, text};
use crate::serve::call::{self, Call, Refusal, Reply};
use crate::serve::schedule::Terms;
use crate::serve::store::{NewSubmission, Person, Record};

pub const MAX_SUBMISSION_BYTES: usize = 4 * MIB as usize;
const MAX_WAITING_EACH: usize = 10;
const MAX_STORED_EACH: usize = 2000;
const MAX_STORED_BYTES_EACH: u64 = 256 * MIB;
const MAX_NAME_BYTES: usize = 200;

pub fn from_page(call: &Call) -> Reply {
    problem::readable(call)?;
    match take(call) {
        Ok(id) => Ok(call::redirect(&format!("/submissions/{id}"))),
        Err(Refusal::Status(status, words)) => {
            let mut response = problem::page_after(call, Some(&words))?;
            *response.status_mut() = status;
            Ok(response)
        }
        Err(other) => Err(other),
    }
}

/// Returns its id once it is on the disk.
pub fn take(call: &Call) -> Result<u32, Refusal> {
    let (person, server) = (&call.visitor()?.person, &call.server);
    call.field("problem").ok_or(Refusal::bad_request("The form needs a field `problem`."))?;
    // The same answer for both keeps the names of later problems secret.
    let unknown =
        |_| Refusal::of(StatusCode::FORBIDDEN, "There is no such problem, or it is not open.");
    let (index, terms) = problem::readable(call).map_err(unknown)?;
    let (problem, files) = (&call.edition.course.problems[index].id, &files(call, index)?);
    let refuse = |own: &[Record]| {
        let attempts = call.schedule().attempts(own, terms.assignment, index);
        let forbidden =
            obstacle(person, &terms, &attempts).map(|it| Refusal::of(StatusCode::FORBIDDEN, it));
        forbidden.or_else(|| Some(Refusal::of(StatusCode::TOO_MANY_REQUESTS, excess(own)?)))
    };
    let (student, assignment) = (person.id(), &terms.assignment.name);
    let new = NewSubmission { student, assignment, problem, arrival: call.now, files };
    let id = server.store.add(&new, &refuse).map_err(|cause| {
        server.note_storage_fault(&cause);
        let words = "The server could not store it, and its disk may be full. Keep your work, tell your teacher, and try again.";
        Refusal::of(StatusCode::INSUFFICIENT_STORAGE, words)
    })??;
    server.enqueue(student, id, false);
    Ok(id)
}

/// Why a person cannot submit a problem now. Staff always can.
pub fn obstacle(person: &Person, terms: &Terms, attempts: &[&Record]) -> Option<String> {
    let words = match terms.attempts_left(attempts) {
        _ if person.is_staff() => return None,
        _ if !terms.is_open() => "This assignment is closed.",
        Some(0) => "You have no attempt left at this problem.",
        _ => return None,
    };
    Some(words.to_owned())
}

/// Keeps one student from filling the queue or the disk.
fn excess(own: &[Record]) -> Option<String> {
    let bytes: u64 = own.iter().map(|record| u64::from(record.bytes)).sum();
    if own.iter().filter(|record| record.summary.is_none()).count() >= MAX_WAITING_EACH {
        return Some(format!(
            "{MAX_WAITING_EACH} of your submissions are waiting. Try again when one is graded."
        ));
    }
    (own.len() >= MAX_STORED_EACH || bytes >= MAX_STORED_BYTES_EACH)
        .then(|| "The server holds as much of your work as it can. Tell your teacher.".to_owned())
}

fn files(call: &Call, problem: usize) -> Result<Vec<(String, Bytes)>, Refusal> {
    // A browser sends an empty part if no file was chosen.
    let sent = call.files.iter().filter(|(name, content)| !name.is_empty() || !content.is_empty());
    let own_name = |name: &str| name.rsplit(['/', '\\']).next().unwrap_or("").to_owned();
    let mut files = Vec::from_iter(sent.map(|(name, content)| (own_name(name), content.clone())));
    match (call.field("text"), files.is_empty()) {
        (None, true) => return Err(Refusal::bad_request("Choose a file, or paste your program.")),
        (Some(_), false) => {
            return Err(Refusal::bad_request("Give files or pasted text, but not both."));
        }
        (Some(text), true) => {
            files.push((pasted_name(call, problem)?, text.replace("\r\n", "\n").into()))
        }
        (None, false) => {}
    }
    let mut names = HashSet::new();
    for (name, _) in &files {
        let is_plain =
            paths::normalise(name).as_ref() == Some(name) && !name.contains(char::is_control);
        if name.is_empty()
            || name.len() > MAX_NAME_BYTES
            || !is_plain
            || !names.insert(name.to_lowercase())
        {
            let name = text::one_line(&text::excerpt(name.as_bytes(), 1, MAX_NAME_BYTES));
            return Err(Refusal::bad_request(format!(
                "The name `{name}` cannot be used, or is there twice. Rename the file, or send a zip."
            )));
        }
    }
    Ok(files)
}

fn pasted_name(call: &Call, problem: usize) -> Result<String, Refusal> {
    let course = &call.edition.course;
    let language = call.field("language").and_then(|name| course.languages.named(name));
    let extension = language.and_then(|language| language.extensions.first());
    let extension =
        extension.ok_or(Refusal::bad_request("Choose the language of what you pasted."))?;
    Ok(format!("{}.{extension}", course.problems[problem].id))
}
