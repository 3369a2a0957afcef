//! Finds the students who were meant to work together.

use std::collections::HashMap;

use crate::model::similarity::Work;

pub fn are_teammates(a: &Work, b: &Work) -> bool {
    a.result.submission == b.result.submission
        || (a.student.team.is_some() && a.student.team == b.student.team)
}

/// A number for each work, which teammates share: the index of the first work of their group.
pub fn groups(works: &[Work]) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..works.len()).collect();
    let (mut by_path, mut by_team) = (HashMap::new(), HashMap::new());
    for (at, work) in works.iter().enumerate() {
        let same_path = *by_path.entry(&work.result.submission).or_insert(at);
        let same_team = work.student.team.as_ref().map(|team| *by_team.entry(team).or_insert(at));
        for other in [same_path, same_team.unwrap_or(at)] {
            let (a, b) = (first_of(&leaders, at), first_of(&leaders, other));
            leaders[a.max(b)] = a.min(b);
        }
    }
    (0..works.len()).map(|at| first_of(&leaders, at)).collect()
}

fn first_of(leaders: &[usize], mut at: usize) -> usize {
    while leaders[at] != at {
        at = leaders[at];
    }
    at
}
