//! Finds out what a folder holds, by asking Cargo and the compilers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::cargo::{self, Package};
use super::inspect::{AllFacts, Facts};
use super::submitted::{Submitted, is_header};
use super::{BuildResult, Builder, Rejection};
use crate::model::names::{ProblemNames, without_copy_marks};
use crate::model::{Course, Error, Language, Result, paths};

/// A folder that holds one of these is the top of a project.
const BUILD_FILES: [&str; 6] =
    ["Makefile", "makefile", "CMakeLists.txt", "pom.xml", "build.gradle", "build.gradle.kts"];
const TEST_FOLDERS: [&str; 5] = ["test", "tests", "examples", "benches", "benchmarks"];

pub struct Survey<'a> {
    pub(super) course: &'a Course,
    pub(super) names: ProblemNames,
    pub(super) submitted: Submitted,
    pub(super) packages: Vec<Package>,
    /// The sources that belong to no Cargo package.
    pub(super) facts: AllFacts,
}

impl Builder {
    pub fn survey<'a>(&self, course: &'a Course, path: &Path) -> BuildResult<Survey<'a>> {
        match Submitted::read(course, path)? {
            Ok(submitted) => Ok(Ok(self.survey_files(course, submitted, false)?)),
            Err(rejection) => Ok(Err(rejection)),
        }
    }

    /// Unless it is `thorough`, it asks no compiler whose answer could change nothing.
    pub(super) fn survey_files<'a>(
        &self,
        course: &'a Course,
        submitted: Submitted,
        thorough: bool,
    ) -> Result<Survey<'a>> {
        let names = ProblemNames::of(course);
        let mut survey =
            Survey { course, names, submitted, packages: Vec::new(), facts: AllFacts::new() };
        let files = &survey.submitted.files;
        let has_manifest = files.keys().any(|name| cargo::is_manifest(name));
        if let Some(rust) = course.languages.named("rust").filter(|_| has_manifest && !thorough) {
            survey.packages = self.cargo_packages(&self.toolchain(course, rust)?, files)?;
        }
        let mut by_language: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for name in files.keys().filter(|name| !survey.is_in_a_package(name)) {
            if let Some(language) = survey.language_of(name) {
                by_language.entry(&language.name).or_default().push(name);
            }
        }
        let is_alone = by_language.len() == 1 && survey.packages.is_empty();
        // Only the compiler can say which of two headers of one name is included.
        let mut headers = BTreeSet::new();
        let has_namesakes =
            files.keys().filter(|it| is_header(it)).any(|it| !headers.insert(paths::name(it)));
        let mut facts = AllFacts::new();
        for sources in by_language.values() {
            facts.extend(sources.iter().map(|name| ((*name).to_owned(), Facts::default())));
            let is_clear = match sources[..] {
                _ if has_namesakes => false,
                [only] => is_alone || survey.problem_of(only).is_some() || is_named_main(only),
                _ => survey.are_in_separate_problem_folders(sources),
            };
            let Some(language) = survey.language_of(sources[0]).filter(|_| thorough || !is_clear)
            else {
                continue;
            };
            // A missing compiler is a judge error only if its language is chosen.
            match self.toolchain(course, language) {
                Ok(toolchain) => facts.extend(self.inspect(
                    &toolchain,
                    &survey.names,
                    files,
                    &survey.groups(sources),
                )?),
                Err(Error::Judge(_)) => {}
                Err(other) => return Err(other),
            }
        }
        survey.facts = facts;
        Ok(survey)
    }
}

pub fn is_named_main(name: &str) -> bool {
    without_copy_marks(paths::stem(name)).trim_matches('_').eq_ignore_ascii_case("main")
}

