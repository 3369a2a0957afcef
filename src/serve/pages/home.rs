//! The first page: the assignments, with the time and the attempts that are left.

use askama::Template;

use super::attempts::ResultLink;
use super::terms::TermsLine;
use crate::model::Problem;
use crate::serve::call::{Call, Reply};
use crate::serve::schedule::Stage;

#[derive(Template)]
#[template(path = "serve/home.html")]
struct Home<'a> {
    /// One that has not opened lists no problems.
    assignments: Vec<(TermsLine<'a>, Vec<Row<'a>>)>,
}

struct Row<'a> {
    problem: &'a Problem,
    url: String,
    attempts_left: Option<usize>,
    result: Option<ResultLink<'a>>,
}

pub fn page(call: &Call) -> Reply {
    let (person, schedule, course) =
        (&call.visitor()?.person, call.schedule(), &call.edition.course);
    let records = call.server.store.records_of(person.id())?;
    let mut all = schedule.all_terms(person.id());
    all.sort_by_key(|terms| (terms.stage == Stage::Closed, terms.stage, terms.due()));
    let mut assignments = Vec::new();
    for terms in all {
        let is_readable = terms.stage != Stage::NotYetOpen || person.is_staff();
        let indices = terms.assignment.problems.iter().filter_map(|id| course.find_problem(id));
        let rows = indices.filter(|_| is_readable).map(|index| {
            let (problem, attempts) =
                (&course.problems[index], schedule.attempts(&records, terms.assignment, index));
            Row {
                problem,
                url: super::problem_url(&problem.id, &terms.assignment.name),
                attempts_left: terms.attempts_left(&attempts).filter(|_| terms.is_open()),
                result: ResultLink::of_counted(
                    &attempts,
                    &terms,
                    schedule.reveal_to(person, &problem.id),
                ),
            }
        });
        assignments.push((TermsLine { terms, now: call.now }, rows.collect()));
    }
    super::page(call, "Problems", &Home { assignments }.render()?)
}
