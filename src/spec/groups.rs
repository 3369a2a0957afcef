//! The `[[group]]` tables.

use std::collections::BTreeSet;

use super::source::SpecSource;
use super::syntax::{GroupTable, ProblemFile};
use super::values::Located;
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
        });
    }
    let direct: Vec<Vec<usize>> = tables
        .iter()
        .map(|table| {
            table
                .requires
                .iter()
                .flat_map(Located::each)
                .filter_map(|name| find(&groups, &name, source))
                .collect()
        })
        .collect();
    for (index, table) in tables.iter().enumerate() {
        let (mut required, mut unvisited) = (BTreeSet::new(), vec![index]);
        while let Some(next) = unvisited.pop() {
            for group in &direct[next] {
                if required.insert(*group) {
                    unvisited.push(*group);
                }
            }
        }
        if let Some(requires) = table.requires.as_ref().filter(|_| required.contains(&index)) {
            let title = format!("group `{}` requires itself, so it could never run", *table.name);
            source.error_at(requires.span(), title, "break the cycle of `requires`");
        }
        groups[index].requires = required.into_iter().collect();
    }
    groups
}

pub fn find(groups: &[Group], name: &Located<String>, source: &mut SpecSource) -> Option<usize> {
    let index = groups.iter().position(|group| group.name == **name);
    if index.is_none() {
        let hint = text::suggest(name, groups.iter().map(|group| group.name.as_str()));
        source.error_at(
            name.span(),
            format_args!("there is no group `{}`", **name),
            format_args!("declare it in a [[group]]; {hint}"),
        );
    }
    index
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
