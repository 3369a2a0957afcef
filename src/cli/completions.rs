//! `gavel completions`.

use super::console;
use super::exit::Exit;
use crate::model::Result;

#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments, mut definition: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut definition, "gavel", &mut script);
    console::print(&String::from_utf8_lossy(&script));
    Ok(Exit::Success)
}
