//! The staff's first page: what is wrong, and a live table of students by problems.

use std::collections::HashMap;

use askama::Template;

use super::Time;
use super::attempts::ResultLink;
use super::staff_actions::to_regrade;
use crate::memo::lock;
use crate::model::class::Student;
use crate::model::{Assignment, Problem, text};
use crate::serve::call::{Call, Refusal, Reply};
use crate::serve::store::{Announcement, Record, STAFF};

const MAX_JUDGE_ERRORS: usize = 10;

#[derive(Template)]
#[template(path = "serve/staff.html")]
struct Page<'a> {
    all: &'a [Assignment],
    shown: &'a Assignment,
    announcements: Vec<Announcement>,
    table: String,
    token: &'a str,
    folder: String,
}

#[derive(Template)]
#[template(path = "serve/staff_table.html")]
struct Table<'a> {
    /// Each a sentence, and the error itself.
    troubles: Vec<(&'static str, String)>,
    judge_errors: Vec<&'a Record>,
    unfinished: usize,
    assignment: &'a Assignment,
    /// Each with the number of results that an earlier version of it gave.
    problems: Vec<(&'a Problem, usize)>,
    rows: Vec<Row<'a>>,
    token: &'a str,
}

struct Row<'a> {
    student: &'a Student,
    has_extension: bool,
    /// Each with the number of attempts.
    cells: Vec<Option<(ResultLink<'a>, usize)>>,
    total: f64,
}

/// The one that is named, or else the one that is most open and due first.
fn shown(call: &Call) -> Result<&Assignment, Refusal> {
    let mut all = call.schedule().all_terms("");
    all.retain(|terms| call.field("assignment").is_none_or(|name| name == terms.assignment.name));
    let nearest =
        all.into_iter().min_by_key(|it| (it.stage, it.due().map(|due| (due - call.now).abs())));
    nearest.map(|terms| terms.assignment).ok_or_else(Refusal::not_found)
}

pub fn page(call: &Call) -> Reply {
    let page = Page {
        all: &call.edition.assignments,
        shown: shown(call)?,
        announcements: call.server.store.announcements()?,
        table: render_table(call)?,
        token: &call.visitor()?.form_token,
        folder: call.server.settings.folder.display().to_string(),
    };
    super::framed(call, "Class", &page.render()?, true)
}

pub fn table(call: &Call) -> Reply {
    super::fragment(render_table(call)?)
}

fn render_table(call: &Call) -> Result<String, Refusal> {
    let (server, course, schedule) = (&call.server, &call.edition.course, call.schedule());
    let (assignment, people, records) =
        (shown(call)?, server.store.people()?, server.store.records()?);
    let mut by_student: HashMap<&str, Vec<Record>> = HashMap::new();
    for record in &records {
        by_student.entry(&record.sent.student).or_default().push(record.clone());
    }
    let indices =
        Vec::from_iter(assignment.problems.iter().filter_map(|id| course.find_problem(id)));
    let students = people.iter().filter(|person| !person.is_staff()).map(|person| &person.student);
    let rows = students.map(|student| {
        let terms = schedule.terms(assignment, &student.id);
        let own = by_student.get(&*student.id).map_or(&[][..], Vec::as_slice);
        let attempts =
            Vec::from_iter(indices.iter().map(|it| schedule.attempts(own, assignment, *it)));
        let marks = attempts.iter().filter_map(|attempts| terms.mark(terms.counted(attempts)?));
        let cells =
            attempts.iter().map(|it| Some((ResultLink::of_counted(it, &terms, None)?, it.len())));
        let total = text::round_score(marks.fold(0.0, |sum, mark| sum + mark));
        Row { student, has_extension: terms.extension.is_some(), cells: cells.collect(), total }
    });
    let outdated = |index: &usize| {
        let problem = &course.problems[*index];
        let all =
            by_student.values().flat_map(|own| to_regrade(&schedule, own, assignment, *index));
        let is_outdated = |record: &&Record| {
            let fingerprint = record.summary.as_ref().map(|summary| &*summary.fingerprint);
            !record.is_pending && fingerprint != call.edition.fingerprint(&problem.id)
        };
        (problem, all.filter(is_outdated).count())
    };
    let troubles = [
        (
            "The course has a fault, so its last good version stays in force until the server stops.",
            lock(&server.trouble.course).clone(),
        ),
        (
            "The roster has a fault, so its last good version stays in force.",
            lock(&server.trouble.roster).clone(),
        ),
        (
            "The server had this fault in the last ten minutes. Check its disk.",
            server.trouble.storage(),
        ),
        (
            "Some work counts for nothing.",
            records
                .iter()
                .filter(|it| it.sent.student != STAFF)
                .find_map(|it| it.sent.why_lost(course)),
        ),
        ("The course cannot be copied.", call.edition.warning.clone()),
    ];
    let table = Table {
        troubles: troubles.into_iter().filter_map(|(words, cause)| Some((words, cause?))).collect(),
        judge_errors: records.iter().rev().filter(|record| record.is_a_judge_error()).collect(),
        unfinished: server.grader.unfinished(),
        assignment,
        problems: indices.iter().map(outdated).collect(),
        rows: rows.collect(),
        token: &call.visitor()?.form_token,
    };
    Ok(table.render()?)
}
