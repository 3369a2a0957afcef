//! Builds the teacher's tests as a child of one of the submission's modules.

use super::test_recipe::{RUNNER_FILE, TestCrate, add_test_files, point_at_working_folder};
use crate::build::rust::RustcCall;
use crate::build::tree::Tree;
use crate::build::{BuildResult, Builder, Program, Recipe, Rejection};
use crate::model::{TestFile, paths, text};
use crate::rust_source::{Crate, Source};
use crate::sandbox::Sandbox;

/// The runner exports these.
const GUARDED_MACROS: [&str; 11] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "format",
    "matches",
    "panic",
    "unreachable",
    "vec",
];
/// A `cfg_attr(test, …)` with only these names needs nothing from the student's own tests.
#[rustfmt::skip]
const HARMLESS_WORDS: [&str; 13] = [
    "not", "no_std", "no_main", "derive", "Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord",
    "PartialEq", "PartialOrd",
];

impl Builder {
    pub(super) fn tests_inside(
        &self,
        recipe: &Recipe,
        library: &Program,
        file: &TestFile,
        (module, secret): (&[String], &str),
        sandbox: &mut Sandbox,
    ) -> BuildResult<TestCrate> {
        let mut files = library.library.clone();
        for (_, text) in files.iter_mut().filter(|(name, _)| name.ends_with(".rs")) {
            *text = without_own_tests(text).map_or_else(|| text.clone(), String::into_bytes);
        }
        let in_root = |call: &RustcCall| {
            let found = Crate::of_files(&call.source, &files);
            let parent = found.module(module)?;
            let folder = paths::join(&parent.path_base, secret);
            Some((call.clone(), parent.file.clone(), parent.end, folder))
        };
        let Some((mut call, parent, end, folder)) = recipe.plan().roots().find_map(in_root) else {
            return Ok(Err(missing_module(module)));
        };
        if let Some(rejection) = self.hidden_unsafe_code(recipe, &call, &files, sandbox)? {
            return Ok(Err(rejection));
        }
        let mut build = add_test_files(&mut files, file, &folder, file.ending());
        let mut own_imports = String::new();
        for (_, text) in files.iter_mut().filter(|(name, _)| paths::lies_in(name, &folder)) {
            if let Some(changed) = without_standard_macro_imports(text) {
                own_imports += &changed;
                *text = changed.into_bytes();
            }
        }
        let is_own = |name: &&str| {
            own_imports.contains(&format!("::{name};"))
                || file.mentions("pretty_assertions") && name.starts_with("assert_")
        };
        let forward = |name: &str| {
            format!(
                "macro_rules! {name} {{ ($($all:tt)*) => {{ {secret}::{name}!($($all)*) }} }}\n"
            )
        };
        let guards: String =
            GUARDED_MACROS.into_iter().filter(|name| !is_own(name)).map(forward).collect();
        let root = paths::join(secret, &file.root);
        let item = format!("\n{guards}#[path = {root:?}] mod {secret}_tests;");
        files.entry(parent).or_default().splice(end..end, item.bytes());
        build.prefix =
            module.iter().map(|part| format!("{part}::")).collect::<String>() + secret + "_tests::";
        call.flags.push(format!("--extern={secret}={RUNNER_FILE}"));
        Ok(Ok(TestCrate { files, call, build, runs_binaries: false, binary_names: Vec::new() }))
    }

    /// A macro can hide code that exists only under `cfg(test)`. The build with the teacher's tests
    /// forbids nothing, so the submission is first checked alone in that mode.
    fn hidden_unsafe_code(
        &self,
        recipe: &Recipe,
        call: &RustcCall,
        files: &Tree,
        sandbox: &mut Sandbox,
    ) -> crate::model::Result<Option<Rejection>> {
        if !recipe.plan().rules.forbids_unsafe_code() {
            return Ok(None);
        }
        let (mut call, mut files) = (call.clone(), files.clone());
        (call.crate_type, call.output) = ("test".to_owned(), ".check.rmeta".to_owned());
        call.flags.extend(["--emit=metadata", "-Cdebug-assertions=on"].map(str::to_owned));
        call.flags.push("--forbid=unsafe_code".to_owned());
        point_at_working_folder(&mut call, &mut files);
        Ok(self.diagnose(recipe, &recipe.rust_step(&call), &files, sandbox)?.1)
    }
}

fn missing_module(module: &[String]) -> Rejection {
    let name = text::one_line(&module.join("::"));
    Rejection::Uncompilable {
        message: "a module that the tests need is missing".to_owned(),
        output: format!(
            "the submission has no module `crate::{name}`, which the tests belong in\n"
        ),
        is_unfinished: false,
    }
}

/// A source in which `cfg(test)` is false, and no function is a test.
fn without_own_tests(text: &[u8]) -> Option<String> {
    memchr::memmem::find(text, b"test")?;
    let source = Source::read(Source::read(text)?.without_cfg("test", &HARMLESS_WORDS).as_bytes())?;
    let mut text = source.text.clone();
    for at in (0..source.tokens.len()).rev().filter(|at| source.has(*at, &["#", "[", "test", "]"]))
    {
        text.replace_range(source.tokens[at + 2].bytes.clone(), "cfg(any())");
    }
    Some(text)
}

/// `use std::panic;` imports a macro as well as a module, and that macro would clash with our
/// guard. `use std::panic::{self};` imports only the module.
fn without_standard_macro_imports(text: &[u8]) -> Option<String> {
    let source = Source::read(text)?;
    let (mut text, mut is_standard, mut found) = (source.text.clone(), false, Vec::new());
    for at in 0..source.tokens.len() {
        match source.word(at) {
            "use" => is_standard = ["std", "core"].contains(&source.word(at + 1)),
            ";" => is_standard = false,
            "panic" | "vec" if is_standard && [";", ",", "}"].contains(&source.word(at + 1)) => {
                found.push(source.tokens[at].bytes.end);
            }
            _ => {}
        }
    }
    found.into_iter().rev().for_each(|end| text.insert_str(end, "::{self}"));
    Some(text)
}
