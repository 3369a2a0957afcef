//! Finds the programs among a student's files: Cargo projects, and sources with what they import.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;

use crate::class::names::{self, ProblemNames};
use crate::class::upload::student_files::File;
use crate::files;
use crate::model::{Language, Languages, MIB};

const MANIFEST: &str = "Cargo.toml";

/// How plainly a name says that a program is the one to grade.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum NameStrength {
    Other,
    /// A Cargo project, or a file called `main`.
    Main,
    NamedForProblem,
}

pub struct Candidate {
    /// The source that it starts in, or its manifest. Like the rest, an index into the files.
    pub entry: usize,
    pub shown: String,
    /// By its own name, or else by that of the nearest folder that names one.
    pub problem: Option<usize>,
    pub strength: NameStrength,
    /// For one of several programs in a Cargo project, its source.
    pub target: Option<usize>,
    /// What a Cargo project holds besides its manifest.
    members: Vec<usize>,
}

pub struct ProgramFinder<'a> {
    files: &'a [File],
    names: &'a ProblemNames,
    facts: Vec<Facts<'a>>,
    /// The files that each word could stand for.
    by_word: HashMap<&'a str, Vec<usize>>,
}

#[derive(Default)]
struct Facts<'a> {
    language: Option<&'a Language>,
    has_main: bool,
    /// The words in it that may name another of the files.
    mentions: BTreeSet<&'a str>,
}

impl<'a> ProgramFinder<'a> {
    pub fn new(files: &'a [File], languages: &'a Languages, names: &'a ProblemNames) -> Self {
        let mut by_word: HashMap<&str, Vec<usize>> = HashMap::new();
        for (at, file) in files.iter().enumerate() {
            let word = match stem(file) {
                "mod" | "__init__" => file.folder().last().map_or("", String::as_str),
                stem => stem,
            };
            for word in BTreeSet::from([word, names::without_copy_marks(word)]) {
                by_word.entry(word).or_default().push(at);
            }
        }
        let study = |file: &File| {
            let language = languages.of_file(Path::new(file.name()));
            if language.is_none() && !is_header(file) {
                return Facts::default();
            }
            let text = text_of(file);
            // Java names a class with no import.
            let is_java = language.is_some_and(|language| language.name == "java");
            let imports = |line: &&str| {
                is_java
                    || ["mod ", "import", "include", "require", "#[path"]
                        .iter()
                        .any(|word| line.contains(word))
            };
            let words = text.lines().filter(imports).flat_map(|line| {
                line.split(|part: char| !part.is_alphanumeric() && !"_-".contains(part))
            });
            let mentions = words.filter_map(|word| Some(*by_word.get_key_value(word)?.0)).collect();
            let has_main =
                [" main(", " main (", "\nmain(", "__main__"].iter().any(|mark| text.contains(mark));
            Facts { language, has_main, mentions }
        };
        let facts = files.iter().map(study).collect();
        ProgramFinder { files, names, facts, by_word }
    }

    pub fn is_source(&self, file: usize) -> bool {
        self.facts[file].language.is_some()
    }

    pub fn programs(&self) -> Vec<Candidate> {
        let mut programs: Vec<Candidate> =
            (0..self.files.len()).flat_map(|at| self.project(at)).collect();
        let taken: BTreeSet<usize> =
            programs.iter().flat_map(|program| &program.members).copied().collect();
        let is_project_extra = |at: usize| {
            programs.iter().any(|program| {
                let rest = self.files[at].path.strip_prefix(self.files[program.entry].folder());
                matches!(rest, Some([first, _, ..]) if ["tests", "benches", "examples"].contains(&first.as_str()))
            })
        };
        let loose: Vec<usize> = (0..self.files.len())
            .filter(|at| self.is_source(*at) && !taken.contains(at) && !is_project_extra(*at))
            .collect();
        let (mut imported, mut imported_by_main) = (BTreeSet::new(), BTreeSet::new());
        for at in &loose {
            let own = self.imports(*at, *at).into_iter().map(|(file, _)| file);
            if self.is_main(*at) { imported_by_main.extend(own) } else { imported.extend(own) }
        }
        let starts = |at: &usize| {
            self.facts[*at].has_main
                || self.is_main(*at)
                || !imported_by_main.contains(at)
                    && (self.named(*at).is_some() || !imported.contains(at))
        };
        let (mut entries, rest): (Vec<usize>, Vec<usize>) = loose.into_iter().partition(starts);
        // Files that only import one another: any of them could be the start.
        let reached: BTreeSet<usize> =
            entries.iter().flat_map(|at| self.closure(*at).into_keys()).collect();
        entries.extend(rest.into_iter().filter(|at| !reached.contains(at)));
        programs.extend(entries.into_iter().map(|entry| self.loose_program(entry)));
        programs
    }

