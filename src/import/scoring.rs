//! A package's tree of test groups, as a flat list of groups whose points add up.

use super::data::{Child, Folder, TestData};
use super::error::{ImportError, ImportResult, unsupported};
use super::group::{ImportedGroup, lowest_of, name_of};
use super::legacy_scoring;
use super::metadata::Metadata;
use super::package::base;
use crate::model::{Goal, Scoring};

/// How the imported problem is scored.
pub enum Scheme {
    Groups(Vec<ImportedGroup>),
    /// By `[[grading]]` steps, which follow the package's own tree.
    Steps,
    /// Each case against the best score of the jury's solutions.
    Objective(Goal, Vec<ImportedGroup>),
}

impl Scheme {
    pub fn groups(&self) -> &[ImportedGroup] {
        match self {
            Scheme::Groups(groups) | Scheme::Objective(_, groups) => groups,
            Scheme::Steps => &[],
        }
    }
}

/// `checker_scores` is whether the checker may give a case only part of its points.
pub fn scheme(
    data: &TestData<'_>,
    metadata: &Metadata,
    checker_scores: bool,
    notes: &mut Vec<String>,
) -> ImportResult<Scheme> {
    let minimises = metadata.is_scoring && metadata.minimises;
    let rule = match (minimises, groups(data, metadata, checker_scores, &mut Vec::new())) {
        (true, _) => {
            "its objective is the lowest score, and its checker gives no scores".to_owned()
        }
        (false, Err(ImportError::Unsupported(rule))) => rule,
        (false, _) => return groups(data, metadata, checker_scores, notes).map(Scheme::Groups),
    };
    let has_legacy_keys = has_legacy_keys(data, metadata);
    let has_a_grader = data.root.any(&legacy_scoring::has_custom_grader);
    let has_a_range = |folder: &Folder<'_>| {
        let highest = legacy_scoring::highest_score(folder.settings.own());
        folder.name != "sample" && highest.is_ok_and(|it| it.is_some())
    };
    let is_unbounded = match has_legacy_keys {
        true => !data.root.any(&has_a_range),
        false => rule.ends_with("is unbounded"),
    };
    if has_a_grader && (minimises || !metadata.is_scoring) {
        return unsupported("it has a custom grader, and is not scored by its highest score");
    }
    if checker_scores && !has_a_grader && (minimises || is_unbounded) {
        notes.push(
            "its scores have no best value, so each case is scored against the best that the jury's \
             solutions reach, and the mean is out of 100; the package's groups and scores in labels do not apply"
                .to_owned(),
        );
        let group = |top: &Folder<'_>| match top.name == "sample" {
            true => ImportedGroup::new("sample", 0.0, Scoring::Mean, top.cases()),
            false => ImportedGroup::new("secret", 100.0, Scoring::Mean, top.cases()),
        };
        let goal = if minimises { Goal::Min } else { Goal::Max };
        return Ok(Scheme::Objective(goal, data.root.folders().map(group).collect()));
    }
    let is_a_draft = data.root.any(&|folder| folder.settings.own().get("scoring").is_some());
    match has_legacy_keys && !minimises && !is_a_draft {
        true => Ok(Scheme::Steps),
        false => unsupported(rule),
    }
}

/// Drafts of 2025-09 still had these.
fn has_legacy_keys(data: &TestData<'_>, metadata: &Metadata) -> bool {
    let keys = ["grader_flags", "accept_score", "grading"];
    metadata.is_legacy
        || data.root.any(&|it| keys.iter().any(|key| it.settings.own().get(key).is_some()))
}

