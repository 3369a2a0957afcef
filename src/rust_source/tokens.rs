//! A source file as a flat list of tokens.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Far above any file that a person writes. Tokens take about forty times the room of their text.
const MAX_BYTES: usize = 2 << 20;

pub struct Source {
    pub text: String,
    pub tokens: Vec<Token>,
}

pub struct Token {
    /// A name without `r#`, one mark, or a literal. A doc comment is the tokens of its attribute.
    pub text: String,
    pub bytes: Range<usize>,
    /// The index of the bracket that closes this one. For any other token, its own index.
    pub end: usize,
}

impl Source {
    /// `None` if it is too large, or its brackets or quotes do not match.
    pub fn read(bytes: &[u8]) -> Option<Source> {
        let text = str::from_utf8(bytes).ok().filter(|text| text.len() <= MAX_BYTES)?;
        let tokens = text.parse().ok().map(flatten);
        // The crate keeps a copy of each text until this is called.
        proc_macro2::extra::invalidate_current_thread_spans();
        Some(Source { text: text.to_owned(), tokens: tokens? })
    }

    /// Empty past the end.
    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    /// Whether the tokens from `at` on are these.
    pub fn has(&self, at: usize, words: &[&str]) -> bool {
        words.iter().zip(at..).all(|(word, at)| self.word(at) == *word)
    }

    /// The text of a string literal that has no escapes.
    pub fn string(&self, at: usize) -> Option<&str> {
        self.word(at).trim_start_matches('r').trim_matches('#').strip_prefix('"')?.strip_suffix('"')
    }

    /// The tokens between the brackets of each `include_str!` and the like.
    pub fn includes(&self) -> impl Iterator<Item = Range<usize>> {
        let is_include = |at: &usize| {
            ["include", "include_str", "include_bytes"].contains(&self.word(*at))
                && self.word(at + 1) == "!"
        };
        let calls = (0..self.tokens.len()).filter(is_include);
        calls.filter_map(|at| Some(at + 3..self.tokens.get(at + 2)?.end))
    }

    /// The index of each `"CARGO_MANIFEST_DIR"` that is in the path of an include, in order.
    pub fn manifest_dirs_in_includes(&self) -> Vec<usize> {
        let (mut found, mut end) = (Vec::new(), 0);
        for arguments in self.includes() {
            let unseen = end.max(arguments.start + 3)..arguments.end;
            found.extend(unseen.filter(|at| self.string(*at) == Some("CARGO_MANIFEST_DIR")));
            end = end.max(arguments.end);
        }
        found
    }

    /// The text in which `flag` is false in every `cfg`. Each other byte keeps its place.
    /// A `cfg_attr` stays as it is if it has no other names than `flag` and the `harmless` ones.
    pub fn without_cfg(&self, flag: &str, harmless: &[&str]) -> String {
        let mut inside_until = 0;
        let is_harmless = |token: &Token| {
            let word = token.text.as_str();
            word == flag || harmless.contains(&word) || ["(", ")", ","].contains(&word)
        };
        self.with_capitals(|at| {
            let open = at + if self.word(at + 1) == "!" { 2 } else { 1 };
            if ["cfg", "cfg_attr"].contains(&self.word(at))
                && self.word(open) == "("
                && (self.word(at) == "cfg"
                    || !self.tokens[open..self.tokens[open].end].iter().all(is_harmless))
            {
                inside_until = self.tokens[open].end.max(inside_until);
            }
            at < inside_until && self.word(at) == flag && ![":", "="].contains(&self.word(at + 1))
        })
    }

    /// The text with some names in capitals, which takes away their meaning.
    pub fn with_capitals(&self, mut is_chosen: impl FnMut(usize) -> bool) -> String {
        let mut text = self.text.clone();
        for at in (0..self.tokens.len()).filter(|at| is_chosen(*at)) {
            let end = self.tokens[at].bytes.end;
            if let Some(name) = text.get_mut(end.saturating_sub(self.word(at).len())..end) {
                name.make_ascii_uppercase();
            }
        }
        text
    }
}

/// It keeps its own stack, because a source may nest its brackets very deeply.
fn flatten(stream: TokenStream) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open = vec![(stream.into_iter(), None)];
    while let Some((trees, _)) = open.last_mut() {
        let index = tokens.len();
        let (text, span) = match trees.next() {
            Some(TokenTree::Group(group)) => {
                let (opening, closing) = match group.delimiter() {
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                };
                open.push((group.stream().into_iter(), Some((index, closing, group.span_close()))));
                (opening.to_owned(), group.span_open())
            }
            Some(TokenTree::Ident(name)) => (name.to_string().replace("r#", ""), name.span()),
            Some(other) => (other.to_string(), other.span()),
            None => {
                let Some((_, Some((start, closing, span)))) = open.pop() else { break };
                tokens[start].end = index;
                (closing.to_owned(), span)
            }
        };
        tokens.push(Token { text, bytes: span.byte_range(), end: index });
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_is_turned_off_only_inside_a_cfg() {
        let text = "// é cfg(test)\n#[cfg(all(test, x = \"test\"))] fn test() { cfg!(r#test); }";
        let expected =
            "// é cfg(test)\n#[cfg(all(TEST, x = \"test\"))] fn test() { cfg!(r#TEST); }";
        assert_eq!(Source::read(text.as_bytes()).unwrap().without_cfg("test", &[]), expected);
    }

    #[test]
    fn deep_brackets_do_not_overflow_the_stack() {
        let text = "(".repeat(100_000) + &")".repeat(100_000);
        assert_eq!(Source::read(text.as_bytes()).unwrap().tokens[0].end, 199_999);
    }
}
