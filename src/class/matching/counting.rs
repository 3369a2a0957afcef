//! Chooses, for one problem, which of a party's attempts are graded.

use super::attempts::SentAttempt;
use super::problems::{ProblemMatch, StagedProgram};
use super::unmatched::UnmatchedFile;
use crate::build;
use crate::model::assignment::{Arrival, Counts, Penalty};
use crate::model::class::{Attempt, EMPTY_FILE, Student};
use crate::model::{Assignment, Languages, paths, text, time};

/// One attempt, and what it holds for the problem.
pub(super) struct Entry<'a> {
    pub sent: &'a SentAttempt<'a>,
    pub matched: ProblemMatch,
    /// A decision of the teacher's names its program.
    pub is_decided: bool,
    /// Its files that no program for any problem uses.
    pub unused: &'a [UnmatchedFile],
}

#[derive(Default)]
pub(super) struct Counted {
    /// Several only if the best attempt counts.
    pub matches: Vec<ProblemMatch>,
    pub attempts: Vec<Attempt>,
    pub passed_over: Vec<UnmatchedFile>,
    pub warnings: Vec<String>,
}

pub(super) struct Counting<'a> {
    pub rules: Option<&'a Assignment>,
    pub languages: &'a Languages,
    pub problem: &'a str,
    pub student: &'a Student,
}

impl Entry<'_> {
    fn program(&self) -> Option<&StagedProgram> {
        match &self.matched {
            ProblemMatch::Staged(program) => Some(program),
            _ => None,
        }
    }
}