    fn loose_program(&self, entry: usize) -> Candidate {
        let file = &self.files[entry];
        let by_module = || {
            let named: BTreeSet<usize> =
                self.closure(entry).keys().filter_map(|at| self.named(*at)).collect();
            named.first().copied().filter(|_| named.len() == 1 && self.is_main(entry))
        };
        let strength = match self.named(entry) {
            Some(_) => NameStrength::NamedForProblem,
            None if self.is_main(entry) => NameStrength::Main,
            None => NameStrength::Other,
        };
        let problem =
            self.named(entry).or_else(|| self.named_folder(file.folder())).or_else(by_module);
        Candidate {
            entry,
            shown: file.shown.clone(),
            problem,
            strength,
            target: None,
            members: Vec::new(),
        }
    }

    /// The programs of the package whose manifest this is.
    fn project(&self, entry: usize) -> Vec<Candidate> {
        let file = &self.files[entry];
        let manifest = if file.name() == MANIFEST { text_of(file) } else { return Vec::new() };
        let below = |folder: &[String]| -> Vec<usize> {
            let is_rust = |at: &usize| names::split_extension(self.files[*at].name()).1 == "rs";
            (0..self.files.len())
                .filter(|at| self.files[*at].folder().starts_with(folder))
                .filter(is_rust)
                .collect()
        };
        let mut members = below(&[file.folder(), &["src".to_owned()]].concat());
        let has_default = members
            .iter()
            .any(|at| self.files[*at].path[file.folder().len()..] == ["src", "main.rs"]);
        let is_named_in_manifest = |at: &usize| {
            let path = self.files[*at].path[file.folder().len()..].join("/");
            path == "build.rs" || manifest.contains(&format!("{path}\""))
        };
        members.extend(below(file.folder()).into_iter().filter(is_named_in_manifest));
        members.sort();
        members.dedup();
        if members.is_empty() || !manifest.contains("[package]") {
            return Vec::new();
        }
        let shown = file.shown.strip_suffix("/Cargo.toml").unwrap_or(&file.shown).to_owned();
        let target = |at: &usize| {
            let source = &self.files[*at];
            let inner_folder = &source.folder()[file.folder().len()..];
            let problem = self.named(*at).or_else(|| self.named_folder(inner_folder))?;
            self.facts[*at].has_main.then(|| Candidate {
                entry,
                shown: source.shown.clone(),
                problem: Some(problem),
                strength: NameStrength::NamedForProblem,
                target: Some(*at),
                members: members.clone(),
            })
        };
        let mut programs: Vec<Candidate> = members.iter().filter_map(target).collect();
        if programs.is_empty() || has_default {
            let table = manifest.parse::<toml::Table>().ok();
            let package =
                table.as_ref().and_then(|table| table.get("package")?.get("name")?.as_str());
            let own_folder = file.folder().last().and_then(|name| self.names.find(name));
            let problem = own_folder
                .or_else(|| self.names.find(package?))
                .or_else(|| self.named_folder(file.folder()));
            programs.push(Candidate {
                entry,
                shown,
                problem,
                strength: NameStrength::Main,
                target: None,
                members,
            });
        }
        programs
    }

    /// The files of a program, each with the path that it must have.
    pub fn program_files(
        &self,
        program: &Candidate,
        has_harness: bool,
    ) -> BTreeMap<usize, Vec<String>> {
        let own_path = |at: &usize| (*at, self.files[*at].path.clone());
        let mut program_files = self.closure(program.entry);
        for member in &program.members {
            let imports = self.imports(*member, program.entry).into_iter();
            program_files.extend(imports.filter(|(at, _)| {
                self.files[*at].folder().starts_with(self.files[program.entry].folder())
            }));
        }
        program_files.extend(program.members.iter().map(own_path));
        let entry = &self.files[program.entry];
        let is_plain_start = |at: &usize| self.facts[*at].has_main == (*at == program.entry);
        if let Some(language) = self.facts[program.entry].language
            && program_files.len() > 1
            && !has_harness
            && !compiles_all(language)
            && (self.is_main(program.entry) || !program_files.keys().all(is_plain_start))
        {
            let main = [entry.folder(), &[format!("main.{}", language.extensions[0])]].concat();
            if !program_files.values().any(|path| *path == main) {
                program_files.insert(program.entry, main);
            }
        }
        let shares = |depth: &usize| {
            program_files
                .values()
                .all(|path| path[..path.len() - 1].starts_with(&entry.path[..*depth]))
        };
        let depth = (0..=entry.folder().len()).rfind(shares).unwrap_or(0);
        program_files.into_iter().map(|(at, path)| (at, path[depth..].to_vec())).collect()
    }

