//! Finds a sender on the roster. A sender who could be two students is given to neither.

use std::collections::HashMap;

use super::groups::Groups;
use super::name_parts::{NamePattern, SplitName, Students, words};
use super::read::{Roster, RosterEntry, RosterFormat};
use super::sender::{Sender, Site};
use crate::class::names::{is_number, letters_and_digits, lower};
use crate::model::text;

/// Keeps the work linear where thousands of names share a word.
const MAX_HINTED: usize = 200;

type Index = HashMap<String, Students>;

/// Looks up students. Its results are indices into the roster's entries.
pub struct RosterIndex<'a> {
    members: &'a [RosterEntry],
    kind: RosterFormat,
    ids: Index,
    keys: Index,
    /// Without the zeros that a spreadsheet strips from a number.
    numbers: Index,
    names: Index,
    /// Each word of a name, unless it is short or a number.
    name_words: Index,
    groups: Groups,
}

impl<'a> RosterIndex<'a> {
    pub fn of(members: &'a [RosterEntry], roster: Option<&Roster>) -> RosterIndex<'a> {
        let [mut ids, mut keys, mut numbers, mut names, mut name_words] =
            [(); 5].map(|()| Index::new());
        let kind = match roster.map(|roster| roster.kind) {
            // These have logins and names, as any list has, and no ids of the site's own.
            None | Some(RosterFormat::Blackboard | RosterFormat::Brightspace) => {
                RosterFormat::Plain
            }
            Some(kind) => kind,
        };
        for (at, RosterEntry { student, keys: own, .. }) in members.iter().enumerate() {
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
            for word in words(&student.name).into_iter().filter(|it| it.len() > 2 && !is_number(it))
            {
                add(&mut name_words, word);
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
        }
        let groups = roster.map(Groups::of).unwrap_or_default();
        RosterIndex { members, kind, ids, keys, numbers, names, name_words, groups }
    }

    pub fn has_id(&self, id: &str) -> bool {
        !self.by_key(id).is_empty()
    }

    /// Whether one student has both the sender's id and the sender's name.
    pub fn has_id_and_name(&self, sender: &Sender) -> bool {
        self.by_key(&sender.id).iter().any(|at| is_same_name(&sender.name, self.name(*at)))
    }

    /// Whether Canvas wrote another name than the student's own before their id, as for a group.
    pub fn is_a_canvas_group(&self, sender: &Sender) -> bool {
        sender.site == Site::Canvas
            && self.by_key(&sender.id).iter().any(|at| !self.name(*at).is_empty())
            && !self.has_id_and_name(sender)
    }

    pub fn knows(&self, sender: &Sender) -> bool {
        !self.candidates(sender, &NamePattern::default()).0.is_empty()
    }

    /// The students that a sender with no certain student could be. `None` is any student.
    pub fn could_be(&self, sender: &Sender) -> Option<Students> {
        let (found, _) = self.candidates(sender, &NamePattern::default());
        // An id that the site's own sheet lacks is that of someone outside the class.
        let has_the_sites_ids = match (sender.site, self.kind) {
            (Site::Canvas, RosterFormat::Canvas { .. }) => is_number(&sender.id),
            (Site::Moodle, RosterFormat::MoodleWorksheet { .. }) => !self.groups.are_certain,
            _ => false,
        };
        let found = first_of([found, get(&self.names, &letters_and_digits(&sender.name))]);
        (has_the_sites_ids || !found.is_empty()).then_some(found)
    }

    /// What the names of these senders have in common, apart from those that are just a student.
    pub fn pattern<'s>(&self, senders: impl Iterator<Item = &'s Sender>) -> NamePattern {
        let plain = senders.filter(|sender| sender.site == Site::None);
        let longer = plain.filter(|sender| self.by_whole_name(&sender.id).is_empty());
        NamePattern::of(&Vec::from_iter(longer.map(|sender| self.split(&sender.id))))
    }

    /// Finds the sender's student, or all members of a group. The error says why there is none.
    pub fn find(&self, sender: &Sender, pattern: &NamePattern) -> Result<Vec<usize>, String> {
        let who = text::one_line(&match sender.name.as_str() {
            "" => format!("`{}`", sender.id),
            name => format!("`{name}` ({})", sender.id),
        });
        match self.candidates(sender, pattern) {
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
        let login = sender.name.split(' ').next().filter(|_| sender.site == Site::Brightspace);
        sender.site == Site::None
            || self.by_key(&sender.id).contains(&student)
            || login.is_some_and(|login| self.by_key(login).contains(&student))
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
    fn candidates(&self, sender: &Sender, pattern: &NamePattern) -> (Students, bool) {
        if sender.site == Site::None {
            let whole = Some(self.by_whole_name(&sender.id)).filter(|found| !found.is_empty());
            return (whole.unwrap_or_else(|| self.split(&sender.id).students(pattern)), false);
        }
        let by_id = self.by_key(&sender.id);
        let by_name = get(&self.names, &letters_and_digits(&sender.name));
        let by_both = &by_id & &by_name;
        let without_strangers = |mut found: Students| {
            found.retain(|at| !is_another_person(&sender.name, self.name(*at)));
            found
        };
        let found = match (sender.site, self.kind) {
            (Site::Blackboard, _) => by_id,
            (Site::Brightspace, _) => first_of([by_both, by_name, self.by_login_and_name(sender)]),
            (Site::Canvas, RosterFormat::Canvas { .. }) => get(&self.ids, &sender.id),
            (Site::Moodle, RosterFormat::MoodleWorksheet { .. }) => {
                // A group's folder has the group's id, which may also be some participant's.
                // The default group's has no id at all.
                let name = if sender.name.is_empty() { &sender.id } else { &sender.name };
                let groups = self.groups.find(name);
                if !groups.is_empty() && (by_both.is_empty() || self.groups.are_certain) {
                    return (
                        groups.iter().copied().flatten().copied().collect(),
                        groups.len() == 1,
                    );
                }
                let found = get(&self.ids, &sender.id);
                if self.groups.are_certain { without_strangers(found) } else { found }
            }
            // A participant's number is given anew for each assignment, so a list seldom has it.
            (Site::Moodle, RosterFormat::Plain) | (Site::Server, _) => {
                first_of([by_both, &without_strangers(by_id) | &by_name])
            }
            // The name may be a login with a date after it, which only looks like Canvas's ids.
            (_, RosterFormat::Plain) => {
                first_of([by_both, &(&by_id | &by_name) | &self.by_key(&sender.name)])
            }
            // The ids of this sheet are not those of the download.
            _ => by_name,
        };
        (found, false)
    }

    /// Brightspace may write a login or a student number before the name. Its own id for the
    /// student is on no sheet.
    fn by_login_and_name(&self, sender: &Sender) -> Students {
        let Some((login, name)) = sender.name.split_once(' ') else { return Students::new() };
        let (mut by_login, by_name) =
            (self.by_key(login), get(&self.names, &letters_and_digits(name)));
        // A given name can equal someone else's login.
        let is_a_login = !login.starts_with(char::is_uppercase) || !numbers_in(login).is_empty();
        let by_both = &by_login & &by_name;
        by_login.retain(|_| is_a_login);
        first_of([by_both, &by_login | &(if is_a_login { by_name } else { Students::new() })])
    }

    fn name(&self, student: usize) -> &str {
        &self.members[student].student.name
    }

    /// Those whose id, login or name is all of this name.
    fn by_whole_name(&self, name: &str) -> Students {
        let mut named = get(&self.names, &letters_and_digits(name));
        // Without its punctuation, `s-1-11` would be the same as `s-11-1`.
        named.retain(|at| {
            let student = &self.members[*at].student;
            let own = if student.name.is_empty() { &student.id } else { &student.name };
            let (own, theirs) = (numbers_in(own), numbers_in(name));
            own == theirs || own.len() != theirs.len()
        });
        first_of([self.by_key(name), named])
    }

    fn split(&self, name: &str) -> SplitName<'_> {
        let by_name = |name: &str| {
            let named = self.names.get(name).into_iter().flatten().copied();
            named.filter(|at| !self.name(*at).is_empty()).collect()
        };
        let by_word = |word: &str| {
            self.name_words.get(word).into_iter().flatten().take(MAX_HINTED).copied().collect()
        };
        SplitName::new(name, |key| self.keys.get(key), by_name, by_word)
    }

    fn by_key(&self, key: &str) -> Students {
        let number = if is_number(key) { key.trim_start_matches('0') } else { "" };
        first_of([
            get(&self.ids, key),
            get(&self.keys, &words(key).join(" ")),
            get(&self.numbers, number),
        ])
    }
}

fn get(index: &Index, key: &str) -> Students {
    index.get(key).cloned().unwrap_or_default()
}

fn first_of<const N: usize>(choices: [Students; N]) -> Students {
    choices.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

fn numbers_in(name: &str) -> Vec<String> {
    let name = lower(name);
    let runs = name.split(|one: char| !one.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(str::to_owned).collect()
}

/// Compares a name from Canvas with the roster's. Canvas changes the order of the words and joins
/// them, and for a quiz it leaves out every letter that is not ASCII.
fn is_same_name(from_canvas: &str, on_roster: &str) -> bool {
    let sorted = |name: &str| {
        let mut letters: Vec<char> = letters_and_digits(name).chars().collect();
        letters.sort_unstable();
        letters
    };
    let (theirs, mut own) = (sorted(from_canvas), sorted(on_roster));
    if from_canvas.is_ascii() {
        own.retain(char::is_ascii);
    }
    !on_roster.is_empty() && theirs == own
}

/// Whether a name from Moodle differs from the roster's by more than added words, such as a middle
/// name.
fn is_another_person(from_moodle: &str, on_roster: &str) -> bool {
    let (theirs, own) = (words(from_moodle), words(on_roster));
    let is_anonymous = theirs.is_empty() || theirs == ["participant"] || own.is_empty();
    let is_within = |one: &[String], other: &[String]| one.iter().all(|word| other.contains(word));
    let is_same =
        theirs.concat() == own.concat() || is_within(&theirs, &own) || is_within(&own, &theirs);
    !is_anonymous && !is_same
}
