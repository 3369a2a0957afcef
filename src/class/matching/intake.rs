//! From the uploads, a roster and the teacher's decisions to the submissions of a class.

use super::attempts::{Party, SentAttempt};
use super::counting::{Counting, Entry};
use super::feedback_names::feedback_file;
use super::owners::{ClassIndex, Ownership, is_about};
use super::problems::{Matches, ProblemMatch, ProblemMatcher, StagedProgram};
use super::request::Request;
use super::stage::StagedFiles;
use super::unmatched::UnmatchedFile;
use crate::build::Fallback;
use crate::class::names::ProblemNames;
use crate::class::roster::adjust::Decision;
use crate::class::roster::index::RosterIndex;
use crate::class::roster::read::RosterEntry;
use crate::class::upload::layout::{Layout, SentFile};
use crate::class::upload::listing::Upload;
use crate::class::upload::student_files;
use crate::files;
use crate::model::class::{ClassInfo, Student, UngradedFile};
use crate::model::{
    Context, Course, Isolation, Result, Status, Submission, SubmissionResult, text,
};
use crate::run::Engine;

#[derive(Default)]
pub struct Intake {
    pub class: ClassInfo,
    /// By student, then by problem. Their files last as long as the host.
    pub submissions: Vec<Submission>,
    /// The results of what is missing or refused.
    pub ungraded: Vec<SubmissionResult>,
    pub warning: Option<String>,
}

/// What one attempt holds.
struct MatchedAttempt<'a> {
    matches: Matches,
    /// Those that name one of its files.
    decisions: Vec<&'a Decision>,
}

/// What a student or a team handed in, with one list of matches for each chosen problem.
#[derive(Clone, Default)]
struct Work {
    matches: Vec<Vec<ProblemMatch>>,
    unmatched: Vec<UnmatchedFile>,
    has_files: bool,
}

