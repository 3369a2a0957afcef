//! Reads from the names in an upload who sent each file.

mod blackboard;
mod site_names;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::listing::{EntryKind, UploadEntry};
use crate::class::names::{self, ProblemNames};
use crate::class::roster::index::RosterIndex;
use crate::class::roster::sender::{Sender, Site};
use crate::model::Languages;
use crate::model::time::Moment;
pub use site_names::Stamp;
use site_names::{ParsedName, RECEIPT};

/// A file or a folder with one of these names, and perhaps a number, is not named for a student.
#[rustfmt::skip]
const WORK_NAMES: &[&str] = &[
    "submissions", "submission", "upload", "uploads", "download", "downloads", "class", "students",
    "week", "lab", "hw", "homework", "assignment", "exercise", "ex", "task", "project", "work",
    "code", "solution", "program",
];
const MODULE_NAMES: &[&str] = &["util", "utils", "helper", "helpers", "lib"];

pub struct SentFile {
    /// The place of its upload on the command line, from 0.
    pub upload: usize,
    /// An index into `Upload::entries`.
    pub entry: usize,
    /// False for a folder.
    pub has_content: bool,
    /// Its path in the upload, without the folders that wrap the whole of it. In every upload but
    /// the first, it starts with the upload's name.
    pub shown: String,
    /// `None` if its name says nothing of a student.
    pub sender: Option<Sender>,
    pub stamp: Stamp,
    /// Only for work that came through `gavel serve`.
    pub receipt: Option<Receipt>,
    /// Its path as the student sent it.
    pub inner: Vec<String>,
}

/// What the server noted when it took a submission.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Receipt {
    pub id: u32,
    /// An index into `Course::problems`.
    pub problem: usize,
    pub arrival: Moment,
}

pub struct Layout<'a> {
    pub problems: &'a ProblemNames,
    pub languages: &'a Languages,
    /// Empty without a roster.
    pub roster_index: &'a RosterIndex<'a>,
}

impl SentFile {
    /// The file or the folder at the top of the upload that holds it, or its own path if that
    /// folder is not named for its sender.
    pub fn outermost(&self) -> &str {
        let top = self.top();
        let is_shared = self.sender.is_none() || self.inner.first().is_some_and(|own| own == top);
        let start = if self.upload == 0 { 0 } else { self.shown.find('/').map_or(0, |at| at + 1) };
        if is_shared { &self.shown } else { &self.shown[..start + top.len()] }
    }

    /// The name at the top of its upload.
    pub fn top(&self) -> &str {
        self.shown.split('/').nth(self.upload.min(1)).unwrap_or("")
    }

    /// The part of a name from Brightspace that is the same for all the files of one attempt.
    pub fn site_prefix(&self) -> Option<&str> {
        let own =
            self.inner.iter().find_map(|own| self.top().strip_suffix(own)?.strip_suffix(" - "));
        self.is_from(Site::Brightspace).then(|| own.unwrap_or(self.top()))
    }

    pub fn is_from(&self, site: Site) -> bool {
        self.sender.as_ref().is_some_and(|sender| sender.site == site)
    }
}

