//! Splits the body of a module into its items.

use std::ops::Range;

use super::Source;

/// The items that end with a semicolon, even if they have braces.
const STATEMENTS: [&str; 4] = ["use", "const", "static", "type"];
const NAMED: [&str; 9] =
    ["fn", "struct", "enum", "union", "trait", "type", "const", "static", "mod"];

#[derive(Clone)]
pub struct Item {
    /// With its attributes.
    pub tokens: Range<usize>,
    /// The index of its keyword, such as `fn`. For the call of a macro, that of the macro's name.
    pub keyword: usize,
}

impl Source {
    pub fn items(&self, body: Range<usize>) -> Vec<Item> {
        let (mut items, mut start) = (Vec::new(), body.start);
        while start < body.end {
            if self.has(start, &["#", "!", "["]) {
                start = self.after(start + 2);
                continue;
            }
            let keyword = self.keyword_from(start).min(body.end - 1);
            let ends_at_braces = !STATEMENTS.contains(&self.word(keyword));
            let is_last =
                |at: usize| self.word(at) == ";" || ends_at_braces && self.word(at) == "{";
            let mut last = keyword;
            while !is_last(last) && self.after(last) < body.end {
                last = self.after(last);
            }
            items.push(Item { tokens: start..self.after(last), keyword });
            start = self.after(last);
        }
        items
    }

    /// The index after a token, or after the brackets that it opens.
    fn after(&self, at: usize) -> usize {
        self.tokens[at].end + 1
    }

    /// Skips attributes, a visibility and words such as `async`.
    fn keyword_from(&self, mut at: usize) -> usize {
        loop {
            at = match (self.word(at), self.word(at + 1)) {
                ("#", "[") | ("pub", "(") => self.after(at + 1),
                ("extern", "fn") | ("const", "fn" | "unsafe" | "async" | "extern") => at + 1,
                ("extern", _) if self.word(at + 2) == "fn" => at + 2,
                ("pub" | "async" | "unsafe", _) => at + 1,
                _ => return at,
            };
        }
    }

    /// The name that an item defines, if it defines one.
    pub fn name_of(&self, item: &Item) -> Option<&str> {
        match (self.word(item.keyword), self.word(item.keyword + 1)) {
            ("macro_rules", "!") | ("static", "mut") => Some(self.word(item.keyword + 2)),
            (keyword, name) => NAMED.contains(&keyword).then_some(name),
        }
    }

    /// The index of the token after `name`, if the item has the attribute `#[name …]`.
    pub fn attribute(&self, item: &Item, name: &str) -> Option<usize> {
        (item.tokens.start..item.keyword)
            .find(|at| self.has(*at, &["#", "[", name]))
            .map(|at| at + 3)
    }

    /// Whether the item has `#[cfg(test)]`, or `test` first in an `all`.
    pub fn is_for_tests(&self, item: &Item) -> bool {
        (item.tokens.start..item.keyword).any(|at| {
            self.has(at, &["cfg", "(", "test", ")"])
                || self.has(at, &["cfg", "(", "all", "(", "test"])
        })
    }

    pub fn bytes_of(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].bytes.start..self.tokens[tokens.end - 1].bytes.end
    }

    /// Whether it has a `fn main` at the top.
    pub fn has_main(&self) -> bool {
        self.items(0..self.tokens.len()).iter().any(|item| self.has(item.keyword, &["fn", "main"]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_item_ends_in_its_own_way() {
        let items = [
            "/// Text.\n#[test]\npub(crate) async fn a() -> [u8; 1] { b(); }",
            "use b::{c, d};",
            "const E: F = F { g: 1 }.h();",
            "pub const unsafe extern \"C\" fn i() {}",
            "struct J(u8);",
            "macro_rules! k { () => {} }",
            "l!(m);",
            "impl N for O {}",
        ];
        let source = Source::read(format!("//! Top.\n{}", items.join("\n")).as_bytes()).unwrap();
        let found = source.items(0..source.tokens.len());
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| &source.text[source.bytes_of(&it.tokens)])),
            items
        );
        assert_eq!(
            Vec::from_iter(found.iter().filter_map(|it| source.name_of(it))),
            ["a", "E", "i", "J", "k"]
        );
    }
}