impl Request<'_> {
    pub fn read_uploads(&self, engine: &Engine) -> Result<Intake> {
        let names = ProblemNames::of(self.course);
        let on_roster = self.roster.map_or(&[][..], |roster| &roster.members);
        let known = RosterIndex::of(on_roster, self.roster);
        let layout =
            Layout { problems: &names, languages: &self.course.languages, roster_index: &known };
        let (mut uploads, items) = self.open_all(&layout, &engine.host)?;
        let from_upload = if self.roster.is_none() { self.senders(&items)? } else { Vec::new() };
        let members = self.roster.map_or(&from_upload, |roster| &roster.members);
        let roster = RosterIndex::of(members, self.roster);
        let teams = self.teams.map(|teams| teams.on(&roster)).transpose()?.unwrap_or_default();
        let class = &ClassIndex { roster, teams };

        let mut students = Vec::from_iter(members.iter().map(|member| member.student.clone()));
        let decided = self.apply_decisions(class, &mut students)?;
        let owners = self.owners(&items, class, &decided)?;
        self.note_possible_owners(&items, &owners, class, &mut students);
        self.describe(&mut students, members, class, items.iter().zip(&owners));
        let is_graded = |at: &usize| self.section.is_none_or(|section| section.has_member[*at]);
        let mut parties = self.parties(&items, &owners, class, members);
        parties.retain(|party| party.students.iter().any(is_graded));
        let matched = self.match_attempts(&parties, &decided, &mut uploads, &names, engine)?;
        let mut all_work = vec![Work::default(); members.len()];
        for (party, matched) in parties.iter().zip(matched) {
            // Members can differ in which attempt counts, by a decision for one of them.
            for at in party.students.iter().copied() {
                all_work[at] = self.count(party, &matched, members, &mut students[at]);
                all_work[at].has_files = !party.attempts.is_empty();
            }
        }

        let mut intake =
            Intake { warning: self.missing_times(&items, members), ..Intake::default() };
        intake.class.unplaced = ownerless(&items, &owners);
        intake.class.given_code = self.given_code();
        intake.class.assignment = self.assignment.cloned();
        intake.class.section = self.section.map(|section| section.name.clone());
        intake.class.gradebook = self.gradebook.cloned();
        intake.class.latest_extension = students.iter().filter_map(Student::latest_extension).max();
        let (all, mut has_files) = (students.into_iter().zip(all_work).enumerate(), Vec::new());
        for (_, (student, work)) in all.filter(|(at, _)| is_graded(at)) {
            has_files.push(work.has_files);
            self.record(&mut intake, student, work, engine.host.isolation);
        }
        intake.class.hold_unseen_work(&has_files);
        Ok(intake)
    }

    /// Fills in each student's team, the extension from the course site and the name of their page.
    fn describe<'a>(
        &self,
        students: &mut [Student],
        members: &[RosterEntry],
        class: &ClassIndex,
        items: impl Iterator<Item = (&'a SentFile, &'a Ownership)>,
    ) {
        let mut own: Vec<Vec<&SentFile>> = vec![Vec::new(); members.len()];
        for (item, owners) in items {
            log::debug!("{} is from {:?}: {owners:?}", item.shown, item.sender);
            let is_a_teams = item.sender.as_ref().and_then(|it| class.team_of(it)).is_some();
            if let (Ok([only]), false) = (owners.senders.as_deref(), is_a_teams) {
                own[*only].push(item);
            }
        }
        for (sender, extension) in self.received_extensions() {
            let found = class.roster.find(&sender, &Default::default()).unwrap_or_default();
            for member in found.into_iter().flat_map(|student| class.with_teammates(student)) {
                students[member].adjustments.push(extension.clone());
            }
        }
        for (at, student) in students.iter_mut().enumerate() {
            student.team = class.teams.of_student(at).map(|(name, _)| name.to_owned());
            student.feedback_file = feedback_file(&members[at], &own[at]);
            let team = class.with_teammates(at).into_iter();
            let granted = team.filter_map(|member| self.granted_extension(&members[member]));
            student.adjustments.extend(granted.max_by_key(|extension| extension.due));
        }
    }

    /// Unpacks each attempt, and finds its programs.
    fn match_attempts<'d>(
        &self,
        parties: &[Party],
        decided: &[Vec<&'d Decision>],
        uploads: &mut [Upload],
        names: &ProblemNames,
        engine: &Engine,
    ) -> Result<Vec<Vec<MatchedAttempt<'d>>>> {
        let host = &*engine.host;
        let (store, stage) = (host.new_folder("unpacked")?, host.new_folder("class")?);
        let mut all = Vec::new();
        for party in parties {
            for attempt in &party.attempts {
                host.cancel.check()?;
                let (upload, folder) =
                    (&mut uploads[attempt.upload()], stage.join(all.len().to_string()));
                let staged = match student_files::collect(upload, &attempt.items, &store)? {
                    Ok(files) => Ok(StagedFiles::new(self.course, names, files, folder)?),
                    Err(unreadable) => Err(unreadable),
                };
                files::empty_folder(&store).or_judge("cannot clear the work folder")?;
                let decisions = party.students.iter().flat_map(|at| &decided[*at]).copied();
                let is_here = |it: &&Decision| attempt.items.iter().any(|item| is_about(it, item));
                all.push((staged, Vec::from_iter(decisions.filter(is_here)), attempt.receipt()));
            }
        }
        let matched = engine.map_on_workers(&all, |(staged, decisions, receipt), _| {
            // On the server, the student said which problem the work is for.
            let own = receipt.map(|receipt| [receipt.problem]);
            let (chosen, fallback) = match (&own, self.chosen) {
                (Some(own), _) => (&own[..], Fallback::Any),
                (None, chosen @ [_]) => (chosen, Fallback::Unnamed),
                (None, chosen) => (chosen, Fallback::Nothing),
            };
            let (course, builder) = (self.course, &engine.builder);
            let matcher = ProblemMatcher { course, builder, chosen, names, fallback };
            let mut matches = match staged {
                Ok(staged) => matcher.match_all(staged, decisions)?,
                Err(unreadable) => matcher.refuse_all(unreadable),
            };
            let mut found = chosen.iter().zip(matches.0).peekable();
            let mut take =
                |problem: &usize| found.next_if(|(own, _)| *own == problem).map(|it| it.1);
            matches.0 =
                self.chosen.iter().map(|it| take(it).unwrap_or(ProblemMatch::Missing)).collect();
            Ok(MatchedAttempt { matches, decisions: decisions.clone() })
        });
        let mut matched = matched?.into_iter();
        Ok(parties.iter().map(|it| matched.by_ref().take(it.attempts.len()).collect()).collect())
    }

    /// Chooses the attempts to grade, and notes them for one of the party's students.
    fn count(
        &self,
        party: &Party,
        matched: &[MatchedAttempt],
        members: &[RosterEntry],
        student: &mut Student,
    ) -> Work {
        let (mut work, mut attempts) = (Work::default(), Vec::new());
        let disagreement = |it: &SentAttempt| self.disagreement(it, &members[it.sender], student);
        let mut warnings = Vec::from_iter(party.attempts.last().and_then(disagreement));
        warnings.extend(party.attempts.last().and_then(|last| self.before_opening(last)));
        for (at, index) in self.chosen.iter().enumerate() {
            let entries = party.attempts.iter().zip(matched).map(|(sent, matched)| Entry {
                sent,
                matched: matched.matches.0[at].clone(),
                is_decided: matched.decisions.iter().any(|it| it.problem == Some(*index)),
                unused: &matched.matches.1,
            });
            let problem = &self.course.problems[*index].id;
            let counting = Counting {
                rules: self.assignment,
                languages: &self.course.languages,
                problem,
                student,
            };
            let counted = counting.choose(entries.collect());
            if counted.attempts.len() > 1 || counted.attempts.iter().any(|it| it.arrival.is_some())
            {
                attempts.extend(counted.attempts);
            }
            work.matches.push(counted.matches);
            work.unmatched.extend(counted.passed_over);
            warnings.extend(counted.warnings);
        }
        let is_complete =
            work.matches.iter().flatten().all(|it| matches!(it, ProblemMatch::Staged(_)));
        for (at, attempt) in matched.iter().enumerate() {
            // A file that was sent to the server for one problem cannot be the work for another.
            let is_superseded =
                is_complete && at + 1 < matched.len() || party.attempts[at].receipt().is_some();
            work.unmatched.extend(attempt.matches.1.iter().cloned().map(|file| UnmatchedFile {
                needs_a_look: file.needs_a_look && !is_superseded,
                ..file
            }));
        }
        let mut items = party.attempts.iter().flat_map(|attempt| &attempt.items);
        let is_called_late = items.any(|item| item.stamp.is_late);
        (student.attempts, student.warnings) = (attempts, warnings);
        student.late = student.late.take().or(is_called_late.then(|| "yes".to_owned()));
        work
    }

    fn record(&self, intake: &mut Intake, student: Student, work: Work, isolation: Isolation) {
        let id = &student.id;
        for (matches, problem) in work.matches.into_iter().zip(self.chosen.iter().copied()) {
            for matched in matches {
                log::debug!("{id}, {}: {matched:?}", self.course.problems[problem].id);
                match outcome_of(matched, self.course, problem, id, isolation) {
                    Ok(submission) => intake.submissions.push(submission),
                    Err(result) => intake.ungraded.push(result),
                }
            }
        }
        intake.class.unplaced.extend(work.unmatched.into_iter().map(|file| UngradedFile {
            file: file.shown,
            student: Some(id.clone()),
            reason: text::one_line(&file.reason),
            needs_a_look: file.needs_a_look,
        }));
        intake.class.students.push(student);
    }
}