    /// A source, and all that it imports in any number of steps.
    fn closure(&self, entry: usize) -> BTreeMap<usize, Vec<String>> {
        let mut found = BTreeMap::from([(entry, self.files[entry].path.clone())]);
        let mut unread = vec![entry];
        while let Some(next) = unread.pop() {
            for (at, path) in self.imports(next, entry) {
                found.entry(at).or_insert_with(|| {
                    unread.push(at);
                    path
                });
            }
        }
        found
    }

    /// What one file of the program that starts in `entry` imports, under the name that it uses.
    fn imports(&self, importer: usize, entry: usize) -> Vec<(usize, Vec<String>)> {
        let (home, language) = (self.files[entry].folder(), self.facts[entry].language);
        let links_all = language.is_some_and(compiles_all);
        let fits = |at: &usize| match (self.facts[*at].language, language) {
            _ if *at == importer || *at == entry => false,
            (Some(own), Some(wanted)) => {
                own.name == wanted.name && !(links_all && self.facts[*at].has_main)
            }
            (Some(own), None) => own.name == "rust",
            (None, _) => !["pdf", "docx", "exe", "o", "class", "toml", ""]
                .contains(&&*names::split_extension(self.files[*at].name()).1),
        };
        let mut found = Vec::new();
        for word in &self.facts[importer].mentions {
            let (near, far): (Vec<usize>, Vec<usize>) = self.by_word[word]
                .iter()
                .copied()
                .filter(fits)
                .partition(|at| self.files[*at].folder().starts_with(home));
            let mut chosen =
                if near.is_empty() && links_all && far.len() <= 2 { far } else { near };
            // `util-1.rs` stands in for `util.rs`, unless that is there too.
            chosen.sort_by_key(|at| stem(&self.files[*at]) != *word);
            let mut paths = BTreeSet::new();
            for at in chosen {
                let file = &self.files[at];
                let name = match names::without_copy_marks(stem(file)) == *word {
                    true => file.name().replacen(stem(file), word, 1),
                    false => file.name().to_owned(),
                };
                let path = [file.folder(), &[name]].concat();
                found.extend(paths.insert(path.clone()).then_some((at, path)));
            }
        }
        // In C a function can be declared by hand, and so used with no import.
        if importer == entry
            && self.facts[entry].has_main
            && links_all
            && language.is_some_and(|own| own.name != "java")
        {
            let is_beside = |at: &usize| {
                self.is_source(*at)
                    && self.files[*at].folder() == home
                    && (self.is_main(entry) || self.named(*at).is_none())
            };
            let is_new = |at: &usize| !found.iter().any(|(known, _)| known == at);
            let beside: Vec<usize> =
                (0..self.files.len()).filter(is_beside).filter(fits).filter(is_new).collect();
            found.extend(beside.into_iter().map(|at| (at, self.files[at].path.clone())));
        }
        found
    }

    fn is_main(&self, file: usize) -> bool {
        names::without_copy_marks(stem(&self.files[file]))
            .trim_matches('_')
            .eq_ignore_ascii_case("main")
    }

    fn named(&self, file: usize) -> Option<usize> {
        self.names.find(stem(&self.files[file]))
    }

    fn named_folder(&self, folder: &[String]) -> Option<usize> {
        folder.iter().rev().find_map(|name| self.names.find(name))
    }
}

fn stem(file: &File) -> &str {
    names::split_extension(file.name()).0
}

fn is_header(file: &File) -> bool {
    ["h", "hpp"].contains(&&*names::split_extension(file.name()).1)
}

fn compiles_all(language: &Language) -> bool {
    language.build.iter().any(|word| word == "{sources}")
}

/// The start of a file, which is where its imports are. Empty if it cannot be read.
fn text_of(file: &File) -> String {
    let mut bytes = Vec::new();
    let _ =
        files::open_regular(&file.stored).and_then(|file| file.take(MIB).read_to_end(&mut bytes));
    encoding_rs::UTF_8.decode(&bytes).0.into_owned()
}
