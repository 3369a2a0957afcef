//! Makes the copy of a course for students. Only what is known to be public is copied.

mod rust_cases;
mod samples;
mod secrets;
mod spec;
mod starter;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::build::Purpose;
use crate::cache::Key;
use crate::model::{Context, Course, Data, Error, FileRole, MIB, Problem, Result};
use crate::run::{Blob, Engine, PreparedProblem};
use crate::{files, litter};
use secrets::Secrets;

const README: &str = include_str!("readme.md");
/// A student can try every seed below this.
const GUESSABLE_SEEDS: u64 = 1_000_000;

/// The complete plan of a handout. Nothing is written until it is made.
pub struct Handout<'a> {
    engine: &'a Engine,
    course: &'a Course,
    secrets: Secrets<'a>,
    /// Where the samples' working folders were written, by their contents.
    working_folders: BTreeMap<Key, String>,
    /// By their path in the handout.
    pub files: BTreeMap<PathBuf, HandoutFile>,
    /// Files of a copied folder that stay behind, each with what it is.
    pub withheld: BTreeMap<PathBuf, &'static str>,
    pub warnings: Vec<String>,
}

pub struct HandoutFile {
    /// What it is, in a word or two.
    pub role: &'static str,
    content: Content,
}

enum Content {
    Copy(PathBuf),
    Made(Blob),
    Folder,
}

impl<'a> Handout<'a> {
    pub fn plan(
        engine: &'a Engine,
        course: &'a Course,
        problems: &[&'a Problem],
        with_reference: bool,
    ) -> Result<Handout<'a>> {
        let shared = problems.iter().filter_map(|problem| problem.reference.as_deref());
        let mut handout = Handout {
            engine,
            course,
            secrets: Secrets::new(engine, course, shared.filter(|_| with_reference).collect()),
            working_folders: BTreeMap::new(),
            files: BTreeMap::new(),
            withheld: BTreeMap::new(),
            warnings: Vec::new(),
        };
        for problem in problems {
            if problem.cases.iter().any(|case| case.sample) {
                handout.add_problem(problem, with_reference)?;
            } else {
                handout.warnings.push(format!(
                    "`{}` is left out, because it has no sample; mark a case with `sample = true`",
                    problem.id
                ));
            }
        }
        if handout.files.is_empty() {
            let words = "no problem has a sample to hand out; mark a case with `sample = true`";
            return Err(Error::Usage(words.to_owned()));
        }
        handout.add_settings()?;
        handout.make("README.md".into(), "how to start", Blob::from_bytes(README.as_bytes()));
        Ok(handout)
    }

    fn add_problem(&mut self, problem: &'a Problem, with_reference: bool) -> Result<()> {
        let text = spec::write(self, problem, with_reference)?;
        let path = format!("problems/{}.toml", problem.id);
        self.make(path.into(), "spec", Blob::from_bytes(text.as_bytes()));
        starter::add(self, problem)?;
        let is_guessable =
            |data: &Data| matches!(data, Data::Generated { seed, .. } if *seed < GUESSABLE_SEEDS);
        if problem.cases.iter().any(|case| !case.sample && case.input.data().any(is_guessable)) {
            self.warnings.push(format!(
                "hidden cases of `{}` have small seeds, which a student with the generator could guess; use long ones",
                problem.id
            ));
        }
        Ok(())
    }

    /// gavel.toml, and the tools of the course's own that it names.
    fn add_settings(&mut self) -> Result<()> {
        let course = self.course;
        let commands = course.languages.0.iter().flat_map(|language| {
            language.build.first().into_iter().chain(language.run.first()).chain(&language.read)
        });
        let tools = commands.map(|word| (PathBuf::from(word), "language tool"));
        for (path, role) in tools.chain([(course.root.join("gavel.toml"), "settings")]) {
            let inside = path.strip_prefix(&course.root).ok();
            let inside = inside.filter(|inside| inside.iter().all(|part| part != ".."));
            if let Some((inside, real)) = inside.zip(path.canonicalize().ok()) {
                self.copy(&real, inside, role)?;
            }
        }
        // Whether to trust builds outside the sandbox is for each user to decide.
        // An assignment may name problems that students do not have yet.
        if course.host_builds || !course.assignments.is_empty() {
            let text =
                files::read_text(&course.root.join("gavel.toml"), MIB).or_usage("gavel.toml")?;
            let mut settings: toml_edit::DocumentMut = text.parse().or_usage("gavel.toml")?;
            settings.remove("host_builds");
            settings.remove("assignment");
            let content = Blob::from_bytes(settings.to_string().as_bytes());
            self.make("gavel.toml".into(), "settings", content);
        }
        Ok(())
    }

    fn make(&mut self, path: PathBuf, role: &'static str, content: Blob) {
        self.files.insert(path, HandoutFile { role, content: Content::Made(content) });
    }

