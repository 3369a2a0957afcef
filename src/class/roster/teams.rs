//! The teams of a class, from the sheet that `--teams` names.

use std::collections::HashMap;
use std::path::Path;

use encoding_rs::Encoding;

use super::index::RosterIndex;
use super::name_parts::words;
use super::sender::{Sender, Site};
use super::sheet::Sheet;
use crate::class::names::{is_number, lower};
use crate::model::{Result, text};

const TEAM: &[&str] = &["team", "teamname", "group", "groupname"];
#[rustfmt::skip]
const STUDENT: &[&str] = &[
    "student", "studentid", "id", "loginid", "login", "username", "email", "member", "name",
];

pub struct Teams {
    sheet: Sheet,
    /// Each a row of the sheet, a team and a student, as they were typed.
    rows: Vec<(usize, String, String)>,
}

/// The teams with their members, as indices into the roster.
#[derive(Default)]
pub struct TeamIndex {
    teams: Vec<(String, Vec<usize>)>,
    by_key: HashMap<String, usize>,
    of_student: HashMap<usize, usize>,
}

impl Teams {
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Teams> {
        let sheet = Sheet::read(path, encoding, &[TEAM, STUDENT])?;
        let (Some(team), Some(student)) = (sheet.column(TEAM), sheet.column(STUDENT)) else {
            let words = "the headings must be `team` and `student`, with a row for each member";
            return Err(sheet.error(sheet.header, words));
        };
        let is_a_student = |heading: &&String| {
            STUDENT.contains(&words(heading).concat().trim_end_matches(char::is_numeric))
                && words(heading).concat() == words(&sheet.headings()[student]).concat()
        };
        if sheet.headings().iter().filter(is_a_student).count() > 1 {
            return Err(sheet.error(sheet.header, "give each member a row, and not a column"));
        }
        let (mut rows, mut first_without_team) = (Vec::new(), None);
        for row in sheet.body() {
            if sheet.rows[row].iter().skip(sheet.headings().len()).any(|it| !it.trim().is_empty()) {
                let words = "this row has more cells than there are headings; give each member a \
                    row, and put quotes around a cell that holds a comma";
                return Err(sheet.error(row, words));
            }
            match [team, student].map(|column| sheet.cell(row, Some(column))) {
                [_, ""] => {}
                ["", _] => drop(first_without_team.get_or_insert(row)),
                [team, student] => rows.push((row, team.to_owned(), student.to_owned())),
            }
        }
        let (section, mut sections) = (sheet.column(&["section", "sections"]), HashMap::new());
        for (row, team, _) in &rows {
            let own = sheet.cell(*row, section);
            if *sections.entry(key(team)).or_insert(own) != own {
                let words = format!(
                    "`{}` is also in another section; give each team a name of its own, or delete the \
                     column of sections if this is one team",
                    text::one_line(team)
                );
                return Err(sheet.error(*row, words));
            }
        }
        // Merged cells are saved with the team's name in its first row only.
        let mut names = Vec::from_iter(rows.iter().map(|(_, team, _)| key(team)));
        names.sort();
        if let Some(row) = first_without_team.filter(|_| names.windows(2).all(|it| it[0] != it[1]))
        {
            return Err(sheet.error(row, "this row has no team; write the team in every row"));
        }
        Ok(Teams { sheet, rows })
    }

    pub fn students(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(|(_, _, student)| student.as_str())
    }

    /// The teams without their members, which is enough to recognise a team's folder.
    pub fn names(&self) -> TeamIndex {
        let mut index = TeamIndex::default();
        for (_, team, _) in &self.rows {
            index.add(team);
        }
        index
    }

    pub fn on(&self, roster_index: &RosterIndex) -> Result<TeamIndex> {
        let mut index = TeamIndex::default();
        for (row, team, typed) in &self.rows {
            let student =
                roster_index.find_typed(typed).map_err(|cause| self.sheet.error(*row, cause))?;
            let team = index.add(team);
            match index.of_student.insert(student, team) {
                None => index.teams[team].1.push(student),
                Some(earlier) if earlier == team => {}
                Some(earlier) => {
                    let [typed, earlier] =
                        [typed, &index.teams[earlier].0].map(|it| text::one_line(it));
                    let words =
                        format!("`{typed}` is already in `{earlier}`; keep one of the rows");
                    return Err(self.sheet.error(*row, words));
                }
            }
        }
        Ok(index)
    }
}

impl TeamIndex {
    fn add(&mut self, name: &str) -> usize {
        *self.by_key.entry(key(name)).or_insert_with(|| {
            self.teams.push((name.to_owned(), Vec::new()));
            self.teams.len() - 1
        })
    }

    /// The name and the members of a student's team.
    pub fn of_student(&self, student: usize) -> Option<(&str, &[usize])> {
        let (name, members) = &self.teams[*self.of_student.get(&student)?];
        Some((name, members))
    }

    pub fn named(&self, name: &str) -> Option<&[usize]> {
        Some(&self.teams[*self.by_key.get(&key(name))?].1)
    }

    /// The members of the team that a file or a folder is named for, as in `pair-3` or `lab1-pair-3`.
    /// Only the whole name counts if it `names_a_student` too, because a surname may be a team's name.
    pub fn of_sender(&self, sender: &Sender, names_a_student: bool) -> Option<&[usize]> {
        match sender.site {
            // It gives one member's id, which is enough.
            Site::Canvas | Site::Server => None,
            Site::Moodle | Site::Brightspace => self.named(&sender.name),
            Site::Blackboard => self.named(&sender.id),
            Site::None => {
                let all = words(&sender.id);
                let endings = (1..all.len().min(8)).map(|at| all[at..].join(" "));
                let mut endings = endings.filter(|ending| !is_number(ending) && !names_a_student);
                self.named(&sender.id).or_else(|| endings.find_map(|ending| self.named(&ending)))
            }
        }
    }
}

/// `Team 3`, `team-3` and `3` are one team.
fn key(name: &str) -> String {
    let name = lower(name);
    let key =
        Vec::from_iter(name.split([' ', '-', '_', '.']).filter(|it| !it.is_empty())).join(" ");
    let number = ["team", "group"].iter().find_map(|word| key.strip_prefix(word));
    match number.map(str::trim).filter(|number| is_number(number)) {
        Some(number) => number.to_owned(),
        None if key.is_empty() => name,
        None => key,
    }
}
