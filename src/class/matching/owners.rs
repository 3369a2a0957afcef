//! Decides which students each file of the upload belongs to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::request::Request;
use crate::class::roster::adjust::{Decision, lies_in};
use crate::class::roster::index::RosterIndex;
use crate::class::roster::read::{MAX_STUDENTS, RosterEntry};
use crate::class::roster::sender::Sender;
use crate::class::upload::layout::SentFile;
use crate::class::upload::student_files;
use crate::model::class::Student;
use crate::model::{Error, Result, text};

/// The students that each item is for, or the reason why it has no owner.
pub(super) type Owners = Vec<std::result::Result<Vec<usize>, String>>;

impl Request<'_> {
    /// With no roster, the class is whoever sent something or is given a file.
    pub(super) fn senders(&self, items: &[SentFile]) -> Result<Vec<RosterEntry>> {
        let mut names: BTreeMap<&str, &str> = BTreeMap::new();
        for sender in items.iter().filter_map(|item| item.sender.as_ref()) {
            names.entry(&sender.id).or_insert(&sender.name);
        }
        for decision in self.decisions.rows.iter().filter(|one| one.adjustment.file.is_some()) {
            let typed = decision.student.as_str();
            if !names.values().any(|name| *name == typed) {
                names.entry(typed).or_insert("");
            }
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
    pub(super) fn apply_decisions(
        &self,
        roster_index: &RosterIndex,
        students: &mut [Student],
    ) -> Result<Vec<Vec<&Decision>>> {
        let mut decided: Vec<Vec<&Decision>> = vec![Vec::new(); students.len()];
        for decision in &self.decisions.rows {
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

    pub(super) fn owners(
        &self,
        items: &[SentFile],
        roster_index: &RosterIndex,
        decided: &[Vec<&Decision>],
    ) -> Result<Owners> {
        let senders: BTreeSet<&Sender> =
            items.iter().filter_map(|item| item.sender.as_ref()).collect();
        let pattern = roster_index.pattern(senders.iter().copied());
        log::debug!("the names in the upload follow {pattern:?}");
        let mut found: BTreeMap<&Sender, _> =
            senders.into_iter().map(|one| (one, roster_index.find(one, &pattern))).collect();
        // Two accounts or groups of one name cannot both be the one that the roster has.
        let mut claims: HashMap<usize, usize> = HashMap::new();
        for owner in found.values().flatten().flatten() {
            *claims.entry(*owner).or_default() += 1;
        }
        for (sender, owners) in &mut found {
            let is_contested = |one: &usize| claims[one] > 1 && !roster_index.is_sure(sender, *one);
            if owners.iter().flatten().any(is_contested) {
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
            let is_archive = student_files::can_open(&item.shown);
            let deciding = with_files.iter().enumerate().filter(|(_, (_, decision, file))| {
                decision.covers(&item.shown) || is_archive && lies_in(file, &item.shown)
            });
            let mut given = Vec::new();
            for (at, (student, ..)) in deciding {
                used.insert(at);
                given.push(*student);
            }
            // A file that is given to a partner is still its sender's own.
            given.extend(item.sender.iter().flat_map(|sender| found[sender].iter().flatten()));
            given.sort_unstable();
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
}
