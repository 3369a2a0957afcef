//! From an upload, a roster and the teacher's decisions to the submissions of a class.

use super::problems::{ProblemMatch, ProblemMatcher};
use super::request::Request;
use super::stage::StagedFiles;
use super::unmatched::UnmatchedFile;
use crate::class::names::ProblemNames;
use crate::class::roster::index::RosterIndex;
use crate::class::upload::layout::{Layout, SentFile};
use crate::class::upload::listing::EntryKind;
use crate::class::upload::student_files;
use crate::files;
use crate::model::class::{ClassInfo, UngradedFile};
use crate::model::{Context, Result, Status, Submission, SubmissionResult, text};
use crate::run::Engine;
use crate::sandbox::Host;

#[derive(Default)]
pub struct Intake {
    pub class: ClassInfo,
    /// By student, then by problem. Their files last as long as the host.
    pub submissions: Vec<Submission>,
    /// The results of what is missing or refused.
    pub ungraded: Vec<SubmissionResult>,
}

impl Request<'_> {
    pub fn read_upload(&self, engine: &Engine) -> Result<Intake> {
        let host = &*engine.host;
        let names = ProblemNames::of(self.course);
        let on_roster = self.roster.map_or(&[][..], |roster| &roster.members);
        let known = RosterIndex::of(on_roster, self.roster);
        let layout =
            Layout { problems: &names, languages: &self.course.languages, roster_index: &known };
        let mut upload = self.open(&layout, host)?;
        let items = layout.items(&upload.entries);
        let from_upload = if self.roster.is_none() { self.senders(&items)? } else { Vec::new() };
        let members = self.roster.map_or(&from_upload, |roster| &roster.members);
        let roster_index = RosterIndex::of(members, self.roster);

        let mut intake = Intake::default();
        intake.class.students = members.iter().map(|member| member.student.clone()).collect();
        intake.class.given_code = self.given_code();
        let decided = self.apply_decisions(&roster_index, &mut intake.class.students)?;
        let mut sent: Vec<Vec<&SentFile>> = vec![Vec::new(); members.len()];
        let owners = self.owners(&items, &roster_index, &decided)?;
        let students = &mut intake.class.students;
        self.note_possible_owners(&items, &upload.entries, &owners, &roster_index, students);
        for (item, owners) in items.iter().zip(owners) {
            log::debug!("{} is from {:?}: students {owners:?}", item.shown, item.sender);
            match owners {
                Ok(owners) => owners.into_iter().for_each(|owner| sent[owner].push(item)),
                Err(_)
                    if matches!(
                        upload.entries[item.entry].kind,
                        EntryKind::Folder | EntryKind::Problems
                    ) => {}
                Err(reason) => intake.class.unplaced.push(UngradedFile {
                    file: item.shown.clone(),
                    student: None,
                    reason,
                    needs_a_look: true,
                }),
            }
        }
        let (store, stage) = (host.new_folder("unpacked")?, host.new_folder("class")?);
        let mut students = Vec::new();
        for (index, items) in sent.iter().enumerate() {
            host.cancel.check()?;
            let staged = match student_files::collect(&mut upload, items, &store)? {
                Ok(files) => {
                    Ok(StagedFiles::new(self.course, &names, files, stage.join(index.to_string()))?)
                }
                Err(unreadable) => Err(unreadable),
            };
            students.push((staged, &decided[index]));
            files::empty_folder(&store).or_judge("cannot clear the work folder")?;
            if items.iter().any(|item| item.is_late) {
                intake.class.students[index].late.get_or_insert_with(|| "yes".to_owned());
            }
        }
        let matcher = ProblemMatcher {
            course: self.course,
            builder: &engine.builder,
            chosen: self.chosen,
            names: &names,
        };
        let all = engine.map_on_workers(&students, |(staged, decisions), _| match staged {
            Ok(staged) => matcher.match_all(staged, decisions),
            Err(unreadable) => Ok(matcher.refuse_all(unreadable)),
        })?;
        for (index, (matches, unmatched)) in all.into_iter().enumerate() {
            self.record(&mut intake, index, matches, unmatched, host);
        }
        Ok(intake)
    }

    fn record(
        &self,
        intake: &mut Intake,
        student: usize,
        matches: Vec<ProblemMatch>,
        unmatched: Vec<UnmatchedFile>,
        host: &Host,
    ) {
        let id = &intake.class.students[student].id;
        for (matched, problem) in matches.into_iter().zip(self.chosen.iter().copied()) {
            log::debug!("{id}, {}: {matched:?}", self.course.problems[problem].id);
            let (status, shown, message) = match matched {
                ProblemMatch::Staged { shown, path, choice } => {
                    let (label, student) = (text::one_line(&shown), Some(id.clone()));
                    intake.submissions.push(Submission {
                        problem,
                        path,
                        choice,
                        label,
                        student,
                        ..Submission::default()
                    });
                    continue;
                }
                ProblemMatch::Refused { shown, message } => (Status::Refused, shown, message),
                ProblemMatch::Missing => {
                    (Status::Missing, id.clone(), "no file was found for this problem".to_owned())
                }
            };
            intake.ungraded.push(SubmissionResult {
                student: Some(id.clone()),
                status,
                message: text::one_line(&message),
                as_expected: true,
                complete: true,
                ..SubmissionResult::blank(
                    &self.course.problems[problem],
                    &text::one_line(&shown),
                    host.isolation,
                )
            });
        }
        intake.class.unplaced.extend(unmatched.into_iter().map(|file| UngradedFile {
            file: file.shown,
            student: Some(id.clone()),
            reason: text::one_line(&file.reason),
            needs_a_look: file.needs_a_look,
        }));
    }
}
