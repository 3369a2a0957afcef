//! Recognises the files that students must not get, by their path and by their content.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::Path;

use crate::cache::Key;
use crate::model::{Case, CaseKind, Course, Problem, Result};
use crate::run::{Blob, Engine, PreparedProblem};
use crate::{files, matcher};

const HIDDEN_CASE: &str = "a hidden case";
const REFERENCE: &str = "a reference";
const CASE_EXTENSIONS: [&str; 4] = ["in", "ans", "out", "interaction"];

pub struct Secrets<'a> {
    engine: &'a Engine,
    course: &'a Course,
    /// The references that are handed out.
    shared: Vec<&'a Path>,
    /// Of every problem in the course, since one folder may serve several.
    case_files: HashSet<&'a Path>,
    reference_texts: HashSet<Key>,
    /// A starter may have a copy of the hidden tests.
    hidden_test_texts: HashSet<Key>,
    hidden_test_names: HashSet<String>,
    /// Made on first use, since it may run generators and references.
    case_texts: Option<HashMap<Key, bool>>,
}

impl<'a> Secrets<'a> {
    pub fn new(engine: &'a Engine, course: &'a Course, shared: Vec<&'a Path>) -> Self {
        let cases = course.problems.iter().flat_map(|problem| &problem.cases);
        let (samples, hidden): (Vec<&Case>, Vec<&Case>) = cases.partition(|case| case.sample);
        let public: HashSet<&Path> = samples.into_iter().flat_map(Case::files).collect();
        let hidden_tests: HashSet<&Path> = hidden
            .iter()
            .flat_map(|case| case.kind.test_file())
            .flat_map(|it| &it.paths)
            .map(AsRef::as_ref)
            .filter(|it| !public.contains(it))
            .collect();
        let case_files = hidden.into_iter().flat_map(Case::files).filter(|it| !public.contains(it));
        let references = course.problems.iter().filter_map(|problem| problem.reference.as_deref());
        let references = references.filter(|path| !shared.contains(path));
        // In a folder, only the entry file counts as the reference, because a module may be a
        // shared library.
        let starts = references.flat_map(|reference| {
            let sources = files::regular_files(reference).map(walkdir::DirEntry::into_path);
            sources.filter(move |file| file == reference || files::stem_of(file) == "main")
        });
        Secrets {
            reference_texts: starts.filter_map(|file| text_key(&file)).collect(),
            case_files: case_files.collect(),
            hidden_test_texts: hidden_tests.iter().filter_map(|file| text_key(file)).collect(),
            hidden_test_names: hidden_tests.iter().map(|file| files::name_of(file)).collect(),
            case_texts: None,
            engine,
            course,
            shared,
        }
    }

    /// Says what kind of secret `file` is, or `None` if it may be handed out. `named` is the path
    /// in the spec: this file, or a folder above it.
    pub fn what_is(&mut self, file: &Path, named: &Path) -> Result<Option<&'static str>> {
        let course = self.course;
        let is_shared = self.shared.iter().any(|reference| file.starts_with(reference));
        let references = course.problems.iter().filter_map(|problem| problem.reference.as_ref());
        let is_reference = references.clone().any(|reference| file.starts_with(reference))
            || text_key(file).is_some_and(|key| self.reference_texts.contains(&key));
        let submissions = course.root.join("submissions");
        let is_source = course.languages.of_file(file).is_some();
        let extension = file.extension().unwrap_or_default();
        let is_named_as_case =
            CASE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        let is_in_tests = files::folder_of(file).ends_with("tests");
        Ok(
            if self.case_files.contains(file)
                || text_key(file).is_some_and(|key| self.hidden_test_texts.contains(&key))
            {
                Some(HIDDEN_CASE)
            } else if is_in_tests && self.hidden_test_names.contains(&files::name_of(file)) {
                Some("named like hidden tests")
            } else if is_reference && !is_shared {
                Some(REFERENCE)
            } else if file.starts_with(submissions) && !is_shared {
                Some("a submission")
            } else if course.problems.iter().any(|it| is_a_variant(it, file)) && !is_shared {
                Some("a variant")
            } else if course.problems.iter().flat_map(|it| &it.objective).any(|it| it.keeps(file)) {
                Some("a best known result")
            } else if course
                .problems
                .iter()
                .any(|it| it.spec.canonicalize().is_ok_and(|it| it == file))
            {
                Some("a spec with hidden cases")
            } else if file == named || is_source {
                None
            } else {
                match text_key(file).map(|key| self.is_hidden_text(key)).transpose()?.flatten() {
                    Some(true) => Some(HIDDEN_CASE),
                    None if is_named_as_case => Some("named like a case"),
                    Some(false) | None => None,
                }
            },
        )
    }

    /// Whether only hidden cases have this input or answer. Returns `None` if no case has it.
    fn is_hidden_text(&mut self, key: Key) -> Result<Option<bool>> {
        if self.case_texts.is_none() {
            let mut texts = HashMap::new();
            for problem in &self.course.problems {
                let prepared = PreparedProblem::new(self.engine, self.course, problem);
                for (index, case) in problem
                    .cases
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| !matches!(it.kind, CaseKind::Unlisted(_)))
                {
                    let data = self.engine.with_worker(|worker| prepared.case(index, worker))?;
                    for key in data
                        .input
                        .data()
                        .chain([&data.answer])
                        .chain(data.effects.data())
                        .filter_map(blob_key)
                    {
                        *texts.entry(key).or_insert(true) &= !case.sample;
                    }
                }
            }
            // Such as an empty __init__.py, beside cases that need no answer.
            texts.extend(blob_key(&Blob::from_bytes(b"")).map(|empty| (empty, false)));
            self.case_texts = Some(texts);
        }
        Ok(self.case_texts.as_ref().and_then(|texts| texts.get(&key).copied()))
    }
}

/// A Cargo workspace may hold the checker too, so only a file or a folder of its own counts.
fn is_a_variant(problem: &Problem, file: &Path) -> bool {
    let mut paths = problem.variants.iter().map(|variant| variant.path());
    paths.any(|path| {
        file.starts_with(path) && problem.files().iter().all(|(_, own)| !own.starts_with(path))
    })
}

/// A key of the file's text. It does not depend on the encoding or the line ends.
fn text_key(file: &Path) -> Option<Key> {
    Key::of_stream(&mut matcher::saved_text(File::open(file).ok()?)).ok()
}

fn blob_key(blob: &Blob) -> Option<Key> {
    Key::of_stream(&mut matcher::saved_text(blob.open().ok()?)).ok()
}
