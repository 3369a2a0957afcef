//! Checks the source against the rules for imports in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each module with its row, from the top.
fn rows(root: &Path) -> BTreeMap<String, usize> {
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Modules"));
    let cells = table.map_while(|line| line.split('|').nth(1));
    cells
        .enumerate()
        .flat_map(|(row, cell)| {
            cell.split('`').skip(1).step_by(2).map(move |n| (n.to_owned(), row))
        })
        .collect()
}

/// The first word of each path that starts with `crate::`.
fn imports(source: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let starts = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    starts.filter_map(|path| path.trim().split(|letter| !is_word(letter)).next()).collect()
}

#[test]
fn a_module_imports_only_from_rows_below_its_own() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (rows, src) = (rows(root), root.join("src"));
    let mut faults = Vec::new();
    for file in walkdir::WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = file.strip_prefix(&src).unwrap().to_str().unwrap();
        if !name.ends_with(".rs") || name == "main.rs" {
            continue;
        }
        let module = name.split(['/', '.']).next().unwrap();
        let source = fs::read_to_string(&file).unwrap();
        for import in imports(&source).into_iter().filter(|name| rows.contains_key(*name)) {
            let is_allowed = match module {
                "report" => import == "model",
                _ => rows[import] > rows[module],
            };
            if import != module && !is_allowed {
                faults.push(format!("{name} imports {import}"));
            }
        }
        if module != "sandbox" && source.contains("unsafe {") {
            faults.push(format!("{name} has unsafe code"));
        }
    }
    assert_eq!(faults, [""; 0]);
}

/// The files of these top-level modules, by their module path, such as `cli::grade::watch`.
fn sources(modules: &[&str]) -> BTreeMap<String, String> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = modules.iter().flat_map(|module| walkdir::WalkDir::new(src.join(module)));
    let source = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&src).unwrap().to_str()?.strip_suffix(".rs")?;
        let path = name.trim_end_matches("/mod").replace('/', "::").replace("::linux", "::os");
        let text = fs::read_to_string(entry.path()).unwrap();
        Some((path, text.split("#[cfg(test)]\nmod tests {").next()?.to_owned()))
    };
    files.flatten().filter_map(source).collect()
}

/// The full path of each name in the statements of `module` that start with `keyword`.
fn used_paths(module: &str, source: &str, keyword: &str) -> Vec<String> {
    let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
    let mut paths = Vec::new();
    for statement in source.split(&format!("\n{keyword} ")).skip(1) {
        let statement = statement.split(';').next().unwrap();
        let (prefix, names) = statement.split_once('{').unwrap_or(("", statement));
        for name in names.split([',', '}']).map(str::trim).filter(|name| !name.is_empty()) {
            let path = format!("{prefix}{name}");
            paths.push(match path.split_once("::") {
                Some(("crate", rest)) => rest.to_owned(),
                Some(("super", rest)) => format!("{parent}::{rest}"),
                _ => format!("{module}::{path}"),
            });
        }
    }
    paths
}

/// The file that defines the item at `path`, after any `pub use`.
fn home_of(path: &str, sources: &BTreeMap<String, String>) -> Option<String> {
    let (parent, name) = match path.rsplit_once("::") {
        _ if sources.contains_key(path) => return Some(path.to_owned()),
        split => split?,
    };
    let Some(source) = sources.get(parent) else { return home_of(parent, sources) };
    let exported = used_paths(parent, source, "pub use");
    match exported.iter().find(|export| export.ends_with(&format!("::{name}"))) {
        Some(export) => home_of(export, sources),
        None => Some(parent.to_owned()),
    }
}

/// The other files that each file uses. A parent uses each child that it names in its code.
fn dependencies(sources: &BTreeMap<String, String>) -> BTreeMap<String, BTreeSet<String>> {
    let used_by = |(module, source): (&String, &String)| {
        let paths = used_paths(module, source, "use");
        let mut used: BTreeSet<String> =
            paths.iter().filter_map(|it| home_of(it, sources)).collect();
        let children = sources.keys().filter(|other| {
            let name = other.strip_prefix(&format!("{module}::"));
            name.is_some_and(|name| source.contains(&format!(" {name}::")))
        });
        used.extend(children.cloned());
        used.remove(module);
        (module.clone(), used)
    };
    sources.iter().map(used_by).collect()
}

#[test]
fn the_files_of_a_large_module_form_no_cycle() {
    let mut graph = dependencies(&sources(&["cli", "class", "import", "sandbox"]));
    assert!(graph["sandbox::client"].contains("sandbox::host"));
    while let Some(leaf) =
        graph.keys().find(|it| graph[*it].iter().all(|to| !graph.contains_key(to)))
    {
        graph.remove(&leaf.clone());
    }
    assert!(graph.is_empty(), "these files are in a cycle, or use one: {graph:#?}");
}

#[test]
fn no_command_uses_another() {
    let sources = sources(&["cli"]);
    let command_of = |file: &str| {
        let top = file.split("::").take(2).collect::<Vec<_>>().join("::");
        Some(top).filter(|top| top != "cli" && sources[top].contains("\npub fn run("))
    };
    assert_eq!(command_of("cli::grade::watch").unwrap(), "cli::grade");
    for (file, used) in dependencies(&sources).iter().filter(|(file, _)| *file != "cli") {
        for command in used.iter().filter_map(|other| command_of(other)) {
            assert_eq!(Some(command), command_of(file), "{file}");
        }
    }
}
