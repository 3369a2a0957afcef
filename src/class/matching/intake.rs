//! From an upload, a roster and the teacher's decisions to the submissions of a class.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::problems::{ProblemMatch, ProblemMatcher, UnmatchedFile};
use crate::class::names::{self, ProblemNames};
use crate::class::roster::adjust::{Decision, Decisions, lies_in};
use crate::class::roster::index::RosterIndex;
use crate::class::roster::read::{MAX_STUDENTS, Roster, RosterEntry};
use crate::class::roster::sender::Sender;
use crate::class::upload::layout::{Layout, SentFile};
use crate::class::upload::listing::{EntryKind, Upload};
use crate::class::upload::student_files;
use crate::files;
use crate::model::class::{ClassInfo, Student, UngradedFile};
use crate::model::{
    Context, Course, Error, GIB, Result, Status, Submission, SubmissionResult, text,
};
use crate::sandbox::Host;

pub struct Request<'a> {
    pub course: &'a Course,
    /// The problems to grade, in the course's order.
    pub chosen: &'a [usize],
    pub upload: &'a Path,
    /// Real paths of the teacher's own that may lie in the upload's folder.
    pub skipped: &'a [PathBuf],
    pub roster: Option<&'a Roster>,
    pub decisions: &'a Decisions,
}

#[derive(Default)]
pub struct Intake {
    pub class: ClassInfo,
    /// By student, then by problem. Their files last as long as the host.
    pub submissions: Vec<Submission>,
    /// The results of what is missing or refused.
    pub ungraded: Vec<SubmissionResult>,
}

/// The students that each item is for, or the reason why it has no owner.
type Owners = Vec<std::result::Result<Vec<usize>, String>>;

