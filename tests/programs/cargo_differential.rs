//! Makes Cargo projects from seeded combinations of features. Each prints what it learned from its
//! build, and gavel's build must print the same as Cargo's.

use std::process::Command;

use fastrand::Rng;

use crate::support::{CommandOutput, Course};
use crate::{Files, files};

/// An expression for a string that describes how its crate was built.
const DESCRIPTION: &str = r#"format!("{:?}", (
    [env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_VERSION_PRE"), env!("CARGO_PKG_AUTHORS"),
     env!("CARGO_PKG_DESCRIPTION"), env!("CARGO_CRATE_NAME"), module_path!()],
    [option_env!("CARGO_BIN_NAME"), option_env!("CARGO_PRIMARY_PACKAGE")],
    [cfg!(feature = "a"), cfg!(feature = "b"), cfg!(feature = "default"), cfg!(feature = "extra"), cfg!(debug_assertions)],
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/note.txt")),
    // From the edition 2021, this iterates over values instead of references.
    std::mem::size_of_val(&[0_u8].into_iter().next().unwrap()),
))"#;

struct Project {
    rng: Rng,
    files: Files,
    is_workspace: bool,
}

impl Project {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn add_package(&mut self, folder: &str, name: &str, more: &str) {
        let fields = match self.is_workspace && self.rng.bool() {
            true => "edition.workspace = true\nversion.workspace = true\nauthors.workspace = true",
            false => self.pick(&[
                "edition = '2018'",
                "edition = '2021'\nversion = '0.3.1'",
                "edition = '2024'\ndescription = 'A \"b\"'",
            ]),
        };
        let manifest = format!("[package]\nname = '{name}'\n{fields}\n{more}\n");
        self.files.extend(
            files![format!("{folder}Cargo.toml") => manifest, format!("{folder}note.txt") => name],
        );
    }

    /// A library whose function `describe` also describes the crates that `calls` names.
    fn add_library(&mut self, folder: &str, name: &str, more: &str, calls: &str) {
        self.add_package(
            folder,
            name,
            &format!("[features]\ndefault = ['a']\na = []\nb = []\n{more}"),
        );
        let source = format!("pub fn describe() -> String {{ {DESCRIPTION} {calls} }}");
        self.files.extend(files![format!("{folder}src/lib.rs") => source]);
    }

    /// Adds the student's own crates. Returns the lines that depend on them, and the code that uses them.
    fn add_dependencies(&mut self, up: &str) -> (String, String) {
        let (mut lines, mut code) = (String::from("[dependencies]\n"), String::new());
        self.add_library("extra/", "extra", "", "");
        lines += &format!(
            "extra = {{ path = '{up}extra', optional = true, default-features = false }}\n"
        );
        code += "#[cfg(feature = \"extra\")] println!(\"{}\", extra::describe());";
        if self.rng.bool() {
            self.add_library("base/", "base", "", "");
            let features = self.pick(&["", ", default-features = false", ", features = ['b']"]);
            let more = format!("[dependencies]\nbase = {{ path = '../base'{features} }}");
            self.add_library("crates-util/", "my-util", &more, "+ &base::describe()");
            let (name, line) = match self.rng.usize(..3) {
                0 if self.is_workspace => {
                    ("my_util", "my-util = { workspace = true, features = ['b'] }".to_owned())
                }
                1 => (
                    "other",
                    format!("other = {{ package = 'my-util', path = '{up}crates-util' }}"),
                ),
                _ => ("my_util", format!("my-util.path = '{up}crates-util'")),
            };
            lines += &format!("{line}\n");
            code += &format!("println!(\"{{}}\", {name}::describe());");
            // Whether these features reach the program depends on the resolver.
            let table = self.pick(&[
                "dev-dependencies",
                "target.'cfg(windows)'.dependencies",
                "target.'cfg(unix)'.dependencies",
            ]);
            lines += &format!("base = {{ path = '{up}base', default-features = false }}\n");
            lines = format!(
                "[{table}]\nbase = {{ path = '{up}base', features = ['a', 'b'] }}\n{lines}"
            );
        }
        if self.rng.usize(..4) == 0 {
            self.add_package(
                "macros/",
                "macros",
                "[lib]\nproc-macro = true\n[dependencies]\nextra.path = '../extra'",
            );
            let source = "use proc_macro::TokenStream;\n#[proc_macro] pub fn text(_: TokenStream) -> TokenStream \
                          { format!(\"{:?}\", extra::describe().contains(\"extra\")).parse().unwrap() }";
            self.files.extend(files!["macros/src/lib.rs" => source]);
            lines += &format!("macros.path = '{up}macros'\n");
            code += "println!(\"{}\", macros::text!());";
        }
        (lines, code)
    }