fn groups(
    data: &TestData<'_>,
    metadata: &Metadata,
    checker_scores: bool,
    notes: &mut Vec<String>,
) -> ImportResult<Vec<ImportedGroup>> {
    if data.root.any(&legacy_scoring::has_custom_grader) {
        return unsupported("it is scored by a custom grader");
    }
    if data.root.any(&|folder| folder.settings.own().get("scoring").is_some()) {
        return unsupported("its groups have the `scoring` key of an early draft of the format");
    }
    if !metadata.is_scoring {
        if data.root.any(&legacy_scoring::forgives) {
            return unsupported("it is pass-fail, yet its `grader_flags` forgive failed cases");
        }
        return Ok(vec![ImportedGroup::new("all", 100.0, Scoring::Min, data.root.cases())]);
    }
    let mut groups = if has_legacy_keys(data, metadata) {
        legacy_scoring::groups(&data.root, checker_scores, notes)?
    } else {
        let mut groups = current_groups(&data.root)?;
        // `require_pass` asks for an accepted verdict, and not for full marks.
        let required = Vec::from_iter(groups.iter().flat_map(|group| group.requires.clone()));
        groups
            .iter_mut()
            .for_each(|it| it.partial_is_enough = checker_scores && required.contains(&it.name));
        groups
    };
    if !groups.iter().any(|group| group.requires.iter().any(|name| name == "sample")) {
        groups.retain(|group| group.name != "sample" || group.points > 0.0);
    }
    Ok(groups)
}

fn current_groups(root: &Folder<'_>) -> ImportResult<Vec<ImportedGroup>> {
    let mut groups = Vec::new();
    for top in root.folders() {
        if top.name == "sample" {
            groups.push(ImportedGroup::new("sample", 0.0, Scoring::Min, top.cases()));
            continue;
        }
        let is_group = |folder: &Folder<'_>| folder.settings.own().keys().next().is_some();
        if !top.folders().any(is_group) {
            groups.push(current_group(top, Some(100.0), "sum")?);
            continue;
        }
        if top.children.iter().any(|child| matches!(child, Child::Case(_))) {
            return unsupported("data/secret has both cases and groups");
        }
        let whole = current_group(top, Some(100.0), "sum")?;
        let parts = top.folders().map(|folder| current_group(folder, None, "pass-fail"));
        let mut parts = parts.collect::<ImportResult<Vec<ImportedGroup>>>()?;
        let inner_requires: Vec<String> = parts.iter().flat_map(|it| it.requires.clone()).collect();
        match aggregation(top, "sum")? {
            "sum" => {}
            "min" => {
                let is_partial = |folder| !matches!(aggregation(folder, ""), Ok("" | "pass-fail"));
                parts = vec![lowest_of("secret", &parts, top.folders().any(is_partial))?];
                parts[0].requires.extend(inner_requires.into_iter().find(|it| it == "sample"));
            }
            _ => parts = vec![ImportedGroup { requires: Vec::new(), ..whole.clone() }],
        }
        for mut part in parts {
            part.requires.extend(whole.requires.iter().cloned());
            groups.push(part);
        }
    }
    // A package may require its samples and have none.
    if !groups.iter().any(|group| group.name == "sample") {
        groups.iter_mut().for_each(|group| group.requires.retain(|name| name != "sample"));
    }
    Ok(groups)
}

fn aggregation(folder: &Folder<'_>, default: &'static str) -> ImportResult<&'static str> {
    let own = folder.settings.own();
    Ok(own.choice("score_aggregation", &["pass-fail", "sum", "min"])?.unwrap_or(default))
}

fn current_group(
    folder: &Folder<'_>,
    points: Option<f64>,
    by: &'static str,
) -> ImportResult<ImportedGroup> {
    let own = folder.settings.own();
    let points = match own.text("max_score")?.as_deref() {
        Some("unbounded") => None,
        _ => own.number("max_score")?.or(points),
    };
    let Some(points) = points else {
        return unsupported(format!("the score of {} is unbounded", base(&folder.name)));
    };
    let scoring = if aggregation(folder, by)? == "sum" { Scoring::Mean } else { Scoring::Min };
    let requires = own.words("require_pass")?.unwrap_or_default();
    Ok(ImportedGroup {
        requires: requires.iter().map(|path| name_of(path)).collect(),
        ..ImportedGroup::new(&folder.name, points, scoring, folder.cases())
    })
}
