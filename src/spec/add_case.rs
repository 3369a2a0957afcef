//! Adds a case to the text of a spec, and keeps the rest as it was written.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

/// `keys` are those of the new `[[case]]`. Returns `None` if the text is not a spec.
pub fn with_case(spec: &str, keys: Vec<(&str, Value)>) -> Option<String> {
    let mut document: DocumentMut = spec.parse().ok()?;
    let table = Table::from_iter(keys);
    match document.entry("case").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
        Item::ArrayOfTables(cases) => cases.push(table),
        other => other.as_array_mut()?.push(table.into_inline_table()),
    }
    Some(document.to_string())
}
