//! Recognises common mistakes in an output, by correcting each one and asking the checker again.

use crate::matcher;
use crate::model::{Compare, Comparison, text};

/// A prompt ends in one of these.
const PROMPT_ENDS: [char; 6] = [':', '?', '>', '=', '：', '？'];
/// How many lines of prompts may come before the output proper.
const MAX_PROMPTS: usize = 4;

/// The hints that work with any checker. `accepts` judges a corrected output.
pub fn in_any_output(
    answer: &str,
    output: &str,
    accepts: &mut dyn FnMut(&str) -> bool,
) -> Option<String> {
    if output.trim().is_empty() {
        return Some("The program printed nothing on stdout.".to_owned());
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
    }
}
