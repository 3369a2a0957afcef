//! The sources that a compiler of C, C++ or Java is given.

use std::collections::BTreeSet;

use super::inspect::SourceKind;
use super::survey::Survey;
use super::tree::Tree;
use crate::model::paths;

/// First all the sources of the entry's project that could be linked with it. If they do not build
/// together, as with an old copy or a fragment among them, then only those that it needs.
pub fn source_lists(
    survey: &Survey<'_>,
    entry: &str,
    used: &BTreeSet<String>,
    files: &Tree,
) -> Vec<Vec<String>> {
    let language = |name: &str| survey.language_of(name).map(|language| &language.name);
    let is_java = language(entry).is_some_and(|name| name == "java");
    let could_belong = |name: &String| {
        let has_own_main = survey.facts[name].kind == SourceKind::Program && !is_java;
        paths::lies_in(name, survey.home_of(entry)) && !survey.is_test(name) && !has_own_main
    };
    let sources =
        survey.facts.keys().filter(|it| language(it) == language(entry) && files.contains_key(*it));
    let list = |is_wanted: &dyn Fn(&String) -> bool| {
        let wanted: Vec<&String> = sources.clone().filter(|name| is_wanted(name)).collect();
        let included: BTreeSet<&String> =
            wanted.iter().flat_map(|name| &survey.facts[*name].includes).collect();
        Vec::from_iter(
            wanted.into_iter().filter(|name| *name == entry || !included.contains(name)).cloned(),
        )
    };
    let mut lists = vec![list(&|name| used.contains(name) || could_belong(name))];
    if survey.facts[entry].kind == SourceKind::Unknown {
        let is_beside = |name: &String| paths::lies_in(name, survey.folder_of(entry));
        let is_for_this = |name: &String| survey.own_problem(name).is_none();
        lists.push(list(&|name| {
            used.contains(name) || could_belong(name) && is_beside(name) && is_for_this(name)
        }));
    }
    lists.push(list(&|name| used.contains(name)));
    if survey.facts[entry].kind == SourceKind::Unknown && is_java {
        // It may use a class from the package of another problem.
        lists.push(list(&|name| used.contains(name) || !survey.is_test(name)));
    }
    lists.dedup();
    lists
}
