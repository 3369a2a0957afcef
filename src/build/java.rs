//! Java's rules: a file is named after its public class, and a program starts in a class.

use super::tree::Tree;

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

/// The compiled class that has a `main` method. Of several, the entry file's own is preferred.
pub fn main_class(built: &Tree, entry_stem: &str) -> Option<String> {
    let has = |class: &[u8], constant: &[u8]| memchr::memmem::find(class, constant).is_some();
    let classes = built.iter().filter_map(|(name, class)| {
        // Constants as a class file spells them: a tag, a length and the text.
        has(class, b"\x01\x00\x04main").then_some((name.strip_suffix(".class")?, class))
    });
    let best = classes.min_by_key(|(name, class)| {
        let simple_name = name.rsplit('/').next().unwrap_or(name);
        (
            !has(class, b"([Ljava/lang/String;)V"),
            simple_name != entry_stem,
            simple_name != "Main",
            name.contains('$'),
        )
    });
    best.map(|(name, _)| name.replace('/', "."))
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
