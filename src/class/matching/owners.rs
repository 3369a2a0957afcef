//! Decides which students each file of the upload belongs to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::request::Request;
use crate::class::roster::adjust::{Decision, lies_in};
use crate::class::roster::index::RosterIndex;
use crate::class::roster::read::{MAX_STUDENTS, RosterEntry};
use crate::class::roster::sender::Sender;
use crate::class::roster::teams::{TeamIndex, Teams};
use crate::class::upload::layout::SentFile;
use crate::class::upload::student_files;
use crate::model::class::{Adjustment, Student};
use crate::model::{Error, Result, text};

/// Some students, or the reason why there are none.
type Found = std::result::Result<Vec<usize>, String>;

/// Whose one item is.
#[derive(Debug)]
pub(super) struct Ownership {
    /// One student, or all the members of a group.
    pub senders: Found,
    /// Those whom a decision gives it to. It is still its sender's own too.
    pub given: Vec<usize>,
}

impl Ownership {
    pub fn students(&self) -> impl Iterator<Item = usize> {
        self.senders.iter().flatten().chain(&self.given).copied()
    }

    pub fn reason_for_none(&self) -> Option<&str> {
        self.senders.as_ref().err().filter(|_| self.given.is_empty()).map(String::as_str)
    }
}

/// Whether a decision's file is this item, holds it, or lies in it.
pub(super) fn is_about(decision: &Decision, item: &SentFile) -> bool {
    let is_inside =
        |file: &String| student_files::can_open(&item.shown) && lies_in(file, &item.shown);
    decision.covers(&item.shown) || decision.adjustment.file.as_ref().is_some_and(is_inside)
}

/// Looks up students and teams.
pub(super) struct ClassIndex<'a> {
    pub roster: RosterIndex<'a>,
    pub teams: TeamIndex,
}

impl ClassIndex<'_> {
    /// The student alone, or else their whole team.
    pub fn with_teammates(&self, student: usize) -> Vec<usize> {
        self.teams.of_student(student).map_or(vec![student], |(_, members)| members.to_vec())
    }

    /// The student that the teacher named, or else the members of a team.
    fn find_typed(&self, typed: &str) -> std::result::Result<Vec<usize>, String> {
        match (self.roster.find_typed(typed), self.teams.named(typed)) {
            (Ok(student), _) => Ok(vec![student]),
            (Err(cause), team) => team.map(<[usize]>::to_vec).ok_or(cause),
        }
    }

    /// The members of the team that a sender is named for.
    pub fn team_of(&self, sender: &Sender) -> Option<&[usize]> {
        self.teams.of_sender(sender, false)?;
        let is_an_id = sender.name.is_empty() && self.roster.has_id(&sender.id);
        self.teams.of_sender(sender, self.roster.knows(sender)).filter(|_| !is_an_id)
    }

    /// Finds the students of each sender of one upload.
    fn find_senders<'s>(&self, items: &'s [SentFile]) -> BTreeMap<&'s Sender, Found> {
        let senders: BTreeSet<&Sender> =
            items.iter().filter_map(|item| item.sender.as_ref()).collect();
        let team_of = |sender: &Sender| self.team_of(sender);
        let (teams, students): (Vec<_>, Vec<_>) =
            senders.into_iter().partition(|sender| team_of(sender).is_some());
        let pattern = self.roster.pattern(students.iter().copied());
        log::debug!("the names in the upload follow {pattern:?}");
        let mut found: BTreeMap<&Sender, Found> =
            students.into_iter().map(|one| (one, self.roster.find(one, &pattern))).collect();
        // Two accounts or groups of one name cannot both be the one that the roster has.
        let mut claims: HashMap<usize, usize> = HashMap::new();
        for owner in found.values().flatten().flatten() {
            *claims.entry(*owner).or_default() += 1;
        }
        for (sender, owners) in &mut found {
            let is_contested = |one: &usize| claims[one] > 1 && !self.roster.is_sure(sender, *one);
            if owners.iter().flatten().any(is_contested) {
                let name = text::one_line(&sender.name);
                *owners = Err(format!(
                    "several senders are called `{name}`, and the roster does not tell them apart"
                ));
            }
        }
        found.extend(teams.into_iter().filter_map(|it| Some((it, Ok(team_of(it)?.to_vec())))));
        found
    }
}

