//! Builds a variant outside the sandbox, with the user's own tools. It still runs inside.

mod cargo;
mod process;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::recipe::Product;
use super::staged_sources::StagedSources;
use super::tree::Tree;
use super::{BuildResult, Builder, Recipe};
use crate::cache::Key;
use crate::files;
use crate::model::{Cancel, Context, Course, Error, GIB, HostBuild, Language, Result};

/// What reports give as the language of such a variant.
pub const HOST_LANGUAGE: &str = "binary";

/// The name of the main binary, and all the binaries by their names.
type Binaries = (String, Tree);

impl Builder {
    /// Builds it now. `host_recipe` gives the outcome.
    ///
    /// Two builds may write the same file, so this must not be called on two threads at once.
    pub fn build_on_host(&self, course: &Course, build: &HostBuild) {
        let _ = self.host_recipe(course, build);
    }

    /// The recipe's key is a hash of the binaries, so cached results last as long as those stay the same.
    pub fn host_recipe(&self, course: &Course, build: &HostBuild) -> BuildResult<Recipe> {
        self.host_builds.get(build.clone(), || {
            let cancel = &self.host.cancel;
            let built = match build {
                HostBuild::Cargo(build) => cargo::build(build, cancel)?,
                HostBuild::Command { command, folder, binary, env } => {
                    by_command((command, env), folder, binary, cancel)?
                }
            };
            match built {
                Ok(binaries) => self.recipe_of_binaries(course, binaries).map(Ok),
                Err(rejection) => Ok(Err(rejection)),
            }
        })
    }

    /// The next use builds each again, because its sources may have changed.
    pub fn forget_host_builds(&self) {
        self.host_builds.limit(0);
    }

    fn recipe_of_binaries(&self, course: &Course, (main, binaries): Binaries) -> Result<Recipe> {
        let known = course.languages.0.iter().flat_map(|it| it.out_of_memory.iter().cloned());
        let language = Language {
            run: vec!["{source}".to_owned()],
            out_of_memory: known.collect(),
            ..Language::new(HOST_LANGUAGE)
        };
        let toolchain = self.toolchain(course, &language)?;
        let recipe = self.compose(toolchain, StagedSources::starting_in(&main), None)?;
        let hashes = Vec::from_iter(binaries.iter().map(|(name, it)| (name, Key::of_bytes(it))));
        let key = Key::of(&(recipe.key, hashes));
        Ok(Recipe { key, product: Product::Prebuilt(Arc::new(binaries)), ..recipe })
    }
}

fn by_command(
    (words, env): (&[String], &BTreeMap<String, String>),
    folder: &Path,
    binary: &Path,
    cancel: &Cancel,
) -> BuildResult<Binaries> {
    if let [tool, arguments @ ..] = words {
        let mut command =
            Command::new(if tool.contains('/') { folder.join(tool) } else { tool.into() });
        let ran = process::run(command.args(arguments).envs(env).current_dir(folder), cancel)?;
        if !ran.status.success() {
            let printed = [&ran.stdout[..], &ran.stderr].concat();
            return ran.failure(&format!("`{tool}`"), &printed).map(Err);
        }
    }
    let (name, content) = (files::name_of(binary), read_binary(binary)?);
    if cfg!(target_os = "linux") && !content.starts_with(b"\x7fELF") && !content.starts_with(b"#!")
    {
        let remedy = "for a script or for Java, give the variant `source` in place of `binary`";
        return Err(Error::Judge(format!(
            "{name} is not a program that Linux can start; {remedy}"
        )));
    }
    Ok(Ok((name.clone(), Tree::from([(name, content)]))))
}

fn read_binary(path: &Path) -> Result<Vec<u8>> {
    let content = path.canonicalize().and_then(|real| files::read_regular(&real, GIB));
    content.or_judge(format_args!("cannot read the binary {}", path.display()))
}
