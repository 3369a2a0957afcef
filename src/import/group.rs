//! A group of cases, as it will be in the spec.

use super::error::{ImportResult, unsupported};
use crate::model::Scoring;

#[derive(Clone)]
pub struct ImportedGroup {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    pub requires: Vec<String>,
    pub partial_is_enough: bool,
    /// Indices into `TestData::cases`.
    pub cases: Vec<usize>,
}

impl ImportedGroup {
    /// `path` is the folder's, below `data/`.
    pub fn new(path: &str, points: f64, scoring: Scoring, cases: Vec<usize>) -> ImportedGroup {
        ImportedGroup {
            name: name_of(path),
            points,
            scoring,
            requires: Vec::new(),
            partial_is_enough: false,
            cases,
        }
    }

    /// What a checker's `score.txt` is out of.
    pub fn case_worth(&self) -> f64 {
        match self.scoring {
            Scoring::Min => self.points,
            Scoring::Mean => self.points / self.cases.len() as f64,
        }
    }
}

/// The lowest of several groups' scores, as one group.
pub fn lowest_of(
    path: &str,
    parts: &[ImportedGroup],
    checker_scores: bool,
) -> ImportResult<ImportedGroup> {
    let points = parts.iter().map(|part| part.points).fold(f64::INFINITY, f64::min);
    let fits = |part: &ImportedGroup| {
        part.scoring == Scoring::Min && (!checker_scores || part.points == points)
    };
    if !parts.iter().all(fits) {
        return unsupported(format!("data/{path} takes the lowest of scores that can be partial"));
    }
    let cases = parts.iter().flat_map(|part| part.cases.clone()).collect();
    Ok(ImportedGroup::new(path, points, Scoring::Min, cases))
}

pub fn name_of(path: &str) -> String {
    match path.strip_prefix("secret/") {
        Some(name) if !["sample", "secret"].contains(&name) => name.to_owned(),
        _ => path.to_owned(),
    }
}