    /// Returns the files, and the folder of the package to run.
    fn generate(seed: u64, uses_itoa: bool) -> (Files, &'static str) {
        let mut rng = Rng::with_seed(seed);
        let mut project = Project { is_workspace: rng.bool(), rng, files: Vec::new() };
        let folder = if project.is_workspace { project.pick(&["", "app/"]) } else { "" };
        let (mut lines, mut code) =
            project.add_dependencies(if folder.is_empty() { "" } else { "../" });
        if uses_itoa && project.rng.bool() {
            lines += project.pick(&["digits = { package = 'itoa', version = '1' }\n", "[target.'cfg(all(unix, not(windows)))'.dependencies.digits]\npackage = 'itoa'\nversion = '1.0'\n"]);
            code += "println!(\"{}\", digits::Buffer::new().format(7));";
        }
        if project.rng.bool() {
            let source = format!("pub fn describe() -> String {{ {DESCRIPTION} }}");
            project.files.extend(files![format!("{folder}src/lib.rs") => source]);
            code += "println!(\"{}\", my_app::describe());";
        }
        let (main, top) = match project.rng.usize(..4) {
            0 => ("src/bin/first.rs", ""),
            1 => ("src/bin/second/main.rs", "default-run = 'second'"),
            2 => ("code/start.rs", "[[bin]]\nname = 'start-here'\npath = 'code/start.rs'"),
            _ => ("src/main.rs", ""),
        };
        if top.starts_with("default-run") {
            project.files.extend(files![format!("{folder}src/main.rs") => "fn main() {}"]);
        }
        let source = format!("fn main() {{ println!(\"{{}}\", {DESCRIPTION}); {code} }}");
        project.files.extend(files![format!("{folder}{main}") => source, format!("{folder}examples/demo.rs") => "fn main() {}"]);
        let default = project.pick(&["[]", "['a']", "['b']", "['extra']", "['a', 'b']"]);
        let b = project.pick(&["[]", "['extra/b']", "['extra?/a']", "['a']"]);
        let features = format!("[features]\ndefault = {default}\na = []\nb = {b}");
        project.add_package(folder, "my-app", &format!("{top}\n{features}\n{lines}"));
        if project.is_workspace {
            project.add_workspace(folder);
        }
        (project.files, folder)
    }

    fn add_workspace(&mut self, member: &str) {
        let resolver = self.pick(&["", "resolver = '1'", "resolver = '2'"]);
        let members = if member.is_empty() { "[]" } else { "['app']" };
        let table = format!(
            "[workspace]\nmembers = {members}\n{resolver}\n[workspace.package]\nedition = '2021'\n\
             version = '1.2.3-beta'\nauthors = ['student-01', 'student-02']\n\
             [workspace.dependencies]\nmy-util = {{ path = 'crates-util' }}\n"
        );
        match self.files.iter_mut().find(|(name, _)| name == "Cargo.toml") {
            Some((_, manifest)) => *manifest += &table,
            None => self.files.extend(files!["Cargo.toml" => table]),
        }
    }
}

fn compare_with_cargo(seeds: std::ops::Range<u64>, uses_itoa: bool) {
    let course = Course::new().unoptimised();
    if uses_itoa {
        course.write("gavel.toml", "[languages.rust]\ncrates = { itoa = '1' }\n");
    }
    for seed in seeds {
        let (files, folder) = Project::generate(seed, uses_itoa);
        for (name, content) in &files {
            course.write(format!("submissions/p{seed}/project/{name}"), content);
            course.write(format!("../cargo/{seed}/{name}"), content);
        }
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--release", "--quiet"]).args((!uses_itoa).then_some("--offline"));
        cargo.current_dir(course.outside.join(format!("cargo/{seed}/{folder}")));
        let answer = CommandOutput::from(cargo.env_remove("CARGO_TARGET_DIR").output().unwrap());
        assert_eq!(answer.code, 0, "seed {seed}: {}\n{files:#?}", answer.stderr);
        course.write(format!("problems/p{seed}.ans"), answer.stdout);
        let spec = format!("[[case]]\nsample = true\ninput = ''\nanswer_file = 'p{seed}.ans'\n");
        course.write(format!("problems/p{seed}.toml"), spec);
    }
    course.grade(&[]).exits(0);
}

#[test]
fn two_projects_print_the_same_as_under_cargo() {
    compare_with_cargo(0..2, false);
}

#[test]
#[ignore = "needs the network, to fetch crates, and a few minutes"]
fn forty_more_do_with_an_outside_crate() {
    compare_with_cargo(2..42, true);
}
