//! Reads the files of a submission, and turns its sources into UTF-8.

use std::collections::BTreeMap;
use std::path::Path;

use super::tree::{self, Tree};
use super::{BuildResult, cargo, java};
use crate::model::{Course, Languages, SourceFile, paths, text};

const MAX_SHOWN_BYTES: usize = 64 << 10;
const HEADERS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "ipp", "tpp"];
/// Documents and compiled files. No build reads them, and they can be large.
#[rustfmt::skip]
const NEVER_BUILT: [&str; 17] = [
    "pdf", "doc", "docx", "odt", "ppt", "pptx", "xlsx", "mp4", "mov", "avi", "mkv",
    "exe", "o", "class", "pyc", "pdb", "gch",
];

/// The files of a submission or a tool.
#[derive(Clone, Default)]
pub struct Submitted {
    /// By the name that each file has while it is built.
    pub files: Tree,
    /// The student's own name for each file that was renamed or moved.
    pub own_names: BTreeMap<String, String>,
    /// Files that were not read, each with the reason.
    pub left_out: Vec<(String, &'static str)>,
    /// Files that had bytes which are not valid in their encoding.
    pub damaged: Vec<String>,
}

pub fn is_header(name: &str) -> bool {
    HEADERS.contains(&&*paths::extension(name))
}

/// Whether this is a source, a header or a manifest.
pub fn is_code(name: &str, languages: &Languages) -> bool {
    languages.of_file(Path::new(name)).is_some() || is_header(name) || cargo::is_manifest(name)
}

/// The text of every source in a file or a folder of the course's own.
pub fn sources_in(course: &Course, path: &Path) -> Vec<SourceFile> {
    let Ok(Ok(found)) = Submitted::read(course, path) else { return Vec::new() };
    found.shown(found.files.keys().filter(|name| is_code(name, &course.languages)))
}

pub fn is_never_built(name: &str, languages: &Languages) -> bool {
    NEVER_BUILT.contains(&&*paths::extension(name)) && !is_code(name, languages)
}

impl Submitted {
    /// Reads a submission. If it is the course's root, the course's own files are no part of it.
    pub fn read(course: &Course, path: &Path) -> BuildResult<Submitted> {
        let own = ["problems", "submissions", "gavel.toml"].map(|name| course.root.join(name));
        let need = |file: &Path| match file.to_string_lossy() {
            _ if own.iter().any(|own| own == file) => tree::Need::Skipped,
            name if is_code(&name, &course.languages) => tree::Need::Required,
            name if file.is_file() && is_never_built(&name, &course.languages) => {
                tree::Need::Skipped
            }
            _ => tree::Need::Optional,
        };
        let read = tree::read_some(path, &need)?;
        Ok(read.map(|(files, left_out)| Submitted { left_out, ..Submitted::of(course, files) }))
    }

    pub fn of(course: &Course, files: Tree) -> Submitted {
        let mut submitted = Submitted { files, ..Submitted::default() };
        submitted.decode(course);
        for (name, new_name) in cargo::restored_layout(&submitted.files) {
            submitted.rename(&name, new_name);
        }
        submitted.name_java_files(&course.languages);
        submitted.drop_files_that_are_folders_too();
        submitted
    }

    pub fn own_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.own_names.get(name).map_or(name, String::as_str)
    }

    pub fn rename(&mut self, name: &str, new_name: String) {
        if let Some(content) = self.files.remove(name) {
            let own_name = self.own_names.remove(name).unwrap_or(name.to_owned());
            self.own_names.insert(new_name.clone(), own_name);
            self.files.insert(new_name, content);
        }
    }

    /// A note for each file that is still among the files, and was not valid text.
    pub fn encoding_notes(&self) -> Vec<String> {
        let own_names = self.files.keys().map(|name| self.own_name(name));
        let note = |name: &str| {
            format!(
                "{} is not UTF-8, so some bytes were replaced; save it as UTF-8, or give --encoding",
                text::one_line(name)
            )
        };
        own_names.filter(|name| self.damaged.iter().any(|it| it == name)).map(note).collect()
    }

    /// The text of these files, for reports.
    pub fn shown<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Vec<SourceFile> {
        let (mut shown, mut bytes_left) = (Vec::new(), MAX_SHOWN_BYTES);
        for name in names {
            let content = &self.files[name];
            let text = String::from_utf8_lossy(content).replace("\r\n", "\n");
            shown.push(SourceFile {
                name: text::one_line(self.own_name(name)),
                text: text::excerpt(text.as_bytes(), usize::MAX, bytes_left),
            });
            bytes_left = bytes_left.saturating_sub(content.len());
        }
        shown
    }

    /// Renaming can give a file the name of a folder, and the two could not be written together.
    fn drop_files_that_are_folders_too(&mut self) {
        let is_folder = |name: &&String| {
            let start = format!("{name}/");
            self.files
                .range(start.clone()..)
                .next()
                .is_some_and(|(next, _)| next.starts_with(&start))
        };
        for name in Vec::from_iter(self.files.keys().filter(is_folder).cloned()) {
            self.files.remove(&name);
        }
    }

    fn decode(&mut self, course: &Course) {
        for (name, content) in &mut self.files {
            let has_bom = encoding_rs::Encoding::for_bom(content).is_some();
            let is_binary = content.contains(&0) && !has_bom;
            let is_plain = !has_bom && str::from_utf8(content).is_ok();
            if !is_code(name, &course.languages) || is_plain || is_binary {
                continue;
            }
            let (text, _, was_lossy) = course.encoding.decode(content);
            if !has_bom && paths::extension(name) == "py" && declares_its_encoding(&text) {
                continue;
            }
            if was_lossy {
                self.damaged.push(name.clone());
            }
            *content = text.into_owned().into_bytes();
        }
    }

    /// Gives each Java file the name of its public class, as javac demands.
    fn name_java_files(&mut self, languages: &Languages) {
        let Some(language) = languages.named("java") else { return };
        // Eclipse writes this by default. A program runs from the class path, which needs no module.
        self.files.retain(|name, _| paths::name(name) != "module-info.java");
        let sources = self.files.keys().filter(|name| language.owns(Path::new(name)));
        for name in Vec::from_iter(sources.cloned()) {
            let class = java::public_type(&self.files[&name]).filter(|class| class.len() < 200);
            let file = format!("{}.java", class.as_deref().unwrap_or(paths::stem(&name)));
            let beside = paths::join(paths::folder(&name), &file);
            // Solutions to two problems may both have a class `Main`.
            if beside != name && self.files.contains_key(&beside) {
                self.rename(&name, format!("{name}.d/{file}"));
            } else if beside != name {
                self.rename(&name, beside);
            }
        }
    }
}

/// Whether a Python file names an encoding other than UTF-8. Python then decodes it by itself.
fn declares_its_encoding(text: &str) -> bool {
    text.lines().take(2).any(|line| {
        line.starts_with('#') && line.contains("coding") && !line.to_lowercase().contains("utf")
    })
}