/// The submission to grade, or else the result of what is missing or refused.
#[expect(clippy::result_large_err, reason = "neither side is a failure")]
pub(super) fn outcome_of(
    matched: ProblemMatch,
    course: &Course,
    problem: usize,
    student: &str,
    isolation: Isolation,
) -> std::result::Result<Submission, SubmissionResult> {
    let (status, shown, message) = match matched {
        ProblemMatch::Staged(StagedProgram { shown, path, choice, .. }) => {
            let (label, student) = (text::one_line(&shown), Some(student.to_owned()));
            return Ok(Submission {
                problem,
                path,
                choice,
                label,
                student,
                ..Submission::default()
            });
        }
        ProblemMatch::Refused { shown, message } => (Status::Refused, shown, message),
        ProblemMatch::Missing => {
            (Status::Missing, student.to_owned(), "no file was found for this problem".to_owned())
        }
    };
    Err(SubmissionResult {
        student: Some(student.to_owned()),
        status,
        message: text::one_line(&message),
        as_expected: true,
        complete: true,
        ..SubmissionResult::blank(&course.problems[problem], &text::one_line(&shown), isolation)
    })
}

fn ownerless(items: &[SentFile], owners: &[Ownership]) -> Vec<UngradedFile> {
    let with_content = items.iter().zip(owners).filter(|(item, _)| item.has_content);
    let listed = with_content.filter_map(|(item, owners)| {
        let (file, reason) = (item.shown.clone(), owners.reason_for_none()?.to_owned());
        Some(UngradedFile { file, student: None, reason, needs_a_look: true })
    });
    listed.collect()
}
