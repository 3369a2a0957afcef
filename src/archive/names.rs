//! Turns the bytes of a name into text. Archives rarely say which encoding they use.

use encoding_rs::{Encoding, GB18030, UTF_8};

/// The characters of code page 437 from byte 0x80 on. It is the zip format's own default.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                     └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// A name as text, with `/` between its parts. `encoding` is for a name that is not UTF-8.
pub fn decode(name: &[u8], encoding: &'static Encoding) -> String {
    let text = match str::from_utf8(name) {
        Ok(text) => text.to_owned(),
        // Each part is read alone, so that a folder has one name whatever files it holds.
        Err(_) => {
            let parts = name.split(|byte| *byte == b'/').map(|part| decode_part(part, encoding));
            Vec::from_iter(parts).join("/")
        }
    };
    text.replace('\\', "/")
}

fn decode_part(part: &[u8], encoding: &'static Encoding) -> String {
    let read_as = |encoding: &'static Encoding| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(part)?;
        (!text.contains(char::is_control)).then(|| text.into_owned())
    };
    let chosen = Some(encoding).filter(|it| *it != UTF_8 && it.is_ascii_compatible());
    // Windows in Chinese writes GBK, and does not say so.
    let chinese = || read_as(GB18030).filter(|text| !is_latin_word(part, text));
    chosen.and_then(read_as).or_else(chinese).unwrap_or_else(|| cp437(part))
}

/// Whether bytes that are valid GBK are more likely accented letters. Read as GBK, `Müller` has a
/// rare Chinese character in the middle of a Latin word.
fn is_latin_word(bytes: &[u8], as_gbk: &str) -> bool {
    let is_letter = |byte: &u8| matches!(byte, 0..=0x9a | 0xa0..=0xa5 | 0xe1);
    let characters: Vec<char> = as_gbk.chars().collect();
    let is_mixed = |pair: &[char]| {
        pair.iter().any(char::is_ascii_alphabetic) && !pair.iter().all(char::is_ascii)
    };
    bytes.iter().all(is_letter)
        && !as_gbk.contains(['\u{3000}', '、', '。', '·'])
        && characters.windows(2).any(is_mixed)
}

fn cp437(bytes: &[u8]) -> String {
    let character = |byte: &u8| {
        let high = byte.checked_sub(0x80).and_then(|at| CP437.chars().nth(at.into()));
        high.unwrap_or(char::from(*byte))
    };
    bytes.iter().map(character).collect()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn accented_names_are_cp437_even_if_they_are_valid_gbk() {
        assert_eq!(CP437.chars().count(), 128);
        assert_eq!(decode(b"\x90tudiant Num\x82ro 01/a.py", UTF_8), "Étudiant Numéro 01/a.py");
        assert_eq!(decode(b"Sch\x81ler/Gr\x94\xe1e.c", UTF_8), "Schüler/Größe.c");
        assert_eq!(decode(b"caf\x82/n\xf8 1", UTF_8), "café/n° 1");
    }

    #[test]
    fn gbk_needs_no_flag() {
        for name in ["学生-01/作业a.c", "hw作业/a.c", "王昇/a.c", "昇-01", "a玥", "a、b.c", "學生"]
        {
            assert_eq!(decode(&GBK.encode(name).0, UTF_8), name);
        }
    }

    #[test]
    fn a_chosen_encoding_reads_only_what_is_not_utf8() {
        let names = [(SHIFT_JIS, "表/a.c"), (WINDOWS_1251, "Студент"), (WINDOWS_1252, "élève")];
        for (encoding, name) in names {
            assert_eq!(decode(&encoding.encode(name).0, encoding), name);
            assert_eq!(decode(name.as_bytes(), encoding), name);
        }
    }
}
