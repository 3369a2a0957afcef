//! Replaces each file of tests by a case for each test in it.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Engine, PreparedProblem};
use crate::build::{ListedTest, Recipe};
use crate::model::{Case, CaseKind, Course, Error, Result, TestSelection, text};

impl Engine {
    /// Lists the tests of these problems, and checks the names of their lints. A file that cannot
    /// be listed stays as one case, which gives a judge error with the cause.
    pub fn list_tests(&self, course: &mut Course, problems: &[usize]) -> Result<()> {
        let lists = self.map_on_workers(problems, |index, _| {
            let prepared = PreparedProblem::new(self, course, &course.problems[*index]);
            prepared.listed_cases().map_err(|cause| match cause {
                Error::Usage(words) => {
                    Error::Usage(format!("{}: {words}", course.label(&prepared.problem.spec)))
                }
                other => other,
            })
        })?;
        for (index, cases) in problems.iter().zip(lists) {
            course.problems[*index].set_cases(cases);
        }
        Ok(())
    }
}

impl PreparedProblem<'_> {
    fn listed_cases(&self) -> Result<Vec<Case>> {
        match self.check_lint_names() {
            // Grading meets a missing tool again, and reports it for each submission.
            Ok(()) | Err(Error::Judge(_)) => {}
            Err(other) => return Err(other),
        }
        let (mut cases, mut places): (Vec<Case>, HashMap<String, usize>) = Default::default();
        for case in &self.problem.cases {
            let CaseKind::Unlisted(selection) = &case.kind else {
                cases.push(case.clone());
                continue;
            };
            let file = self.course.label(&selection.file.paths[0]);
            let listed = self
                .reference_recipe()
                .and_then(|it| self.engine.builder.list_tests(&it, &selection.file, self.problem));
            let listed = match listed {
                Err(Error::Judge(cause)) => {
                    let failure = Some(format!("cannot list the tests of {file}: {cause}"));
                    let kind = CaseKind::Unlisted(Arc::new(TestSelection {
                        failure,
                        ..TestSelection::clone(selection)
                    }));
                    cases.push(Case { kind, ..case.clone() });
                    continue;
                }
                other => other?,
            };
            for path in select(selection, &listed)
                .map_err(|fault| Error::Usage(format!("{file} {fault}")))?
            {
                let test = case.for_test(&selection.file, path);
                match *places.entry(test.name.clone()).or_insert(cases.len()) {
                    new if new == cases.len() => cases.push(test),
                    // A test that several tables choose runs once, for all their groups.
                    earlier => {
                        let groups = &mut cases[earlier].groups;
                        groups.extend(test.groups);
                        groups.sort_unstable();
                        groups.dedup();
                    }
                }
            }
        }
        Ok(cases)
    }

    fn reference_recipe(&self) -> Result<Recipe> {
        let path =
            self.problem.reference.as_ref().expect("a spec with unlisted tests has a reference");
        let recipe = self.engine.builder.recipe(self.course, path, self.solution_purpose())?;
        let recipe = recipe.and_then(Recipe::into_crate);
        recipe.map_err(|cause| {
            Error::Judge(format!("the reference {}: {cause}", self.course.label(path)))
        })
    }

    fn check_lint_names(&self) -> Result<()> {
        let (builder, rules) = (&self.engine.builder, &self.problem.rust);
        let lints = self.problem.cases.iter().filter_map(|case| match &case.kind {
            CaseKind::Lint(lint) => Some(lint),
            _ => None,
        });
        let Some(rust) = self.course.languages.named("rust") else { return Ok(()) };
        let empty = builder.recipe_of_text(
            &builder.toolchain(self.course, &rules.apply_to(rust))?,
            "",
            None,
        )?;
        if !rules.forbid.is_empty() {
            builder.check_forbidden(&empty, &rules.forbid)?;
        }
        lints.into_iter().try_for_each(|lint| builder.check_lint(&empty, lint))
    }
}

/// The paths of the chosen tests. The error says what is wrong with the file, and the remedy.
fn select<'t>(
    selection: &TestSelection,
    all: &'t [ListedTest],
) -> std::result::Result<Vec<&'t str>, String> {
    let wanted = all.iter().filter(|test| selection.include_ignored || !test.is_ignored);
    let mut paths: Vec<&str> = wanted.map(|test| test.path.as_str()).collect();
    let fits = |filter: &String, path: &str| text::matches_glob(filter, path);
    if let Some(filter) =
        selection.filters.iter().find(|it| !paths.iter().any(|path| fits(it, path)))
    {
        let remedy = match all.iter().any(|test| fits(filter, &test.path)) {
            true => "those that do are ignored, so add `include_ignored = true`".to_owned(),
            false => text::suggest(filter, paths),
        };
        return Err(format!(
            "has no test that fits the filter `{}`; {remedy}",
            text::one_line(filter)
        ));
    }
    paths.retain(|path| {
        selection.filters.is_empty() || selection.filters.iter().any(|it| fits(it, path))
    });
    match (paths.is_empty(), all.is_empty()) {
        (false, _) => Ok(paths),
        (true, true) => Err("has no test; mark a function with #[test]".to_owned()),
        (true, false) => Err("has only ignored tests; add `include_ignored = true`".to_owned()),
    }
}
