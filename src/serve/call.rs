//! A request as its page gets it, and the ways to answer it.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;

use super::Server;
use super::edition::Edition;
use super::schedule::Schedule;
use super::store::Person;
use crate::model::Error;
use crate::model::class::Extension;
use crate::model::time::Moment;

pub const HTML: &str = "text/html; charset=utf-8";

/// Who is asking.
#[derive(Clone)]
pub struct Visitor {
    pub person: Person,
    /// Every form carries this, and no other site can know it.
    pub form_token: String,
    /// The hash of their cookie. The guest and the API have none.
    pub session: Option<String>,
}

pub struct Call {
    pub server: Arc<Server>,
    pub edition: Arc<Edition>,
    pub visitor: Option<Visitor>,
    /// From the query, the form and the path. Of two with one name, the later of these holds.
    pub fields: HashMap<String, String>,
    pub files: Vec<(String, Bytes)>,
    /// When the last byte of the request came.
    pub now: Moment,
    pub extensions: Vec<Extension>,
}

pub type Reply = Result<Response, Refusal>;

#[derive(Debug)]
pub enum Refusal {
    /// With a sentence for the visitor.
    Status(StatusCode, String),
    /// A code that is nobody's.
    WrongCode,
    /// Something is still being made, so the page is asked again in a moment.
    NotReady,
    /// The cause is for staff only.
    Fault(Error),
}

impl Call {
    /// Routes that need a visitor are not reached without one.
    pub fn visitor(&self) -> Result<&Visitor, Refusal> {
        self.visitor.as_ref().ok_or(Refusal::of(StatusCode::UNAUTHORIZED, "Please sign in."))
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    pub fn number(&self, name: &str) -> Result<u32, Refusal> {
        self.field(name).and_then(|text| text.parse().ok()).ok_or_else(Refusal::not_found)
    }

    pub fn schedule(&self) -> Schedule<'_> {
        Schedule { edition: &self.edition, extensions: &self.extensions, now: self.now }
    }
}

impl Refusal {
    pub fn of(status: StatusCode, words: impl Into<String>) -> Refusal {
        Refusal::Status(status, words.into())
    }

    pub fn bad_request(words: impl Into<String>) -> Refusal {
        Refusal::of(StatusCode::BAD_REQUEST, words)
    }

    /// Also for what exists but is not the visitor's, so that they cannot tell.
    pub fn not_found() -> Refusal {
        Refusal::of(StatusCode::NOT_FOUND, "There is no such page, or it is not open to you.")
    }
}

impl From<Error> for Refusal {
    fn from(cause: Error) -> Refusal {
        Refusal::Fault(cause)
    }
}

impl From<askama::Error> for Refusal {
    fn from(cause: askama::Error) -> Refusal {
        Refusal::Fault(Error::Judge(cause.to_string()))
    }
}

pub fn content(status: StatusCode, kind: &str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    with_header(response, header::CONTENT_TYPE, kind)
}

pub fn json(status: StatusCode, value: &serde_json::Value) -> Response {
    content(status, "application/json", format!("{value}\n"))
}

pub fn redirect(path: &str) -> Response {
    with_header(content(StatusCode::SEE_OTHER, HTML, ""), header::LOCATION, path)
}

/// A file to be saved, and never shown.
pub fn download(name: &str, body: impl Into<Body>) -> Response {
    let response = content(StatusCode::OK, "application/octet-stream", body);
    let value = format!("attachment; filename*=UTF-8''{}", encoded(name));
    with_header(response, header::CONTENT_DISPOSITION, &value)
}

pub fn with_header(mut response: Response, name: HeaderName, value: &str) -> Response {
    response.headers_mut().extend(HeaderValue::from_str(value).ok().map(|value| (name, value)));
    response
}

/// As one part of a URL.
pub fn encoded(text: &str) -> String {
    askama::filters::urlencode_strict(text).map(|it| it.to_string()).unwrap_or_default()
}
