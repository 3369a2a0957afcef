//! Rust outside a Cargo project: has rustc resolve the names in each source, as a crate of its own.

use super::dependency_file::included_files;
use super::session::Session;
use super::{AllFacts, Facts, SourceKind};
use crate::build::rust::add_crate_flags;
use crate::build::tree::Tree;
use crate::model::{Result, paths};

/// rustc reports this import as unresolved exactly when a crate has no `main`.
const IMPORT_OF_MAIN: &str = "\nuse self::main as gavel_main;\n";
const NO_MAIN: &str = "`self::main`";

pub fn inspect(session: &mut Session<'_>, files: &Tree, sources: &[&str]) -> Result<AllFacts> {
    // Each copy lies beside its source, so that it finds the same modules.
    let copy_of = |at: usize| paths::join(paths::folder(sources[at]), &format!(".{at}.rs"));
    let mut with_copies = files.clone();
    for (at, source) in sources.iter().enumerate() {
        with_copies.insert(copy_of(at), [&files[*source], IMPORT_OF_MAIN.as_bytes()].concat());
    }
    session.copy(&with_copies)?;
    let mut all = AllFacts::new();
    for (at, source) in sources.iter().enumerate() {
        let scratch = session.scratch()?;
        let mut argv = session.build_command(&[&copy_of(at)], &format!("{scratch}/source.d"));
        add_crate_flags(&mut argv, "main", "bin");
        argv.extend(["--emit=dep-info", "--error-format=short"].map(str::to_owned));
        let Some(answer) = session.run(&argv, "true")? else { continue };
        // With a syntax error, rustc stops before it writes the rule.
        let Some(rule) = session.written("d")?.pop() else { continue };
        let has_main = !answer.stderr.contains(NO_MAIN);
        let kind = if has_main { SourceKind::Program } else { SourceKind::Library };
        let includes = included_files(&rule, files, source);
        all.insert((*source).to_owned(), Facts { kind, includes, ..Facts::default() });
    }
    Ok(all)
}
