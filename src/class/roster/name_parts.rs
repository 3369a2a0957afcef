//! Finds a student in a name that holds more than an id, such as `hw1-login` or `2023001张三`.
//!
//! A number may also be a year, a time or a course, so it counts only if something confirms it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::class::names::{is_number, lower};

/// A shorter id or login inside a longer name may just as well be the week or a common word.
const MIN_KEY_LENGTH: usize = 4;
/// No year, time of day or course has a number this long.
const MIN_LONE_NUMBER_LENGTH: usize = 7;
const MAX_WORDS: usize = 20;
/// Takes the place of each word of a date or a time. No key holds it.
const STAMP: &str = "*";
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];

pub type Students = BTreeSet<usize>;

/// Some whole words of a name that are an id or a login on the roster.
struct Part<'a> {
    span: Range<usize>,
    key: String,
    students: &'a Students,
}

pub struct SplitName<'a> {
    words: Vec<String>,
    parts: Vec<Part<'a>>,
    /// For each full name in it, the students who have that name.
    named: Vec<Students>,
    /// For each word, the students who have it in their name.
    hinted: Vec<Students>,
}

/// What most names of one upload have in common.
#[derive(Debug, Default)]
pub struct NamePattern {
    /// The words before the login, as GitHub Classroom writes them.
    prefix: Option<Vec<String>>,
    /// The prefix of a single name may as well be a first name.
    is_from_several: bool,
    id_fields: BTreeSet<Field>,
}

/// The place of a word in a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    FromStart(usize),
    FromEnd(usize),
}

impl Part<'_> {
    fn is_number(&self) -> bool {
        self.key.split(' ').all(is_number)
    }

    fn contains(&self, span: &Range<usize>) -> bool {
        self.span.start <= span.start && span.end <= self.span.end
    }
}

impl<'a> SplitName<'a> {
    /// `by_key` is given words with spaces between them, and `by_name` the same without spaces.
    pub fn new(
        name: &str,
        by_key: impl Fn(&str) -> Option<&'a Students>,
        by_name: impl Fn(&str) -> Students,
        by_word: impl Fn(&str) -> Students,
    ) -> SplitName<'a> {
        let mut words = words(name);
        words.truncate(MAX_WORDS);
        hide_dates_and_times(&mut words);
        // Blackboard puts the login last before this, and the student's own file name after it.
        let attempt = words.windows(2).position(|pair| pair == ["attempt", STAMP]);
        words.truncate(attempt.unwrap_or(MAX_WORDS));
        let count = words.len();
        let spans = || {
            let all = (0..count).flat_map(|start| (start + 1..=count).map(move |end| start..end));
            all.filter(|span| attempt.is_none() || span.end == count)
        };
        let part = |span: Range<usize>| {
            let key = words[span.clone()].join(" ");
            Some(Part { students: by_key(&key)?, span, key })
        };
        let mut parts: Vec<Part> = spans().filter_map(part).collect();
        let is_inner = |span: &Range<usize>| {
            parts.iter().any(|other| other.span != *span && other.contains(span))
        };
        let inner: Vec<Range<usize>> = spans().filter(is_inner).collect();
        parts.retain(|part| !inner.contains(&part.span));
        let free = spans().filter(|span| !parts.iter().any(|part| part.contains(span)));
        let mut named: Vec<Students> = free.map(|span| by_name(&words[span].concat())).collect();
        named.extend(words.iter().filter_map(|word| name_inside(word, &by_name)));
        named.retain(|students| !students.is_empty());
        let hinted = words.iter().map(|word| by_word(word)).collect();
        SplitName { words, parts, named, hinted }
    }

    /// The students that it could stand for. There is one only if nothing points to another.
    pub fn students(&self, pattern: &NamePattern) -> Students {
        let trusted = self.parts.iter().filter(|part| match part.is_number() {
            true => self.is_an_id(part, pattern),
            false => self.is_a_login(part, pattern),
        });
        let mut found: Students = trusted.clone().flat_map(|part| part.students).copied().collect();
        let others =
            self.named.iter().filter(|named| !found.is_empty() && named.is_disjoint(&found));
        let mut others: Students = others.flatten().copied().collect();
        if !(pattern.is_from_several && self.has_prefix(pattern)) {
            let logins = trusted.filter(|part| !part.is_number() && !self.has_name_of(part));
            others.extend(logins.flat_map(|login| self.hinted_beside(login)));
        }
        found.extend(others);
        found
    }

    fn has_name_of(&self, part: &Part) -> bool {
        self.named.iter().any(|named| !named.is_disjoint(part.students))
    }

    fn has_prefix(&self, pattern: &NamePattern) -> bool {
        pattern.prefix.as_ref().is_some_and(|prefix| self.words.starts_with(prefix))
    }

    /// A login such as `anna` may be one word of another student's name, typed in their own way.
    fn hinted_beside(&self, login: &Part) -> Students {
        let counts = |(at, hinted): &(usize, &Students)| match login.span.contains(at) {
            true => login.span.len() == 1,
            false => hinted.is_disjoint(login.students),
        };
        self.hinted
            .iter()
            .enumerate()
            .filter(counts)
            .flat_map(|(_, hinted)| hinted)
            .copied()
            .collect()
    }

    fn is_an_id(&self, part: &Part, pattern: &NamePattern) -> bool {
        let is_confirmed = self.has_name_of(part)
            || self.fields(part).iter().any(|field| pattern.id_fields.contains(field))
            || part.key.len() >= MIN_LONE_NUMBER_LENGTH && !is_compact_date(&part.key);
        part.key.len() >= MIN_KEY_LENGTH && is_confirmed
    }

    fn is_a_login(&self, part: &Part, pattern: &NamePattern) -> bool {
        match pattern.prefix.as_ref().filter(|prefix| self.words.starts_with(prefix)) {
            Some(prefix) => part.span.start == prefix.len() && self.is_last(part),
            None => part.key.len() >= MIN_KEY_LENGTH,
        }
    }

    /// Whether nothing follows it but a date, or the branch that GitHub adds to a download.
    fn is_last(&self, part: &Part) -> bool {
        self.words[part.span.end..].iter().all(|word| ["main", "master", STAMP].contains(&&**word))
    }

    fn fields(&self, part: &Part) -> [Field; 2] {
        [Field::FromStart(part.span.start), Field::FromEnd(self.words.len() - part.span.end)]
    }
}

