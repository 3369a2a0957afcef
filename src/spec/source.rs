//! One TOML file, and compiler-style messages that point into it.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::misplaced;
use super::values::Located;
use crate::files;
use crate::model::{MIB, text};

const MAX_SPEC_BYTES: u64 = 16 * MIB;
/// The errors shown for one file. Rendering each one costs a pass over the file.
const MAX_ERRORS: usize = 20;
const FORMAT: u32 = 1;

pub struct SpecSource {
    /// Relative to the course.
    name: String,
    folder: PathBuf,
    text: String,
    pub errors: Vec<String>,
}

impl SpecSource {
    /// Reads and parses a file. If there is no value, `errors` says why.
    pub fn parse<T: DeserializeOwned + JsonSchema>(
        root: &Path,
        path: &Path,
    ) -> (SpecSource, Option<T>) {
        let name = text::one_line(&path.strip_prefix(root).unwrap_or(path).to_string_lossy());
        let folder = files::folder_of(path).to_owned();
        let mut source = SpecSource { name, folder, text: String::new(), errors: Vec::new() };
        match files::read_text(path, MAX_SPEC_BYTES) {
            Ok(text) => source.text = text,
            Err(cause) => {
                let remedy = format!(
                    "a spec is a UTF-8 text file of at most {}",
                    text::size(MAX_SPEC_BYTES)
                );
                source.error_in_file(format_args!("cannot read this file: {cause}"), remedy);
                return (source, None);
            }
        }
        let value = source.deserialize();
        (source, value)
    }

    fn deserialize<T: DeserializeOwned + JsonSchema>(&mut self) -> Option<T> {
        let text = self.text.clone();
        let table = toml::de::DeTable::parse(&text);
        if let Err(error) = &table
            && let Some(span) = error.span()
            && let Some(remedy) = remedy_for_pasted_text(&text, span.start)
        {
            self.error_at(span, error.message(), remedy);
            return None;
        }
        let parsed = table.and_then(|table| {
            // A later format may have keys that we do not know, so look at this one first.
            if let Some(format) = table.get_ref().get("format")
                && text[format.span()] != FORMAT.to_string()
            {
                let remedy = format!(
                    "this gavel reads `format = {FORMAT}`; a later format needs a newer gavel"
                );
                self.error_at(format.span(), "unknown format", remedy);
                return Ok(None);
            }
            T::deserialize(toml::de::Deserializer::from(table)).map(Some)
        });
        parsed.unwrap_or_else(|error| {
            let span = error.span().unwrap_or(0..0);
            let (title, remedy) =
                explain::<T>(error.message(), text.get(span.clone()).unwrap_or(""));
            self.error_at(span, title, remedy);
            None
        })
    }

    /// A value as it was typed.
    pub fn text_at(&self, span: Range<usize>) -> &str {
        self.text.get(span).unwrap_or("")
    }

    /// The folder that the spec's paths are relative to.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Resolves a path that need not exist yet.
    pub fn future_path(&self, written: &str) -> PathBuf {
        files::resolved(&self.folder.join(written.replace('\\', "/")))
    }

    /// Calls `check`, and returns its errors in place of recording them.
    pub fn errors_of(&mut self, check: impl FnOnce(&mut SpecSource)) -> Vec<String> {
        let earlier = std::mem::take(&mut self.errors);
        check(self);
        std::mem::replace(&mut self.errors, earlier)
    }

    /// Whether further errors would not be shown.
    pub fn has_enough_errors(&self) -> bool {
        self.errors.len() >= MAX_ERRORS
    }

    pub fn error_at(&mut self, span: Range<usize>, title: impl Display, remedy: impl Display) {
        if !self.has_enough_errors() {
            // Only the first line of a long value is worth showing.
            let first_line =
                self.text.get(span.clone()).and_then(|text| text.lines().next()).unwrap_or("");
            let mark = AnnotationKind::Primary.span(span.start..span.start + first_line.len());
            let snippet = Snippet::source(&self.text).path(&self.name).annotation(mark);
            let (title, remedy) = (title.to_string(), remedy.to_string());
            let message = Level::ERROR.primary_title(&title).element(snippet);
            let help = Level::HELP.message(text::one_line(&remedy));
            self.errors.push(Renderer::styled().render(&[message.element(help)]));
        }
    }

    pub fn error_in_file(&mut self, title: impl Display, remedy: impl Display) {
        let (title, remedy) = (title.to_string(), remedy.to_string());
        let message =
            Level::ERROR.primary_title(&title).element(annotate_snippets::Origin::path(&self.name));
        self.errors
            .push(Renderer::styled().render(&[message.element(Level::HELP.message(&remedy))]));
    }

