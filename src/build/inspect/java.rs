//! Java: compiles the sources together, and reads the class files.

use std::collections::HashMap;

use super::session::Session;
use super::{AllFacts, SourceKind};
use crate::build::class_file::ClassFile;
use crate::build::tree::Tree;
use crate::model::{Result, paths};

/// Leaving out a file with errors may break the files that use it, so it takes several rounds.
const MAX_ROUNDS: usize = 5;

pub fn inspect(
    session: &mut Session<'_>,
    files: &Tree,
    groups: &[Vec<String>],
) -> Result<AllFacts> {
    session.copy(files)?;
    let mut all = AllFacts::new();
    for group in groups {
        let mut sources: Vec<&str> = group.iter().map(String::as_str).collect();
        let classes = compile_what_can_be(session, &mut sources)?;
        for source in &sources {
            all.entry((*source).to_owned()).or_default().kind = SourceKind::Library;
        }
        let homes: HashMap<&str, &str> = (classes.iter())
            .filter_map(|class| Some((class.name.as_str(), source_of(class, &sources)?)))
            .collect();
        for class in &classes {
            let Some(source) = homes.get(class.name.as_str()) else { continue };
            let facts = all.entry((*source).to_owned()).or_default();
            if class.has_main {
                facts.kind = SourceKind::Program;
            }
            let used = class.mentioned.iter().filter_map(|name| homes.get(name.as_str()));
            let used = used.filter(|used| *used != source);
            facts.uses.extend(used.map(|used| nearest_copy(used, source, group, &sources)));
        }
    }
    Ok(all)
}

/// Removes the sources that have errors from `sources`, and returns the classes of the rest.
fn compile_what_can_be(
    session: &mut Session<'_>,
    sources: &mut Vec<&str>,
) -> Result<Vec<ClassFile>> {
    for _ in 0..MAX_ROUNDS {
        if sources.is_empty() {
            break;
        }
        let scratch = session.scratch()?;
        let mut argv = session.build_command(sources, "");
        // With an empty source path, javac reads only the sources that it is given.
        argv.extend(["-d", &scratch, "-sourcepath", "", "-g:source", "-nowarn"].map(str::to_owned));
        let Some(answer) = session.run(&argv, "true")? else { break };
        if answer.succeeded {
            return Ok(session
                .written("class")?
                .iter()
                .filter_map(|it| ClassFile::read(it))
                .collect());
        }
        let errors = answer.stderr.lines().filter_map(|line| line.split_once(": error: "));
        let broken: Vec<&str> =
            errors.filter_map(|(place, _)| place.rsplit_once(':')?.0.strip_prefix("./")).collect();
        if !sources.iter().any(|source| broken.contains(source)) {
            break;
        }
        sources.retain(|source| !broken.contains(source));
    }
    sources.clear();
    Ok(Vec::new())
}

/// A class file has only the name of its source. Of several, the one in its package's folder fits.
fn source_of<'s>(class: &ClassFile, sources: &[&'s str]) -> Option<&'s str> {
    let named = sources.iter().copied().filter(|source| paths::name(source) == class.source);
    named.min_by_key(|source| !paths::folder(source).ends_with(paths::folder(&class.name)))
}

/// javac refuses the second of two copies of a class. If that copy is nearer to `user`, it is meant.
fn nearest_copy(used: &str, user: &str, group: &[String], compiled: &[&str]) -> String {
    let copies = group.iter().map(String::as_str);
    let copies = copies.filter(|it| paths::name(it) == paths::name(used) && !compiled.contains(it));
    let nearest = [used].into_iter().chain(copies).min_by_key(|copy| paths::distance(copy, user));
    nearest.unwrap_or(used).to_owned()
}
