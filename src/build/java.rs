//! Java's rules: a file is named after its public class, and a program starts in a class.

use super::class_file::ClassFile;
use super::tree::Tree;
use crate::model::paths;

/// The name of the public top-level type. The file must have this name.
pub fn public_type(source: &[u8]) -> Option<String> {
    let code = top_level(&String::from_utf8_lossy(source));
    let is_name_part = |character: char| character.is_alphanumeric() || "_$".contains(character);
    let words = code.split(|character| !is_name_part(character)).filter(|word| !word.is_empty());
    let mut words = words.skip_while(|word| *word != "public");
    words.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    words.next().map(str::to_owned)
}

/// The source without its comments, its literals and everything in braces.
fn top_level(mut source: &str) -> String {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let (mut code, mut depth, mut closer) = (String::new(), 0_usize, None);
    while let Some(character) = source.chars().next() {
        let mut step = character.len_utf8();
        match closer {
            Some(end) if source.starts_with(end) => (closer, step) = (None, str::len(end)),
            Some("\"" | "'" | "\"\"\"") if character == '\\' => {
                step += source[1..].chars().next().map_or(0, char::len_utf8)
            }
            Some(_) => {}
            None => match SKIPPED.iter().find(|(start, _)| source.starts_with(start)) {
                Some((start, end)) => {
                    (closer, step) = (Some(*end), start.len());
                    code.push(' ');
                }
                None => {
                    depth = depth.saturating_sub(usize::from(character == '}'));
                    code.extend((depth == 0).then_some(character));
                    depth += usize::from(character == '{');
                }
            },
        }
        source = &source[step..];
    }
    code
}

/// The compiled class to start. It has a `main` method, and comes from the earliest of
/// `entries` that has such a class.
pub fn main_class(built: &Tree, entries: &[String]) -> Option<String> {
    let files = built.iter().filter(|(name, _)| name.ends_with(".class"));
    let classes = files.filter_map(|(_, bytes)| ClassFile::read(bytes)).filter(|it| it.has_main);
    let best = classes.min_by_key(|class| {
        let entry = entries.iter().position(|entry| paths::name(entry) == class.source);
        let in_package =
            |entry: &String| paths::folder(entry).ends_with(paths::folder(&class.name));
        let simple_name = paths::name(&class.name);
        (
            entry.unwrap_or(usize::MAX),
            !entries.iter().any(in_package),
            simple_name != paths::stem(&class.source),
            simple_name != "Main",
            simple_name.contains('$'),
        )
    });
    best.map(|class| class.name.replace('/', "."))
}

#[cfg(test)]
mod tests {
    use super::public_type;

    #[test]
    fn only_a_public_top_level_type_names_the_file() {
        let source = "// public class A\nclass B { public class C {} String s = \"\\\"}\"; char c = '}'; }\npublic final class D{}";
        assert_eq!(public_type(source.as_bytes()).as_deref(), Some("D"));
        assert_eq!(public_type(b"class B { public static class C {} }"), None);
    }
}