impl Request<'_> {
    /// With no roster, the class is whoever sent something, is in a team or is given a file.
    pub(super) fn senders(&self, items: &[SentFile]) -> Result<Vec<RosterEntry>> {
        let teams = self.teams.map(Teams::names).unwrap_or_default();
        let in_teams = HashSet::<&str>::from_iter(self.teams.into_iter().flat_map(Teams::students));
        let mut names: BTreeMap<&str, &str> = BTreeMap::new();
        for sender in items.iter().filter_map(|item| item.sender.as_ref()) {
            if teams.of_sender(sender, false).is_none() || in_teams.contains(&*sender.id) {
                names.entry(&sender.id).or_insert(&sender.name);
            }
        }
        let on_server = self.received.iter().flatten().flat_map(|received| &received.students);
        let on_server: BTreeMap<&str, &Student> = on_server.map(|it| (&*it.id, it)).collect();
        names.retain(|id, _| !on_server.contains_key(id));
        let mut members = Vec::from_iter(names.iter().map(|(id, name)| RosterEntry::new(id, name)));
        members.extend(on_server.into_values().map(|student| RosterEntry {
            student: student.clone(),
            keys: std::iter::once(&student.id).chain(&student.logins).cloned().collect(),
            times: None,
        }));
        let with_files = self.decisions.rows.iter().filter(|one| one.adjustment.file.is_some());
        let given = with_files.map(|one| &*one.student).filter(|it| teams.named(it).is_none());
        let known = RosterIndex::of(&members, None);
        let others = given.chain(in_teams).filter(|typed| known.find_typed(typed).is_err());
        let others =
            BTreeSet::from_iter(others.filter(|typed| !names.values().any(|it| it == typed)));
        members.extend(others.into_iter().map(|typed| RosterEntry::new(typed, "")));
        let upload = Vec::from_iter(self.uploads.iter().map(|it| it.to_string_lossy())).join(", ");
        if members.is_empty() {
            return Err(Error::Usage(format!(
                "no student's work was found in {upload}; it should be a download from a course site, \
                 or hold a folder or a file for each student"
            )));
        }
        if members.len() > MAX_STUDENTS {
            return Err(Error::Usage(format!(
                "{upload} holds over {MAX_STUDENTS} students; grade it in parts"
            )));
        }
        members.sort_by(|a, b| natord::compare(&a.student.id, &b.student.id));
        Ok(members)
    }

    /// Gives each student their adjustments, and returns the decisions by student.
    pub(super) fn apply_decisions(
        &self,
        class: &ClassIndex,
        students: &mut [Student],
    ) -> Result<Vec<Vec<&Decision>>> {
        let mut decided: Vec<Vec<&Decision>> = vec![Vec::new(); students.len()];
        for decision in &self.decisions.rows {
            let named =
                class.find_typed(&decision.student).map_err(|cause| decision.error(cause))?;
            let new = &decision.adjustment;
            for index in named.iter().copied() {
                if students[index].adjustments.iter().any(|old| {
                    old.problem == new.problem
                        && (old.mark.and(new.mark).or(old.late_factor.and(new.late_factor)))
                            .is_some()
                }) {
                    return Err(
                        decision.error("an earlier row already decides this; keep one of them")
                    );
                }
                students[index].adjustments.push(new.clone());
                decided[index].push(decision);
            }
            // A team hands in one piece of work, so it has one deadline.
            let teammates = class.with_teammates(named[0]).into_iter();
            for index in teammates.filter(|index| new.due.is_some() && !named.contains(index)) {
                let (problem, reason) = (new.problem.clone(), "for a teammate".to_owned());
                let shared = Adjustment { problem, due: new.due, reason, ..Adjustment::default() };
                students[index].adjustments.push(shared);
            }
        }
        Ok(decided)
    }

    pub(super) fn owners(
        &self,
        items: &[SentFile],
        class: &ClassIndex,
        decided: &[Vec<&Decision>],
    ) -> Result<Vec<Ownership>> {
        let uploads = items.chunk_by(|a, b| a.upload == b.upload);
        let found: HashMap<usize, _> =
            uploads.map(|items| (items[0].upload, class.find_senders(items))).collect();
        let with_files: Vec<(usize, &Decision, &str)> = (decided.iter().enumerate())
            .flat_map(|(student, own)| own.iter().map(move |decision| (student, *decision)))
            .filter_map(|(student, one)| Some((student, one, one.adjustment.file.as_deref()?)))
            .collect();
        let mut used = HashSet::new();
        let owners_of = |item: &SentFile| {
            let deciding =
                with_files.iter().enumerate().filter(|(_, (_, it, _))| is_about(it, item));
            let mut given = Vec::new();
            for (at, (student, ..)) in deciding {
                used.insert(at);
                given.push(*student);
            }
            let senders = match &item.sender {
                Some(sender) => found[&item.upload][sender].clone(),
                None if item.shown.starts_with('/')
                    || item.inner.iter().any(|part| part == "..") =>
                {
                    Err("its path leads out of the archive".to_owned())
                }
                None => Err("its name does not say whose it is".to_owned()),
            };
            Ownership { senders, given }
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
}
