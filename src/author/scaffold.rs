//! Writes a small problem that already passes, for its author to change.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::files;
use crate::model::{Context, Error, Result, text};

/// Each file's path in the course, and its text. `{id}` and `{seed}` are filled in.
const TEMPLATE: &[(&str, &str)] = &[
    ("problems/{id}/statement.md", include_str!("template/statement.md")),
    ("problems/{id}/reference.rs", include_str!("template/reference.rs")),
    ("problems/{id}/validate.rs", include_str!("template/validate.rs")),
    ("problems/{id}/generate.rs", include_str!("template/generate.rs")),
    ("submissions/{id}/accepted.rs", include_str!("template/accepted.rs")),
    ("submissions/{id}/overflow.rs", include_str!("template/overflow.rs")),
    // Last, so that the course never has a spec that names missing files.
    ("problems/{id}.toml", include_str!("template/spec.toml")),
];
/// The same for a library that is graded by tests.
const TESTS_TEMPLATE: &[(&str, &str)] = &[
    ("problems/{id}/statement.md", include_str!("tests_template/statement.md")),
    ("problems/{id}/reference.rs", include_str!("tests_template/reference.rs")),
    ("problems/{id}/starter.rs", include_str!("tests_template/starter.rs")),
    ("problems/{id}/public.rs", include_str!("tests_template/public.rs")),
    ("problems/{id}/hidden.rs", include_str!("tests_template/hidden.rs")),
    ("submissions/{id}/accepted.rs", include_str!("tests_template/reference.rs")),
    ("submissions/{id}/overflow.rs", include_str!("tests_template/overflow.rs")),
    ("problems/{id}.toml", include_str!("tests_template/spec.toml")),
];
const MAX_ID_LENGTH: usize = 64;

/// Returns the files that it wrote, relative to `root`. It replaces none.
pub fn scaffold(root: &Path, id: &str, with_tests: bool) -> Result<Vec<String>> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    if !id.starts_with(char::is_alphanumeric)
        || !id.chars().all(is_plain)
        || id.len() > MAX_ID_LENGTH
    {
        return Err(Error::Usage(format!(
            "`{}` is not a valid id; use up to {MAX_ID_LENGTH} letters, digits, - and _, as in two-sum",
            text::one_line(id)
        )));
    }
    let template = if with_tests { TESTS_TEMPLATE } else { TEMPLATE };
    let names: Vec<String> = template.iter().map(|(name, _)| name.replace("{id}", id)).collect();
    if let Some(taken) = names.iter().rev().find(|name| root.join(name).symlink_metadata().is_ok())
    {
        return Err(Error::Usage(format!("{taken} already exists; choose another id")));
    }
    for (name, (_, template)) in names.iter().zip(template) {
        // Students get the generator, so they must not be able to guess the hidden cases' seeds.
        let mut content = template.replace("{id}", id);
        while content.contains("{seed}") {
            let seed = fastrand::u64(1 << 40..1 << 50);
            content = content.replacen("{seed}", &seed.to_string(), 1);
        }
        let path = root.join(name);
        fs::create_dir_all(files::folder_of(&path))
            .and_then(|()| File::create_new(&path)?.write_all(content.as_bytes()))
            .or_usage(format_args!("cannot write {name}"))?;
    }
    Ok(names)
}
