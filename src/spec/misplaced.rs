//! Finds the table that a key belongs in, when it was written in another.

use schemars::JsonSchema;
use serde_json::Value;

/// Where `key` belongs in a file of the type `T`, if it is a key of that file at all.
pub fn remedy<T: JsonSchema>(key: &str) -> Option<String> {
    let schema = schemars::schema_for!(T).to_value();
    let top = schema["properties"].as_object()?;
    if top.contains_key(key) {
        return Some(move_to_top(key));
    }
    let headers = top.iter().filter(|(_, table)| has_key(&schema, table, key)).map(
        |(name, table)| match table {
            _ if table.get("items").is_some() => format!("[[{name}]]"),
            _ if table["additionalProperties"].is_object() => format!("[{name}.NAME]"),
            _ => format!("[{name}]"),
        },
    );
    let headers = Vec::from_iter(headers).join(" or ");
    (!headers.is_empty()).then(|| format!("`{key}` belongs below a {headers} line; move it there"))
}

pub fn move_to_top(key: &str) -> String {
    format!("`{key}` belongs at the top of the file; move it above the first line in [brackets]")
}

fn has_key(schema: &Value, table: &Value, key: &str) -> bool {
    let referred = table["$ref"].as_str().and_then(|name| schema.pointer(name.strip_prefix('#')?));
    let choices = table["anyOf"].as_array().into_iter().flatten();
    let inner = ["items", "additionalProperties"].into_iter().filter_map(|name| table.get(name));
    table["properties"].get(key).is_some()
        || referred.into_iter().chain(choices).chain(inner).any(|it| has_key(schema, it, key))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::syntax::{ConfigFile, ProblemFile};

    #[test]
    fn a_key_is_sent_to_its_own_table() {
        let problem = remedy::<ProblemFile>;
        assert!(problem("generator").unwrap().contains("at the top"));
        assert!(problem("float_tolerance").unwrap().contains("a [checker] line"));
        assert!(problem("answer").unwrap().contains("a [[case]] line"));
        assert_eq!(problem("generater"), None);
        assert!(remedy::<ConfigFile>("time_limit").unwrap().contains("[defaults]"));
        assert!(remedy::<ConfigFile>("edition").unwrap().contains("[languages.NAME]"));
    }
}
