//! The `[[group]]` tables.

use std::collections::HashMap;

use super::source::SpecSource;
use super::syntax::{GroupTable, ProblemFile};
use super::values::{Located, Names};
use crate::model::{Group, Problem, Scoring, text};

const MAX_GROUPS: usize = 1000;

/// Reads the groups. Their cases are added later.
pub fn declare(tables: &[GroupTable], source: &mut SpecSource) -> Vec<Group> {
    if let Some(table) = tables.get(MAX_GROUPS) {
        source.error_at(
            table.name.span(),
            format_args!("more than {MAX_GROUPS} groups"),
            "use `scoring = \"mean\"` in fewer groups",
        );
        return Vec::new();
    }
    let mut groups: Vec<Group> = Vec::new();
    for table in tables {
        if groups.iter().any(|group| group.name == *table.name) {
            source.error_at(
                table.name.span(),
                format_args!("two groups are named `{}`", *table.name),
                "rename one",
            );
        }
        if table.points.is_none() {
            source.error_at(
                table.name.span(),
                "this group has no points",
                "add `points`, which may be 0",
            );
        }
        groups.push(Group {
            name: table.name.to_string(),
            points: table.points.map_or(0.0, |points| points.0),
            scoring: table.scoring.map_or(Scoring::Min, |scoring| scoring.0),
            requires: Vec::new(),
            cases: Vec::new(),
            partial_is_enough: table.partial_is_enough,
        });
    }
    let names = GroupNames::of(&groups);
    let direct: Vec<Vec<usize>> =
        tables.iter().map(|table| names.find_all(&table.requires, source)).collect();
    for (index, (table, required)) in tables.iter().zip(reachable(&direct)).enumerate() {
        if let Some(requires) = table.requires.as_ref().filter(|_| required.contains(&index)) {
            let title = format!("group `{}` requires itself, so it could never run", *table.name);
            source.error_at(requires.span(), title, "break the cycle of `requires`");
        }
        groups[index].requires = required;
    }
    groups
}

/// For each group, all that it requires directly or through others, in order.
fn reachable(direct: &[Vec<usize>]) -> Vec<Vec<usize>> {
    const BITS: usize = u128::BITS as usize;
    type Set = [u128; MAX_GROUPS.div_ceil(BITS)];
    let has = |set: &Set, group: usize| (set[group / BITS] >> (group % BITS)) & 1 == 1;
    let mut sets = vec![Set::default(); direct.len()];
    for (set, required) in sets.iter_mut().zip(direct) {
        for group in required {
            set[group / BITS] |= 1 << (group % BITS);
        }
    }
    // Warshall's algorithm, which also ends if there is a cycle.
    for middle in 0..sets.len() {
        let beyond = sets[middle];
        for set in sets.iter_mut().filter(|set| has(set, middle)) {
            for (word, more) in set.iter_mut().zip(&beyond) {
                *word |= more;
            }
        }
    }
    sets.iter().map(|set| (0..sets.len()).filter(|group| has(set, *group)).collect()).collect()
}

/// The index of each group, by its name.
pub struct GroupNames(HashMap<String, usize>);

impl GroupNames {
    pub fn of(groups: &[Group]) -> GroupNames {
        GroupNames(groups.iter().map(|group| group.name.clone()).zip(0..).collect())
    }

    /// The groups that a key names, in order and each once.
    pub fn find_all(&self, key: &Option<Located<Names>>, source: &mut SpecSource) -> Vec<usize> {
        let Some(names) = key else { return Vec::new() };
        let mut found = Vec::new();
        for name in names.all() {
            match self.0.get(name) {
                Some(index) => found.push(*index),
                None if source.has_enough_errors() => {}
                None => {
                    let mut known: Vec<&str> = self.0.keys().map(String::as_str).collect();
                    known.sort_by_key(|name| self.0[*name]);
                    source.error_at(
                        names.span(),
                        format_args!("there is no group `{name}`"),
                        format_args!("declare it in a [[group]]; {}", text::suggest(name, known)),
                    );
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Runs the checks that need the cases, and sets the problem's points.
pub fn finish(problem: &mut Problem, file: &ProblemFile, source: &mut SpecSource) {
    if problem.groups.is_empty() {
        return;
    }
    for (group, table) in
        problem.groups.iter().zip(&file.group).filter(|(group, _)| group.cases.is_empty())
    {
        let remedy = format!("add `group = \"{}\"` to a case, or remove the group", group.name);
        source.error_at(
            table.name.span(),
            format_args!("group `{}` has no cases", group.name),
            remedy,
        );
    }
    problem.points = text::round_score(problem.groups.iter().map(|group| group.points).sum());
    if let Some(points) =
        file.points.as_ref().filter(|points| text::round_score(points.0) != problem.points)
    {
        let title = format!("the groups add up to {} points", problem.points);
        source.error_at(points.span(), title, "remove this key, or change the groups' points");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requirements_are_followed_in_any_order_and_through_cycles() {
        let direct = [vec![2], vec![], vec![1], vec![4], vec![3, 0]];
        let all = vec![0, 1, 2, 3, 4];
        assert_eq!(reachable(&direct), [vec![1, 2], vec![], vec![1], all.clone(), all]);
    }

    #[test]
    fn the_most_groups_may_each_require_all_earlier_ones() {
        let earlier = Vec::from_iter((0..MAX_GROUPS).map(|group| Vec::from_iter(0..group)));
        let chain = earlier.iter().map(|all| Vec::from_iter(all.last().copied()));
        assert!(reachable(&earlier) == earlier);
        assert!(reachable(&Vec::from_iter(chain)) == earlier);
    }
}
