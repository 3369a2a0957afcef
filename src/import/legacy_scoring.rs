//! Converts the legacy format's `testdata.yaml` files, as its default grader reads them.

use super::data::{Child, Folder};
use super::error::{ImportResult, unsupported};
use super::group::{ImportedGroup, lowest_of};
use crate::judge;
use crate::model::{Result, Scoring, text};

fn has_flag(folder: &Folder<'_>, flags: &[&str]) -> bool {
    let own = folder.settings.words("grader_flags").unwrap_or_default();
    own.iter().any(|flag| flags.contains(&flag.as_str()))
}

pub fn has_custom_grader(folder: &Folder<'_>) -> bool {
    matches!(folder.settings.own().choice("grading", &["custom"]), Ok(Some(_)))
}

/// Whether it can be accepted although something in it failed.
pub fn forgives(folder: &Folder<'_>) -> bool {
    has_flag(folder, &["always_accept", "accept_if_any_accepted"])
}

fn always_accepts(folder: &Folder<'_>) -> bool {
    has_flag(folder, &["always_accept"])
}

pub fn stops_at_failure(folder: &Folder<'_>) -> Result<bool> {
    let table = folder.settings.nearest("on_reject");
    Ok(table.choice("on_reject", &["break", "continue"])? != Some("continue"))
}

/// Whether its verdict is the worst of its failures, where gavel's is the first.
pub fn reports_the_worst(folder: &Folder<'_>) -> bool {
    let is_plain = !has_flag(folder, &["first_error", "ignore_sample"]);
    is_plain && folder.children.len() > 1 && stops_at_failure(folder) == Ok(false)
}

/// Whether the samples affect neither the verdict nor which cases run.
pub fn ignores_samples(root: &Folder<'_>) -> bool {
    has_flag(root, &["ignore_sample"]) && stops_at_failure(root) == Ok(false)
}

pub fn groups(
    root: &Folder<'_>,
    checker_scores: bool,
    notes: &mut Vec<String>,
) -> ImportResult<Vec<ImportedGroup>> {
    let grader = Grader { checker_scores, forgives: root.any(&forgives) };
    let groups = grader.folder(root, true)?;
    let scored: Vec<&ImportedGroup> = groups.iter().filter(|group| group.points > 0.0).collect();
    let has_a_mean = scored.iter().any(|it| it.scoring == Scoring::Mean);
    if grader.forgives {
        if !keeps_what_is_earned(root, has_a_mean)? {
            return unsupported("only some failures take away the points of other groups");
        }
    } else if scored.len() > 1 || has_a_mean {
        notes.push(
            "the package gives a solution that fails a case no score; here it keeps what it earned"
                .to_owned(),
        );
    }
    Ok(groups)
}

/// Whether every solution that earns points is accepted as a whole, and so keeps them.
fn keeps_what_is_earned(root: &Folder<'_>, has_a_mean: bool) -> Result<bool> {
    // A group that takes a mean can earn points although it is rejected.
    let is_accepted = |secret: &Folder<'_>| {
        let is_flat = secret.folders().all(|it| it.folders().next().is_none());
        always_accepts(secret) || (forgives(secret) && is_flat && !has_a_mean)
    };
    // Where the root stops at a failed sample, nothing is earned after it.
    let samples_reject = root.folders().any(|it| it.name == "sample")
        && !forgives(root)
        && !has_flag(root, &["ignore_sample"])
        && !stops_at_failure(root)?;
    let secret_is_accepted = root.folders().any(|it| it.name == "secret" && is_accepted(it));
    Ok(always_accepts(root) || (secret_is_accepted && !samples_reject))
}

struct Grader {
    checker_scores: bool,
    /// Some group forgives failures, so the score of a group that stopped early can count.
    forgives: bool,
}

