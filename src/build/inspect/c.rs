//! C and C++: compiles each source alone, and reads the symbols that it defines and needs.

use std::collections::{BTreeSet, HashMap};

use super::dependency_file::included_files;
use super::session::Session;
use super::{AllFacts, Facts, SourceKind};
use crate::build::submitted::is_header;
use crate::build::tree::Tree;
use crate::model::names::ProblemNames;
use crate::model::{Result, paths};

const MAX_INCLUDE_FOLDERS: usize = 64;
/// Words in the path of a file that a finished program seldom uses.
const ASIDE_WORDS: [&str; 10] =
    ["test", "tests", "mock", "mocks", "stub", "stubs", "old", "backup", "bak", "copy"];

fn words(path: &str) -> impl Iterator<Item = String> {
    path.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase)
}

/// Whether `other` is a test's, an old copy or another problem's, and `source` is not.
fn is_aside(names: &ProblemNames, source: &str, other: &str) -> bool {
    let problem = |path: &str| Some(names.find_folder(paths::folder(path))?.1);
    let is_new = |word: String| ASIDE_WORDS.contains(&&*word) && words(source).all(|it| it != word);
    words(other).any(is_new) || problem(other).is_some_and(|it| Some(it) != problem(source))
}

/// The flags that let `source` find the submission's headers, as `-I` in a Makefile would.
///
/// The nearest folder comes first. A header of the student's never hides a system one in `<…>`.
pub fn include_flags(names: &ProblemNames, files: &Tree, source: &str) -> Vec<String> {
    let headers = files.keys().filter(|name| is_header(name));
    let folders: BTreeSet<&str> =
        headers.flat_map(|name| paths::ancestors(paths::folder(name))).collect();
    let mut folders = Vec::from_iter(folders);
    folders.sort_by_cached_key(|folder| {
        let file = paths::join(folder, "_");
        let is_usual = ["include", "inc"].contains(&paths::name(folder));
        (is_aside(names, source, &file), paths::distance(&file, source), !is_usual)
    });
    let flags = |folder: &&str| [format!("-iquote./{folder}"), format!("-idirafter./{folder}")];
    folders.iter().take(MAX_INCLUDE_FOLDERS).flat_map(flags).collect()
}

pub fn inspect(
    session: &mut Session<'_>,
    names: &ProblemNames,
    files: &Tree,
    sources: &[&str],
) -> Result<AllFacts> {
    session.copy(files)?;
    let mut all = AllFacts::new();
    let mut definers: HashMap<String, Vec<&str>> = HashMap::new();
    let mut needs: Vec<(&str, String)> = Vec::new();
    for source in sources {
        let scratch = session.scratch()?;
        let mut argv = session.build_command(&[source], &format!("{scratch}/source.o"));
        argv.extend(["-c", "-O0", "-w", "-MD"].map(str::to_owned));
        argv.extend(include_flags(names, files, source));
        let Some(answer) = session.run(&argv, r#"nm -g -P "$HOME/source.o""#)? else { continue };
        let rule = session.written("d")?.concat();
        let mut facts =
            Facts { includes: included_files(&rule, files, source), ..Facts::default() };
        if answer.succeeded {
            facts.kind = SourceKind::Library;
        }
        for (symbol, rest) in answer.stdout.lines().filter_map(|line| line.split_once(' ')) {
            match symbol {
                _ if rest.starts_with(['U', 'w', 'v']) => needs.push((source, symbol.to_owned())),
                "main" | "_main" => facts.kind = SourceKind::Program,
                _ => definers.entry(symbol.to_owned()).or_default().push(source),
            }
        }
        all.insert((*source).to_owned(), facts);
    }
    let broken = all.iter().filter(|(_, facts)| facts.kind == SourceKind::Unknown);
    let broken = Vec::from_iter(broken.map(|(name, _)| name.clone()));
    for (source, symbol) in needs {
        let mut definers = definers.get(&symbol).cloned().unwrap_or_default();
        definers.retain(|definer| all[*definer].kind == SourceKind::Library);
        // An old copy must not stand in for a source that does not compile.
        if !definers.is_empty() && broken.iter().any(|it| !is_aside(names, source, it)) {
            definers.retain(|definer| !is_aside(names, source, definer));
        }
        let best = best_definers(names, (source, &all[source]), &definers);
        let facts = all.entry(source.to_owned()).or_default();
        facts.uses.extend(best);
        if definers.len() > 1 {
            facts.alternatives.extend(definers.into_iter().map(str::to_owned));
        }
    }
    Ok(all)
}

/// The library that a source should take a symbol from: the nearest, then the one whose header it
/// includes, then the one that is named like it. If several are as good it takes them all, so that
/// the linker reports the clash.
fn best_definers(
    names: &ProblemNames,
    (source, facts): (&str, &Facts),
    definers: &[&str],
) -> Vec<String> {
    let rank = |definer: &str| {
        let stem = paths::stem(definer);
        let has_header = facts.includes.iter().any(|header| paths::stem(header) == stem);
        let is_named_alike = stem.starts_with(paths::stem(source));
        (
            is_aside(names, source, definer),
            paths::distance(source, definer),
            !has_header,
            !is_named_alike,
        )
    };
    let best = definers.iter().map(|definer| rank(definer)).min();
    definers.iter().filter(|it| Some(rank(it)) == best).map(|it| (*it).to_owned()).collect()
}
