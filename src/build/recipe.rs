//! Decides, before anything runs, the commands that build a program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::crates::Crates;
use super::staged_sources::{StagedSources, harness, language_of};
use super::toolchain::fill;
use super::tree::{self, Tree};
use super::{BuildResult, Builder, Rejection, Toolchain, cargo};
use crate::cache::Key;
use crate::model::{Course, Language, SourceFile, text};

/// The built program's file. The name is hidden, so that it cannot clash with a submission's file.
pub(super) const BINARY: &str = ".program";

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// With the folder of files to lay over it, if the problem has one.
    Solution { include: Option<&'a Path> },
    /// A checker or the like. The teacher wrote it, so it may have `build` and `run` scripts.
    Tool,
}

#[derive(Clone)]
pub struct Recipe {
    /// Covers all that could change the program.
    pub key: Key,
    pub toolchain: Arc<Toolchain>,
    pub notes: Vec<String>,
    /// The submission's own sources, for reports.
    pub shown: Vec<SourceFile>,
    pub(super) files: Tree,
    pub(super) entry: String,
    pub(super) steps: Vec<Vec<String>>,
    pub(super) env: Vec<(String, String)>,
    /// What its steps may read.
    pub(super) readable: Vec<PathBuf>,
    /// Each file's name while it is built, and its own.
    renamed: Vec<(String, String)>,
}

impl Builder {
    pub fn recipe(
        &self,
        course: &Course,
        path: &Path,
        purpose: Purpose<'_>,
    ) -> BuildResult<Recipe> {
        let own = match tree::read(path)? {
            Ok(own) => own,
            Err(rejection) => return Ok(Err(rejection)),
        };
        if matches!(purpose, Purpose::Tool)
            && (own.contains_key("build") || own.contains_key("run"))
        {
            let staged = StagedSources::of_scripts(own);
            return self.compose(self.toolchain(course, &script_language(&staged.files))?, staged);
        }
        let language = match language_of(&own, &course.languages) {
            Ok(language) => language,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let harness = match purpose {
            Purpose::Solution { include: Some(folder) } => harness(folder, language)?,
            _ => Tree::new(),
        };
        self.compose(
            self.toolchain(course, language)?,
            StagedSources::new(own, path.is_file(), harness, language),
        )
    }

    pub(super) fn self_test_recipe(
        &self,
        toolchain: &Arc<Toolchain>,
        source: &str,
    ) -> BuildResult<Recipe> {
        let own = Tree::from([(
            format!("self_test.{}", toolchain.language.extensions[0]),
            source.into(),
        )]);
        self.compose(
            Arc::clone(toolchain),
            StagedSources::new(own, true, Tree::new(), &toolchain.language),
        )
    }

    fn compose(&self, toolchain: Arc<Toolchain>, staged: StagedSources) -> BuildResult<Recipe> {
        let language = &toolchain.language;
        let is_rust = language.name == "rust";
        let project = match (is_rust && staged.files.contains_key(cargo::MANIFEST))
            .then(|| cargo::read(&staged.files, language))
        {
            Some(Err(rejection)) => return Ok(Err(rejection)),
            other => other.and_then(Result::ok),
        };
        let Some(entry) = project.as_ref().map(|project| project.main.clone()).or(staged.entry)
        else {
            let message = format!(
                "cannot tell which file the program starts in; name it main.{}",
                language.extensions[0]
            );
            return Ok(Err(Rejection::uncompilable(message)));
        };
        let mentions = |name: &String| {
            let name = name.replace('-', "_");
            staged
                .files
                .values()
                .any(|content| memchr::memmem::find(content, name.as_bytes()).is_some())
        };
        let needs_crates = project.as_ref().map_or_else(
            || language.crates.keys().any(mentions),
            |project| !project.dependencies.is_empty(),
        );
        let crates = needs_crates.then(|| self.crates(&toolchain)).transpose()?;
        let crates_folder = crates.iter().map(|crates| crates.folder.clone());
        let mut recipe = Recipe {
            key: toolchain.key,
            readable: toolchain.readable.iter().cloned().chain(crates_folder).collect(),
            env: toolchain.env(),
            toolchain,
            notes: staged.notes,
            shown: staged.shown,
            files: staged.files,
            entry,
            steps: Vec::new(),
            renamed: staged.renamed,
        };
        if is_rust {
            recipe.add_rust_steps(project, crates.as_deref());
        } else if !recipe.toolchain.language.build.is_empty() {
            recipe.steps.push(recipe.step(&recipe.entry, BINARY, ""));
        }
        // The manifest, and so the steps, follow from the files; the steps hold paths of this process.
        let crates = crates.map(|crates| crates.key);
        let key_parts =
            (recipe.key, tree::key_of(&recipe.files), &recipe.entry, crates, self.host.isolation);
        recipe.key = Key::for_this_build(&key_parts);
        Ok(Ok(recipe))
    }
}

impl Recipe {
    /// The same recipe, with more arguments for the compiler in each step.
    pub fn with_flags(&self, flags: &[&str]) -> Recipe {
        let mut recipe = Recipe { key: Key::of(&(self.key, flags)), ..self.clone() };
        for step in &mut recipe.steps {
            step.extend(flags.iter().map(|flag| flag.to_string()));
        }
        recipe
    }

