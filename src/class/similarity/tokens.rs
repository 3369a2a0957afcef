//! Turns a submission into tokens in which all the names that a student chose are the same.

use std::collections::HashSet;
use std::ops::Range;

use super::lexer::{self, Kind, Lexeme};
use super::outline::outline;
use super::syntax::Syntax;
use crate::model::{SourceFile, SubmissionResult};

/// The hash of three tokens in a row.
pub type Triple = u64;

/// What `text::excerpt` puts after a source that was too long.
const CUT_NOTE: &str = "… (cut)\n";

#[derive(Clone, Debug)]
pub struct Token {
    /// A hash of its meaning. Tokens of two languages always differ.
    pub value: u64,
    pub starts_part: bool,
    /// It ends what came before, so a passage that started with it would be hard to read.
    pub is_closing: bool,
    pub file: usize,
    pub bytes: Range<usize>,
}

/// Reads the submissions of one problem.
pub struct Reader<'a> {
    given: &'a [SourceFile],
    given_functions: HashSet<&'a str>,
}

struct File<'a> {
    index: usize,
    syntax: Syntax,
    lexemes: Vec<(Lexeme<'a>, bool)>,
}

impl<'a> Reader<'a> {
    pub fn new(given: &'a [SourceFile]) -> Self {
        Reader { given, given_functions: own_functions(&read(given, None)) }
    }

    pub fn given_tokens(&self) -> Vec<Token> {
        self.tokens_of(self.given, None)
    }

    pub fn tokens(&self, result: &SubmissionResult) -> Vec<Token> {
        self.tokens_of(&result.sources, result.language.as_deref())
    }

    pub fn tokens_of(&self, sources: &[SourceFile], language: Option<&str>) -> Vec<Token> {
        let files = read(sources, language);
        let functions = own_functions(&files);
        let is_own = |name: &str| functions.contains(name) || self.given_functions.contains(name);
        let mut tokens = Vec::with_capacity(files.iter().map(|file| file.lexemes.len()).sum());
        for file in &files {
            let seed = hash(0, format!("{:?}", file.syntax).bytes());
            for (at, &(lexeme, starts_part)) in file.lexemes.iter().enumerate() {
                let Lexeme { kind, text, start, .. } = lexeme;
                let value = match kind {
                    Kind::Word if !file.is_fixed(at, is_own) => seed,
                    Kind::Word | Kind::Mark => hash(seed, text.bytes()),
                    Kind::Number => hash(seed, text.bytes().filter(|it| !b"_'".contains(it))),
                    Kind::Quoted => hash(!seed, content(text).bytes()),
                };
                let bytes = start..start + text.len();
                let is_closing = matches!(text, ";" | "," | ")" | "]");
                tokens.push(Token { value, starts_part, is_closing, file: file.index, bytes });
            }
        }
        tokens
    }
}

/// For each token but the last two, the triple that starts there, if it lies within one part.
pub fn triples(tokens: &[Token]) -> impl Iterator<Item = Option<Triple>> {
    tokens.windows(3).map(|it| (!it[1].starts_part && !it[2].starts_part).then(|| hash_of(it)))
}

pub fn hash_of(tokens: &[Token]) -> u64 {
    hash(0, tokens.iter().map(|token| token.value))
}

/// The standard hasher is slower, and may change with the version of Rust.
fn hash(seed: u64, values: impl Iterator<Item = impl Into<u64>>) -> u64 {
    values.fold(seed, |state, value| {
        (state ^ value.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_add(1)
    })
}

fn read<'a>(sources: &'a [SourceFile], language: Option<&str>) -> Vec<File<'a>> {
    let file = |(index, source): (usize, &'a SourceFile)| {
        let syntax = Syntax::of(&source.name, language)?;
        let text = source.text.strip_suffix(CUT_NOTE).unwrap_or(&source.text);
        Some(File { index, syntax, lexemes: outline(&lexer::lexemes(text, syntax), syntax) })
    };
    sources.iter().enumerate().filter_map(file).collect()
}

/// The names that may be the program's own functions and macros.
fn own_functions<'a>(files: &[File<'a>]) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for file in files {
        for (at, (lexeme, _)) in file.lexemes.iter().enumerate() {
            let is_defined = || match (file.syntax, file.before(at, 2), file.before(at, 1)) {
                (Syntax::Python, _, before) => before == "def" || before == "class",
                (Syntax::Rust, _, "fn") | (Syntax::Rust, "macro_rules", "!") => true,
                // A definition in C or Java looks like a call.
                _ => file.text(at + 1) == "(" && !file.is_member(at),
            };
            if lexeme.kind == Kind::Word && is_defined() {
                names.insert(lexeme.text);
            }
        }
    }
    names
}

impl File<'_> {
    fn text(&self, at: usize) -> &str {
        self.lexemes.get(at).map_or("", |(lexeme, _)| lexeme.text)
    }

    fn before(&self, at: usize, steps: usize) -> &str {
        at.checked_sub(steps).map_or("", |at| self.text(at))
    }

    fn is_member(&self, at: usize) -> bool {
        match (self.before(at, 2), self.before(at, 1)) {
            (".", ".") => false,
            (_, ".") | (":", ":") => true,
            ("-", ">") => self.syntax == Syntax::C,
            _ => false,
        }
    }

    /// Whether this word belongs to the language or to a library, so that a copy must keep it.
    fn is_fixed(&self, at: usize, is_own: impl Fn(&str) -> bool) -> bool {
        let word = self.text(at);
        self.syntax.fixed_words().contains(word)
            || match self.text(at + 1) {
                // So many programs have their own `new` that the library's must look the same.
                "(" if self.is_member(at) => word != "new" && !is_own(word),
                "(" if self.syntax == Syntax::Python && is_own(word) => false,
                "(" => self.syntax.has_function(word),
                "!" => self.syntax == Syntax::Rust && self.text(at + 2) != "=" && !is_own(word),
                _ => false,
            }
    }
}

/// What a literal says, without its quotes, and without the names in a `{}` of a format.
fn content(literal: &str) -> String {
    let inside = literal.trim_start_matches(lexer::is_in_word).trim_matches(['"', '\'']);
    let mut is_in_braces = false;
    let is_kept = |character: &char| {
        is_in_braces = *character == '{' || (is_in_braces && *character != '}');
        !(is_in_braces && (lexer::is_in_word(*character) || *character == ' '))
    };
    inside.chars().filter(is_kept).collect()
}
