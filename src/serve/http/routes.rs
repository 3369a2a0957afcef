//! Every route, with who may use it.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::routing::{MethodFilter, on};

use super::gate::Gate;
use crate::serve::Server;
use crate::serve::call::{Call, Refusal, Reply};
use crate::serve::pages::{
    self, api, home, problem, sign_in, staff_actions, staff_student, staff_table, submission,
    submit,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Anyone,
    /// By a cookie.
    SignedIn,
    Staff,
    /// By a code in the header `Authorization`. The replies are JSON.
    Api,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Get,
    Form,
    /// A multipart form.
    Upload,
}

#[derive(Clone, Copy)]
pub struct Route {
    pub kind: Kind,
    pub access: Access,
    pub page: fn(&Call) -> Reply,
}

use Access::{Anyone, Api, SignedIn, Staff};
use Kind::{Form, Get, Upload};

#[rustfmt::skip]
#[expect(clippy::type_complexity, reason = "the table reads best as rows")]
const ROUTES: &[(&str, Kind, Access, fn(&Call) -> Reply)] = &[
    ("/style.css", Get, Anyone, pages::style),
    ("/script.js", Get, Anyone, pages::script),
    ("/login", Get, Anyone, sign_in::form),
    ("/login", Form, Anyone, sign_in::start),
    ("/logout", Form, SignedIn, sign_in::end),
    ("/", Get, SignedIn, home::page),
    ("/announcements", Get, SignedIn, pages::announcements),
    ("/problems/{problem}", Get, SignedIn, problem::to_page),
    ("/problems/{problem}/", Get, SignedIn, problem::page),
    ("/problems/{problem}/", Upload, SignedIn, submit::from_page),
    ("/problems/{problem}/{*picture}", Get, SignedIn, problem::picture),
    ("/handouts/{problem}", Get, SignedIn, problem::handout),
    ("/submissions/{id}", Get, SignedIn, submission::page),
    ("/submissions/{id}/result", Get, SignedIn, submission::result),
    ("/submissions/{id}/files/{name}", Get, SignedIn, submission::file),
    ("/staff", Get, Staff, staff_table::page),
    ("/staff/table", Get, Staff, staff_table::table),
    ("/staff/student", Get, Staff, staff_student::page),
    ("/staff/extension", Form, Staff, staff_student::extend),
    ("/staff/code", Form, Staff, staff_student::new_code),
    ("/staff/announce", Form, Staff, staff_actions::announce),
    ("/staff/withdraw", Form, Staff, staff_actions::withdraw),
    ("/staff/regrade", Form, Staff, staff_actions::regrade),
    ("/api/submissions", Upload, Api, api::submit),
    ("/api/submissions/{id}", Get, Api, api::submission),
];

pub fn router(server: &Arc<Server>) -> Router {
    let gate = Arc::new(Gate::new(Arc::clone(server)));
    // One type of handler serves every route, which keeps the build short.
    let handler = |route: Route| {
        let gate = Arc::clone(&gate);
        move |request: Request| gate.answer(route, request)
    };
    let unknown = handler(Route { kind: Get, access: Anyone, page: |_| Err(Refusal::not_found()) });
    let add = |router: Router, &(path, kind, access, page): &(&str, Kind, Access, _)| {
        let method = if kind == Get { MethodFilter::GET } else { MethodFilter::POST };
        router.route(path, on(method, handler(Route { kind, access, page })))
    };
    ROUTES.iter().fold(Router::new(), add).fallback(unknown)
}
