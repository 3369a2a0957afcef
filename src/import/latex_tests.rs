//! Gives the LaTeX converter random text. `PROPTEST_CASES` makes the search longer.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::latex::to_markdown;

const COMMANDS: &str = "problemname section subsection* emph texttt caption footnote href url \
    includegraphics constant verb illustration label begin end item \\ par [ ] ( ) % & { } , x é";
const ENVIRONMENTS: &str = "verbatim align* Input itemize enumerate tabular figure";
const MARKS: [&str; 20] = [
    "{",
    "}",
    "[",
    "]",
    "$",
    "$$",
    "%",
    "&",
    "`",
    "'",
    "~",
    "*",
    "|",
    " ",
    "\n",
    "\t",
    "\\",
    "八",
    "é",
    "%% plainproblemname:",
];

fn piece() -> impl Strategy<Value = String> {
    let word_of = |words: &'static str| select(Vec::from_iter(words.split(' ')));
    prop_oneof![
        3 => word_of(COMMANDS).prop_map(|name| format!("\\{name}")),
        1 => (word_of("begin end"), word_of(ENVIRONMENTS))
            .prop_map(|(side, name)| format!("\\{side}{{{name}}}")),
        5 => select(&MARKS[..]).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_converted_to_text_of_a_similar_size(
        pieces in prop::collection::vec(piece(), 0..40),
        repeats in 1..30_usize,
    ) {
        let source = pieces.concat().repeat(repeats);
        let (_, text) = to_markdown(&source);
        prop_assert!(text.len() <= 16 * source.len() + 1);
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for opening in ["{", "\\emph{", "\\href{a}{"] {
        assert!(to_markdown(&(opening.repeat(20_000) + "end")).1.contains("end"));
    }
}
