//! The groups of a Moodle worksheet, found by the names of their folders in the download.

use std::collections::{BTreeMap, HashMap};

use super::name_parts::{Students, words};
use super::read::{Roster, RosterFormat};
use crate::class::names::lower;

#[rustfmt::skip]
const HEADINGS: &[&str] =
    &["group", "gruppe", "groupe", "grupo", "gruppo", "groep", "小组", "グループ"];

/// The members of each group that a key fits, by the group's name in the worksheet.
type Index = HashMap<String, BTreeMap<String, Students>>;

#[derive(Default)]
pub struct Groups {
    /// The worksheet has a column of groups, so the work was handed in by groups.
    pub are_certain: bool,
    by_folder: Index,
    by_words: Index,
}

impl Groups {
    pub fn of(roster: &Roster) -> Groups {
        let RosterFormat::MoodleWorksheet { grade } = roster.kind else { return Groups::default() };
        let known = roster.sheet.column(HEADINGS);
        let mut groups = Groups { are_certain: known.is_some(), ..Groups::default() };
        for (at, member) in roster.members.iter().enumerate() {
            let Some(row) = member.student.row else { continue };
            for column in known.map_or(2..grade, |column| column..column + 1) {
                let name = roster.sheet.cell(row, Some(column));
                let keys = [folder_name(name), words(name).join(" ")];
                let indices = [&mut groups.by_folder, &mut groups.by_words];
                for (index, key) in indices.into_iter().zip(keys).filter(|it| !it.1.is_empty()) {
                    index.entry(key).or_default().entry(name.to_owned()).or_default().insert(at);
                }
            }
        }
        groups
    }

    /// The members of each group that could have this folder.
    pub fn find(&self, name: &str) -> Vec<&Students> {
        let exact = self.by_folder.get(&folder_name(name));
        let found = exact.or_else(|| self.by_words.get(&words(name).join(" ")));
        found.into_iter().flat_map(BTreeMap::values).collect()
    }
}

/// A group's name after Moodle has made it safe for a file name.
fn folder_name(name: &str) -> String {
    let kept = lower(name).replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'], "");
    kept.replace('_', " ").trim().to_owned()
}