    /// Resolves a path that the spec gives. Records an error if it is not of the `wanted` kind.
    pub fn path(&mut self, written: &Located<String>, wanted: PathKind) -> PathBuf {
        let relative = written.replace('\\', "/");
        let path = self.folder.join(&relative);
        if (!wanted.fits(&path) || written.is_empty()) && !self.has_enough_errors() {
            let mut remedy = "paths are relative to the folder of this spec".to_owned();
            remedy.extend(self.path_hint(&relative, wanted).map(|hint| format!("; {hint}")));
            let title = format!("there is no {} `{}`", wanted.noun(), **written);
            self.error_at(written.span(), title, remedy);
        }
        path.canonicalize().unwrap_or(path)
    }

    /// Looks for a missing path in the folders nearby, and then for a similar name.
    fn path_hint(&self, relative: &str, wanted: PathKind) -> Option<String> {
        let path = self.folder.join(relative);
        if path.exists() {
            return None;
        }
        let shorter = relative.split_once('/').map(|(_, rest)| rest.to_owned());
        let own_folder = files::stem_of(Path::new(&self.name));
        let plain = relative.trim_start_matches("./");
        let longer = ["..", &own_folder, "../.."].map(|start| format!("{start}/{plain}"));
        let mut nearby = shorter.into_iter().chain(longer).filter(|other| !other.is_empty());
        if let Some(found) = nearby.find(|other| wanted.fits(&self.folder.join(other))) {
            return Some(format!("did you mean `{found}`?"));
        }
        let siblings = files::entries(files::folder_of(&path)).ok()?;
        let names: Vec<String> = siblings.iter().map(|sibling| files::name_of(sibling)).collect();
        let known = names.iter().map(String::as_str);
        (!names.is_empty()).then(|| text::suggest(&files::name_of(&path), known))
    }
}

#[derive(Clone, Copy)]
pub enum PathKind {
    File,
    Folder,
    FileOrFolder,
    Program,
}

impl PathKind {
    fn fits(self, path: &Path) -> bool {
        match self {
            PathKind::File => path.is_file(),
            PathKind::Folder => path.is_dir(),
            PathKind::FileOrFolder | PathKind::Program => path.is_file() || path.is_dir(),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            PathKind::File => "file",
            PathKind::Folder => "folder",
            PathKind::FileOrFolder => "file or folder",
            PathKind::Program => "source file or folder",
        }
    }
}

/// The remedy for a syntax error whose line has characters from a word processor or a web page.
fn remedy_for_pasted_text(text: &str, at: usize) -> Option<&'static str> {
    let start = text.get(..at)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?;
    let remedies: [(&[&str], &str); 4] = [
        (&["```"], "remove the lines of ```, which are Markdown and no part of the spec"),
        (&["\r"], "its lines end in CR alone; save it with LF or CRLF line ends"),
        (&["\u{a0}", "\u{3000}"], "replace the no-break or wide spaces with plain ones"),
        (&["“", "”", "‘", "’"], "replace the curly quotes with straight ones: \""),
    ];
    let is_there = |marks: &[&str]| marks.iter().any(|mark| line.contains(mark));
    remedies.into_iter().find(|(marks, _)| is_there(marks)).map(|(_, remedy)| remedy)
}

/// Splits a message from the parser into a title and a remedy.
fn explain<T: JsonSchema>(message: &str, culprit: &str) -> (String, String) {
    if message.starts_with("unknown field") {
        let mut quoted = message.split('`').skip(1).step_by(2);
        let key = quoted.next().unwrap_or(culprit);
        let remedy = misplaced::remedy::<T>(key).unwrap_or_else(|| text::suggest(key, quoted));
        return (format!("unknown key `{key}`"), remedy);
    }
    if let Some((title, remedy)) = message.split_once("; ") {
        return (title.to_owned(), remedy.to_owned());
    }
    match message.split_once(", expected ") {
        Some((title, "a sequence")) if title.ends_with("map") => (
            title.to_owned(),
            "a table that can repeat takes double brackets, as in [[case]]".to_owned(),
        ),
        Some((title, "literal string")) => (title.to_owned(), "put text in quotes".to_owned()),
        Some((title, expected)) => (title.to_owned(), format!("write {expected} here")),
        None => (
            message.to_owned(),
            "a spec is TOML: one `key = value` a line, each key once".to_owned(),
        ),
    }
}
