//! Decides whether a mark is held: left empty, because a low one might not be the student's fault.

use super::{Student, UngradedFile};
use crate::model::assignment::Arrival;
use crate::model::{Status, SubmissionResult, Verdict, paths};

/// The message of the one refusal that leaves no doubt about the mark.
pub const EMPTY_FILE: &str = "the file is empty";

/// How the reason starts if an ungraded file is a whole program, which a decision can choose.
const PROGRAM_REASONS: [&str; 4] =
    ["it is ambiguous", "its name matches no problem", "it is for ", "another file is taken"];

pub struct Hold<'a> {
    /// For staff only.
    pub reason: String,
    pub choices: Choices<'a>,
}

/// The files that a decision could name to release a hold.
pub enum Choices<'a> {
    /// The student's own programs, of which one may be meant for the problem.
    Programs(Vec<&'a str>),
    /// Files that may be this student's. The hold is then the same for every problem.
    Uploads(&'a [String]),
    /// No file: the work is late by a time that is not known, and a `late_factor` releases it.
    LateFactor,
}

impl Hold<'_> {
    pub(super) fn for_lateness(arrival: Option<Arrival>) -> Self {
        let reason = match arrival {
            Some(Arrival::Late) => "it is late, and the download does not say by how much",
            _ => {
                "the time at which it was handed in cannot be read from the roster or the download"
            }
        };
        Hold { reason: reason.to_owned(), choices: Choices::LateFactor }
    }
}

pub(super) fn score(result: &SubmissionResult) -> Option<f64> {
    match result.status {
        Status::Graded => result.score,
        Status::Missing | Status::Refused => Some(0.0),
    }
}

/// Whether there was nothing to grade.
pub fn is_absent(result: &SubmissionResult) -> bool {
    result.status == Status::Missing
        || result.status == Status::Refused && result.message == EMPTY_FILE
}

/// Why a result gives no mark, as far as the result alone tells.
pub fn doubt_of(result: &SubmissionResult) -> Option<&str> {
    match result.status {
        Status::Refused if !is_absent(result) => Some(&result.message),
        _ => result.doubt.as_deref().filter(|_| result.verdict != Some(Verdict::Je)),
    }
}

/// `results` and `files` are all of this student's results and ungraded files.
pub(super) fn find<'a>(
    result: &SubmissionResult,
    student: &'a Student,
    results: &[Option<&SubmissionResult>],
    files: &[&'a UngradedFile],
) -> Option<Hold<'a>> {
    let doubtful = files.iter().copied().filter(|file| file.needs_a_look);
    let programs = |files: &[&'a UngradedFile]| {
        let is_program = |file: &&&UngradedFile| {
            PROGRAM_REASONS.iter().any(|start| file.reason.starts_with(start))
        };
        Choices::Programs(files.iter().filter(is_program).map(|file| &*file.file).collect())
    };
    if let Some(reason) = doubt_of(result) {
        let is_rival = |file: &UngradedFile| {
            result.status != Status::Refused && reason.contains(paths::name(&file.file))
        };
        let is_choice = |file: &&UngradedFile| {
            file.needs_a_look && is_refused_for(result, file) || is_rival(file)
        };
        let own: Vec<_> = files.iter().copied().filter(is_choice).collect();
        return Some(Hold { reason: reason.to_owned(), choices: programs(&own) });
    }
    if !is_absent(result) {
        return None;
    }
    if let Some(work) = &student.possible_work {
        return Some(Hold { reason: work.reason.clone(), choices: Choices::Uploads(&work.files) });
    }
    let is_for_another =
        |file: &UngradedFile| results.iter().flatten().any(|other| is_refused_for(other, file));
    let possible: Vec<_> = doubtful.filter(|file| !is_for_another(file)).collect();
    let first = possible.first()?;
    let reason = format!("{} could be the work, but {}", first.file, first.reason);
    Some(Hold { reason, choices: programs(&possible) })
}

fn is_refused_for(result: &SubmissionResult, file: &UngradedFile) -> bool {
    result.status == Status::Refused
        && result.message.contains(&file.reason)
        && (result.submission == file.file || result.message.contains(&file.file))
}
