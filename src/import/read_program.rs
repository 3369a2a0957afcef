//! Reads a program of a package, and finds out whether it can run here.

use std::path::Path;

use super::context::Import;
use super::package::base;
use super::program::PackageProgram;
use crate::model::{Error, Language, MIB, Result};

const MAX_BYTES: u64 = 32 * MIB;

/// Renames the two extensions that Kattis and gavel read differently.
fn with_our_extension(name: &str) -> String {
    match name.rsplit_once('.') {
        Some((stem, "C")) => format!("{stem}.cpp"),
        Some((stem, "py3")) => format!("{stem}.py"),
        _ => name.to_owned(),
    }
}

impl<'a> Import<'a> {
    pub(super) fn program(&self, path: &str) -> Result<PackageProgram> {
        let (package, mut bytes_left) = (self.package, MAX_BYTES);
        let is_folder = package.is_folder(path);
        let mut files = Vec::new();
        for file in package.files(path)? {
            let mut content = package.bytes(&file, MAX_BYTES)?;
            if let Some(text) =
                str::from_utf8(&content).ok().filter(|_| self.metadata.has_constants())
            {
                content = self.metadata.expand(package, &file, text)?.into_bytes();
            }
            bytes_left = bytes_left.checked_sub(content.len() as u64).ok_or_else(|| {
                package.fault(path, "it is larger than 32 MiB; keep only the sources in it")
            })?;
            let name = if is_folder { &file[path.len() + 1..] } else { base(&file) };
            files.push((with_our_extension(name), content));
        }
        let name = if is_folder { base(path).to_owned() } else { with_our_extension(base(path)) };
        Ok(PackageProgram { name, is_folder, files })
    }

    /// Its language, or else why it cannot be run here.
    pub(super) fn language_of(
        &self,
        program: &PackageProgram,
    ) -> Result<std::result::Result<&'a Language, String>> {
        let course = self.course;
        let mut sources = program.files.iter().filter_map(|(name, content)| {
            Some((course.languages.of_file(Path::new(name))?, content))
        });
        let Some((language, _)) = sources.clone().next() else {
            if program.name.ends_with(".ctd") || program.name.ends_with(".viva") {
                return Ok(Err("checktestdata and VIVA scripts cannot be run".to_owned()));
            }
            let extension = program.files.iter().find_map(|(name, _)| name.rsplit_once('.'));
            let is_binary = program.files.iter().all(|(_, content)| content.contains(&0));
            return Ok(Err(match extension {
                Some((_, extension)) if !is_binary => {
                    format!("the course has no language for .{extension} files")
                }
                _ => "not a source file".to_owned(),
            }));
        };
        if sources.any(|(language, content)| language.name == "python" && is_python_2(content)) {
            return Ok(Err("written in Python 2".to_owned()));
        }
        match self.engine.builder.toolchain(course, language) {
            Ok(_) => Ok(Ok(language)),
            Err(Error::Judge(_)) => Ok(Err(format!("{} is not installed", language.name))),
            Err(other) => Err(other),
        }
    }

    /// Why a checker or a validator cannot be run here.
    pub(super) fn why_tool_cannot_run(&self, tool: &PackageProgram) -> Result<Option<String>> {
        let has_script = tool.files.iter().any(|(name, _)| name == "build" || name == "run");
        Ok(if has_script { None } else { self.language_of(tool)?.err() })
    }
}

fn is_python_2(source: &[u8]) -> bool {
    let first_line = source.split(|byte| *byte == b'\n').next().unwrap_or_default();
    first_line.starts_with(b"#!") && memchr::memmem::find(first_line, b"python2").is_some()
}
