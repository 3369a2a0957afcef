//! Recognises common mistakes in an output, by correcting each one and asking the checker again.

use crate::matcher;
use crate::model::{Compare, Comparison, text};

/// A prompt ends in one of these.
const PROMPT_ENDS: [char; 6] = [':', '?', '>', '=', '：', '？'];
/// How many lines of prompts may come before the output proper.
const MAX_PROMPTS: usize = 4;
const PRINTED_NOTHING: &str = "The program printed nothing on stdout.";

/// The hints that work with any checker. `accepts` judges a corrected output.
pub fn in_any_output(
    answer: &str,
    output: &str,
    accepts: &mut dyn FnMut(&str) -> bool,
) -> Option<String> {
    if output.trim().is_empty() {
        return Some(PRINTED_NOTHING.to_owned());
    }
    if let Some(hint) = unusual_space(output, accepts) {
        return Some(hint);
    }
    let lines: Vec<&str> = output.trim_end().lines().collect();
    let prompt = |words: &str| {
        format!(
            "The program prints a prompt or a label, {}, which is judged as part of its output.\n\
             Print only what the statement asks for; anything else can go to stderr.",
            quoted(words)
        )
    };
    if let Some((words, _)) = lines.iter().find_map(|line| split_prompt(line)) {
        let bare = lines.iter().filter_map(|line| match split_prompt(line) {
            Some((_, "")) => None,
            Some((_, rest)) => Some(rest),
            None => Some(*line),
        });
        if accepts(&joined(bare)) {
            return Some(prompt(words));
        }
    }
    let wordy = lines.iter().take(MAX_PROMPTS).take_while(|line| has_words(line)).count();
    if (1..=wordy.min(lines.len() - 1)).any(|top| accepts(&joined(lines[top..].iter().copied()))) {
        return Some(prompt(lines[0]));
    }
    // A prompt with no mark at its end and no line of its own, and then the whole answer.
    if let Some(words) = output.trim_end().strip_suffix(answer.trim_end())
        && !answer.trim().is_empty()
        && words.trim().contains(' ')
        && words.ends_with(char::is_whitespace)
        && has_words(words)
        && !has_words(answer)
    {
        return Some(prompt(words.trim()));
    }
    let (last, others) = lines.split_last()?;
    (!others.is_empty() && accepts(&joined(others.iter().copied())))
        .then(|| format!("Everything is right except for an extra last line, {}.", quoted(last)))
}

/// The hints that come from comparing the output with the answer less strictly.
pub fn in_compared_output(own: Comparison, answer: &str, output: &str) -> Option<String> {
    let by_tokens = Comparison { by: Compare::Tokens, ..own };
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    if let Some(hint) = unusual_space(output, &mut |corrected| matches(own, answer, corrected)) {
        return Some(hint);
    }
    if matches(by_tokens, answer, output) {
        return Some("Only whitespace differs: look at the spaces and the line breaks.".to_owned());
    }
    if squeezed(answer) == squeezed(output) {
        return Some("Only whitespace differs: a space is missing, or one is extra.".to_owned());
    }
    if matches(Comparison { ignore_case: true, ..own }, answer, output) {
        return Some("Only letter case differs.".to_owned());
    }
    if matches(Comparison { ignore_case: true, ..by_tokens }, answer, output) {
        return Some("Only whitespace and letter case differ.".to_owned());
    }
    if let Some((others, last)) = answer.trim_end().rsplit_once('\n')
        && matches(own, &format!("{others}\n"), output)
    {
        return Some(format!(
            "Everything is right except that the last line, {}, is missing.",
            quoted(last)
        ));
    }
    in_any_output(answer, output, &mut |corrected| matches(own, answer, corrected))
}

fn unusual_space(output: &str, accepts: &mut dyn FnMut(&str) -> bool) -> Option<String> {
    let found = output.chars().find(|character| text::is_unusual_space(*character))?;
    let plain = output.chars().filter_map(|character| match text::is_unusual_space(character) {
        true => character.is_whitespace().then_some(' '),
        false => Some(character),
    });
    let (what, remedy) = match found {
        '\u{a0}' | '\u{202f}' => ("a no-break space", "Print a plain space instead"),
        _ if found.is_whitespace() => ("a special space", "Print a plain space instead"),
        _ => ("an invisible character", "Remove it"),
    };
    accepts(&String::from_iter(plain)).then(|| {
        format!(
            "The output has {what}, U+{:04X}. It often comes with text that was pasted.\n{remedy}.",
            u32::from(found)
        )
    })
}

