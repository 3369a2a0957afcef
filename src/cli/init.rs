//! `gavel init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::console;
use super::exit::Exit;
use crate::files;
use crate::model::{Context, Result, text};

/// The repository's own `problems/` and `submissions/`.
const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write it; files that are already there are kept
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (mut written, mut kept) = (0, 0);
    for (name, content) in BUNDLED {
        let path = arguments.folder.join(name);
        let context = format!("cannot write {}", path.display());
        fs::create_dir_all(files::folder_of(&path)).or_usage(&context)?;
        match File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => kept += 1,
            file => {
                file.and_then(|mut file| file.write_all(content)).or_usage(&context)?;
                written += 1;
            }
        }
    }
    let folder = text::one_line(&arguments.folder.to_string_lossy());
    let kept = if kept == 0 {
        String::new()
    } else {
        format!(", and kept {} already there", text::count(kept, "file"))
    };
    // A full stop after `.` or `..` would look like another path.
    let place = match arguments.folder.canonicalize() {
        Ok(real) if folder.ends_with('.') => text::one_line(&real.to_string_lossy()),
        _ => folder.clone(),
    };
    let change_folder = if folder == "." { String::new() } else { format!(" -C {folder}") };
    console::print(&format!(
        "Wrote {} to {place}{kept}.\nNext: gavel{change_folder} grade\n",
        text::count(written, "file")
    ));
    Ok(Exit::Success)
}