impl Layout<'_> {
    pub fn items(&self, entries: &[UploadEntry]) -> Vec<SentFile> {
        let wrappers = self.wrappers(entries);
        let below = |entry: &'_ UploadEntry| -> Vec<String> {
            let is_inside = entry.parts.starts_with(&wrappers);
            entry.parts[if is_inside { wrappers.len() } else { 0 }..].to_vec()
        };
        let is_a_wrapper = |entry: &UploadEntry| {
            entry.kind == EntryKind::Folder && wrappers.starts_with(&entry.parts)
        };
        let inside = || entries.iter().filter(|entry| entry.parts.starts_with(&wrappers));
        let tops = tops(inside(), wrappers.len());
        let from_site = tops.keys().filter(|name| self.parse_site_name(name).is_some()).count();
        let folders =
            tops.iter().filter(|(name, is_folder)| **is_folder || names::is_archive(name));
        let (is_from_site, is_of_files) =
            (from_site * 2 > tops.len(), folders.count() * 2 < tops.len());
        let mut items = Vec::new();
        for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| !is_a_wrapper(entry)) {
            let parts = below(entry);
            if parts.is_empty() || entry.kind == EntryKind::Problems && parts.len() == 1 {
                continue;
            }
            // As in a course's own `submissions/`, the problem may come first.
            let skipped = usize::from(
                tops.get(&*parts[0]) == Some(&true) && self.problems.exactly(&parts[0]).is_some(),
            );
            let Some(top) = parts.get(skipped) else { continue };
            let is_folder = parts.len() > skipped + 1 || entry.kind == EntryKind::Folder;
            let may_be_a_student = |claim: &ParsedName| {
                let is_work = is_folder || names::is_archive(top) || self.is_source(top);
                let is_listing = ["", "md", "txt", "csv", "html", "xlsx", "json"]
                    .contains(&&*names::split_extension(top).1);
                !is_from_site && (is_work || (is_of_files || skipped == 1) && !is_listing)
                    || self.roster_index.knows(&claim.sender)
            };
            let plain = || self.parse_plain_name(top, is_folder).filter(may_be_a_student);
            let claim = match self.parse_site_name(top) {
                _ if !entry.parts.starts_with(&wrappers) => None,
                Some(claim) if is_from_site || self.roster_index.knows(&claim.sender) => {
                    Some(claim)
                }
                Some(claim) if claim.sender.site != Site::Canvas => Some(claim),
                _ => plain(),
            };
            let inner = match &claim {
                Some(claim) => parts[..skipped]
                    .iter()
                    .chain(&claim.rest)
                    .chain(&parts[skipped + 1..])
                    .cloned()
                    .collect(),
                None => parts.clone(),
            };
            items.push(SentFile {
                upload: 0,
                receipt: None,
                entry: index,
                has_content: !matches!(entry.kind, EntryKind::Folder | EntryKind::Problems),
                shown: parts.join("/"),
                stamp: claim.as_ref().map(|claim| claim.stamp).unwrap_or_default(),
                sender: claim.map(|claim| claim.sender),
                inner,
            });
        }
        self.cut_out_logins(&mut items);
        without_listings(items)
    }

    fn cut_out_logins(&self, items: &mut [SentFile]) {
        let senders = items.iter_mut().filter_map(|item| item.sender.as_mut());
        let senders = Vec::from_iter(senders.filter(|sender| sender.site == Site::Blackboard));
        let names = senders.iter().map(|sender| sender.id.clone()).collect();
        let logins = blackboard::logins(&names, self.roster_index);
        senders.into_iter().for_each(|sender| sender.id = logins[&sender.id].clone());
    }

    /// The outer folders that hold the whole class. Unzipping a download and zipping it again adds
    /// them.
    fn wrappers(&self, entries: &[UploadEntry]) -> Vec<String> {
        let mut wrappers: Vec<String> = Vec::new();
        loop {
            let is_safe = |entry: &&UploadEntry| {
                !matches!(entry.kind, EntryKind::Unsafe(_) | EntryKind::Problems)
            };
            let under = |start: &[String]| {
                tops(
                    entries.iter().filter(is_safe).filter(|entry| entry.parts.starts_with(start)),
                    start.len(),
                )
            };
            let mut work = under(&wrappers);
            work.retain(|name, is_folder| {
                *is_folder
                    || self.is_source(name)
                    || names::is_archive(name)
                    || self.is_a_student(name)
            });
            let work = Vec::from_iter(work);
            let [(only, true)] = work[..] else {
                let student = wrappers.iter().rposition(|name| !is_one_of(name, WORK_NAMES));
                if let Some(at) = student.filter(|_| self.is_one_program(&work)) {
                    log::debug!("the folder {} is taken for the only student", wrappers[at]);
                    wrappers.truncate(at);
                }
                return wrappers;
            };
            let start = [&wrappers[..], &[only.to_owned()]].concat();
            let is_own_work = |(name, is_folder): (&&str, &bool)| {
                let stem = names::split_extension(name).0;
                ["cargo", "src", "main"].contains(&&*stem.to_lowercase())
                    || self.problems.find(stem).is_some() && !(*is_folder && only == "submissions")
            };
            let children = under(&start);
            if self.is_a_student(only)
                || self.problems.exactly(only).is_some()
                || children.is_empty()
                || children.iter().any(is_own_work)
            {
                return wrappers;
            }
            wrappers = start;
        }
    }

    /// Whether these names are the files of one student, and not a file for each student.
    fn is_one_program(&self, names: &[(&str, bool)]) -> bool {
        let names_a_student = |(name, is_folder): &(&str, bool)| {
            let has_a_problem = |parsed: ParsedName| parsed.rest.as_deref() != Some(name);
            *is_folder
                || self.is_a_student(name)
                || self.parse_plain_name(name, false).is_some_and(has_a_problem)
        };
        let has_stem = |name: &str, stems| is_one_of(names::split_extension(name).0, stems);
        match names {
            _ if names.is_empty() || names.iter().any(names_a_student) => false,
            [(only, _)] if self.is_source(only) => true,
            _ => {
                names.iter().all(|(name, _)| has_stem(name, WORK_NAMES))
                    || names.iter().any(|(name, _)| has_stem(name, MODULE_NAMES))
            }
        }
    }

    /// Whether this name is on the roster, or has the form of a course site's download.
    pub fn is_a_student(&self, name: &str) -> bool {
        let is_known = |is_folder| {
            self.parse_plain_name(name, is_folder)
                .is_some_and(|claim| self.roster_index.knows(&claim.sender))
        };
        self.parse_site_name(name).is_some() || is_known(true) || is_known(false)
    }

    fn is_source(&self, name: &str) -> bool {
        self.languages.of_file(Path::new(name)).is_some()
    }

    fn parse_site_name(&self, name: &str) -> Option<ParsedName> {
        site_names::parse(name, self.roster_index)
    }

    /// `student-01`, `student-01.rs`, or with the problem before or after, `student-01_sum.rs`.
    fn parse_plain_name(&self, name: &str, is_folder: bool) -> Option<ParsedName> {
        let (stem, extension) =
            if is_folder { (name, String::new()) } else { names::split_extension(name) };
        let stem = names::without_bracketed_count(stem).unwrap_or(stem);
        if self.problems.exactly(stem).is_some() || name.starts_with('/') || name == ".." {
            return None;
        }
        let splits =
            stem.match_indices(['_', '-', ' ', '.']).map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let with_problem = splits
            .flat_map(|(start, end)| [(start, end), (end, start)])
            .filter(|(student, problem)| {
                !student.is_empty() && self.problems.exactly(problem).is_some()
            })
            .max_by_key(|(_, problem)| problem.len())
            .filter(|_| !self.roster_index.has_id(stem));
        let (id, rest) = match (with_problem, is_folder) {
            (Some((student, problem)), true) => (student, Some(problem.to_owned())),
            (Some((student, problem)), false) => (student, Some(format!("{problem}.{extension}"))),
            (None, _) => (stem, (!is_folder).then(|| name.to_owned())),
        };
        let sender = Sender { site: Site::None, id: id.to_owned(), name: String::new() };
        Some(ParsedName { sender, stamp: Stamp::default(), rest }).filter(|_| !id.is_empty())
    }
}