impl Counting<'_> {
    /// `entries` are in the order of their arrival.
    pub fn choose(&self, mut entries: Vec<Entry>) -> Counted {
        if entries.iter().any(|entry| entry.is_decided) {
            entries.retain(|entry| entry.is_decided || entry.program().is_some());
        }
        let programs = distinct_programs(&entries);
        if programs.is_empty() {
            // A refusal holds the mark, and an empty file does not, so the refusal is preferred.
            let weight = |entry: &Entry| match &entry.matched {
                ProblemMatch::Refused { message, .. } => 1 + u8::from(message != EMPTY_FILE),
                _ => 0,
            };
            let last = entries.into_iter().max_by_key(weight);
            let attempts = last.iter().filter_map(|entry| self.record(entry, true)).collect();
            let matches = vec![last.map_or(ProblemMatch::Missing, |entry| entry.matched)];
            return Counted { matches, attempts, ..Counted::default() };
        }
        let mut counted = Counted::default();
        let graded = self.graded(&entries, &programs, &mut counted.warnings);
        if let Some(ambiguous) = self.ambiguity(&entries, &graded) {
            return ambiguous;
        }
        for at in programs.iter().copied() {
            let Some(mut program) = entries[at].program().cloned() else { continue };
            counted.attempts.extend(self.record(&entries[at], graded.contains(&at)));
            if graded.contains(&at) {
                // Each submission to the server was graded alone, and its student saw the result.
                if !entries[at].is_decided && entries[at].sent.receipt().is_none() {
                    program.add_doubt(self.doubt(&entries, at, &program));
                }
                counted.matches.push(ProblemMatch::Staged(program));
            } else {
                let reason =
                    format!("another file is taken for {}, from another attempt", self.problem);
                counted.passed_over.push(UnmatchedFile {
                    shown: program.shown,
                    reason,
                    needs_a_look: false,
                });
            }
        }
        counted
    }

    fn takes_the_best(&self) -> bool {
        self.rules.is_some_and(|rules| rules.counts == Counts::Best)
    }

    fn record(&self, entry: &Entry, counts: bool) -> Option<Attempt> {
        let shown = match &entry.matched {
            ProblemMatch::Staged(StagedProgram { shown, .. })
            | ProblemMatch::Refused { shown, .. } => shown,
            ProblemMatch::Missing => return None,
        };
        let (problem, submission) = (self.problem.to_owned(), text::one_line(shown));
        Some(Attempt { problem, submission, arrival: entry.sent.arrival, counts, score: None })
    }

    /// Which of `programs` are graded. Several for `latest` means that their order is not known.
    fn graded(
        &self,
        entries: &[Entry],
        programs: &[usize],
        warnings: &mut Vec<String>,
    ) -> Vec<usize> {
        if let Some(decided) =
            entries.iter().rposition(|it| it.is_decided && it.program().is_some())
        {
            return vec![decided];
        }
        let problem = self.problem;
        let (mut in_time, too_late): (Vec<usize>, Vec<usize>) =
            programs.iter().partition(|at| !self.is_after_the_end(entries[**at].sent.arrival));
        let last_too_late = too_late.last().and_then(|at| match entries[*at].sent.arrival? {
            Arrival::At(time) => Some((time::show(time), entries[*at].sent.arrival)),
            _ => None,
        });
        if let (Some((time, arrival)), Some(rules)) = (last_too_late, self.rules) {
            let effect = match self.student.penalty(rules, problem, arrival) {
                _ if !in_time.is_empty() => "so an earlier one counts",
                Penalty::TooLate => "and earns nothing",
                _ => "and is marked all the same",
            };
            warnings.push(format!(
                "{problem}: the attempt of {time} came after the assignment closed, {effect}; to \
                 change that, give a `due` or a `late_factor` in --adjust"
            ));
        }
        if in_time.is_empty() {
            in_time = too_late;
        }
        let [first, last] = [0, in_time.len() - 1].map(|at| entries[in_time[at]].sent);
        // One Moodle worksheet gives the same time to the work in two downloads.
        let has_one_time =
            matches!(last.arrival, Some(Arrival::At(_))) && first.arrival == last.arrival;
        let is_by_position = last.rank.0 == last.upload() as i64 && !self.takes_the_best();
        if first.upload() != last.upload() && (has_one_time || is_by_position) {
            let effect = match self.takes_the_best() {
                true => "all get the same late penalty; to change that, give a `late_factor`",
                false => "the last one named counts; to choose another, give its `file`",
            };
            warnings.push(format!(
                "{problem}: several uploads have different work and no times of their own, so {effect} in --adjust"
            ));
        }
        if !self.takes_the_best() {
            in_time.retain(|at| entries[*at].sent.rank == last.rank);
        }
        in_time
    }

    fn is_after_the_end(&self, arrival: Option<Arrival>) -> bool {
        let (Some(rules), Some(Arrival::At(time))) = (self.rules, arrival) else { return false };
        !self.student.has_late_factor(self.problem)
            && rules.is_after_the_end(time, self.student.extension(self.problem))
    }

    /// The refusal of different programs of which none is known to be the latest.
    fn ambiguity(&self, entries: &[Entry], graded: &[usize]) -> Option<Counted> {
        (graded.len() > 1 && !self.takes_the_best()).then_some(())?;
        let names =
            Vec::from_iter(graded.iter().filter_map(|at| Some(&*entries[*at].program()?.shown)));
        let message = build::ambiguity(Some(self.problem), &names);
        let reason = message.split(": ").next().unwrap_or_default();
        let listed = |name: &&str| UnmatchedFile {
            shown: (*name).to_owned(),
            reason: reason.to_owned(),
            needs_a_look: true,
        };
        let passed_over = names.iter().map(listed).collect();
        let matches = vec![ProblemMatch::Refused { shown: names[0].to_owned(), message }];
        Some(Counted { matches, passed_over, ..Counted::default() })
    }

    /// Students add or replace one file in a new attempt, as if it joined those before it.
    fn doubt(&self, entries: &[Entry], at: usize, program: &StagedProgram) -> Option<String> {
        let is_later = |other: &&Entry| other.sent.rank >= entries[at].sent.rank;
        let others = entries.iter().filter(|other| other.program().is_none());
        let mut others = others.filter(|other| self.takes_the_best() || is_later(other));
        let unusable = others.find_map(|other| match &other.matched {
            // A report or a slide show is often handed in after the program.
            ProblemMatch::Refused { shown, .. } if build::is_never_built(shown, self.languages) => {
                None
            }
            ProblemMatch::Refused { message, .. } => {
                Some(format!("another attempt could not be graded: {message}"))
            }
            _ => other
                .unused
                .iter()
                .find(|file| file.could_be_a_program() || program.mentions(&file.shown))
                .map(|file| {
                    format!("another attempt has {}, which was not built with it", file.shown)
                }),
        });
        let left_behind = |earlier: &Entry| {
            let Some(old) = earlier.program() else {
                let mut unused = earlier.unused.iter().map(|file| &file.shown);
                return unused.find(|file| program.lacks(file) && program.mentions(file)).cloned();
            };
            let is_replacement = old.files.len() == 1 && program.is_named;
            let mut absent = old.files.iter().filter(|file| program.lacks(file));
            absent.find(|file| !is_replacement || program.mentions(file)).cloned()
        };
        unusable.or_else(|| {
            let file = entries[..at].iter().rev().find_map(left_behind)?;
            let file = paths::name(&file);
            Some(format!("an earlier attempt has {file}, and this one does not"))
        })
    }
}

/// The entries that have a program. A second copy of one that came at the same time, as in a
/// second download or from a teammate, is left out.
fn distinct_programs(entries: &[Entry]) -> Vec<usize> {
    let mut distinct: Vec<usize> = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        let Some(program) = entry.program() else { continue };
        let is_copy = distinct.last().map(|last| &entries[*last]).is_some_and(|last| {
            let is_same = last.program().is_some_and(|it| it.contents == program.contents);
            is_same && (last.sent.arrival == entry.sent.arrival || entry.sent.arrival.is_none())
        });
        if !is_copy || entry.is_decided {
            distinct.push(at);
        }
    }
    distinct
}