impl Grader {
    fn folder(&self, folder: &Folder<'_>, counts: bool) -> ImportResult<Vec<ImportedGroup>> {
        let path = &folder.name;
        let flags = folder.settings.words("grader_flags")?;
        let modes =
            flags.iter().filter(|flag| ["sum", "avg", "min", "max"].contains(&flag.as_str()));
        let mode = modes.map(String::as_str).next_back().unwrap_or("sum");
        if !counts {
            return Ok(vec![ImportedGroup::new(path, 0.0, Scoring::Min, folder.cases())]);
        }
        if folder.settings.nearest("reject_score").number("reject_score")?.unwrap_or(0.0) != 0.0 {
            return unsupported(format!("data/{path} gives points for a failed case"));
        }
        if folder.folders().next().is_none() {
            return Ok(vec![self.cases(folder, mode)?]);
        }
        let ignores_samples = path.is_empty() && has_flag(folder, &["ignore_sample"]);
        let (mut groups, mut gates, mut counted) = (Vec::new(), Vec::new(), 0);
        for child in &folder.children {
            let Child::Folder(child) = child else {
                return unsupported(format!("data/{path} scores both cases and groups"));
            };
            let counts = !(ignores_samples && child.name == "sample");
            counted += usize::from(counts);
            let mut parts = self.folder(child, counts)?;
            parts.iter_mut().for_each(|part| part.requires.extend(gates.iter().cloned()));
            if stops_at_failure(folder)? {
                // `requires` asks for full marks, and the package only for acceptance.
                let is_partial = self.checker_scores && parts.iter().any(|it| it.points > 0.0);
                let is_last = folder.folders().last().is_some_and(|it| it.name == child.name);
                let child_forgives = child.any(&forgives);
                if child_forgives && !always_accepts(child) && !is_last {
                    return unsupported(format!(
                        "data/{path} stops at a group that forgives only some failures"
                    ));
                } else if !is_partial && !child_forgives {
                    gates = parts.iter().map(|part| part.name.clone()).collect();
                } else if self.forgives && !is_last {
                    return unsupported(format!(
                        "data/{path} stops at a failed group, but not at a partly solved one"
                    ));
                }
            }
            groups.extend(parts);
        }
        match mode {
            _ if counted == 1 => {}
            "sum" => {}
            "avg" if !self.checker_scores && !stops_at_failure(folder)? => {
                groups.iter_mut().for_each(|group| group.points /= counted as f64);
            }
            "min" if groups.len() == counted && !folder.any(&forgives) => {
                let name = if path.is_empty() { "all" } else { path };
                groups = vec![lowest_of(name, &groups, self.checker_scores)?];
            }
            _ => return unsupported(format!("data/{path} takes the `{mode}` of its groups")),
        }
        Ok(groups)
    }

    /// A folder that holds only cases.
    fn cases(&self, folder: &Folder<'_>, mode: &str) -> ImportResult<ImportedGroup> {
        let (path, cases) = (&folder.name, folder.cases());
        let stated = folder.settings.nearest("accept_score").number("accept_score")?;
        let count = if mode == "sum" { cases.len() as f64 } else { 1.0 };
        let points = if self.checker_scores {
            // An inherited range is the parent's own, and bounds this folder only loosely.
            let own = highest_score(folder.settings.own())?;
            let inherited = highest_score(folder.settings.nearest("range"))?;
            let inherited = inherited.map(|it| if path == "sample" { 0.0 } else { it });
            match own.or(stated.map(|score| score * count)).or(inherited) {
                Some(points) => points,
                None => return unsupported(format!("the score of data/{path} is unbounded")),
            }
        } else {
            stated.unwrap_or(1.0) * count
        };
        let has_equal_parts = mode == "sum" && stated.is_some_and(|score| score * count == points);
        let scoring = match mode {
            _ if points == 0.0 || cases.len() == 1 => Scoring::Min,
            "min" => Scoring::Min,
            "max" => return unsupported(format!("data/{path} is scored by its best case")),
            // Under `Mean`, a checker's score is out of the case's equal part of the points.
            _ if self.checker_scores && !has_equal_parts => {
                return unsupported(format!("data/{path} does not split its points equally"));
            }
            _ if !stops_at_failure(folder)? => Scoring::Mean,
            _ if self.forgives => {
                return unsupported(format!(
                    "data/{path} scores the cases before the first failure"
                ));
            }
            _ if self.checker_scores => Scoring::Mean,
            _ => Scoring::Min,
        };
        Ok(ImportedGroup::new(path, points, scoring, cases))
    }
}

/// The most that a folder can earn, if its range or those below it say so.
pub fn highest_total(folder: &Folder<'_>, checker_scores: bool) -> Result<Option<f64>> {
    let stated = highest_score(folder.settings.own())?;
    if stated.is_some() || is_custom(folder)? {
        return Ok(stated);
    }
    let number = |key: &str| folder.settings.nearest(key).number(key);
    let of_a_case =
        number("accept_score")?.unwrap_or(1.0).max(number("reject_score")?.unwrap_or(0.0));
    let mut parts = Vec::new();
    for child in &folder.children {
        let highest = match child {
            Child::Case(_) => (!checker_scores).then_some(of_a_case),
            Child::Folder(inner) => highest_total(inner, checker_scores)?,
        };
        parts.push(highest.unwrap_or(f64::INFINITY));
    }
    let total = judge::grading::total(&folder.settings.words("grader_flags")?, &parts);
    Ok(Some(text::round_score(total)).filter(|total| total.is_finite()))
}

/// Whether the custom grader scores it, by its own setting or one from above.
pub fn is_custom(folder: &Folder<'_>) -> Result<bool> {
    Ok(folder.settings.nearest("grading").choice("grading", &["default", "custom"])?
        == Some("custom"))
}

pub fn highest_score(table: &super::yaml::YamlTable<'_>) -> Result<Option<f64>> {
    let Some(range) = table.words("range")? else { return Ok(None) };
    match range.iter().map(|end| end.parse::<f64>()).collect::<Vec<_>>()[..] {
        [Ok(_), Ok(highest)] => Ok(Some(highest).filter(|highest| highest.is_finite())),
        _ => Err(table.fault("range", "must be two numbers, like `0 100`")),
    }
}
