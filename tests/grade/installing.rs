//! gavel as a user gets it: installed, and far from its checkout.

use std::path::Path;
use std::process::Command;

use crate::support::{CommandOutput, Course};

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
