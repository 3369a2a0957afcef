//! The one way from a file or a folder to a recipe, for every command.

use std::path::Path;
use std::sync::Arc;

use super::choose::{self, Chosen, Fallback};
use super::harness::{Harness, Programs};
use super::recipe::{BINARY, Product, Recipe, Step};
use super::rust::rule_flags;
use super::staged_sources::StagedSources;
use super::submitted::Submitted;
use super::survey::Survey;
use super::tree::{self, Tree};
use super::{BuildResult, Builder, Candidate, Doubts, Rejection, Toolchain, editable};
use crate::cache::Key;
use crate::model::{Choice, Course, Error, Language, Problem, Profile, Result, text};

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Solution {
        problem: &'a Problem,
        choice: &'a Choice,
    },
    /// A checker or the like. The teacher wrote it, so it may have `build` and `run` scripts.
    Tool,
}

impl Builder {
    pub fn recipe(
        &self,
        course: &Course,
        path: &Path,
        purpose: Purpose<'_>,
    ) -> BuildResult<Recipe> {
        let (submitted, problem, choice) = match purpose {
            Purpose::Solution { problem, choice } => {
                (Submitted::read(course, path)?, Some(problem), choice)
            }
            Purpose::Tool => match tree::read(path)? {
                Ok(files) if files.contains_key("build") || files.contains_key("run") => {
                    let toolchain = self.toolchain(course, &script_language(&files))?;
                    return self.compose(toolchain, StagedSources::of_scripts(files), None).map(Ok);
                }
                files => (files.map(|files| Submitted::of(course, files)), None, &Choice::Any),
            },
        };
        let survey = match submitted {
            Ok(submitted) => self.survey_files(course, submitted, false)?,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let programs = self.programs(&survey, problem)?;
        let (chosen, doubt) = match pick(&survey, &programs, problem, choice) {
            Ok(picked) => picked,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let recipe = match problem.filter(|it| editable::applies(it, &survey, chosen)) {
            Some(problem) => self.recipe_in_starter(&survey, chosen, problem, doubt)?,
            None => self.recipe_of(&survey, chosen, problem, (choice, doubt))?,
        };
        Ok(recipe.and_then(|recipe| in_allowed_language(recipe, path, problem)))
    }

    /// The recipe for the starter, with the student's own versions of its editable files.
    fn recipe_in_starter(
        &self,
        own: &Survey<'_>,
        chosen: &Candidate,
        problem: &Problem,
        doubt: Option<String>,
    ) -> BuildResult<Recipe> {
        let merged = editable::merge(own, chosen, problem)?;
        let survey = self.survey_files(own.course, merged.submitted, false)?;
        let programs = self.ordinary_programs(&survey, Some(problem))?;
        let (start, _) =
            pick(&survey, &programs, Some(problem), &Choice::Any).map_err(|cause| {
                Error::Judge(format!("the starter of `{}` cannot be graded: {cause}", problem.id))
            })?;
        let recipe = self.recipe_of(&survey, start, Some(problem), (&Choice::Any, None))?;
        Ok(recipe.map(|mut recipe| {
            recipe.doubts = Doubts::default();
            doubt.into_iter().chain(merged.doubt).for_each(|it| recipe.doubts.on_any_failure(it));
            recipe.notes = merged.notes;
            recipe.shown = merged.shown;
            recipe
        }))
    }

    fn recipe_of(
        &self,
        survey: &Survey<'_>,
        chosen: &Candidate,
        problem: Option<&Problem>,
        (choice, doubt): (&Choice, Option<String>),
    ) -> BuildResult<Recipe> {
        log::debug!("the program starts in {}", chosen.entry);
        let course = survey.course;
        let package = chosen.package.as_ref().map(|(index, _)| &survey.packages[*index]);
        let language =
            package.map_or(survey.language_of(&chosen.entry), |_| course.languages.named("rust"));
        let Some(language) = language else { return Ok(Err(survey.no_source())) };
        let harness = self.harness(course, problem, language)?;
        let is_crate = problem.is_some_and(Problem::has_rust_cases);
        let has_no_program =
            matches!(chosen.package, Some((_, None))) && harness.entry.is_none() && !is_crate;
        let mut staged = StagedSources::of_folder(survey, chosen, language, harness);
        staged.doubts.add_for_folder(survey, chosen, language);
        doubt.into_iter().for_each(|doubt| staged.doubts.on_any_failure(doubt));
        let rejection = package.and_then(|package| package.error.clone()).or_else(|| {
            has_no_program.then(|| {
                Rejection::uncompilable("the project has no program to run; give it a src/main.rs")
            })
        });
        if let Some(target) = &mut staged.cargo {
            // A contestant's package lists every crate of a contest, and few of its programs use any.
            target.ignores_unlisted_crates =
                matches!(choice, Choice::Given(path) if path.contains("src/bin/"));
        }
        if rejection.is_some() {
            staged.cargo = None;
        }
        let language = problem.map_or_else(|| language.clone(), |it| it.rust.apply_to(language));
        let rust_problem = problem.filter(|_| language.name == "rust" && rejection.is_none());
        let recipe = self.compose(self.toolchain(course, &language)?, staged, rust_problem)?;
        Ok(Ok(Recipe { rejection: rejection.or(recipe.rejection), ..recipe }))
    }

    pub(super) fn self_test_recipe(
        &self,
        toolchain: &Arc<Toolchain>,
        source: &str,
        has_library: bool,
    ) -> Result<Recipe> {
        let language = &toolchain.language;
        let class = super::java::public_type(source.as_bytes()).filter(|_| language.name == "java");
        let name =
            format!("{}.{}", class.as_deref().unwrap_or("self_test"), language.extensions[0]);
        let submitted =
            Submitted { files: Tree::from([(name, source.into())]), ..Submitted::default() };
        let mut staged = StagedSources::of_file(submitted, language, Harness::default());
        if has_library {
            staged.submitted.files.insert("library.rs".to_owned(), b"pub fn nothing() {}\n".into());
            staged.library = Some("library.rs".to_owned());
        }
        self.compose(Arc::clone(toolchain), staged, None)
    }

    /// `problem` is given if its rules for Rust apply.
    pub(super) fn compose(
        &self,
        toolchain: Arc<Toolchain>,
        staged: StagedSources,
        problem: Option<&Problem>,
    ) -> Result<Recipe> {
        let StagedSources {
            submitted,
            entry,
            starter,
            main_sources,
            source_lists,
            flags,
            cargo,
            library,
            notes,
            shown,
            doubts,
        } = staged;
        // The steps hold paths of this process, so the key covers what they are made from.
        let target =
            cargo.as_ref().map(|it| (&it.package.manifest, &it.goal, it.ignores_unlisted_crates));
        let plan = (&entry, &main_sources, &source_lists, &flags, target, &library);
        let key = (toolchain.key, tree::key_of(&submitted.files), plan, self.host.isolation);
        let mut recipe = Recipe {
            key: Key::for_this_build(&key),
            readable: Vec::new(),
            toolchain,
            notes,
            shown,
            doubts,
            variant: None,
            files: submitted.files,
            start: starter.unwrap_or(entry.clone()),
            entry,
            main_sources,
            attempts: Vec::new(),
            rejection: None,
            product: Product::Program,
            rust_crate: None,
            renamed: submitted
                .own_names
                .into_iter()
                .filter(|(staged, own)| staged != own)
                .collect(),
        };
        if let Some(problem) = problem.filter(|it| it.has_rust_cases()) {
            return self.crate_recipe(recipe, cargo.as_ref(), problem);
        }
        let toolchain = Arc::clone(&recipe.toolchain);
        recipe.attempts = match (&cargo, toolchain.language.name.as_str()) {
            (Some(target), _) => match self.cargo_calls(&mut recipe, target)? {
                Ok(calls) => vec![calls.iter().map(|call| recipe.rust_step(call)).collect()],
                Err(rejection) => return Ok(Recipe { rejection: Some(rejection), ..recipe }),
            },
            (None, "rust") => vec![self.rust_steps(&mut recipe, library.as_deref())?],
            (None, _) if toolchain.language.build.is_empty() => vec![Vec::new()],
            (None, _) => {
                let command =
                    |sources: &Vec<String>| recipe.command(&recipe.entry, sources, BINARY, "");
                source_lists
                    .iter()
                    .map(|it| vec![Step::of([command(it), flags.clone()].concat())])
                    .collect()
            }
        };
        let rules = problem.map(|it| rule_flags(&it.rust, Profile::Release)).unwrap_or_default();
        Ok(if rules.is_empty() { recipe } else { recipe.with_flags(&rules) })
    }
}

/// Refuses a language that the problem does not list. Its reference may be in any.
fn in_allowed_language(
    recipe: Recipe,
    path: &Path,
    problem: Option<&Problem>,
) -> std::result::Result<Recipe, Rejection> {
    let language = &recipe.toolchain.language.name;
    match problem.filter(|it| !it.allows(language) && it.reference.as_deref() != Some(path)) {
        Some(problem) => Err(Rejection::Refused(text::one_line(&format!(
            "it is written in {language}, and `{}` accepts only {}",
            problem.id,
            problem.languages.join(" or ")
        )))),
        None => Ok(recipe),
    }
}

/// The candidate that `choice` means, with any doubt that it is the right one.
fn pick<'p>(
    survey: &Survey<'_>,
    programs: &'p Programs,
    problem: Option<&Problem>,
    choice: &Choice,
) -> std::result::Result<(&'p Candidate, Option<String>), Rejection> {
    let (all, id) = (programs.candidates.iter(), problem.map(|problem| problem.id.as_str()));
    let index = id.and_then(|id| survey.course.find_problem(id));
    let choose = |among: Vec<&'p Candidate>, fallback| {
        choose::choose(&among, index, fallback, &|it| programs.is_module(it))
    };
    let exactly = |entry: &String| programs.candidates.iter().find(|it| it.entry == *entry);
    let chosen = match choice {
        Choice::Any => choose(all.collect(), Fallback::Any),
        Choice::Named => choose(all.collect(), Fallback::Nothing),
        Choice::Found { entry, doubt } => {
            exactly(entry).map_or(Chosen::Nothing, |it| Chosen::One(it, doubt.clone()))
        }
        Choice::Given(path) => match exactly(path) {
            Some(candidate) => Chosen::One(candidate, None),
            None => match Vec::from_iter(all.clone().filter(|it| it.is_given_by(path))) {
                // Under a harness, a package has one candidate for all its files.
                given if given.is_empty() => {
                    choose(all.filter(|it| it.files.contains(path)).collect(), Fallback::Any)
                }
                given => choose(given, Fallback::Any),
            },
        },
    };
    match chosen {
        Chosen::One(candidate, doubt) => Ok((candidate, doubt)),
        Chosen::Nothing => Err(survey.no_source()),
        Chosen::Several(several) => {
            let message =
                choose::ambiguity(id, &Vec::from_iter(several.iter().map(|it| it.label.as_str())));
            let remedy = "call the right one `main`, or name it after the problem";
            Err(Rejection::Refused(text::one_line(&format!("{message}; {remedy}"))))
        }
    }
}

/// A folder with a `build` script, a `run` script or both, as in Kattis packages.
fn script_language(own: &Tree) -> Language {
    let build = Vec::from_iter(own.contains_key("build").then(|| "./build".to_owned()));
    // A `run` that `build` makes may have no `#!` line. A shell then runs it itself.
    let shell =
        ["/bin/sh", "-c", "exec \"$0\" \"$@\""].into_iter().filter(|_| !own.contains_key("run"));
    let run = shell.chain(["{source}"]).map(str::to_owned).collect();
    Language { build, run, ..Language::new("script") }
}
