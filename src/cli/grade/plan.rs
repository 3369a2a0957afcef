//! Decides what one run grades: the problems of a course, or files on the samples beside them.

use std::collections::BTreeSet;
use std::path::Path;

use super::arguments::Arguments;
use crate::cli::{options, own_work};
use crate::local::Samples;
use crate::model::{Course, Error, Result, Submission};
use crate::run::{Engine, Selection};
use crate::spec;

pub struct Plan {
    pub course: Course,
    pub submissions: Vec<Submission>,
    pub selection: Selection,
    /// Those that were found for files with no problem, or given with `--data`.
    pub samples: Vec<Samples>,
}

impl Plan {
    /// `engine` lists any tests, if one is running already.
    pub fn new(arguments: &Arguments, engine: Option<&Engine>) -> Result<Plan> {
        let Arguments { paths, problems, variants, .. } = arguments;
        let course =
            if paths.is_empty() { options::load_course() } else { own_work::course_or_folder() };
        let mut course = Course { encoding: arguments.encoding, ..course? };
        let (mut submissions, mut samples) = (Vec::new(), Vec::new());
        let chosen = options::chosen_problems(&course, problems)?;
        if course.is_local || arguments.data.is_some() {
            for path in paths {
                let (submission, found) = with_samples(arguments, &mut course, path, &chosen)?;
                submissions.push(submission);
                samples.push(found);
            }
        } else {
            submissions = spec::find_with_variants(&course, paths, &chosen, variants)?;
            for index in BTreeSet::from_iter(submissions.iter().map(|it| it.problem)) {
                arguments.checking.apply(&mut course.problems[index])?;
            }
        }
        arguments.outputs.check_replaces_nothing_of(&course)?;
        submissions.sort_by_key(|submission| submission.problem);
        arguments.own.apply(&mut course, &mut submissions, paths)?;
        let problems = course.needing_a_listing(submissions.iter().map(|it| it.problem));
        match engine {
            Some(engine) => engine.list_tests(&mut course, &problems)?,
            None => arguments.running.list_tests(&mut course, problems)?,
        }
        let selection = arguments.selection();
        selection.narrow(&course, &mut submissions)?;
        Ok(Plan { course, submissions, selection, samples })
    }
}

/// With `--data`, a file that is named after a problem keeps that problem's limits and checker.
fn with_samples(
    arguments: &Arguments,
    course: &mut Course,
    path: &Path,
    chosen: &[usize],
) -> Result<(Submission, Samples)> {
    let source = own_work::program_path(path)?;
    let samples = match &arguments.data {
        Some(data) => Samples::in_data(data, &source)?,
        None => own_work::samples_of(path, course)?,
    };
    let named =
        spec::problem_named_by(course, &source).filter(|it| !course.problems[*it].is_informal);
    let index = match (chosen, named) {
        (&[index], _) | ([], Some(index)) => index,
        ([], None) => own_work::add_blank_problem(course, &source),
        _ => return Err(Error::Usage("--data is for one problem; give -p once".to_owned())),
    };
    let problem = &mut course.problems[index];
    arguments.checking.apply(problem)?;
    samples.give_to(problem);
    let (id, expectation) = (problem.id.clone(), Some(problem.default_expectation()));
    let submission =
        own_work::one_submission(course, (path, Some(&id)), own_work::BlankProblem::Never)?;
    Ok((Submission { expectation, ..submission }, samples))
}
