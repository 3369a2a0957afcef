//! Finds the students of one section.

use std::collections::BTreeSet;

use super::name_parts::words;
use super::read::Roster;
use crate::model::{Result, text};

#[rustfmt::skip]
const HEADINGS: &[&str] = &[
    "section", "sections", "sectionname", "sectionmembership", "childcourseid", "tutorial", "class",
    "班级", "group", "groups", "gruppe", "gruppen", "groupe", "grupo",
];

pub struct Section {
    pub name: String,
    /// For each member of the roster, whether they are in it.
    pub has_member: Vec<bool>,
}

impl Section {
    pub fn of(roster: &Roster, name: &str) -> Result<Section> {
        let sheet = &roster.sheet;
        let column = sheet.column(HEADINGS).ok_or_else(|| {
            sheet.error(sheet.header, "--section needs a column with the heading `section`")
        })?;
        let rows = roster.members.iter().filter_map(|member| member.student.row);
        let cells = Vec::from_iter(rows.map(|row| sheet.cell(row, Some(column))));
        let wanted = words(name);
        let is_in_it = |cell: &&str| lists(cell, &wanted);
        let has_member = Vec::from_iter(cells.iter().map(is_in_it));
        if wanted.is_empty() || !has_member.contains(&true) {
            let known = BTreeSet::from_iter(cells.into_iter().filter(|cell| !cell.is_empty()));
            let remedy = text::suggest(name, known);
            let words =
                format!("no student is in the section `{}`; {remedy}", text::one_line(name));
            return Err(sheet.error(sheet.header, words));
        }
        Ok(Section { name: name.to_owned(), has_member })
    }

    /// The roster's rows of the students who are not in it.
    pub fn other_rows(&self, roster: &Roster) -> Vec<usize> {
        let others = roster.members.iter().zip(&self.has_member).filter(|(_, is_in)| !**is_in);
        others.filter_map(|(member, _)| member.student.row).collect()
    }
}

/// A student in several sections has `A and B`, or `A, B, and C`. A name may hold these marks too.
fn lists(cell: &str, wanted: &[String]) -> bool {
    let pieces = cell.split([',', ';']).flat_map(|piece| piece.split(" and "));
    let pieces = Vec::from_iter(pieces.map(words).filter(|piece| !piece.is_empty()).take(50));
    let wanted = Vec::from_iter(wanted.iter().filter(|word| *word != "and"));
    let is_wanted = |run: &[Vec<String>]| {
        run.iter().flatten().filter(|word| *word != "and").eq(wanted.iter().copied())
    };
    (1..=pieces.len()).any(|length| pieces.windows(length).any(is_wanted))
}