/// The hint for a program that prints nothing, because it may write its output to a file.
pub fn in_silent_source(source: &str) -> Option<String> {
    // The whole source is searched, so `<fstream>` or a variable named `open` must not count.
    let calls = ["open(", "open (", "fstream ", "fstream(", "File"];
    lines_of_code(source).any(|line| calls.iter().any(|call| line.contains(call))).then(|| {
        format!(
            "{PRINTED_NOTHING} Its source opens a file, but only stdout is judged here.\n\
             Read stdin and write stdout, or name the files under `[io]` in the problem's spec."
        )
    })
}

fn lines_of_code(source: &str) -> impl Iterator<Item = &str> {
    source.lines().map(|line| line.split("//").next().unwrap_or(line))
}

/// The hint for a source that opens files unless `ONLINE_JUDGE` is defined, as some judges do.
pub fn in_source(source: &str) -> Option<String> {
    const MAX_GUARDED_LINES: usize = 10;
    let code: Vec<&str> = lines_of_code(source).collect();
    let is_guard = |line: &str| line.contains("ONLINE_JUDGE");
    let opens_a_file = |at: usize| {
        let block = code[at..].iter().take(MAX_GUARDED_LINES);
        let mut block = block.take_while(|line| !line.contains("endif"));
        block.any(|line| ["open", "fstream", "File"].iter().any(|word| line.contains(word)))
    };
    let is_defined = code.iter().any(|line| is_guard(line) && line.contains("define "));
    let is_guarded = (0..code.len()).any(|at| is_guard(code[at]) && opens_a_file(at));
    (is_guarded && !is_defined).then(|| {
        "the program opens a file in code that depends on ONLINE_JUDGE, which is not defined here; \
         remove that code, so that the program reads stdin and writes stdout"
            .to_owned()
    })
}

fn matches(comparison: Comparison, answer: &str, output: &str) -> bool {
    matches!(matcher::compare(comparison, &mut answer.as_bytes(), &mut output.as_bytes()), Ok(None))
}

/// The prompt at the start of a line, and what follows it.
fn split_prompt(line: &str) -> Option<(&str, &str)> {
    let (at, mark) = line.rmatch_indices(PROMPT_ENDS).next()?;
    let (prompt, rest) = line.split_at(at + mark.len());
    (has_words(prompt) || prompt.starts_with('>')).then_some((prompt, rest.trim_start()))
}

fn has_words(line: &str) -> bool {
    line.chars().any(char::is_alphabetic)
}

fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn quoted(words: &str) -> String {
    let start: String = words.chars().take(60).collect();
    format!("`{}{}`", text::one_line(&start), if start.len() < words.len() { "…" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_given_only_if_its_correction_passes() {
        let hint = |output: &str| in_compared_output(Comparison::default(), "Yes\n3\n", output);
        assert_eq!(hint("YES\n3\n").unwrap(), "Only letter case differs.");
        assert!(hint("Enter n: Yes\n3\n").unwrap().contains("`Enter n:`"));
        assert_eq!(hint("Enter n: Yes\n4\n"), None);
        assert!(hint("Yes\u{a0}\n3\n").unwrap().contains("no-break space, U+00A0"));
        assert!(hint("Y\u{200b}es\n3\n").unwrap().contains("invisible character, U+200B"));
        assert_eq!(hint("Yes\u{a0}\n4\n"), None);
    }

    #[test]
    fn online_judge_is_named_only_if_it_guards_a_file() {
        let guarded = |code: &str| format!("#ifndef ONLINE_JUDGE\n{code}\n#endif\nopen();\n");
        let redirected = guarded("freopen(\"in\", \"r\", stdin);");
        assert!(in_source(&redirected).is_some());
        assert_eq!(in_source(&guarded("debug();")), None);
        assert_eq!(in_source(&guarded("// freopen();")), None);
        assert_eq!(in_source(&format!("#define ONLINE_JUDGE\n{redirected}")), None);
    }
}