    /// Takes a file or a folder of a problem, and returns the path for its spec to give.
    /// One from outside `problems/` moves into the problem's own folder.
    fn take(&mut self, problem: &Problem, source: &Path, role: FileRole) -> Result<PathBuf> {
        let home = self.course.root.join("problems");
        let inside = source.strip_prefix(home).ok().filter(|inside| *inside != Path::new(""));
        let moved = || Path::new(&problem.id).join(role.name()).join(files::name_of(source));
        let path = inside.map_or_else(moved, Path::to_owned);
        let destination = Path::new("problems").join(&path);
        self.copy(source, &destination, role.name())?;
        if role == FileRole::Statement {
            self.add_pictures(source, files::folder_of(&destination))?;
        }
        Ok(path)
    }

    fn copy(&mut self, source: &Path, destination: &Path, role: &'static str) -> Result<()> {
        let mut is_any_taken = false;
        for entry in litter::walk(walkdir::WalkDir::new(source)) {
            let entry = entry.or_usage(format_args!("cannot read {}", source.display()))?;
            if !entry.file_type().is_file() {
                continue;
            }
            if let Some(secret) = self.secrets.what_is(entry.path(), source)? {
                self.withheld.insert(entry.into_path(), secret);
                continue;
            }
            let below = entry.path().strip_prefix(source).into_iter().flatten();
            let path = destination.iter().chain(below).collect();
            self.files
                .insert(path, HandoutFile { role, content: Content::Copy(entry.into_path()) });
            is_any_taken = true;
        }
        match self.withheld.get(source).filter(|_| !is_any_taken && role != "picture") {
            None => Ok(()),
            Some(secret) => Err(Error::Usage(format!(
                "cannot hand out the {role} {}, because it is also {secret}; give it a file of its own",
                self.course.label(source)
            ))),
        }
    }

    fn add_pictures(&mut self, statement: &Path, destination: &Path) -> Result<()> {
        for picture in crate::spec::pictures_in(statement) {
            let below = picture.strip_prefix(files::folder_of(statement)).unwrap_or(&picture);
            self.copy(&picture, &destination.join(below), "picture")?;
        }
        Ok(())
    }

    /// Writes the handout into the empty `folder`. If the result does not work, the folder is
    /// emptied again.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let write_one = |(path, item): (&PathBuf, &HandoutFile)| {
            let path = folder.join(path);
            item.write(&path).or_usage(format_args!("cannot write {}", path.display()))
        };
        let outcome =
            self.files.iter().try_for_each(write_one).and_then(|()| self.check_written(folder));
        if outcome.is_err() {
            let _ = files::empty_folder(folder);
        }
        outcome
    }

    /// Checks that the handout loads, and that its programs build without the withheld files.
    fn check_written(&self, folder: &Path) -> Result<()> {
        let written = crate::spec::load(&folder.canonicalize().or_usage(folder.display())?)?;
        let withheld: Vec<String> = self.withheld.keys().map(|it| self.course.label(it)).collect();
        for problem in written.problems.iter().filter(|_| !withheld.is_empty()) {
            let is_tool =
                |(role, path): &(FileRole, &Path)| *role != FileRole::Reference && path.is_dir();
            for (_, path) in problem.programs().into_iter().filter(is_tool) {
                let builder = &self.engine.builder;
                let built = match builder.recipe(&written, path, Purpose::Tool)? {
                    Ok(recipe) => {
                        self.engine.with_worker(|it| builder.build(&recipe, &mut it.tool))?
                    }
                    Err(rejection) => Err(rejection),
                };
                built.map_err(|rejection| {
                    Error::Usage(format!(
                        "{} does not build without what must stay secret ({}); give it its own copy of what it needs\n{rejection}",
                        written.label(path),
                        withheld.join(", ")
                    ))
                })?;
            }
        }
        Ok(())
    }

    fn prepare(&self, problem: &'a Problem) -> PreparedProblem<'a> {
        PreparedProblem::new(self.engine, self.course, problem)
    }
}

impl HandoutFile {
    fn write(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(files::folder_of(path))?;
        match &self.content {
            Content::Copy(source) => fs::copy(source, path).map(drop),
            Content::Folder => fs::create_dir_all(path),
            Content::Made(blob) => {
                files::copy(&mut blob.open()?, &mut File::create(path)?).map(drop)
            }
        }
    }

    fn mentions(&self, words: &str) -> bool {
        let Content::Copy(source) = &self.content else { return false };
        let mut bytes = Vec::new();
        let _ = File::open(source).and_then(|file| file.take(16 * MIB).read_to_end(&mut bytes));
        memchr::memmem::find(&bytes, words.as_bytes()).is_some()
    }
}
