//! Python: has the interpreter parse each source, without running it.

use std::collections::BTreeSet;

use super::AllFacts;
use super::session::Session;
use crate::build::tree::Tree;
use crate::model::{Result, paths};

const SCRIPT: &str = include_str!("imports.py");

pub fn inspect(session: &mut Session<'_>, files: &Tree, sources: &[&str]) -> Result<AllFacts> {
    let mut with_list = files.clone();
    with_list.insert(".sources".to_owned(), sources.join("\0").into_bytes());
    session.copy(&with_list)?;
    let interpreter = &session.toolchain.language.run[0];
    let argv = [interpreter, "-I", "-B", "-c", SCRIPT, ".sources"].map(str::to_owned);
    let answer = session.run(&argv, "true")?;
    let mut facts: AllFacts =
        answer.and_then(|answer| serde_json::from_str(&answer.stdout).ok()).unwrap_or_default();
    facts.retain(|name, _| files.contains_key(name));
    Ok(facts)
}

/// A script for the top folder that starts `entry`, if `python3 entry` would not find its imports.
/// It does what `python3 -m` or an IDE does. `used` are the files of the program.
pub fn starter(entry: &str, used: &BTreeSet<String>, facts: &AllFacts) -> Option<String> {
    let (folder, depth) = (paths::folder(entry), facts.get(entry)?.package_depth);
    let first = paths::ancestors(folder).nth(depth)?;
    let roots = used.iter().filter_map(|name| facts.get(name)).flat_map(|it| &it.import_roots);
    let others: BTreeSet<&str> = roots.map(String::as_str).filter(|root| *root != first).collect();
    // JSON's strings and lists are valid Python.
    let quote = |text: &str| serde_json::Value::from(text);
    let start = match depth {
        0 if others.is_empty() => return None,
        0 => format!("run_path(os.path.join(top, {})", quote(entry)),
        _ => {
            let package = folder[first.len()..].trim_start_matches('/').replace('/', ".");
            let module = format!("{package}.{}", paths::stem(entry));
            format!("run_module({}, alter_sys=True", quote(&module))
        }
    };
    Some(format!(
        "import sys\ntop = sys.path.pop(0)\nimport os, pkgutil, runpy\n\
         sys.path.insert(0, os.path.join(top, {}))\n\
         sys.path += [os.path.join(top, folder) for folder in {}]\n\
         runpy.{start}, run_name='__main__')\n",
        quote(first),
        serde_json::Value::from_iter(others),
    ))
}
