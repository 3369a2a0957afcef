//! Finds a sender on the roster. A sender who could be two students is given to neither.

use std::collections::{BTreeSet, HashMap};

use super::read::{Roster, RosterEntry, RosterFormat};
use super::sender::{Sender, Site};
use crate::class::names::{is_number, letters_and_digits, lower};
use crate::model::text;

/// A shorter id inside a longer name may just as well be the number of the week.
const MIN_ID_LENGTH: usize = 4;

type Index = HashMap<String, BTreeSet<usize>>;

/// Looks up students. Its results are indices into the roster's entries.
pub struct RosterIndex<'a> {
    members: &'a [RosterEntry],
    kind: RosterFormat,
    ids: Index,
    keys: Index,
    /// Without the zeros that a spreadsheet strips from a number.
    numbers: Index,
    names: Index,
    groups: Index,
}

impl<'a> RosterIndex<'a> {
    pub fn of(members: &'a [RosterEntry], roster: Option<&Roster>) -> RosterIndex<'a> {
        let [mut ids, mut keys, mut numbers, mut names, mut groups] =
            [(); 5].map(|()| Index::new());
        let kind = roster.map_or(RosterFormat::Plain, |roster| roster.kind);
        for (at, RosterEntry { student, keys: own }) in members.iter().enumerate() {
            let add = |index: &mut Index, key: String| {
                if !key.is_empty() {
                    index.entry(key).or_default().insert(at);
                }
            };
            add(&mut ids, student.id.clone());
            for key in own {
                add(&mut keys, words(key).join(" "));
                add(&mut keys, words(key.split_once('@').map_or("", |(login, _)| login)).join(" "));
                if is_number(key) {
                    add(&mut numbers, key.trim_start_matches('0').to_owned());
                }
            }
            // Sites put the family name first or last, and Canvas leaves out the spaces.
            let name = if student.name.is_empty() { &student.id } else { &student.name };
            let mut parts: Vec<&str> =
                name.split([' ', ',']).filter(|part| !part.is_empty()).take(8).collect();
            add(&mut names, letters_and_digits(name));
            for _ in 1..parts.len() {
                parts.rotate_left(1);
                add(&mut names, letters_and_digits(&parts.concat()));
            }
            if let (Some(roster), RosterFormat::MoodleWorksheet { grade }, Some(row)) =
                (roster, kind, student.row)
            {
                for column in 2..grade {
                    add(&mut groups, letters_and_digits(roster.sheet.cell(row, Some(column))));
                }
            }
        }
        RosterIndex { members, kind, ids, keys, numbers, names, groups }
    }

    pub fn has_id(&self, id: &str) -> bool {
        !self.by_key(id).is_empty()
    }

    pub fn knows(&self, sender: &Sender) -> bool {
        !self.candidates(sender).0.is_empty()
    }

    /// Finds the sender's student, or all members of a group. The error says why there is none.
    pub fn find(&self, sender: &Sender) -> Result<Vec<usize>, String> {
        let who = text::one_line(&match sender.name.as_str() {
            "" => format!("`{}`", sender.id),
            name => format!("`{name}` ({})", sender.id),
        });
        match self.candidates(sender) {
            (found, _) if found.is_empty() && sender.id.starts_with("anon_") => Err(format!(
                "{who} is anonymous, so no roster can name them; grade without --roster"
            )),
            (found, _) if found.is_empty() => Err(format!("{who} is not on the roster")),
            (found, is_group) if is_group || found.len() == 1 => Ok(Vec::from_iter(found)),
            (found, _) => {
                let labels = found.iter().take(5).map(|at| self.members[*at].student.label());
                Err(format!("{who} could be {}", Vec::from_iter(labels).join(" or ")))
            }
        }
    }

    /// Whether a site's sender is this student by id, and not just by name.
    pub fn is_sure(&self, sender: &Sender, student: usize) -> bool {
        sender.site == Site::None || self.by_key(&sender.id).contains(&student)
    }

    /// Finds a student by what the teacher typed. The error holds the remedy.
    pub fn find_typed(&self, typed: &str) -> Result<usize, String> {
        let found = first_of([self.by_key(typed), get(&self.names, &letters_and_digits(typed))]);
        let typed = text::one_line(typed);
        match Vec::from_iter(found)[..] {
            [only] => Ok(only),
            [] => {
                let ids = self.members.iter().map(|member| member.student.id.as_str());
                Err(format!("there is no student `{typed}`; {}", text::suggest(&typed, ids)))
            }
            _ => Err(format!("several students are called `{typed}`; write the id")),
        }
    }

    /// The students that a sender could be, and whether they are one group.
    fn candidates(&self, sender: &Sender) -> (BTreeSet<usize>, bool) {
        let named = |name: &str| get(&self.names, &letters_and_digits(name));
        let (by_id, by_name) = (self.by_key(&sender.id), named(&sender.name));
        let by_both: BTreeSet<usize> = by_id.intersection(&by_name).copied().collect();
        let found = match (sender.site, self.kind) {
            (Site::None, _) => first_of([by_id, named(&sender.id), self.by_part(&sender.id)]),
            (Site::Canvas, RosterFormat::Canvas { .. }) => get(&self.ids, &sender.id),
            (Site::Moodle, RosterFormat::MoodleWorksheet { .. }) => {
                // A group's folder has the group's id, which may also be some participant's.
                // The default group's has no id at all.
                let name = if sender.name.is_empty() { &sender.id } else { &sender.name };
                let group = get(&self.groups, &letters_and_digits(name));
                if by_both.is_empty() && !group.is_empty() {
                    return (group, true);
                }
                get(&self.ids, &sender.id)
            }
            (_, RosterFormat::Plain) => {
                first_of([by_both, by_id.union(&by_name).copied().collect()])
            }
            // The ids of this sheet are not those of the download.
            _ => by_name,
        };
        (found, false)
    }

    fn by_key(&self, key: &str) -> BTreeSet<usize> {
        let number = if is_number(key) { key.trim_start_matches('0') } else { "" };
        first_of([
            get(&self.ids, key),
            get(&self.keys, &words(key).join(" ")),
            get(&self.numbers, number),
        ])
    }

    /// Those whose id or login is some whole words of the name, as in `hw1-login` or `2023001张三`.
    fn by_part(&self, name: &str) -> BTreeSet<usize> {
        let words = words(name);
        let count = words.len().min(20);
        let spans = (0..count).flat_map(|start| (start + 1..=count).map(move |end| start..end));
        let hits: Vec<_> = spans
            .map(|span| (words[span.clone()].join(" "), span))
            .filter(|(part, _)| part.len() >= MIN_ID_LENGTH)
            .filter_map(|(part, span)| Some((span, self.keys.get(&part)?)))
            .collect();
        let is_inside_another = |span: &std::ops::Range<usize>| {
            hits.iter().any(|(other, _)| {
                other != span && other.start <= span.start && span.end <= other.end
            })
        };
        hits.iter()
            .filter(|(span, _)| !is_inside_another(span))
            .flat_map(|(_, found)| *found)
            .copied()
            .collect()
    }
}

fn get(index: &Index, key: &str) -> BTreeSet<usize> {
    index.get(key).cloned().unwrap_or_default()
}

fn first_of<const N: usize>(choices: [BTreeSet<usize>; N]) -> BTreeSet<usize> {
    choices.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

/// In lower case. A word also ends where digits meet a script that uses no spaces.
fn words(text: &str) -> Vec<String> {
    let characters: Vec<char> = lower(text).chars().collect();
    let is_joined = |a: &char, b: &char| {
        let is_edge = a.is_ascii_digit() && !b.is_ascii() || !a.is_ascii() && b.is_ascii_digit();
        a.is_alphanumeric() && b.is_alphanumeric() && !is_edge
    };
    characters
        .chunk_by(is_joined)
        .filter(|word| word[0].is_alphanumeric())
        .map(String::from_iter)
        .collect()
}
