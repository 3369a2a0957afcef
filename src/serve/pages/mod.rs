//! The pages and the API. The templates escape all that they are given, except other templates and
//! the course's own statement.

pub mod api;
mod attempts;
pub mod home;
pub mod problem;
pub mod sign_in;
pub mod staff_actions;
pub mod staff_student;
pub mod staff_table;
mod statement;
pub mod submission;
pub mod submit;
mod terms;

use askama::Template;
use axum::http::StatusCode;
use axum::response::Response;

use super::call::{self, Call, HTML, Reply, Visitor};
use super::store::Announcement;
use crate::model::time::{self, Moment};
use crate::report::html;

#[derive(Template)]
#[template(path = "serve/frame.html")]
struct Frame<'a> {
    title: &'a str,
    visitor: Option<&'a Visitor>,
    /// `None` where they are not shown.
    announcements: Option<String>,
    body: &'a str,
    is_wide: bool,
}

#[derive(Template)]
#[template(path = "serve/announcements.html")]
struct Announcements {
    all: Vec<Announcement>,
}

#[derive(Template)]
#[template(path = "serve/refusal.html")]
struct RefusalPage<'a> {
    title: &'a str,
    words: &'a str,
}

/// A date that the script shows in the reader's own time zone.
#[derive(Template)]
#[template(
    source = r#"<time datetime="{{ self.0.to_rfc3339() }}">{{ time::show(**self.0) }}</time>"#,
    ext = "html"
)]
struct Time<'a>(&'a Moment);

pub fn style(_: &Call) -> Reply {
    let css = [html::STYLE, include_str!("style.css")].concat();
    Ok(call::content(StatusCode::OK, "text/css; charset=utf-8", css))
}

pub fn script(_: &Call) -> Reply {
    Ok(call::content(StatusCode::OK, "text/javascript; charset=utf-8", include_str!("script.js")))
}

pub fn announcements(call: &Call) -> Reply {
    fragment(Announcements { all: call.server.store.announcements()? }.render()?)
}

fn fragment(html: String) -> Reply {
    Ok(call::content(StatusCode::OK, HTML, html))
}

/// A whole page for someone who is signed in.
fn page(call: &Call, title: &str, body: &str) -> Reply {
    framed(call, title, body, false)
}

fn framed(call: &Call, title: &str, body: &str, is_wide: bool) -> Reply {
    let announcements = Some(Announcements { all: call.server.store.announcements()? }.render()?);
    fragment(
        Frame { title, visitor: call.visitor.as_ref(), announcements, body, is_wide }.render()?,
    )
}

/// It reads nothing, so it also works when the database does not.
fn plain_page(
    status: StatusCode,
    title: &str,
    visitor: Option<&Visitor>,
    body: askama::Result<String>,
) -> Response {
    let frame = |body: String| {
        Frame { title, visitor, announcements: None, body: &body, is_wide: false }.render()
    };
    call::content(status, HTML, body.and_then(frame).unwrap_or_default())
}

pub fn refusal(
    status: StatusCode,
    words: &str,
    visitor: Option<&Visitor>,
    is_of_sign_in: bool,
) -> Response {
    let title = status.canonical_reason().unwrap_or("Refused");
    match is_of_sign_in {
        true => {
            plain_page(status, "Sign in", None, sign_in::Form { refusal: Some(words) }.render())
        }
        false => plain_page(status, title, visitor, RefusalPage { title, words }.render()),
    }
}

/// The address of a problem's page.
fn problem_url(problem: &str, assignment: &str) -> String {
    match assignment {
        "" => format!("/problems/{}/", call::encoded(problem)),
        name => format!("/problems/{}/?assignment={}", call::encoded(problem), call::encoded(name)),
    }
}
