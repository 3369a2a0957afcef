//! A language as it is installed on this machine.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::header::Header;
use super::locate::{self, InstalledTool};
use super::read_paths::ReadPaths;
use crate::cache::{Cache, Key};
use crate::memo::OnceResult;
use crate::model::{Cancel, Context, Error, Language, LanguageInfo, Result};

pub struct Toolchain {
    /// With the real path of each tool in its commands.
    pub language: Language,
    pub version: String,
    /// Covers the settings, the tools' own bytes and their version, and what the `read` paths hold.
    pub key: Key,
    pub(super) readable: Vec<PathBuf>,
    /// The stamp of the `read` paths, from when they were added to the key.
    read_stamp: Option<Key>,
    pub(super) self_test: OnceResult<()>,
    /// The self-test without the cache. It runs before a compile error is blamed on a source.
    pub(super) fresh_self_test: OnceResult<()>,
    /// The same for Rust with a library, which needs more of the sandbox.
    pub(super) library_self_test: OnceResult<()>,
    pub(super) header: Header,
}

impl Toolchain {
    pub(super) fn find(language: &Language, course: &Path) -> Result<Toolchain> {
        let mut language = language.clone();
        let name = language.name.clone();
        let mut tools: Vec<InstalledTool> = Vec::new();
        for command in [&mut language.build, &mut language.run] {
            if let Some(word) =
                command.first_mut().filter(|word| !word.contains('{') && !word.starts_with("./"))
            {
                let tool = locate::locate(word, course).ok_or_else(|| {
                    Error::Judge(format!(
                        "`{word}` was not found, and {name} programs need it; install it and put it on PATH, \
                         or name another under [languages.{name}] in gavel.toml"
                    ))
                })?;
                *word = tool.path.to_string_lossy().into_owned();
                tools.push(tool);
            }
        }
        let version = match tools.first() {
            Some(tool) if !language.version.is_empty() => {
                locate::ask(&tool.path, &language.version, course).unwrap_or_default()
            }
            _ => String::new(),
        };
        // rustc links through `cc`, and gcc assembles with `as`. Neither need be in /usr/bin.
        let linker =
            locate::locate("cc", course).filter(|_| ["rust", "c", "cpp"].contains(&name.as_str()));
        let wants_static = language.build.iter().any(|word| word == "{static}");
        let is_static = wants_static
            && linker.as_ref().is_some_and(|linker| locate::has_static_libc(&linker.path));
        let interpreter = language.run.first().cloned().unwrap_or_default();
        language.build = language
            .build
            .iter()
            .flat_map(|word| match word.as_str() {
                "{static}" if is_static => vec![
                    "-Ctarget-feature=+crt-static".to_owned(),
                    "-Crelocation-model=static".to_owned(),
                ],
                "{static}" => Vec::new(),
                _ => vec![word.replace("{interpreter}", &interpreter)],
            })
            .collect();
        tools.extend(linker);

        let mut folders: Vec<String> = tools
            .iter()
            .map(|tool| crate::files::folder_of(&tool.path).display().to_string())
            .collect();
        folders.extend(["/usr/bin".to_owned(), "/bin".to_owned()]);
        folders.dedup();
        language.env.entry("PATH".to_owned()).or_insert_with(|| folders.join(":"));

        let hash = |tool: &InstalledTool| {
            File::open(&tool.path)
                .and_then(|mut file| Key::of_stream(&mut file))
                .or_judge(tool.path.display())
        };
        let hashes: Vec<Key> = tools.iter().map(hash).collect::<Result<_>>()?;
        let extra = language.read.iter().flat_map(|pattern| locate::expand(pattern));
        let mut readable: Vec<PathBuf> =
            tools.into_iter().flat_map(|tool| tool.readable).chain(extra).collect();
        readable.sort();
        readable.dedup();
        // The time factor and the crates do not affect every build, so other keys cover them.
        let settings = Language {
            time_factor: 1.0,
            crates: Default::default(),
            dev_crates: Default::default(),
            ..language.clone()
        };
        Ok(Toolchain {
            key: Key::of(&(settings, &version, hashes)),
            language,
            version: version.lines().next().unwrap_or("").to_owned(),
            readable,
            read_stamp: None,
            self_test: OnceResult::default(),
            fresh_self_test: OnceResult::default(),
            library_self_test: OnceResult::default(),
            header: Header::default(),
        })
    }

    /// Adds the contents of the `read` paths to the key. This is apart from `find`, so that a path
    /// that programs may not read is refused before it is hashed.
    pub(super) fn with_read_paths(self, cache: &Cache, cancel: &Cancel) -> Result<Toolchain> {
        let paths = ReadPaths::list(&self.language, cancel)?;
        let key = Key::of(&(self.key, paths.key(cache, cancel)?));
        Ok(Toolchain { key, read_stamp: Some(paths.stamp()), ..self })
    }

    /// Whether no file in the `read` paths has changed since they were added to the key.
    pub(super) fn is_current(&self, cancel: &Cancel) -> bool {
        ReadPaths::list(&self.language, cancel).is_ok_and(|it| Some(it.stamp()) == self.read_stamp)
    }

    /// The path of a tool beside the course's rustc. The course's build command may be a script.
    pub(super) fn rust_tool(&self, name: &str, remedy: &str) -> Result<String> {
        let own = self.language.build.first().map(PathBuf::from).filter(|it| it.ends_with("rustc"));
        let rustc = own.or_else(|| Some(locate::locate("rustc", Path::new("/"))?.path));
        let tool = rustc.map(|rustc| rustc.with_file_name(name)).filter(|tool| tool.is_file());
        let missing =
            || Error::Judge(format!("`{name}` was not found beside `rustc`, and {remedy}"));
        Ok(tool.ok_or_else(missing)?.display().to_string())
    }

    pub fn info(&self) -> LanguageInfo {
        let language = &self.language;
        LanguageInfo {
            name: language.name.clone(),
            version: self.version.clone(),
            build: language.build.clone(),
            run: language.run.clone(),
            time_factor: language.time_factor,
        }
    }

    pub(super) fn env(&self) -> Vec<(String, String)> {
        self.language.env.clone().into_iter().collect()
    }
}

/// Fills in a command's placeholders. `{sources}` becomes a word for each file.
pub(super) fn fill(command: &[String], values: &[(&str, &str)], sources: &[String]) -> Vec<String> {
    let fill_word = |word: &str| {
        // In one pass, so that a file's name is never itself read as a placeholder.
        let mut pieces = word.split('{');
        let mut filled = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            let known = piece.split_once('}').and_then(|(name, rest)| {
                Some((values.iter().find(|(known, _)| *known == name)?.1, rest))
            });
            filled.extend(<[&str; 2]>::from(known.unwrap_or(("{", piece))));
        }
        filled
    };
    command
        .iter()
        .flat_map(|word| if word == "{sources}" { sources.to_vec() } else { vec![fill_word(word)] })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_never_read_as_a_placeholder() {
        let command = ["{source}", "-o{binary}", "${HOME}", "{sources}"].map(str::to_owned);
        let values = [("source", "{binary}.c"), ("binary", "out")];
        let filled = fill(&command, &values, &["a.c".to_owned(), "b.c".to_owned()]);
        assert_eq!(filled, ["{binary}.c", "-oout", "${HOME}", "a.c", "b.c"]);
    }
}
