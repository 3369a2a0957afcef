//! The copy of a starter that a student works in. For Rust tests it is a Cargo project, in which
//! `cargo test` runs the public tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::rust_cases::add_test_files;
use super::{Content, Handout, HandoutFile};
use crate::files;
use crate::model::{CaseKind, Context, CrateSpec, MIB, Problem, Result, TestFile, paths};
use crate::run::Blob;
use crate::rust_source::{Crate, Source};

const ROLE: &str = "starter";

pub fn add<'a>(handout: &mut Handout<'a>, problem: &'a Problem) -> Result<()> {
    let Some(starter) = &problem.starter else { return Ok(()) };
    let top = Path::new(&problem.id);
    let needs_manifest = problem.has_rust_cases() && !starter.join("Cargo.toml").is_file();
    let name = match starter.is_file() {
        true if needs_manifest => format!("src/{}", root_name(starter, problem)),
        true => files::name_of(starter),
        false if needs_manifest && !starter.join("src").is_dir() => "src".to_owned(),
        false => String::new(),
    };
    handout.copy(starter, &top.join(name), ROLE)?;
    if needs_manifest {
        let manifest = manifest(handout, problem)?;
        handout.make(top.join("Cargo.toml"), ROLE, Blob::from_bytes(manifest.as_bytes()));
    }
    if problem.has_integration_tests()
        && let Some(own) = library_name(starter).filter(|own| *own != problem.crate_name())
    {
        handout.warnings.push(format!(
            "the starter of `{}` is the crate `{own}`, but the tests call it `{}`, so `cargo test` \
             fails in the handout; rename the package",
            problem.id,
            problem.crate_name()
        ));
    }
    let (prepared, mut seen) = (handout.prepare(problem), BTreeSet::new());
    for (index, case) in
        problem.cases.iter().enumerate().filter(|(_, it)| it.sample && !it.kind.is_program())
    {
        // Cargo runs tests at the top of the project, and clippy and rustfmt look there for settings.
        let data = prepared.engine.with_worker(|worker| prepared.case(index, worker))?;
        for (name, content) in data.input.files.iter() {
            let content = content.clone().map_or(Content::Folder, Content::Made);
            handout
                .files
                .entry(top.join(name))
                .or_insert(HandoutFile { role: "sample file", content });
        }
        match &case.kind {
            CaseKind::Test(file, _) if file.paths[0].starts_with(starter) => {}
            CaseKind::Test(file, _) if seen.insert(&file.paths[0]) => add_tests(handout, top, file),
            CaseKind::Lint(lint) if lint.config_path.is_some() => {
                let path = top.join(format!("{}.toml", lint.tool.name()));
                handout.make(path, "lint settings", Blob::from_bytes(lint.config.as_bytes()));
            }
            _ => {}
        }
    }
    Ok(())
}

fn library_name(project: &Path) -> Option<String> {
    let manifest: toml::Table =
        files::read_text(&project.join("Cargo.toml"), MIB).ok()?.parse().ok()?;
    let name = ["lib", "package"].iter().find_map(|table| manifest.get(*table)?.get("name"))?;
    Some(name.as_str()?.replace('-', "_"))
}

fn root_name(file: &Path, problem: &Problem) -> &'static str {
    let text = files::read_text(file, MIB).unwrap_or_default();
    let has_main = Source::read(text.as_bytes()).is_some_and(|source| source.has_main());
    if has_main && !problem.has_integration_tests() { "main.rs" } else { "lib.rs" }
}

fn manifest(handout: &Handout<'_>, problem: &Problem) -> Result<String> {
    let rust = handout.course.languages.named("rust").expect("a spec with tests needs Rust");
    let rust = problem.rust.apply_to(rust);
    let table = |crates: &BTreeMap<String, CrateSpec>| {
        toml::Table::try_from(crates).or_judge("cannot list the crates")
    };
    let (name, edition) = (problem.crate_name(), rust.edition.clone());
    let (crates, dev_crates) = (table(&rust.crates)?, table(&rust.dev_crates)?);
    let package = toml::toml! {
        [package]
        name = name
        version = "0.1.0"
        edition = edition
    };
    let dependencies = toml::toml! {
        dependencies = crates
        dev-dependencies = dev_crates
    };
    Ok(format!("{package}\n{dependencies}"))
}

fn add_tests(handout: &mut Handout<'_>, top: &Path, file: &TestFile) {
    let Some(module) = &file.inside else {
        // Cargo finds `tests/x.rs` and `tests/x/main.rs`. A deeper root has its own `tests/` in its path.
        let is_in_tests = file.root.starts_with("tests/");
        let folder = match paths::name(&file.root) {
            _ if is_in_tests => top.to_owned(),
            "main.rs" if file.root == "main.rs" => {
                top.join("tests").join(files::name_of(files::folder_of(&file.paths[0])))
            }
            _ => top.join("tests"),
        };
        return add_test_files(handout, file, &folder);
    };
    let read =
        |handout: &Handout<'_>, name: &str| match &handout.files.get(&top.join(name))?.content {
            Content::Copy(source) => files::read_text(source, MIB).ok().map(String::into_bytes),
            Content::Made(blob) => {
                Some(std::io::read_to_string(blob.open().ok()?).ok()?.into_bytes())
            }
            Content::Folder => None,
        };
    let find = |root: &str| {
        Some(Crate::read(root, &mut |name| read(handout, name)))
            .filter(|it| it.module(module).is_some())
    };
    let Some(found) = ["src/lib.rs", "src/main.rs"].into_iter().find_map(find) else {
        let words = format!(
            "the starter has no module for the tests in {}, so `cargo test` does not run them",
            file.root
        );
        return handout.warnings.push(words);
    };
    let parent = found.module(module).expect("it was just found");
    // The starter may already have these tests as a module.
    if found
        .sources
        .values()
        .any(|it| it.text.replace("\r\n", "\n").as_bytes() == file.files[&file.root])
    {
        return;
    }
    let name = paths::stem(&file.root).replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let path = paths::join("public_tests", &file.root);
    let mut text = found.sources[&parent.file].text.clone();
    text.insert_str(
        parent.end,
        &format!("\n#[cfg(test)]\n#[path = {path:?}]\nmod {name}_tests;\n"),
    );
    let folder: PathBuf = top.join(&parent.path_base).join("public_tests");
    add_test_files(handout, file, &folder);
    let root = [&file.files[&file.root], file.ending().as_bytes()].concat();
    handout.make(folder.join(&file.root), "public tests", Blob::from_bytes(&root));
    handout.make(top.join(&parent.file), ROLE, Blob::from_bytes(text.as_bytes()));
}
