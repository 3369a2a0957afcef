//! The keys that say whether two results, two cases or two problems are the same.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{CaseData, PreparedProblem, Worker};
use crate::build::{self, Recipe};
use crate::cache::Key;
use crate::model::{Case, CaseInput, CaseKind, Checker, Data, Effects, FileRole, RustRules};

/// Everything in a case that can change its verdict. `D` is a blob, or the key of some data.
#[derive(Serialize)]
struct CaseIdentity<'a, D> {
    input: &'a CaseInput<D>,
    answer: &'a D,
    checker: &'a Checker,
    /// `None` for a comparison. The inner `None` is a program that cannot be read.
    checker_program: Option<Option<Key>>,
    /// Saved reports hold fingerprints that were made without these two fields.
    #[serde(skip_serializing_if = "Effects::is_default")]
    effects: &'a Effects<D>,
    #[serde(skip_serializing_if = "CaseKind::is_program")]
    kind: &'a CaseKind,
}

impl<'a, D> CaseIdentity<'a, D> {
    fn new(
        (kind, input): (&'a CaseKind, &'a CaseInput<D>),
        (answer, effects): (&'a D, &'a Effects<D>),
        checker: &'a Checker,
        mut program_key: impl FnMut(&'a Path) -> Option<Key>,
    ) -> Self {
        let checker_program = checker.program().map(|program| {
            let own = program_key(&program.path);
            program.then.as_deref().map_or(own, |then| Some(Key::of(&(own, program_key(then)))))
        });
        CaseIdentity { input, answer, checker, checker_program, effects, kind }
    }
}

impl PreparedProblem<'_> {
    /// The key of a program's results on this machine, both in the cache and in a class's `kept/`.
    /// The cache adds `case_key` for each case, and `kept/` adds `cases_key` for all of them.
    pub fn result_key(&self, recipe: &Recipe) -> Key {
        let limits = recipe.toolchain.language.adjust(self.limits());
        let (problem, settings) = (self.problem, recipe.variant.as_ref().map(|it| it.settings()));
        let objective = problem.objective.as_ref().map(|it| (&it.after, &it.file));
        let run = (recipe.key, settings, limits, problem.binary, objective);
        Key::of(&(run, &problem.id, &self.engine.cpu))
    }

    /// Changes whenever any `case_key` or the scoring does, but needs no case to be generated.
    pub fn cases_key(&self, worker: &mut Worker) -> Key {
        // The fingerprint has only the sources of these programs, and not how they are built.
        let programs = self.problem.programs().into_iter();
        let judging = programs.filter(|(role, _)| *role != FileRole::Validator);
        let builds: Vec<_> = judging.map(|(_, path)| self.program_key(path).ok()).collect();
        Key::of(&(self.fingerprint(worker), builds))
    }

    /// The key of a case on this machine. Cases with the same key give a program the same verdict.
    pub fn case_key(&self, data: &CaseData) -> Key {
        let CaseData { kind, input, answer, effects, checker, feedback: _ } = data;
        let program_key = |path| self.program_key(path).ok();
        Key::of(&CaseIdentity::new((kind, input), (answer, effects), checker, program_key))
    }

    /// The key of everything in the problem that can change a result. It is the same on every
    /// machine, and computing it runs no program.
    pub fn fingerprint(&self, worker: &mut Worker) -> Key {
        let problem = self.problem;
        let digest = |path: &Option<PathBuf>| path.as_deref().and_then(build::digest);
        let (generator, reference) = (digest(&problem.generator), digest(&problem.reference));
        let mut key_of = |data: &Data| match data {
            Data::Generated { seed, size } => Some(Key::of(&(generator, seed, size))),
            _ => self.load(data, worker).ok().map(|blob| blob.key),
        };
        let mut keys = Vec::new();
        for case in &problem.cases {
            let Ok(input) = case.input.try_map(|data| Ok::<_, Infallible>(key_of(data)));
            let Ok(effects) = case.effects.try_map(|data| Ok::<_, Infallible>(key_of(data)));
            keys.push((input, effects, case.answer.as_ref().map_or(reference, &mut key_of)));
        }
        let mut checkers = BTreeMap::new();
        let mut cases = Vec::new();
        for (case, (input, effects, answer)) in problem.cases.iter().zip(&keys) {
            // With no `..` here, a new field of `Case` cannot be forgotten.
            let Case {
                name,
                sample,
                kind,
                checker,
                input: _,
                answer: _,
                effects: _,
                groups: _,
                validator_args: _,
            } = case;
            let digest = |path| *checkers.entry(path).or_insert_with(|| build::digest(path));
            cases.push((
                name,
                sample,
                CaseIdentity::new((kind, input), (answer, effects), checker, digest),
            ));
        }
        let include = digest(&problem.include);
        let key = Key::of(&(
            problem.limits,
            problem.points,
            problem.binary,
            &problem.groups,
            include,
            cases,
        ));
        // Saved reports hold fingerprints that were made without the later keys.
        let key = problem.objective.as_ref().map_or(key, |objective| Key::of(&(key, objective)));
        let graders =
            Vec::from_iter(problem.grading.iter().map(|step| (step, digest(&step.program))));
        let key = if graders.is_empty() { key } else { Key::of(&(key, graders)) };
        if problem.languages.is_empty() && problem.rust == RustRules::default() {
            return key;
        }
        let starter = digest(&problem.starter).filter(|_| !problem.rust.editable.is_empty());
        Key::of(&(key, &problem.languages, &problem.rust, starter))
    }
}
