//! Reads and updates a file of best known values.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use toml_edit::{DocumentMut, Item, Value};

use crate::files;
use crate::model::{MIB, text};

pub const FORM: &str = "write a line `\"CASE\" = VALUE` for each case, with the name in quotes";

/// A file that does not exist yet has no values. An error may end in a semicolon and a remedy.
pub fn read(path: &Path) -> Result<BTreeMap<String, f64>, String> {
    let document = open(path)?;
    let entry = |(name, item): (&str, &Item)| {
        let number = item.as_float().or(item.as_integer().map(|whole| whole as f64));
        match number.filter(|number| number.is_finite()) {
            Some(number) => Ok((name.to_owned(), number)),
            None => Err(format!("the value of `{}` is not a number", text::one_line(name))),
        }
    };
    document.iter().map(entry).collect()
}

fn open(path: &Path) -> Result<DocumentMut, String> {
    let text = match files::read_text(path, 16 * MIB) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
        other => other.map_err(|cause| cause.to_string())?,
    };
    text.parse().map_err(|cause: toml_edit::TomlError| {
        let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or("");
        let line = before.matches('\n').count() + 1;
        format!("line {line}: {}", cause.message().replace(';', ","))
    })
}

/// The text of the file with these values. Its comments and its other lines stay.
pub fn with_values(path: Option<&Path>, values: &[(&str, f64)]) -> Result<String, String> {
    let mut document = path.map(open).transpose()?.unwrap_or_default();
    // Comments that no value follows yet are a heading.
    let heading = match document.is_empty() {
        true => std::mem::take(&mut document).to_string(),
        false => String::new(),
    };
    for (name, number) in values {
        let is_whole = *number as i64 as f64 == *number;
        let mut value = if is_whole { Value::from(*number as i64) } else { Value::from(*number) };
        if let Some(old) = document.get(name).and_then(Item::as_value) {
            *value.decor_mut() = old.decor().clone();
        }
        document[name] = Item::Value(value);
    }
    let gap = if heading.is_empty() || heading.ends_with('\n') { "" } else { "\n" };
    Ok(format!("{heading}{gap}{document}"))
}