impl<'a> Survey<'a> {
    pub(super) fn language_of(&self, name: &str) -> Option<&'a Language> {
        self.course.languages.of_file(Path::new(name))
    }

    /// The problem that a file's own name gives. A Java file may give it by its class.
    pub(super) fn own_problem(&self, name: &str) -> Option<usize> {
        let by_stem = |name: &str| self.names.find(paths::stem(name));
        by_stem(self.submitted.own_name(name)).or_else(|| by_stem(name))
    }

    /// The problem that a file's name gives, or else the nearest folder that names one.
    pub(super) fn problem_of(&self, name: &str) -> Option<usize> {
        self.own_problem(name).or_else(|| Some(self.names.find_folder(self.folder_of(name))?.1))
    }

    /// The folder in which the student had the file.
    pub(super) fn folder_of<'s>(&'s self, name: &'s str) -> &'s str {
        paths::folder(self.submitted.own_name(name))
    }

    /// The top of the project that a file is in: the nearest folder that has a build file or is
    /// named for a problem.
    pub(super) fn home_of<'s>(&'s self, name: &'s str) -> &'s str {
        let has = |folder: &str, file: &str| {
            self.submitted.files.contains_key(&paths::join(folder, file))
        };
        let is_home = |folder: &&str| {
            self.names.find(paths::name(folder)).is_some()
                || BUILD_FILES.iter().any(|it| has(folder, it))
        };
        paths::ancestors(self.folder_of(name)).find(is_home).unwrap_or("")
    }

    pub(super) fn is_in_test_folder(&self, name: &str) -> bool {
        let is_for_tests = |part: &str| {
            TEST_FOLDERS.contains(&&*part.to_lowercase()) && self.names.exactly(part).is_none()
        };
        self.folder_of(name).split('/').any(is_for_tests)
    }

    /// Whether its name or its folder says that it tests other code.
    pub(super) fn is_test(&self, name: &str) -> bool {
        let stem = paths::stem(name);
        let is_word = |word: &str| ["test", "tests", "tester"].contains(&&*word.to_lowercase());
        let is_named_so = stem.split(['_', '-', '.']).any(is_word)
            || ["Test", "Tests", "Tester"].iter().any(|word| stem.ends_with(word));
        self.is_in_test_folder(name) || is_named_so && self.own_problem(name).is_none()
    }

    /// A source, and every file that it includes or uses, directly or not.
    pub(super) fn closure(&self, entry: &str) -> BTreeSet<String> {
        let (mut found, mut unread) = (BTreeSet::from([entry.to_owned()]), vec![entry]);
        while let Some(next) = unread.pop() {
            for name in
                self.facts.get(next).iter().flat_map(|it| it.includes.iter().chain(&it.uses))
            {
                if found.insert(name.clone()) {
                    unread.push(name);
                }
            }
        }
        found
    }

    /// The problems whose files these may use in a way that no compiler reports, such as `sys.path`.
    pub(super) fn problems_mentioned_in(&self, names: &BTreeSet<String>) -> BTreeSet<usize> {
        let texts = names.iter().filter_map(|name| self.submitted.files.get(name));
        let words = texts.flat_map(|text| text.split(|byte| b" \t\r\n\"'/.;,()".contains(byte)));
        let words: BTreeSet<&str> = words.filter_map(|word| str::from_utf8(word).ok()).collect();
        words.into_iter().filter_map(|word| self.names.exactly(word)).collect()
    }

    pub(super) fn no_source(&self) -> Rejection {
        let extensions = self.course.languages.extension_list();
        Rejection::Refused(format!(
            "there is no source file here; the known extensions are {extensions}"
        ))
    }

    /// Whether this is a Rust source that Cargo is responsible for.
    fn is_in_a_package(&self, name: &str) -> bool {
        let holds = |package: &Package| {
            let folder = paths::folder(&package.manifest);
            let usual = ["src", "tests", "benches", "examples", "build.rs"]
                .map(|it| paths::join(folder, it));
            let mut targets = package.binaries.iter().chain(&package.library);
            package.error.is_some() && paths::lies_in(name, folder)
                || usual.iter().any(|place| paths::lies_in(name, place))
                || targets.any(|(_, source)| paths::lies_in(name, paths::folder(source)))
        };
        name.ends_with(".rs") && self.packages.iter().any(holds)
    }

    fn are_in_separate_problem_folders(&self, sources: &[&str]) -> bool {
        let problem = |name: &&str| Some(self.names.find_folder(self.folder_of(name))?.1);
        let problems: BTreeSet<usize> = sources.iter().filter_map(problem).collect();
        let links = |name: &&str| self.language_of(name).is_some_and(Language::builds_all_sources);
        problems.len() == sources.len() && sources.iter().all(links)
    }

    /// The sources of each project, with those that lie in no project. The likeliest programs come first.
    fn groups(&self, sources: &[&str]) -> Vec<Vec<String>> {
        let mut sources = sources.to_vec();
        sources.sort_by_cached_key(|name| {
            (
                self.is_test(name),
                self.own_problem(name).is_none(),
                !is_named_main(name),
                name.matches('/').count(),
            )
        });
        let mut by_home: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for name in sources {
            by_home.entry(self.home_of(name)).or_default().push(name.to_owned());
        }
        let shared = by_home.get("").cloned().unwrap_or_default();
        let with_shared = |(home, own): (&str, Vec<String>)| match home {
            "" => own,
            _ => [own, shared.clone()].concat(),
        };
        by_home.into_iter().map(with_shared).collect()
    }
}