    /// Puts the student's own file names back into what a compiler or a program printed.
    pub fn restore_names(&self, text: &mut String) {
        for (staged, own) in
            self.renamed.iter().filter(|(staged, _)| text.contains(staged)).collect::<Vec<_>>()
        {
            *text = text.replace(staged, &text::one_line(own));
        }
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|name| self.toolchain.language.owns(Path::new(name)))
    }

    fn step(&self, source: &str, binary: &str, edition: &str) -> Vec<String> {
        // A name such as `-o.c` must not be taken for an option.
        let argument = |name: &str| {
            if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
        };
        let sources: Vec<String> = self.sources().map(|name| argument(name)).collect();
        let (source, binary) = (argument(source), format!("./{binary}"));
        fill(
            &self.toolchain.language.build,
            &[("source", &source), ("binary", &binary), ("dir", "."), ("edition", edition)],
            &sources,
        )
    }

    fn add_rust_steps(&mut self, project: Option<cargo::Project>, crates: Option<&Crates>) {
        let edition = project
            .as_ref()
            .map_or(&self.toolchain.language.edition, |project| &project.edition)
            .clone();
        let mut flags: Vec<String> = Vec::new();
        if let Some(crates) = crates {
            flags.push(format!("-Ldependency={}", crates.folder.display()));
            for (package, (own_name, file)) in &crates.libraries {
                let renames = project.iter().flat_map(|project| &project.dependencies);
                let rename = renames
                    .into_iter()
                    .find(|(name, real)| real == package && *name != package.replace('-', "_"));
                let name = rename.map_or(own_name, |(name, _)| name);
                flags.push(format!("--extern={name}={}", crates.folder.join(file).display()));
            }
        }
        if let Some(project) = project {
            self.env.extend(project.env);
            flags.extend(
                project.features.iter().map(|feature| format!("--cfg=feature=\"{feature}\"")),
            );
            if let Some((name, path)) = project.library {
                let file = format!("lib{name}.rlib");
                let own = ["--crate-type=rlib".to_owned(), format!("--crate-name={name}")];
                self.steps.push([&self.step(&path, &file, &edition), &own[..], &flags].concat());
                flags.push(format!("--extern={name}={file}"));
            }
        }
        let mut step = self.step(&self.entry, BINARY, &edition);
        for (flag, value) in [("--crate-name", "main"), ("--crate-type", "bin")] {
            if !step.iter().any(|word| word.starts_with(flag)) {
                step.push(format!("{flag}={value}"));
            }
        }
        self.steps.push([step, flags].concat());
    }
}

/// A folder with a `build` script, a `run` script or both, as in Kattis packages.
fn script_language(own: &Tree) -> Language {
    let build = Vec::from_iter(own.contains_key("build").then(|| "./build".to_owned()));
    Language { build, run: vec!["{source}".to_owned()], ..Language::new("script") }
}
