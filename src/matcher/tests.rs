//! Compares the streaming code with simple versions that see the whole text at once.

use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::{Compare, Comparison, Side, Tolerance};

fn naive(comparison: Comparison, answer: &str, output: &str) -> bool {
    let fold = |text: &str| {
        if comparison.ignore_case { text.to_ascii_lowercase() } else { text.to_owned() }
    };
    let is_space = |character: char| " \t\n\r\x0b\x0c".contains(character);
    let pieces = |text: &str| -> Vec<String> {
        let mut pieces: Vec<String> = match comparison.by {
            Compare::Lines => {
                text.split('\n').map(|line| fold(line.trim_end_matches([' ', '\t']))).collect()
            }
            Compare::Tokens => {
                text.split(is_space).filter(|token| !token.is_empty()).map(fold).collect()
            }
            Compare::Json => unreachable!("JSON has tests of its own"),
            Compare::Exact => {
                let characters: Vec<char> = text.chars().collect();
                let runs = characters.chunk_by(|a, b| is_space(*a) == is_space(*b));
                runs.map(|run| fold(&String::from_iter(run))).collect()
            }
        };
        while pieces.pop_if(|piece| piece.is_empty()).is_some() {}
        pieces
    };
    let number = |token: &str| token.parse::<f64>().ok().filter(|number| number.is_finite());
    let (answer, output) = (pieces(answer), pieces(output));
    answer.len() == output.len()
        && answer.iter().zip(&output).all(|(a, b)| {
            match (comparison.tolerance, number(a), number(b)) {
                (Some(within), Some(a), Some(b)) => {
                    (a - b).abs() <= within.absolute.max(within.relative * a.abs())
                }
                _ => a == b,
            }
        })
}

fn split_at(text: &[u8], at: usize) -> impl Read + '_ {
    text[..at].chain(&text[at..])
}

const PIECES: &[&str] = &[
    "",
    " ",
    "  ",
    "\t",
    "\n",
    " \n",
    "\n\n",
    "\r",
    "\r\n",
    "a",
    "A",
    "1",
    "1.0",
    "1.04",
    "2",
    "-",
    "e1",
    "nan",
    "inf",
    "0",
    "queensqueens",
    "QUEENSqueens",
    "é",
];

/// Two texts made of mostly the same pieces, so that matches and near misses are both common.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let pair =
        (0..PIECES.len(), prop::option::weighted(0.25, -2..=2_isize)).prop_map(|(index, shift)| {
            let other = (index as isize + shift.unwrap_or(0)).rem_euclid(PIECES.len() as isize);
            (PIECES[index], PIECES[other as usize])
        });
    prop::collection::vec(pair, 0..7).prop_map(|pairs| pairs.into_iter().unzip())
}

fn comparisons() -> impl Iterator<Item = Comparison> {
    let tolerance = Some(Tolerance { absolute: 0.05, relative: 0.01 });
    let kinds = [
        (Compare::Lines, None),
        (Compare::Tokens, None),
        (Compare::Exact, None),
        (Compare::Tokens, tolerance),
        (Compare::Exact, tolerance),
    ];
    kinds.into_iter().flat_map(|(by, tolerance)| {
        [false, true].map(|ignore_case| Comparison { by, ignore_case, tolerance })
    })
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_comparison_agrees_with_the_naive_one_at_every_chunk_boundary((answer, output) in similar_texts()) {
        let (a, b) = (answer.as_bytes(), output.as_bytes());
        for comparison in comparisons() {
            let whole = compare(comparison, &mut &*a, &mut &*b).unwrap();
            prop_assert_eq!(whole.is_none(), naive(comparison, &answer, &output), "{:?}", comparison);
            for (i, j) in (0..=a.len()).flat_map(|i| (0..=b.len()).map(move |j| (i, j))) {
                prop_assert_eq!(compare(comparison, &mut split_at(a, i), &mut split_at(b, j)).unwrap(), whole);
            }
            if let Some(mismatch) = whole {
                let shown = diff(comparison, mismatch, &mut &*a, &mut &*b).unwrap();
                let newlines = b[..mismatch.in_output as usize].iter().filter(|byte| **byte == b'\n').count();
                prop_assert_eq!(shown.line, newlines as u64 + 1);
            }
        }
    }

    #[test]
    fn crlf_becomes_lf_at_every_chunk_boundary(text in prop::collection::vec(prop::sample::select(&b"\r\r\na"[..]), 0..10)) {
        for at in 0..=text.len() {
            let mut read = String::new();
            without_crlf(split_at(&text, at)).read_to_string(&mut read).unwrap();
            prop_assert_eq!(read, String::from_utf8_lossy(&text).replace("\r\n", "\n"));
        }
    }
}

#[test]
fn a_diff_aligns_a_missing_line() {
    let (answer, output) = (b"a\nb\nc\nd\n", b"a\nc\nd\n");
    let mismatch =
        compare(Comparison::default(), &mut &answer[..], &mut &output[..]).unwrap().unwrap();
    let shown = diff(Comparison::default(), mismatch, &mut &answer[..], &mut &output[..]).unwrap();
    let lines: Vec<_> = shown.lines.iter().map(|line| (line.side, line.text.as_str())).collect();
    assert_eq!(
        lines,
        [(Side::Both, "a"), (Side::Answer, "b"), (Side::Both, "c"), (Side::Both, "d")]
    );
    assert_eq!((shown.line, shown.column, shown.cut), (2, 1, false));
}
