//! `--cargo`.

use crate::support::Course;
use crate::support::watcher::Watcher;
use crate::{folder, lone};

/// As cargo-compete lays it out, with a library that lies outside the project.
fn contest(place: &str) -> Course {
    let manifest = "[package]\nname = 'abc'\nedition = '2021'\n[dependencies]\nown.path = '../own'\n\
        [[bin]]\nname = 'abc-a'\npath = 'src/bin/a.rs'\n[[bin]]\nname = 'abc-b'\npath = 'src/bin/b.rs'\n";
    let folder = folder(&[]);
    for (name, text) in [
        ("abc/Cargo.toml", manifest),
        ("abc/src/bin/a.rs", "fn main() { println!(\"{}\", own::THREE); }"),
        ("abc/src/bin/b.rs", "This is not written yet."),
        ("abc/tests/a/1.in", ""),
        ("abc/tests/a/1.out", "3"),
        ("own/Cargo.toml", "[package]\nname = 'own'\nedition = '2021'\n"),
        ("own/src/lib.rs", "pub const THREE: u8 = 3;"),
    ] {
        folder.write(format!("{place}{name}"), text);
    }
    folder
}

#[test]
fn the_users_own_cargo_builds_the_named_binary() {
    let folder = contest("");
    folder.grade(&["abc/src/bin/a.rs"]).exits(1).says("--cargo").verdict("a.rs", "CE");
    assert!(!folder.path("abc/target").exists());
    folder.grade(&["abc/src/bin/a.rs", "--cargo"]).exits(0);
    assert_eq!(folder.gavel(&["-Cabc", "run", "src/bin/a.rs", "--cargo"]).exits(0).stdout, "3\n");
}

#[test]
fn it_is_refused_for_several_projects_and_for_a_submission() {
    let folder = contest("submissions/p/");
    folder.write("problems/p.toml", "case = [{ input = '', answer = '3' }]");
    folder.grade(&["submissions/p/abc", "--cargo"]).exits(2).says("outside the sandbox");
    folder.grade(&["--cargo"]).exits(2).says("exactly one");
    assert!(!folder.path("submissions/p/abc/target").exists());
}

#[test]
fn a_crate_that_is_not_allowed_gets_both_remedies() {
    let folder = lone("a.rs", "use proconio::input;\nfn main() {}");
    folder.grade(&["a.rs"]).exits(1).says("[languages.rust.crates] in gavel.toml").says("--cargo");
    folder.grade(&["a.rs", "--cargo"]).exits(2).says("no Cargo.toml");
}

#[test]
fn watch_follows_a_library_outside_the_project_and_what_it_includes() {
    let folder = contest("");
    let watcher = Watcher::start(&folder, &["abc/src/bin/a.rs", "--cargo"]);
    assert!(!watcher.settles_on("1 AC").contains("changed"));
    folder.write("own/src/value.txt", "4").write("own/src/notes.txt", "noise");
    folder.write("own/src/lib.rs", "pub const THREE: u8 = include!(\"value.txt\");");
    watcher.settles_on("1 WA");
    folder.write("own/src/notes.txt", "more noise").write("own/src/value.txt", "3");
    assert!(!watcher.settles_on("1 AC").contains("notes.txt"));
}

#[test]
fn a_manifest_stands_for_its_project() {
    let folder = lone("src/main.rs", crate::support::SUM);
    folder.write("Cargo.toml", "[package]\nname = 'sum'\nedition = '2021'\n");
    folder.grade(&["Cargo.toml"]).exits(0).says("1 AC");
}
