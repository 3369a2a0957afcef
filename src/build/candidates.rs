//! Lists the programs that a folder could be graded as.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::cargo::Package;
use super::inspect::SourceKind;
use super::survey::{Survey, is_named_main};
use crate::cache::Key;
use crate::model::paths;

/// How clearly something is the program to grade, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// A part of another program. It is graded only if the user names it.
    Part,
    /// No program can start in it. It is graded if there is nothing else, to get its compile error.
    Library,
    Test,
    Possible,
    Program,
    /// A file called `main`, or what `cargo run` would start.
    Main,
    NamedForProblem,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    /// The file that it starts in, or a manifest that Cargo refuses.
    pub entry: String,
    /// What to call it, by the student's own names: that file, or the folder of its package.
    pub label: String,
    /// By its own name, or else by its folder, its package or a module that it uses.
    pub problem: Option<usize>,
    pub strength: Strength,
    /// Whether the student could have meant it instead of a stronger candidate.
    pub is_rival: bool,
    /// The files that it is made of, by the student's own names.
    pub files: BTreeSet<String>,
    /// The same for two copies of one program.
    pub contents: Key,
    pub(super) folder: String,
    /// An index into `Survey::packages`, and the name of the binary, if it is one.
    pub(super) package: Option<(usize, Option<String>)>,
}

