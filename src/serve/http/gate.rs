//! What every request goes through before its page: who is asking, from where, and with what.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, RawPathParams, Request};
use axum::http::header::{self, HeaderName};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;
use tokio::time::sleep;

use super::body::{self, Fields, Uploads};
use super::routes::{Access, Kind, Route};
use super::throttle::Throttle;
use crate::memo::lock;
use crate::model::{Error, time};
use crate::serve::Server;
use crate::serve::call::{self, Call, Refusal, Reply, Visitor};
use crate::serve::pages::{self, sign_in};

/// The bars of the reports have inline styles, and a checker's picture is a data URL.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // With `no-referrer`, a browser would leave the origin out of our own forms too.
    (header::REFERRER_POLICY, "same-origin"),
    // Students share the machines of a lab.
    (header::CACHE_CONTROL, "no-store"),
];
const GUESS_PAUSE: Duration = Duration::from_secs(1);
const MAX_WAIT: Duration = Duration::from_secs(100);

pub struct Gate {
    server: Arc<Server>,
    uploads: Uploads,
    throttle: Mutex<Throttle>,
}

impl Gate {
    pub fn new(server: Arc<Server>) -> Gate {
        Gate { server, uploads: Uploads::new(), throttle: Mutex::default() }
    }

    pub async fn answer(self: Arc<Self>, route: Route, request: Request) -> Response {
        let (mut head, mut body) = request.into_parts();
        let mut visitor = None;
        let mut response = match self.try_answer(route, &mut head, &mut body, &mut visitor).await {
            Ok(response) => response,
            Err(refusal) => {
                if !matches!(refusal, Refusal::Status(StatusCode::REQUEST_TIMEOUT, _)) {
                    body::discard(body).await;
                }
                self.refuse(route, &head, visitor.as_ref(), refusal).await
            }
        };
        for (name, value) in HEADERS {
            response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
        }
        // Someone may type a code into an address, so no address is logged.
        log::debug!(
            "{} for {:?}: {}",
            head.method,
            visitor.as_ref().map(|it| it.person.id()),
            response.status()
        );
        response
    }

    async fn try_answer(
        &self,
        route: Route,
        head: &mut Parts,
        body: &mut Body,
        visitor: &mut Option<Visitor>,
    ) -> Reply {
        self.check_host(head)?;
        if route.kind != Kind::Get && route.access != Access::Api {
            self.check_origin(head)?;
        }
        *visitor = self.identify(route.access, head).await?;
        let person = visitor.as_ref().map(|visitor| &visitor.person);
        let mut fields =
            Fields::from_iter(body::of_form(head.uri.query().unwrap_or("").as_bytes()));
        let (mut files, mut _room) = (Vec::new(), None);
        match (route.access, person, route.kind) {
            (Access::Api, None, _) => return Err(Refusal::WrongCode),
            (Access::SignedIn | Access::Staff, None, _) => {
                return Err(Refusal::of(StatusCode::UNAUTHORIZED, "Please sign in."));
            }
            (Access::Staff, Some(person), _) if !person.is_staff() => {
                return Err(Refusal::of(StatusCode::FORBIDDEN, "This page is for staff."));
            }
            (_, Some(person), Kind::Upload) => {
                _room = Some(self.uploads.make_room(person.id(), body.size_hint().exact()).await?);
                let bytes = body::read(body, body::MAX_UPLOAD_BYTES).await?;
                let kind = text_of(head, header::CONTENT_TYPE).unwrap_or("");
                files = body::of_multipart(kind, bytes, &mut fields).await?;
            }
            (_, _, Kind::Form) => {
                fields.extend(body::of_form(&body::read(body, body::MAX_FORM_BYTES).await?))
            }
            _ => {}
        }
        let now = time::now();
        let needs_token =
            route.kind != Kind::Get && [Access::SignedIn, Access::Staff].contains(&route.access);
        let digest = |token: Option<&String>| token.map(|token| blake3::hash(token.as_bytes()));
        if needs_token
            && digest(fields.get("token")) != digest(visitor.as_ref().map(|it| &it.form_token))
        {
            let words = "This form is from an earlier sign-in. Go back, copy what you typed, and reload the page.";
            return Err(Refusal::of(StatusCode::FORBIDDEN, words));
        }
        let in_path = RawPathParams::from_request_parts(head, &()).await.ok();
        fields.extend(
            in_path.iter().flatten().map(|(name, value)| (name.to_owned(), value.to_owned())),
        );
        let (server, edition) = (Arc::clone(&self.server), self.server.edition());
        let visitor = visitor.clone();
        show(route, Call { server, edition, visitor, fields, files, now, extensions: Vec::new() })
            .await
    }

