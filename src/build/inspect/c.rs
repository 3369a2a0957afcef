//! C and C++: compiles each source alone, and reads the symbols that it defines and needs.

use std::collections::{BTreeSet, HashMap};

use super::dependency_file::included_files;
use super::session::Session;
use super::{AllFacts, Facts, SourceKind};
use crate::build::submitted::is_header;
use crate::build::tree::Tree;
use crate::model::{Result, paths};

const MAX_INCLUDE_FOLDERS: usize = 64;

/// The flags that let `source` find the submission's headers, as `-I` in a Makefile would.
///
/// The nearest folder comes first. A header of the student's never hides a system one in `<…>`.
pub fn include_flags(files: &Tree, source: &str) -> Vec<String> {
    let headers = files.keys().filter(|name| is_header(name));
    let folders: BTreeSet<&str> =
        headers.flat_map(|name| paths::ancestors(paths::folder(name))).collect();
    let mut folders = Vec::from_iter(folders);
    folders.sort_by_cached_key(|folder| paths::distance(&paths::join(folder, "_"), source));
    let flags = |folder: &&str| [format!("-iquote./{folder}"), format!("-idirafter./{folder}")];
    folders.iter().take(MAX_INCLUDE_FOLDERS).flat_map(flags).collect()
}

pub fn inspect(session: &mut Session<'_>, files: &Tree, sources: &[&str]) -> Result<AllFacts> {
    session.copy(files)?;
    let mut all = AllFacts::new();
    let mut definers: HashMap<String, Vec<&str>> = HashMap::new();
    let mut needs: Vec<(&str, String)> = Vec::new();
    for source in sources {
        let scratch = session.scratch()?;
        let mut argv = session.build_command(&[source], &format!("{scratch}/source.o"));
        argv.extend(["-c", "-O0", "-w", "-MD"].map(str::to_owned));
        argv.extend(include_flags(files, source));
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
    for (source, symbol) in needs {
        let definers = definers.get(&symbol).map_or(&[][..], Vec::as_slice);
        let best = best_definers(&all, source, definers);
        all.entry(source.to_owned()).or_default().uses.extend(best);
    }
    Ok(all)
}

/// The library that `source` should take a symbol from: the nearest, and then the one whose header
/// it includes. If several are as good it takes them all, so that the linker reports the clash.
fn best_definers(all: &AllFacts, source: &str, definers: &[&str]) -> Vec<String> {
    let has_header = |definer: &str| {
        all[source].includes.iter().any(|header| paths::stem(header) == paths::stem(definer))
    };
    let rank = |definer: &&str| (paths::distance(source, definer), !has_header(definer));
    let libraries = || definers.iter().copied().filter(|it| all[*it].kind == SourceKind::Library);
    let best = libraries().map(|definer| rank(&definer)).min();
    libraries().filter(|definer| Some(rank(definer)) == best).map(str::to_owned).collect()
}