impl Request<'_> {
    pub fn read_upload(&self, host: &Host) -> Result<Intake> {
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
        let decided = self.apply_decisions(&roster_index, &mut intake.class.students)?;
        let mut sent: Vec<Vec<&SentFile>> = vec![Vec::new(); members.len()];
        for (item, owners) in items.iter().zip(self.owners(&items, &roster_index, &decided)?) {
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
        let matcher = ProblemMatcher { course: self.course, chosen: self.chosen, names: &names };
        let (store, stage) = (host.new_folder("unpacked")?, host.new_folder("class")?);
        for (index, items) in sent.iter().enumerate() {
            host.cancel.check()?;
            let (matches, unmatched) = match student_files::collect(&mut upload, items, &store)? {
                Ok(student_files) => {
                    let stage = stage.join(index.to_string());
                    matcher.place(&student_files, &decided[index], &stage)?
                }
                Err(unreadable) => (
                    self.chosen.iter().map(|_| ProblemMatch::refusing(&unreadable)).collect(),
                    vec![UnmatchedFile {
                        shown: unreadable.shown,
                        reason: unreadable.reason,
                        needs_a_look: true,
                    }],
                ),
            };
            files::empty_folder(&store).or_judge("cannot clear the work folder")?;
            if items.iter().any(|item| item.is_late) {
                intake.class.students[index].late.get_or_insert_with(|| "yes".to_owned());
            }
            self.record(&mut intake, index, matches, unmatched, host);
        }
        Ok(intake)
    }

    /// Opens the upload, or the zip of the whole class that is all it holds.
    fn open(&self, layout: &Layout, host: &Host) -> Result<Upload> {
        let mut upload = Upload::open(self.upload, self.skipped)?;
        let mut files =
            upload.entries.iter().enumerate().filter(|(_, entry)| entry.kind != EntryKind::Folder);
        if let (Some((index, only)), None) = (files.next(), files.next())
            && let ([name], EntryKind::File { size: ..GIB }) = (&only.parts.clone()[..], &only.kind)
            && names::is_zip(name)
            && !layout.is_a_student(name)
        {
            let spare = host.new_folder("download")?.join("zip");
            let path = upload.fetch(index, spare).or_usage(format_args!("cannot unpack {name}"))?;
            let inner = Upload::of_zip(&path, name)?;
            if layout.items(&inner.entries).iter().any(|item| item.sender.is_some()) {
                return Ok(inner);
            }
        }
        Ok(upload)
    }

    /// With no roster, the class is whoever sent something or is given a file.
    fn senders(&self, items: &[SentFile]) -> Result<Vec<RosterEntry>> {
        let is_given_away =
            |item: &&SentFile| self.decisions.0.iter().any(|one| one.covers(&item.shown));
        let mut names: BTreeMap<&str, &str> = BTreeMap::new();
        for sender in
            items.iter().filter(|item| !is_given_away(item)).filter_map(|item| item.sender.as_ref())
        {
            names.entry(&sender.id).or_insert(&sender.name);
        }
        let all: HashMap<&str, &str> = items
            .iter()
            .filter_map(|item| item.sender.as_ref())
            .map(|one| (&*one.id, &*one.name))
            .collect();
        for decision in self.decisions.0.iter().filter(|one| one.adjustment.file.is_some()) {
            let typed = decision.student.as_str();
            let (id, name) = all
                .iter()
                .filter(|(id, name)| **id == typed || **name == typed)
                .min()
                .map_or((typed, ""), |(id, name)| (*id, *name));
            names.entry(id).or_insert(name);
        }
        let upload = self.upload.display();
        if names.is_empty() {
            return Err(Error::Usage(format!(
                "no student's work was found in {upload}; it should be a download from Canvas or Moodle, \
                 or hold a folder or a file for each student"
            )));
        }
        if names.len() > MAX_STUDENTS {
            return Err(Error::Usage(format!(
                "{upload} holds over {MAX_STUDENTS} students; grade it in parts"
            )));
        }
        let member = |(id, name): (&str, &str)| RosterEntry {
            student: Student { id: id.to_owned(), name: name.to_owned(), ..Student::default() },
            keys: vec![id.to_owned()],
        };
        let mut members: Vec<RosterEntry> = names.into_iter().map(member).collect();
        members.sort_by(|a, b| natord::compare(&a.student.id, &b.student.id));
        Ok(members)
    }

    /// Gives each student their adjustments, and returns the decisions by student.
    fn apply_decisions(
        &self,
        roster_index: &RosterIndex,
        students: &mut [Student],
    ) -> Result<Vec<Vec<&Decision>>> {
        let mut decided: Vec<Vec<&Decision>> = vec![Vec::new(); students.len()];
        for decision in &self.decisions.0 {
            let index = roster_index
                .find_typed(&decision.student)
                .map_err(|cause| decision.error(cause))?;
            let new = &decision.adjustment;
            if students[index].adjustments.iter().any(|old| {
                old.problem == new.problem
                    && (old.mark.and(new.mark).or(old.late_factor.and(new.late_factor))).is_some()
            }) {
                return Err(decision.error("an earlier row already decides this; keep one of them"));
            }
            students[index].adjustments.push(new.clone());
            decided[index].push(decision);
        }
        Ok(decided)
    }

    fn owners(
        &self,
        items: &[SentFile],
        roster_index: &RosterIndex,
        decided: &[Vec<&Decision>],
    ) -> Result<Owners> {
        let mut found: BTreeMap<&Sender, _> = BTreeMap::new();
        for sender in items.iter().filter_map(|item| item.sender.as_ref()) {
            found.entry(sender).or_insert_with(|| roster_index.find(sender));
        }
        // Two accounts of one name cannot both be the roster's one student of that name.
        let mut claims: HashMap<usize, usize> = HashMap::new();
        for owner in found.values().flatten().flatten() {
            *claims.entry(*owner).or_default() += 1;
        }
        for (sender, owners) in &mut found {
            if matches!(owners.as_deref(), Ok([only]) if claims[only] > 1 && !roster_index.is_sure(sender, *only))
            {
                let name = text::one_line(&sender.name);
                *owners = Err(format!(
                    "several senders are called `{name}`, and the roster does not tell them apart"
                ));
            }
        }
        let with_files: Vec<(usize, &Decision, &str)> = (decided.iter().enumerate())
            .flat_map(|(student, own)| own.iter().map(move |decision| (student, *decision)))
            .filter_map(|(student, one)| Some((student, one, one.adjustment.file.as_deref()?)))
            .collect();
        let mut used = HashSet::new();
        let owners_of = |item: &SentFile| {
            let is_zip = names::is_zip(&item.shown);
            let deciding = with_files.iter().enumerate().filter(|(_, (_, decision, file))| {
                decision.covers(&item.shown) || is_zip && lies_in(file, &item.shown)
            });
            let mut given: Vec<usize> =
                deciding.map(|(at, (student, ..))| (used.insert(at), *student).1).collect();
            given.dedup();
            match &item.sender {
                _ if !given.is_empty() => Ok(given),
                Some(sender) => found[sender].clone(),
                None if item.shown.starts_with('/')
                    || item.inner.iter().any(|part| part == "..") =>
                {
                    Err("its path leads out of the archive".to_owned())
                }
                None => Err("its name does not say whose it is".to_owned()),
            }
        };
        let owners = items.iter().map(owners_of).collect();
        match with_files.iter().enumerate().find(|(at, _)| !used.contains(at)) {
            Some((_, (_, decision, file))) => Err(decision.error(format!(
                "the upload has no `{}`; {}",
                text::one_line(file),
                text::suggest(file, items.iter().map(|item| item.shown.as_str()))
            ))),
            None => Ok(owners),
        }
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
                ProblemMatch::Staged { shown, path } => {
                    let (label, student) = (text::one_line(&shown), Some(id.clone()));
                    intake.submissions.push(Submission {
                        problem,
                        path,
                        label,
                        student,
                        expectation: None,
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
