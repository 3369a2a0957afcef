//! Reads the work that `gavel serve` received. The server and a class run both find its programs here.

use std::collections::HashMap;

use super::intake::outcome_of;
use super::problems::{ProblemMatch, ProblemMatcher};
use super::request::Request;
use super::stage::StagedFiles;
use crate::archive::OpenOptions;
use crate::build::Fallback;
use crate::class::names::ProblemNames;
use crate::class::roster::sender::{Sender, Site};
use crate::class::upload::layout::{Receipt, SentFile, Stamp};
use crate::class::upload::listing::{EntryKind, Upload};
use crate::class::upload::student_files;
use crate::model::class::{Adjustment, Received, ReceivedSubmission};
use crate::model::{Context, Course, Error, Result, Submission, SubmissionResult};
use crate::run::Engine;
use crate::sandbox::Host;

/// Finds the program of the one submission in `received`, or else gives the result that says why
/// there is none. It writes only beside `received.folder`.
pub fn find_program(
    engine: &Engine,
    course: &Course,
    problem: usize,
    received: &Received,
) -> Result<std::result::Result<Submission, SubmissionResult>> {
    let names = &ProblemNames::of(course);
    let (mut upload, items) = open(course, received, &engine.host, |_| Some(problem))?;
    let (builder, chosen) = (&engine.builder, &[problem]);
    let matcher = ProblemMatcher { course, builder, chosen, names, fallback: Fallback::Any };
    let [store, stage] = ["unpacked", "staged"].map(|name| received.folder.with_file_name(name));
    std::fs::create_dir(&store).or_judge("cannot make a work folder")?;
    let (mut matches, _) =
        match student_files::collect(&mut upload, &Vec::from_iter(&items), &store)? {
            Ok(files) => matcher.match_all(&StagedFiles::new(course, names, files, stage)?, &[])?,
            Err(unreadable) => matcher.refuse_all(&unreadable),
        };
    let student = received.submissions.first().map_or("", |only| &only.student);
    let matched = matches.pop().unwrap_or(ProblemMatch::Missing);
    Ok(outcome_of(matched, course, problem, student, engine.host.isolation))
}

/// Lists the files of the submissions for which `problem_of` gives a problem.
fn open(
    course: &Course,
    received: &Received,
    host: &Host,
    problem_of: impl Fn(&ReceivedSubmission) -> Option<usize>,
) -> Result<(Upload, Vec<SentFile>)> {
    let (encoding, cancel) = (course.encoding, host.cancel.clone());
    let options = OpenOptions { encoding, cancel, ..OpenOptions::default() };
    let upload = Upload::open(&received.folder, &[], options)?;
    let by_id: HashMap<String, &ReceivedSubmission> =
        received.submissions.iter().map(|one| (one.id.to_string(), one)).collect();
    let names: HashMap<&str, &str> =
        received.students.iter().map(|it| (&*it.id, received.name_of(&it.id))).collect();
    let items = upload.entries.iter().enumerate().filter_map(|(entry, listed)| {
        let (folder, inner) = listed.parts.split_first().filter(|(_, inner)| !inner.is_empty())?;
        let sent = by_id.get(folder)?;
        let name = names.get(&*sent.student).copied().unwrap_or_default().to_owned();
        Some(SentFile {
            upload: 0,
            entry,
            has_content: !matches!(listed.kind, EntryKind::Folder | EntryKind::Problems),
            shown: format!("submission-{folder}/{}", inner.join("/")),
            sender: Some(Sender { site: Site::Server, id: sent.student.clone(), name }),
            stamp: Stamp::default(),
            receipt: Some(Receipt {
                id: sent.id,
                problem: problem_of(sent)?,
                arrival: sent.arrival,
            }),
            inner: inner.to_vec(),
        })
    });
    let items = items.collect();
    Ok((upload, items))
}

impl Request<'_> {
    pub(super) fn open_received(
        &self,
        received: &Received,
        host: &Host,
    ) -> Result<(Upload, Vec<SentFile>)> {
        let course = self.course;
        let could_count = |one: &&ReceivedSubmission| {
            let is_chosen =
                course.find_problem(&one.problem).is_none_or(|it| self.chosen.contains(&it));
            let is_for_another = course.assignments.iter().any(|it| it.is_called(&one.assignment))
                && course.find_problem(&one.problem).is_none();
            match self.assignment {
                Some(own) if own.is_called(&one.assignment) => is_chosen,
                Some(own) => {
                    is_chosen && !is_for_another && own.opens.is_none_or(|it| it <= one.arrival)
                }
                None => {
                    course.find_problem(&one.problem).is_none()
                        && self.chosen.len() == course.problems.len()
                }
            }
        };
        let mut candidates = received.submissions.iter().filter(could_count);
        if let Some(cause) = candidates.find_map(|one| one.why_lost(course)) {
            return Err(Error::Usage(cause));
        }
        open(course, received, host, |one| {
            let is_wanted = self.assignment.is_none_or(|it| one.is_for(it));
            course.find_problem(&one.problem).filter(|it| is_wanted && self.chosen.contains(it))
        })
    }

    /// The extensions that staff gave on the server, each with its student.
    pub(super) fn received_extensions(&self) -> impl Iterator<Item = (Sender, Adjustment)> {
        self.received.iter().flatten().flat_map(move |received| {
            let all = received.extensions.iter();
            let own =
                all.filter(|one| self.assignment.is_some_and(|it| it.is_called(&one.assignment)));
            own.map(|one| {
                let (id, name) = (one.student.clone(), received.name_of(&one.student).to_owned());
                let offset = self.assignment.and_then(|it| it.due).unwrap_or(one.due).timezone();
                let (due, reason) =
                    (Some(one.due.with_timezone(&offset)), "from the server".to_owned());
                (
                    Sender { site: Site::Server, id, name },
                    Adjustment { due, reason, ..Adjustment::default() },
                )
            })
        })
    }
}
