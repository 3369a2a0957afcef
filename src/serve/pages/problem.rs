//! A problem's page, its pictures and its handout.

use std::io::{self, Cursor};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use askama::Template;
use axum::body::Bytes;
use axum::http::{StatusCode, header};
use zip::write::SimpleFileOptions;

use super::attempts::AttemptList;
use super::terms::TermsLine;
use super::{statement, submit};
use crate::model::{Context, MIB, Problem, Result, paths};
use crate::report::describe;
use crate::run::Sample;
use crate::serve::Server;
use crate::serve::call::{self, Call, Refusal, Reply};
use crate::serve::edition::Edition;
use crate::serve::schedule::Terms;
use crate::{files, spec};

#[derive(Template)]
#[template(path = "serve/problem.html")]
struct Page<'a> {
    problem: &'a Problem,
    terms: TermsLine<'a>,
    statement: String,
    /// `None` if they could not be made.
    samples: Option<Arc<Vec<Sample>>>,
    /// Why nothing can be submitted now.
    obstacle: Option<String>,
    attempts_left: Option<usize>,
    attempts: AttemptList<'a>,
    /// Each a name, and whether it is selected.
    languages: Vec<(&'a str, bool)>,
    /// Of a form that was refused, with the text that it held.
    refusal: Option<&'a str>,
    text: &'a str,
    token: &'a str,
}

/// The problem that the request names, if the visitor may read it.
pub(super) fn readable(call: &Call) -> std::result::Result<(usize, Terms<'_>), Refusal> {
    let (course, person) = (&call.edition.course, &call.visitor()?.person);
    let index = call.field("problem").and_then(|name| course.find_problem(name.trim()));
    let terms = |index: usize| {
        call.schedule().terms_for(person, &course.problems[index].id, call.field("assignment"))
    };
    index.and_then(|index| Some((index, terms(index)?))).ok_or_else(Refusal::not_found)
}

/// Pictures are named relative to the page, so its address must end in `/`.
pub fn to_page(call: &Call) -> Reply {
    let (index, terms) = readable(call)?;
    Ok(call::redirect(&super::problem_url(
        &call.edition.course.problems[index].id,
        &terms.assignment.name,
    )))
}

pub fn page(call: &Call) -> Reply {
    page_after(call, None)
}

pub(super) fn page_after(call: &Call, refusal: Option<&str>) -> Reply {
    let ((index, terms), visitor, schedule) = (readable(call)?, call.visitor()?, call.schedule());
    let (course, person) = (&call.edition.course, &visitor.person);
    let problem = &course.problems[index];
    let (server, edition) = (Arc::clone(&call.server), Arc::clone(&call.edition));
    let make =
        move || edition.engine(&server)?.samples(&edition.course, &edition.course.problems[index]);
    let samples = call.edition.samples[index].get(make);
    // Asking again would submit again.
    if samples.is_none() && refusal.is_none() {
        return Err(Refusal::NotReady);
    }
    let records = call.server.store.records_of(person.id())?;
    let attempts = schedule.attempts(&records, terms.assignment, index);
    let names = course.languages.0.iter().map(|language| language.name.as_str());
    let mut names = Vec::from_iter(names.filter(|name| {
        problem.languages.is_empty() || problem.languages.iter().any(|it| it == name)
    }));
    names.sort_unstable();
    let page = Page {
        problem,
        terms: TermsLine { terms, now: call.now },
        statement: statement::to_html(&spec::statement_of(problem)?),
        samples: samples.and_then(Result::ok),
        obstacle: submit::obstacle(person, &terms, &attempts),
        attempts_left: terms.attempts_left(&attempts),
        attempts: AttemptList::of(&attempts, &terms, schedule.reveal_to(person, &problem.id)),
        languages: names
            .into_iter()
            .map(|name| (name, call.field("language") == Some(name)))
            .collect(),
        refusal,
        text: call.field("text").unwrap_or(""),
        token: &visitor.form_token,
    };
    super::page(call, &problem.title, &page.render()?)
}

pub fn picture(call: &Call) -> Reply {
    let problem = &call.edition.course.problems[readable(call)?.0];
    let (Some(statement), Some(name)) = (&problem.statement, call.field("picture")) else {
        return Err(Refusal::not_found());
    };
    let wanted = files::folder_of(statement).join(name);
    // A picture may also be a case's input or answer.
    let is_only_a_picture = |path: &PathBuf| problem.files().iter().all(|(_, own)| own != path);
    let path =
        spec::pictures_in(statement).into_iter().find(|it| *it == wanted && is_only_a_picture(it));
    let content = path
        .and_then(|it| files::read_regular(&it, 16 * MIB).ok())
        .ok_or_else(Refusal::not_found)?;
    let kind = match &*paths::extension(name) {
        "pdf" => return Ok(call::download(paths::name(name), content)),
        "svg" => "image/svg+xml".to_owned(),
        "jpg" => "image/jpeg".to_owned(),
        other => format!("image/{other}"),
    };
    let response = call::content(StatusCode::OK, &kind, content);
    let policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'";
    Ok(call::with_header(response, header::CONTENT_SECURITY_POLICY, policy))
}

pub fn handout(call: &Call) -> Reply {
    let (index, _) = readable(call)?;
    let (server, edition) = (Arc::clone(&call.server), Arc::clone(&call.edition));
    let made = call.edition.handouts[index].get(move || make_handout(&server, &edition, index));
    match made.ok_or(Refusal::NotReady)? {
        Ok(zip) => Ok(call::download(
            &format!("{}.zip", call.edition.course.problems[index].id),
            (*zip).clone(),
        )),
        Err(cause) => Err(Refusal::of(
            StatusCode::NOT_FOUND,
            match call.visitor()?.person.is_staff() {
                true => format!("This problem has no handout: {cause}"),
                false => "This problem has no handout. Ask your teacher.".to_owned(),
            },
        )),
    }
}

fn make_handout(server: &Server, edition: &Edition, index: usize) -> Result<Bytes> {
    let engine = edition.engine(server)?;
    let folder = engine.host.new_folder("handout")?;
    let written = server.workflows.write_handout(&engine, &edition.course, index, &folder);
    let zip = written.and_then(|()| {
        pack(&folder, &edition.course.problems[index].id).or_judge("cannot pack the handout")
    });
    let _ = files::remove_folder(&folder);
    zip
}

fn pack(folder: &Path, top: &str) -> io::Result<Bytes> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let name = Path::new(top).join(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        let is_runnable = entry.path().metadata()?.mode() & 0o100 != 0;
        let options =
            SimpleFileOptions::default().unix_permissions(if is_runnable { 0o755 } else { 0o644 });
        if entry.file_type().is_dir() {
            zip.add_directory_from_path(name, options)?;
        } else {
            zip.start_file_from_path(name, options)?;
            files::copy(&mut files::open_regular(entry.path())?, &mut zip)?;
        }
    }
    Ok(zip.finish()?.into_inner().into())
}