    /// The guest needs no code, so a page of another site must not reach the server under a name of its own.
    fn check_host(&self, head: &Parts) -> Result<(), Refusal> {
        let host = text_of(head, header::HOST).unwrap_or("localhost");
        let name =
            host.rsplit_once(':').filter(|(_, port)| !port.contains(']')).map_or(host, |it| it.0);
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        let is_local = name.eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|it| it.to_canonical().is_loopback());
        match is_local || self.server.settings.roster.is_some() {
            true => Ok(()),
            false => Err(Refusal::of(
                StatusCode::FORBIDDEN,
                "With no roster, the server answers only as localhost.",
            )),
        }
    }

    /// A browser says where a form came from. Other programs have no cookie to misuse.
    fn check_origin(&self, head: &Parts) -> Result<(), Refusal> {
        let site = text_of(head, HeaderName::from_static("sec-fetch-site"));
        let is_own = |origin: &str| {
            origin == self.server.logins.base_url
                || origin.split_once("://").map(|(_, host)| host) == text_of(head, header::HOST)
        };
        let is_allowed = match site {
            Some(site) => ["same-origin", "none"].contains(&site),
            None => text_of(head, header::ORIGIN).is_none_or(is_own),
        };
        is_allowed
            .then_some(())
            .ok_or(Refusal::of(StatusCode::FORBIDDEN, "This form came from another site."))
    }

    async fn identify(&self, access: Access, head: &Parts) -> Result<Option<Visitor>, Refusal> {
        let server = Arc::clone(&self.server);
        let secret = match access {
            Access::Anyone if head.uri.path() != "/login" => return Ok(None),
            Access::Api => text_of(head, header::AUTHORIZATION).and_then(|value| {
                let (scheme, code) = value.split_once(' ')?;
                scheme.eq_ignore_ascii_case("bearer").then_some(code)
            }),
            _ => {
                let name = sign_in::cookie_name(&server);
                let lines =
                    head.headers.get_all(header::COOKIE).iter().filter_map(|it| it.to_str().ok());
                let mut cookies = lines.flat_map(|line| line.split(';'));
                cookies.find_map(|cookie| cookie.trim().strip_prefix(&name)?.strip_prefix('='))
            }
        };
        let secret = secret.map(str::to_owned);
        on_a_thread(move || match access {
            Access::Api => sign_in::visitor_with_code(&server, secret.as_deref()),
            _ => sign_in::visitor_with_cookie(&server, secret.as_deref()),
        })
        .await?
        .map_err(Refusal::Fault)
    }

    async fn refuse(
        &self,
        route: Route,
        head: &Parts,
        visitor: Option<&Visitor>,
        refusal: Refusal,
    ) -> Response {
        let is_too_many =
            || head.extensions.get().is_some_and(|it| lock(&self.throttle).is_too_many(*it));
        let (status, words) = match refusal {
            Refusal::Status(status, words) => (status, words),
            Refusal::WrongCode if is_too_many() => {
                sleep(GUESS_PAUSE).await;
                let words =
                    "Too many wrong codes have come from this address. A right one still works.";
                (StatusCode::TOO_MANY_REQUESTS, words.to_owned())
            }
            Refusal::WrongCode => (
                StatusCode::UNAUTHORIZED,
                "That code is not known. Ask your teacher for a new one.".to_owned(),
            ),
            Refusal::NotReady => (
                StatusCode::SERVICE_UNAVAILABLE,
                "This is still being prepared. Try again soon.".to_owned(),
            ),
            Refusal::Fault(cause) => {
                self.server.note_storage_fault(&cause);
                (
                    StatusCode::INTERNAL_SERVER_ERROR,
                    "The server could not do that, and its disk may be full. Tell your teacher."
                        .to_owned(),
                )
            }
        };
        match (route.access, status) {
            (Access::Api, StatusCode::UNAUTHORIZED) => {
                let response = call::json(status, &serde_json::json!({ "error": words }));
                call::with_header(response, header::WWW_AUTHENTICATE, "Bearer")
            }
            (Access::Api, _) => call::json(status, &serde_json::json!({ "error": words })),
            (_, StatusCode::UNAUTHORIZED) if route.kind == Kind::Get => call::redirect("/login"),
            _ => pages::refusal(
                status,
                &words,
                visitor,
                route.kind == Kind::Form && route.access == Access::Anyone,
            ),
        }
    }
}

async fn show(route: Route, mut call: Call) -> Reply {
    let started = Instant::now();
    loop {
        let reply;
        (reply, call) = on_a_thread(move || {
            let mut answer = || {
                if route.access != Access::Anyone {
                    call.extensions = call.server.store.extensions()?;
                }
                (route.page)(&call)
            };
            (answer(), call)
        })
        .await?;
        match reply {
            Err(Refusal::NotReady) if started.elapsed() < MAX_WAIT => {
                sleep(
                    started.elapsed().clamp(Duration::from_millis(10), Duration::from_millis(500)),
                )
                .await;
            }
            reply => return reply,
        }
    }
}

async fn on_a_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|cause| Refusal::Fault(Error::Judge(format!("a page failed: {cause}"))))
}

fn text_of(head: &Parts, name: HeaderName) -> Option<&str> {
    head.headers.get(name).map(|value| value.to_str().unwrap_or(""))
}
