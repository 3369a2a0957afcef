//! A submission's files as they will be built: decoded, renamed and with the harness laid over them.

use std::path::Path;

use super::tree::{self, Tree};
use super::{Rejection, cargo, java};
use crate::files;
use crate::model::{Language, Languages, Result, SourceFile, text};

/// What a single file is called while it is built. Its own name may be one that no tool accepts,
/// and this way two copies under different names are one build.
const STAGED_NAME: &str = "solution";
/// Its name where a harness starts in a file that is itself called `solution`.
const SECOND_STAGED_NAME: &str = "submission";
const MAX_SHOWN_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct StagedSources {
    pub files: Tree,
    pub entry: Option<String>,
    pub renamed: Vec<(String, String)>,
    pub notes: Vec<String>,
    pub shown: Vec<SourceFile>,
}

impl StagedSources {
    pub fn new(own: Tree, is_single: bool, harness: Tree, language: &Language) -> StagedSources {
        let mut staged = StagedSources::default();
        let mut bytes_left = MAX_SHOWN_BYTES;
        let harness = harness_for(harness, &own, language);
        let is_taken = harness.keys().any(|name| has_staged_name(name, language));
        let staged_name = if is_taken { SECOND_STAGED_NAME } else { STAGED_NAME };
        for (name, mut content) in own {
            let mut new_name = name.clone();
            if is_text(&name, language) {
                staged.decode(&name, &mut content, language);
                staged.shown.push(SourceFile {
                    name: text::one_line(&name),
                    text: shown_text(&content, bytes_left),
                });
                bytes_left = bytes_left.saturating_sub(content.len());
                let class =
                    (language.name == "java").then(|| java::public_type(&content)).flatten();
                if let Some(stem) = class
                    .as_deref()
                    .filter(|class| class.len() < 200)
                    .or(is_single.then_some(staged_name))
                {
                    new_name = Path::new(&name)
                        .with_file_name(format!("{stem}.{}", language.extensions[0]))
                        .display()
                        .to_string();
                }
            }
            if new_name != name {
                // A harness may look for the file under the name that the teacher asked for.
                if !harness.is_empty() && !language.build.iter().any(|word| word == "{sources}") {
                    staged.files.insert(name.clone(), content.clone());
                }
                staged
                    .renamed
                    .push((files::name_of(Path::new(&new_name)), files::name_of(Path::new(&name))));
            }
            staged.entry = is_single.then(|| new_name.clone());
            staged.files.insert(new_name, content);
        }
        let own_entry = staged.entry.take().or_else(|| entry_of(&staged.files, language));
        staged.entry = starting_file(&harness, language).or(own_entry);
        for (name, mut content) in harness {
            if is_text(&name, language) {
                staged.decode(&name, &mut content, language);
            }
            staged.files.insert(name, content);
        }
        staged
    }

    /// A tool's folder with `build` and `run` scripts, which must start however they were saved.
    pub fn of_scripts(mut files: Tree) -> StagedSources {
        for (_, script) in files.iter_mut().filter(|(name, _)| ["build", "run"].contains(&&***name))
        {
            // `run` may be a compiled program.
            if let (text, _, false) = encoding_rs::UTF_8.decode(script) {
                let shell = if text.starts_with("#!") { "" } else { "#!/bin/sh\n" };
                *script = format!("{shell}{}", text.replace("\r\n", "\n")).into_bytes();
            }
        }
        StagedSources { entry: Some("run".to_owned()), files, ..StagedSources::default() }
    }

    fn decode(&mut self, name: &str, content: &mut Vec<u8>, language: &Language) {
        let (text, _, was_lossy) = encoding_rs::UTF_8.decode(content);
        // Python reads such a declaration itself.
        if was_lossy
            && language.name == "python"
            && text.lines().take(2).any(|line| {
                line.starts_with('#')
                    && line.contains("coding")
                    && !line.to_lowercase().contains("utf")
            })
        {
            return;
        }
        if was_lossy {
            self.notes.push(format!(
                "{} is not UTF-8, so some bytes were replaced; save it as UTF-8",
                text::one_line(name)
            ));
        }
        *content = text.into_owned().into_bytes();
    }
}

