//! Leaves out what says nothing about a program's author, and finds where its parts start.
//!
//! No triple of tokens reaches from one part into the next. A function always starts and ends a
//! part, so the order of functions changes nothing.

use super::lexer::{Kind, Lexeme};
use super::syntax::Syntax;

/// The lexemes that count, each with whether it starts a part.
pub fn outline<'a>(lexemes: &[Lexeme<'a>], syntax: Syntax) -> Vec<(Lexeme<'a>, bool)> {
    let mut kept = Vec::with_capacity(lexemes.len());
    let (mut at, mut starts_part) = (0, true);
    let (mut brackets, mut braces) = (0_usize, 0_usize);
    let mut is_in_directive = false;
    // The columns of the Python functions and classes that have not ended yet.
    let mut definitions: Vec<usize> = Vec::new();
    while let Some(&lexeme) = lexemes.get(at) {
        match (syntax, lexeme.indent) {
            (Syntax::Python, Some(column)) if brackets + braces == 0 => {
                while definitions.pop_if(|start| *start >= column).is_some() {
                    starts_part = true;
                }
                if ["def", "class", "async", "@"].contains(&lexeme.text) {
                    definitions.push(column);
                    starts_part = true;
                }
            }
            (Syntax::C, Some(_)) => {
                starts_part |= is_in_directive || lexeme.text == "#";
                is_in_directive = lexeme.text == "#";
            }
            (Syntax::Other(_), Some(column)) => {
                let defines = ["def", "fn", "fun", "func", "function", "sub"];
                starts_part |= defines.contains(&lexeme.text) || (column, lexeme.text) == (0, "(");
            }
            _ => {}
        }
        let skipped = if brackets == 0 { without_meaning(&lexemes[at..], syntax) } else { 0 };
        at += skipped.max(1);
        if skipped > 0 {
            continue;
        }
        match lexeme.text {
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.saturating_sub(1),
            "{" => braces += 1,
            "}" => braces = braces.saturating_sub(1),
            _ => {}
        }
        // Formatters and students add and remove these freely.
        let is_optional = match lexeme.text {
            "{" | "}" => true,
            "," => lexemes.get(at).is_some_and(|next| [")", "]", "}"].contains(&next.text)),
            ";" => syntax == Syntax::Python,
            _ => false,
        };
        if !is_optional {
            kept.push((lexeme, std::mem::take(&mut starts_part)));
        }
        starts_part |= match (lexeme.text, syntax) {
            ("}", _) | ("end", Syntax::Other(_)) => true,
            (";", Syntax::Rust | Syntax::C) => brackets + braces == 0,
            (";", Syntax::Java) => brackets == 0 && braces <= 1,
            _ => false,
        };
    }
    kept
}

/// The length of the import or the docstring that `rest` starts with, or else 0. Editors write
/// imports, and a docstring is a comment.
fn without_meaning(rest: &[Lexeme], syntax: Syntax) -> usize {
    let (first, second) = (rest[0], rest.get(1));
    let length =
        |ends: fn(&Lexeme) -> bool| 1 + rest[1..].iter().take_while(|it| !ends(it)).count();
    match (syntax, first.text, second.map_or("", |it| it.text)) {
        (Syntax::Rust, "use", _)
        | (Syntax::Java, "import" | "package", _)
        | (Syntax::C, "using", "namespace") => 1 + length(|it| it.text == ";"),
        (Syntax::C, "#", "include") => length(|it| it.indent.is_some()),
        (Syntax::Python, "import" | "from", _) if first.indent.is_some() => {
            let line = length(|it| it.indent.is_some() || it.text == ";" || it.text == "(");
            match rest.get(line) {
                Some(next) if next.text == "(" => 1 + length(|it| it.text == ")"),
                _ => line,
            }
        }
        (Syntax::Python, ..) if first.kind == Kind::Quoted && first.indent.is_some() => {
            usize::from(second.is_none_or(|next| next.indent.is_some()))
        }
        _ => 0,
    }
}
