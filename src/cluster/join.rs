//! Puts shards together as the run that one machine would have made.

use std::collections::{BTreeMap, BTreeSet};

use super::split::MAX_SHARDS;
use crate::model::class::ClassInfo;
use crate::model::{Error, Report, Result, Shard, SubmissionResult, text};

/// A run, and what to call it in a message.
pub struct NamedReport {
    pub name: String,
    pub report: Report,
}

struct Piece {
    name: String,
    shard: Shard,
    report: Report,
}

/// Joins all the shards of one run, each given once. A single whole run is returned unchanged.
pub fn join(mut runs: Vec<NamedReport>) -> Result<Report> {
    if runs.len() == 1 && runs[0].report.shard.is_none() {
        return Ok(runs.remove(0).report);
    }
    let mut pieces = runs.into_iter().map(Piece::of).collect::<Result<Vec<_>>>()?;
    pieces.sort_by_key(|piece| piece.shard.index);
    for pair in pieces.windows(2) {
        check_same_run(&pair[0], &pair[1])?;
    }
    check_time_factors(&pieces)?;
    check_all_present(&pieces)?;
    merge(pieces)
}

impl Piece {
    fn of(NamedReport { name, mut report }: NamedReport) -> Result<Piece> {
        let Some(shard) = report.shard.take() else {
            return Err(Error::Usage(format!(
                "{name} is a whole run, not a shard; only runs made with `--shard K/N` can be joined"
            )));
        };
        let Shard { index, count, .. } = shard;
        if count > MAX_SHARDS
            || !(1..=count).contains(&index)
            || shard.positions.len() > report.results.len()
        {
            return Err(damaged(&name));
        }
        if report.interrupted {
            return Err(Error::Usage(format!(
                "{name} was interrupted; run `--shard {index}/{count}` again"
            )));
        }
        Ok(Piece { name, shard, report })
    }
}

fn damaged(name: &str) -> Error {
    Error::Usage(format!("{name} does not hold the results that its shard should; run it again"))
}

/// Refuses two shards that are not different parts of one run.
fn check_same_run(one: &Piece, other: &Piece) -> Result<()> {
    let (a, b) = (&one.shard, &other.shard);
    let differing = |id: &&String| a.problems.get(*id) != b.problems.get(*id);
    let cause = if a.count != b.count {
        format!("are parts of different splits, into {} and into {}", a.count, b.count)
    } else if let Some(id) = a.problems.keys().chain(b.problems.keys()).find(differing) {
        let how = match a.problems.contains_key(id) && b.problems.contains_key(id) {
            true => "differs between them",
            false => "is in only one of them",
        };
        format!("are shards of different problem sets: `{}` {how}", text::one_line(id))
    } else if let Some(flag) = a.selection.symmetric_difference(&b.selection).next() {
        format!("ran different cases: only one had {}", text::one_line(flag))
    } else if (&a.submissions, a.total) != (&b.submissions, b.total) {
        "are shards of runs with different submissions".to_owned()
    } else if one.report.commit != other.report.commit && has_variants(one, other) {
        "were made at different commits".to_owned()
    } else if shared_class(one) != shared_class(other) {
        "are shards of different classes".to_owned()
    } else if one.report.time_scale != other.report.time_scale {
        "were made with a different --time-scale".to_owned()
    } else if a.index == b.index {
        return Err(Error::Usage(format!(
            "shard {}/{} is given twice, as {} and as {}; give each shard once",
            a.index, a.count, one.name, other.name
        )));
    } else {
        return Ok(());
    };
    Err(different_runs(one, other, &cause))
}

/// The digest of the submissions does not cover a variant that was built on the host.
fn has_variants(one: &Piece, other: &Piece) -> bool {
    let mut languages = one.report.languages.iter().chain(&other.report.languages);
    languages.any(|language| language.name == crate::build::HOST_LANGUAGE)
}

/// The part of a class that is the same in every shard.
fn shared_class(piece: &Piece) -> Option<ClassInfo> {
    let class = piece.report.class.clone()?;
    Some(ClassInfo { reference_failures: Vec::new(), ..class })
}

fn different_runs(one: &Piece, other: &Piece, cause: &str) -> Error {
    Error::Usage(format!(
        "{} and {} {cause}; run every shard with the same files and the same arguments",
        one.name, other.name
    ))
}

/// A shard records only the languages that it used, so it must be compared with all others.
fn check_time_factors(pieces: &[Piece]) -> Result<()> {
    let mut first_uses = BTreeMap::new();
    for piece in pieces {
        for language in &piece.report.languages {
            let (first, factor) =
                *first_uses.entry(&language.name).or_insert((piece, language.time_factor));
            if factor != language.time_factor {
                let name = text::one_line(&language.name);
                return Err(different_runs(
                    first,
                    piece,
                    &format!("give {name} different time factors"),
                ));
            }
        }
    }
    Ok(())
}

fn check_all_present(pieces: &[Piece]) -> Result<()> {
    const MAX_LISTED: usize = 10;
    let count = pieces.first().map_or(1, |piece| piece.shard.count);
    let present: BTreeSet<usize> = pieces.iter().map(|piece| piece.shard.index).collect();
    let mut missing: Vec<String> = (1..=count)
        .filter(|index| !present.contains(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    let subject = match missing.len() {
        0 => return Ok(()),
        1 => format!("shard {} is", missing[0]),
        many => {
            if many > MAX_LISTED {
                missing.splice(MAX_LISTED.., [format!("and {} more", many - MAX_LISTED)]);
            }
            format!("shards {} are", missing.join(", "))
        }
    };
    Err(Error::Usage(format!("{subject} missing; give the reports of all {count} shards")))
}

fn merge(pieces: Vec<Piece>) -> Result<Report> {
    let first = &pieces[0];
    let total = first.shard.total;
    let mut whole = Report {
        format: first.report.format,
        gavel: distinct(pieces.iter().map(|piece| &piece.report.gavel)),
        cpu: distinct(pieces.iter().map(|piece| &piece.report.cpu)),
        commit: first.report.commit.clone(),
        date: pieces.iter().filter_map(|piece| piece.report.date.clone()).min(),
        label: first.report.label.clone(),
        time_scale: first.report.time_scale,
        class: first.report.class.clone(),
        ..Report::default()
    };
    let mut placed = BTreeMap::new();
    let mut unplaced: Vec<SubmissionResult> = Vec::new();
    let mut problems = BTreeMap::new();
    for Piece { name, shard, mut report } in pieces {
        let extra = report.results.split_off(shard.positions.len());
        if extra != unplaced {
            unplaced.extend(extra);
        }
        for (position, result) in shard.positions.into_iter().zip(report.results) {
            if position >= total || placed.insert(position, result).is_some() {
                return Err(damaged(&name));
            }
        }
        problems.extend(report.problems.into_iter().map(|problem| (problem.id.clone(), problem)));
        report.languages.retain(|language| !whole.languages.contains(language));
        whole.languages.extend(report.languages);
    }
    if placed.len() != total {
        return Err(damaged("one of the reports"));
    }
    whole.results = placed.into_values().chain(unplaced).collect();
    whole.problems = problems.into_values().collect();
    whole.problems.sort_by(|a, b| natord::compare(&a.id, &b.id));
    whole.languages.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(whole)
}

fn distinct<'a>(values: impl Iterator<Item = &'a String>) -> String {
    let values: BTreeSet<&str> = values.map(String::as_str).collect();
    Vec::from_iter(values).join("; ")
}
