//! gavel as a user gets it: installed, and far from its checkout.

use std::path::Path;
use std::process::Command;

use crate::support::{CommandOutput, Course, SUM};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

fn cargo(arguments: &[&str]) {
    let mut cargo = Command::new(env!("CARGO"));
    // Kept between runs, and shared by both ways, so that the dependencies are built once.
    cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("install"));
    CommandOutput::from(cargo.args(arguments).current_dir(CHECKOUT).output().unwrap()).exits(0);
}

fn install_and_grade(source: &[&str]) {
    let course = Course::new();
    cargo(
        &[&["install", "--locked", "--debug", "--root", course.outside.to_str().unwrap()], source]
            .concat(),
    );
    let gavel = |arguments: &[&str]| {
        CommandOutput::from(
            course.command_of(course.outside.join("bin/gavel"), arguments).output().unwrap(),
        )
    };
    gavel(&["init", "demo"]).exits(0);
    gavel(&["-C", "demo", "grade"]).exits(0).says("as expected");
}

#[test]
#[ignore = "needs git, tar and the network, and builds gavel twice more"]
fn it_installs_from_its_package_and_from_git() {
    cargo(&["package", "--no-verify", "--allow-dirty"]);
    let name = concat!("gavel-", env!("CARGO_PKG_VERSION"));
    let package = format!("{}/install/package/{name}.crate", env!("CARGO_TARGET_TMPDIR"));
    let unpacked = tempfile::tempdir().unwrap();
    CommandOutput::from(
        Command::new("tar").args(["xf", &package]).current_dir(&unpacked).output().unwrap(),
    )
    .exits(0);
    install_and_grade(&["--path", unpacked.path().join(name).to_str().unwrap()]);
    install_and_grade(&["--git", &format!("file://{CHECKOUT}")]);
}

#[test]
#[ignore = "needs tar and a static C library, and builds gavel once more"]
fn the_release_archive_holds_a_static_binary_where_binstall_looks() {
    let mut script = Command::new(Path::new(CHECKOUT).join("scripts/release.sh"));
    script.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("install"));
    let archive = CommandOutput::from(script.output().unwrap()).exits(0).stdout;
    let manifest: toml::Table = include_str!("../../Cargo.toml").parse().unwrap();
    let filled = |key: &str| {
        let values = [
            ("name", "gavel"),
            ("bin", "gavel"),
            ("version", env!("CARGO_PKG_VERSION")),
            ("target-arch", std::env::consts::ARCH),
            ("target-family", "linux"),
        ];
        let template =
            manifest["package"]["metadata"]["binstall"][key].as_str().unwrap().to_owned();
        values
            .iter()
            .fold(template, |text, (name, value)| text.replace(&format!("{{ {name} }}"), value))
    };
    assert_eq!(archive.trim().rsplit('/').next(), filled("pkg-url").rsplit('/').next());

    let course = Course::with_sum();
    let run = |program: &Path, arguments: &[&str]| {
        CommandOutput::from(course.command_of(program, arguments).output().unwrap())
    };
    run(Path::new("tar"), &["xf", archive.trim()]).exits(0);
    let gavel = course.write("submissions/sum/sum.rs", SUM).path(filled("bin-dir"));
    run(Path::new("ldd"), &[gavel.to_str().unwrap()]).never_says(".so");
    run(&gavel, &["grade"]).exits(0);
}