impl NamePattern {
    pub fn of(names: &[SplitName]) -> NamePattern {
        let mut prefixes: BTreeMap<&[String], usize> = BTreeMap::new();
        let mut fields: BTreeMap<Field, Vec<&str>> = BTreeMap::new();
        for name in names {
            for part in &name.parts {
                if part.is_number() {
                    for field in name.fields(part) {
                        fields.entry(field).or_default().push(&part.key);
                    }
                } else if part.span.start > 0 && name.is_last(part) {
                    *prefixes.entry(&name.words[..part.span.start]).or_default() += 1;
                }
            }
        }
        // In a single name such as `alice_brian`, the first login is a partner's and no prefix.
        let has_two_logins =
            |name: &SplitName| name.parts.iter().filter(|it| !it.is_number()).count() > 1;
        prefixes.retain(|prefix, count| {
            *count > 1
                || !names.iter().any(|name| name.words.starts_with(prefix) && has_two_logins(name))
        });
        let is_most = |count: usize| count * 2 > names.len();
        let is_shared = |prefix: &&[String]| {
            is_most(names.iter().filter(|name| name.words.starts_with(prefix)).count())
        };
        // `max_by_key` takes the last of equal items, so the reversal lets a shorter prefix win.
        let commonest = prefixes.into_iter().rev().max_by_key(|(_, count)| *count);
        // A number that is the same in every name is the course's or the year's.
        fields.retain(|_, ids| is_most(ids.len()) && ids.iter().any(|id| *id != ids[0]));
        NamePattern {
            prefix: commonest.map(|(prefix, _)| prefix).filter(is_shared).map(<[String]>::to_vec),
            is_from_several: names.len() > 1,
            id_fields: fields.into_keys().collect(),
        }
    }
}

/// The students with the longest name inside a word of a script that uses no spaces.
fn name_inside(word: &str, by_name: &impl Fn(&str) -> Students) -> Option<Students> {
    let letters: Vec<char> = word.chars().take(MAX_WORDS).collect();
    let pieces = (2..=4).rev().flat_map(|length| letters.windows(length));
    let pieces = pieces.filter(|piece| !piece.iter().any(char::is_ascii));
    pieces.map(|piece| by_name(&String::from_iter(piece))).find(|named| !named.is_empty())
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && is_number(word) && (word.starts_with("19") || word.starts_with("20"))
}

/// As in `20260105`.
fn is_compact_date(word: &str) -> bool {
    word.len() == 8
        && is_number(word)
        && is_year(&word[..4])
        && ("01"..="12").contains(&&word[4..6])
        && ("01"..="31").contains(&&word[6..])
}

fn hide_dates_and_times(words: &mut [String]) {
    let is_small = |word: &str| word.len() <= 2 && is_number(word);
    let is_month = |word: &str| word.len() >= 3 && MONTHS.iter().any(|it| it.starts_with(word));
    let is_day_and_month = |a: &str, b: &str| {
        is_small(a) && (is_small(b) || is_month(b)) || is_month(a) && is_small(b)
    };
    let is_half_of_day = |word: &str| ["am", "pm"].contains(&word);
    let is_time = |word: &&String| word.len() <= 6 && is_number(word) || is_half_of_day(word);
    for at in 0..words.len() {
        let stamp = match &words[at..] {
            [a, b, c, after @ ..]
                if is_year(a) && is_day_and_month(b, c) || is_day_and_month(a, b) && is_year(c) =>
            {
                at..at + 3 + after.iter().take(4).take_while(is_time).count()
            }
            [time, half, ..] if is_number(time) && is_half_of_day(half) => at..at + 2,
            // Some ids look like such a date, so only the time after it is hidden.
            [date, time, ..] if is_compact_date(date) && is_time(&time) => at + 1..at + 2,
            _ => continue,
        };
        words[stamp].fill(STAMP.to_owned());
    }
}

/// In lower case. A word also ends where digits meet a script that uses no spaces.
pub fn words(text: &str) -> Vec<String> {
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