fn has_staged_name(name: &str, language: &Language) -> bool {
    let path = Path::new(name.strip_prefix("src/").unwrap_or(name));
    language.owns(path) && path.with_extension("") == Path::new(STAGED_NAME)
}

/// The harness as it is laid over this submission.
fn harness_for(mut harness: Tree, own: &Tree, language: &Language) -> Tree {
    // A teacher may keep a stub or a model beside the harness. It must not be graded as the student's.
    let start = starting_file(&harness, language);
    harness.retain(|name, _| !has_staged_name(name, language) || start.as_ref() == Some(name));
    let is_project = |name: &String| name == cargo::MANIFEST || name.starts_with("src/");
    if own.contains_key(cargo::MANIFEST) && !harness.keys().any(is_project) {
        return harness
            .into_iter()
            .map(|(name, content)| (format!("src/{name}"), content))
            .collect();
    }
    harness
}

fn shown_text(content: &[u8], bytes_left: usize) -> String {
    text::excerpt(
        String::from_utf8_lossy(content).replace("\r\n", "\n").as_bytes(),
        usize::MAX,
        bytes_left,
    )
}

fn is_text(name: &str, language: &Language) -> bool {
    language.owns(Path::new(name))
        || name.ends_with(".h")
        || name.ends_with(".hpp")
        || name == cargo::MANIFEST
}

fn is_named_main(name: &str) -> bool {
    files::stem_of(Path::new(name)).trim_matches('_').eq_ignore_ascii_case("main")
}

pub fn language_of<'a>(
    own: &Tree,
    languages: &'a Languages,
) -> std::result::Result<&'a Language, Rejection> {
    let among = |is_counted: &dyn Fn(&str) -> bool| {
        let mut found: Vec<&Language> = own
            .keys()
            .filter(|name| is_counted(name))
            .filter_map(|name| languages.of_file(Path::new(name)))
            .collect();
        found.sort_by_key(|language| &language.name);
        found.dedup_by_key(|language| &language.name);
        found
    };
    if let Some(rust) = languages.named("rust").filter(|_| own.contains_key(cargo::MANIFEST)) {
        return Ok(rust);
    }
    match (&among(&|_| true)[..], &among(&is_named_main)[..]) {
        ([only], _) | (_, [only]) => Ok(only),
        ([], _) => Err(Rejection::Refused(format!(
            "there is no source file here; the known extensions are {}",
            languages.extension_list()
        ))),
        _ => Err(Rejection::Refused(
            "it mixes several languages; name the file that it starts in `main`, with its extension"
                .to_owned(),
        )),
    }
}

/// The shallowest source that is named `main`, or else the only one that defines it.
fn starting_file(tree: &Tree, language: &Language) -> Option<String> {
    let sources = || tree.iter().filter(|(name, _)| language.owns(Path::new(name)));
    let named = sources()
        .map(|(name, _)| name)
        .filter(|name| is_named_main(name))
        .min_by_key(|name| name.matches('/').count());
    let marks: [&[u8]; 3] = [b" main(", b" main (", b"__main__"];
    let mut marked = sources().filter(|(_, content)| {
        marks.iter().any(|mark| memchr::memmem::find(content, mark).is_some())
    });
    let only_marked = marked.next().filter(|_| marked.next().is_none());
    named.or(only_marked.map(|(name, _)| name)).cloned()
}

fn entry_of(tree: &Tree, language: &Language) -> Option<String> {
    let sources: Vec<&String> = tree.keys().filter(|name| language.owns(Path::new(name))).collect();
    let builds_all = language.build.iter().any(|word| word == "{sources}");
    starting_file(tree, language).or_else(|| {
        sources.first().filter(|_| sources.len() == 1 || builds_all).map(|name| (*name).clone())
    })
}

/// The files that `include` lays over a submission: those in the language's own folder, if there is one.
pub fn harness(folder: &Path, language: &Language) -> Result<Tree> {
    let own_folder = Some(folder.join(&language.name)).filter(|own| own.is_dir());
    tree::read(own_folder.as_deref().unwrap_or(folder))?.map_err(|rejection| {
        crate::model::Error::Judge(format!("cannot include {}: {rejection}", folder.display()))
    })
}
