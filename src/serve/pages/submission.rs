//! One submission: its place in the queue, and then its result.

use askama::Template;

use super::Time;
use crate::model::assignment::Penalty;
use crate::model::{Outcome, Report, Reveal, Verdict, text};
use crate::report::html;
use crate::serve::call::{self, Call, Refusal, Reply};
use crate::serve::queue::Place;
use crate::serve::store::Record;

#[derive(Template)]
#[template(path = "serve/submission.html")]
struct Page<'a> {
    record: &'a Record,
    title: &'a str,
    problem_url: Option<String>,
    /// Only for staff.
    student: Option<String>,
    files: Vec<String>,
    result: String,
}

#[derive(Template)]
#[template(path = "serve/result.html")]
struct ResultPart {
    /// `None` once it is graded.
    waiting: Option<String>,
    /// It will not change, so the script can stop asking.
    is_final: bool,
    remarks: Vec<String>,
    panel: String,
}

/// A submission that the visitor may see, and how much of it.
pub(super) struct Visible {
    pub record: Record,
    /// `None` for staff.
    pub reveal: Option<Reveal>,
    pub report: Option<Report>,
    pub place: Option<Place>,
    pub penalty: Penalty,
}

fn own_record(call: &Call) -> Result<Record, Refusal> {
    let person = &call.visitor()?.person;
    let record = call.server.store.record(call.number("id")?)?;
    record
        .filter(|it| person.is_staff() || it.sent.student == person.id())
        .ok_or_else(Refusal::not_found)
}

pub(super) fn visible(call: &Call) -> Result<Visible, Refusal> {
    let (record, schedule, store) = (own_record(call)?, call.schedule(), &call.server.store);
    let place = call.server.grader.place(&record);
    // It may have been graded since the record was read.
    let report = store.report(record.sent.id)?.filter(|report| !report.results.is_empty());
    let reveal = schedule.reveal_to(&call.visitor()?.person, &record.sent.problem);
    let penalty = schedule.terms_of(&record).map_or(Penalty::None, |terms| terms.penalty(&record));
    Ok(Visible { record, reveal, report, place, penalty })
}

pub fn page(call: &Call) -> Reply {
    let (visible, course, store) = (visible(call)?, &call.edition.course, &call.server.store);
    let sent = &visible.record.sent;
    let problem = course.find_problem(&sent.problem).map(|index| &course.problems[index]);
    let terms = call.schedule().terms_of(&visible.record);
    let student =
        store.person(&sent.student)?.map_or(text::one_line(&sent.student), |it| it.student.label());
    let page = Page {
        record: &visible.record,
        title: problem.map_or(&sent.problem, |problem| &problem.title),
        problem_url: terms.map(|terms| super::problem_url(&sent.problem, &terms.assignment.name)),
        student: visible.reveal.is_none().then_some(student),
        files: store.file_names(sent.id)?,
        result: result_part(&visible)?,
    };
    super::page(call, &format!("Submission {}", sent.id), &page.render()?)
}

pub fn result(call: &Call) -> Reply {
    super::fragment(result_part(&visible(call)?)?)
}

pub fn file(call: &Call) -> Reply {
    let name = call.field("name").unwrap_or("");
    let content = call.server.store.file(own_record(call)?.sent.id, name)?;
    Ok(call::download(name, content.ok_or_else(Refusal::not_found)?))
}

fn result_part(
    Visible { record, reveal, report, place, penalty }: &Visible,
) -> askama::Result<String> {
    let Some(report) = report else {
        let waiting = Some(match place {
            Some(Place::Running) => "It is being graded.".to_owned(),
            Some(Place::Waiting(0)) => "It is next in the queue.".to_owned(),
            Some(Place::Waiting(ahead)) => {
                format!("It is in the queue, after {}.", text::count(*ahead, "other"))
            }
            None => "It is in the queue.".to_owned(),
        });
        return ResultPart { waiting, is_final: false, remarks: Vec::new(), panel: String::new() }
            .render();
    };
    let result = &report.results[0];
    let is_regraded = record.is_pending && record.summary.is_some();
    let mut remarks = Vec::from_iter(is_regraded.then(|| "It is being graded again.".to_owned()));
    remarks.extend(match result.outcome() {
        Outcome::Verdict(Verdict::Je) => {
            Some("It will be tried again. For now it uses no attempt.".to_owned())
        }
        Outcome::Missing | Outcome::Refused => {
            Some("No program was graded, so it uses no attempt.".to_owned())
        }
        _ => None,
    });
    let score = result.score.filter(|_| *reveal != Some(Reveal::Nothing));
    let mark = score.zip(penalty.factor()).map(|(score, factor)| text::round_score(score * factor));
    let effect = mark.map_or(String::new(), |mark| format!(", so it earns {mark}"));
    remarks.extend(match penalty {
        Penalty::Share(share) => {
            Some(format!("It is late, which costs {}%{effect}.", text::round_score(share * 100.0)))
        }
        Penalty::TooLate => Some("It is too late to count.".to_owned()),
        Penalty::None | Penalty::Unknown => None,
    });
    let (is_final, panel) =
        (!is_regraded && !report.has_judge_error(), html::panel(report, result, *reveal)?);
    ResultPart { waiting: None, is_final, remarks, panel }.render()
}
