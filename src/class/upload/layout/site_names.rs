//! The fields of the names in a download from a course site.

use chrono::NaiveDateTime;

use crate::class::dates;
use crate::class::names::is_number;
use crate::class::roster::index::RosterIndex;
use crate::class::roster::sender::{Sender, Site};

/// What a name at the top of the upload says.
pub struct ParsedName {
    pub sender: Sender,
    pub stamp: Stamp,
    /// What is left of the name for the student's own.
    pub rest: Option<String>,
}

/// What a name says about the attempt that its file belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub is_late: bool,
    pub time: Option<NaiveDateTime>,
    /// Canvas's id of the attachment. A later file has a higher one.
    pub file_id: Option<u64>,
}

/// What Blackboard's receipt is called among a student's files. It holds what they typed.
pub const RECEIPT: &str = "text.html";
/// Blackboard translates the word `attempt`.
const ATTEMPT: &[&str] =
    &["attempt", "intento", "tentative", "tentativa", "tentativo", "versuch", "poging", "尝试"];

pub fn parse(name: &str, roster_index: &RosterIndex) -> Option<ParsedName> {
    let parsers = [parse_brightspace_name, parse_moodle_name, parse_blackboard_name];
    if let Some(parsed) = parsers.iter().find_map(|parse| parse(name)) {
        return Some(parsed);
    }
    let mut readings = Some(parse_canvas_quiz_name(name))
        .filter(|readings| !readings.is_empty())
        .unwrap_or_else(|| parse_canvas_name(name));
    // A name can end in digits and a file's can start with them, so there may be several readings.
    // A later one needs more than an id on the roster, because a file's id may equal a student's.
    let first = &readings.first()?.sender;
    let may_end_a_name = first.id.len() <= 2 && !roster_index.has_id(&first.id);
    let confirmed = readings.iter().position(|one| roster_index.has_id_and_name(&one.sender));
    let second =
        readings.get(1).is_some_and(|one| may_end_a_name && roster_index.has_id(&one.sender.id));
    Some(readings.swap_remove(confirmed.unwrap_or(usize::from(second))))
}

/// `Full Name_ID_assignsubmission_file`, then nothing, `_`, or `_` and a file's name.
fn parse_moodle_name(name: &str) -> Option<ParsedName> {
    let (who, plugin) = name.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or(("", who));
    let rest =
        plugin.split_once('_').map(|(_, rest)| rest.to_owned()).filter(|rest| !rest.is_empty());
    let sender = Sender { site: Site::Moodle, id: id.to_owned(), name: name.to_owned() };
    Some(ParsedName { sender, stamp: Stamp::default(), rest })
}

fn is_canvas_id(word: &str) -> bool {
    is_number(word) && !word.starts_with('0')
}

/// `nameUSERID_question_QUESTIONID_FILEID_original`, with the longest id first.
fn parse_canvas_quiz_name(name: &str) -> Vec<ParsedName> {
    let Some((who, after)) = name.split_once("_question_") else { return Vec::new() };
    let [question, file, rest] = after.splitn(3, '_').collect::<Vec<_>>()[..] else {
        return Vec::new();
    };
    // Canvas removes `_12_` from a student's name, so such a number is a field of an assignment.
    let is_an_assignment = who
        .split('_')
        .skip(1)
        .collect::<Vec<_>>()
        .windows(2)
        .any(|pair| pair.iter().all(|word| is_canvas_id(word)));
    if is_an_assignment || !is_canvas_id(question) || !is_canvas_id(file) || rest.is_empty() {
        return Vec::new();
    }
    let digits_from = who.trim_end_matches(|one: char| one.is_ascii_digit()).len();
    let splits = (digits_from..who.len()).take(20).map(|at| who.split_at(at));
    let reading = |(name, id): (&str, &str)| ParsedName {
        sender: Sender { site: Site::Canvas, id: id.to_owned(), name: name.to_owned() },
        stamp: Stamp::default(),
        rest: Some(rest.to_owned()),
    };
    splits.filter(|(_, id)| is_canvas_id(id)).map(reading).collect()
}

/// `name_[LATE_]USERID_FILEID_original`, or `[LATE_]anon_ID_FILEID_original`.
fn parse_canvas_name(name: &str) -> Vec<ParsedName> {
    let words: Vec<&str> = name.split('_').collect();
    let reading = |at: usize| {
        let rest = match &words[at + 1..] {
            [entry @ ("text.html" | "link.html")] => (*entry).to_owned(),
            [file, rest @ ..] if is_canvas_id(file) && !rest.is_empty() => rest.join("_"),
            _ => return None,
        };
        let (id, name, is_late) = match &words[..at] {
            ["anon"] => (format!("anon_{}", words[at]), String::new(), false),
            ["LATE", "anon"] => (format!("anon_{}", words[at]), String::new(), true),
            _ if !is_canvas_id(words[at]) => return None,
            [name @ .., "LATE"] => (words[at].to_owned(), name.join("_"), true),
            name => (words[at].to_owned(), name.join("_"), false),
        };
        let sender = Sender { site: Site::Canvas, id, name };
        let stamp = Stamp { is_late, time: None, file_id: words[at + 1].parse().ok() };
        Some(ParsedName { sender, stamp, rest: Some(rest) })
    };
    (1..words.len().min(20)).filter_map(reading).collect()
}

/// `ASSIGNMENT_LOGIN_attempt_2026-01-05-10-15-30`, then `_original` or `.txt`. The sender's id is
/// all of `ASSIGNMENT_LOGIN`, because only the whole download shows where the login starts.
fn parse_blackboard_name(name: &str) -> Option<ParsedName> {
    const STAMP_BYTES: usize = "2026-01-05-10-15-30".len();
    name.match_indices('_').find_map(|(at, _)| {
        let (stamp, after) = name[at + 1..].split_at_checked(STAMP_BYTES)?;
        let (who, word) = name[..at].rsplit_once('_')?;
        ATTEMPT.contains(&word.to_lowercase().as_str()).then_some(())?;
        let time = NaiveDateTime::parse_from_str(stamp, "%Y-%m-%d-%H-%M-%S").ok()?;
        let rest = match after {
            "" => None,
            ".txt" => Some(RECEIPT.to_owned()),
            _ => Some(after.strip_prefix('_')?.to_owned()).filter(|rest| !rest.is_empty()),
        };
        let sender = Sender { site: Site::Blackboard, id: who.to_owned(), name: String::new() };
        Some(ParsedName { sender, stamp: Stamp { time: Some(time), ..Stamp::default() }, rest })
    })
}

/// `USERID-FOLDERID - [login ]First Last - Jan 5, 2026 1030 AM`, and for a file ` - original`.
fn parse_brightspace_name(name: &str) -> Option<ParsedName> {
    // Some sites write no space before the dash that follows the name.
    let parts = Vec::from_iter(name.split("- "));
    let (user, _) =
        parts[0].trim_end().split_once('-').filter(|ids| is_number(ids.0) && is_number(ids.1))?;
    let has_year = |part: &str| {
        let mut numbers = part.split(|one: char| !one.is_ascii_digit());
        numbers.any(|number| number.len() == 4 && number.starts_with("20"))
    };
    let date = (2..parts.len()).find(|at| has_year(parts[*at]))?;
    let sender = Sender {
        site: Site::Brightspace,
        id: user.to_owned(),
        name: parts[1..date].concat().trim_end().to_owned(),
    };
    let stamp = Stamp { time: dates::read(parts[date]), ..Stamp::default() };
    let rest = Some(parts[date + 1..].join("- ")).filter(|rest| !rest.is_empty());
    Some(ParsedName { sender, stamp, rest })
}
