//! Finds the students who seem to have sent nothing, but who could own some work of the upload.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::owners::{ClassIndex, Ownership};
use super::request::Request;
use crate::class::names;
use crate::class::roster::sender::Sender;
use crate::class::upload::layout::SentFile;
use crate::model::class::{PossibleWork, Student};

/// With more files than this to choose from, none is suggested.
const MAX_SUGGESTED: usize = 4;

const NO_OWNER: &str = "a file that was given to no student could be theirs; see unmatched.csv";
const GROUP_WORK: &str = "Canvas lists a group's work under one member, and they may be another; \
    --teams, or a row for each of the group's files, gives them its mark";

type Paths<'a> = BTreeSet<&'a str>;

impl Request<'_> {
    pub(super) fn note_possible_owners(
        &self,
        items: &[SentFile],
        owners: &[Ownership],
        class: &ClassIndex,
        students: &mut [Student],
    ) {
        let mut has_files = vec![false; students.len()];
        let mut ownerless: BTreeMap<Option<&Sender>, Paths> = BTreeMap::new();
        let mut of_groups = Paths::new();
        for (item, owners) in items.iter().zip(owners).filter(|(item, _)| item.has_content) {
            let sender = item.sender.as_ref();
            let all = owners.students().flat_map(|owner| class.with_teammates(owner));
            all.for_each(|owner| has_files[owner] = true);
            if owners.reason_for_none().is_some()
                && (sender.is_some() || self.could_be_a_program(&item.shown))
            {
                ownerless.entry(sender).or_default().insert(item.outermost());
            }
            let has_a_team = owners.students().any(|it| class.teams.of_student(it).is_some());
            if !has_a_team && sender.is_some_and(|it| class.roster.is_a_canvas_group(it)) {
                of_groups.insert(item.outermost());
            }
        }
        let mut of_anyone = Paths::new();
        let mut of_namesakes: BTreeMap<usize, Paths> = BTreeMap::new();
        for (sender, paths) in ownerless {
            match sender.and_then(|sender| class.roster.could_be(sender)) {
                Some(possible) => possible
                    .into_iter()
                    .for_each(|student| of_namesakes.entry(student).or_default().extend(&paths)),
                None => of_anyone.extend(paths),
            }
        }
        for (at, student) in students.iter_mut().enumerate().filter(|(at, _)| !has_files[*at]) {
            let (reason, paths) = match of_namesakes.get(&at) {
                Some(paths) => (NO_OWNER, paths),
                None if !of_groups.is_empty() => (GROUP_WORK, &of_groups),
                None if !of_anyone.is_empty() => (NO_OWNER, &of_anyone),
                None => continue,
            };
            log::debug!("{} has no files, but {reason}", student.id);
            let suggested = if paths.len() <= MAX_SUGGESTED { paths.len() } else { 0 };
            let files = paths.iter().take(suggested).map(|path| (*path).to_owned()).collect();
            student.possible_work = Some(PossibleWork { reason: reason.to_owned(), files });
        }
    }

    fn could_be_a_program(&self, path: &str) -> bool {
        names::is_archive(path) || self.course.languages.of_file(Path::new(path)).is_some()
    }
}
