//! Writes a legacy package's tree of test groups as `[[grading]]` steps.

use super::cases::Cases;
use super::context::Import;
use super::data::{Child, Folder};
use super::error::{ImportResult, unsupported};
use super::legacy_scoring;
use crate::model::grading::BUILT_IN_ARGS;
use crate::spec::syntax::GradingTable;
use crate::spec::values::Quantity;

impl Import<'_> {
    pub(super) fn steps(
        &mut self,
        root: &Folder<'_>,
        cases: &Cases,
    ) -> ImportResult<Vec<GradingTable>> {
        let grader =
            root.any(&legacy_scoring::has_custom_grader).then(|| self.grader()).transpose()?;
        let mut steps = Vec::new();
        add_step(root, grader.as_deref(), cases, &mut steps)?;
        // Only the verdict counts in a pass-fail problem, so every part is worth all of it.
        for step in steps.iter_mut().filter(|_| !self.metadata.is_scoring) {
            let args = step.args.iter().flat_map(|args| args.iter().cloned());
            step.args = Some(Vec::from_iter(args.chain(["max".to_owned()])).into());
            (step.accept_score, step.reject_score, step.points) = (Some(100.0), Some(100.0), None);
        }
        Ok(steps)
    }

    /// Copies the custom grader, and returns its path from the spec.
    fn grader(&mut self) -> ImportResult<String> {
        match self.only_tool("graders", "grader")? {
            Some((path, _)) => Ok(format!("{}/{path}", self.package.id)),
            None => unsupported("it asks for a custom grader, and has none in graders/"),
        }
    }
}

/// Adds the steps below a folder, and then its own. Returns that one's name.
fn add_step(
    folder: &Folder<'_>,
    grader: Option<&str>,
    cases: &Cases,
    steps: &mut Vec<GradingTable>,
) -> ImportResult<String> {
    let mut parts = Vec::new();
    for child in &folder.children {
        parts.push(match child {
            Child::Case(case) => cases.names[case].clone(),
            Child::Folder(inner) => add_step(inner, grader, cases, steps)?,
        });
    }
    let settings = &folder.settings;
    let is_custom = legacy_scoring::is_custom(folder)?;
    let mut args = settings.words("grader_flags")?;
    // The default grader ignores what it does not know.
    args.retain(|word| is_custom || BUILT_IN_ARGS.contains(&word.as_str()));
    let is_a_subtask = folder.name.matches('/').count() == 1 && folder.name.starts_with("secret/");
    let points =
        legacy_scoring::highest_score(settings.own())?.filter(|it| is_a_subtask && *it >= 0.0);
    let mut name = if folder.name.is_empty() { "all".to_owned() } else { folder.name.clone() };
    while cases.list.iter().any(|case| case.name == name) {
        name.push('/');
    }
    steps.push(GradingTable {
        name: name.clone().into(),
        parts: parts.into(),
        program: grader.filter(|_| is_custom).map(|path| path.to_owned().into()),
        args: (!args.is_empty()).then(|| args.into()),
        stop_at_failure: legacy_scoring::stops_at_failure(folder)?,
        accept_score: settings.nearest("accept_score").number("accept_score")?,
        reject_score: settings.nearest("reject_score").number("reject_score")?,
        points: points.map(Quantity),
    });
    Ok(name)
}
