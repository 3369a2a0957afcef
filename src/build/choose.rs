//! Chooses the program for a problem among the candidates. `grade` and `class` both use this rule.

use std::collections::HashMap;

use super::candidates::{Candidate, Strength};
use crate::model::{paths, text};

const MAX_LISTED: usize = 5;

/// Which candidates may be taken for a problem when none is named for it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Fallback {
    Nothing,
    Unnamed,
    /// Even those that are named for another problem.
    Any,
}

pub enum Chosen<'a> {
    Nothing,
    /// With any doubt that it is the one that the student meant.
    One(&'a Candidate, Option<String>),
    Several(Vec<&'a Candidate>),
}

impl Candidate {
    pub fn is_package(&self) -> bool {
        self.package.is_some()
    }

    /// Whether the user means this program by the file or the folder `path`.
    pub fn is_given_by(&self, path: &str) -> bool {
        let is_whole = self.strength > Strength::Part;
        path == self.entry || path == self.label || is_whole && paths::lies_in(&self.label, path)
    }

    fn outranks(&self, other: &Candidate) -> bool {
        let is_above =
            self.strength == Strength::Main && paths::lies_in(&other.folder, &self.folder);
        match self.strength.cmp(&other.strength) {
            std::cmp::Ordering::Greater => {
                other.strength <= Strength::Test || self.folder == other.folder || is_above
            }
            // `cargo run` at the top of a workspace starts the top package.
            std::cmp::Ordering::Equal => {
                is_above && self.folder != other.folder && self.package.is_some()
            }
            std::cmp::Ordering::Less => false,
        }
    }
}

/// `is_module` says whether a harness supplies the `main` for a candidate.
pub fn choose<'a>(
    candidates: &[&'a Candidate],
    problem: Option<usize>,
    fallback: Fallback,
    is_module: &dyn Fn(&Candidate) -> bool,
) -> Chosen<'a> {
    let tier = |candidate: &Candidate| match candidate.problem {
        Some(_) if candidate.problem == problem => Fallback::Nothing,
        Some(_) => Fallback::Any,
        None => Fallback::Unnamed,
    };
    // Any real program is a better choice than a test or a library that has the problem's name.
    let rank = |candidate: &Candidate| {
        (tier(candidate) == Fallback::Any, candidate.strength <= Strength::Test, tier(candidate))
    };
    let usable = || {
        candidates.iter().copied().filter(|it| it.strength > Strength::Part && tier(it) <= fallback)
    };
    let best = usable().map(rank).reduce(|best, next| if next < best { next } else { best });
    let tied = strongest(&Vec::from_iter(usable().filter(|it| Some(rank(it)) == best)));
    let Some(first) = tied.first().copied() else { return Chosen::Nothing };
    // Libraries in one folder are the modules of one program, whichever of them is named first.
    let is_library = |it: &&Candidate| {
        it.package.is_none() && (it.strength == Strength::Library || is_module(it))
    };
    if tied.len() > 1 && !tied.iter().all(|it| is_library(it) && it.folder == first.folder) {
        return Chosen::Several(tied);
    }
    let is_rival = |other: &&Candidate| {
        let is_own_test = is_module(first)
            && first.strength >= Strength::Main
            && other.strength < Strength::Program;
        // A test would use some of the program's files.
        let is_test_by_name_only = other.strength == Strength::Test
            && other.folder == first.folder
            && other.files.is_disjoint(&first.files)
            && !is_module(first);
        (other.is_rival || is_test_by_name_only)
            && tier(other) != Fallback::Any
            && other.contents != first.contents
            && !is_own_test
    };
    let doubt = candidates.iter().copied().find(is_rival).map(|rival| {
        text::one_line(&format!(
            "{} was graded, but {} may be the program that was meant",
            if first.is_package() { &first.entry } else { &first.label },
            rival.label
        ))
    });
    Chosen::One(first, doubt)
}

/// The candidates that no other outranks. Of identical copies, the one with the shortest name stays.
pub fn strongest<'a>(candidates: &[&'a Candidate]) -> Vec<&'a Candidate> {
    // Only the strongest of each folder can outrank anything, so the rest need not be compared.
    let mut leaders: HashMap<&str, &Candidate> = HashMap::new();
    for candidate in candidates {
        let leader = leaders.entry(&candidate.folder).or_insert(candidate);
        if candidate.strength > leader.strength {
            *leader = candidate;
        }
    }
    let overall = candidates.iter().copied().max_by_key(|candidate| candidate.strength);
    let is_outranked = |candidate: &Candidate| {
        let above =
            paths::ancestors(&candidate.folder).filter_map(|folder| leaders.get(folder).copied());
        above.chain(overall).any(|leader| leader.outranks(candidate))
    };
    let mut kept: Vec<&Candidate> =
        candidates.iter().copied().filter(|it| !is_outranked(it)).collect();
    kept.sort_by_key(|candidate| (candidate.contents, candidate.label.len(), &candidate.label));
    kept.dedup_by_key(|candidate| candidate.contents);
    kept.sort_by_key(|candidate| &candidate.label);
    kept
}

/// Says that several programs fit, and lists the first few of these names.
pub fn ambiguity(problem: Option<&str>, names: &[&str]) -> String {
    let purpose = problem.map_or(String::new(), |problem| format!(" for {problem}"));
    let listed = names[..names.len().min(MAX_LISTED)].join(", ");
    format!("it is ambiguous which of several different programs is meant{purpose}: {listed}")
}
