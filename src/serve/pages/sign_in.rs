//! Signs people in and out, and recognises them.

use askama::Template;
use axum::http::{StatusCode, header};

use crate::model::Result;
use crate::serve::call::{self, Call, Refusal, Reply, Visitor};
use crate::serve::store::{GUEST, Person};
use crate::serve::{Server, codes};

#[derive(Template)]
#[template(path = "serve/sign_in.html")]
pub(super) struct Form<'a> {
    pub refusal: Option<&'a str>,
}

pub fn form(call: &Call) -> Reply {
    let body = Form { refusal: None }.render();
    Ok(super::plain_page(StatusCode::OK, "Sign in", call.visitor.as_ref(), body))
}

pub fn start(call: &Call) -> Reply {
    let store = &call.server.store;
    // A student may paste the whole link.
    let hash = codes::hash(call.field("code").unwrap_or("").rsplit('#').next().unwrap_or(""));
    let person = store.person_with_code(&hash)?.ok_or(Refusal::WrongCode)?;
    let token = codes::new_code()?;
    store.start_session(&hash, &codes::hash(&token))?;
    end_session(call)?;
    let response = call::redirect(if person.is_staff() { "/staff" } else { "/" });
    Ok(call::with_header(response, header::SET_COOKIE, &cookie(&call.server, &token)))
}

pub fn end(call: &Call) -> Reply {
    end_session(call)?;
    let removal = cookie(&call.server, "") + "; Max-Age=0";
    Ok(call::with_header(call::redirect("/"), header::SET_COOKIE, &removal))
}

fn end_session(call: &Call) -> Result<()> {
    let session = call.visitor.as_ref().and_then(|visitor| visitor.session.as_ref());
    session.map_or(Ok(()), |hash| call.server.store.end_session(hash))
}

fn has_tls(server: &Server) -> bool {
    server.logins.base_url.starts_with("https:")
}

/// A browser gives a cookie to every port of a host, so two servers need two names.
pub fn cookie_name(server: &Server) -> String {
    let prefix = if has_tls(server) { "__Host-" } else { "" };
    format!("{prefix}gavel-{}", server.settings.address.port())
}

/// It has no date, so it ends when the browser is closed.
fn cookie(server: &Server, value: &str) -> String {
    let secure = if has_tls(server) { "; Secure" } else { "" };
    format!("{}={value}; Path=/; HttpOnly; SameSite=Lax{secure}", cookie_name(server))
}

/// With no roster, whoever has not signed in is the guest.
pub fn visitor_with_cookie(server: &Server, token: Option<&str>) -> Result<Option<Visitor>> {
    if let Some(token) = token {
        let hash = codes::hash(token);
        if let Some(person) = server.store.person_with_session(&hash)? {
            return Ok(Some(visitor(person, token, Some(hash))));
        }
    }
    let guest = server.settings.roster.is_none().then(|| server.store.person(GUEST)).transpose()?;
    Ok(guest.flatten().map(|guest| {
        let secret = guest.code_hash.clone().unwrap_or_default();
        visitor(guest, &secret, None)
    }))
}

pub fn visitor_with_code(server: &Server, code: Option<&str>) -> Result<Option<Visitor>> {
    let Some(code) = code else { return Ok(None) };
    Ok(server.store.person_with_code(&codes::hash(code))?.map(|person| visitor(person, code, None)))
}

fn visitor(person: Person, secret: &str, session: Option<String>) -> Visitor {
    Visitor { person, form_token: codes::hash(&format!("form {secret}")), session }
}