impl Survey<'_> {
    /// `is_module` says, for the name of a language, whether a harness supplies the `main`.
    /// `needs_program` is false if every case is a test or a lint.
    pub(super) fn candidates(
        &self,
        is_module: &BTreeMap<String, bool>,
        needs_program: bool,
    ) -> Vec<Candidate> {
        let keys = self.file_keys();
        let mut all = Vec::new();
        for (index, package) in self.packages.iter().enumerate() {
            let is_library = !needs_program
                && package.library.is_some()
                && default_binary(package).is_none()
                && package.binaries.iter().all(|(name, _)| self.names.find(name).is_none());
            let is_module = is_library || is_module.get("rust") == Some(&true);
            all.extend(self.of_package(index, is_module, &keys));
        }
        let under_harness = |name: &str| {
            self.language_of(name).is_some_and(|it| is_module.get(&it.name) == Some(&true))
        };
        let users = self.users();
        for name in self.facts.keys() {
            let users = users.get(name.as_str()).map_or(&[][..], Vec::as_slice);
            let strength = match under_harness(name) {
                true => self.strength_of_module(name, users),
                false => self.strength_of_program(name, users),
            };
            let mut candidate = self.of_source(name, strength, users, &keys);
            // Any module that nothing else uses could hold the functions that a harness calls.
            candidate.is_rival |= under_harness(name) && strength > Strength::Test;
            all.push(candidate);
        }
        // Sources that only use each other: any of them could be the start.
        if all.iter().all(|candidate| candidate.strength == Strength::Part) {
            all.iter_mut().for_each(|candidate| candidate.strength = Strength::Library);
        }
        all
    }

    pub(super) fn file_keys(&self) -> FileKeys<'_> {
        let files = self.submitted.files.iter();
        files.map(|(name, content)| (name.as_str(), Key::of_bytes(content))).collect()
    }

    /// For each file, the sources that include or use it. Tests do not count.
    fn users(&self) -> HashMap<&str, Vec<&str>> {
        let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
        for (user, facts) in self.facts.iter().filter(|(name, _)| !self.is_test(name)) {
            for used in facts.includes.iter().chain(&facts.uses) {
                users.entry(used).or_default().push(user);
            }
        }
        users
    }

    fn strength_of_program(&self, name: &str, users: &[&str]) -> Strength {
        let (kind, is_named) = (self.facts[name].kind, self.own_problem(name).is_some());
        let is_in_main = |user: &&str| {
            is_named_main(user)
                && (self.facts[*user].includes.contains(name) || kind != SourceKind::Program)
        };
        // Two classes may refer to each other, and that makes neither a part of the other.
        let is_used = users.iter().any(|user| match self.facts[*user].kind {
            SourceKind::Library => kind != SourceKind::Program && kind != SourceKind::Script,
            _ => !self.facts[name].uses.contains(*user),
        });
        match kind {
            SourceKind::Library if is_used || self.is_test(name) || self.has_start_nearby(name) => {
                Strength::Part
            }
            SourceKind::Library => Strength::Library,
            _ if self.is_in_test_folder(name) => Strength::Test,
            _ if is_named && !users.iter().any(is_in_main) => Strength::NamedForProblem,
            _ if is_named_main(name) => Strength::Main,
            _ if is_used => Strength::Part,
            _ if self.is_test(name) => Strength::Test,
            SourceKind::Program => Strength::Program,
            SourceKind::Script | SourceKind::Unknown => Strength::Possible,
        }
    }

    /// Whether a library's project has a source that could use it, and is not for another problem.
    fn has_start_nearby(&self, name: &str) -> bool {
        let could_start = |(other, facts): (&String, &super::inspect::Facts)| {
            facts.kind == SourceKind::Unknown
                && self.own_problem(other).is_none()
                && self.home_of(other) == self.home_of(name)
                && !self.is_test(other)
        };
        self.facts.iter().any(could_start)
    }

    /// Under a harness the student sends functions, and a `main` is only their own test of those.
    fn strength_of_module(&self, name: &str, users: &[&str]) -> Strength {
        let is_library = |name: &str| self.facts[name].kind == SourceKind::Library;
        let stem = paths::stem(name).to_lowercase();
        let is_in_crate = users.iter().any(|user| paths::name(user) == "lib.rs");
        match self.facts[name].kind {
            _ if self.is_test(name) => Strength::Test,
            _ if stem == "solution" => Strength::NamedForProblem,
            _ if self.own_problem(name).is_some() && !is_in_crate => Strength::NamedForProblem,
            _ if users.iter().any(|user| is_library(user)) => Strength::Part,
            _ if stem == "lib" => Strength::Main,
            SourceKind::Library | SourceKind::Unknown => Strength::Program,
            SourceKind::Script | SourceKind::Program => Strength::Possible,
        }
    }

    fn of_source(
        &self,
        name: &str,
        strength: Strength,
        users: &[&str],
        keys: &FileKeys,
    ) -> Candidate {
        let (kind, mut files) = (self.facts[name].kind, self.closure(name));
        let links_all = self.language_of(name).is_some_and(|it| it.builds_all_sources());
        // What a source that does not compile is linked with is not known.
        if kind == SourceKind::Unknown && links_all && strength >= Strength::Main {
            let is_nearby = |other: &&String| {
                self.facts[*other].kind == SourceKind::Library
                    && self.folder_of(other) == self.folder_of(name)
            };
            files.extend(self.facts.keys().filter(is_nearby).cloned());
        }
        let of_modules: BTreeSet<usize> =
            files.iter().filter_map(|it| self.own_problem(it)).collect();
        let by_module = of_modules.first().copied().filter(|_| of_modules.len() == 1);
        let is_clear_start = |user: &&str| is_named_main(user) || self.own_problem(user).is_some();
        let is_rival = match strength {
            _ if self.is_in_test_folder(name) => false,
            // A Python file may start its work in a way that looks like a definition.
            _ if kind == SourceKind::Library => {
                users.is_empty() && name.ends_with(".py") && is_clear_start(&name)
            }
            Strength::Part => kind != SourceKind::Unknown && !users.iter().any(is_clear_start),
            Strength::Test => {
                kind != SourceKind::Unknown
                    && files.iter().all(|it| it == name || !self.facts.contains_key(it))
            }
            _ => true,
        };
        let label = self.submitted.own_name(name);
        let problem = self.problem_of(name).or(by_module);
        Candidate { problem, is_rival, ..self.candidate(name, label, strength, &files, keys) }
    }

    fn of_package(&self, index: usize, is_module: bool, keys: &FileKeys) -> Vec<Candidate> {
        let package = &self.packages[index];
        let folder = paths::folder(&package.manifest);
        let is_member = |name: &&String| {
            name.ends_with(".rs") && paths::lies_in(name, folder) && !self.facts.contains_key(*name)
        };
        let files = self.submitted.files.keys().filter(is_member).chain([&package.manifest]);
        let files: BTreeSet<String> = files.cloned().collect();
        let problem = (self.names.find(paths::name(folder)))
            .or_else(|| self.names.find(&package.name))
            .or_else(|| Some(self.names.find_folder(folder)?.1));
        let whole = |entry: &str, strength: Strength, binary: Option<&String>| Candidate {
            problem,
            folder: folder.to_owned(),
            package: Some((index, binary.cloned())),
            ..self.candidate(
                entry,
                if folder.is_empty() { &package.manifest } else { folder },
                strength,
                &files,
                keys,
            )
        };
        let default = default_binary(package);
        let strongest = if package.is_default_member { Strength::Main } else { Strength::Program };
        let library = package.library.as_ref().map(|(_, source)| source);
        match library.or(default.map(|(_, source)| source)) {
            _ if package.error.is_some() => {
                return vec![whole(&package.manifest, Strength::Main, None)];
            }
            Some(source) if is_module => {
                let binary = default.or_else(|| self.only_named_binary(package));
                return vec![whole(source, strongest, binary.map(|it| &it.0))];
            }
            Some(source) if package.binaries.is_empty() => {
                return vec![whole(source, Strength::Library, None)];
            }
            _ => {}
        }
        let of_binary = |binary @ (name, source): &(String, String)| {
            // A binary from `src/main.rs` has the package's name, which says nothing of the binary.
            let by_name = self
                .names
                .find(name)
                .filter(|_| *name != package.name || package.default_run.is_none());
            let own = by_name.or_else(|| self.own_problem(source));
            let is_default = default == Some(binary);
            let mut candidate =
                whole(source, if is_default { strongest } else { Strength::Program }, Some(name));
            if !is_default {
                candidate.label = self.submitted.own_name(source).to_owned();
            }
            if own.is_some() && (*name != package.name || own != problem) {
                (candidate.problem, candidate.strength) = (own, Strength::NamedForProblem);
            }
            // The manifest may say which binary is the program, and `cargo new` leaves a `main.rs`.
            let is_undecided = !is_default && package.default_run.is_none();
            Candidate { is_rival: package.binaries.len() == 1 || is_undecided, ..candidate }
        };
        package.binaries.iter().map(of_binary).collect()
    }

    /// The binary that has a problem's name, if no other has one.
    fn only_named_binary<'p>(&self, package: &'p Package) -> Option<&'p (String, String)> {
        let mut named = package.binaries.iter().filter(|(name, _)| self.names.find(name).is_some());
        named.next().filter(|_| named.next().is_none())
    }

    pub(super) fn candidate(
        &self,
        entry: &str,
        label: &str,
        strength: Strength,
        files: &BTreeSet<String>,
        keys: &FileKeys,
    ) -> Candidate {
        let contents: BTreeSet<&Key> =
            files.iter().filter_map(|name| keys.get(name.as_str())).collect();
        Candidate {
            entry: entry.to_owned(),
            label: label.to_owned(),
            problem: None,
            strength,
            is_rival: strength > Strength::Library,
            files: files.iter().map(|name| self.submitted.own_name(name).to_owned()).collect(),
            contents: Key::of(&(keys.get(entry), contents)),
            folder: self.folder_of(entry).to_owned(),
            package: None,
        }
    }
}

pub(super) type FileKeys<'a> = HashMap<&'a str, Key>;

/// The binary that `cargo run` starts, or else the one that has the package's name.
fn default_binary(package: &Package) -> Option<&(String, String)> {
    let wanted = package.default_run.as_ref().unwrap_or(&package.name);
    let only = package.binaries.first().filter(|_| package.binaries.len() == 1);
    only.or_else(|| package.binaries.iter().find(|(name, _)| name == wanted))
}