/// Leaves out Brightspace's index, and Blackboard's receipts. A receipt with no file beside it
/// stays, because the student may have typed their work into it.
fn without_listings(mut items: Vec<SentFile>) -> Vec<SentFile> {
    let is_receipt = |item: &SentFile| {
        item.is_from(Site::Blackboard) && item.inner == [RECEIPT] && item.shown.ends_with(".txt")
    };
    let attempt = |item: &SentFile| (item.sender.clone(), item.stamp.time);
    let with_files = BTreeSet::from_iter(items.iter().filter(|it| !is_receipt(it)).map(attempt));
    let has_index = items.iter().any(|item| item.is_from(Site::Brightspace));
    items.retain(|item| match is_receipt(item) {
        true => !with_files.contains(&attempt(item)),
        false => !has_index || item.shown != "index.html",
    });
    items
}

/// The names at one depth, and whether each is a folder.
fn tops<'a>(
    entries: impl Iterator<Item = &'a UploadEntry>,
    depth: usize,
) -> BTreeMap<&'a str, bool> {
    let top = |entry: &'a UploadEntry| {
        let is_folder = entry.parts.len() > depth + 1 || entry.kind == EntryKind::Folder;
        Some((entry.parts.get(depth)?.as_str(), is_folder))
    };
    entries.filter_map(top).collect()
}

/// Whether a name is one of these words, with at most a short number after it.
fn is_one_of(name: &str, words: &[&str]) -> bool {
    let name = names::letters_and_digits(name);
    let word = name.trim_end_matches(|one: char| one.is_ascii_digit());
    name.len() - word.len() <= 2 && words.contains(&word)
}
